//! Term weights, and the summed vector that stands for a set of articles.

use foldhash::HashMap;
use webmine_core::Time;
use webmine_learn::sparse::SparseVector;

use super::EVENT;
use super::subject::Subject;
use crate::Profile;

/// A sum keeps this many terms, which bounds the cost of comparing and merging clusters of any size.
const KEPT_TERMS: usize = 256;
/// Articles this many days apart count as half as alike, when events are formed.
const EVENT_DAYS: f64 = 4.0;
/// The mean cosine within an ordinary event, and the most that counts: rewrites of one wire story reach 1.
const USUAL_TIGHTNESS: f32 = 0.3;
const MOST_TIGHTNESS: f32 = 0.5;
/// The full IDF would erase the very words of a story that fills much of the collection.
const IDF_POWER: f32 = 0.4;
/// Imagined articles with no known term, so that a word shared by a handful is not yet thought common.
const PRIOR_ARTICLES: f32 = 20.0;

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
    pub fn weigh(&self, profile: &Profile) -> Vec<Weighted> {
        let all = (self.articles as f32 + PRIOR_ARTICLES).ln();
        let weigh = |&(term, weight): &(u32, u8)| {
            let holders = self.holders.get(&term).copied().unwrap_or(1);
            let rarity = (1.0 - (holders as f32).ln() / all).max(1e-6).powf(IDF_POWER);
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
    sum: SparseVector,
    subject: Subject,
    size: u32,
    /// The sum of the cosines of all pairs of its articles.
    cohesion: f32,
    dated: u32,
    mean_day: f64,
}

impl Cluster {
    pub fn new(sum: SparseVector, profile: &Profile, published: Option<Time>) -> Self {
        let mean_day = published.map_or(0.0, |time| time.timestamp() as f64 / 86_400.0);
        Self {
            sum,
            subject: Subject::new(profile),
            size: 1,
            cohesion: 0.0,
            dated: published.is_some().into(),
            mean_day,
        }
    }

    /// The `count` heaviest terms of the mean vector.
    pub fn leading_terms(&self, count: usize) -> SparseVector {
        let mut terms = self.sum.clone();
        terms.keep_largest(count);
        terms.scale(1.0 / self.size as f32);
        terms
    }

    /// The sum of the cosines between an article here and one there.
    pub fn dot(&self, other: &Self) -> f32 {
        self.sum.dot(&other.sum)
    }

    /// The mean of those cosines. For events it is lowered by distance in time, and by each side's tightness:
    /// two earthquakes are alike, but far less so than the reports of either (Chameleon's relative closeness).
    /// It is 0 for events that would merge but are about different places or named things.
    pub fn likeness(&self, other: &Self, scope: Scope) -> f32 {
        let pairs = (self.size as f32 * other.size as f32).max(1.0);
        let mean = self.dot(other) / pairs;
        if scope == Scope::Topic {
            // One chance word takes a lone pair past the bar for topics; it cannot do that for many pairs.
            return mean / (1.0 + 1.0 / pairs.sqrt());
        }
        let gap =
            if self.dated.min(other.dated) > 0 { (self.mean_day - other.mean_day) / EVENT_DAYS } else { 0.0 };
        let likeness =
            mean / (1.0 + gap * gap) as f32 * USUAL_TIGHTNESS / (self.tightness() * other.tightness()).sqrt();
        if likeness >= EVENT && self.subject.conflicts_with(&other.subject) { 0.0 } else { likeness }
    }

    /// The mean cosine within, drawn towards the usual while there are few articles to tell from.
    fn tightness(&self) -> f32 {
        let others = self.size.saturating_sub(1) as f32;
        let measured = (2.0 * self.cohesion / (self.size as f32 * others).max(1.0)).min(MOST_TIGHTNESS);
        // A loose cluster earns no discount, or it would swallow ever more.
        (others * measured.max(USUAL_TIGHTNESS) + 3.0 * USUAL_TIGHTNESS) / (others + 3.0)
    }

    /// Merges in another cluster, given the sum of the cosines [between](Self::dot) the two.
    pub fn absorb(&mut self, other: &Self, dot: f32) {
        self.cohesion += other.cohesion + dot;
        self.sum.add_scaled(&other.sum, 1.0);
        // The slack gives a new term time to gather weight.
        if self.sum.len() > KEPT_TERMS * 3 / 2 {
            self.sum.keep_largest(KEPT_TERMS);
        }
        self.subject.absorb(&other.subject);
        self.size += other.size;
        self.dated += other.dated;
        self.mean_day +=
            (other.mean_day - self.mean_day) * f64::from(other.dated) / f64::from(self.dated.max(1));
    }
}
