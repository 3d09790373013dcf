//! Whether an entry is one that was seen before, an edit of one, or new.
//!
//! No single field says so. Feeds lack guids, change them at every poll and use them again; a bulletin keeps
//! its link and title from day to day; a correction changes its title, text and date.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_core::{Time, Url, without_tracking};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::judge::Job;
use crate::Format;

/// Other content at the same link, dated this much later, is the next issue and no correction.
const NEXT_ISSUE_SECONDS: i64 = 12 * 3600;
/// A teaser that returns with a date this much later may lead to another page.
const REDATED_SECONDS: i64 = 50 * 60;
const SHINGLE_CHARS: usize = 4;
/// How many of the 16 MinHash values two versions of one text share at least.
const SIMILAR: usize = 6;

/// What is remembered of an entry: hashes, which are 0 for what it lacks, and times.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// Names the entry through all its edits.
    pub(super) key: u64,
    /// Tells it from the earlier entries that had its link or id.
    pub(super) issue: Option<u32>,
    guid: u64,
    link: u64,
    title: u64,
    text: u64,
    published: Option<i64>,
    updated: Option<i64>,
    minhash: [u8; 16],
}

/// How an entry stands to those seen before, which are given by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Same(usize),
    Edited(usize),
    New,
}

impl Fingerprint {
    pub(super) fn of(job: &Job<'_>) -> Self {
        let (entry, text) = (job.entry, &job.article.text);
        let link = entry.url.as_deref().map_or(0, address_hash);
        let guid = if entry.has_guid { address_hash(&entry.id) } else { 0 };
        let mut print = Self {
            key: 0,
            issue: None,
            guid: if guid == link { 0 } else { guid },
            link,
            title: xxh3_64(entry.title.as_bytes()),
            text: xxh3_64(text.as_bytes()),
            published: entry.published.map(Time::timestamp),
            updated: entry.updated.map(Time::timestamp),
            minhash: minhash(&entry.title, text),
        };
        let parts = [print.guid, print.link, print.content(), print.published.unwrap_or(0) as u64];
        print.key =
            xxh3_64_with_seed(parts.map(u64::to_le_bytes).as_flattened(), xxh3_64(job.feed.id.as_bytes()));
        print
    }

    fn content(&self) -> u64 {
        self.title.rotate_left(1) ^ self.text
    }

    fn seconds_after(&self, other: &Self) -> i64 {
        self.published.zip(other.published).map_or(0, |(own, other)| own.saturating_sub(other))
    }

    fn has_guid_of(&self, other: &Self) -> bool {
        self.guid != 0 && self.guid == other.guid
    }

    fn is_similar(&self, other: &Self) -> bool {
        self.minhash.iter().zip(other.minhash).filter(|(a, b)| **a != 0 && **a == *b).count() >= SIMILAR
    }

    /// Whether this, with other content, is a later version of `old`.
    fn is_edit_of(&self, old: &Self, job: &Job<'_>) -> bool {
        let is_next_issue = self.seconds_after(old) >= NEXT_ISSUE_SECONDS;
        let is_exact = job.entry.published.is_some_and(|time| !time.is_bare_date());
        let same_time = is_exact && self.published == old.published;
        if self.has_guid_of(old) {
            let same_page = self.link != 0 && self.link == old.link;
            self.is_similar(old) || !is_next_issue && (same_page || self.title == old.title)
        } else if self.link != old.link {
            false
        } else if job.url.is_none() || self.guid != 0 && old.guid != 0 {
            same_time && self.is_similar(old) && (self.guid == 0 || self.title == old.title)
        } else {
            // A bare headline says too little to tell, and is more often reworded than replaced.
            let is_headline = job.article.text.is_empty() && self.seconds_after(old) == 0;
            !is_next_issue && (same_time || is_headline || self.is_similar(old))
        }
    }
}

