//! Lazy walks over a subtree.

use std::ops::Range;

use crate::{Document, Kind, Node};

/// The nodes below one node, in document order.
#[derive(Debug, Clone)]
pub struct Descendants<'d> {
    pub(crate) document: &'d Document<'d>,
    pub(crate) ids: Range<u32>,
}

impl Descendants<'_> {
    /// Goes on after the subtree of `node`.
    #[inline]
    pub fn skip_subtree(&mut self, node: Node<'_>) {
        self.ids.start = self.ids.start.max(node.record.end);
    }
}

impl<'d> Iterator for Descendants<'d> {
    type Item = Node<'d>;

    #[inline]
    fn next(&mut self) -> Option<Node<'d>> {
        self.ids.next().map(|id| Node::new(self.document, id))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Node<'d>> {
        self.ids.nth(n).map(|id| Node::new(self.document, id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl DoubleEndedIterator for Descendants<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.ids.next_back().map(|id| Node::new(self.document, id))
    }
}

impl ExactSizeIterator for Descendants<'_> {}

/// One step of a [`Walk`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge<'d> {
    /// The start of any node.
    Open(Node<'d>),
    /// The end of an element or of the root. Text and comments have none.
    Close(Node<'d>),
}

/// A subtree as the starts and ends of its nodes.
#[derive(Debug, Clone)]
pub struct Walk<'d> {
    top: Node<'d>,
    /// The innermost node that has started and not ended.
    open: Option<Node<'d>>,
    next: u32,
}

impl<'d> Walk<'d> {
    pub(crate) fn new(top: Node<'d>) -> Self {
        Self { top, open: None, next: top.id().0 }
    }

    /// Goes straight to the end of the innermost open element.
    #[inline]
    pub fn skip_children(&mut self) {
        if let Some(open) = self.open {
            self.next = open.record.end;
        }
    }
}

impl<'d> Iterator for Walk<'d> {
    type Item = Edge<'d>;

    #[inline]
    fn next(&mut self) -> Option<Edge<'d>> {
        match self.open {
            Some(open) if open.record.end == self.next => {
                self.open = if open == self.top { None } else { open.parent() };
                Some(Edge::Close(open))
            }
            None if self.next == self.top.record.end => None,
            _ => {
                let node = Node::new(self.top.document(), self.next);
                self.next += 1;
                if matches!(node.kind(), Kind::Element | Kind::Document) {
                    self.open = Some(node);
                }
                Some(Edge::Open(node))
            }
        }
    }
}
