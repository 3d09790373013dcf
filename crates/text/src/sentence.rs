//! Sentence boundaries in Chinese and English.

use std::ops::Range;

use crate::is_stop_word;
use crate::token::{is_blank, is_han};

/// Words whose full stop seldom ends a sentence.
const ABBREVIATIONS: [&str; 38] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Ft", "Jr", "Sr", "Gen", "Gov", "Sen", "Rep", "Lt", "Col",
    "Sgt", "Capt", "Maj", "Adm", "Rev", "No", "Fig", "vs", "Inc", "Corp", "Co", "Ltd", "Jan", "Feb", "Aug",
    "Sept", "Sep", "Oct", "Nov", "Dec", "al", "approx",
];

/// A line of fewer bytes was not broken for its length.
const FULL_LINE: usize = 40;

/// The sentences of a text, trimmed, with their closing marks and quotes. A line break ends one, unless the
/// text was plainly wrapped there.
///
/// ```
/// let all: Vec<_> = webmine_text::sentences("他说：“好。”Dr. Li left. Why?").collect();
/// assert_eq!(all, ["他说：“好。”", "Dr. Li left.", "Why?"]);
/// ```
pub fn sentences(text: &str) -> impl Iterator<Item = &str> + Clone {
    sentence_ranges(text).map(|range| &text[range])
}

/// The byte ranges of [`sentences`].
pub fn sentence_ranges(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let len = first_sentence(rest);
        at = start + len;
        (len > 0).then(|| start..start + rest[..len].trim_end_matches(is_blank).len())
    })
}

fn is_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '｡' | '!' | '?' | '.')
}

/// Whether a byte may start a line break, a stop or an indent, going by itself and the next but one.
#[inline]
fn may_start_mark(first: u8, third: u8) -> bool {
    let is_any = |byte: u8, bytes: &[u8]| bytes.iter().fold(false, |found, &other| found | (byte == other));
    is_any(first, b"\n\r.!?")
        // The ideographic space and 。
        | ((first == 0xE3) & is_any(third, &[0x80, 0x82]))
        // ！, ？ and ｡
        | ((first == 0xEF) & is_any(third, &[0x81, 0x9F, 0xA1]))
}

/// The offset of the first byte that [`may_start_mark`].
fn find_mark(bytes: &[u8]) -> Option<usize> {
    /// So many bytes are tested at once, which the compiler turns into vector instructions.
    const LANES: usize = 16;
    let mut start = 0;
    while let Some(block) = bytes[start..].first_chunk::<{ LANES + 2 }>() {
        let flags = std::array::from_fn(|at| u8::from(may_start_mark(block[at], block[at + 2])));
        match u128::from_le_bytes(flags) {
            0 => start += LANES,
            flags => return Some(start + flags.trailing_zeros() as usize / 8),
        }
    }
    (start..bytes.len()).find(|&at| may_start_mark(bytes[at], bytes.get(at + 2).copied().unwrap_or_default()))
}

fn first_sentence(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(skip) = find_mark(&bytes[at..]) {
        at += skip;
        let (before, from) = text.split_at(at);
        if let Some(next) = from.strip_prefix("\r\n").or_else(|| from.strip_prefix('\n'))
            && is_wrapped(before, next)
        {
            at = text.len() - next.len();
            continue;
        }
        if from.starts_with(['\n', '\r']) || from.starts_with("\u{3000}\u{3000}") {
            return at;
        }
        if !from.starts_with(is_stop) {
            at += 1;
            continue;
        }
        let after = from.trim_start_matches(|c| {
            is_stop(c) || matches!(c, '”' | '’' | '」' | '』' | '）' | ')' | '"' | '\'' | ';')
        });
        at = text.len() - after.len();
        let ends = match from.as_bytes()[0] {
            b'.' => {
                before.ends_with(is_han) && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
                    || opens_sentence(after) && !ends_in_abbreviation(before)
            }
            b'!' | b'?' => before.ends_with(is_han) || after.starts_with(is_han) || opens_sentence(after),
            _ => !after.starts_with(['》', '，', '、']),
        };
        if ends {
            return at;
        }
    }
    text.len()
}

/// Whether a sentence runs on over a line break: a full line stops in the middle of it, at a comma, at a word
/// such as `the`, or before a small letter.
fn is_wrapped(before: &str, next: &str) -> bool {
    if before.len() < FULL_LINE || before.as_bytes()[before.len() - FULL_LINE..].contains(&b'\n') {
        return false;
    }
    let line = before.trim_end_matches(' ');
    let word = &line[line.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..];
    match next.bytes().next() {
        Some(b'a'..=b'z') => !word.is_empty() || line.ends_with(','),
        Some(b'A'..=b'Z' | b'0'..=b'9') => line.ends_with(',') || is_stop_word(word),
        _ => false,
    }
}

fn opens_sentence(after: &str) -> bool {
    after.starts_with(is_blank) && !after.trim_start_matches(is_blank).starts_with(char::is_lowercase)
}

fn ends_in_abbreviation(before: &str) -> bool {
    let word = &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..];
    matches!(word.as_bytes(), [initial] if initial.is_ascii_alphabetic())
        || ABBREVIATIONS.contains(&word)
        // The number of a list item.
        || word.len() == before.len() && word.len() <= 2 && word.bytes().all(|b| b.is_ascii_digit())
}
