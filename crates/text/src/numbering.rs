//! Numbers for hashes, in order of first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

/// Slots for each key. With so many, a search nearly always ends at its first slot.
const SLOTS_PER_KEY: usize = 3;

/// Numbers the distinct keys of one text from 0, for the crates of this workspace.
///
/// Whether a key of a text is new cannot be predicted, and a hash map loses more time to that branch than to its
/// search. This table does the same work for a new key as for a known one.
#[doc(hidden)]
#[derive(Debug, Clone, Default)]
pub struct Numbering {
    /// Indices of `keys`; 0 in an empty slot.
    slots: Vec<u32>,
    /// The key being sought, so that an empty slot ends its search as its own would; then the numbered keys.
    keys: Vec<u64>,
    len: usize,
    /// Odd and random, so that no input can be made to collide.
    multiplier: u64,
    shift: u32,
}

impl Numbering {
    /// A table with room for so many distinct keys.
    pub fn with_capacity(capacity: usize) -> Self {
        let slots = (SLOTS_PER_KEY * (capacity + 1)).next_power_of_two();
        Self {
            slots: vec![0; slots],
            keys: vec![0; capacity + 2],
            len: 0,
            multiplier: RandomState::default().hash_one(0) | 1,
            shift: u64::BITS - slots.ilog2(),
        }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        // One multiplication alone would crowd keys that count up, for some multipliers.
        let product = u128::from(key) * u128::from(self.multiplier);
        let mixed = (product >> u64::BITS) as u64 ^ product as u64;
        (mixed.wrapping_mul(self.multiplier) >> self.shift) as usize
    }

    /// The number of a key. A new one gets the count of those before it.
    ///
    /// # Panics
    /// If there are more distinct keys than the capacity.
    #[inline]
    pub fn number(&mut self, key: u64) -> usize {
        let mut at = self.home(key);
        self.keys[0] = key;
        while self.keys[self.slots[at] as usize] != key {
            at = (at + 1) & (self.slots.len() - 1);
        }
        let is_new = self.slots[at] == 0;
        self.keys[self.len + 1] = key;
        self.len += usize::from(is_new);
        self.slots[at] = std::hint::select_unpredictable(is_new, self.len as u32, self.slots[at]);
        self.slots[at] as usize - 1
    }

    /// The number of a key, if it has one.
    #[inline]
    pub fn get(&self, key: u64) -> Option<usize> {
        let mut at = self.home(key);
        loop {
            let number = (*self.slots.get(at)? as usize).checked_sub(1)?;
            if self.keys[number + 1] == key {
                return Some(number);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The keys, by number.
    #[inline]
    pub fn keys(&self) -> &[u64] {
        self.keys.get(1..=self.len).unwrap_or_default()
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
        fn numbers_are_places_in_a_list_without_repeats(keys in prop::collection::vec(0u64..60, 0..80)) {
            let (mut numbering, mut list) = (Numbering::with_capacity(keys.len()), Vec::new());
            for key in keys {
                let known = list.iter().position(|&other| other == key);
                prop_assert_eq!(numbering.get(key), known);
                prop_assert_eq!(numbering.number(key), known.unwrap_or(list.len()));
                if known.is_none() {
                    list.push(key);
                }
            }
            prop_assert_eq!(numbering.keys(), list);
        }
    }
}
