//! From a word to the number that stands for it. Stored profiles hold these numbers, so none of this may change.

use webmine_names::Place;
use webmine_text::{Pos, Token};
use xxhash_rust::xxh3::xxh3_64;

/// Latin words are cut to this many letters, so that "arrested" meets "arrests".
const STEM: usize = 6;
/// The ends of names of places and bodies, which reports add or leave out at will.
#[rustfmt::skip]
pub(super) const SUFFIXES: [&str; 22] = [
    "自治区", "自治州", "自治县", "地区", "公司", "集团", "股份", "省", "市", "州", "县", "区", "旗", "镇", "乡", "村", "岛", "港", "路", "队",
    "号", "厂",
];

pub(super) fn hash(term: &[u8]) -> u32 {
    xxh3_64(term) as u32
}

pub(super) fn stem<'a>(token: &Token<'a>) -> &'a [u8] {
    if token.pos == Pos::Latin { latin_stem(token.term) } else { token.term.as_bytes() }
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
    let long = |bare: &&str| bare.chars().nth(1).is_some();
    SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix).filter(long)).unwrap_or(name)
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
