//! Whether an entry is one that was seen before, an edit of one, or new.
//!
//! No single field says so. Feeds lack guids, change them at every poll and use them again; a bulletin keeps
//! its link and title from day to day; a correction changes its title, text and date.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use webmine_core::{Sessions, Time, Url, without_tracking};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::job::Job;
use crate::Format;

/// Other content at the same link, dated this much later, is the next issue and no correction.
const NEXT_ISSUE_SECONDS: i64 = 12 * 3600;
/// A teaser that returns with a date this much later may lead to another page.
const REDATED_SECONDS: i64 = 50 * 60;
const SHINGLE_CHARS: usize = 4;
const MINHASH_VALUES: usize = 16;
/// How many of them two versions of one text share at least.
const MIN_SHARED_VALUES: usize = 6;
/// Up to this many entries with a new date are no sign that the feed dates all its entries anew.
const FEW_REDATED: usize = 2;

/// What is remembered of an entry: hashes, which are 0 for what it lacks, and times.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// Names the entry through all its edits.
    pub(super) key: u64,
    /// Tells it from the earlier entries that had its link or id.
    pub(super) issue: Option<u32>,
    guid: u64,
    link: u64,
    /// The link as it would be hashed if the feed's `sid`s were read the other way, as sessions or as stories' ids; or 0.
    /// That reading may change from one poll to the next, and version 1 of the state knew only sessions.
    #[serde(skip)]
    other_link: u64,
    title: u64,
    text: u64,
    published: Option<i64>,
    updated: Option<i64>,
    minhash: [u8; MINHASH_VALUES],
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
        let keeps_sid = job.sessions.names_stories();
        let link_hash = |keeps_sid| entry.url.as_deref().map_or(0, |link| address_hash(link, keeps_sid));
        let link = link_hash(keeps_sid);
        let other_link = Some(link_hash(!keeps_sid)).filter(|&other| other != link).unwrap_or(0);
        let guid = if entry.has_guid { address_hash(&entry.id, keeps_sid) } else { 0 };
        let mut fingerprint = Self {
            key: 0,
            issue: None,
            guid: if guid == link { 0 } else { guid },
            link,
            other_link,
            title: xxh3_64(entry.title.as_bytes()),
            text: xxh3_64(text.as_bytes()),
            published: entry.published.map(Time::timestamp),
            updated: entry.updated.map(Time::timestamp),
            minhash: minhash(&entry.title, text),
        };
        let parts = [fingerprint.guid, fingerprint.link, fingerprint.content(), fingerprint.time_bits()];
        fingerprint.key =
            xxh3_64_with_seed(parts.map(u64::to_le_bytes).as_flattened(), xxh3_64(job.feed.id.as_bytes()));
        fingerprint
    }

    fn content(&self) -> u64 {
        self.title.rotate_left(1) ^ self.text
    }

    fn time_bits(&self) -> u64 {
        self.published.unwrap_or(0) as u64
    }

    /// What its article's id is made from.
    fn name(&self) -> u64 {
        if self.link != 0 {
            self.link
        } else if self.guid != 0 {
            self.guid
        } else {
            self.title ^ self.time_bits()
        }
    }

    fn seconds_after(&self, other: &Self) -> i64 {
        self.published.zip(other.published).map_or(0, |(own, other)| own.saturating_sub(other))
    }

    fn has_guid_of(&self, other: &Self) -> bool {
        self.guid != 0 && self.guid == other.guid
    }

    fn is_similar(&self, other: &Self) -> bool {
        self.minhash.iter().zip(other.minhash).filter(|(a, b)| **a != 0 && **a == *b).count()
            >= MIN_SHARED_VALUES
    }

    /// Whether this, with other content, is a later version of `old`.
    fn is_edit_of(&self, old: &Self, job: &Job<'_>) -> bool {
        let is_next_issue = self.seconds_after(old) >= NEXT_ISSUE_SECONDS;
        let is_exact = job.entry.published.is_some_and(|time| !time.is_bare_date());
        let same_time = is_exact && self.published == old.published;
        if self.has_guid_of(old) {
            let same_page = self.link != 0 && self.link == old.link;
            self.is_similar(old) || (!is_next_issue && (same_page || self.title == old.title))
        } else if self.link != old.link {
            false
        } else if job.url.is_none() || (self.guid != 0 && old.guid != 0) {
            // The link is not the entry's own, or the guids differ, so only a close likeness counts.
            same_time && self.is_similar(old) && (self.guid == 0 || self.title == old.title)
        } else {
            // A bare headline says too little to tell, and is more often reworded than replaced.
            let is_headline = job.article.text.is_empty() && self.seconds_after(old) == 0;
            !is_next_issue && (same_time || is_headline || self.is_similar(old))
        }
    }
}

