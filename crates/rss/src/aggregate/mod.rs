//! Polling feeds for the articles that are on a topic.

mod discover;
mod hosts;
mod judge;
mod pages;
mod state;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;
use webmine_core::{Article, Fetch, FetchError, Request, Url, Zone, without_credentials};
use webmine_density::Extractor;
use webmine_text::{Segment, Segmenter};

pub use self::discover::Discovery;
pub use self::judge::Method;
use self::judge::{Job, Outcome};
use self::pages::Leads;
pub use self::state::State;
use self::state::{Memory, is_seen, key};
use crate::{Error, Feed, Format, Topic};

/// How many of a sitemap index's sitemaps are read, the newest first.
const MAX_SITEMAPS: usize = 3;
/// After this many polls at which its page failed, an entry is judged on what the feed says.
const MAX_PAGE_FAILURES: u8 = 2;

/// Polls feeds and listing pages, and gives the articles that are on its topics; with no topics, all.
#[derive(Debug, Clone)]
pub struct Aggregator {
    topics: Vec<Topic>,
    method: Method,
    zone: Option<Zone>,
    extractor: Extractor,
    segmenter: Arc<dyn Segment>,
    keep_all: bool,
    max_entries: usize,
    connections: usize,
}

/// What one poll brought.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Poll {
    /// The new articles that are on a topic, in the order of the feeds and their entries, each once.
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
    #[serde(flatten)]
    pub article: Article,
    /// The feed's URL or id.
    pub feed: String,
    /// The names of the topics that it is on.
    pub topics: Vec<String>,
    #[serde(skip)]
    leads: Leads,
}

/// How much of a feed is on the topics, over all polls.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The feed's URL or id.
    pub feed: String,
    /// Its title.
    pub title: String,
    /// How many of its entries were judged.
    pub judged: u64,
    /// How many of those were on a topic.
    pub relevant: u64,
    /// How many entries wait for a later poll, being over [`Aggregator::max_entries`] or unreachable.
    pub waiting: usize,
}

impl Rating {
    /// The relevant share of the judged entries, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.relevant as f64 / self.judged.max(1) as f64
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
    /// Its address, without credentials.
    pub url: Url,
    /// The cause.
    pub error: Error,
}

impl Failure {
    fn new(url: &Url, error: Error) -> Self {
        Self { url: without_credentials(url), error }
    }
}

/// A feed that has changed since the last poll.
struct Download {
    feed: Feed,
    validators: (Option<String>, Option<String>),
    /// The sitemaps of an index that could not be read.
    failures: Vec<Failure>,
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

    /// Sets whether entries that are on no topic are read and given too (no).
    #[must_use]
    pub fn keep_all(mut self, keep_all: bool) -> Self {
        self.keep_all = keep_all;
        self
    }

    /// Sets how many new entries of one feed a poll deals with, the newest first (200). The rest wait.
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

    /// Judges every entry of a feed that is at hand. With no `fetch`, only on what the feed says.
    pub fn read(&self, feed: &Feed, fetch: Option<&dyn Fetch>) -> Poll {
        let jobs = Job::all(feed);
        let outcomes = hosts::map(
            &jobs,
            self.connections,
            |job| fetch.and(job.url.as_ref()),
            |job| self.judge(job, fetch, false),
        );
        let (mut poll, mut memory) = (Poll::default(), Memory::default());
        outcomes.into_iter().for_each(|outcome| poll.add(outcome, &mut memory));
        poll.add_feed(feed, &mut memory, 0);
        State::default().deliver(&mut poll.items);
        poll
    }

    /// Asks each feed, listing page or OPML file for what is new since `state`, and brings `state` up to date.
    pub fn poll(&self, fetch: &dyn Fetch, feeds: &[Url], state: &mut State) -> Poll {
        self.poll_once(fetch, feeds, state, true)
    }

    fn poll_once(&self, fetch: &dyn Fetch, feeds: &[Url], state: &mut State, may_wait: bool) -> Poll {
        let mut poll = Poll::default();
        let changed = self.download_all(fetch, feeds, state, &mut poll);

        let mut jobs = Vec::new();
        for (index, (url, download)) in changed.iter().enumerate() {
            let memory = &*state.memory(url);
            let is_patient =
                |job: &Job<'_>| may_wait && memory.failures.get(&key(job.entry)) < Some(&MAX_PAGE_FAILURES);
            jobs.extend(
                self.new_jobs(&download.feed, memory).into_iter().map(|job| (index, is_patient(&job), job)),
            );
        }
        let outcomes = hosts::map(
            &jobs,
            self.connections,
            |(.., job)| job.url.as_ref(),
            |(_, may_wait, job)| self.judge(job, Some(fetch), *may_wait),
        );

        let mut outcomes = jobs.iter().zip(outcomes).peekable();
        for (index, (url, Download { feed, validators, .. })) in changed.iter().enumerate() {
            let memory = state.memory(url);
            let mut seen = memory.seen();
            while let Some(((.., job), outcome)) = outcomes.next_if(|((feed, ..), _)| *feed == index) {
                if outcome.unfinished {
                    *memory.failures.entry(key(job.entry)).or_default() += 1;
                } else {
                    seen.insert(key(job.entry));
                }
                poll.add(outcome, memory);
            }
            memory.update(&feed.entries, &seen);
            let waiting = feed.entries.iter().filter(|entry| !is_seen(&seen, entry)).count();
            // With entries still waiting, the next poll needs the feed even if it has not changed.
            (memory.etag, memory.last_modified) =
                if waiting == 0 { validators.clone() } else { (None, None) };
            poll.add_feed(feed, memory, waiting);
        }
        state.deliver(&mut poll.items);
        poll
    }

