//! From markup to a [`Document`].
//!
//! html5ever's tokenizer takes four fifths of its parse time, so `scanner` replaces it. The scanner
//! keeps text and attributes as spans of the source, and shows html5ever's tree builder only what tree
//! construction depends on. `sink` receives the builder's decisions, and `arena` holds the tree.
//! `shortcut` knows when the builder has nothing to decide about a text.

mod arena;
mod attributes;
mod raw;
mod references;
mod scanner;
mod shortcut;
mod sink;

use std::borrow::Cow;

#[cfg(feature = "rcdom")]
pub(crate) use arena::Arena;
pub use references::{unescape, unescape_attribute};
use webmine_core::Page;

use crate::{Document, Error};

/// Offsets are 32 bits, and decoding and joining texts can take six times the source.
const LARGEST_SOURCE: usize = 512 << 20;

/// Where a page is refused. The defaults are far above real pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of decoded source, and of attributes that are copied to other elements: 64 MiB, and never more than 512 MiB.
    pub max_bytes: usize,
    /// Nesting of elements: 2,048.
    pub max_depth: usize,
    /// Attributes of one tag: 1,024.
    pub max_attributes: usize,
    /// Nodes: 1,000,000.
    pub max_nodes: usize,
    /// Steps of tree construction, where each tag costs about its depth: 300,000,000.
    pub max_steps: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_bytes: 64 << 20,
            max_depth: 2048,
            max_attributes: 1024,
            max_nodes: 1_000_000,
            max_steps: 300_000_000,
        }
    }
}

/// Settings for parsing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Parser {
    limits: Limits,
    parse_noscript: bool,
}

impl Parser {
    /// Sets where a page is refused.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = Limits { max_bytes: limits.max_bytes.min(LARGEST_SOURCE), ..limits };
        self
    }

    /// Parses what `<noscript>` holds into elements, as a browser without scripts does. By default it is
    /// one text.
    #[must_use]
    pub fn parse_noscript(mut self, yes: bool) -> Self {
        self.parse_noscript = yes;
        self
    }

    /// Parses markup.
    pub fn parse<'s>(&self, html: impl Into<Cow<'s, str>>) -> Result<Document<'s>, Error> {
        let html = html.into();
        if html.len() > self.limits.max_bytes {
            return Err(Error::TooLarge(self.limits.max_bytes));
        }
        Ok(scanner::parse(&html, self, false)?.with_source(html))
    }

    /// Decodes and parses a page, keeping its address and encoding for its links.
    pub fn parse_page<'s>(&self, page: &'s Page) -> Result<Document<'s>, Error> {
        let decoded = page.decode();
        Ok(Document { url: page.url.clone(), encoding: Some(decoded.encoding), ..self.parse(decoded.text)? })
    }
}
