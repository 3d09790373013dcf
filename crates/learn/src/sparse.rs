//! The sparse vector that documents, pages and sites are turned into.

use serde::{Deserialize, Serialize};

/// A vector that stores only its non-zero entries, in order of index.
///
/// ```
/// use webmine_learn::sparse::SparseVector;
///
/// let a = SparseVector::counts([7, 2, 7]);
/// let b: SparseVector = [(7, 0.5), (9, 4.0)].into_iter().collect();
/// assert_eq!(a.get(7), 2.0);
/// assert_eq!(a.dot(&b), 1.0);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(u32, f32)>", into = "Vec<(u32, f32)>")]
pub struct SparseVector {
    entries: Vec<(u32, f32)>,
}

impl SparseVector {
    /// The zero vector.
    pub fn new() -> Self {
        Self::default()
    }

    /// How often each index occurs.
    pub fn counts(indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().map(|index| (index, 1.0)).collect()
    }

    /// The vector whose entry `i` is `values[i]`.
    pub fn from_dense(values: &[f32]) -> Self {
        (0..).zip(values.iter().copied()).collect()
    }

    /// The non-zero entries, in order of index.
    #[inline]
    pub fn entries(&self) -> &[(u32, f32)] {
        &self.entries
    }

    /// Walks the non-zero entries in order of index.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + '_ {
        self.entries.iter().copied()
    }

    /// The number of non-zero entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether this is the zero vector.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// One more than the largest index with a non-zero entry.
    pub fn dimension(&self) -> usize {
        self.entries.last().map_or(0, |&(index, _)| index as usize + 1)
    }

    /// The entry at `index`.
    pub fn get(&self, index: u32) -> f32 {
        self.entries.binary_search_by_key(&index, |entry| entry.0).map_or(0.0, |at| self.entries[at].1)
    }

    /// The inner product.
    pub fn dot(&self, other: &Self) -> f32 {
        let (mut left, mut right, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.entries.get(left), other.entries.get(right)) {
            if a.0 == b.0 {
                sum += a.1 * b.1;
            }
            left += usize::from(a.0 <= b.0);
            right += usize::from(b.0 <= a.0);
        }
        sum
    }

    /// Readies this vector for many inner products, each faster than [`dot`](Self::dot) and with the same result.
    pub fn probe(&self) -> Probe<'_> {
        let mut cells = [0; CELLS];
        for (&(index, _), place) in self.entries.iter().zip(1usize..) {
            let cell = &mut cells[index as usize % CELLS];
            *cell = if *cell == 0 { u16::try_from(place).unwrap_or(SHARED) } else { SHARED };
        }
        Probe { vector: self, cells }
    }

    /// The inner product with a dense vector, which counts as zero past its end.
    pub fn dot_dense(&self, dense: &[f32]) -> f32 {
        self.iter().filter_map(|(index, value)| Some(value * dense.get(index as usize)?)).sum()
    }

    /// The sum of the squared entries.
    pub fn squared_norm(&self) -> f32 {
        self.entries.iter().map(|(_, value)| value * value).sum()
    }

    /// The Euclidean length.
    pub fn norm(&self) -> f32 {
        self.squared_norm().sqrt()
    }

    /// The cosine of the angle between two vectors; 0 if either is zero.
    pub fn cosine(&self, other: &Self) -> f32 {
        let lengths = self.norm() * other.norm();
        if lengths > 0.0 { self.dot(other) / lengths } else { 0.0 }
    }

    /// Replaces each non-zero entry by `change(index, value)`, and drops those that become zero.
    pub fn update(&mut self, mut change: impl FnMut(u32, f32) -> f32) {
        self.entries.retain_mut(|(index, value)| {
            *value = change(*index, *value);
            *value != 0.0
        });
    }

    /// Multiplies every entry by `factor`.
    pub fn scale(&mut self, factor: f32) {
        self.update(|_, value| value * factor);
    }

    /// Scales to length 1. The zero vector stays as it is.
    pub fn normalize(&mut self) {
        let norm = self.norm();
        if norm > 0.0 {
            self.scale(norm.recip());
        }
    }

    /// Turns counts into a unit vector of `(1 + ln count) × idf`. Indices past the end of `idf` are dropped.
    pub fn weigh_tf_idf(&mut self, idf: &[f32]) {
        self.update(|index, count| idf.get(index as usize).map_or(0.0, |idf| sublinear(count) * idf));
        self.normalize();
    }

    /// Adds `factor × other`.
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        self.entries.extend(other.iter().map(|(index, value)| (index, value * factor)));
        // The stable sort merges two sorted runs in linear time.
        self.entries.sort_by_key(|entry| entry.0);
        self.sum_repeats();
    }

    /// Keeps the `count` entries of the largest magnitude; of equal ones, those of the lower index.
    pub fn keep_largest(&mut self, count: usize) {
        keep_largest(&mut self.entries, count);
    }

    /// The vector of the `count` largest of some entries, in any order and each of an index of its own. It is faster
    /// than making all into a vector and then calling [`keep_largest`](Self::keep_largest).
    pub fn from_largest(mut entries: Vec<(u32, f32)>, count: usize) -> Self {
        keep_largest(&mut entries, count);
        entries.into()
    }

    fn sum_repeats(&mut self) {
        self.entries.dedup_by(|next, kept| {
            let repeat = next.0 == kept.0;
            if repeat {
                kept.1 += next.1;
            }
            repeat
        });
        self.entries.retain(|entry| entry.1 != 0.0);
    }
}

