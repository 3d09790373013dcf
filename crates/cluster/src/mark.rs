//! Marks: the small facts about a page that classes are told apart by.
//!
//! Marks are stored in site maps, so a change to their hashing is a new version of that format.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Where a mark comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A tag in its context, a class or an id.
    Layout,
    /// The same inside a paragraph, where authors rather than templates decide.
    Prose,
    /// A class or id of `<body>`, which templates set in order to name themselves.
    Root,
    /// Metadata, a style sheet, or the label that a title starts with.
    Head,
    /// A short text in its context.
    Text,
    /// A word of the title, or a script's address.
    Title,
    /// A place on some page from which this one is linked.
    InLink,
    /// A part of the URL.
    Address,
}

/// Kinds of mark whose evidence is summed and capped together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Structure,
    Wording,
    Position,
}

/// A hash in the high 28 bits, then the kind, then whether the page has it more than once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Mark(u32);

impl Mark {
    pub fn new(kind: Kind, hash: u64) -> Self {
        Self((hash >> 32) as u32 & !0xf | (kind as u32) << 1)
    }

    pub fn kind(self) -> Kind {
        use Kind::*;
        [Layout, Prose, Root, Head, Text, Title, InLink, Address][(self.0 >> 1 & 7) as usize]
    }

    pub fn channel(self) -> Channel {
        match self.kind() {
            Kind::Layout | Kind::Prose | Kind::Root | Kind::Head => Channel::Structure,
            Kind::Text | Kind::Title => Channel::Wording,
            Kind::InLink | Kind::Address => Channel::Position,
        }
    }

    /// What the mark is worth as evidence, given the share of its pages that have it more than once.
    pub fn weight(self, repeated: f32) -> f32 {
        let full = match self.kind() {
            Kind::Root => 1.5,
            Kind::InLink => 1.0,
            Kind::Layout | Kind::Head | Kind::Title | Kind::Address => 0.5,
            Kind::Prose | Kind::Text => 0.3,
        };
        full * (1.0 - repeated / 2.0)
    }

    pub fn repeats(self) -> bool {
        self.0 & 1 == 1
    }

    /// The mark whatever its count: the form in which marks of different pages are compared.
    pub fn key(self) -> Self {
        Self(self.0 & !1)
    }
}

impl From<Mark> for u64 {
    fn from(mark: Mark) -> Self {
        mark.0.into()
    }
}

/// The marks of one page, sorted and distinct.
#[derive(Debug, Clone, Default)]
pub(crate) struct Marks(Box<[Mark]>);

/// Collects marks, most of which come many times over.
pub(crate) struct Collector {
    marks: Vec<Mark>,
    /// Places in `marks` of some marks seen, by their hash. Counting repeats here leaves far fewer to sort.
    recent: [u32; 1024],
}

impl Default for Collector {
    fn default() -> Self {
        Self { marks: Vec::with_capacity(512), recent: [0; 1024] }
    }
}

impl Collector {
    #[inline]
    pub fn add(&mut self, mark: Mark) {
        let place = &mut self.recent[(mark.0 >> 22) as usize];
        match self.marks.get_mut(*place as usize).filter(|seen| seen.key() == mark) {
            Some(seen) => seen.0 |= 1,
            None => {
                *place = self.marks.len() as u32;
                self.marks.push(mark);
            }
        }
    }

    pub fn finish(self) -> Marks {
        Marks::new(self.marks)
    }
}

impl Marks {
    pub fn new(mut marks: Vec<Mark>) -> Self {
        marks.sort_unstable();
        marks.dedup_by(|later, kept| {
            let same = later.key() == kept.key();
            kept.0 |= u32::from(same);
            same
        });
        Self(marks.as_slice().into())
    }

    pub fn has(&self, key: Mark) -> bool {
        self.0.binary_search_by_key(&key, |mark| mark.key()).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = Mark> {
        self.0.iter().copied()
    }

    /// The keys of the structural marks, sorted.
    pub fn structure(&self) -> impl Iterator<Item = Mark> {
        self.iter().filter(|mark| mark.channel() == Channel::Structure).map(Mark::key)
    }
}

/// Extends a hash with some text.
pub(crate) fn hash(seed: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

/// Extends a hash with another.
pub(crate) fn join(first: u64, second: u64) -> u64 {
    let mixed = (first.rotate_left(23) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

/// Like [`hash`], but all numbers are alike, as `post-17` and `post-204` are.
pub(crate) fn hash_shape(seed: u64, text: &str) -> u64 {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return hash(seed, text);
    }
    text.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty()).fold(!seed, hash)
}

/// The Jaccard distance between two sorted sets: the paper's DISTC. Two empty sets are alike.
pub(crate) fn distance<T: Ord>(a: &[T], b: &[T]) -> f32 {
    let (mut i, mut j, mut both) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        both += usize::from(x == y);
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    let either = a.len() + b.len() - both;
    (either - both) as f32 / either.max(1) as f32
}

/// At most `limit` of the items, evenly spaced.
pub(crate) fn spread<T: Copy>(items: &[T], limit: usize) -> impl Iterator<Item = T> + Clone {
    let count = items.len().min(limit);
    (0..count).map(move |i| items[i * items.len() / count])
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn numbers_are_alike() {
        assert_eq!(hash_shape(1, "post-17"), hash_shape(1, "post-2048"));
        assert_ne!(hash_shape(1, "post-17"), hash_shape(1, "post-"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn distance_is_the_papers_formula(a in btree_set(0..20_u8, 0..12), b in btree_set(0..20_u8, 1..12)) {
            let expected = a.symmetric_difference(&b).count() as f32 / a.union(&b).count() as f32;
            prop_assert_eq!(distance(&Vec::from_iter(a), &Vec::from_iter(b)), expected);
        }
    }
}
