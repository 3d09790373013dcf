//! What the articles that hold one key say about it, and about each other.

use serde::{Deserialize, Serialize};

use crate::{Dedup, Method};

/// The hash of a stretch of eight Han characters or four words. It has 52 bits, so JSON carries it exactly.
pub type Key = u64;

/// What a unit of an article's own text weighs.
pub(crate) const CONTENT: u32 = 16;
/// What a unit of boilerplate weighs. Not nothing, so that a statement which many stories carry in full is
/// still found to be a copy of itself.
pub(crate) const BOILERPLATE: u32 = 1;

/// A holder is paired with this many before it in time, which keeps the cost of a popular key linear.
pub(crate) const NEIGHBOURS: usize = 12;
/// The most holders that are asked whether a key is boilerplate.
const JURY: usize = 12;
/// The keys that make up an article's lead: about 130 Han characters or 65 words.
const LEAD_KEYS: usize = 16;

/// An article as the holder of a key. Holders are ordered by time, undated first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Holder {
    time: Option<i64>,
    digest: u64,
    /// A bit for each of the first keys.
    lead: [u64; 4],
    lead_bits: u32,
    /// A hash of how the title begins.
    title: Option<u32>,
}

impl Holder {
    pub(crate) fn new(
        time: Option<i64>,
        digest: u64,
        title: Option<u32>,
        keys_in_text_order: &[Key],
    ) -> Self {
        let mut lead = [0u64; 4];
        for key in keys_in_text_order.iter().take(LEAD_KEYS) {
            lead[(key / 64 % 4) as usize] |= 1 << (key % 64);
        }
        Self { time, digest, title, lead, lead_bits: lead.iter().map(|word| word.count_ones()).sum() }
    }

    /// Equal for identical articles, of which only one goes on to hold keys.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    fn begins_like(&self, other: &Self) -> bool {
        let shared: u32 = self.lead.iter().zip(&other.lead).map(|(a, b)| (a & b).count_ones()).sum();
        shared * 3 >= self.lead_bits.min(other.lead_bits)
    }

    /// Whether a key that both hold speaks for their being copies. Boilerplate with few holders may well be
    /// a quoted statement, and is cheap to follow up.
    pub(crate) fn votes_with(&self, other: &Self, holders: usize, boilerplate: bool) -> bool {
        !boilerplate
            || holders <= JURY
            || self.title.is_some() && self.title == other.title
            || self.begins_like(other)
    }
}

/// The outcome for one key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// Whether the key belongs to a notice, sidebar or form rather than to one story.
    pub boilerplate: bool,
    /// The pairs that get this key's vote, as positions in the list of holders, the earlier holder first.
    /// There are at most twelve for each holder.
    pub votes: Vec<(usize, usize)>,
}

/// How much an article has to be copied, from the number of its keys and of those that are boilerplate.
pub fn weight(keys: usize, boilerplate: usize) -> u32 {
    keys.saturating_sub(boilerplate) as u32 * CONTENT + boilerplate as u32 * BOILERPLATE
}

/// The pairs that get a key's vote, among holders that are in order.
pub(crate) fn voters<'a>(
    count: usize,
    boilerplate: bool,
    holder: impl Fn(usize) -> &'a Holder,
) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (1..count)
        .flat_map(|later| (later.saturating_sub(NEIGHBOURS)..later).map(move |earlier| (earlier, later)));
    pairs.filter(move |&(earlier, later)| holder(earlier).votes_with(holder(later), count, boilerplate))
}

impl Dedup {
    /// Judges a key by all its holders, given in any order.
    pub fn decide(&self, holders: &[Holder]) -> Decision {
        let mut order: Vec<usize> = (0..holders.len()).collect();
        order.sort_unstable_by_key(|&at| &holders[at]);
        let holder = |at: usize| &holders[order[at]];
        let boilerplate = self.is_boilerplate(order.len(), holder);
        let votes = voters(order.len(), boilerplate, holder).map(|(a, b)| (order[a], order[b])).collect();
        Decision { boilerplate, votes }
    }

    /// Whether a pair's number of votes makes it worth verifying, given the [`weight`] of each article.
    pub fn is_candidate(&self, votes: u32, a: u32, b: u32) -> bool {
        // Keys are a sample, and one changed character spoils eight shingles: ask far less than of coverage.
        const SLACK: f32 = 0.35;
        let enough = |share: f32, weight: u32| votes as f32 * CONTENT as f32 >= SLACK * share * weight as f32;
        enough(self.min_shorter, a.min(b)) && enough(self.min_longer, a.max(b))
    }

    /// A key is boilerplate when its holders tell different stories, going by how they begin. The mere number
    /// of holders would condemn a popular article too.
    pub(crate) fn is_boilerplate<'a>(&self, count: usize, holder: impl Fn(usize) -> &'a Holder) -> bool {
        // Fewer would catch the sentences that reports of one event have in common.
        const MIN_STORIES: usize = 5;
        if count < MIN_STORIES || self.method == Method::TitleTime {
            return false;
        }
        let seats = count.min(JURY);
        let juror = |seat: usize| holder(seat * count / seats);
        let stories =
            (0..seats).filter(|&seat| !(0..seat).any(|other| juror(other).begins_like(juror(seat))));
        stories.count() >= MIN_STORIES
    }
}
