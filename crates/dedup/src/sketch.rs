//! The keys under which an article looks for its copies.

use serde::{Deserialize, Serialize};
use webmine_core::{Article, Time, is_chinese};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Dedup;
use crate::holders::{Holder, Key};
use crate::tokens::{Token, hash, length, mix, tokens, units};

pub(crate) const KEY_BITS: u32 = 52;

/// The units in a shingle.
const SHINGLE: u32 = 8;
/// One shingle in this many is a key. They are picked by hash, so a cut copy keeps those of what is left.
const SAMPLING: u64 = 8;
/// A short text gets this many keys all the same.
const MIN_KEYS: usize = 6;
/// A text of fewer units says too little to be compared with another.
pub(crate) const MIN_TEXT: u32 = 20;
/// With its title it must have this many for even an identical one to count.
const MIN_ARTICLE: u32 = 12;
const DAY_SECONDS: i64 = 86_400;
const CHINA_OFFSET_SECONDS: i64 = 8 * 3600;

/// What the search for candidates needs of an article.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// What travels with each key.
    pub holder: Holder,
    /// The article's keys: distinct and ascending, about one for every eight Han characters or four words.
    pub keys: Vec<Key>,
}

impl Dedup {
    /// An article's keys and digest, or `None` if it says too little to be anyone's reprint.
    pub fn sketch(&self, article: &Article) -> Option<Sketch> {
        let tokens = tokens(&article.text);
        let digest = self.digest(article, &tokens)?;
        let mut keys: Vec<Key> = samples(&tokens).iter().map(|sample| sample.key).collect();
        let holder =
            Holder::new(article.published.map(Time::timestamp), digest, title_hash(&article.title), &keys);
        keys.sort_unstable();
        keys.dedup();
        Some(Sketch { holder, keys })
    }

    /// Equal for articles that are copies without any further look.
    pub(crate) fn digest(&self, article: &Article, text: &[Token]) -> Option<u64> {
        let day = |offset: i64| {
            article.published.map_or(0, |time| (time.timestamp() + offset).div_euclid(DAY_SECONDS) as u64)
        };
        if !is_short(text) {
            let seed = if self.max_seconds().is_some() { day(0) } else { 0 };
            let seed = xxh3_64_with_seed(article.title.as_bytes(), seed);
            return Some(xxh3_64_with_seed(article.text.as_bytes(), seed));
        }
        // A bare headline that returns on another day is another story.
        let all = [&tokens(&article.title), text].concat();
        // Feeds state one instant in different zones, so the language says when the day begins.
        let has_clock = article.published.is_some_and(|time| !time.is_bare_date());
        let in_china = has_clock && (is_chinese(&article.title) || is_chinese(&article.text));
        let offset = if in_china { CHINA_OFFSET_SECONDS } else { 0 };
        (length(&all) >= MIN_ARTICLE).then(|| hash(mix(day(offset)), all))
    }
}

/// A hash of a title's first tokens, which a site's name at its end does not reach.
fn title_hash(title: &str) -> Option<u32> {
    tokens(title).get(..6).map(|start| hash(0, start.iter().copied()) as u32)
}

pub(crate) fn is_short(text: &[Token]) -> bool {
    text.len() < MIN_TEXT as usize && length(text) < MIN_TEXT
}

/// A shingle that was picked as a key.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sample {
    pub(crate) key: Key,
    /// The position of its last token.
    pub(crate) last: usize,
}

/// The keys of a text, in its order.
pub(crate) fn samples(text: &[Token]) -> Vec<Sample> {
    if is_short(text) {
        return Vec::new();
    }
    let picked = samples_up_to(text, u64::MAX / SAMPLING);
    if picked.len() >= MIN_KEYS {
        return picked;
    }
    let mut hashes: Vec<u64> = shingles(text).map(|(_, hash)| hash).collect();
    hashes.sort_unstable();
    samples_up_to(text, hashes[MIN_KEYS.min(hashes.len()) - 1])
}

fn samples_up_to(text: &[Token], limit: u64) -> Vec<Sample> {
    // Writing every shingle and keeping some spares a branch that cannot be predicted.
    let mut samples = Vec::with_capacity(text.len() / SAMPLING as usize + 16);
    let (mut batch, mut kept) = ([Sample::default(); 32], 0);
    for (last, hash) in shingles(text) {
        batch[kept] = Sample { key: hash & ((1 << KEY_BITS) - 1), last };
        kept += usize::from(hash <= limit);
        if kept == batch.len() {
            samples.extend(batch);
            kept = 0;
        }
    }
    samples.extend(&batch[..kept]);
    samples
}

/// The hash of the last [`SHINGLE`] units at each token. Every unit shifts the state by a byte, so older
/// tokens fall out by themselves, in any mix of scripts.
fn shingles(text: &[Token]) -> impl Iterator<Item = (usize, u64)> {
    let (mut state, mut read) = (0u64, 0);
    text.iter().enumerate().filter_map(move |(at, &token)| {
        read += units(token);
        state = (state << (u64::BITS / SHINGLE * units(token))).wrapping_add(mix(token.into()));
        (read >= SHINGLE).then(|| (at, mix(state)))
    })
}
