//! The weights of a model, a byte each.

use serde::{Deserialize, Serialize};
use webmine_learn::sparse::sublinear;

use crate::features::{emphasis, is_lexical};

/// A record is a key (4 bytes), a rarity (1), a scale (2), and then a signed byte for each class.
const HEADER: usize = 7;
/// Rarities are stored in steps of one over this.
const RARITY_STEPS: f32 = 12.0;

/// Weights are added this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 16;
/// The key of an empty slot. No n-gram has it.
const EMPTY: u32 = u32::MAX;

/// For each key, its rarity and a weight for each class.
///
/// Keys are hashes, so each record lies in or soon after the slot that its key is in proportion to. A look-up
/// then costs one cache miss, and loading is one pass over records that are stored in order of key.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "(usize, &[u8])")]
pub(crate) struct Table {
    classes: usize,
    /// How many slots keys are spread over.
    homes: usize,
    /// Records and empty slots, then enough empty bytes to end any search and any read of [`LANES`] weights.
    slots: Vec<u8>,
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
        f32::from(self.0[4]) / RARITY_STEPS
    }

    /// Adds `factor` times each class's weight to its score.
    #[inline]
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
        Table::spread(self.classes, &self.records)
    }
}

/// The largest magnitude.
pub(crate) fn largest(weights: &[f32]) -> f32 {
    weights.iter().fold(0.0, |top, weight| if weight.abs() > top { weight.abs() } else { top })
}

impl Table {
    fn spread(classes: usize, records: &[u8]) -> Self {
        let size = HEADER + classes;
        let homes = records.len() / size * 3 / 2;
        let mut table = Self { classes, homes, slots: Vec::with_capacity((homes + 256) * size) };
        for record in records.chunks_exact(size) {
            table.slots.resize(table.home(Record(record).key()).max(table.slots.len()), u8::MAX);
            table.slots.extend_from_slice(record);
        }
        table.slots.resize((homes * size).max(table.slots.len()) + size + LANES, u8::MAX);
        table
    }

    pub fn classes(&self) -> usize {
        self.classes
    }

    /// Zeros to add records to, padded to the length at which that is fastest. The padding gathers nonsense.
    pub fn padded_scores(&self) -> Vec<f32> {
        vec![0.0; self.classes.next_multiple_of(LANES)]
    }

    /// The offset at which the search for a key starts.
    #[inline]
    fn home(&self, key: u32) -> usize {
        ((u64::from(key) * self.homes as u64) >> 32) as usize * (HEADER + self.classes)
    }

    /// Brings these keys' records into the cache all at once; look-ups would wait for them one by one.
    #[inline]
    fn warm(&self, entries: &[(u32, f32)]) {
        let mut seen = 0;
        for &(key, _) in entries {
            let home = self.home(key);
            seen ^= self.slots[home] ^ self.slots[home + HEADER + self.classes + LANES - 1];
        }
        std::hint::black_box(seen);
    }

    #[inline]
    pub fn get(&self, key: u32) -> Option<Record<'_>> {
        let mut record = Record(&self.slots[self.home(key)..]);
        while record.key() < key {
            record.0 = &record.0[HEADER + self.classes..];
        }
        (record.key() == key && key != EMPTY).then_some(record)
    }

    /// Adds the weights of a TF-IDF vector that is not yet of unit length, and returns its length and whether
    /// the table had any of its ideographs or words.
    pub fn add_grams(&self, counts: &[(u32, f32)], unseen_rarity: f32, scores: &mut [f32]) -> (f32, bool) {
        let (mut squares, mut known) = (0.0, false);
        self.warm(counts);
        for &(key, count) in counts {
            let record = self.get(key);
            let value =
                sublinear(count) * emphasis(key) * record.map_or(unseen_rarity, |known| known.rarity());
            squares += value * value;
            if let Some(record) = record {
                record.add_to(scores, value);
                known |= is_lexical(key);
            }
        }
        (f32::sqrt(squares), known)
    }

    /// Every record, in order of key.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let starts = (0..self.slots.len() - LANES).step_by(HEADER + self.classes);
        starts.map(|start| Record(&self.slots[start..])).filter(|record| record.key() != EMPTY)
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
        let records: Vec<_> = self.records().map(|record| &record.0[..HEADER + self.classes]).collect();
        (self.classes, Bytes(&records.concat())).serialize(serializer)
    }
}

impl TryFrom<(usize, &[u8])> for Table {
    type Error = &'static str;

    fn try_from((classes, records): (usize, &[u8])) -> Result<Self, Self::Error> {
        if !(2..=crate::MAX_LABELS).contains(&classes) || !records.len().is_multiple_of(HEADER + classes) {
            return Err("the weights do not match the classes");
        }
        Ok(Self::spread(classes, records))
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
            map in prop::collection::btree_map(0..EMPTY, prop::array::uniform3(-9.0f32..9.0), 0..40),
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
