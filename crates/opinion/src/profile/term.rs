//! From a word to the number that stands for it. Stored profiles hold these numbers, so none of this may change.

use std::sync::LazyLock;

use webmine_names::Place;
use webmine_text::{Pos, Token};
use xxhash_rust::xxh3::xxh3_64;

/// Latin words are cut to this many letters, so that "arrested" meets "arrests".
const STEM: usize = 6;
/// The ends of names of places and bodies, which reports add or leave out at will.
#[rustfmt::skip]
const SUFFIXES: [&str; 22] = [
    "自治区", "自治州", "自治县", "地区", "公司", "集团", "股份", "省", "市", "州", "县", "区", "旗", "镇", "乡", "村", "岛", "港", "路", "队",
    "号", "厂",
];

pub(super) fn hash(term: &[u8]) -> u32 {
    xxh3_64(term) as u32
}

pub(super) fn stem<'a>(token: &Token<'a>) -> &'a [u8] {
    if token.pos == Pos::Latin { latin_stem(token.term) } else { token.term.as_bytes() }
}

/// The hash of a token's stem.
#[inline]
pub(super) fn of_token(token: &Token<'_>) -> u32 {
    if token.pos == Pos::Latin { hash(latin_stem(token.term)) } else { token.info.key.bits() as u32 }
}

pub(super) fn latin_stem(term: &str) -> &[u8] {
    if !term.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'\'') {
        return term.as_bytes();
    }
    let word = term.strip_suffix("'s").or(term.strip_suffix('s')).unwrap_or(term);
    &word.as_bytes()[..word.len().min(STEM)]
}

/// A name without its suffix, if two characters remain.
pub(super) fn bare(name: &str) -> &str {
    without_suffixes(name).find(|bare| bare.chars().nth(1).is_some()).unwrap_or(name)
}

/// Whether a term ends in a suffix, or is one.
pub(super) fn has_suffix(term: &str) -> bool {
    without_suffixes(term).next().is_some()
}

pub(super) fn is_suffix(term: &str) -> bool {
    without_suffixes(term).any(str::is_empty)
}

/// What is left of a term without each suffix that it ends in, the longest suffix first.
#[inline]
fn without_suffixes(term: &str) -> impl Iterator<Item = &str> {
    /// The last two bytes of each. Comparing these rules out most terms at once.
    static ENDS: LazyLock<[u16; SUFFIXES.len()]> = LazyLock::new(|| SUFFIXES.map(end));
    fn end(text: &str) -> u16 {
        text.as_bytes().last_chunk().map_or(0, |&end| u16::from_le_bytes(end))
    }
    let suffixes = if ENDS.contains(&end(term)) { &SUFFIXES[..] } else { &[] };
    suffixes.iter().filter_map(move |suffix| term.strip_suffix(suffix))
}

/// The first two characters of a place's Chinese name, by which reports mostly know it.
pub(super) fn short_name(place: Place) -> &'static str {
    let name = place.chinese();
    &name[..name.char_indices().nth(2).map_or(name.len(), |third| third.0)]
}

/// The term of a place, in whichever language and form it is named.
pub(super) fn of_place(place: Place) -> u32 {
    hash(bare(place.chinese()).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terms_key_gives_the_hash_that_stored_profiles_hold() {
        let text = webmine_text::Segmenter::new().segment("渡轮", "");
        assert_eq!(
            text.tokens().map(|token| of_token(&token)).collect::<Vec<_>>(),
            [hash("渡轮".as_bytes())]
        );
    }
}
