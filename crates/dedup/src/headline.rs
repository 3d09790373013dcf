//! What two titles say about whether their articles have one subject.

use crate::tokens::{Token, is_small_word, tokens, units};

/// A word or number, or two Han characters in a row.
type Term = u64;

fn terms(text: &[Token]) -> impl Iterator<Item = Term> {
    let mut before = 0;
    text.iter().map(move |&token| {
        let before = std::mem::replace(&mut before, token);
        if units(token) == 1 { u64::from(before) << 32 | u64::from(token) } else { token.into() }
    })
}

/// A title's terms, distinct and sorted.
#[derive(Debug, Default)]
pub(crate) struct Headline(Vec<Term>);

impl Headline {
    pub(crate) fn new(title: &str) -> Self {
        let mut terms: Vec<_> = terms(&tokens(title)).filter(|&term| !is_small_word(term as Token)).collect();
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }

    /// Dice's coefficient of the terms; 0 if either title is missing.
    pub(crate) fn similarity(&self, other: &Self) -> f32 {
        let shared = self.0.iter().filter(|term| other.0.binary_search(term).is_ok()).count();
        2.0 * shared as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }

    /// Of the things that the title names and its own text has, the share that another text has too. `None`
    /// if those are too few to tell, as when the title is only the site's name.
    pub(crate) fn echo(&self, own: &[Token], other: &[Token]) -> Option<f32> {
        let supported = self.count_in(own);
        (supported >= 3).then(|| self.count_in(other) as f32 / supported as f32)
    }

    /// Whether this is a full headline that fits another text about as well as its own.
    pub(crate) fn fits(&self, own: &[Token], other: &[Token]) -> bool {
        let found = self.count_in(other);
        found >= 5 && found * 4 >= self.count_in(own) * 3
    }

    fn count_in(&self, text: &[Token]) -> usize {
        // Most terms of a text are turned away without a search.
        let cell = |term: Term| (term ^ term >> 29) as usize % 1024;
        let mut filter = [false; 1024];
        self.0.iter().for_each(|&term| filter[cell(term)] = true);
        let mut found = vec![false; self.0.len()];
        for term in terms(text).filter(|&term| filter[cell(term)]) {
            if let Ok(at) = self.0.binary_search(&term) {
                found[at] = true;
            }
        }
        found.into_iter().filter(|&found| found).count()
    }
}
