//! The topic query language, which means the same in filters, alerts and search.

mod foreign;
mod haystack;
mod index;
mod parse;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use haystack::Field;
pub use haystack::Haystack;
pub use index::{Required, index_terms};
pub use parse::Problem;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// A parsed query: words, `"phrases"`, `prefix*`, `=whole`, `AND`, `OR`, `NOT` or `-`, `NEAR/n`, `ATLEAST/n`,
/// parentheses, and `title:`.
///
/// Width, case and script make no difference. English matches whole words, and Chinese any substring
/// unless `=` comes before it.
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
        /// Whether its ideographs must not be pieces of other words.
        whole: bool,
    },
    /// The operands are [countable](Node::is_countable).
    Near {
        operands: Box<[Node; 2]>,
        distance: usize,
    },
    AtLeast {
        operand: Box<Node>,
        count: usize,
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
    ///
    /// # Errors
    /// If it is no query. The error gives the column and the problem.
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
    /// Whether it has occurrences: it is a term, or terms joined by `OR`.
    fn is_countable(&self) -> bool {
        match self {
            Self::Term { .. } => true,
            Self::Any(nodes) => nodes.iter().all(Self::is_countable),
            _ => false,
        }
    }

    /// Whether the text can add to what the title has.
    fn reads_text(&self) -> bool {
        match self {
            Self::Term { title_only, .. } => !title_only,
            Self::Near { operands, .. } => operands.iter().all(Self::reads_text),
            Self::AtLeast { operand, .. } | Self::Not(operand) => operand.reads_text(),
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().any(Self::reads_text),
        }
    }

    /// The occurrences of a countable node, by their starts.
    fn occurrences(&self, field: &Field, in_title: bool) -> Vec<Range<usize>> {
        match self {
            Self::Term { needle, title_only, whole } if in_title || !title_only => {
                field.find(needle, *whole).collect()
            }
            Self::Any(nodes) => {
                let mut all: Vec<_> =
                    nodes.iter().flat_map(|node| node.occurrences(field, in_title)).collect();
                all.sort_unstable_by_key(|range| range.start);
                all
            }
            _ => Vec::new(),
        }
    }

    /// How often a field has a term, a near pair or a counted operand. Only the last is counted past 1.
    fn count(&self, field: &Field, in_title: bool) -> usize {
        match self {
            Self::Term { needle, whole, .. } => usize::from(field.find(needle, *whole).next().is_some()),
            Self::Near { operands, distance } => {
                let [a, b] = operands.each_ref().map(|operand| operand.occurrences(field, in_title));
                let precedes = |firsts: &[Range<usize>], seconds: &[Range<usize>]| {
                    firsts.iter().any(|first| {
                        let next = seconds.get(seconds.partition_point(|second| second.start < first.end));
                        next.is_some_and(|second| field.words_in(first.end..second.start) <= *distance)
                    })
                };
                usize::from(precedes(&a, &b) || precedes(&b, &a))
            }
            Self::AtLeast { operand, .. } => {
                // Occurrences that overlap, as a name and its short form do, are one.
                let mut all = operand.occurrences(field, in_title);
                all.sort_unstable_by_key(|range| range.end);
                all.dedup_by(|next, kept| next.start < kept.end);
                all.len()
            }
            _ => 0,
        }
    }

    /// Whether title and text together have it `least` times.
    fn has(&self, least: usize, article: &Haystack<'_>, absent: Option<bool>) -> Option<bool> {
        let in_title = self.count(&article.title, true);
        if in_title >= least || !self.reads_text() {
            return Some(in_title >= least);
        }
        if in_title + self.count(article.text(), false) >= least { Some(true) } else { absent }
    }

    /// Three-valued logic, in which `absent` is the value of a term that the text lacks.
    fn judge(&self, article: &Haystack<'_>, absent: Option<bool>) -> Option<bool> {
        let (nodes, decisive) = match self {
            Self::Term { .. } | Self::Near { .. } => return self.has(1, article, absent),
            Self::AtLeast { count, .. } => return self.has(*count, article, absent),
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
