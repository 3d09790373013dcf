//! Whether a topic needs attention now.

use serde::Serialize;
use webmine_core::Time;

use super::{Measure, Spike, Tones, TurningPoint};

/// So few articles prove nothing.
const LEAST_ARTICLES: usize = 3;
const NEGATIVE_SHARE: f64 = 0.5;
/// How many standard deviations more negative than the other news a topic must be.
const NEGATIVE_DEVIATIONS: f64 = 2.5;
const MANY_OUTLETS: usize = 5;

/// The four colours of Chinese public warnings, in rising order, and their absence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Neither bursting nor negative.
    #[default]
    None,
    /// One reason.
    Blue,
    /// Two reasons, or more with no bad news among them.
    Yellow,
    /// Three reasons, bad news among them.
    Orange,
    /// Four or more.
    Red,
}

/// A ground for a warning. All are about the calendar's last two days.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Reason {
    /// A burst reaches into them.
    Burst(Spike),
    /// At least half of the articles are negative, which is clearly more than in the other news.
    Negative {
        /// The negative articles.
        negative: usize,
        /// All whose tone is known.
        articles: usize,
    },
    /// The tone turned for the worse.
    Worsening(TurningPoint),
    /// The topic is hot.
    Volume {
        /// Its articles.
        articles: usize,
    },
    /// Five or more outlets carry it.
    Spread {
        /// How many.
        outlets: usize,
    },
}

/// A grade and its grounds.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Warning {
    /// How urgent.
    pub level: Level,
    /// Why; empty if there is no warning.
    pub reasons: Vec<Reason>,
}

/// A topic's last two days.
pub(super) struct Recent {
    pub since: Time,
    pub articles: usize,
    pub outlets: usize,
    pub tone: Tones,
    pub hot: bool,
    /// Among all other articles.
    pub usual_negative_share: f64,
}

impl Warning {
    pub(super) fn grade(recent: &Recent, bursts: &[Spike], turns: &[TurningPoint]) -> Self {
        let mut reasons = Vec::new();
        let usual = recent.usual_negative_share;
        let deviation = (usual * (1.0 - usual) / recent.tone.total().max(1) as f64).sqrt();
        let bar = NEGATIVE_SHARE.max(usual + NEGATIVE_DEVIATIONS * deviation);
        if recent.tone.negative >= LEAST_ARTICLES && recent.tone.negative_share() >= bar {
            reasons.push(Reason::Negative { negative: recent.tone.negative, articles: recent.tone.total() });
        }
        let turn = turns.iter().rfind(|turn| turn.measure == Measure::NegativeShare);
        reasons.extend(
            turn.filter(|t| t.date >= recent.since && t.after > t.before).copied().map(Reason::Worsening),
        );
        let bad_news = !reasons.is_empty();
        reasons.extend(bursts.last().filter(|burst| burst.to >= recent.since).copied().map(Reason::Burst));
        if reasons.is_empty() || recent.articles < LEAST_ARTICLES {
            return Self::default();
        }
        reasons.extend(recent.hot.then_some(Reason::Volume { articles: recent.articles }));
        reasons
            .extend((recent.outlets >= MANY_OUTLETS).then_some(Reason::Spread { outlets: recent.outlets }));
        let level = match reasons.len() {
            1 => Level::Blue,
            3 if bad_news => Level::Orange,
            4.. if bad_news => Level::Red,
            _ => Level::Yellow,
        };
        Self { level, reasons }
    }
}
