//! The form in which terms and articles are compared, so that matching is a substring search.

use std::cell::OnceCell;
use std::ops::Range;

use memchr::memmem;

use crate::{Kind, is_han, push_folded, tokens};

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
    pub(super) title: Field,
    text: &'a str,
    normalized: OnceCell<Field>,
}

impl<'a> Haystack<'a> {
    /// Prepares a title and a text.
    pub fn new(title: &str, text: &'a str) -> Self {
        Self { title: Field::new(title), text, normalized: OnceCell::new() }
    }

    pub(super) fn text(&self) -> &Field {
        self.normalized.get_or_init(|| Field::new(self.text))
    }
}

/// A normalized title or text.
#[derive(Debug, Clone)]
pub(super) struct Field {
    text: String,
    /// The offset of each word, number and ideograph.
    word_starts: OnceCell<Vec<usize>>,
}

impl Field {
    fn new(text: &str) -> Self {
        Self { text: normalize(text), word_starts: OnceCell::new() }
    }

    /// Every occurrence of a needle, also those that overlap.
    pub fn find(&self, needle: &str, whole: bool) -> impl Iterator<Item = Range<usize>> {
        let (finder, mut from) = (memmem::Finder::new(needle), 0);
        let all = std::iter::from_fn(move || {
            let start = from + finder.find(self.text.as_bytes().get(from..)?)?;
            from = start + 1;
            Some(start..start + needle.len())
        });
        all.filter(move |range| !whole || self.is_whole(range))
    }

    #[cfg(feature = "jieba")]
    fn is_whole(&self, range: &Range<usize>) -> bool {
        crate::is_whole_word(&self.text, range.clone())
    }

    /// Without a dictionary the parser lets no such term through.
    #[cfg(not(feature = "jieba"))]
    fn is_whole(&self, _: &Range<usize>) -> bool {
        true
    }

    /// How many words, numbers and ideographs start in a range.
    pub fn words_in(&self, range: Range<usize>) -> usize {
        let starts = self.word_starts.get_or_init(|| {
            let (mut starts, mut in_word) = (Vec::new(), false);
            for (at, c) in self.text.char_indices() {
                in_word ^= c == EDGE;
                if c == EDGE && in_word || is_han(c) {
                    starts.push(at);
                }
            }
            starts
        });
        starts.partition_point(|&at| at < range.end) - starts.partition_point(|&at| at < range.start)
    }
}
