//! Comparing Chinese with English.

use webmine_learn::sparse::SparseVector;

use crate::Profile;
use crate::bilingual::{DIMENSIONS, add_vector, translate};

/// A gist keeps this many terms.
const TERMS: usize = 192;
/// The share of a likeness that comes from the words' vectors, and not from the words themselves.
const MEANING: f32 = 0.3;

/// What some articles say, in a form that is the same for Chinese and for English.
///
/// ```
/// use webmine_opinion::{Gist, Profile};
///
/// let segmenter = webmine_text::Segmenter::new();
/// let gist = |title| Gist::new([&Profile::new(&segmenter.segment(title, ""))]);
/// let fire = gist("武汉一仓库发生火灾");
/// assert!(fire.likeness(&gist("Fire at a Wuhan warehouse")) > 0.5);
/// assert!(fire.likeness(&gist("Library opens a new reading room")) < 0.1);
/// ```
#[derive(Debug, Clone)]
pub struct Gist {
    /// English terms, places and numbers, of length 1.
    terms: SparseVector,
    /// The sum of their vectors, of length 1. It lets "vessel" meet "ship".
    meaning: Box<[f32; DIMENSIONS]>,
}

impl Gist {
    /// The gist of one article or of several, in either language.
    pub fn new<'a>(profiles: impl IntoIterator<Item = &'a Profile>) -> Self {
        let terms = profiles.into_iter().flat_map(Profile::terms);
        Self::from_translated(translate(&terms.map(|&(term, weight)| (term, f32::from(weight))).collect()))
    }

    pub(crate) fn from_translated(mut terms: SparseVector) -> Self {
        terms.keep_largest(TERMS);
        terms.normalize();
        let mut meaning = Box::new([0.0; DIMENSIONS]);
        for (term, weight) in terms.iter() {
            add_vector(term, weight, &mut meaning);
        }
        let length = dot(&meaning, &meaning).sqrt().max(f32::MIN_POSITIVE);
        for value in meaning.iter_mut() {
            *value /= length;
        }
        Self { terms, meaning }
    }

    /// How alike two gists are, from 0 to 1. Reports of one event in two languages have about 0.3, and unrelated
    /// ones under 0.1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let meaning = dot(&self.meaning, &other.meaning).max(0.0);
        (1.0 - MEANING) * self.terms.dot(&other.terms) + MEANING * meaning
    }

    pub(crate) fn terms(&self) -> &SparseVector {
        &self.terms
    }
}

fn dot(one: &[f32; DIMENSIONS], other: &[f32; DIMENSIONS]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
