//! A search engine in memory, for trying policies.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Planner, Sample, Step, for_each_word};

/// How a [`Database`] orders its results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// By the word's occurrences per character, as a stand-in for relevance.
    #[default]
    Density,
    /// As the documents were given, as on a site that lists the newest first.
    Fixed,
}

/// A simulated site. It answers the words that [`for_each_word`] finds.
#[derive(Debug, Clone)]
pub struct Database {
    texts: Vec<String>,
    words: Sample,
    /// For each word, the documents that have it.
    postings: Vec<Vec<Posting>>,
    cap: usize,
}

#[derive(Debug, Clone)]
struct Posting {
    document: usize,
    /// The word's occurrences per character.
    density: f32,
}

impl Database {
    /// Indexes texts. All results are shown, by [`Order::Density`].
    pub fn new(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts: Vec<String> = texts.into_iter().map(Into::into).collect();
        let (mut words, mut postings) = (Sample::default(), Vec::new());
        for (at, text) in texts.iter().enumerate() {
            let mut found = Vec::new();
            for_each_word(text, |word| found.push(words.intern(word)));
            found.sort_unstable();
            postings.resize(words.words().len(), Vec::new());
            let length = text.chars().count() as f32;
            for run in found.chunk_by(|a, b| a == b) {
                postings[run[0].index()].push(Posting { document: at, density: run.len() as f32 / length });
            }
        }
        Self { texts, words, postings, cap: usize::MAX }.order(Order::Density)
    }

    /// Sets the most results that a query shows.
    #[must_use]
    pub fn cap(self, cap: impl Into<Option<usize>>) -> Self {
        Self { cap: cap.into().unwrap_or(usize::MAX), ..self }
    }

    /// Sets the order of results.
    #[must_use]
    pub fn order(mut self, order: Order) -> Self {
        for list in &mut self.postings {
            match order {
                Order::Density => list.sort_unstable_by(|a, b| {
                    b.density.total_cmp(&a.density).then(a.document.cmp(&b.document))
                }),
                Order::Fixed => list.sort_unstable_by_key(|posting| posting.document),
            }
        }
        self
    }

    /// The documents.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The indices of the documents that a query shows, in order.
    pub fn search(&self, query: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.words.find(query).into_iter().flat_map(|word| self.shown(word.index()))
    }

    fn shown(&self, word: usize) -> impl Iterator<Item = usize> {
        self.postings[word].iter().take(self.cap).map(|posting| posting.document)
    }

    /// Answers a new planner's queries until it has no more. It is given nothing but their results and
    /// counts of hits.
    pub fn harvest<'a>(&'a self, planner: &'a mut Planner) -> impl Iterator<Item = Step> {
        let mut ids = vec![None; self.texts.len()];
        std::iter::from_fn(move || {
            let query = planner.next_query()?.to_owned();
            let mut results = Vec::new();
            for at in self.search(&query) {
                results.push(*ids[at].get_or_insert_with(|| planner.add(&self.texts[at])));
            }
            let hits = self.words.find(&query).map(|word| self.postings[word.index()].len());
            Some(planner.record_counted(&query, results, hits))
        })
    }

    /// The greedy cover by an oracle that knows every result list: the practical bound for any policy.
    pub fn oracle(&self) -> impl Iterator<Item = Step> {
        let (mut seen, mut total) = (vec![false; self.texts.len()], 0);
        let mut gains: BinaryHeap<_> =
            self.words.words().map(|word| (self.shown(word.index()).count(), Reverse(word))).collect();
        // Gains only fall, so a word whose stored gain is still true is the best.
        std::iter::from_fn(move || {
            loop {
                let (stored, Reverse(word)) = gains.pop().filter(|&(gain, _)| gain > 0)?;
                let new = self.shown(word.index()).filter(|&at| !seen[at]).count();
                if new < stored {
                    gains.push((new, Reverse(word)));
                    continue;
                }
                for at in self.shown(word.index()) {
                    seen[at] = true;
                }
                total += new;
                let query = self.words.spelling(word).to_owned();
                let returned = self.shown(word.index()).count();
                return Some(Step { query, returned, stated: None, new, total, estimate: None });
            }
        })
    }
}