/// What an entry must have in common with one seen before to be matched with it.
#[derive(Clone, Copy)]
enum Rule {
    LinkContentAndTime,
    GuidAndContent,
    LinkAndContent,
    OtherLinkAndContent,
    Guid,
    LinkAndTime,
    Link,
}

impl Rule {
    /// The surest first.
    const IN_ORDER: [Self; 7] = [
        Self::LinkContentAndTime,
        Self::GuidAndContent,
        Self::LinkAndContent,
        Self::OtherLinkAndContent,
        Self::Guid,
        Self::LinkAndTime,
        Self::Link,
    ];

    /// The values that must be equal; `None` if the rule does not apply to this entry.
    fn key(self, entry: &Fingerprint) -> Option<[u64; 3]> {
        match self {
            Self::GuidAndContent | Self::Guid if entry.guid == 0 => None,
            Self::Link if entry.link == 0 => None,
            Self::LinkContentAndTime => Some([entry.link, entry.content(), entry.time_bits()]),
            Self::GuidAndContent => Some([entry.guid, entry.content(), 0]),
            Self::LinkAndContent | Self::OtherLinkAndContent => Some([entry.link, entry.content(), 0]),
            Self::Guid => Some([entry.guid, 0, 0]),
            Self::LinkAndTime => Some([entry.link, entry.time_bits(), 0]),
            Self::Link => Some([entry.link, 0, 0]),
        }
    }

    /// The [`key`](Self::key) under which a new entry looks for its match.
    fn sought_key(self, entry: &Fingerprint) -> Option<[u64; 3]> {
        match self {
            Self::OtherLinkAndContent if entry.other_link == 0 => None,
            Self::OtherLinkAndContent => Some([entry.other_link, entry.content(), 0]),
            _ => self.key(entry),
        }
    }

    fn compares_content(self) -> bool {
        !matches!(self, Self::Guid | Self::LinkAndTime | Self::Link)
    }
}

