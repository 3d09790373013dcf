//! A linear model of the three tones.

use serde::{Deserialize, Serialize};

use super::verdict::Scores;
use crate::model::Model;

/// The weight of phrases that takes a cue half of the way to its limit.
const HALF_SATURATION: f32 = 3.0;

/// What a [`Scorer`] reads.
#[derive(Debug, Clone, Default)]
pub(super) struct Features {
    /// How often each n-gram occurs.
    pub counts: Vec<(u32, f32)>,
    /// What the lexicon and the structure of clauses say.
    pub cues: Vec<f32>,
}

/// Weights for n-grams and cues.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Scorer {
    pub model: Model,
    /// For each cue, a weight for each tone.
    pub cue_weights: Vec<[f32; 3]>,
}

impl Scorer {
    /// The scores, and whether the model knows any of the ideographs or words.
    pub fn score(&self, features: &Features) -> (Scores, bool) {
        let (scores, known) = self.model.score_counts(&features.counts);
        (Scores::new(&scores) + self.score_cues(&features.cues), known)
    }

    /// What the cues alone add to the scores.
    pub fn score_cues(&self, cues: &[f32]) -> Scores {
        let terms = cues.iter().zip(&self.cue_weights).map(|(&cue, &weights)| Scores(weights) * cue);
        terms.fold(Scores::default(), |sum, term| sum + term)
    }

    pub fn sharpness(&self) -> f32 {
        self.model.sharpness
    }
}

/// A total of weights as a cue from 0 to 1, so that the tenth bad word adds less than the first.
pub(super) fn saturate(total: f32) -> f32 {
    total / (total + HALF_SATURATION)
}

/// Adds `factor` times each cue to its sum.
pub(super) fn add_cues(sums: &mut Vec<f32>, cues: &[f32], factor: f32) {
    sums.resize(cues.len(), 0.0);
    sums.iter_mut().zip(cues).for_each(|(sum, cue)| *sum += factor * cue);
}
