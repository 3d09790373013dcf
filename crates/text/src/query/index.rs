//! What an inverted index needs in order to narrow a search without missing a match.

use super::Node;
use super::haystack::{EDGE, normalize};
use crate::is_han;

/// Calls `each` with the terms under which a store should index a text: folded words and numbers, and every pair of
/// neighbouring ideographs. Terms repeat, hold only letters and digits, and depend on no dictionary.
///
/// ```
/// let mut terms = Vec::new();
/// webmine_text::index_terms("地震局 GDP", |term| terms.push(term.to_owned()));
/// assert_eq!(terms, ["地震", "震局", "gdp"]);
/// ```
pub fn index_terms(text: &str, each: impl FnMut(&str)) {
    terms_of(&normalize(text), each);
}

fn terms_of(normalized: &str, mut each: impl FnMut(&str)) {
    // Parts lie outside and inside a word by turns. The word of a `prefix*` has no closing edge, and is left out.
    for (i, part) in normalized.split_inclusive(EDGE).enumerate() {
        if i % 2 == 0 {
            let mut previous = None;
            for (at, c) in part.char_indices() {
                if let Some(start) = previous.filter(|_| is_han(c)) {
                    each(&part[start..at + c.len_utf8()]);
                }
                previous = is_han(c).then_some(at);
            }
        } else if let Some(word) = part.strip_suffix(EDGE) {
            word.split(|c: char| !c.is_alphanumeric()).filter(|term| !term.is_empty()).for_each(&mut each);
        }
    }
}

/// A condition on the [`index_terms`] of an article's title and text that every match of a query meets.
/// Articles that meet it must still be tested with the query.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Required {
    /// No term is certain, as for `NOT x` or a single ideograph. It is never nested in the other variants.
    Nothing,
    /// This term.
    Term(String),
    /// Each of two or more.
    All(Vec<Required>),
    /// At least one of two or more.
    Any(Vec<Required>),
}

impl Required {
    /// What holds whenever `node` has the value `wanted`.
    pub(super) fn of(node: &Node, wanted: bool) -> Self {
        let mut parts = Vec::new();
        match node {
            Node::Not(inner) => return Self::of(inner, !wanted),
            Node::Term { needle, .. } if wanted => {
                terms_of(needle, |term| parts.push(Self::Term(term.to_owned())))
            }
            Node::AtLeast { operand, .. } if wanted => return Self::of(operand, true),
            Node::Near { operands, .. } if wanted => {
                parts.extend(operands.iter().map(|operand| Self::of(operand, true)));
                parts.retain(|part| *part != Self::Nothing);
            }
            Node::Term { .. } | Node::AtLeast { .. } | Node::Near { .. } => {}
            Node::All(nodes) | Node::Any(nodes) => {
                parts.extend(nodes.iter().map(|node| Self::of(node, wanted)));
                if matches!(node, Node::Any(_)) == wanted {
                    return if parts.contains(&Self::Nothing) { Self::Nothing } else { Self::Any(parts) };
                }
                parts.retain(|part| *part != Self::Nothing);
            }
        }
        if parts.len() > 1 { Self::All(parts) } else { parts.pop().unwrap_or(Self::Nothing) }
    }
}
