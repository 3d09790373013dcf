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
    /// For each word its documents, with its density in each.
    postings: Vec<Vec<(usize, f32)>>,
    cap: usize,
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
                postings[run[0].index()].push((at, run.len() as f32 / length));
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
                Order::Density => list.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))),
                Order::Fixed => list.sort_unstable_by_key(|posting| posting.0),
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
        self.postings[word].iter().take(self.cap).map(|posting| posting.0)
    }

    /// Answers a new planner's queries until it has no more. It is given nothing but their results and
    /// counts of hits.
    pub fn harvest<'a>(&'a self, planner: &'a mut Planner) -> impl Iterator<Item = Step> {
        let mut ids = vec![None; self.texts.len()];
        std::iter::from_fn(move || {
            let query = planner.next_query()?.to_owned();
            let found =
                self.search(&query).map(|at| *ids[at].get_or_insert_with(|| planner.add(&self.texts[at])));
            let results: Vec<_> = found.collect();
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
                let (stored, Reverse(word)) = gains.pop().filter(|best| best.0 > 0)?;
                let new = self.shown(word.index()).filter(|&at| !seen[at]).count();
                if new < stored {
                    gains.push((new, Reverse(word)));
                    continue;
                }
                self.shown(word.index()).for_each(|at| seen[at] = true);
                total += new;
                let (query, returned) =
                    (self.words.spelling(word).to_owned(), self.shown(word.index()).count());
                return Some(Step { query, returned, stated: None, new, total, estimate: None });
            }
        })
    }
}
