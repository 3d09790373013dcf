//! From the inputs that a user names to records, each annotated, set aside or named as a failure.

use std::ffi::{OsStr, OsString};
use std::iter::once;
use std::sync::Arc;

use serde::Serialize;
use webmine_core::{Article, Fetch, FetchError, Page, Request};
use webmine_density::{Extraction, PageKind};
use webmine_rss::{Feed, State};
use webmine_source::{Found, Input, Kind, PendingPage, Reader, Row, as_url};

use crate::{Error, Feeds, Filter, Pipeline, Record};

/// What one page, row or entry comes to.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// An annotated article.
    Article(Box<Record>),
    /// A page that is an index, a login wall or an error: its `id`, `url`, `title` and `kind`.
    NotArticle(Row),
    /// Left out by the filter.
    Filtered,
    /// Left out by a date filter, for having no date.
    Undated,
    /// Something could not be used. A row with an unreadable date gives this and then its article, undated.
    Failure(Error),
}

/// A row of `skipped.jsonl`.
#[derive(Serialize)]
struct NotArticle {
    id: String,
    url: Option<String>,
    title: String,
    kind: PageKind,
}

/// A unit of work, with its costly part still to do.
pub(crate) enum Step {
    Page(PendingPage),
    Row(Row),
    Url(OsString),
    Feeds(Input),
    Failed(webmine_source::Error),
}

type Steps = Box<dyn Iterator<Item = Step> + Send>;

pub(crate) struct Intake<'p> {
    pub pipeline: &'p Pipeline,
    pub reader: Reader,
    pub filter: Filter,
    pub fetch: Arc<dyn Fetch>,
    pub fetch_saved: bool,
    pub recompute: bool,
}

impl<'p> Intake<'p> {
    pub fn new(pipeline: &'p Pipeline) -> Self {
        let offline = |_: &Request| Err(FetchError::Refused("no HTTP client is set".into()));
        Self {
            pipeline,
            reader: Reader::default().layout(pipeline.config().rows.clone()),
            filter: Filter::default(),
            fetch: Arc::new(offline),
            fetch_saved: false,
            recompute: false,
        }
    }

    /// The steps of all inputs in order. The same files always give the same steps, which resuming relies on.
    pub fn steps(&self, names: Vec<OsString>) -> impl Iterator<Item = Step> + Send {
        names.into_iter().flat_map(|name| match as_url(&name) {
            Some(_) => Box::new(once(Step::Url(name))),
            None => self.open(self.reader.open(name)),
        })
    }

    fn open(&self, input: Result<Input, webmine_source::Error>) -> Steps {
        let mut pages = self.reader.pages(None::<&OsStr>);
        match input {
            Ok(input) => pages.push(input),
            Err(error) => return Box::new(once(Step::Failed(error))),
        }
        Box::new(pages.with_other_inputs().flat_map(|found| -> Steps {
            match found {
                Found::Page(page) => Box::new(once(Step::Page(page))),
                Found::Input(input) if input.kind() != Kind::Rows => Box::new(once(Step::Feeds(input))),
                Found::Input(input) => match input.into_rows() {
                    Ok(rows) => {
                        Box::new(rows.of_articles().map(|row| row.map_or_else(Step::Failed, Step::Row)))
                    }
                    Err(error) => Box::new(once(Step::Failed(error))),
                },
            }
        }))
    }

    pub fn work(&self, step: Step) -> Vec<Outcome> {
        self.work_on(step, false)
    }

    /// What the user named by its URL is live: the pages that it links to are requested too.
    fn work_on(&self, step: Step, is_live: bool) -> Vec<Outcome> {
        let outcomes = match step {
            Step::Page(page) if !is_live && self.filter.rules_out(page.id()) => Ok(vec![Outcome::Filtered]),
            Step::Page(page) => self.page(page, is_live),
            Step::Row(row) => Ok(self.row(row)),
            Step::Url(name) => {
                as_url(&name).inspect(|url| self.fetch.allow(url));
                let input = self.reader.clone().fetcher(self.fetch.clone()).open(name);
                Ok(self.open(input).flat_map(|step| self.work_on(step, true)).collect())
            }
            Step::Feeds(input) => {
                let mut feeds = Feeds::default();
                feeds.add(input, &*self.fetch, self.pipeline.config().timezone);
                Ok(self.poll(feeds, is_live))
            }
            Step::Failed(error) => Err(error.into()),
        };
        outcomes.unwrap_or_else(|error| vec![Outcome::Failure(error)])
    }

    fn annotate(&self, record: Record) -> Outcome {
        if self.filter.keeps(&record.article) {
            Outcome::Article(Box::new(self.pipeline.annotate(record)))
        } else if self.filter.misses_date(&record.article) {
            Outcome::Undated
        } else {
            Outcome::Filtered
        }
    }

    pub fn extract(&self, page: PendingPage) -> Result<(Page, Extraction), Error> {
        let (place, page) = (page.place(), page.load()?);
        let found = self.pipeline.extractor().extract(&page).map_err(|cause| Error::Page { place, cause })?;
        Ok((page, found))
    }

    /// What a page of this kind comes to.
    pub fn outcome(&self, article: Article, kind: PageKind) -> Outcome {
        if kind.is_article() {
            return self.annotate(article.into());
        }
        let Article { id, url, title, .. } = article;
        Row::from_value(&NotArticle { id, url, title, kind })
            .map_or_else(|error| Outcome::Failure(error.into()), Outcome::NotArticle)
    }

    fn page(&self, page: PendingPage, is_live: bool) -> Result<Vec<Outcome>, Error> {
        let (page, found) = self.extract(page)?;
        if is_live
            && !found.is_article()
            && let Ok(listing) = Feed::parse(&page, self.pipeline.config().timezone)
            && !listing.entries.is_empty()
        {
            return Ok(self.poll(Feeds { saved: vec![listing], ..Feeds::default() }, true));
        }
        Ok(vec![self.outcome(found.article, found.kind)])
    }

    fn row(&self, row: Row) -> Vec<Outcome> {
        let record = if self.recompute { Record::from_row_without_notes } else { Record::from_row };
        match row.article(self.pipeline.config().timezone) {
            Ok(article) => vec![self.annotate(record(article, row))],
            Err(error) => {
                vec![Outcome::Failure(error.into()), self.annotate(record(row.undated_article(), row))]
            }
        }
    }

    fn poll(&self, mut feeds: Feeds, is_live: bool) -> Vec<Outcome> {
        let aggregator = self.pipeline.aggregator(&[]).max_entries(usize::MAX);
        let mut poll =
            feeds.poll(&aggregator, &*self.fetch, is_live || self.fetch_saved, &mut State::default());
        let failures = feeds.take_failures(&mut poll).into_iter().map(Outcome::Failure);
        failures.chain(poll.items.into_iter().map(|item| self.annotate(item.into()))).collect()
    }
}
