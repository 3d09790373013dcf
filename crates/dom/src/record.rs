//! How nodes and their strings are stored.

use std::borrow::Cow;

use crate::Tag;

/// What sort of node it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The root.
    Document,
    /// `<!DOCTYPE>`.
    Doctype,
    /// An element.
    Element,
    /// A run of text.
    Text,
    /// A comment.
    Comment,
}

/// The language that an element belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// HTML.
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}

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
    /// Whether it is a text of ASCII white space alone.
    pub is_blank: bool,
    /// An element's attributes, or any other node's text.
    pub data: Span,
    /// The name of an element whose tag is `Other`.
    pub name: Span,
    pub source: Span,
}

impl Content {
    #[inline]
    pub fn new(kind: Kind, data: Span, source: Span) -> Self {
        Self {
            kind,
            tag: Tag::Other,
            namespace: Namespace::Html,
            is_blank: false,
            data,
            name: Span::default(),
            source,
        }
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
    #[inline(always)]
    pub fn get(&self, span: Span) -> &str {
        let range = span.range();
        match range.start.checked_sub(self.source.len()) {
            None => &self.source[range],
            Some(start) => &self.extra[start..start + range.len()],
        }
    }

    /// As [`get`](Self::get), without the checks for character boundaries.
    #[inline(always)]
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
