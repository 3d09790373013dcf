//! The finished tree and the strings that it points into.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use webmine_core::{Encoding, Time, Url};

use crate::record::{Attribute, Record, Strings};
use crate::{Descendants, Node, NodeId, Tag};

/// A parsed page. It borrows its source where it can; [`into_owned`](Self::into_owned) cuts the tie.
///
/// A `<template>` has its contents as children. Attribute names are in lower case, except where SVG
/// and MathML spell them otherwise, and keep their prefix (`xlink:href`).
#[derive(Clone)]
pub struct Document<'s> {
    pub(crate) strings: Strings<'s>,
    pub(crate) nodes: Vec<Record>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) id: String,
    pub(crate) fetched: Option<Time>,
    pub(crate) url: Option<Url>,
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) base: OnceLock<Option<Url>>,
}

impl Document<'_> {
    /// Sets the address that links resolve against.
    #[must_use]
    pub fn with_url(self, url: Url) -> Self {
        Self { url: Some(url), base: OnceLock::new(), ..self }
    }

    /// The same document with its own copy of the source.
    pub fn into_owned(self) -> Document<'static> {
        let Self {
            strings: Strings { source, extra },
            mut nodes,
            mut attributes,
            id,
            fetched,
            url,
            encoding,
            base,
        } = self;
        nodes.shrink_to_fit();
        attributes.shrink_to_fit();
        let strings = Strings { source: Cow::Owned(source.into_owned()), extra };
        Document { strings, nodes, attributes, id, fetched, url, encoding, base }
    }

    /// The markup, which [`Node::span`] points into.
    pub fn source(&self) -> &str {
        &self.strings.source
    }

    /// The id of the page that it was parsed from; empty for bare markup.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// When that page was downloaded, if that is known.
    pub fn fetched(&self) -> Option<Time> {
        self.fetched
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
