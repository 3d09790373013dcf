//! The form in which terms and articles are compared, so that matching is a substring search.

use std::cell::OnceCell;

use memchr::memmem;

use crate::{Kind, push_folded, tokens};

/// Stands on both sides of each word and number. Being a control character, it is in no token.
pub(super) const EDGE: char = '\u{1}';

/// Folds a text and marks its words' edges. Spaces and hyphens are dropped, but still part two runs of ideographs.
pub(super) fn normalize(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + text.len() / 4);
    let mut han_end = None;
    for piece in tokens(text) {
        match piece.kind {
            Kind::Han => {
                if han_end.is_some_and(|end| {
                    text[end..piece.start].contains(|c: char| c.is_whitespace() || is_hyphen(c))
                }) {
                    out.push(' ');
                }
                push_folded(&mut out, piece.text);
            }
            Kind::Punctuation if piece.text.starts_with(is_hyphen) => continue,
            Kind::Punctuation => push_folded(&mut out, piece.text),
            Kind::Word | Kind::Number => {
                out.push(EDGE);
                push_folded(&mut out, piece.text);
                out.push(EDGE);
            }
        }
        han_end = (piece.kind == Kind::Han).then(|| piece.range().end);
    }
    out
}

fn is_hyphen(c: char) -> bool {
    crate::fold_char(c) == '-'
}

/// An article prepared for any number of queries. Its text is folded at most once, and only if a query needs it.
#[derive(Debug, Clone)]
pub struct Haystack<'a> {
    title: String,
    text: &'a str,
    normalized: OnceCell<String>,
}

impl<'a> Haystack<'a> {
    /// Prepares a title and a text.
    pub fn new(title: &str, text: &'a str) -> Self {
        Self { title: normalize(title), text, normalized: OnceCell::new() }
    }

    pub(super) fn title_has(&self, needle: &str) -> bool {
        self.title.contains(needle)
    }

    pub(super) fn text_has(&self, needle: &str) -> bool {
        memmem::find(self.normalized.get_or_init(|| normalize(self.text)).as_bytes(), needle.as_bytes())
            .is_some()
    }
}
