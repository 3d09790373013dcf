//! Surveys a site from its home page, within a budget.

mod frontier;

use frontier::Frontier;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Fetch, Url};
use webmine_crawl::{Budget, Cause, Engine, Skipped};

use crate::{Error, Profile, Survey, cabsw};

/// A crawl ends after this many requests for each page of its budget, however few of them brought a page.
const REQUESTS_PER_PAGE: usize = 20;

/// Which link a crawl follows next.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Order::unknown)]
#[non_exhaustive]
pub enum Order {
    /// From the place on the pages whose links have most often led to a new template, untried places first.
    #[default]
    Novelty,
    /// The paper's queue of link collections.
    Cabsw,
    /// In the order found.
    BreadthFirst,
}

impl Order {
    fn unknown(name: &str) -> Error {
        Error::UnknownOrder(name.into())
    }
}

/// Samples a site: it follows the links most likely to show a new kind of page, within the site's scope.
#[derive(Debug, Clone)]
pub struct Crawler {
    order: Order,
    budget: usize,
    per_collection: usize,
}

impl Default for Crawler {
    fn default() -> Self {
        Self { order: Order::default(), budget: 200, per_collection: cabsw::PER_COLLECTION }
    }
}

/// What a crawl brought.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Crawl {
    /// The pages, in the order fetched.
    pub survey: Survey,
    /// The links that led to no page.
    pub skipped: Vec<Skipped>,
}

impl Crawler {
    /// Sets the order.
    #[must_use]
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// The most pages to read, the home page among them: the paper's Tol (200).
    #[must_use]
    pub fn budget(self, pages: usize) -> Self {
        Self { budget: pages, ..self }
    }

    /// The paper's Maxw: how many pages [`Order::Cabsw`] draws from a link collection at a time (10).
    #[must_use]
    pub fn per_collection(self, pages: usize) -> Self {
        Self { per_collection: pages.max(1), ..self }
    }

    /// Crawls until the budget or the links run out.
    ///
    /// # Errors
    /// Only if the home page cannot be read.
    pub fn crawl(&self, fetch: &dyn Fetch, home: &Url) -> Result<Crawl, Error> {
        let mut survey = Survey::default();
        let skipped = self.visit(fetch, home, |page| survey.add(page))?;
        Ok(Crawl { survey, skipped })
    }

    /// Like [`crawl`](Self::crawl), but hands each page to `take` as it comes. Returns the links skipped.
    ///
    /// # Errors
    /// Only if the home page cannot be read.
    pub fn visit(
        &self,
        fetch: &dyn Fetch,
        home: &Url,
        mut take: impl FnMut(Profile),
    ) -> Result<Vec<Skipped>, Error> {
        let mut skipped = Vec::new();
        if self.budget == 0 {
            return Ok(skipped);
        }
        let requests = self.budget.saturating_mul(REQUESTS_PER_PAGE);
        let budget = Budget::UNLIMITED.pages(self.budget).requests(requests);
        let (mut engine, first) = Engine::start(fetch, home, budget).map_err(Error::Home)?;
        let mut frontier = Frontier::new(self.order, self.per_collection);
        let mut opened: Result<_, Box<Skipped>> = Ok(first);
        loop {
            match opened {
                Ok(visit) => {
                    let page = Profile::from_document(&visit.page.id, &visit.document);
                    frontier.visit(&page, &engine);
                    take(page);
                }
                Err(link) if matches!(link.cause, Cause::Repeat | Cause::Outside(_)) => {}
                Err(link) => skipped.push(*link),
            }
            let Some(url) = frontier.next(&mut engine).filter(|_| engine.has_budget()) else { break };
            opened = engine.open(&url);
        }
        Ok(skipped)
    }
}
