//! The topic query language, which means the same in filters, alerts and search.

mod haystack;
mod index;
mod parse;

use std::fmt;
use std::str::FromStr;

pub use haystack::Haystack;
pub use index::{Required, index_terms};
pub use parse::Problem;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// A parsed query: words, `"phrases"`, `prefix*`, `AND`, `OR`, `NOT` or `-`, parentheses, and `title:`.
///
/// Width, case and script make no difference. English matches whole words, and Chinese any substring.
///
/// ```
/// let query: webmine_text::Query = "(地震 OR quake*) NOT title:演习".parse()?;
/// assert!(query.matches("中國地震局發布消息", ""));
/// assert!(query.matches("Japan", "Two quakes struck."));
/// assert!(!query.matches("地震演习", ""));
/// # Ok::<(), webmine_text::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Query {
    source: String,
    root: Node,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Node {
    /// `needle` is in the form that a [`Haystack`] holds.
    Term {
        needle: String,
        title_only: bool,
    },
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

impl Query {
    /// How deep parentheses, `NOT` and `title:` may nest.
    pub const MAX_DEPTH: usize = 32;
    /// The longest query, in characters.
    pub const MAX_LENGTH: usize = 20_000;

    /// Parses a query. The error gives the column at which it went wrong.
    pub fn parse(source: &str) -> Result<Self, Error> {
        Ok(Self { root: parse::parse(source)?, source: source.to_owned() })
    }

    /// The query as it was written.
    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether an article matches. To ask several queries about one article, use [`finds`](Self::finds).
    pub fn matches(&self, title: &str, text: &str) -> bool {
        self.finds(&Haystack::new(title, text))
    }

    /// Whether a prepared article matches.
    pub fn finds(&self, article: &Haystack<'_>) -> bool {
        self.root.judge(article, Some(false)) == Some(true)
    }

    /// Judges an article by its title and only a part of its text, such as a feed's summary.
    /// `None` means that the rest of the text could change the answer.
    pub fn matches_partial(&self, title: &str, excerpt: &str) -> Option<bool> {
        self.root.judge(&Haystack::new(title, excerpt), None)
    }

    /// The [`index_terms`] that any matching article holds, so that a store need test only those that have them.
    pub fn required(&self) -> Required {
        Required::of(&self.root, true)
    }
}

impl Node {
    /// Three-valued logic, in which `absent` is the value of a term that the text lacks.
    fn judge(&self, article: &Haystack<'_>, absent: Option<bool>) -> Option<bool> {
        let (nodes, decisive) = match self {
            Self::Term { needle, title_only: true } => return Some(article.title_has(needle)),
            Self::Term { needle, .. } => {
                return if article.title_has(needle) || article.text_has(needle) {
                    Some(true)
                } else {
                    absent
                };
            }
            Self::Not(node) => return node.judge(article, absent).map(|found| !found),
            Self::All(nodes) => (nodes, false),
            Self::Any(nodes) => (nodes, true),
        };
        let mut answer = Some(!decisive);
        for node in nodes {
            match node.judge(article, absent) {
                None => answer = None,
                Some(found) if found == decisive => return Some(decisive),
                Some(_) => {}
            }
        }
        answer
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        Self::parse(source)
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.source)
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
