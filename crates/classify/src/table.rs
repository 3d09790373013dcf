//! The weights of a model, in a form that is used as it is stored.

use serde::{Deserialize, Serialize};

/// A record is a key (4 bytes), a rarity (1), a scale (2), and then a signed byte for each class.
const HEADER: usize = 7;
/// Rarities are stored in steps of one over this.
const RARITY_STEPS: f32 = 12.0;

/// For each key, its rarity and a weight for each class.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "(usize, &[u8])")]
pub(crate) struct Table {
    classes: usize,
    /// In order of key.
    records: Vec<u8>,
    /// For each value of a key's top bits, the first record that has it or a higher one.
    starts: Vec<u32>,
    shift: u32,
}

/// What a [`Table`] holds for one key.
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
        for (score, &weight) in scores.iter_mut().zip(&self.0[HEADER..]) {
            *score += factor * f32::from(weight.cast_signed());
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
        let Self { classes, records } = self;
        let count = records.len() / (HEADER + classes);
        let bits = count.max(2).ilog2().min(30) + 1;
        let shift = 32 - bits;
        let mut starts = vec![0; (1 << bits) + 1];
        for record in records.chunks_exact(HEADER + classes) {
            starts[(Record(record).key() >> shift) as usize + 1] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        Table { classes, records, starts, shift }
    }
}

/// The largest magnitude.
pub(crate) fn largest(weights: &[f32]) -> f32 {
    weights.iter().fold(0.0, |top, weight| if weight.abs() > top { weight.abs() } else { top })
}

impl Table {
    pub fn classes(&self) -> usize {
        self.classes
    }

    #[inline]
    pub fn get(&self, key: u32) -> Option<Record<'_>> {
        let (bucket, size) = ((key >> self.shift) as usize, HEADER + self.classes);
        let record = |at: u32| Record(&self.records[at as usize * size..][..size]);
        (self.starts[bucket]..self.starts[bucket + 1]).map(record).find(|record| record.key() == key)
    }

    /// Every record, in order of key.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.records.chunks_exact(HEADER + self.classes).map(Record)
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
        (self.classes, Bytes(&self.records)).serialize(serializer)
    }
}

impl TryFrom<(usize, &[u8])> for Table {
    type Error = &'static str;

    fn try_from((classes, records): (usize, &[u8])) -> Result<Self, Self::Error> {
        if !(2..=crate::MAX_LABELS).contains(&classes) || !records.len().is_multiple_of(HEADER + classes) {
            return Err("the weights do not match the classes");
        }
        Ok(TableBuilder { classes, records: records.to_vec() }.finish())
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
