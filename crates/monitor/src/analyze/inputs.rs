//! From the inputs that a user names to annotated articles.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde_json::json;
use webmine_core::{Article, Fetch, FetchError, Page, Request};
use webmine_rss::{Feed, State};
use webmine_source::{Input, Kind, Pages, PendingPage, Row, as_url};

use super::Job;
use crate::{Annotated, Error, Feeds};

/// What one record comes to.
#[derive(Debug)]
pub enum Outcome {
    /// An article, and its row without `group`, `event` and `topic`.
    Article(Box<Annotated>, Row),
    /// A page that is an index, a login wall or an error: its `id`, `url`, `title` and `kind`.
    NotArticle(Row),
    /// Left out by the filter.
    Filtered,
    /// Something could not be used. A row with an unreadable date gives this and then its article, undated.
    Failure(Error),
}

/// A unit of work, with its costly part still to do.
pub(super) enum Step {
    Page(PendingPage),
    Row(Row),
    Url(OsString),
    Feeds(Input),
    Failed(Error),
}

/// The steps of all inputs in order. The same files always give the same steps, which resuming relies on.
pub(super) struct Steps<'j> {
    job: &'j Job<'j>,
    names: std::vec::IntoIter<OsString>,
    current: Box<dyn Iterator<Item = Step> + Send>,
    /// The report of an earlier run, which is no input even if it lies in an input folder.
    own_report: Option<PathBuf>,
}

impl<'j> Steps<'j> {
    pub fn new(job: &'j Job<'j>, names: Vec<OsString>, own_report: Option<PathBuf>) -> Self {
        Self { job, names: names.into_iter(), current: Box::new(std::iter::empty()), own_report }
    }

    fn open(&self, name: OsString) -> Result<Box<dyn Iterator<Item = Step> + Send>, webmine_source::Error> {
        if as_url(&name).is_some() {
            return Ok(Box::new(std::iter::once(Step::Url(name))));
        }
        let input = self.job.reader.open(name)?;
        Ok(match input.kind() {
            Kind::Rows => {
                Box::new(input.into_rows()?.of_articles().map(|row| row.map_or_else(failed, Step::Row)))
            }
            Kind::Feed | Kind::Opml => Box::new(std::iter::once(Step::Feeds(input))),
            _ => {
                let mut pages: Pages = self.job.reader.pages(None::<&OsStr>);
                pages.push(input);
                let own = self.own_report.clone();
                let is_own = move |page: &PendingPage| {
                    own.is_some()
                        && page.id().ends_with("report")
                        && Path::new(&page.place().to_string()).canonicalize().ok() == own
                };
                Box::new(pages.deferred().filter(move |page| !is_own(page)).map(Step::Page))
            }
        })
    }
}

fn failed(error: webmine_source::Error) -> Step {
    Step::Failed(Error::input(error))
}

impl Iterator for Steps<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        loop {
            if let Some(step) = self.current.next() {
                return Some(step);
            }
            let name = self.names.next()?;
            match self.open(name) {
                Ok(steps) => self.current = steps,
                Err(error) => return Some(failed(error)),
            }
        }
    }
}

