//! The default method: one vector for the pages so far, and a rule for when they are enough.

use webmine_learn::linear::{LinearModel, best_class};
use webmine_learn::sparse::SparseVector;

use crate::terms::{PageTerms, Vocabulary};

/// What a visitor sees first counts as this many other pages.
const FRONT: f32 = 5.0;
/// A page with fewer distinct terms counts for less than a whole one.
const FULL_PAGE: f32 = 150.0;
/// Reading stops once the best class's score leads by this much. Scores aim at -1 and +1.
const LEAD: f32 = 0.5;

/// The pages of a site, summed in two ways.
#[derive(Default)]
pub(crate) struct Profile {
    /// As one text, in which long pages weigh most.
    pub counts: SparseVector,
    /// As unit vectors, so that short pages count too.
    pages: SparseVector,
}

impl Profile {
    pub fn of<'a>(pages: impl IntoIterator<Item = &'a PageTerms>, vocabulary: &Vocabulary) -> Self {
        let mut profile = Self::default();
        for page in pages {
            profile.add(page, vocabulary);
        }
        profile
    }

    pub fn add(&mut self, page: &PageTerms, vocabulary: &Vocabulary) {
        let weight = if page.front { FRONT } else { 1.0 };
        self.pages.add_scaled(&vocabulary.weigh(&page.counts), weight * fullness(&page.counts));
        self.counts.add_scaled(&page.counts, 1.0);
    }

    pub fn vector(&self, vocabulary: &Vocabulary) -> SparseVector {
        let mut vector = vocabulary.weigh(&self.counts);
        vector.add_scaled(&self.pages, self.pages.norm().max(f32::MIN_POSITIVE).recip());
        vector.normalize();
        vector
    }

    /// Each class's score, and whether more pages are unlikely to change the best.
    pub fn judge(&self, model: &LinearModel, vocabulary: &Vocabulary) -> (Vec<f32>, bool) {
        let scores = model.scores(&self.vector(vocabulary));
        let lead = scores[best_class(&scores)] - scores[runner_up(&scores)];
        (scores, lead * fullness(&self.counts) >= LEAD)
    }
}

/// From 0 for a text without terms to 1 for a whole page's worth.
pub(crate) fn fullness(counts: &SparseVector) -> f32 {
    (counts.len() as f32 / FULL_PAGE).min(1.0).sqrt()
}

/// The place of the second highest score.
pub(crate) fn runner_up(scores: &[f32]) -> usize {
    let mut others = scores.to_vec();
    others[best_class(scores)] = f32::NEG_INFINITY;
    best_class(&others)
}
