//! Polling feeds for the articles that are on a topic.

mod discover;
mod download;
mod hosts;
mod identity;
mod judge;
mod pages;
mod skim;
mod state;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use webmine_core::{Article, Fetch, FetchError, Url, Zone, without_credentials};
use webmine_density::Extractor;
use webmine_text::{Segment, Segmenter};

pub use self::discover::Discovery;
use self::download::Download;
use self::judge::{Job, Outcome};
pub use self::judge::{Method, PageLink};
use self::pages::Leads;
pub use self::skim::{Completion, Skim, Teaser};
pub use self::state::State;
use self::state::{Comparison, Memory};
use crate::{Error, Feed, Format, Topic, public_name};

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
    outlets: HashMap<String, String>,
    keep_all: bool,
    max_entries: usize,
    connections: usize,
}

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
    /// The feed's [id](Feed::id).
    pub feed: String,
    /// The names of the topics that it is on.
    pub topics: Vec<String>,
    /// Whether it is a later version of an entry that an earlier poll saw.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    #[serde(skip)]
    leads: Leads,
}

/// How much of a feed is on the topics, over all polls.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The feed's [id](Feed::id).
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
    /// How many entries wait for a later poll, being over [`Aggregator::max_entries`] or unreachable.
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
    fn of_feed(url: &Url, error: Error) -> Self {
        Self { url: public_name(url.as_str()), error }
    }

    fn of_page(article: &Article, error: Error) -> Self {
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

/// An entry that a poll will judge.
struct Task<'j> {
    /// The position of its feed in the poll, and its own in the feed.
    feed: usize,
    entry: usize,
    job: &'j Job<'j>,
    issue: Option<u32>,
    may_wait: bool,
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

    /// The name that was given to the outlet of the feed of this [id](Feed::id).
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

    /// Judges every entry of a feed that is at hand. With no `fetch`, only on what the feed says.
    pub fn read(&self, feed: &Feed, fetch: Option<&dyn Fetch>) -> Poll {
        let named = self.outlet_of(&feed.id).map(|name| Feed { outlet: Some(name.into()), ..feed.clone() });
        let jobs = Job::all(named.as_ref().unwrap_or(feed));
        let outcomes = hosts::map(
            &jobs,
            self.connections,
            |job| fetch.and(job.url.as_ref()),
            |job| self.judge(job, None, fetch, false),
        );
        let (mut poll, mut memory) = (Poll::default(), Memory::default());
        outcomes.into_iter().for_each(|outcome| poll.add(outcome, &mut memory));
        poll.add_feed(feed, None, &mut memory, 0);
        State::default().deliver(&mut poll.items);
        poll
    }

    /// Asks each feed, listing page or OPML file for what is new since `state`, and brings `state` up to date.
    pub fn poll(&self, fetch: &dyn Fetch, feeds: &[Url], state: &mut State) -> Poll {
        self.poll_once(fetch, feeds, state, false)
    }

    /// In a sample the limit is on entries, with or without a page, and none waits for its page.
    fn poll_once(&self, fetch: &dyn Fetch, feeds: &[Url], state: &mut State, is_sample: bool) -> Poll {
        let mut poll = Poll::default();
        let changed = self.download_all(fetch, feeds, state, &mut poll);

        let jobs: Vec<_> = changed.iter().map(|(_, download)| Job::all(&download.feed)).collect();
        let (mut comparisons, mut tasks) = (Vec::new(), Vec::new());
        for (feed, ((url, _), jobs)) in changed.iter().zip(&jobs).enumerate() {
            let memory = state.memory(url);
            let comparison = memory.compare(jobs);
            for entry in self.due(jobs, &comparison, is_sample) {
                let print = &comparison.prints[entry];
                let may_wait = !is_sample && memory.failures.get(&print.key) < Some(&MAX_PAGE_FAILURES);
                tasks.push(Task { feed, entry, job: &jobs[entry], issue: print.issue, may_wait });
            }
            comparisons.push(comparison);
        }
        let outcomes = hosts::map(
            &tasks,
            self.connections,
            |task| task.job.url.as_ref(),
            |task| self.judge(task.job, task.issue, Some(fetch), task.may_wait),
        );

        let mut outcomes = tasks.iter().zip(outcomes).peekable();
        for (feed, ((url, download), mut comparison)) in changed.iter().zip(comparisons).enumerate() {
            let memory = state.memory(url);
            while let Some((task, mut outcome)) = outcomes.next_if(|(task, _)| task.feed == feed) {
                comparison.is_done[task.entry] = !outcome.unfinished;
                if outcome.unfinished {
                    *memory.failures.entry(comparison.prints[task.entry].key).or_default() += 1;
                }
                if let Some(item) = &mut outcome.item {
                    item.edited = comparison.is_edited(task.entry);
                }
                poll.add(outcome, memory);
            }
            let waiting = comparison.is_done.iter().filter(|is_done| !**is_done).count();
            memory.update(&jobs[feed], comparison);
            download.remember(memory, waiting);
            poll.add_feed(&download.feed, Some(url), memory, waiting);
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
            let requests: Vec<_> = new.map(|url| (state.memory(&url).clone(), url)).collect();
            let downloads = hosts::map(
                &requests,
                self.connections,
                |(_, url)| Some(url),
                |(memory, url)| self.download(fetch, url, memory),
            );
            for ((_, url), download) in requests.into_iter().zip(downloads) {
                match download {
                    Ok(mut download) => {
                        poll.failures.append(&mut download.failures);
                        changed.push((url, download));
                    }
                    Err(Error::ListOfFeeds(list)) if may_be_list => urls.extend(list.follow(fetch)),
                    Err(Error::Fetch(FetchError::NotModified)) => poll.ratings.push(rating(
                        &public_name(url.as_str()),
                        Some(&url),
                        state.memory(&url),
                        0,
                    )),
                    Err(error) => {
                        state.memory(&url).forget_validators();
                        poll.failures.push(Failure::of_feed(&url, error));
                    }
                }
            }
        }
        changed
    }

    /// The positions of the entries that this poll deals with.
    fn due(&self, jobs: &[Job<'_>], comparison: &Comparison, is_sample: bool) -> Vec<usize> {
        let new = (0..jobs.len()).filter(|&entry| !comparison.is_done[entry]);
        let (mut limited, mut due): (Vec<_>, Vec<_>) =
            new.partition(|&entry| is_sample || self.needs_page(&jobs[entry]));
        // A sitemap lists its newest last.
        if jobs.first().is_some_and(|job| job.feed.format == Format::Sitemap) {
            limited.reverse();
        }
        limited.sort_by_key(|&entry| Reverse(jobs[entry].entry.published));
        due.extend(limited.into_iter().take(self.max_entries));
        due.sort_unstable();
        due
    }
}

fn rating(feed: &str, url: Option<&Url>, memory: &Memory, waiting: usize) -> Rating {
    Rating {
        feed: feed.into(),
        url: url.map(without_credentials),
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

    fn add_feed(&mut self, feed: &Feed, url: Option<&Url>, memory: &mut Memory, waiting: usize) {
        memory.title.clone_from(&feed.title);
        self.ratings.push(rating(&feed.id, url, memory, waiting));
        self.flaws.extend(feed.flaws.iter().map(|flaw| (feed.id.clone(), flaw.clone())));
    }
}
