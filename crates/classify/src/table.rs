//! The weights of a model, a byte each.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use webmine_learn::sparse::sublinear;

use crate::features::{emphasis, is_lexical};
use crate::key_index::KeyIndex;

/// A record is a key (4 bytes), a rarity (1), a scale (2), and then a signed byte for each class.
const HEADER: usize = 7;
const RARITY: usize = 4;
/// Rarities are stored in steps of one over this.
const RARITY_STEPS: f32 = 12.0;

/// Weights are added this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 16;

/// For each key, its rarity and a weight for each class.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "(usize, &[u8])")]
pub(crate) struct Table {
    classes: usize,
    index: KeyIndex,
    /// The records in order of key, as they are stored; then enough bytes to end any read of [`LANES`] weights.
    records: Vec<u8>,
}

/// What a [`Table`] holds for one key, and all the bytes after it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Record<'a>(&'a [u8]);

impl<'a> Record<'a> {
    #[inline]
    pub fn key(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }

    /// The inverse document frequency.
    #[inline]
    pub fn rarity(self) -> f32 {
        f32::from(self.0[RARITY]) / RARITY_STEPS
    }

    /// Adds `factor` times each class's weight to its score.
    #[inline(always)]
    pub fn add_to(self, scores: &mut [f32], factor: f32) {
        let factor = factor * f32::from_le_bytes([0, 0, self.0[5], self.0[6]]);
        let (weights, _) = self.0[HEADER..].as_chunks::<LANES>();
        let (blocks, rest) = scores.as_chunks_mut::<LANES>();
        for (at, block) in blocks.iter_mut().enumerate() {
            let weights = weights[at];
            for lane in 0..LANES {
                block[lane] += factor * f32::from(weights[lane].cast_signed());
            }
        }
        for (lane, score) in rest.iter_mut().enumerate() {
            *score += factor * f32::from(weights[blocks.len()][lane].cast_signed());
        }
    }
}

/// Collects records in order of key.
#[derive(Debug)]
pub(crate) struct TableBuilder {
    classes: usize,
    records: Vec<u8>,
}

impl TableBuilder {
    pub fn new(classes: usize) -> Self {
        Self { classes, records: Vec::new() }
    }

    pub fn push(&mut self, key: u32, rarity: f32, weights: &[f32]) {
        // The scale keeps the top half of its bits, rounded up so that the largest weight still fits a byte.
        let scale = ((largest(weights) / 127.0).to_bits() >> 16) as u16 + 1;
        let steps = f32::from_bits(u32::from(scale) << 16).recip();
        self.records.extend(key.to_le_bytes());
        self.records.push((rarity * RARITY_STEPS + 0.5) as u8);
        self.records.extend(scale.to_le_bytes());
        let rounded = weights.iter().map(|weight| (weight * steps + 0.5f32.copysign(*weight)) as i8);
        self.records.extend(rounded.map(i8::cast_unsigned));
    }

    pub fn finish(self) -> Table {
        Table::new(self.classes, &self.records)
    }
}

/// An n-gram of a text, and the record that is most likely its own.
#[derive(Clone, Copy, Default)]
struct Hit {
    record: u32,
    key: u32,
    /// Its TF-IDF value, but for the rarity.
    value: f32,
}

/// The squared length of a TF-IDF vector so far.
struct Length {
    /// Of the n-grams that the table has.
    seen: f32,
    /// Of the others, but for their rarity.
    unseen: f32,
    /// Whether the table has any of the ideographs or words.
    is_known: bool,
}

/// A count with its [`sublinear`] value.
struct Damped {
    count: f32,
    damped: f32,
}

/// The counts that nearly all n-grams have, by [`small_count`]. This spares a branch and a logarithm.
static DAMPED: LazyLock<[Damped; 256]> = LazyLock::new(|| {
    std::array::from_fn(|slot| {
        let count = f32::from_bits(1f32.to_bits() + ((slot as u32) << DROPPED_BITS));
        Damped { count, damped: sublinear(count) }
    })
});

/// Whole counts up to 64 differ in the first five bits of their mantissa.
const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 1 - 5;

#[inline]
fn small_count(count: f32) -> usize {
    usize::from((count.to_bits().wrapping_sub(1f32.to_bits()) >> DROPPED_BITS) as u8)
}

/// Reads values only to bring them into the cache.
#[inline]
fn prefetch(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, |seen, value| seen ^ value));
}

/// The largest magnitude.
pub(crate) fn largest(weights: &[f32]) -> f32 {
    weights.iter().fold(0.0, |top, weight| if weight.abs() > top { weight.abs() } else { top })
}

impl Table {
    fn new(classes: usize, records: &[u8]) -> Self {
        let keys = records.chunks_exact(HEADER + classes).map(|record| Record(record).key());
        Self { classes, index: KeyIndex::new(keys), records: [records, &[0; LANES]].concat() }
    }

    pub fn classes(&self) -> usize {
        self.classes
    }

