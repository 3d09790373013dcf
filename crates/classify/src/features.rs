//! The n-grams that linear models read. Stored models depend on every detail of them.

use std::ops::Range;

use webmine_text::{Kind, Numbering, fold_char};

use crate::text::{Text, chain, for_each_unit, hash};

/// How many units of a title or a body are read. News states its subject early.
const MAX_UNITS: usize = 1500;
/// How many letters of a word are cut into fragments.
const MAX_LETTERS: usize = 24;
/// Stands for the start or the end of a text or a word.
const EDGE: u64 = 2;
/// Stands for the space that parts the clauses of a Chinese title.
const GAP: u64 = 3;

/// The kind of an n-gram, which the low bits of its key hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gram {
    /// An ideograph.
    Single,
    /// Two units, neither of which is a word.
    Pair,
    /// Not an n-gram, but the length of a title: each desk has its own habits.
    Length,
    /// A word of a script that is written with spaces.
    Word,
    /// A few letters of a word.
    Fragment,
    /// Two units, of which one or both are words.
    WordPair,
    /// A number or a punctuation mark.
    Mark,
}

impl Gram {
    #[inline]
    pub fn key(self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !7 | self as u32
    }

    #[inline]
    pub fn is_kind_of(self, key: u32) -> bool {
        key & 7 == self as u32
    }
}

/// How much an n-gram of this key's kind weighs, beside its rarity.
#[inline]
pub(crate) fn emphasis(key: u32) -> f32 {
    // In the order of `Gram`. A word has many fragments, and so each counts for little.
    const EMPHASIS: [f32; 8] = [0.8, 1.0, 1.0, 1.5, 0.5, 0.5, 0.8, 0.0];
    EMPHASIS[key as usize & 7]
}

/// Whether a key is of an ideograph or of letters, which is to say that it means something alone.
#[inline]
pub(crate) fn is_lexical(key: u32) -> bool {
    const KINDS: u32 = 1 << Gram::Single as u32 | 1 << Gram::Word as u32 | 1 << Gram::Fragment as u32;
    KINDS >> (key & 7) & 1 == 1
}

/// Another key of the same kind, for an n-gram that means something else in the place that `tag` stands for.
#[inline]
pub(crate) fn tagged(key: u32, tag: u8) -> u32 {
    (chain(tag.into(), key.into()) >> 32) as u32 & !7 | key & 7
}

/// Walks the keys of a text's n-grams, each with the bytes that it covers.
#[inline]
pub(crate) fn for_each_gram(text: &str, mut visit: impl FnMut(u32, Range<usize>)) {
    let mut last = (EDGE, Kind::Punctuation, 0..0);
    for_each_unit(
        text,
        MAX_UNITS,
        #[inline(always)]
        |unit| {
            let (range, mut own) = (unit.range.clone(), unit.hash);
            match unit.kind {
                Kind::Han => visit(Gram::Single.key(own), range.clone()),
                Kind::Punctuation => visit(Gram::Mark.key(own), range.clone()),
                Kind::Word => {
                    visit(Gram::Word.key(own), range.clone());
                    for_each_fragment(&text[range.clone()], |key| visit(key, range.clone()));
                }
                Kind::Number => {
                    visit(Gram::Mark.key(own), range.clone());
                    own = hash(text[range.clone()].chars().map(|c| if c.is_numeric() { '0' } else { c }));
                    visit(Gram::Mark.key(chain(own, EDGE)), range.clone());
                }
            }
            let both_han = unit.kind == Kind::Han && last.1 == Kind::Han;
            if both_han && last.2.end < range.start {
                visit(Gram::Pair.key(chain(last.0, GAP)), last.2.clone());
                visit(Gram::Mark.key(chain(GAP, GAP)), last.2.clone());
                last = (GAP, Kind::Punctuation, range.start..range.start);
            }
            let pair = chain(last.0, own);
            let kind =
                if unit.kind == Kind::Word || last.1 == Kind::Word { Gram::WordPair } else { Gram::Pair };
            visit(kind.key(pair), last.2.start..range.end);
            last = (own, unit.kind, range);
        },
    );
    if last.0 != EDGE {
        visit(Gram::Pair.key(chain(last.0, EDGE)), last.2);
    }
}

/// Walks a word's runs of three to five letters, its edges counting as letters. They stand in for a stemmer.
fn for_each_fragment(word: &str, mut visit: impl FnMut(u32)) {
    let mut letters = [EDGE; MAX_LETTERS + 2];
    let mut length = 2;
    for (letter, c) in letters[1..=MAX_LETTERS].iter_mut().zip(word.chars()) {
        *letter = fold_char(c).into();
        length += 1;
    }
    for start in 0..length {
        let mut run = 1;
        for (count, &letter) in (1..=5).zip(&letters[start..length]) {
            run = chain(run, letter);
            if count >= 3 {
                visit(Gram::Fragment.key(run));
            }
        }
    }
}

/// How often each key occurs in a text. One of the title counts as [`title_count`] of the body.
pub(crate) fn counts(text: Text<'_>) -> Vec<(u32, f32)> {
    let mut keys = Vec::with_capacity(2 * (text.title.len() + text.body.len()).min(3 * MAX_UNITS) + 2);
    let title_count = title_count(text);
    for_each_gram(text.title, |key, _| keys.push((key, title_count)));
    for_each_gram(text.body, |key, _| keys.push((key, 1.0)));
    if !text.title.is_empty() {
        let width: u64 = text.title.trim().chars().map(|c| if fold_char(c).is_ascii() { 1 } else { 2 }).sum();
        keys.extend([2, 6].map(|step| (Gram::Length.key(chain(step, width / step)), 1.0)));
    }
    sum_repeats(&mut keys);
    keys
}

/// Adds each count to the first of its key.
pub(crate) fn sum_repeats(counts: &mut Vec<(u32, f32)>) {
    let mut numbers = Numbering::with_capacity(counts.len());
    for at in 0..counts.len() {
        // No sum has reached this far into the list, so the entry can be emptied for one that will.
        let (key, count) = std::mem::take(&mut counts[at]);
        let sum = &mut counts[numbers.number(key.into())];
        *sum = (key, sum.1 + count);
    }
    counts.truncate(numbers.keys().len());
}

/// What an n-gram of the title counts for, where one of the body counts for 1: more, the longer the body is.
pub(crate) fn title_count(text: Text<'_>) -> f32 {
    1.0 + (text.body.len() as f32 / 100.0).min(7.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use webmine_learn::sparse::SparseVector;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn repeats_are_summed_as_by_sorting(keys in prop::collection::vec(0u32..40, 0..30)) {
            let mut counts = keys.iter().map(|&key| (key, 1.0)).collect();
            super::sum_repeats(&mut counts);
            counts.sort_by_key(|count| count.0);
            prop_assert_eq!(counts, Vec::from(SparseVector::counts(keys)));
        }
    }
}
