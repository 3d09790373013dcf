//! A handle on one node.

use std::fmt;
use std::iter::successors;
use std::ops::Range;

use crate::record::{Attribute, Record, Strings};
use crate::{Descendants, Document, Edge, Kind, Namespace, Tag, Walk};

/// A node's place in document order. The root is 0, and a subtree's ids are consecutive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id as an index into a vector of [`Document::node_count`] values.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node of a [`Document`]. Methods that are about elements give nothing for other nodes.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    document: &'d Document<'d>,
    pub(crate) record: &'d Record,
    id: u32,
}

/// One attribute of an element: see [`Node::lazy_attrs`].
#[derive(Debug, Clone, Copy)]
pub struct Attr<'d> {
    strings: &'d Strings<'d>,
    attribute: &'d Attribute,
}

impl<'d> Attr<'d> {
    /// The bytes of its name.
    #[inline]
    pub fn name(self) -> &'d [u8] {
        self.strings.bytes(self.attribute.name)
    }

    /// Its value.
    #[inline]
    pub fn value(self) -> &'d str {
        self.strings.get(self.attribute.value)
    }
}

impl<'d> Node<'d> {
    #[inline]
    pub(crate) fn new(document: &'d Document<'d>, id: u32) -> Self {
        Self { document, record: &document.nodes[id as usize], id }
    }