    /// Zeros to add records to, padded to the length at which that is fastest. The padding gathers nonsense.
    pub fn padded_scores(&self) -> Vec<f32> {
        vec![0.0; self.classes.next_multiple_of(LANES)]
    }

    #[inline]
    fn record(&self, index: usize) -> Record<'_> {
        Record(&self.records[index * (HEADER + self.classes)..])
    }

    #[inline]
    pub fn get(&self, key: u32) -> Option<Record<'_>> {
        let (at, may_be_there) = self.index.find(key, |at| self.record(at).key());
        may_be_there.then(|| self.record(at as usize)).filter(|record| record.key() == key)
    }

    /// Adds the weights of a TF-IDF vector that is not yet of unit length, and returns its length and whether
    /// the table had any of its ideographs or words.
    pub fn add_grams(&self, counts: &[(u32, f32)], unseen_rarity: f32, scores: &mut [f32]) -> (f32, bool) {
        // Wider vectors give the same sums: each lane is a class, and nothing is fused.
        dispatch!(Level::new(), _simd => self.add_grams_inline(counts, unseen_rarity, scores))
    }

    #[inline(always)]
    fn add_grams_inline(&self, counts: &[(u32, f32)], unseen_rarity: f32, scores: &mut [f32]) -> (f32, bool) {
        // Each step of a look-up is a loop of its own. The shorter a loop is, the more of its cache misses overlap.
        prefetch(counts.iter().map(|&(key, _)| self.index.touch(key)));
        let damped = &*DAMPED;
        let (mut hits, mut hit_count, mut unseen) = (vec![Hit::default(); counts.len()], 0, 0.0);
        for &(key, count) in counts {
            let small = &damped[small_count(count)];
            let value = emphasis(key) * if small.count == count { small.damped } else { sublinear(count) };
            let (record, is_hit) = self.index.find(key, |at| self.record(at).key());
            hits[hit_count] = Hit { record, key, value };
            hit_count += usize::from(is_hit);
            // A mask, because a choice between floats is compiled to a branch.
            unseen += f32::from_bits((value * value).to_bits() & u32::from(is_hit).wrapping_sub(1));
        }
        hits.truncate(hit_count);
        let ends = |record: Record<'_>| u32::from(record.0[0] ^ record.0[HEADER + LANES - 1]);
        prefetch(hits.iter().map(|hit| ends(self.record(hit.record as usize))));

        let mut length = Length { seen: 0.0, unseen, is_known: false };
        if let Ok(block) = <&mut [f32; LANES]>::try_from(&mut *scores) {
            // A copy of known length stays in registers.
            let mut sums = *block;
            self.add_hits(&hits, &mut sums, &mut length);
            *block = sums;
        } else {
            self.add_hits(&hits, scores, &mut length);
        }
        (f32::sqrt(length.seen + length.unseen * unseen_rarity * unseen_rarity), length.is_known)
    }

    #[inline(always)]
    fn add_hits(&self, hits: &[Hit], scores: &mut [f32], length: &mut Length) {
        for hit in hits {
            let record = self.record(hit.record as usize);
            if record.key() != hit.key {
                length.unseen += hit.value * hit.value;
                continue;
            }
            let value = hit.value * record.rarity();
            length.seen += value * value;
            length.is_known |= is_lexical(hit.key);
            record.add_to(scores, value);
        }
    }

    /// Every record, in order of key.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        (0..(self.records.len() - LANES) / (HEADER + self.classes)).map(|index| self.record(index))
    }
}

impl Serialize for Table {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Bytes<'a>(&'a [u8]);
        impl Serialize for Bytes<'_> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(self.0)
            }
        }
        (self.classes, Bytes(&self.records[..self.records.len() - LANES])).serialize(serializer)
    }
}

impl TryFrom<(usize, &[u8])> for Table {
    type Error = &'static str;

    fn try_from((classes, records): (usize, &[u8])) -> Result<Self, Self::Error> {
        if !(2..=crate::MAX_LABELS).contains(&classes) || !records.len().is_multiple_of(HEADER + classes) {
            return Err("the weights do not match the classes");
        }
        Ok(Self::new(classes, records))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn is_a_map_that_rounds_by_under_a_hundredth(
            map in prop::collection::btree_map(any::<u32>(), prop::array::uniform3(-9.0f32..9.0), 0..40),
            other: u32,
        ) {
            let mut builder = TableBuilder::new(3);
            map.iter().for_each(|(&key, weights)| builder.push(key, 2.5, weights));
            let table = builder.finish();
            prop_assert_eq!(table.get(other).is_some(), map.contains_key(&other));
            for (&key, weights) in &map {
                let (record, mut errors) = (table.get(key).unwrap(), *weights);
                record.add_to(&mut errors, -1.0);
                prop_assert!(largest(&errors) <= largest(weights) / 200.0);
                prop_assert_eq!(record.rarity(), 2.5);
            }
        }
    }
}
