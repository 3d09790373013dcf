//! A fitted model and its predictions.

use serde::{Deserialize, Serialize};

use super::{best_class, fit_sharpness, softmax};
use crate::sparse::SparseVector;

/// Classes are scored this many at a time, which the compiler turns into vector instructions on any target.
pub(super) const LANES: usize = 4;

/// A weight for each feature and class, and a bias for each class. Store it inside your own model through serde.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct LinearModel {
    classes: usize,
    /// The biases, then a row for each feature; each row is padded to a multiple of [`LANES`].
    pub(super) rows: Vec<f32>,
    sharpness: f32,
}

/// The best class for a vector.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Prediction {
    /// The class of the highest score; of equal ones, the first.
    pub class: usize,
    /// Its probability.
    pub confidence: f32,
}

impl LinearModel {
    pub(super) fn zero(features: usize, classes: usize) -> Self {
        Self { classes, rows: vec![0.0; (features + 1) * classes.next_multiple_of(LANES)], sharpness: 1.0 }
    }

    pub(super) fn stride(&self) -> usize {
        self.classes.next_multiple_of(LANES)
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The number of features. Those past it count for nothing.
    pub fn features(&self) -> usize {
        self.rows.len() / self.stride() - 1
    }

    /// Each class's score for the zero vector.
    pub fn biases(&self) -> &[f32] {
        &self.rows[..self.classes]
    }

    /// Each class's weight for `feature`, if the model has it.
    pub fn weights(&self, feature: u32) -> Option<&[f32]> {
        self.rows.get((feature as usize + 1) * self.stride()..)?.get(..self.classes)
    }

    /// Each class's score. Under [`Loss::Logistic`](super::Loss), a difference of two is their log odds.
    pub fn scores(&self, vector: &SparseVector) -> Vec<f32> {
        let mut scores = vec![0.0; self.stride()];
        self.score_into(vector, &mut scores);
        scores.truncate(self.classes);
        scores
    }

    /// Each class's probability. Unless the loss was logistic, these mean something only after calibration.
    pub fn probabilities(&self, vector: &SparseVector) -> Vec<f32> {
        let mut scores = self.scores(vector);
        softmax(&mut scores, self.sharpness);
        scores
    }

    /// The best class and its probability.
    pub fn predict(&self, vector: &SparseVector) -> Prediction {
        let probabilities = self.probabilities(vector);
        let class = best_class(&probabilities);
        Prediction { class, confidence: probabilities[class] }
    }

    /// What scores are multiplied by before they become probabilities; see [`softmax`].
    pub fn sharpness(&self) -> f32 {
        self.sharpness
    }

    /// Fits the probabilities to the scores and true classes of examples that the scoring model had not seen.
    pub fn calibrate(&mut self, held_out: &[(Vec<f32>, usize)]) {
        self.sharpness = fit_sharpness(held_out);
    }

    /// Writes the scores into a padded row.
    pub(super) fn score_into(&self, vector: &SparseVector, scores: &mut [f32]) {
        let (rows, _) = self.rows.as_chunks::<LANES>();
        let (scores, _) = scores.as_chunks_mut::<LANES>();
        let blocks = scores.len();
        for (block, score) in scores.iter_mut().enumerate() {
            let mut sum = rows[block];
            for &(feature, value) in vector.entries() {
                let Some(weights) = rows.get((feature as usize + 1) * blocks + block) else { break };
                sum = multiply_add(sum, value, weights);
            }
            *score = sum;
        }
    }
}

#[inline]
fn multiply_add([a, b, c, d]: [f32; LANES], factor: f32, term: &[f32; LANES]) -> [f32; LANES] {
    [a + factor * term[0], b + factor * term[1], c + factor * term[2], d + factor * term[3]]
}

/// Adds `steps[class] × vector` to each class's weights, and `steps[class] × constant` to its bias.
pub(super) fn add_outer(rows: &mut [f32], vector: &SparseVector, constant: f32, steps: &[f32]) {
    let (rows, _) = rows.as_chunks_mut::<LANES>();
    let (steps, _) = steps.as_chunks::<LANES>();
    for (block, step) in steps.iter().enumerate().filter(|(_, step)| **step != [0.0; LANES]) {
        let mut add = |row: usize, value: f32| {
            let weights = &mut rows[row * steps.len() + block];
            *weights = multiply_add(*weights, value, step);
        };
        add(0, constant);
        for &(feature, value) in vector.entries() {
            add(feature as usize + 1, value);
        }
    }
}

/// The stored form, which has no padding.
#[derive(Serialize, Deserialize)]
struct Stored {
    classes: usize,
    rows: Vec<f32>,
    sharpness: f32,
}

impl From<LinearModel> for Stored {
    fn from(model: LinearModel) -> Self {
        let rows = model.rows.chunks(model.stride()).flat_map(|row| &row[..model.classes]).copied().collect();
        Self { classes: model.classes, rows, sharpness: model.sharpness }
    }
}

impl TryFrom<Stored> for LinearModel {
    type Error = &'static str;

    fn try_from(Stored { classes, rows, sharpness }: Stored) -> Result<Self, Self::Error> {
        if rows.is_empty() || !rows.len().is_multiple_of(classes) {
            return Err("the weights do not fill a row for each feature");
        }
        let mut model = Self { sharpness, ..Self::zero(rows.len() / classes - 1, classes) };
        let stride = model.stride();
        for (padded, row) in model.rows.chunks_mut(stride).zip(rows.chunks(classes)) {
            padded[..classes].copy_from_slice(row);
        }
        Ok(model)
    }
}
