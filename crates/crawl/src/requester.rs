//! Counting a crawl's requests and failures, whatever chooses its next page.

use webmine_core::{Fetch, FetchError, Page, Request, without_credentials};

/// Sends requests through a [`Fetch`], and counts them against a budget.
pub struct Requester<'f> {
    fetch: &'f dyn Fetch,
    budget: usize,
    requests: usize,
    answers: usize,
    bytes: usize,
}

impl<'f> Requester<'f> {
    /// A requester with a budget of this many requests.
    pub fn new(fetch: &'f dyn Fetch, budget: usize) -> Self {
        Self { fetch, budget, requests: 0, answers: 0, bytes: 0 }
    }

    /// Whether the budget allows another request. [`send`](Self::send) leaves that check to its caller.
    pub fn has_budget(&self) -> bool {
        self.requests < self.budget
    }

    /// The answer to a request. It always has an address.
    ///
    /// # Errors
    /// If the request fails, which counts against the budget too.
    pub fn send(&mut self, request: &Request) -> Result<Page, FetchError> {
        self.requests += 1;
        let mut page = self.fetch.fetch(request)?.page;
        self.answers += 1;
        self.bytes += page.bytes.len();
        page.url.get_or_insert_with(|| without_credentials(&request.url));
        Ok(page)
    }

    /// How many requests were answered.
    pub fn answers(&self) -> usize {
        self.answers
    }

    /// The size of those answers.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl std::fmt::Debug for Requester<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Requester").field("requests", &self.requests).finish_non_exhaustive()
    }
}

/// Failures in a row, of which too many mean that a site is down or wants no more.
#[derive(Debug, Clone, Copy)]
pub struct FailureStreak {
    limit: usize,
    count: usize,
}

impl FailureStreak {
    /// A streak that is too long once it has `limit` failures.
    pub fn new(limit: usize) -> Self {
        Self { limit, count: 0 }
    }

    /// Counts a failure.
    pub fn add(&mut self) {
        self.count += 1;
    }

    /// Ends the streak, as a success does.
    pub fn reset(&mut self) {
        self.count = 0;
    }

    /// How many failures it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether it is time to give up.
    pub fn is_too_long(&self) -> bool {
        self.count >= self.limit
    }
}
