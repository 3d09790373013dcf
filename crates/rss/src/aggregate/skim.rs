//! Polling in two steps, for a caller with a store: first all that a feed says, and later each entry's page.

use serde::{Deserialize, Serialize};
use webmine_core::{Article, Fetch, FetchError, Url};

use super::job::{Job, PageLink};
use super::state::FeedState;
use super::{Aggregator, Failure, Rating, State};
use crate::{Error, Feed, Flaw};

/// All that is new or edited in a feed, from [`Aggregator::skim`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Skim {
    /// The entries, in the feed's order, on a topic or not.
    pub entries: Vec<Teaser>,
    /// The feed's name and title, and how many entries it has brought in all.
    pub rating: Rating,
    /// The sitemaps of an index that could not be read.
    pub failures: Vec<Failure>,
    /// The damage that the feed was read in spite of.
    pub flaws: Vec<Flaw>,
}

/// An entry as its feed tells it. It can be stored as JSON until its page is read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Teaser {
    /// Names the entry through all its edits, and differs from feed to feed.
    pub key: u64,
    /// Whether an earlier version of the entry was given before.
    pub edited: bool,
    /// What the feed says, with the id of an [`Item`](super::Item).
    pub article: Article,
    /// Its page, unless it has none or the feed carries the whole text.
    pub page: Option<PageLink>,
}

/// What came of [`Aggregator::complete`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The article, if at least its first page was read.
    pub article: Option<Article>,
    /// Why it, or one of its later pages, was not.
    pub failure: Option<Failure>,
}

impl Aggregator {
    /// Asks a feed for every entry that is new or edited since `state`, however many, and brings `state` up to
    /// date. No page is requested and nothing is judged. A feed that has not changed gives no entries.
    ///
    /// # Errors
    /// If the feed cannot be fetched or read; for OPML, [`Error::ListOfFeeds`].
    pub fn skim(&self, fetch: &dyn Fetch, url: &Url, state: &mut State) -> Result<Skim, Error> {
        let known = state.feed_mut(url);
        match self.download(fetch, url, known) {
            Ok(download) => {
                download.remember(known, 0);
                Ok(Skim { failures: download.failures, ..skim(&download.feed, Some(url), known) })
            }
            Err(Error::Fetch(FetchError::NotModified)) => {
                let rating = known.rating(&crate::public_name(url.as_str()), Some(url), 0);
                Ok(Skim { entries: Vec::new(), rating, failures: Vec::new(), flaws: Vec::new() })
            }
            Err(error) => {
                known.forget_validators();
                Err(error)
            }
        }
    }

    /// As [`skim`](Self::skim), for a saved feed. Its entries have no page to request.
    pub fn skim_saved(&self, feed: &Feed, state: &mut State) -> Skim {
        skim(feed, None, state.saved_feed_mut(&feed.id))
    }

    /// Reads an entry's pages, and adds what they say to what the feed said.
    pub fn complete(&self, fetch: &dyn Fetch, teaser: &Teaser) -> Completion {
        let mut article = teaser.article.clone();
        let Some(page) = &teaser.page else { return Completion { article: Some(article), failure: None } };
        match self.read_pages(fetch, &page.url) {
            Ok(reading) => {
                page.merge(&mut article, reading.article);
                let failure = reading.error.map(|error| Failure::of_page(&article, error));
                Completion { article: Some(article), failure }
            }
            Err(error) => Completion { article: None, failure: Some(Failure::of_page(&article, error)) },
        }
    }
}

fn skim(feed: &Feed, url: Option<&Url>, known: &mut FeedState) -> Skim {
    let jobs = Job::all(feed);
    let mut comparison = known.compare(&jobs);
    let mut entries = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        if comparison.is_done[index] {
            continue;
        }
        let fingerprint = &comparison.fingerprints[index];
        let edited = comparison.is_edited(index);
        known.judged += u64::from(!edited);
        let is_saved = url.is_none();
        entries.push(Teaser {
            key: fingerprint.key,
            edited,
            article: job.article_of_issue(fingerprint.issue),
            page: if is_saved || job.is_whole { None } else { job.page() },
        });
    }
    comparison.is_done.fill(true);
    known.update(&jobs, comparison);
    known.title.clone_from(&feed.title);
    Skim { entries, rating: known.rating(&feed.id, url, 0), failures: Vec::new(), flaws: feed.flaws.clone() }
}
