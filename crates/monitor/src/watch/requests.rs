//! Which feeds and pages each host is asked for next.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;
use webmine_core::Url;
use webmine_rss::{State, public_name};

use super::context::Context;
use super::keys::Keys;
use super::workers::{LiveFeed, Workers};
use crate::store::{Store, StoreError};

/// How many feeds or pages a host's thread is given at a time.
const BATCH: usize = 50;

#[derive(Default)]
pub(super) struct Requests {
    /// The feeds that wait for their host's thread. One that a poll leaves here keeps its turn in the next.
    due_feeds: BTreeMap<String, VecDeque<LiveFeed>>,
    /// The state of all feeds as version 1 of the store kept it, read on first use.
    shared_state: Option<State>,
    /// The feeds that have yet to answer. One of them may be a list that names further feeds.
    unanswered: HashSet<Url>,
    keys: Keys,
    this_poll: ThisPoll,
}

#[derive(Default)]
struct ThisPoll {
    feeds: HashSet<Url>,
    /// Whether a feed has failed that may be a list of others.
    lacks_a_list: bool,
    tried_pages: HashSet<i64>,
    unreachable_hosts: HashSet<String>,
    /// The hosts that have no page left to try.
    finished_hosts: HashSet<String>,
}

impl Requests {
    pub fn begin_poll(&mut self) {
        self.this_poll = ThisPoll::default();
    }

    /// Queues a feed. Returns `false` if this poll has it already.
    pub fn add_feed(&mut self, feed: LiveFeed) -> bool {
        if !self.this_poll.feeds.insert(feed.url.clone()) {
            return false;
        }
        self.keys.add(&feed.url);
        self.unanswered.insert(feed.url.clone());
        let queue = self.due_feeds.entry(feed.url.host_str().unwrap_or_default().into()).or_default();
        if !queue.iter().any(|queued| queued.url == feed.url) {
            queue.push_back(feed);
        }
        true
    }

    /// Notes that a feed has answered. With that, any host may have further pages to try.
    pub fn note_answer(&mut self, feed: &Url, has_entries: bool) {
        self.unanswered.remove(feed);
        if has_entries || self.unanswered.is_empty() {
            self.this_poll.finished_hosts.clear();
        }
    }

    /// Notes that a feed which may be a list could not be read, so this poll does not know all feeds.
    pub fn note_missing_list(&mut self) {
        self.this_poll.lacks_a_list = true;
    }

    /// A page is tried once in a poll.
    pub fn note_tried(&mut self, page: i64) {
        self.this_poll.tried_pages.insert(page);
    }

    /// The host's pages are left for the next poll.
    pub fn note_unreachable(&mut self, host: String) {
        self.this_poll.unreachable_hosts.insert(host);
    }

    /// Gives each free host a batch of its feeds.
    pub fn start_feeds(&mut self, store: &Store, workers: &mut Workers) -> Result<(), StoreError> {
        for (host, queue) in &mut self.due_feeds {
            if !workers.can_ask(host) {
                continue;
            }
            let mut batch = Vec::new();
            for feed in queue.drain(..queue.len().min(BATCH)) {
                let state = feed_state(store, &feed.url, &mut self.shared_state)?;
                batch.push((feed, state));
            }
            workers.read_feeds(host, batch)?;
        }
        self.due_feeds.retain(|_, queue| !queue.is_empty());
        Ok(())
    }

    /// Gives each free host a batch of its queued pages.
    pub fn start_pages(&mut self, context: Context<'_>, workers: &mut Workers) -> Result<(), StoreError> {
        let poll = &mut self.this_poll;
        for host in context.store.hosts_with_pages()? {
            if !workers.can_ask(&host)
                || poll.unreachable_hosts.contains(&host)
                || poll.finished_hosts.contains(&host)
            {
                continue;
            }
            // The page of an unknown feed waits, since a list may yet name that feed and so give its key.
            let knows_all_feeds = self.unanswered.is_empty() && !poll.lacks_a_list;
            let is_wanted = |number, feed: &str| {
                !poll.tried_pages.contains(&number) && (knows_all_feeds || self.keys.has(feed))
            };
            let mut pages = context.store.due_pages(&host, context.now, BATCH, is_wanted)?;
            for page in &mut pages {
                self.keys.restore(page);
            }
            if pages.is_empty() {
                poll.finished_hosts.insert(host);
            } else {
                workers.read_pages(&host, pages)?;
            }
        }
        Ok(())
    }
}

/// A feed's own state, or before its first poll, its part of the `shared` one.
fn feed_state(store: &Store, feed: &Url, shared: &mut Option<State>) -> Result<State, StoreError> {
    if let Some(state) = store.feed_state(&public_name(feed.as_str()))? {
        return Ok(state);
    }
    let shared = match shared {
        Some(shared) => shared,
        None => shared.insert(store.shared_state()?),
    };
    Ok(shared.of_feed(feed))
}
