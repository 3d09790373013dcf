//! A fixed map from tokens to small values.

use std::hint::select_unpredictable;
use std::ops::BitOr;

/// How many slots a look-up reads at once.
const WINDOW: usize = 4;
const SLOTS_PER_ENTRY: usize = 2;
/// The key of an empty slot, whose value is the default.
const EMPTY: u32 = u32::MAX;
/// An odd number and its inverse, so that no two tokens have one key.
const TO_KEY: u32 = 0x9e37_79b1;
const TO_TOKEN: u32 = 0x0e8b_2f51;

/// Ordered linear probing. Whether a page's next token is known cannot be foreseen, so a look-up takes no branch
/// on that. A token that is absent has the default value, in which no bit may be set.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TokenMap<V> {
    /// How many slots are some key's home.
    homes: usize,
    /// Keys in order, each at its home or as soon after it as there is room. The last window is empty.
    slots: Vec<(u32, V)>,
}

#[inline]
fn home(key: u32, homes: usize) -> usize {
    ((u64::from(key) * homes as u64) >> u32::BITS) as usize
}

impl<V: Copy + Default + PartialEq + BitOr<Output = V>> TokenMap<V> {
    #[inline]
    pub fn get(&self, token: u32) -> V {
        let key = token.wrapping_mul(TO_KEY);
        let mut at = home(key, self.homes);
        // An empty slot ends the search, as no key is greater.
        while self.slots[at..at + WINDOW].iter().fold(true, |all, slot| all & (slot.0 < key)) {
            at += WINDOW;
        }
        let matched = |&(other, value): &(u32, V)| select_unpredictable(other == key, value, V::default());
        self.slots[at..at + WINDOW].iter().map(matched).fold(V::default(), V::bitor)
    }

    /// The tokens whose values are not the default.
    pub fn entries(&self) -> impl Iterator<Item = (u32, V)> {
        let filled = self.slots.iter().filter(|(_, value)| *value != V::default());
        filled.map(|&(key, value)| (key.wrapping_mul(TO_TOKEN), value))
    }
}

impl<V: Copy + Default> FromIterator<(u32, V)> for TokenMap<V> {
    fn from_iter<I: IntoIterator<Item = (u32, V)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> =
            pairs.into_iter().map(|(token, value)| (token.wrapping_mul(TO_KEY), value)).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
        let (homes, empty) = (SLOTS_PER_ENTRY * pairs.len(), (EMPTY, V::default()));
        let mut slots = Vec::with_capacity(homes + 2 * WINDOW);
        for (key, value) in pairs {
            slots.resize(slots.len().max(home(key, homes)), empty);
            slots.push((key, value));
        }
        slots.resize(slots.len().max(homes) + WINDOW, empty);
        Self { homes, slots }
    }
}

impl<V: Copy + Default> Default for TokenMap<V> {
    fn default() -> Self {
        std::iter::empty().collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_answers_as_a_plain_map_does(
            plain in prop::collection::btree_map(prop_oneof![0..9_u32, any::<u32>()], 1..9_i8, 0..300),
        ) {
            let map: TokenMap<i8> = plain.clone().into_iter().collect();
            prop_assert_eq!(&map.entries().collect::<std::collections::BTreeMap<_, _>>(), &plain);
            for token in plain.keys().copied().chain(0..99) {
                prop_assert_eq!(map.get(token), plain.get(&token).copied().unwrap_or(0));
            }
        }
    }
}
