//! What became of a job's records.

use serde::Serialize;

/// What a [`Job`](crate::Job) did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rows of `articles.jsonl`.
    pub articles: usize,
    /// Their reprint groups.
    pub stories: usize,
    /// The rows of `topics.jsonl`.
    pub topics: usize,
    /// The rows of `skipped.jsonl`: pages that are no article.
    pub skipped: usize,
    /// Records that the filter left out.
    pub filtered: usize,
    /// How many of those a date filter left out for having no date.
    pub undated: usize,
    /// Articles of which only [the start](crate::Pipeline::MAX_TEXT_BYTES) was analysed.
    pub long: usize,
    /// Records and inputs that failed.
    pub failures: usize,
}
