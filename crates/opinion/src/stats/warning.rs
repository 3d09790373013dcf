//! Whether a topic needs attention now.

use serde::{Deserialize, Serialize};
use webmine_core::Time;

use super::{Kind, Measure, Spike, Tones, TurningPoint};
use crate::facts::FactKind;

/// So few articles prove nothing.
const MIN_ARTICLES: usize = 3;
const NEGATIVE_SHARE: f64 = 0.5;
/// How many standard deviations more negative than the other news a found topic must be, as there are hundreds.
const NEGATIVE_DEVIATIONS: f64 = 2.0;
/// A topic is a routine beat if it had bad news on so many earlier days, and has not now twice as much a day. A topic
/// that the user follows is given longer.
const ROUTINE_DAYS: usize = 3;
const ROUTINE_DAYS_IF_DEFINED: usize = 7;
const ROUTINE_RISE: f64 = 2.0;
const MANY_OUTLETS: usize = 5;

/// The four colours of Chinese public warnings, in rising order, and their absence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
#[non_exhaustive]
pub enum Reason {
    /// A burst reaches into them.
    Burst(Spike),
    /// At least half of the articles are negative, and that is not the topic's routine.
    Negative {
        /// The negative articles.
        negative: usize,
        /// All whose tone is known.
        articles: usize,
    },
    /// The tone turned for the worse.
    Worsening(TurningPoint),
    /// Its events took grave [turns](crate::Turn).
    Grave {
        /// How many facts were new.
        facts: usize,
        /// The gravest of them.
        gravest: FactKind,
    },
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
    pub kind: Kind,
    /// The most negative articles that one event has.
    pub negative_in_one_event: usize,
    /// The kinds of the facts that were new.
    pub facts: Vec<FactKind>,
    /// Negative articles a day, and the same for each earlier day of the last two weeks that had any.
    pub daily_negative: f64,
    pub earlier_negative: Vec<usize>,
}

impl Recent {
    fn is_routine(&self) -> bool {
        let days = self.earlier_negative.len();
        let usual = self.earlier_negative.iter().sum::<usize>() as f64 / days.max(1) as f64;
        let min_days = if self.kind == Kind::Defined { ROUTINE_DAYS_IF_DEFINED } else { ROUTINE_DAYS };
        days >= min_days && self.daily_negative < ROUTINE_RISE * usual
    }

    fn is_negative(&self) -> bool {
        let share = self.tone.negative_share();
        if self.tone.negative < MIN_ARTICLES || share < NEGATIVE_SHARE || self.is_routine() {
            return false;
        }
        let usual = self.usual_negative_share;
        let deviation = (usual * (1.0 - usual) / self.tone.total() as f64).sqrt();
        // A police blotter is all bad news, but each item is told once.
        self.kind == Kind::Defined
            || (self.negative_in_one_event >= MIN_ARTICLES
                && share >= usual + NEGATIVE_DEVIATIONS * deviation)
    }
}

impl Warning {
    pub(super) fn grade(recent: &Recent, bursts: &[Spike], turns: &[TurningPoint]) -> Self {
        let mut reasons = Vec::new();
        if recent.is_negative() {
            reasons.push(Reason::Negative { negative: recent.tone.negative, articles: recent.tone.total() });
        }
        if let Some(&turn) = turns.iter().rfind(|turn| turn.measure == Measure::NegativeShare)
            && turn.date >= recent.since
            && turn.after > turn.before
        {
            reasons.push(Reason::Worsening(turn));
        }
        // Grave facts are a reason by themselves only in a topic that the user follows.
        let is_followed = recent.kind == Kind::Defined && recent.tone.negative > 0 && !recent.is_routine();
        let mut is_grave = false;
        if (is_followed || !reasons.is_empty())
            && let Some(&gravest) = recent.facts.iter().min()
        {
            reasons.push(Reason::Grave { facts: recent.facts.len(), gravest });
            is_grave = true;
        }
        let bad_news = !reasons.is_empty();
        if let Some(&burst) = bursts.last()
            && burst.to >= recent.since
        {
            reasons.push(Reason::Burst(burst));
        }
        if reasons.is_empty() || (recent.articles < MIN_ARTICLES && !is_grave) {
            return Self::default();
        }

        // These only raise a warning that has another reason.
        if recent.hot {
            reasons.push(Reason::Volume { articles: recent.articles });
        }
        if recent.outlets >= MANY_OUTLETS {
            reasons.push(Reason::Spread { outlets: recent.outlets });
        }
        let level = match reasons.len() {
            1 => Level::Blue,
            3 if bad_news => Level::Orange,
            4.. if bad_news => Level::Red,
            _ => Level::Yellow,
        };
        Self { level, reasons }
    }
}