    /// The feeds that have changed, those that an OPML file among `feeds` lists included.
    fn download_all(
        &self,
        fetch: &dyn Fetch,
        feeds: &[Url],
        state: &mut State,
        poll: &mut Poll,
    ) -> Vec<(Url, Download)> {
        let mut distinct = HashSet::default();
        let mut changed = Vec::new();
        let mut urls = feeds.to_vec();
        for may_be_list in [true, false] {
            let new = urls.drain(..).filter(|url| distinct.insert(url.clone()));
            let requests: Vec<_> = new.map(|url| conditional(&url, state.memory(&url))).collect();
            let downloads = hosts::map(
                &requests,
                self.connections,
                |request| Some(&request.url),
                |request| self.download(fetch, request),
            );
            for (Request { url, .. }, download) in requests.into_iter().zip(downloads) {
                match download {
                    Ok(mut download) => {
                        poll.failures.append(&mut download.failures);
                        changed.push((url, download));
                    }
                    Err(Error::ListOfFeeds(list)) if may_be_list => urls.extend(list.follow(fetch)),
                    Err(Error::Fetch(FetchError::NotModified)) => {
                        poll.ratings.push(rating(without_credentials(&url).as_str(), state.memory(&url), 0))
                    }
                    Err(error) => poll.failures.push(Failure::new(&url, error)),
                }
            }
        }
        changed
    }

    /// The newest of the entries that are not yet dealt with, in the feed's order.
    fn new_jobs<'f>(&self, feed: &'f Feed, memory: &Memory) -> Vec<Job<'f>> {
        let seen = memory.seen();
        let mut jobs: Vec<_> =
            Job::all(feed).into_iter().filter(|job| !is_seen(&seen, job.entry)).enumerate().collect();
        jobs.sort_by_key(|(_, job)| Reverse(job.entry.published));
        jobs.truncate(self.max_entries);
        jobs.sort_by_key(|(position, _)| *position);
        jobs.into_iter().map(|(_, job)| job).collect()
    }

    fn download(&self, fetch: &dyn Fetch, request: &Request) -> Result<Download, Error> {
        let mut download = self.download_one(fetch, request)?;
        if download.feed.format == Format::SitemapIndex {
            let mut sitemaps = std::mem::take(&mut download.feed.entries);
            sitemaps.sort_by_key(|sitemap| Reverse(sitemap.published));
            for url in sitemaps
                .iter()
                .filter_map(|sitemap| Url::parse(sitemap.url.as_ref()?).ok())
                .take(MAX_SITEMAPS)
            {
                match self.download_one(fetch, &Request::get(url.clone())) {
                    Ok(part) if part.feed.format == Format::SitemapIndex => {
                        download.failures.push(Failure::new(&url, Error::NotFeed))
                    }
                    Ok(part) => download.feed.entries.extend(part.feed.entries),
                    Err(error) => download.failures.push(Failure::new(&url, error)),
                }
            }
            // An index stays the same while its sitemaps change.
            (download.feed.format, download.validators) = (Format::Sitemap, (None, None));
        }
        Ok(download)
    }

    fn download_one(&self, fetch: &dyn Fetch, request: &Request) -> Result<Download, Error> {
        let mut response = fetch.fetch(request)?;
        response.page.id = without_credentials(&request.url).into();
        response.page.url = Some(without_credentials(response.page.url.as_ref().unwrap_or(&request.url)));
        let feed = Feed::parse(&response.page, self.zone)?;
        Ok(Download { feed, validators: (response.etag, response.last_modified), failures: Vec::new() })
    }
}

fn conditional(url: &Url, memory: &Memory) -> Request {
    let validators = [("If-None-Match", &memory.etag), ("If-Modified-Since", &memory.last_modified)];
    let known = validators.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    known.fold(Request::get(url.clone()), |request, (name, value)| request.with_header(name, value))
}

fn rating(feed: &str, memory: &Memory, waiting: usize) -> Rating {
    Rating {
        feed: feed.into(),
        title: memory.title.clone(),
        judged: memory.judged,
        relevant: memory.relevant,
        waiting,
    }
}

impl Poll {
    fn add(&mut self, outcome: Outcome, memory: &mut Memory) {
        memory.judged += u64::from(!outcome.unfinished);
        memory.relevant += u64::from(outcome.relevant);
        self.pages_fetched += usize::from(outcome.fetched);
        self.items.extend(outcome.item);
        self.failures.extend(outcome.failure);
    }

    fn add_feed(&mut self, feed: &Feed, memory: &mut Memory, waiting: usize) {
        memory.title.clone_from(&feed.title);
        self.ratings.push(rating(&feed.id, memory, waiting));
        self.flaws.extend(feed.flaws.iter().map(|flaw| (feed.id.clone(), flaw.clone())));
    }
}
