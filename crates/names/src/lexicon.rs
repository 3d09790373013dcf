//! Phrases to be found on the edges of tokens.

use foldhash::HashMap;
use webmine_text::{Segmented, is_han};

/// Folded phrases, each with a value.
#[derive(Debug, Clone)]
pub(crate) struct Lexicon<V> {
    /// Every phrase; and, with no value, each beginning of one at which a token may end.
    entries: HashMap<&'static str, Option<V>>,
    /// A bit for each of those. Most tokens start no phrase, and this table is small enough to stay in the cache.
    filter: Box<[u64; FILTER_WORDS]>,
}

const FILTER_BITS: u32 = 18;
const FILTER_WORDS: usize = (1 << FILTER_BITS) / 64;

/// A term's place in the filter, from its length and its two ends.
#[inline]
fn filter_bit(term: &str) -> usize {
    let bytes = term.as_bytes();
    let ends = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last))
        }
        _ => bytes.iter().fold(0, |ends, &byte| ends << 8 | u64::from(byte)),
    };
    // Fibonacci hashing.
    ((ends ^ bytes.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - FILTER_BITS)) as usize
}

/// A phrase of a [`Lexicon`] in a text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit<V> {
    /// The index after its last token.
    pub end: usize,
    pub value: V,
}

impl<V: Copy> Lexicon<V> {
    pub fn with_capacity(entries: usize) -> Self {
        Self {
            entries: HashMap::with_capacity_and_hasher(entries, Default::default()),
            filter: Box::new([0; FILTER_WORDS]),
        }
    }

    /// Adds a phrase, and returns the value that it had.
    pub fn insert(&mut self, phrase: &'static str, value: V) -> Option<V> {
        let mut in_word = false;
        for (at, c) in phrase.char_indices() {
            let is_letter = !is_han(c) && c.is_alphanumeric();
            if at > 0 && !(in_word && is_letter) && !phrase[..at].ends_with(' ') {
                self.entry(&phrase[..at]);
            }
            in_word = is_letter;
        }
        self.entry(phrase).replace(value)
    }

    fn entry(&mut self, key: &'static str) -> &mut Option<V> {
        let bit = filter_bit(key);
        self.filter[bit / 64] |= 1 << (bit % 64);
        self.entries.entry(key).or_default()
    }

    /// Whether a phrase may be, or start with, this term.
    #[inline]
    pub fn may_start(&self, term: &str) -> bool {
        let bit = filter_bit(term);
        self.filter[bit / 64] & 1 << (bit % 64) != 0
    }

    pub fn get(&self, phrase: &str) -> Option<V> {
        if self.may_start(phrase) { *self.entries.get(phrase)? } else { None }
    }

    /// The longest phrase that whole tokens spell from `start` on.
    #[inline]
    pub fn longest(&self, text: &Segmented, start: usize) -> Option<Hit<V>> {
        let mut longest = None;
        for end in start + 1..=text.len() {
            let phrase = Some(text.phrase(start..end)).filter(|phrase| self.may_start(phrase));
            let Some(entry) = phrase.and_then(|phrase| self.entries.get(phrase)) else { break };
            if let Some(value) = *entry
                && text.get(start).map(|first| first.sentence) == text.get(end - 1).map(|last| last.sentence)
            {
                longest = Some(Hit { end, value });
            }
        }
        longest
    }
}
