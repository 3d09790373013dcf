//! Term weights, and the summed vector that stands for a set of articles.

use foldhash::HashMap;
use webmine_core::Time;
use webmine_learn::sparse::SparseVector;

use super::subject::Subject;
use crate::Profile;
use crate::profile::{Language, Trait};

/// The least mean cosine within an event, and within a topic. docs/evaluation/topics.md says how they were fitted.
pub(super) const EVENT: f32 = 0.19;
pub(super) const TOPIC: f32 = 0.08;
/// A sum keeps this many terms, which bounds the cost of comparing and merging clusters of any size.
const KEPT_TERMS: usize = 256;
/// Articles this many days apart count as half as alike, when events are formed.
const EVENT_DAYS: f64 = 4.0;
/// The mean cosine within an ordinary event, and the most that counts: rewrites of one wire story reach 1.
const USUAL_TIGHTNESS: f32 = 0.3;
const MOST_TIGHTNESS: f32 = 0.5;
/// The full IDF would erase the very words of a story that fills much of the collection, so it is raised to a power.
const IDF_POWER: f32 = 0.6;
const TOPIC_IDF_POWER: f32 = 0.4;
/// Imagined articles with no known term, so that a word shared by a handful is not yet thought common.
const PRIOR_ARTICLES: f32 = 200.0;

/// In how many articles each term stands.
#[derive(Debug, Clone, Default)]
pub(super) struct Frequencies {
    articles: u32,
    counts: HashMap<u32, u32>,
}

impl Frequencies {
    pub fn add(&mut self, profile: &Profile) {
        self.add_terms(profile.terms().iter().map(|&(term, _)| term));
    }

    pub fn add_terms(&mut self, terms: impl Iterator<Item = u32>) {
        self.articles += 1;
        for term in terms {
            *self.counts.entry(term).or_default() += 1;
        }
    }

    /// The terms of an article's unit vector that some other article has too.
    fn shared(&self, profile: &Profile, scope: Scope) -> SparseVector {
        let mut terms = self.weigh(profile, scope);
        terms.update(|term, weight| if self.count(term) > 1 { weight } else { 0.0 });
        terms
    }

    /// An article's unit vector.
    pub fn weigh(&self, profile: &Profile, scope: Scope) -> SparseVector {
        let (terms, power) = match scope {
            Scope::Event => (profile.vector(), IDF_POWER),
            Scope::Topic => (profile.topic_vector(), TOPIC_IDF_POWER),
        };
        self.discount(terms, power)
    }

    /// Multiplies each weight by a power of its term's IDF, and scales the result to length 1.
    pub fn discount(&self, mut terms: SparseVector, power: f32) -> SparseVector {
        let all = (self.articles as f32 + PRIOR_ARTICLES).ln();
        terms.update(|term, weight| weight * (1.0 - (self.count(term) as f32).ln() / all).powf(power));
        terms.normalize();
        terms
    }

    fn count(&self, term: u32) -> u32 {
        self.counts.get(&term).copied().unwrap_or(1)
    }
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
    /// How many are in each [`Language`].
    languages: [u32; 2],
    /// The sum of the cosines of all pairs of its articles.
    cohesion: f32,
    dated: u32,
    mean_day: f64,
}

