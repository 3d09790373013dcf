//! What an aggregator remembers between polls.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use webmine_core::{Url, without_credentials};
use webmine_learn::file::{self, Format};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Entry, Error};

const FORMAT: Format = Format::new("feed state", 1);
/// How many entries that have left a feed are remembered, in case they come back.
const DEPARTED_KEPT: usize = 2000;
/// How many delivered articles are remembered, in case another feed brings them.
const DELIVERED_KEPT: usize = 50_000;

/// Which entries were seen, and each feed's validators for conditional requests. It holds hashes, and no
/// address or text, and its size is bounded for each feed.
///
/// Save it after you have stored a poll's items: a crash between the two then repeats them, and loses none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    feeds: BTreeMap<u64, Memory>,
    delivered: VecDeque<u64>,
}

/// What is known of one feed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Memory {
    pub(super) etag: Option<String>,
    pub(super) last_modified: Option<String>,
    pub(super) title: String,
    /// The entries that are dealt with, those now in the feed first.
    seen: Vec<u64>,
    /// How often the page of each entry that is not yet dealt with has failed.
    pub(super) failures: BTreeMap<u64, u8>,
    pub(super) judged: u64,
    pub(super) relevant: u64,
}

/// An entry's id with its link, and with its title. Either may change while the entry stays the same, but a
/// feed that changes both is using the id again.
pub(super) fn keys(entry: &Entry) -> [u64; 2] {
    let id = xxh3_64(entry.id.as_bytes());
    [entry.url.as_deref().unwrap_or(&entry.title), &entry.title]
        .map(|part| xxh3_64_with_seed(part.as_bytes(), id))
}

pub(super) fn key(entry: &Entry) -> u64 {
    keys(entry)[1]
}

pub(super) fn is_seen(seen: &HashSet<u64>, entry: &Entry) -> bool {
    keys(entry).iter().any(|key| seen.contains(key))
}

impl State {
    /// Writes it to a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }

    /// Reads it from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(FORMAT.load::<Self>(&path)?.checked().map_err(|error| error.at(path.as_ref()))?)
    }

    /// The bytes that [`save`](Self::save) writes, for a store of your own.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.encode(self)?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(FORMAT.decode::<Self>(bytes)?.checked()?)
    }

    /// Refuses counts that no polling could have reached, and that a poll would overflow.
    fn checked(self) -> Result<Self, file::Error> {
        let is_sound = self.feeds.values().all(|memory| memory.judged.max(memory.relevant) < u64::MAX / 2);
        if is_sound { Ok(self) } else { Err(file::Error::Damaged("its counts are out of range".into())) }
    }

    pub(super) fn memory(&mut self, feed: &Url) -> &mut Memory {
        self.feeds.entry(xxh3_64(without_credentials(feed).as_str().as_bytes())).or_default()
    }

    /// Keeps the items that no feed has delivered before, and notes them as delivered. A poll does this
    /// itself; call it for the items of [`Aggregator::read`](super::Aggregator::read).
    pub fn deliver(&mut self, items: &mut Vec<super::Item>) {
        if items.is_empty() {
            return;
        }
        let mut known: HashSet<u64> = self.delivered.iter().copied().collect();
        items.retain(|item| {
            let key = xxh3_64(format!("{}\n{}", item.article.id, item.article.title).as_bytes());
            known.insert(key).then(|| self.delivered.push_back(key)).is_some()
        });
        self.delivered.drain(..self.delivered.len().saturating_sub(DELIVERED_KEPT));
    }
}

impl Memory {
    pub(super) fn seen(&self) -> HashSet<u64> {
        self.seen.iter().copied().collect()
    }

    /// Notes that, of the entries now in the feed, those in `seen` are dealt with.
    pub(super) fn update(&mut self, entries: &[Entry], seen: &HashSet<u64>) {
        let present: HashSet<u64> = entries.iter().flat_map(keys).collect();
        let departed = self.seen.iter().copied().filter(|key| !present.contains(key)).take(2 * DEPARTED_KEPT);
        self.seen =
            entries.iter().filter(|entry| is_seen(seen, entry)).flat_map(keys).chain(departed).collect();
        self.failures.retain(|key, _| present.contains(key) && !seen.contains(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_counts_are_refused() {
        for (judged, relevant, opens) in [(5, 2, true), (u64::MAX, 0, false), (0, u64::MAX, false)] {
            let feeds = [(1, Memory { judged, relevant, ..Memory::default() })].into();
            let bytes = State { feeds, ..State::default() }.to_bytes().unwrap();
            assert_eq!(State::from_bytes(&bytes).is_ok(), opens);
        }
    }
}
