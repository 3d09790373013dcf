//! A policy and its sample, kept in step.

use serde::Serialize;

use crate::coverage::Census;
use crate::{DocumentId, Estimate, Policy, Sample};

/// What one query brought.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The word sent.
    pub query: String,
    /// How many different documents it returned.
    pub returned: usize,
    /// How many hits the site said there are, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated: Option<usize>,
    /// How many of those returned no earlier query had.
    pub new: usize,
    /// The number of different documents so far.
    pub total: usize,
    /// The collection's size, once the results overlap enough to tell.
    pub estimate: Option<Estimate>,
}

/// Chooses queries, and learns from their results.
///
/// [`suggest`](Self::suggest) some words to start from. Then, in a loop, send the
/// [`next_query`](Self::next_query), [`add`](Self::add) the documents that you had not seen, and
/// [`record`](Self::record) the whole result list.
pub struct Planner {
    sample: Sample,
    census: Census,
    policy: Box<dyn Policy>,
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Planner").field("queries", &self.sample.queries().len()).finish_non_exhaustive()
    }
}

impl Planner {
    /// A planner that knows no words yet.
    pub fn new(policy: Box<dyn Policy>) -> Self {
        Self { sample: Sample::default(), census: Census::default(), policy }
    }

    /// Adds a word to try, after those suggested earlier, while the documents offer none.
    pub fn suggest(&mut self, word: &str) {
        self.sample.intern(word);
    }

    /// The best word to send next; `None` once every known word was sent.
    pub fn next_query(&mut self) -> Option<&str> {
        let word = self.policy.choose(&self.sample).or_else(|| self.sample.unsent().next())?;
        Some(self.sample.spelling(word))
    }

    /// Takes in the text of a document met for the first time.
    pub fn add(&mut self, text: &str) -> DocumentId {
        self.sample.add(text)
    }

    /// Takes in all that a query returned, in any order.
    ///
    /// # Panics
    /// If an id is from another planner with more documents.
    pub fn record(&mut self, query: &str, results: impl IntoIterator<Item = DocumentId>) -> Step {
        self.record_counted(query, results, None)
    }

    /// Like [`record`](Self::record), with the number of hits that the site states. One that is less than it
    /// showed is passed over.
    ///
    /// # Panics
    /// If an id is from another planner with more documents.
    pub fn record_counted(
        &mut self,
        query: &str,
        results: impl IntoIterator<Item = DocumentId>,
        stated: Option<usize>,
    ) -> Step {
        let mut results: Vec<_> = results.into_iter().collect();
        results.sort_unstable();
        results.dedup();
        let word = self.sample.intern(query);
        self.policy.learn(&self.sample, word, &results);
        let new = self.census.record(results.iter().map(|&result| self.sample.times_returned(result)));
        let stated = stated.filter(|&stated| stated >= results.len());
        self.sample.record(word, &results, stated);
        let (returned, total) = (results.len(), self.census.seen());
        Step { query: query.to_owned(), returned, stated, new, total, estimate: self.estimate() }
    }

    /// The collection's size and the coverage so far, once ten queries have brought results and 30
    /// results were known ones.
    pub fn estimate(&self) -> Option<Estimate> {
        self.census.estimate()
    }

    /// What the queries have returned.
    pub fn sample(&self) -> &Sample {
        &self.sample
    }
}
