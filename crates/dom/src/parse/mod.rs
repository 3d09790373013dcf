//! From markup to a [`Document`].
//!
//! html5ever's tokenizer takes four fifths of its parse time, so `scanner` replaces it, and keeps text and
//! attributes as spans of the source. `construction` appends the tokens that `shortcut` knows to need no decision,
//! and leaves the others to html5ever's tree builder in `builder`. `sink` receives its decisions, and `arena` holds
//! the tree.

mod arena;
mod attributes;
mod builder;
mod construction;
mod raw;
mod references;
mod scanner;
mod search;
mod shortcut;
mod sink;

use std::borrow::Cow;

#[cfg(feature = "rcdom")]
pub(crate) use arena::{Arena, Child};
pub use references::{unescape, unescape_attribute};
use webmine_core::Page;

use crate::{Document, Error, Limits};

/// Offsets are 32 bits, and decoding and joining texts can take six times the source.
const LARGEST_SOURCE: usize = 512 << 20;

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
    ///
    /// # Errors
    /// Only if it is past one of the [`Limits`]: all markup has a tree.
    pub fn parse<'s>(&self, html: impl Into<Cow<'s, str>>) -> Result<Document<'s>, Error> {
        let html = html.into();
        if html.len() > self.limits.max_bytes {
            return Err(Error::TooLarge(self.limits.max_bytes));
        }
        Ok(scanner::parse(&html, self.limits, self.parse_noscript)?.with_source(html))
    }

    /// Decodes and parses a page, keeping its id, address, time of download and encoding.
    ///
    /// # Errors
    /// Only if it is past one of the [`Limits`].
    pub fn parse_page<'s>(&self, page: &'s Page) -> Result<Document<'s>, Error> {
        let decoded = page.decode();
        Ok(Document {
            id: page.id.clone(),
            fetched: page.fetched,
            url: page.url.clone(),
            encoding: Some(decoded.encoding),
            ..self.parse(decoded.text)?
        })
    }
}

impl<'s> Document<'s> {
    /// Parses markup with the default [`Parser`].
    ///
    /// # Errors
    /// Only if it is past one of the default [`Limits`].
    pub fn parse(html: impl Into<Cow<'s, str>>) -> Result<Self, Error> {
        Parser::default().parse(html)
    }

    /// Decodes and parses a page with the default [`Parser`].
    ///
    /// # Errors
    /// Only if it is past one of the default [`Limits`].
    pub fn from_page(page: &'s Page) -> Result<Self, Error> {
        Parser::default().parse_page(page)
    }
}
