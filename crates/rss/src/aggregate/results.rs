//! What a poll gives: articles, the ratings of feeds, and failures.

use serde::Serialize;
use webmine_core::{Article, FetchError, Url};

use super::leads::Leads;
use crate::{Error, public_name};

/// What one poll brought.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Poll {
    /// The new and edited articles that are on a topic, in the order of the feeds and their entries, each once.
    pub items: Vec<Item>,
    /// Each feed that answered.
    pub ratings: Vec<Rating>,
    /// The feeds and pages that could not be read.
    pub failures: Vec<Failure>,
    /// The damage in feeds that were read, each with its feed's id.
    pub flaws: Vec<(String, crate::Flaw)>,
    /// How many entries had their page requested.
    pub pages_fetched: usize,
}

/// An article that a feed brought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Item {
    /// The article. Its id is its URL, or for an entry without a page of its own, the feed's id and the entry's.
    /// A link that is used again for another article gets a suffix.
    #[serde(flatten)]
    pub article: Article,
    /// The feed's [id](crate::Feed::id).
    pub feed: String,
    /// The names of the topics that it is on.
    pub topics: Vec<String>,
    /// Whether it is a later version of an entry that an earlier poll saw.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    #[serde(skip)]
    pub(super) leads: Leads,
}

/// How much of a feed is on the topics, over all polls.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The feed's [id](crate::Feed::id).
    pub feed: String,
    /// A live feed's address, which may hold a key.
    #[serde(skip)]
    pub url: Option<Url>,
    /// Its title.
    pub title: String,
    /// How many of its entries were judged.
    pub judged: u64,
    /// How many of those were on a topic.
    pub relevant: u64,
    /// How many entries wait for a later poll, being over [`max_entries`](super::Aggregator::max_entries) or unreachable.
    pub waiting: usize,
}

impl Rating {
    /// The relevant share of the judged entries, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.relevant as f64 / self.judged.max(1) as f64
    }
}

impl std::fmt::Debug for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rating({self})")
    }
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} of {} entries on topic", self.feed, self.relevant, self.judged)?;
        if self.waiting > 0 { write!(f, ", {} more not yet judged", self.waiting) } else { Ok(()) }
    }
}

/// A feed or page that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{url}: {error}")]
#[non_exhaustive]
pub struct Failure {
    /// A feed's [`public_name`], or an article's address.
    pub url: String,
    /// The cause.
    pub error: Error,
}

impl Failure {
    pub(super) fn of_feed(url: &Url, error: Error) -> Self {
        Self { url: public_name(url.as_str()), error }
    }

    pub(super) fn of_page(article: &Article, error: Error) -> Self {
        Self { url: article.url.clone().unwrap_or_default(), error }
    }

    /// Whether asking again later may help. Feeds often announce a page before it is up, and firewalls turn
    /// readers away for a while, so this includes statuses 403 and 404.
    pub fn is_transient(&self) -> bool {
        match &self.error {
            Error::Fetch(cause) | Error::NextPage(cause) => {
                cause.is_transient() || matches!(cause, FetchError::Status(403 | 404))
            }
            Error::ErrorPage | Error::PageForFeed => true,
            _ => false,
        }
    }
}
