//! The input of every model, and the units that it is read in.

use std::ops::Range;
use std::sync::LazyLock;

use webmine_text::{Kind, Segmented, Segmenter, fold_char, tokens};

/// A title and a body, either of which may be empty.
///
/// It is made from a `&str` (a title, a post or a sentence), a pair of title and body, or a `&Segmented`.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    pub(crate) title: &'a str,
    pub(crate) body: &'a str,
    pub(crate) segmented: Option<&'a Segmented>,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(title: &'a str) -> Self {
        (title, "").into()
    }
}

impl<'a> From<&'a String> for Text<'a> {
    fn from(title: &'a String) -> Self {
        title.as_str().into()
    }
}

impl<'a> From<(&'a str, &'a str)> for Text<'a> {
    fn from((title, body): (&'a str, &'a str)) -> Self {
        Self { title, body, segmented: None }
    }
}

impl<'a> From<&'a Segmented> for Text<'a> {
    fn from(segmented: &'a Segmented) -> Self {
        Self { title: segmented.title(), body: segmented.body(), segmented: Some(segmented) }
    }
}

impl Text<'_> {
    /// Whether title and body hold nothing but white space.
    pub fn is_blank(&self) -> bool {
        tokens(self.title).chain(tokens(self.body)).next().is_none()
    }
}

/// Reads a text's words, segmenting it only if the caller has not.
pub(crate) fn with_words<T>(text: Text<'_>, read: impl FnOnce(&Segmented) -> T) -> T {
    static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(Segmenter::new);
    match text.segmented {
        Some(words) => read(words),
        None => read(&SEGMENTER.segment(text.title, text.body)),
    }
}

/// An ideograph, a word, a number or a punctuation mark.
#[derive(Debug, Clone)]
pub(crate) struct Unit {
    /// The [`hash`] of its characters.
    pub hash: u64,
    pub kind: Kind,
    pub range: Range<usize>,
}

/// Walks a text's units until `visit` has seen `limit` of them.
#[inline]
pub(crate) fn for_each_unit(text: &str, limit: usize, mut visit: impl FnMut(Unit)) {
    let mut left = limit;
    for piece in tokens(text) {
        if left == 0 {
            return;
        }
        if piece.kind == Kind::Han {
            for (at, c) in piece.text.char_indices().take(left) {
                let start = piece.start + at;
                visit(Unit { hash: hash([c]), kind: Kind::Han, range: start..start + c.len_utf8() });
                left -= 1;
            }
        } else {
            visit(Unit { hash: hash(piece.text.chars()), kind: piece.kind, range: piece.range() });
            left -= 1;
        }
    }
}

/// The hash of folded characters. Stored models depend on its values.
#[inline]
pub(crate) fn hash(chars: impl IntoIterator<Item = char>) -> u64 {
    chars.into_iter().fold(1, |hash, c| chain(hash, fold_char(c).into()))
}

/// The hash of a sequence, from that of its start and its next item. Stored models depend on its values.
#[inline]
pub(crate) fn chain(start: u64, next: u64) -> u64 {
    (start.rotate_left(26) ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
