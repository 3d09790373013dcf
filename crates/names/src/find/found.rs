//! A name, and one occurrence of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use webmine_text::Segmented;

use crate::gazetteer::Place;

/// What a name is of. People are not listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A firm, public body, school, outlet, party or team.
    Organisation,
    /// A country, region, town, natural feature or building.
    Place,
}

/// A name in a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Name {
    /// As the text first writes it.
    pub text: String,
    /// What it is of.
    pub kind: Kind,
    /// The full name, if this is a short form, or another name of a well-known organisation or place.
    pub full: Option<String>,
    /// How often the text has it in this form.
    pub count: u32,
}

impl Name {
    /// The full name if there is one, and otherwise the text. Count names across articles by this.
    pub fn key(&self) -> &str {
        self.full.as_deref().unwrap_or(&self.text)
    }
}

/// One occurrence of a name.
#[derive(Debug, Clone)]
pub(super) struct Found<'a> {
    pub tokens: Range<usize>,
    pub kind: Kind,
    pub full: Option<&'a str>,
    /// The bytes of ideographs that its first token has before it: 访华.
    pub before: usize,
    /// The bytes of ideographs that its last token has after it: 司法部长.
    pub after: usize,
}

impl Found<'_> {
    pub fn new(tokens: Range<usize>, kind: Kind) -> Self {
        Self { tokens, kind, full: None, before: 0, after: 0 }
    }

    /// The name in the text of its tokens.
    pub fn within<'t>(&self, tokens: &'t str) -> &'t str {
        tokens.get(self.before..tokens.len().saturating_sub(self.after)).unwrap_or(tokens).trim()
    }

    pub fn place(tokens: Range<usize>, place: Place) -> Self {
        Self { full: Some(place.chinese()), ..Self::new(tokens, Kind::Place) }
    }
}

/// A run of tokens as the text writes it.
pub(super) fn written(text: &Segmented, tokens: Range<usize>) -> &str {
    let (Some(first), Some(last)) = (text.get(tokens.start), text.get(tokens.end - 1)) else { return "" };
    let field = if first.in_title() { text.title() } else { text.body() };
    field.get(first.start..last.end).unwrap_or_default()
}
