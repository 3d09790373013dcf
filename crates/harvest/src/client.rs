//! Requests, counted.

use webmine_core::{Fetch, Page, Request, without_credentials};

use crate::Error;

pub(crate) struct Client<'f> {
    fetch: &'f dyn Fetch,
    /// How many requests are left.
    budget: usize,
}

impl<'f> Client<'f> {
    pub fn new(fetch: &'f dyn Fetch, budget: usize) -> Self {
        Self { fetch, budget }
    }

    pub fn has_budget(&self) -> bool {
        self.budget > 0
    }

    /// The answer, which always has an address.
    pub fn send(&mut self, request: &Request) -> Result<Page, Error> {
        self.budget = self.budget.saturating_sub(1);
        let url = without_credentials(&request.url);
        match self.fetch.fetch(request) {
            Ok(response) if response.page.url.is_some() => Ok(response.page),
            Ok(response) => Ok(response.page.with_url(url)),
            Err(cause) => Err(Error::Fetch { url: url.into(), cause }),
        }
    }
}
