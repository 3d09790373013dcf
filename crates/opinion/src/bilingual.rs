//! A table of words that `crates/rebuild/bilingual` distils from a multilingual transformer, read where it lies in the
//! binary.
//!
//! Numbers are little-endian. It holds the number of English stems (u32); each
//! stem's term hash (u32), ascending; each stem's vector (128 × i8); and for each Chinese word, by ascending hash,
//! that hash (u32) and five translations, best first: a stem's number (u16) and a weight out of 255, which is 0 if unused.

use std::sync::LazyLock;

use webmine_learn::sparse::SparseVector;

pub(crate) const DIMENSIONS: usize = 128;
const TRANSLATIONS: usize = 5;
const HEADER: usize = 4;
const ROW: usize = 4 + 3 * TRANSLATIONS;

static BYTES: &[u8] = include_bytes!("../data/bilingual.bin");
static TABLE: LazyLock<Table> = LazyLock::new(Table::open);

struct Table {
    stems: &'static [[u8; 4]],
    vectors: &'static [[u8; DIMENSIONS]],
    words: &'static [[u8; ROW]],
}

/// The number at the start of a row.
fn key(row: &[u8]) -> u32 {
    u32::from_le_bytes([row[0], row[1], row[2], row[3]])
}

impl Table {
    fn open() -> Self {
        let count = key(BYTES) as usize;
        let (stems, rest) = BYTES[HEADER..].split_at(4 * count);
        let (vectors, words) = rest.split_at(DIMENSIONS * count);
        Self { stems: stems.as_chunks().0, vectors: vectors.as_chunks().0, words: words.as_chunks().0 }
    }

    /// The English terms that a Chinese one may mean, with weights; `None` if it is not in the table.
    fn translate(&self, term: u32) -> Option<impl Iterator<Item = (u32, f32)>> {
        let row = &self.words[self.words.binary_search_by_key(&term, |row| key(row)).ok()?];
        let used = row[4..].as_chunks().0.iter().filter(|[.., weight]: &&[u8; 3]| *weight > 0);
        Some(used.map(|&[low, high, weight]| {
            (key(&self.stems[usize::from(u16::from_le_bytes([low, high]))]), f32::from(weight) / 255.0)
        }))
    }
}

/// Puts English terms in the place of Chinese ones. Places, numbers and unknown words stay as they are.
pub(crate) fn translate(terms: &SparseVector) -> SparseVector {
    let mut translated = Vec::with_capacity(4 * terms.len());
    for (term, weight) in terms.iter() {
        match TABLE.translate(term) {
            Some(english) => translated.extend(english.map(|(term, share)| (term, share * weight))),
            None => translated.push((term, weight)),
        }
    }
    translated.into()
}

/// The English term that a Chinese one most likely means.
pub(crate) fn best_translation(term: u32) -> Option<u32> {
    TABLE.translate(term)?.next().map(|(english, _)| english)
}

/// Adds a multiple of an English term's vector, if it has one.
pub(crate) fn add_vector(term: u32, weight: f32, sum: &mut [f32; DIMENSIONS]) {
    if let Ok(at) = TABLE.stems.binary_search_by_key(&term, |stem| key(stem)) {
        for (sum, &value) in sum.iter_mut().zip(&TABLE.vectors[at]) {
            *sum += weight * f32::from(value.cast_signed());
        }
    }
}
