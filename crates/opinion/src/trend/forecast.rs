//! Tomorrow's count.

use serde::Serialize;

use super::median;

/// The weights of the last day and of the last week's median. They sum to under 1 because stories fade.
const TODAY: f64 = 0.55;
const USUAL: f64 = 0.35;
const USUAL_DAYS: usize = 7;
/// How many past forecasts the interval is judged from.
const CHECKED_DAYS: usize = 14;
/// The normal quantile for a central 80% interval.
const Z: f64 = 1.28;
/// A prior of this many errors stands in for a history not yet there. On the square-root scale, each is of Poisson
/// noise and of a fifth of the level.
const PRIOR_ERRORS: f64 = 2.0;
const POISSON_VARIANCE: f64 = 0.25;
const LEVEL_VARIANCE: f64 = 0.04;

/// The next day's count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Forecast {
    /// The best guess.
    pub expected: f64,
    /// The lower end of an 80% interval, a whole number.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Forecasts the day after a series, by a damped blend of its last day and its last week's median.
///
/// The interval comes from the rule's own recent errors, on a square-root scale.
pub fn forecast(counts: &[f64]) -> Forecast {
    let expected = guess(counts);
    let checked = counts.len().saturating_sub(CHECKED_DAYS).max(1)..counts.len();
    let mut squares = PRIOR_ERRORS * (POISSON_VARIANCE + LEVEL_VARIANCE * expected);
    let mut errors = PRIOR_ERRORS;
    for day in checked {
        squares += (counts[day].max(0.0).sqrt() - guess(&counts[..day]).sqrt()).powi(2);
        errors += 1.0;
    }
    let margin = Z * (squares / errors).sqrt();
    let end = |margin: f64| (expected.sqrt() + margin).max(0.0).powi(2).round();
    Forecast { expected, low: end(-margin).min(expected.floor()), high: end(margin).max(expected.ceil()) }
}

fn guess(counts: &[f64]) -> f64 {
    let Some(today) = counts.last() else { return 0.0 };
    let usual = median(&mut counts[counts.len().saturating_sub(USUAL_DAYS)..].to_vec());
    (TODAY * today + USUAL * usual).max(0.0)
}