/// Matches a feed's entries with those `seen` before, the most recent first. Each is matched once.
pub(super) fn compare(jobs: &[Job<'_>], prints: &mut [Fingerprint], seen: &[Fingerprint]) -> Vec<Change> {
    let mut changes = vec![Change::New; prints.len()];
    let mut taken = vec![false; seen.len()];
    let mut pass = |key: &dyn Fn(&Fingerprint) -> Option<[u64; 3]>,
                    decide: &dyn Fn(usize, usize) -> Option<Change>| {
        let mut waiting: HashMap<[u64; 3], Vec<usize>> = HashMap::default();
        for (position, old) in seen.iter().enumerate().rev().filter(|(position, _)| !taken[*position]) {
            if let Some(key) = key(old) {
                waiting.entry(key).or_default().push(position);
            }
        }
        for (index, change) in changes.iter_mut().enumerate().filter(|(_, change)| **change == Change::New) {
            let Some(candidates) = key(&prints[index]).and_then(|key| waiting.get_mut(&key)) else {
                continue;
            };
            if let Some(&position) = candidates.last()
                && let Some(found) = decide(index, position)
            {
                (*change, taken[position]) = (found, true);
                candidates.pop();
            }
        }
    };
    let time = |print: &Fingerprint| print.published.unwrap_or(0) as u64;
    let same = |_, position| Some(Change::Same(position));
    let edit = |index: usize, position| {
        prints[index].is_edit_of(&seen[position], &jobs[index]).then_some(Change::Edited(position))
    };
    pass(&|print| Some([print.link, print.content(), time(print)]), &same);
    pass(&|print| (print.guid != 0).then_some([print.guid, print.content(), 0]), &same);
    pass(&|print| Some([print.link, print.content(), 0]), &same);
    pass(&|print| (print.guid != 0).then_some([print.guid, 0, 0]), &edit);
    pass(&|print| Some([print.link, time(print), 0]), &edit);
    pass(&|print| (print.link != 0).then_some([print.link, 0, 0]), &edit);

    heed_new_dates(jobs, prints, seen, &mut changes);
    name_entries(prints, seen, &changes);
    changes
}

/// A teaser that is unchanged but for its date has a changed page, unless the feed dates all its entries anew.
fn heed_new_dates(jobs: &[Job<'_>], prints: &[Fingerprint], seen: &[Fingerprint], changes: &mut [Change]) {
    let unchanged = |(index, change): (usize, &Change)| match *change {
        Change::Same(position) => Some((index, position)),
        _ => None,
    };
    let unchanged: Vec<_> = changes.iter().enumerate().filter_map(unchanged).collect();
    let is_redated = |&(index, position): &(usize, usize)| {
        (prints[index].published, prints[index].updated) != (seen[position].published, seen[position].updated)
    };
    let redated: Vec<_> = unchanged.iter().copied().filter(is_redated).collect();
    if redated.len() > 2 && redated.len() * 2 > unchanged.len() {
        return;
    }
    for (index, position) in redated {
        let (job, print, old) = (&jobs[index], &prints[index], &seen[position]);
        let is_later = print.seconds_after(old) >= REDATED_SECONDS && print.published != print.updated;
        if is_later && !print.has_guid_of(old) && !job.is_whole && job.feed.format != Format::Sitemap {
            changes[index] = Change::New;
        } else if job.url.is_some() && !job.is_whole && (is_later || print.updated > old.updated) {
            changes[index] = Change::Edited(position);
        }
    }
}

/// A known entry keeps its key. A new one whose link, guid or dated title is taken gets an issue number.
fn name_entries(prints: &mut [Fingerprint], seen: &[Fingerprint], changes: &[Change]) {
    let name = |print: &Fingerprint| match (print.link, print.guid) {
        (0, 0) => print.title ^ print.published.unwrap_or(0) as u64,
        (0, guid) => guid,
        (link, _) => link,
    };
    let mut names: foldhash::HashSet<u64> = seen.iter().map(name).collect();
    for (print, change) in prints.iter_mut().zip(changes) {
        match *change {
            Change::Same(position) | Change::Edited(position) => {
                (print.key, print.issue) = (seen[position].key, seen[position].issue);
            }
            Change::New if !names.insert(name(print)) => {
                // It leaves the feed out, so that two feeds give one issue one id.
                print.issue = Some((print.content() ^ print.published.unwrap_or(0) as u64) as u32);
            }
            Change::New => {}
        }
    }
}

fn address_hash(text: &str) -> u64 {
    let url = Url::parse(text).ok().filter(Url::has_host).map(|url| without_tracking(&url));
    xxh3_64(url.as_ref().map_or(text, |url| &url[url::Position::BeforeHost..]).as_bytes())
}

/// One-permutation MinHash of the shingles, a byte for each bucket; 0 for an empty one.
fn minhash(title: &str, text: &str) -> [u8; 16] {
    let mut least = [u64::MAX; 16];
    for part in [title, text] {
        let starts = || part.char_indices().map(|(at, _)| at).chain([part.len()]);
        for (start, end) in starts().zip(starts().skip(SHINGLE_CHARS)) {
            let hash = xxh3_64(&part.as_bytes()[start..end]);
            let bucket = &mut least[hash as usize % 16];
            *bucket = hash.min(*bucket);
        }
    }
    least.map(|hash| if hash == u64::MAX { 0 } else { ((hash >> 8) as u8).max(1) })
}
