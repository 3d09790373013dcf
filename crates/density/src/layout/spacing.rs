//! White space and invisible characters in a page's text, and ways to cut it.

use std::borrow::Cow;

const SOFT_HYPHEN: &str = "\u{ad}";

/// The start of a text: at most `bytes` of it.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Where a phrase starts. `contains` needs no table, so it is much the faster way to learn that it is absent.
pub(crate) fn position(text: &str, phrase: &str) -> Option<usize> {
    text.contains(phrase).then(|| text.find(phrase))?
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
    let bytes = text.as_bytes();
    // These pairs are in every odd space and in few other characters. The fold has no branch, so it vectorises.
    let odd = |(&a, &b): (&u8, &u8)| {
        (a < b' ')
            | ((a == b' ') & (b == b' '))
            | ((a == 0xc2) & ((b == 0xa0) | (b == 0xad)))
            | ((a == 0x80) & ((b == 0x80) | (b == 0x83)))
    };
    if !bytes.iter().zip(bytes.iter().skip(1)).fold(false, |any, pair| any | odd(pair)) {
        return out.push_str(text);
    }
    let text =
        if text.contains(SOFT_HYPHEN) { Cow::Owned(text.replace(SOFT_HYPHEN, "")) } else { text.into() };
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
