//! The syntax of other query languages. Read as plain text it would find nothing, so it is refused.

use super::Problem;
use crate::is_han;

/// Operators of other languages, as they are written.
const OPERATORS: [&str; 22] = [
    "XOR",
    "NOR",
    "ANDNOT",
    "ADJ",
    "ONEAR",
    "NEARBY",
    "SAME",
    "WITHIN",
    "AROUND",
    "SENTENCE",
    "PARAGRAPH",
    "和",
    "及",
    "以及",
    "而且",
    "并",
    "不含",
    "不包含",
    "不包括",
    "包含",
    "排除",
    "附近",
];
/// What other languages write before the number of a distance, as in `W/5`, `/5` and `ADJ3`.
const DISTANCES: [&str; 12] =
    ["/", "w/", "n/", "pre/", "onear/", "adj", "adj/", "within/", "around/", "near:", "near~", "near-"];

/// A place in a term, and what is wrong there.
pub(super) struct Foreign {
    pub at: usize,
    pub problem: Problem,
}

/// The first sign that an unquoted term was meant as more than its text.
pub(super) fn find(written: &[char], folded: &[char]) -> Option<Foreign> {
    let (as_written, term) = (String::from_iter(written), String::from_iter(folded));
    let stem = term.trim_end_matches(|c: char| c.is_ascii_digit());
    if OPERATORS.contains(&as_written.as_str())
        || stem.len() < term.len() && DISTANCES.contains(&stem)
        || matches!(term.as_str(), "w/s" | "w/p" | "/s" | "/p")
        || as_written.contains(is_han) && as_written.split(is_han).any(is_operator)
    {
        return Some(Foreign { at: 0, problem: Problem::UnknownOperator });
    }
    for (at, &c) in folded.iter().enumerate() {
        let (before, after) = (folded[..at].last(), folded.get(at + 1));
        let between = |test: fn(&char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        let by_ideograph = before.into_iter().chain(after).any(|&c| is_han(c));
        let is_mark = match c {
            ':' if at > 0 && folded[..at].iter().all(|c| c.is_alphabetic()) => {
                return Some(Foreign { at: 0, problem: Problem::UnknownField });
            }
            ',' => !between(char::is_ascii_digit),
            '&' => !between(char::is_ascii_alphanumeric),
            // `C++`, `Disney+` and `1+1` are terms.
            '+' => at == 0 || by_ideograph || after.is_some_and(|c| c.is_alphabetic()),
            '!' => at == 0 || by_ideograph,
            '/' => by_ideograph,
            '%' => !before.is_some_and(char::is_ascii_digit),
            '\'' => at == 0,
            _ => matches!(
                c,
                '|' | ';' | '、' | '*' | '?' | '~' | '^' | '=' | '<' | '>' | '[' | ']' | '{' | '}' | '\\'
            ),
        };
        if is_mark {
            return Some(Foreign { at, problem: Problem::Mark(written[at]) });
        }
    }
    None
}

/// Whether what stands among ideographs is one of our own operators.
fn is_operator(letters: &str) -> bool {
    let letters = letters.to_ascii_lowercase();
    matches!(letters.as_str(), "and" | "or" | "not")
        || letters.starts_with("near/")
        || letters.starts_with("atleast/")
}
