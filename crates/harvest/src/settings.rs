//! A harvest's settings.

use std::path::PathBuf;

use webmine_core::Encoding;
use webmine_density::Extractor;
use webmine_dom::Selector;
use webmine_zipf::{Method, Policy};

use crate::Template;

/// The settings of a harvest. By default it sends 100 queries, finds everything by itself and keeps no file.
pub struct Harvester {
    pub(crate) policy: Box<dyn Policy>,
    pub(crate) words: Vec<String>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) rules: Rules,
}

/// The settings that apply while a harvest runs.
pub(crate) struct Rules {
    pub queries: usize,
    pub requests: usize,
    pub pages: usize,
    pub coverage: Option<f64>,
    pub form: Option<Selector>,
    pub template: Option<Template>,
    pub charset: Option<&'static Encoding>,
    pub results: Option<Selector>,
    pub next: Option<Selector>,
    pub content: Option<Selector>,
    pub extractor: Extractor,
}

impl std::fmt::Debug for Harvester {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Harvester")
            .field("queries", &self.rules.queries)
            .field("out", &self.out)
            .finish_non_exhaustive()
    }
}

impl Default for Harvester {
    fn default() -> Self {
        let rules = Rules {
            queries: 100,
            requests: usize::MAX,
            pages: 100,
            coverage: None,
            form: None,
            template: None,
            charset: None,
            results: None,
            next: None,
            content: None,
            extractor: Extractor::default(),
        };
        Self { policy: Method::default().policy(), words: Vec::new(), out: None, rules }
    }
}

impl Harvester {
    /// Sets the most queries to send, counting those of earlier runs with the same [`out`](Self::out).
    #[must_use]
    pub fn queries(mut self, queries: usize) -> Self {
        self.rules.queries = queries;
        self
    }

    /// Sets the most pages of any kind to ask for in this run.
    #[must_use]
    pub fn requests(mut self, requests: usize) -> Self {
        self.rules.requests = requests;
        self
    }

    /// Sets the most result pages to read for one query; 100 by default.
    #[must_use]
    pub fn pages(mut self, pages: usize) -> Self {
        self.rules.pages = pages;
        self
    }

    /// Stops once the [estimated](webmine_zipf::Estimate) coverage reaches this share.
    #[must_use]
    pub fn coverage(mut self, coverage: impl Into<Option<f64>>) -> Self {
        self.rules.coverage = coverage.into();
        self
    }

    /// Sets the rule that chooses queries: your own, or one with other settings than its [`Method`]'s.
    #[must_use]
    pub fn policy(mut self, policy: Box<dyn Policy>) -> Self {
        self.policy = policy;
        self
    }

    /// Sets words to start from, before the page's own.
    #[must_use]
    pub fn words(mut self, words: Vec<String>) -> Self {
        self.words = words;
        self
    }

    /// Keeps the documents in this file as JSON Lines, and a log beside it with `.progress` added to the
    /// name. If they are there already, the harvest goes on from where it was.
    #[must_use]
    pub fn out(mut self, out: impl Into<Option<PathBuf>>) -> Self {
        self.out = out.into();
        self
    }

    /// Picks the form or its text field: see [`Form::select`](crate::Form::select).
    #[must_use]
    pub fn form(mut self, form: impl Into<Option<Selector>>) -> Self {
        self.rules.form = form.into();
        self
    }

    /// Searches by this address and not by a form.
    #[must_use]
    pub fn template(mut self, template: impl Into<Option<Template>>) -> Self {
        self.rules.template = template.into();
        self
    }

    /// Sends queries in this encoding and not in the form's or page's.
    #[must_use]
    pub fn charset(mut self, charset: impl Into<Option<&'static Encoding>>) -> Self {
        self.rules.charset = charset.into();
        self
    }

    /// Picks the result links, or the items whose first link is one. An item without a link is a document.
    #[must_use]
    pub fn results(mut self, results: impl Into<Option<Selector>>) -> Self {
        self.rules.results = results.into();
        self
    }

    /// Picks the link or button that leads to the next page, or its parent.
    #[must_use]
    pub fn next(mut self, next: impl Into<Option<Selector>>) -> Self {
        self.rules.next = next.into();
        self
    }

    /// Picks the elements that hold a document's text.
    #[must_use]
    pub fn content(mut self, content: impl Into<Option<Selector>>) -> Self {
        self.rules.content = content.into();
        self
    }

    /// Sets the extractor of articles.
    #[must_use]
    pub fn extractor(mut self, extractor: Extractor) -> Self {
        self.rules.extractor = extractor;
        self
    }

    /// Sets the method that chooses queries.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        self.policy(method.policy())
    }
}
