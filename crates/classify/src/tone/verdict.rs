//! Scores for the three tones, and what they come to.

use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};
use webmine_learn::linear::{best_class, softmax};
use webmine_text::Polarity;

/// The classes of every tone model, in order.
pub(super) const POLARITIES: [Polarity; 3] = [Polarity::Negative, Polarity::Neutral, Polarity::Positive];

/// The sharpness of [`Scores::shares`].
const SHARPNESS: f32 = 2.0;

/// The tone of a text.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tone {
    /// The verdict.
    pub polarity: Polarity,
    /// From -1 to 1: the probability of positive less that of negative.
    pub score: f32,
}

impl Tone {
    pub(super) const NONE: Self = Self { polarity: Polarity::Neutral, score: 0.0 };
}

/// The tone of a text towards one subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SubjectTone {
    /// Whether the text is good or bad for the subject.
    pub tone: Polarity,
    /// From -1 to 1: the probability of positive less that of negative.
    pub score: f32,
    /// Up to three sentences that name the subject, those that speak most for the verdict first.
    pub sentences: Vec<String>,
}

/// A score for each of [`POLARITIES`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Scores(pub [f32; 3]);

impl Scores {
    /// The first three of `scores`.
    pub fn new(scores: &[f32]) -> Self {
        Self(std::array::from_fn(|class| scores.get(class).copied().unwrap_or(0.0)))
    }

    pub fn of(self, polarity: Polarity) -> f32 {
        self.0[polarity as usize]
    }

    /// By how much positive is ahead of negative.
    pub fn lean(self) -> f32 {
        self.of(Polarity::Positive) - self.of(Polarity::Negative)
    }

    /// Rough probabilities, for one model to pass to the next. They do not depend on how either is calibrated.
    pub fn shares(self) -> Self {
        self.probabilities(SHARPNESS)
    }

    fn probabilities(mut self, sharpness: f32) -> Self {
        softmax(&mut self.0, sharpness);
        self
    }

    pub fn tone(self, sharpness: f32) -> Tone {
        Tone { polarity: POLARITIES[best_class(&self.0)], score: self.probabilities(sharpness).lean() }
    }
}

impl Add for Scores {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class] + other.0[class]))
    }
}

impl AddAssign for Scores {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Scores {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Scores {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|score| score * factor))
    }
}
