//! White space and invisible characters in a page's text, and ways to cut it.

use std::borrow::Cow;

use super::pairs::may_have_odd_space;

const SOFT_HYPHEN: &str = "\u{ad}";

/// The start of a text: at most `bytes` of it.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Where a short phrase starts. It looks for the phrase's last byte, as `str::find` takes longer to prepare than a
/// line takes to search.
#[inline]
pub(crate) fn position(text: &str, phrase: &str) -> Option<usize> {
    let Some((&last, before)) = phrase.as_bytes().split_last() else { return Some(0) };
    let text = text.as_bytes();
    memchr::memchr_iter(last, text.get(before.len()..)?).find(|&start| text[start..].starts_with(before))
}

/// Whether a text has a short phrase: see [`position`].
#[inline]
pub(crate) fn has(text: &str, phrase: &str) -> bool {
    position(text, phrase).is_some()
}

/// A text on one line, with each run of white space as one space.
pub(crate) fn tidy(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    push_words(&mut line, text.trim());
    line
}

/// Appends a text that neither starts nor ends with white space, with each run of it as one space and
/// no soft hyphens.
pub(super) fn push_words(out: &mut String, text: &str) {
    if !may_have_odd_space(text) {
        return out.push_str(text);
    }
    let text = if has(text, SOFT_HYPHEN) { Cow::Owned(text.replace(SOFT_HYPHEN, "")) } else { text.into() };
    for (index, word) in text.split_whitespace().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        out.push_str(word);
    }
}

pub(super) fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    // The first and last bytes of the spaces outside ASCII.
    match text.as_bytes() {
        [0xc2 | 0xe2 | 0xe3 | 0xef, ..] | [.., 0x80..=0x8b | 0xa0 | 0xbf] => {
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
        }
        _ => text,
    }
}

/// The end of a text: at most `bytes` of it.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
