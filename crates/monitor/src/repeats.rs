//! The one rule for ids that repeat, and for an entry that several feeds bring.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_core::Time;
use webmine_source::Ids;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::Record;

/// Feeds date one entry by their own clocks, but a daily bulletin at one link is further apart than this.
const SAME_ENTRY_SECONDS: i64 = 12 * 3600;

/// What tells whether two records are one entry of a feed.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry {
    link_and_title: u128,
    feed: u64,
    text: u64,
    published: Option<Time>,
}

impl Entry {
    /// `None` unless a feed brought the record, with a link.
    pub fn of(Record { article, feed, .. }: &Record) -> Option<Self> {
        let (feed, url) = feed.as_ref().zip(article.url.as_ref())?;
        Some(Self {
            link_and_title: xxh3_128(format!("{url}\n{}", article.title).as_bytes()),
            feed: xxh3_64(feed.as_bytes()),
            text: xxh3_64(article.text.as_bytes()),
            published: article.published,
        })
    }

    fn is_dated_as(&self, other: &Self) -> bool {
        match self.published.zip(other.published) {
            _ if self.feed == other.feed => {
                let has_clock = self.published.is_some_and(|time| !time.is_bare_date());
                self.published == other.published && (has_clock || self.text == other.text)
            }
            Some((a, b)) if a.is_bare_date() || b.is_bare_date() => a.date() == b.date(),
            Some((a, b)) => (a.timestamp() - b.timestamp()).abs() < SAME_ENTRY_SECONDS,
            None => true,
        }
    }
}

/// The records so far, in input order.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    ids: Ids,
    entries: HashMap<u128, Vec<Entry>>,
}

impl Seen {
    /// The id under which a record goes on: its own, or `id#2` and so on. `None` for an entry that has come
    /// before, which is no reprint of itself.
    pub fn admit(&mut self, id: &str, entry: Option<Entry>) -> Option<String> {
        if let Some(entry) = entry {
            let earlier = self.entries.entry(entry.link_and_title).or_default();
            if earlier.iter().any(|other| other.is_dated_as(&entry)) {
                return None;
            }
            earlier.push(entry);
        }
        Some(self.ids.claim(id.to_owned()))
    }

    /// As [`admit`](Self::admit), and gives the record that id.
    pub fn admit_record(&mut self, record: &mut Record) -> bool {
        let Some(id) = self.admit(&record.article.id, Entry::of(record)) else { return false };
        record.rename(id);
        true
    }
}