/// The cells of a [`Probe`].
const CELLS: usize = 2048;
/// A cell that several entries fall in.
const SHARED: u16 = u16::MAX;

/// A vector with a table of its entries: see [`SparseVector::probe`].
#[derive(Debug, Clone)]
pub struct Probe<'a> {
    vector: &'a SparseVector,
    /// By the low bits of an index: 0 for no entry, one more than the place of the only one, or [`SHARED`].
    cells: [u16; CELLS],
}

impl Probe<'_> {
    /// The inner product with another vector.
    pub fn dot(&self, other: &SparseVector) -> f32 {
        let mut sum = 0.0;
        for (index, value) in other.iter() {
            match self.cells[index as usize % CELLS] {
                0 => {}
                SHARED => sum += self.vector.get(index) * value,
                place => {
                    let (own_index, own_value) = self.vector.entries[usize::from(place) - 1];
                    if own_index == index {
                        sum += own_value * value;
                    }
                }
            }
        }
        sum
    }
}

/// A key that sorts entries by falling magnitude, and then by index.
fn larger_first(&(index, value): &(u32, f32)) -> u64 {
    u64::from(!value.abs().to_bits()) << 32 | u64::from(index)
}

/// Keeps the first `count` entries by [`larger_first`], in the order that they have.
fn keep_largest(entries: &mut Vec<(u32, f32)>, count: usize) {
    if count >= entries.len() {
        return;
    }
    let mut ranks: Vec<u64> = entries.iter().map(larger_first).collect();
    let first_dropped = *ranks.select_nth_unstable(count).1;
    // Moving every entry and counting some spares a branch that cannot be predicted.
    let mut kept = 0;
    for at in 0..entries.len() {
        entries[kept] = entries[at];
        kept += usize::from(larger_first(&entries[at]) < first_dropped);
    }
    entries.truncate(kept);
}

/// Damps a count: `1 + ln count` above 1, and the count itself up to 1.
#[inline]
pub fn sublinear(count: f32) -> f32 {
    if count > 1.0 { 1.0 + count.ln() } else { count }
}

/// The smoothed inverse document frequency of each index: `1 + ln((1 + vectors) / (1 + vectors that hold it))`.
pub fn inverse_document_frequencies<'a>(vectors: impl IntoIterator<Item = &'a SparseVector>) -> Vec<f32> {
    let (mut frequencies, mut total) = (Vec::<u32>::new(), 0usize);
    for vector in vectors {
        total += 1;
        frequencies.resize(frequencies.len().max(vector.dimension()), 0);
        for (index, _) in vector.iter() {
            frequencies[index as usize] += 1;
        }
    }
    frequencies.into_iter().map(|held| 1.0 + ((1 + total) as f32 / (1.0 + held as f32)).ln()).collect()
}

/// Takes entries in any order, and sums those of one index.
impl From<Vec<(u32, f32)>> for SparseVector {
    fn from(mut entries: Vec<(u32, f32)>) -> Self {
        entries.sort_unstable_by_key(|entry| entry.0);
        let mut vector = Self { entries };
        vector.sum_repeats();
        vector
    }
}

impl From<SparseVector> for Vec<(u32, f32)> {
    fn from(vector: SparseVector) -> Self {
        vector.entries
    }
}

/// Takes entries in any order, and sums those of one index.
impl FromIterator<(u32, f32)> for SparseVector {
    fn from_iter<I: IntoIterator<Item = (u32, f32)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn entries() -> impl Strategy<Value = Vec<(u32, f32)>> {
        prop::collection::vec((0u32..12, (-3i8..4).prop_map(f32::from)), 0..20)
    }

    fn dense(entries: &[(u32, f32)]) -> [f32; 12] {
        let mut values = [0.0; 12];
        entries.iter().for_each(|&(index, value)| values[index as usize] += value);
        values
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_dense_arithmetic(a in entries(), b in entries()) {
            let (dense_a, dense_b) = (dense(&a), dense(&b));
            let (mut a, b) = (SparseVector::from(a), SparseVector::from(b));
            let dot: f32 = dense_a.iter().zip(dense_b).map(|(x, y)| x * y).sum();
            prop_assert_eq!(a.dot(&b), dot);
            prop_assert_eq!(a.probe().dot(&b), dot);
            prop_assert_eq!(a.dot_dense(&dense_b), dot);
            a.add_scaled(&b, 2.0);
            let sum: Vec<f32> = dense_a.iter().zip(dense_b).map(|(x, y)| x + 2.0 * y).collect();
            prop_assert_eq!(a, SparseVector::from_dense(&sum));
        }
    }

    #[test]
    fn keeps_the_largest_entries() {
        let mut vector = SparseVector::from_dense(&[1.0, -3.0, 2.0, 2.0]);
        vector.keep_largest(2);
        assert_eq!(vector.entries(), [(1, -3.0), (2, 2.0)]);
    }

    #[test]
    fn rare_indices_weigh_more() {
        let mut vectors = [SparseVector::counts([0, 1]), SparseVector::counts([0])];
        let idf = inverse_document_frequencies(&vectors);
        assert_eq!(idf, [1.0, 1.0 + 1.5f32.ln()]);
        vectors[0].weigh_tf_idf(&idf);
        assert!((vectors[0].norm() - 1.0).abs() < 1e-6);
        assert!(vectors[0].get(1) > vectors[0].get(0));
    }
}
