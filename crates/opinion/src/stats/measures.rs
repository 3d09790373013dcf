//! The kinds, counts and changes that topics and warnings are made of.

use serde::Serialize;
use webmine_core::Time;
use webmine_text::Polarity;

/// How a topic came to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Grouping found it.
    Found,
    /// The user chose its articles.
    Defined,
}

/// Articles by tone. Those whose tone is unknown are in none of the counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tones {
    /// Good news.
    pub positive: usize,
    /// Neither good nor bad.
    pub neutral: usize,
    /// Bad news.
    pub negative: usize,
}

impl Tones {
    /// Counts one more article.
    pub fn add(&mut self, tone: Option<Polarity>) {
        match tone {
            Some(Polarity::Positive) => self.positive += 1,
            Some(Polarity::Neutral) => self.neutral += 1,
            Some(Polarity::Negative) => self.negative += 1,
            None => {}
        }
    }

    /// The articles whose tone is known.
    pub fn total(&self) -> usize {
        self.positive + self.neutral + self.negative
    }

    /// The share of those that is negative; 0 if there are none.
    pub fn negative_share(&self) -> f64 {
        self.negative as f64 / self.total().max(1) as f64
    }
}

/// A burst, in dates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spike {
    /// Its first day.
    pub from: Time,
    /// Its last day.
    pub to: Time,
    /// The new stories of those days.
    pub stories: usize,
    /// How many the topic's share on other days would have given.
    pub expected: f64,
}

/// What changed at a turning point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// New stories a day.
    Stories,
    /// The share of articles that is negative.
    NegativeShare,
}

/// A day on which a topic changed course.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TurningPoint {
    /// The first day of the new course.
    pub date: Time,
    /// What changed.
    pub measure: Measure,
    /// Its level since the previous turning point.
    pub before: f64,
    /// Its level up to the next.
    pub after: f64,
}
