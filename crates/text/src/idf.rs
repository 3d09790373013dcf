//! How rare a word is in Chinese or English at large.
//!
//! The table is read where it lies in the binary. It is open-addressed, with four bytes to a slot: three of the
//! word's hash, and its IDF in steps of 1/20. A slot of zeros is empty.

use crate::TermKey;

static TABLE: &[u8] = include_bytes!("../data/idf.bin");

/// The IDF of a word that the table lacks, and the highest there is.
pub const MAX_IDF: f32 = 12.0;
const STEPS: f32 = 20.0;

/// The background inverse document frequency of a folded term, from near 0 to [`MAX_IDF`].
///
/// ```
/// use webmine_text::idf;
/// assert!(idf("问题") < idf("地震") && idf("people") < idf("earthquake"));
/// ```
#[inline]
pub fn idf(term: &str) -> f32 {
    of_key(TermKey::of(term))
}

#[inline]
pub(crate) fn of_key(key: TermKey) -> f32 {
    let slots = TABLE.as_chunks().0;
    match slots[probe(slots, key).0] {
        [.., 0] => MAX_IDF,
        [.., steps] => f32::from(steps) / STEPS,
    }
}

/// Brings the slots of these keys into the cache all at once; look-ups would wait for them one by one.
pub(crate) fn prefetch(keys: &[u64]) {
    let slots = TABLE.as_chunks().0;
    std::hint::black_box(keys.iter().fold(0, |seen, &key| seen ^ slots[home(slots, key)][0]));
}

#[inline]
fn home(slots: &[[u8; 4]], hash: u64) -> usize {
    (((hash >> 32) * slots.len() as u64) >> 32) as usize
}

/// The slot that holds a term or would, and the term's mark.
#[inline]
fn probe(slots: &[[u8; 4]], TermKey(hash): TermKey) -> (usize, [u8; 3]) {
    const MARK: u32 = 0x00FF_FFFF;
    let ends_search = |slot: u32| (slot <= MARK) | (slot & MARK == hash as u32 & MARK);
    let mut at = home(slots, hash);
    while !ends_search(u32::from_le_bytes(slots[at])) {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    let [a, b, c, ..] = hash.to_le_bytes();
    (at, [a, b, c])
}

/// Lays out the built-in table, for the program that rebuilds it. A repeated term keeps its first value.
#[doc(hidden)]
pub fn pack_idf(mut terms: Vec<(String, f32)>) -> Vec<u8> {
    terms.retain(|&(_, idf)| idf < MAX_IDF - 0.5 / STEPS);
    let mut slots = vec![[0; 4]; terms.len() * 3 / 2 + 1];
    for (term, idf) in terms {
        let (at, [a, b, c]) = probe(&slots, TermKey::of(&term));
        if slots[at][3] == 0 {
            slots[at] = [a, b, c, (idf * STEPS).round().max(1.0) as u8];
        }
    }
    slots.into_flattened()
}
