//! What an aggregator remembers between polls.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use webmine_core::{Url, without_credentials};
use webmine_learn::file::{self, Format};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::identity::{self, Change, Fingerprint};
use super::job::Job;
use super::{Item, Rating};
use crate::{Entry, Error};

const FORMAT: Format = Format::new("feed state", 2);
/// How many entries that have left a feed are remembered, in case they come back.
const DEPARTED_KEPT: usize = 2000;
/// How many hashes of delivered articles are kept, two for each, in case another feed brings them.
const DELIVERED_KEPT: usize = 100_000;

/// Which entries were seen, and each feed's validators for conditional requests. It holds hashes, and no
/// address or text, and its size is bounded for each feed.
///
/// Save it after you have stored a poll's items: a crash between the two then repeats them, and loses none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    feeds: BTreeMap<u64, FeedState>,
    delivered: VecDeque<u64>,
}

/// What is known of one feed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FeedState {
    pub(super) etag: Option<String>,
    pub(super) last_modified: Option<String>,
    pub(super) title: String,
    /// The entries that are dealt with and that only version 1 has seen, by [`keys_v1`].
    seen_v1: Vec<u64>,
    /// How often the page of each entry that is not yet dealt with has failed, by the entry's key.
    pub(super) failures: BTreeMap<u64, u8>,
    pub(super) judged: u64,
    pub(super) relevant: u64,
    /// The entries that are dealt with, those now in the feed first.
    seen: Vec<Fingerprint>,
    /// It has been a real feed, so a web page in its place is no listing.
    pub(super) is_feed: bool,
}

#[derive(Deserialize)]
struct StateV1 {
    feeds: BTreeMap<u64, FeedStateV1>,
    delivered: VecDeque<u64>,
}

#[derive(Deserialize)]
struct FeedStateV1 {
    etag: Option<String>,
    last_modified: Option<String>,
    title: String,
    seen: Vec<u64>,
    failures: BTreeMap<u64, u8>,
    judged: u64,
    relevant: u64,
}

impl From<StateV1> for State {
    fn from(old: StateV1) -> Self {
        let feeds = old.feeds.into_iter().map(|(key, feed)| (key, feed.into())).collect();
        Self { feeds, delivered: old.delivered }
    }
}

impl From<FeedStateV1> for FeedState {
    fn from(old: FeedStateV1) -> Self {
        let FeedStateV1 { etag, last_modified, title, seen, failures, judged, relevant } = old;
        Self { etag, last_modified, title, seen_v1: seen, failures, judged, relevant, ..Self::default() }
    }
}

/// An entry's id with its link, and with its title.
fn keys_v1(entry: &Entry) -> [u64; 2] {
    let id = xxh3_64(entry.id.as_bytes());
    [entry.url.as_deref().unwrap_or(&entry.title), &entry.title]
        .map(|part| xxh3_64_with_seed(part.as_bytes(), id))
}

fn feed_key(feed: &Url) -> u64 {
    xxh3_64(without_credentials(feed).as_str().as_bytes())
}

impl State {
    /// Writes it to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }

    /// Reads it from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = std::fs::read(&path).map_err(file::Error::Io).and_then(|bytes| Self::decode(&bytes));
        Ok(read.map_err(|error| error.at(path.as_ref()))?)
    }

    /// The bytes that [`save`](Self::save) writes, for a store of your own.
    ///
    /// # Errors
    /// If it cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.encode(self)?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// If the bytes are damaged, or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::decode(bytes)?)
    }

    fn decode(bytes: &[u8]) -> Result<Self, file::Error> {
        let state: Self = FORMAT.decode_or(bytes, |older| Ok(older.decode::<StateV1>()?.into()))?;
        // No polling could have reached such counts, and a poll would overflow them.
        let is_sound = state.feeds.values().all(|known| known.judged.max(known.relevant) < u64::MAX / 2);
        if is_sound { Ok(state) } else { Err(file::Error::Damaged("its counts are out of range".into())) }
    }

    /// What is known of one feed, as a state of its own, so that feeds can be polled and saved one by one.
    #[must_use]
    pub fn of_feed(&self, feed: &Url) -> Self {
        let key = feed_key(feed);
        let mut own = Self::default();
        if let Some(known) = self.feeds.get(&key) {
            own.feeds.insert(key, known.clone());
        }
        own
    }

    pub(super) fn feed_mut(&mut self, feed: &Url) -> &mut FeedState {
        self.feeds.entry(feed_key(feed)).or_default()
    }

    pub(super) fn saved_feed_mut(&mut self, id: &str) -> &mut FeedState {
        self.feeds.entry(xxh3_64(id.as_bytes())).or_default()
    }

    /// Keeps the items that no feed has delivered before, and notes them as delivered. A poll does this
    /// itself; call it for the items of [`Aggregator::read`](super::Aggregator::read).
    pub fn deliver(&mut self, items: &mut Vec<Item>) {
        if items.is_empty() {
            return;
        }
        let mut known: HashSet<u64> = self.delivered.iter().copied().collect();
        items.retain(|Item { article, edited, .. }| {
            let headline = xxh3_64(format!("{}\n{}", article.id, article.title).as_bytes());
            let version = xxh3_64_with_seed(article.text.as_bytes(), headline);
            let is_new = !known.contains(if *edited { &version } else { &headline });
            if is_new {
                known.extend([headline, version]);
                self.delivered.extend([headline, version]);
            }
            is_new
        });
        self.delivered.drain(..self.delivered.len().saturating_sub(DELIVERED_KEPT));
    }
}

