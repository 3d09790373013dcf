//! Phrases to be found on the edges of tokens.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use webmine_text::{Segmented, TermKey, is_han};

/// Folded phrases, each with a value.
#[derive(Debug, Clone)]
pub(crate) struct Lexicon<V> {
    entries: HashMap<TermKey, V>,
    /// What a text may be, by the top bits of its key: [`WHOLE`], [`BEGINNING`], both or neither. Most are neither,
    /// and this table is small enough to stay in the cache.
    filter: Box<[u8]>,
}

/// A phrase.
const WHOLE: u8 = 1;
/// The beginning of a phrase, up to where a token may end.
const BEGINNING: u8 = 2;
/// The filter has two bits for a key, so a byte is for four.
const KEYS_PER_BYTE: u64 = 4;
/// The bytes of the filter for each phrase. One text in 20 or so is wrongly let through.
const BYTES_PER_PHRASE: usize = 4;

/// A phrase of a [`Lexicon`] in a text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit<V> {
    /// The index after its last token.
    pub end: usize,
    pub value: V,
}

impl<V: Copy> Lexicon<V> {
    pub fn with_capacity(phrases: usize) -> Self {
        Self { entries: HashMap::with_capacity(phrases), filter: vec![0; BYTES_PER_PHRASE * phrases].into() }
    }

    /// Adds a phrase, and returns the value that it had.
    pub fn insert(&mut self, phrase: &str, value: V) -> Option<V> {
        let mut in_word = false;
        for (at, c) in phrase.char_indices() {
            let is_letter = !is_han(c) && c.is_alphanumeric();
            if at > 0 && !(in_word && is_letter) && !phrase[..at].ends_with(' ') {
                self.mark(TermKey::of(&phrase[..at]), BEGINNING);
            }
            in_word = is_letter;
        }
        let key = TermKey::of(phrase);
        self.mark(key, WHOLE);
        self.entries.insert(key, value)
    }

    /// A key's byte in the filter, and the shift of its bits there.
    #[inline]
    fn place(&self, key: TermKey) -> (usize, u64) {
        ((((key.bits() >> 32) * self.filter.len() as u64) >> 32) as usize, 2 * (key.bits() % KEYS_PER_BYTE))
    }

    fn mark(&mut self, key: TermKey, marks: u8) {
        let (byte, shift) = self.place(key);
        self.filter[byte] |= marks << shift;
    }

    #[inline]
    fn marks(&self, key: TermKey) -> u8 {
        let (byte, shift) = self.place(key);
        self.filter[byte] >> shift & (WHOLE | BEGINNING)
    }

    pub fn get(&self, phrase: &str) -> Option<V> {
        let key = TermKey::of(phrase);
        if self.marks(key) & WHOLE == 0 { None } else { self.entries.get(&key).copied() }
    }

    /// The longest phrase that starts at each of these tokens where any does, with the token's index.
    pub fn find(&self, text: &Segmented, tokens: Range<usize>) -> impl Iterator<Item = (usize, Hit<V>)> {
        let starts = text.positions(tokens, |token| self.marks(token.info.key) != 0);
        starts.into_iter().filter_map(|start| Some((start, self.longest(text, start)?)))
    }

    /// The longest phrase that whole tokens spell from `start` on.
    #[inline]
    fn longest(&self, text: &Segmented, start: usize) -> Option<Hit<V>> {
        let first = text.get(start)?;
        let (mut longest, mut key, mut end) = (None, first.info.key, start + 1);
        loop {
            let marks = self.marks(key);
            if marks & WHOLE != 0
                && let Some(&value) = self.entries.get(&key)
            {
                longest = Some(Hit { end, value });
            }
            if marks & BEGINNING == 0 || text.get(end).is_none_or(|next| next.sentence != first.sentence) {
                return longest;
            }
            end += 1;
            key = TermKey::of(text.phrase(start..end));
        }
    }
}
