//! The tree while it is being built, when nodes can still move.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use html5ever::{QualName, ns};

use super::references::{self, Place};
use crate::record::{Attribute, Content, Record, Span, Strings};
use crate::{Document, Error, Kind, Limits, Namespace, Tag};

/// The root is nobody's child or sibling, so its id also stands for "none".
const NONE: u32 = 0;
const DETACHED: u32 = u32::MAX;

struct Draft {
    content: Content,
    parent: u32,
    previous: u32,
    next: u32,
    first: u32,
    last: u32,
    /// The greatest depth that it has had.
    depth: u32,
    /// Text that was added right after other text, and becomes one node with it in the end.
    continues: bool,
}

pub(crate) struct Arena<'s> {
    pub strings: Strings<'s>,
    pub attributes: Vec<Attribute>,
    pub limits: Limits,
    /// An estimate of the tree builder's work so far.
    pub steps: usize,
    /// The depth of the node last placed.
    pub depth: usize,
    pub refusal: Option<Error>,
    /// The bytes of attributes that elements share with earlier ones.
    copied: usize,
    nodes: Vec<Draft>,
}

/// A finished tree that has let go of its source, so that a document can own both.
pub(crate) struct Tree {
    extra: String,
    nodes: Vec<Record>,
    attributes: Vec<Attribute>,
}

impl Tree {
    pub fn with_source(self, source: Cow<'_, str>) -> Document<'_> {
        let Self { extra, nodes, attributes } = self;
        Document {
            id: String::new(),
            fetched: None,
            strings: Strings { source, extra },
            nodes,
            attributes,
            url: None,
            encoding: None,
            base: OnceLock::new(),
        }
    }
}

impl<'s> Arena<'s> {
    pub fn new(source: &'s str, limits: Limits) -> Self {
        // Real pages have a node and an attribute for every 40 to 200 bytes.
        let expected = (source.len() / 40).min(1 << 16) + 8;
        let mut arena = Self {
            strings: Strings {
                source: Cow::Borrowed(source),
                extra: String::with_capacity(source.len() / 4),
            },
            attributes: Vec::with_capacity(expected),
            limits,
            steps: 0,
            depth: 0,
            refusal: None,
            copied: 0,
            nodes: Vec::with_capacity(expected),
        };
        arena.create(Content::new(Kind::Document, Span::default(), Span::new(0, source.len())));
        arena
    }

