//! The finished tree and the strings that it points into.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use webmine_core::{Encoding, Page, Url};

use crate::{Descendants, Error, Kind, Namespace, Node, NodeId, Parser, Tag};

/// A range of bytes or of attributes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The parser's size limit keeps every offset within 32 bits.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Attribute {
    pub name: Span,
    pub value: Span,
}

/// What a node is, apart from its place in the tree.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Content {
    pub kind: Kind,
    pub tag: Tag,
    pub namespace: Namespace,
    /// An element's attributes, or any other node's text.
    pub data: Span,
    /// The name of an element whose tag is `Other`.
    pub name: Span,
    pub source: Span,
}

impl Content {
    #[inline]
    pub fn new(kind: Kind, data: Span, source: Span) -> Self {
        Self { kind, tag: Tag::Other, namespace: Namespace::Html, data, name: Span::default(), source }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Record {
    pub content: Content,
    pub parent: u32,
    /// The previous sibling; 0, the root, if there is none.
    pub previous: u32,
    /// One past the last descendant.
    pub end: u32,
}

/// The source, followed in one space of offsets by the strings that it does not hold literally.
#[derive(Debug, Clone, Default)]
pub(crate) struct Strings<'s> {
    pub source: Cow<'s, str>,
    pub extra: String,
}

impl Strings<'_> {
    #[inline]
    pub fn get(&self, span: Span) -> &str {
        let range = span.range();
        match range.start.checked_sub(self.source.len()) {
            None => &self.source[range],
            Some(start) => &self.extra[start..start + range.len()],
        }
    }

    /// As [`get`](Self::get), without the checks for character boundaries.
    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        let range = span.range();
        match range.start.checked_sub(self.source.len()) {
            None => &self.source.as_bytes()[range],
            Some(start) => &self.extra.as_bytes()[start..start + range.len()],
        }
    }

    /// Keeps what `write` appends.
    pub fn add(&mut self, write: impl FnOnce(&mut String)) -> Span {
        let start = self.source.len() + self.extra.len();
        write(&mut self.extra);
        Span::new(start, self.source.len() + self.extra.len())
    }

    /// The two strings as one. Only `second` is copied if `first` was the last one added.
    pub fn join(&mut self, first: Span, second: Span) -> Span {
        let length = self.source.len();
        let is_last = first.start as usize >= length && first.end as usize == length + self.extra.len();
        let start = if is_last { first.start as usize } else { length + self.extra.len() };
        for span in [first, second].into_iter().skip(usize::from(is_last)) {
            match span.range() {
                range if range.start < length => self.extra.push_str(&self.source[range]),
                range => self.extra.extend_from_within(range.start - length..range.end - length),
            }
        }
        Span::new(start, length + self.extra.len())
    }
}

/// A parsed page. It borrows its source where it can; [`into_owned`](Self::into_owned) cuts the tie.
///
/// A `<template>` has its contents as children. Attribute names are in lower case, except where SVG
/// and MathML spell them otherwise, and keep their prefix (`xlink:href`).
#[derive(Clone)]
pub struct Document<'s> {
    pub(crate) strings: Strings<'s>,
    pub(crate) nodes: Vec<Record>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) url: Option<Url>,
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) base: OnceLock<Option<Url>>,
}

impl<'s> Document<'s> {
    /// Parses markup with the default [`Parser`].
    pub fn parse(html: impl Into<Cow<'s, str>>) -> Result<Self, Error> {
        Parser::default().parse(html)
    }

    /// Decodes and parses a page with the default [`Parser`].
    pub fn from_page(page: &'s Page) -> Result<Self, Error> {
        Parser::default().parse_page(page)
    }

    /// Sets the address that links resolve against.
    #[must_use]
    pub fn with_url(self, url: Url) -> Self {
        Self { url: Some(url), base: OnceLock::new(), ..self }
    }

    /// The same document with its own copy of the source.
    pub fn into_owned(self) -> Document<'static> {
        let Self { strings: Strings { source, extra }, nodes, attributes, url, encoding, base } = self;
        let strings = Strings { source: Cow::Owned(source.into_owned()), extra };
        Document { strings, nodes, attributes, url, encoding, base }
    }

    /// The markup, which [`Node::span`] points into.
    pub fn source(&self) -> &str {
        &self.strings.source
    }

    /// The page's address.
    pub fn url(&self) -> Option<&Url> {
        self.url.as_ref()
    }

    /// The encoding that the page was read in, if it was parsed from bytes.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.encoding
    }

    /// How many nodes there are: the length of a vector indexed by [`NodeId::index`].
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The node above `<html>`.
    #[inline]
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The node with this id.
    ///
    /// # Panics
    /// If the id is from a larger document.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id.0)
    }

    /// Every node but the root, in document order.
    pub fn nodes(&self) -> Descendants<'_> {
        self.root().descendants()
    }

    /// The first element with this tag.
    pub fn find(&self, tag: Tag) -> Option<Node<'_>> {
        self.root().find(tag)
    }

    /// The `<body>`, which a page of frames lacks.
    pub fn body(&self) -> Option<Node<'_>> {
        self.find(Tag::Html)?.children().find(|child| child.tag() == Tag::Body)
    }

    /// The text of the first `<title>`.
    pub fn title(&self) -> Option<String> {
        self.find(Tag::Title).map(Node::text)
    }
}

/// One line a node, with its depth: two documents print alike exactly if their trees are the same.
impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut depths = vec![0; self.node_count()];
        for node in self.nodes() {
            let depth = node.parent().map_or(0, |parent| depths[parent.id().index()] + 1);
            depths[node.id().index()] = depth;
            writeln!(f, "{depth} {node:?}")?;
        }
        Ok(())
    }
}
