//! From the key of an n-gram to the place of its record, at the cost of one cache miss and no branch.

use std::ops::Range;

/// How many keys a bucket has on average. One bucket in 500 has more than it can tag.
const BUCKET_KEYS: usize = 6;
const TAGS: usize = 13;
/// The lanes of a bucket that follow its tags: its number of keys, and the halves of the place of its first.
const LEN: usize = TAGS;
const START: usize = TAGS + 1;
const LANES: usize = 16;

/// The places of some ascending keys. They are hashes, so they spread evenly over the buckets that they are in
/// proportion to. A bucket keeps only 16 bits of each, so the caller checks the key at the place that it is given.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct KeyIndex {
    buckets: Vec<Bucket>,
}

/// Half a cache line, which is compared with a tag in one vector instruction. An unused tag is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
struct Bucket([u16; LANES]);

impl Bucket {
    /// The length of a bucket whose tags do not tell its keys apart, because they are too many or two are equal.
    const CROWDED: u16 = u16::MAX;

    #[inline]
    fn start(&self) -> u32 {
        u32::from(self.0[START]) | u32::from(self.0[START + 1]) << 16
    }

    fn push(&mut self, key: u32) {
        let len = usize::from(self.0[LEN]);
        if len >= TAGS || self.0[..len].contains(&tag(key)) {
            self.0[LEN] = Self::CROWDED;
        } else {
            self.0[len] = tag(key);
            self.0[LEN] += 1;
        }
    }
}

/// Bits of a key that its bucket does not depend on, and never 0.
#[inline]
fn tag(key: u32) -> u16 {
    ((key ^ key >> 3) as u16).max(1)
}

impl KeyIndex {
    pub fn new(keys: impl ExactSizeIterator<Item = u32>) -> Self {
        // The last bucket has no key, and tells where the one before it ends.
        let mut index = Self { buckets: vec![Bucket::default(); keys.len() / BUCKET_KEYS + 2] };
        let mut lens = vec![0u32; index.buckets.len()];
        for key in keys {
            let home = index.home(key);
            index.buckets[home].push(key);
            lens[home] += 1;
        }
        let mut start = 0u32;
        for (bucket, len) in index.buckets.iter_mut().zip(lens) {
            bucket.0[START..].copy_from_slice(&[start as u16, (start >> 16) as u16]);
            start += len;
        }
        index
    }

    #[inline]
    fn home(&self, key: u32) -> usize {
        ((u64::from(key) * (self.buckets.len() as u64 - 1)) >> 32) as usize
    }

    /// Reads a key's bucket, for a caller that wants it in the cache.
    #[inline]
    pub fn touch(&self, key: u32) -> u32 {
        self.buckets[self.home(key)].0[LEN].into()
    }

    /// The place where a key is if it is anywhere, and whether it may be there. `key_at` gives the key at a place.
    #[inline(always)]
    pub fn find(&self, key: u32, key_at: impl Fn(usize) -> u32) -> (u32, bool) {
        /// What a match in each lane counts: one more than its place, and nothing after the tags.
        const RANKS: [u16; LANES] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 0, 0];
        let home = self.home(key);
        let bucket = &self.buckets[home];
        if bucket.0[LEN] == Bucket::CROWDED {
            return search(bucket.start()..self.buckets[home + 1].start(), key, key_at);
        }
        let mut rank = 0;
        for (&lane, lane_rank) in bucket.0.iter().zip(RANKS) {
            rank |= u16::from(lane == tag(key)).wrapping_neg() & lane_rank;
        }
        ((bucket.start() + u32::from(rank)).wrapping_sub(1), rank > 0)
    }
}

#[cold]
fn search(mut places: Range<u32>, key: u32, key_at: impl Fn(usize) -> u32) -> (u32, bool) {
    places.find(|&at| key_at(at as usize) == key).map_or((0, false), |at| (at, true))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_key_is_found_at_its_place(
            keys in prop::collection::btree_set(prop_oneof![any::<u32>(), 0..40u32, (0..9u32).prop_map(|n| n << 20)], 0..90),
        ) {
            let keys = Vec::from_iter(keys);
            let index = KeyIndex::new(keys.iter().copied());
            for (at, &key) in (0..).zip(&keys) {
                prop_assert_eq!(index.find(key, |at| keys[at]), (at, true));
            }
        }
    }
}
