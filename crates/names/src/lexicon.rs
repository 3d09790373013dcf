//! Phrases to be found on the edges of tokens.

use foldhash::HashMap;
use webmine_text::{Segmented, is_han};

/// Folded phrases, each with a value.
#[derive(Debug, Clone)]
pub(crate) struct Lexicon<V> {
    /// Every phrase; and, with no value, each beginning of one at which a token may end.
    entries: HashMap<&'static str, Option<V>>,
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
        Self { entries: HashMap::with_capacity_and_hasher(entries, Default::default()) }
    }

    /// Adds a phrase, and returns the value that it had.
    pub fn insert(&mut self, phrase: &'static str, value: V) -> Option<V> {
        let mut in_word = false;
        for (at, c) in phrase.char_indices() {
            let is_letter = !is_han(c) && c.is_alphanumeric();
            if at > 0 && !(in_word && is_letter) && !phrase[..at].ends_with(' ') {
                self.entries.entry(&phrase[..at]).or_default();
            }
            in_word = is_letter;
        }
        self.entries.insert(phrase, Some(value)).flatten()
    }

    pub fn get(&self, phrase: &str) -> Option<V> {
        self.entries.get(phrase).copied().flatten()
    }

    /// The longest phrase that whole tokens spell from `start` on.
    #[inline]
    pub fn longest(&self, text: &Segmented, start: usize) -> Option<Hit<V>> {
        let mut longest = None;
        for end in start + 1..=text.len() {
            let Some(entry) = self.entries.get(text.phrase(start..end)) else { break };
            if let Some(value) = *entry
                && text.get(start).map(|first| first.sentence) == text.get(end - 1).map(|last| last.sentence)
            {
                longest = Some(Hit { end, value });
            }
        }
        longest
    }
}