impl Cluster {
    pub fn new(profile: &Profile, published: Option<Time>, frequencies: &Frequencies, scope: Scope) -> Self {
        let mean_day = published.map_or(0.0, |time| time.timestamp() as f64 / 86_400.0);
        Self {
            sum: frequencies.shared(profile, scope),
            subject: if scope == Scope::Event { Subject::new(profile) } else { Subject::default() },
            size: 1,
            languages: [Language::Chinese, Language::Latin]
                .map(|one| u32::from(profile.language() == Some(one))),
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

    /// The language of most of its articles.
    pub fn language(&self) -> Option<Language> {
        match self.languages {
            [0, 0] => None,
            [chinese, latin] if chinese >= latin => Some(Language::Chinese),
            _ => Some(Language::Latin),
        }
    }

    /// The mean cosine between an article here and one there. For events it is lowered by distance in time, and by each
    /// side's tightness: two earthquakes are alike, but far less so than the reports of either (Chameleon's relative
    /// closeness). It is lowered, down to 0, for events that would merge but are about different places or named things.
    pub fn likeness(&self, other: &Self, scope: Scope) -> f32 {
        self.likeness_given(self.sum.dot(&other.sum), other, scope)
    }

    /// The [`likeness`](Self::likeness) of each of several clusters to this one, faster than one at a time.
    pub fn likeness_of(&self, scope: Scope) -> impl Fn(&Self) -> f32 {
        let probe = self.sum.probe();
        move |other| other.likeness_given(probe.dot(&other.sum), self, scope)
    }

    /// `product` is the inner product of the two sums.
    fn likeness_given(&self, product: f32, other: &Self, scope: Scope) -> f32 {
        let pairs = self.comparable_pairs(other);
        let mean = product / pairs;
        if scope == Scope::Topic {
            // One chance word takes a lone pair past the bar for topics; it cannot do that for many pairs.
            return mean / (1.0 + 1.0 / pairs.sqrt());
        }
        let closeness = USUAL_TIGHTNESS / (self.tightness() * other.tightness()).sqrt();
        let likeness = mean * closeness * self.nearness(other).unwrap_or(1.0);
        if likeness < EVENT { likeness } else { likeness * self.subject.agreement(&other.subject) }
    }

    /// Whether most of its articles lack a title.
    pub fn is_untitled(&self) -> bool {
        self.subject.has(Trait::Untitled) > 0.5
    }

    /// Whether two events in different languages cannot be one, whatever their words.
    pub fn conflicts_across_languages(&self, other: &Self) -> bool {
        self.subject.differs_in_facts(&other.subject)
    }

    /// From 1 for the same time, towards 0; `None` if either is undated.
    pub fn nearness(&self, other: &Self) -> Option<f32> {
        let gap = (self.mean_day - other.mean_day) / EVENT_DAYS;
        (self.dated.min(other.dated) > 0).then(|| 1.0 / (1.0 + gap * gap) as f32)
    }

    /// The pairs of an article here and one there, less those in two languages, which have few words to share.
    fn comparable_pairs(&self, other: &Self) -> f32 {
        let product = |ours: u32, theirs: u32| u64::from(ours) * u64::from(theirs);
        let all = product(self.size, other.size);
        let foreign =
            product(self.languages[0], other.languages[1]) + product(self.languages[1], other.languages[0]);
        (if foreign < all { all - foreign } else { all.max(1) }) as f32
    }

    /// The mean cosine within, drawn towards the usual while there are few articles to tell from.
    fn tightness(&self) -> f32 {
        let others = self.size.saturating_sub(1) as f32;
        let measured = (2.0 * self.cohesion / (self.size as f32 * others).max(1.0)).min(MOST_TIGHTNESS);
        // A loose cluster earns no discount, or it would swallow ever more.
        (others * measured.max(USUAL_TIGHTNESS) + 3.0 * USUAL_TIGHTNESS) / (others + 3.0)
    }

    /// Merges in another cluster.
    pub fn absorb(&mut self, other: &Self) {
        self.cohesion += other.cohesion + self.sum.dot(&other.sum);
        self.sum.add_scaled(&other.sum, 1.0);
        // The slack gives a new term time to gather weight.
        if self.sum.len() > KEPT_TERMS * 3 / 2 {
            self.sum.keep_largest(KEPT_TERMS);
        }
        self.subject.absorb(&other.subject);
        self.size += other.size;
        self.languages = [0, 1].map(|at| self.languages[at] + other.languages[at]);
        self.dated += other.dated;
        self.mean_day +=
            (other.mean_day - self.mean_day) * f64::from(other.dated) / f64::from(self.dated.max(1));
    }
}