    /// Its place in document order.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(self.id)
    }

    /// The document that it is in.
    #[inline]
    pub fn document(self) -> &'d Document<'d> {
        self.document
    }

    /// What sort of node it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.record.content.kind
    }

    /// Whether it is an element.
    #[inline]
    pub fn is_element(self) -> bool {
        self.kind() == Kind::Element
    }

    /// Whether it is a run of text.
    #[inline]
    pub fn is_text(self) -> bool {
        self.kind() == Kind::Text
    }

    /// Whether it is a text of ASCII white space alone, such as the indentation between tags.
    #[inline]
    pub fn is_blank(self) -> bool {
        self.record.content.is_blank
    }

    /// An HTML element's tag, or [`Tag::Other`].
    #[inline]
    pub fn tag(self) -> Tag {
        self.record.content.tag
    }

    /// An element's name, such as `p` or `my-widget`.
    #[inline]
    pub fn name(self) -> &'d str {
        match self.tag() {
            Tag::Other => self.document.strings.get(self.record.content.name),
            tag => tag.name(),
        }
    }

    /// An element's namespace.
    pub fn namespace(self) -> Namespace {
        self.record.content.namespace
    }

    #[inline]
    fn attribute_spans(self) -> &'d [Attribute] {
        if self.is_element() { &self.document.attributes[self.record.content.data.range()] } else { &[] }
    }

    /// The names and values of its attributes.
    #[inline]
    pub fn attrs(self) -> impl ExactSizeIterator<Item = (&'d str, &'d str)> + Clone {
        let strings = &self.document.strings;
        self.attribute_spans()
            .iter()
            .map(|attribute| (strings.get(attribute.name), strings.get(attribute.value)))
    }

    /// As [`attrs`](Self::attrs), for a reader that wants the values of only a few names.
    #[inline]
    pub fn lazy_attrs(self) -> impl ExactSizeIterator<Item = Attr<'d>> + Clone {
        let strings = &self.document.strings;
        self.attribute_spans().iter().map(|attribute| Attr { strings, attribute })
    }

    /// The value of an attribute; give the name in lower case.
    #[inline]
    pub fn attr(self, name: &str) -> Option<&'d str> {
        let strings = &self.document.strings;
        let named = |attribute: &&Attribute| {
            (attribute.name.end - attribute.name.start) as usize == name.len()
                && strings.bytes(attribute.name) == name.as_bytes()
        };
        self.attribute_spans().iter().find(named).map(|attribute| strings.get(attribute.value))
    }

    /// The words of its `class`.
    pub fn classes(self) -> impl Iterator<Item = &'d str> + Clone {
        self.attr("class").unwrap_or_default().split_ascii_whitespace()
    }

    /// A text node's own text, with character references resolved and white space as it was.
    #[inline]
    pub fn as_text(self) -> Option<&'d str> {
        self.is_text().then(|| self.document.strings.get(self.record.content.data))
    }

    /// A comment's text.
    pub fn as_comment(self) -> Option<&'d str> {
        (self.kind() == Kind::Comment).then(|| self.document.strings.get(self.record.content.data))
    }

    /// The text that is its first child: all that a `<script>`, `<style>` or `<noscript>` holds.
    pub fn raw_text(self) -> &'d str {
        self.first_child().and_then(Self::as_text).unwrap_or_default()
    }

    /// The words in and below it, on one line. Each run of white space and each block's edge is one
    /// space, and [opaque](Tag::is_opaque) descendants such as scripts are left out.
    pub fn text(self) -> String {
        let (mut line, mut gap) = (String::new(), false);
        let mut walk = self.walk();
        while let Some(edge) = walk.next() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            gap |= node.tag().is_block();
            if matches!(edge, Edge::Open(_)) && node.tag().is_opaque() && node != self {
                walk.skip_children();
            }
            let Some(text) = node.as_text() else { continue };
            let words = text.trim();
            gap |= text.starts_with(char::is_whitespace);
            if words.is_empty() {
                continue;
            }
            if gap && !line.is_empty() {
                line.push(' ');
            }
            push_single_spaced(&mut line, words);
            gap = text.ends_with(char::is_whitespace);
        }
        line
    }

    /// Its bytes in [`Document::source`]: a text's markup, or an element's start tag. An element that
    /// the parser implied or reopened has the span of the markup that caused it.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.record.content.source.range()
    }

    /// The node above it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.id > 0).then(|| Self::new(self.document, self.record.parent))
    }

    /// The first node below it.
    #[inline]
    pub fn first_child(self) -> Option<Self> {
        (self.id + 1 < self.record.end).then(|| Self::new(self.document, self.id + 1))
    }

    /// The next child of its parent.
    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let end = self.record.end;
        let record = self.document.nodes.get(end as usize)?;
        (record.parent == self.record.parent).then_some(Self { record, id: end, ..self })
    }

    /// The previous child of its parent.
    #[inline]
    pub fn previous_sibling(self) -> Option<Self> {
        (self.record.previous > 0).then(|| Self::new(self.document, self.record.previous))
    }

    /// The nodes directly below it.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.first_child(), |child| child.next_sibling())
    }

    /// The nodes above it, nearest first.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.parent(), |node| node.parent())
    }

    /// All nodes below it, in document order.
    #[inline]
    pub fn descendants(self) -> Descendants<'d> {
        Descendants { document: self.document, ids: self.id + 1..self.record.end }
    }

    /// Itself and all below it, with the end of each element as well as its start.
    #[inline]
    pub fn walk(self) -> Walk<'d> {
        Walk::new(self)
    }

    /// The [indices](NodeId::index) of itself and all below it.
    #[inline]
    pub fn subtree(self) -> Range<usize> {
        self.id as usize..self.record.end as usize
    }

    /// Whether `other` is this node or below it.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.subtree().contains(&other.id().index())
    }

    /// The first element below it with this tag.
    pub fn find(self, tag: Tag) -> Option<Self> {
        self.descendants().find(|node| node.tag() == tag)
    }
}

/// Appends a trimmed text, with each run of white space as one space.
fn push_single_spaced(line: &mut String, text: &str) {
    // Each other kind of space has one of these pairs of bytes. With no branch, this vectorises.
    let is_odd = |a: u8, b: u8| {
        (a < b' ')
            | (a == b' ') & (b == b' ')
            | (a == 0xc2) & ((b == 0x85) | (b == 0xa0))
            | (a == 0xe1)
            | (a == 0xe2)
            | (a == 0x80) & (b == 0x80)
    };
    let bytes = text.as_bytes();
    if !bytes.iter().zip(&bytes[1..]).fold(false, |any, (&a, &b)| any | is_odd(a, b)) {
        return line.push_str(text);
    }
    for (index, word) in text.split_whitespace().enumerate() {
        if index > 0 {
            line.push(' ');
        }
        line.push_str(word);
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.record, other.record)
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_element() {
            return write!(f, "{:?} {:?}", self.kind(), self.document.strings.get(self.record.content.data));
        }
        let mut attributes: Vec<_> = self.attrs().collect();
        attributes.sort_unstable();
        write!(f, "{:?} <{}> {attributes:?}", self.namespace(), self.name())
    }
}
