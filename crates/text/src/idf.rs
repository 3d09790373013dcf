//! How rare a word is in Chinese or English at large.
//!
//! The table is read where it lies in the binary. It is open-addressed, with four bytes to a slot: three of the
//! word's hash, and its IDF in steps of 1/20. A slot of zeros is empty.

use xxhash_rust::xxh3::xxh3_64;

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
    let slots = TABLE.as_chunks().0;
    match slots[probe(slots, term).0] {
        [.., 0] => MAX_IDF,
        [.., steps] => f32::from(steps) / STEPS,
    }
}

/// The slot that holds `term` or would, and the term's mark.
#[inline]
fn probe(slots: &[[u8; 4]], term: &str) -> (usize, [u8; 3]) {
    let hash = xxh3_64(term.as_bytes());
    let [a, b, c, ..] = hash.to_le_bytes();
    let mut at = (((hash >> 32) * slots.len() as u64) >> 32) as usize;
    while slots[at][3] != 0 && slots[at][..3] != [a, b, c] {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    (at, [a, b, c])
}

/// Lays out the built-in table, for the program that rebuilds it. A repeated term keeps its first value.
#[doc(hidden)]
pub fn pack_idf(mut terms: Vec<(String, f32)>) -> Vec<u8> {
    terms.retain(|&(_, idf)| idf < MAX_IDF - 0.5 / STEPS);
    let mut slots = vec![[0; 4]; terms.len() * 3 / 2 + 1];
    for (term, idf) in terms {
        let (at, [a, b, c]) = probe(&slots, &term);
        if slots[at][3] == 0 {
            slots[at] = [a, b, c, (idf * STEPS).round().max(1.0) as u8];
        }
    }
    slots.into_flattened()
}
