//! Polling feeds for the articles that are on a topic.

mod discover;
mod download;
mod hosts;
mod identity;
mod job;
mod judge;
mod leads;
mod pages;
mod poll;
mod results;
mod skim;
mod state;

use std::sync::Arc;

use foldhash::HashMap;
use webmine_core::{Url, Zone};
use webmine_density::Extractor;
use webmine_text::{Segment, Segmenter};

pub use self::discover::Discovery;
pub use self::job::PageLink;
pub use self::judge::Method;
pub use self::results::{Failure, Item, Poll, Rating};
pub use self::skim::{Completion, Skim, Teaser};
pub use self::state::State;
use crate::{Topic, public_name};

/// Polls feeds and listing pages, and gives the articles that are on its topics; with no topics, all.
#[derive(Debug, Clone)]
pub struct Aggregator {
    topics: Vec<Topic>,
    method: Method,
    zone: Option<Zone>,
    extractor: Extractor,
    segmenter: Arc<dyn Segment>,
    outlets: HashMap<String, String>,
    keep_all: bool,
    max_entries: usize,
    connections: usize,
}

impl Default for Aggregator {
    fn default() -> Self {
        Self::new([])
    }
}

impl Aggregator {
    /// An aggregator for these topics.
    pub fn new(topics: impl IntoIterator<Item = Topic>) -> Self {
        Self {
            topics: topics.into_iter().collect(),
            method: Method::default(),
            zone: None,
            extractor: Extractor::default(),
            segmenter: Arc::new(Segmenter::new()),
            outlets: HashMap::default(),
            keep_all: false,
            max_entries: 200,
            connections: 16,
        }
    }

    /// Sets what entries are judged on.
    #[must_use]
    pub fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Sets the zone of times that state none, in feeds and in pages.
    #[must_use]
    pub fn zone(mut self, zone: impl Into<Option<Zone>>) -> Self {
        self.zone = zone.into();
        self.extractor = self.extractor.zone(self.zone);
        self
    }

    /// Sets the extractor that reads pages, with its own zone.
    #[must_use]
    pub fn extractor(mut self, extractor: Extractor) -> Self {
        self.extractor = extractor;
        self
    }

    /// Sets the segmenter that cuts entries for topics with examples. It should be the one that cut the examples.
    #[must_use]
    pub fn segmenter(mut self, segmenter: Arc<dyn Segment>) -> Self {
        self.segmenter = segmenter;
        self
    }

    /// Names the outlet of the feed at `url`. The name becomes the `source` of its articles.
    #[must_use]
    pub fn outlet(mut self, url: &Url, name: impl Into<String>) -> Self {
        self.outlets.insert(public_name(url.as_str()), name.into());
        self
    }

    /// The name that was given to the outlet of the feed of this [id](crate::Feed::id).
    pub fn outlet_of(&self, feed: &str) -> Option<&str> {
        self.outlets.get(feed).map(String::as_str)
    }

    /// Sets whether entries that are on no topic are read and given too (no).
    #[must_use]
    pub fn keep_all(mut self, keep_all: bool) -> Self {
        self.keep_all = keep_all;
        self
    }

    /// Sets how many pages of one feed a poll reads, the newest first (200). The other entries that need
    /// their page wait, for as long as they are in the feed.
    #[must_use]
    pub fn max_entries(mut self, count: usize) -> Self {
        self.max_entries = count;
        self
    }

    /// Sets how many hosts are asked at once (16).
    #[must_use]
    pub fn connections(mut self, count: usize) -> Self {
        self.connections = count;
        self
    }
}
