//! Change points of a Poisson rate, by binary segmentation.

use serde::Serialize;

use super::{EPSILON, Point, dispersion, points, total};

/// The log-likelihood that a cut must gain, besides half the log of the number of days (as in the BIC).
const PENALTY: f64 = 4.0;
/// With many articles even a trivial change is certain. One rate must be this many times the other.
const MIN_FACTOR: f64 = 1.5;

/// A day on which the rate changed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Shift {
    /// The index of the first day at the old rate.
    pub since: usize,
    /// The index of the first day at the new rate.
    pub day: usize,
    /// The index just past the last day at the new rate.
    pub until: usize,
    /// The count for each unit of exposure, since the previous shift.
    pub before: f64,
    /// The same, up to the next shift.
    pub after: f64,
}

/// The turning points of a series, earliest first.
pub fn shifts(counts: &[f64], exposures: &[f64]) -> Vec<Shift> {
    let points = points(counts, exposures);
    let min_gain = (PENALTY + (points.len() as f64).ln() / 2.0) * dispersion(&points);
    let mut cuts = vec![0, points.len()];
    let mut pending = vec![(0, points.len())];
    while let Some((start, end)) = pending.pop() {
        if let Some(best) = best_cut(&points[start..end])
            && best.gain > min_gain
        {
            let cut = start + best.day;
            cuts.push(cut);
            pending.extend([(start, cut), (cut, end)]);
        }
    }
    cuts.sort_unstable();

    let mut shifts = Vec::new();
    for &[since, day, until] in cuts.array_windows() {
        let (before, after) = (total(&points[since..day]).rate(), total(&points[day..until]).rate());
        if before.max(after) >= MIN_FACTOR * before.min(after) {
            shifts.push(Shift { since, day, until, before, after });
        }
    }
    shifts
}

/// A cut of a series into two rates.
struct Cut {
    /// The first day of the second.
    day: usize,
    /// In log-likelihood.
    gain: f64,
}

fn best_cut(points: &[Point]) -> Option<Cut> {
    let all = total(points);
    let mut left = Point::default();
    let mut best: Option<Cut> = None;
    for day in 1..points.len() {
        left = left.plus(points[day - 1]);
        let gain = log_likelihood(left) + log_likelihood(all.minus(left)) - log_likelihood(all);
        if best.as_ref().is_none_or(|best| gain >= best.gain) {
            best = Some(Cut { day, gain });
        }
    }
    best
}

/// Of a Poisson count at its own rate, without the terms that no cut changes.
fn log_likelihood(point: Point) -> f64 {
    if point.count > EPSILON { point.count * point.rate().ln() } else { 0.0 }
}