/// A feed's entries beside what was remembered of them. Each vector follows the feed's order.
pub(super) struct Comparison {
    pub(super) fingerprints: Vec<Fingerprint>,
    changes: Vec<Change>,
    /// Whether the entry needs nothing more.
    pub(super) is_done: Vec<bool>,
}

impl Comparison {
    pub(super) fn is_edited(&self, index: usize) -> bool {
        matches!(self.changes[index], Change::Edited(_))
    }
}

impl FeedState {
    /// For after a failure: some servers fail on their own validators.
    pub(super) fn forget_validators(&mut self) {
        self.etag = None;
        self.last_modified = None;
    }

    /// The feed's rating, with this many entries `waiting`.
    pub(super) fn rating(&self, feed: &str, url: Option<&Url>, waiting: usize) -> Rating {
        Rating {
            feed: feed.into(),
            url: url.map(without_credentials),
            title: self.title.clone(),
            judged: self.judged,
            relevant: self.relevant,
            waiting,
        }
    }

    pub(super) fn compare(&self, jobs: &[Job<'_>]) -> Comparison {
        let mut fingerprints: Vec<_> = jobs.iter().map(Fingerprint::of).collect();
        let changes = identity::compare(jobs, &mut fingerprints, &self.seen);
        let seen_v1: HashSet<u64> = self.seen_v1.iter().copied().collect();
        let is_done = |(job, change): (&Job<'_>, &Change)| match change {
            Change::Same(_) => true,
            Change::Edited(_) => false,
            Change::New => keys_v1(job.entry).iter().any(|key| seen_v1.contains(key)),
        };
        let is_done = jobs.iter().zip(&changes).map(is_done).collect();
        Comparison { fingerprints, changes, is_done }
    }

    /// Remembers the entries that are done. The others will be new, or edited, at the next poll too.
    pub(super) fn update(&mut self, jobs: &[Job<'_>], comparison: Comparison) {
        let mut earlier: Vec<_> = std::mem::take(&mut self.seen).into_iter().map(Some).collect();
        let mut waiting = HashSet::default();
        for (index, fingerprint) in comparison.fingerprints.into_iter().enumerate() {
            let old = match comparison.changes[index] {
                Change::Same(position) | Change::Edited(position) => earlier[position].take(),
                Change::New => None,
            };
            if comparison.is_done[index] {
                self.seen.push(fingerprint);
            } else {
                waiting.insert(fingerprint.key);
                self.seen.extend(old);
            }
        }
        self.seen.extend(earlier.into_iter().flatten().take(DEPARTED_KEPT));
        self.failures.retain(|key, _| waiting.contains(key));
        if !self.seen_v1.is_empty() {
            let present: HashSet<u64> = jobs.iter().flat_map(|job| keys_v1(job.entry)).collect();
            self.seen_v1.retain(|key| !present.contains(key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_counts_are_refused() {
        for (judged, relevant, opens) in [(5, 2, true), (u64::MAX, 0, false), (0, u64::MAX, false)] {
            let feeds = [(1, FeedState { judged, relevant, ..FeedState::default() })].into();
            let bytes = State { feeds, ..State::default() }.to_bytes().unwrap();
            assert_eq!(State::from_bytes(&bytes).is_ok(), opens);
        }
    }
}