/// Matches a feed's entries with those `seen` before, the most recent first. Each is matched once.
pub(super) fn compare(
    jobs: &[Job<'_>],
    fingerprints: &mut [Fingerprint],
    seen: &[Fingerprint],
) -> Vec<Change> {
    let mut changes = vec![Change::New; fingerprints.len()];
    let mut is_matched = vec![false; seen.len()];
    for rule in Rule::IN_ORDER {
        let mut unmatched = unmatched_by_key(rule, seen, &is_matched);
        for (index, fingerprint) in fingerprints.iter().enumerate() {
            if changes[index] != Change::New {
                continue;
            }
            let Some(candidates) = rule.sought_key(fingerprint).and_then(|key| unmatched.get_mut(&key))
            else {
                continue;
            };
            let Some(&position) = candidates.last() else { continue };
            if rule.compares_content() {
                changes[index] = Change::Same(position);
            } else if fingerprint.is_edit_of(&seen[position], &jobs[index]) {
                changes[index] = Change::Edited(position);
            } else {
                continue;
            }
            is_matched[position] = true;
            candidates.pop();
        }
    }
    review_redated(jobs, fingerprints, seen, &mut changes);
    name_entries(fingerprints, seen, &changes);
    changes
}

/// The positions of the seen entries that are still free, with the most recent of each key last.
fn unmatched_by_key(rule: Rule, seen: &[Fingerprint], is_matched: &[bool]) -> HashMap<[u64; 3], Vec<usize>> {
    let mut positions: HashMap<_, Vec<usize>> = HashMap::default();
    for (position, old) in seen.iter().enumerate().rev() {
        if !is_matched[position]
            && let Some(key) = rule.key(old)
        {
            positions.entry(key).or_default().push(position);
        }
    }
    positions
}

/// A teaser that is unchanged but for its date has a changed page, unless the feed dates all its entries anew.
fn review_redated(
    jobs: &[Job<'_>],
    fingerprints: &[Fingerprint],
    seen: &[Fingerprint],
    changes: &mut [Change],
) {
    let mut unchanged = 0;
    let mut redated = Vec::new();
    for (index, (fingerprint, &change)) in fingerprints.iter().zip(&*changes).enumerate() {
        if let Change::Same(position) = change {
            unchanged += 1;
            if fingerprint.published != seen[position].published
                || fingerprint.updated != seen[position].updated
            {
                redated.push((index, position));
            }
        }
    }
    if redated.len() > FEW_REDATED && redated.len() * 2 > unchanged {
        return;
    }
    for (index, position) in redated {
        let (job, fingerprint, old) = (&jobs[index], &fingerprints[index], &seen[position]);
        if job.is_whole {
            continue;
        }
        let is_later =
            fingerprint.seconds_after(old) >= REDATED_SECONDS && fingerprint.published != fingerprint.updated;
        if is_later && !fingerprint.has_guid_of(old) && job.feed.format != Format::Sitemap {
            changes[index] = Change::New;
        } else if job.url.is_some() && (is_later || fingerprint.updated > old.updated) {
            changes[index] = Change::Edited(position);
        }
    }
}

/// A known entry keeps its key. A new one whose link, guid or dated title is taken gets an issue number.
fn name_entries(fingerprints: &mut [Fingerprint], seen: &[Fingerprint], changes: &[Change]) {
    let mut names: HashSet<u64> = seen.iter().map(Fingerprint::name).collect();
    for (fingerprint, &change) in fingerprints.iter_mut().zip(changes) {
        if let Change::Same(position) | Change::Edited(position) = change {
            fingerprint.key = seen[position].key;
            fingerprint.issue = seen[position].issue;
        } else if !names.insert(fingerprint.name()) {
            // It leaves the feed out, so that two feeds give one issue one id.
            fingerprint.issue = Some((fingerprint.content() ^ fingerprint.time_bits()) as u32);
        }
    }
}

/// A web address is hashed without its scheme and tracking parameters, and any other text as it is.
fn address_hash(text: &str, keeps_sid: bool) -> u64 {
    match Url::parse(text) {
        Ok(url) if url.has_host() => {
            let url =
                if keeps_sid { Sessions::default().without_tracking(&url) } else { without_tracking(&url) };
            xxh3_64(url[url::Position::BeforeHost..].as_bytes())
        }
        _ => xxh3_64(text.as_bytes()),
    }
}

/// One-permutation MinHash of the shingles, a byte for each bucket; 0 for an empty one.
fn minhash(title: &str, text: &str) -> [u8; MINHASH_VALUES] {
    let mut least = [u64::MAX; MINHASH_VALUES];
    for part in [title, text] {
        let starts = || part.char_indices().map(|(at, _)| at).chain([part.len()]);
        for (start, end) in starts().zip(starts().skip(SHINGLE_CHARS)) {
            let hash = xxh3_64(&part.as_bytes()[start..end]);
            let bucket = &mut least[hash as usize % MINHASH_VALUES];
            *bucket = hash.min(*bucket);
        }
    }
    least.map(|hash| if hash == u64::MAX { 0 } else { ((hash >> 8) as u8).max(1) })
}