    /// Whether the tree is still within its limits.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        if self.nodes.len() > self.limits.max_nodes {
            Err(Error::TooManyNodes(self.limits.max_nodes))
        } else if self.steps > self.limits.max_steps {
            Err(Error::TooManySteps(self.limits.max_steps))
        } else if self.refusal.is_some() {
            self.refusal.take().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    /// Counts attributes that one more element shares. That costs the tree nothing, but each reader of it pays.
    pub(super) fn count_copy(&mut self, attributes: Span) {
        let size = |attribute: &Attribute| attribute.name.range().len() + attribute.value.range().len();
        self.copied += self.attributes[attributes.range()].iter().map(size).sum::<usize>();
        if self.copied > self.limits.max_bytes {
            self.refusal = Some(Error::TooManyCopies(self.limits.max_bytes));
        }
    }

    /// Keeps a string that is not in the source.
    pub fn keep(&mut self, text: &str) -> Span {
        self.strings.add(|out| out.push_str(text))
    }

    /// Keeps what a range of the source stands for.
    pub(super) fn decode(&mut self, source: &str, range: Range<usize>, place: Place) -> Span {
        self.strings.add(|out| references::decode(&source[range], place, out))
    }

    pub fn element(&mut self, name: &QualName, attributes: Span, source: Span) -> Content {
        let (namespace, tag) = match (&name.ns, Tag::from_name(&name.local)) {
            (&ns!(svg), tag) => (Namespace::Svg, if tag == Tag::Svg { tag } else { Tag::Other }),
            (&ns!(mathml), tag) => (Namespace::MathMl, if tag == Tag::Math { tag } else { Tag::Other }),
            (_, tag) => (Namespace::Html, tag),
        };
        let name = if tag == Tag::Other { self.keep(&name.local) } else { Span::default() };
        Content { kind: Kind::Element, tag, namespace, data: attributes, name, source }
    }

    #[inline]
    pub fn create(&mut self, content: Content) -> u32 {
        let (previous, next, first, last) = (NONE, NONE, NONE, NONE);
        self.nodes.push(Draft {
            content,
            parent: DETACHED,
            previous,
            next,
            first,
            last,
            depth: 0,
            continues: false,
        });
        self.nodes.len() as u32 - 1
    }

    /// The node created last, and its parent.
    #[inline]
    pub fn newest(&self) -> (u32, Option<u32>) {
        let id = self.nodes.len() as u32 - 1;
        (id, self.parent(id))
    }

    pub fn content(&mut self, id: u32) -> &mut Content {
        &mut self.at(id).content
    }

    pub fn parent(&self, id: u32) -> Option<u32> {
        Some(self.nodes[id as usize].parent).filter(|&parent| parent != DETACHED)
    }

    #[inline]
    fn at(&mut self, id: u32) -> &mut Draft {
        &mut self.nodes[id as usize]
    }

    #[inline]
    pub fn append(&mut self, parent: u32, id: u32) {
        let previous = self.at(parent).last;
        self.link(parent, previous, id, NONE);
    }

    pub fn insert_before(&mut self, next: u32, id: u32) {
        self.detach(id);
        if let Some(parent) = self.parent(next) {
            let previous = self.at(next).previous;
            self.link(parent, previous, id, next);
        }
    }

    #[inline]
    fn link(&mut self, parent: u32, previous: u32, id: u32, next: u32) {
        let depth = self.at(parent).depth + 1;
        *self.forward(parent, previous) = id;
        *self.backward(parent, next) = id;
        let after_text = self.at(previous).content.kind == Kind::Text;
        let node = self.at(id);
        node.continues |= after_text && node.content.kind == Kind::Text && node.depth == 0;
        (node.parent, node.previous, node.next, node.depth) = (parent, previous, next, node.depth.max(depth));
        self.depth = depth as usize;
        if self.depth > self.limits.max_depth {
            self.refusal = Some(Error::TooDeep(self.limits.max_depth));
        }
    }

    /// The link that leads to whatever follows `previous`.
    #[inline]
    fn forward(&mut self, parent: u32, previous: u32) -> &mut u32 {
        if previous == NONE { &mut self.at(parent).first } else { &mut self.at(previous).next }
    }

    /// The link that leads to whatever precedes `next`.
    #[inline]
    fn backward(&mut self, parent: u32, next: u32) -> &mut u32 {
        if next == NONE { &mut self.at(parent).last } else { &mut self.at(next).previous }
    }

    pub fn detach(&mut self, id: u32) {
        let Some(parent) = self.parent(id) else { return };
        let Draft { previous, next, .. } = *self.at(id);
        *self.forward(parent, previous) = next;
        *self.backward(parent, next) = previous;
        self.at(id).parent = DETACHED;
    }

    pub fn move_children(&mut self, from: u32, to: u32) {
        while let child @ 1.. = self.at(from).first {
            self.detach(child);
            self.append(to, child);
            self.steps += 4;
        }
    }

    /// Lays the attached nodes out in document order.
    pub fn finish(mut self) -> Tree {
        let mut nodes = Vec::with_capacity(self.nodes.len());
        nodes.push(Record { content: self.nodes[0].content, parent: 0, previous: NONE, end: 0 });
        // For each open node, its draft's next sibling.
        let mut later = Vec::with_capacity(64);
        let (mut draft, mut parent, mut previous) = (self.nodes[0].first, 0, NONE);
        loop {
            while draft == NONE {
                nodes[parent as usize].end = nodes.len() as u32;
                let Some(next) = later.pop() else {
                    return Tree { extra: self.strings.extra, nodes, attributes: self.attributes };
                };
                (draft, previous, parent) = (next, parent, nodes[parent as usize].parent);
            }
            let Draft { content, first, next, continues, .. } = self.nodes[draft as usize];
            let id = nodes.len() as u32;
            draft = next;
            if continues && nodes[previous as usize].content.kind == Kind::Text {
                let text = &mut nodes[previous as usize].content;
                (text.data, text.source.end) =
                    (self.strings.join(text.data, content.data), content.source.end);
                continue;
            }
            nodes.push(Record { content, parent, previous, end: id + 1 });
            previous = id;
            if first != NONE {
                later.push(next);
                (draft, parent, previous) = (first, id, NONE);
            }
        }
    }
}
