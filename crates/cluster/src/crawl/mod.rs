//! Surveys a site from its home page, within a budget.

mod frontier;

use foldhash::HashSet;
use frontier::Frontier;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Fetch, Url, is_download};

use crate::error::{Cause, Error, Skipped};
use crate::{Profile, Survey, address, cabsw};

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

/// Follows links on the home page's host and under its folder.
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
        let first = read(fetch, home).map_err(Error::Home)?;
        let root = first.url.clone();
        let in_scope =
            |url: &Url| address::same_host(url, &root) && url.path().starts_with(address::folder(&root));
        let mut frontier = Frontier::new(self.order, self.per_collection);
        let (mut asked, mut taken) = (HashSet::from_iter([address::key(home)]), HashSet::default());
        let mut arrived = Some(first);
        for _ in 0..self.budget.saturating_mul(REQUESTS_PER_PAGE) {
            // A redirect may lead out of the site, or to a page that was read already.
            if let Some(page) =
                arrived.take().filter(|page| in_scope(&page.url) && taken.insert(address::key(&page.url)))
            {
                asked.insert(address::key(&page.url));
                frontier.visit(&page, |url| in_scope(url) && !is_download(url));
                take(page);
            }
            let Some(url) = frontier.next(&mut asked).filter(|_| taken.len() < self.budget) else { break };
            arrived = read(fetch, &url).map_err(|link| skipped.push(*link)).ok();
        }
        Ok(skipped)
    }
}

fn read(fetch: &dyn Fetch, url: &Url) -> Result<Profile, Box<Skipped>> {
    let skipped = |cause| Box::new(Skipped { url: url.clone(), cause });
    let mut page = fetch.get(url).map_err(|error| skipped(Cause::Fetch(error)))?;
    if let Some(kind) = page.content_type.as_ref().filter(|kind| !kind.to_ascii_lowercase().contains("html"))
    {
        return Err(skipped(Cause::NotHtml(kind.clone())));
    }
    page.url.get_or_insert_with(|| url.clone());
    Profile::new(&page).map_err(|error| skipped(Cause::Parse(error.to_string())))
}