impl Job<'_> {
    pub(super) fn work(&self, step: Step) -> Vec<Outcome> {
        let outcomes = match step {
            Step::Page(page) if self.filter.rules_out(page.id()) => Ok(vec![Outcome::Filtered]),
            Step::Page(page) => {
                let place = page.place();
                page.load()
                    .map_err(Error::input)
                    .and_then(|page| self.page(&page, &place))
                    .map(|one| vec![one])
            }
            Step::Row(row) => Ok(self.row(row)),
            Step::Url(url) => self.url(&url),
            Step::Feeds(input) => Ok(self.feeds(input, false)),
            Step::Failed(error) => Err(error),
        };
        outcomes.unwrap_or_else(|error| vec![Outcome::Failure(error)])
    }

    fn article(&self, article: Article, row: Option<Row>) -> Outcome {
        if !self.filter.keeps(&article) {
            return Outcome::Filtered;
        }
        let annotated = self.pipeline.annotate(article);
        let row = annotated.row(row);
        Outcome::Article(Box::new(annotated), row)
    }

    fn page(&self, page: &Page, place: &dyn std::fmt::Display) -> Result<Outcome, Error> {
        let found = self
            .pipeline
            .extractor()
            .extract(page)
            .map_err(|error| Error::Input(format!("{place}: {error}")))?;
        if found.kind.is_article() {
            return Ok(self.article(found.article, None));
        }
        let Article { id, url, title, .. } = found.article;
        Row::from_value(&json!({ "id": id, "url": url, "title": title, "kind": found.kind }))
            .map(Outcome::NotArticle)
            .map_err(Error::input)
    }

    fn row(&self, row: Row) -> Vec<Outcome> {
        match row.article(self.pipeline.zone()) {
            Ok(article) => vec![self.article(article, Some(row))],
            Err(error) => {
                vec![Outcome::Failure(Error::input(error)), self.article(row.undated_article(), Some(row))]
            }
        }
    }

    /// A URL may be a page, a listing page, a feed, a list of feeds or rows.
    fn url(&self, name: &OsStr) -> Result<Vec<Outcome>, Error> {
        let mut reader = self.reader.clone();
        if let Some((fetch, url)) = self.fetch.as_ref().zip(as_url(name)) {
            fetch.allow(&url);
            reader = reader.fetcher(fetch.clone());
        }
        let input = reader.open(name).map_err(Error::input)?;
        match input.kind() {
            Kind::Feed | Kind::Opml => Ok(self.feeds(input, true)),
            Kind::Rows => {
                let rows = input.into_rows().map_err(Error::input)?.of_articles();
                Ok(rows.flat_map(|row| self.work(row.map_or_else(failed, Step::Row))).collect())
            }
            _ => {
                let mut pages = reader.pages(None::<&OsStr>);
                pages.push(input);
                Ok(pages
                    .flat_map(|page| {
                        self.live_page(page).unwrap_or_else(|error| vec![Outcome::Failure(error)])
                    })
                    .collect())
            }
        }
    }

    fn live_page(&self, page: Result<Page, webmine_source::Error>) -> Result<Vec<Outcome>, Error> {
        let page = page.map_err(Error::input)?;
        let outcome = self.page(&page, &page.id)?;
        let listing =
            matches!(outcome, Outcome::NotArticle(_)).then(|| Feed::parse(&page, self.pipeline.zone()).ok());
        Ok(match listing.flatten().filter(|feed| !feed.entries.is_empty()) {
            Some(feed) => self.poll(Feeds { saved: vec![feed], ..Feeds::default() }, true),
            None => vec![outcome],
        })
    }

    fn feeds(&self, input: Input, is_live: bool) -> Vec<Outcome> {
        let mut feeds = Feeds::default();
        feeds.add(input, self.fetch.as_deref().filter(|_| !is_live), self.pipeline.zone());
        self.poll(feeds, is_live)
    }

    fn poll(&self, feeds: Feeds, is_live: bool) -> Vec<Outcome> {
        let offline = |_: &Request| Err(FetchError::Refused("no HTTP client is set".into()));
        let fetch: &dyn Fetch = self.fetch.as_deref().unwrap_or(&offline);
        let aggregator = self.pipeline.aggregator(&[]).max_entries(usize::MAX);
        let poll = feeds.poll(&aggregator, fetch, is_live || self.fetch_saved, &mut State::default());
        let failures = (feeds.failures.into_iter().map(|(_, error)| error))
            .chain(poll.failures.iter().map(Error::input))
            .chain(poll.flaws.iter().map(|(feed, flaw)| Error::Input(format!("{feed}: {flaw}"))));
        failures
            .map(Outcome::Failure)
            .chain(poll.items.into_iter().map(|item| {
                let mut outcome = self.article(item.article, None);
                if let Outcome::Article(_, row) = &mut outcome {
                    row.set("feed", &item.feed);
                }
                outcome
            }))
            .collect()
    }
}
