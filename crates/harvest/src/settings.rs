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

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $kind:ty => $($field:ident).+;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $kind) -> Self {
            self.$($field).+ = $name.into();
            self
        }
    )*};
}

impl Harvester {
    setters! {
        /// Sets the most queries to send, counting those of earlier runs with the same [`out`](Self::out).
        queries: usize => rules.queries;
        /// Sets the most pages of any kind to ask for in this run.
        requests: usize => rules.requests;
        /// Sets the most result pages to read for one query; 100 by default.
        pages: usize => rules.pages;
        /// Stops once the [estimated](webmine_zipf::Estimate) coverage reaches this share.
        coverage: impl Into<Option<f64>> => rules.coverage;
        /// Sets the rule that chooses queries: your own, or one with other settings than its [`Method`]'s.
        policy: Box<dyn Policy> => policy;
        /// Sets words to start from, before the page's own.
        words: Vec<String> => words;
        /// Keeps the documents in this file as JSON Lines, and a log beside it with `.progress` added to the
        /// name. If they are there already, the harvest goes on from where it was.
        out: impl Into<Option<PathBuf>> => out;
        /// Picks the form or its text field: see [`Form::select`](crate::Form::select).
        form: impl Into<Option<Selector>> => rules.form;
        /// Searches by this address and not by a form.
        template: impl Into<Option<Template>> => rules.template;
        /// Sends queries in this encoding and not in the form's or page's.
        charset: impl Into<Option<&'static Encoding>> => rules.charset;
        /// Picks the result links, or the items whose first link is one. An item without a link is a document.
        results: impl Into<Option<Selector>> => rules.results;
        /// Picks the link or button that leads to the next page, or its parent.
        next: impl Into<Option<Selector>> => rules.next;
        /// Picks the elements that hold a document's text.
        content: impl Into<Option<Selector>> => rules.content;
        /// Sets the extractor of articles.
        extractor: Extractor => rules.extractor;
    }

    /// Sets the method that chooses queries.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        self.policy(method.policy())
    }
}
