//! Term weights, and the summed vector that stands for a set of articles.

use foldhash::HashMap;
use webmine_core::Time;

use crate::Profile;

/// `(term, weight)` pairs by ascending term.
pub(super) type Terms = Vec<(u32, f32)>;

/// A sum keeps this many terms, which bounds the cost of comparing and merging clusters of any size.
const KEPT_TERMS: usize = 256;
/// Articles this many days apart count as half as alike, when events are formed.
const EVENT_DAYS: f64 = 4.0;
/// Imagined articles with no known term, so that a word shared by a handful is not yet thought common.
const PRIOR_ARTICLES: f32 = 20.0;

/// Keeps the `count` heaviest pairs, in no particular order.
pub(crate) fn keep_heaviest(terms: &mut Vec<(u32, f32)>, count: usize) {
    if terms.len() > count {
        terms.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        terms.truncate(count);
    }
}

/// In how many articles each term stands.
#[derive(Debug, Clone, Default)]
pub(super) struct Frequencies {
    articles: u32,
    holders: HashMap<u32, u32>,
}

impl Frequencies {
    pub fn add(&mut self, profile: &Profile) {
        self.articles += 1;
        for &(term, _) in profile.terms() {
            *self.holders.entry(term).or_default() += 1;
        }
    }

    /// Each term's weight in the article's unit vector, with its rarity and its number of holders.
    ///
    /// Rarity is the root of the IDF, scaled to at most 1. The full IDF would erase the very words of a
    /// story that fills much of the collection.
    pub fn weigh(&self, profile: &Profile) -> Vec<Weighted> {
        let all = (self.articles as f32 + PRIOR_ARTICLES).ln();
        let weigh = |&(term, weight): &(u32, u8)| {
            let holders = self.holders.get(&term).copied().unwrap_or(1);
            let rarity = (1.0 - (holders as f32).ln() / all).max(1e-6).sqrt();
            Weighted { term, weight: f32::from(weight) * rarity, rarity, holders }
        };
        let mut terms: Vec<_> = profile.terms().iter().map(weigh).collect();
        let length = terms.iter().map(|term| term.weight * term.weight).sum::<f32>().sqrt();
        terms.iter_mut().for_each(|term| term.weight /= length);
        terms
    }
}

/// A term of one article.
pub(super) struct Weighted {
    pub term: u32,
    pub weight: f32,
    pub rarity: f32,
    pub holders: u32,
}

/// What clusters are compared for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// One happening: time counts.
    Event,
    /// A story that may run for years.
    Topic,
}

/// One or more articles.
#[derive(Debug, Clone, Default)]
pub(super) struct Cluster {
    sum: Terms,
    size: u32,
    dated: u32,
    mean_day: f64,
}

impl Cluster {
    pub fn new(sum: Terms, published: Option<Time>) -> Self {
        let mean_day = published.map_or(0.0, |time| time.timestamp() as f64 / 86_400.0);
        Self { sum, size: 1, dated: published.is_some().into(), mean_day }
    }

    /// The `count` heaviest terms of the mean vector, by ascending term.
    pub fn leading_terms(&self, count: usize) -> Terms {
        let mut terms: Terms = self.sum.iter().map(|&(term, sum)| (term, sum / self.size as f32)).collect();
        keep_heaviest(&mut terms, count);
        terms.sort_unstable_by_key(|term| term.0);
        terms
    }

    /// The mean cosine between an article here and one there, which is the dot product of the mean vectors.
    pub fn likeness(&self, other: &Self, scope: Scope) -> f32 {
        let (mut i, mut j, mut dot) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.sum.get(i), other.sum.get(j)) {
            if a.0 == b.0 {
                dot += a.1 * b.1;
            }
            i += usize::from(a.0 <= b.0);
            j += usize::from(b.0 <= a.0);
        }
        let mean = dot / (self.size as f32 * other.size as f32).max(1.0);
        if scope == Scope::Topic || self.dated == 0 || other.dated == 0 {
            return mean;
        }
        let gap = (self.mean_day - other.mean_day) / EVENT_DAYS;
        mean / (1.0 + gap * gap) as f32
    }

    pub fn absorb(&mut self, other: &Self) {
        self.sum.extend_from_slice(&other.sum);
        self.sum.sort_by_key(|term| term.0);
        self.sum.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
        // The slack gives a new term time to gather weight.
        if self.sum.len() > KEPT_TERMS * 3 / 2 {
            keep_heaviest(&mut self.sum, KEPT_TERMS);
            self.sum.sort_unstable_by_key(|term| term.0);
        }
        self.sum.shrink_to_fit();
        self.size += other.size;
        self.dated += other.dated;
        self.mean_day +=
            (other.mean_day - self.mean_day) * f64::from(other.dated) / f64::from(self.dated.max(1));
    }
}
