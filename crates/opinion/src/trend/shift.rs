//! Change points of a Poisson rate, by binary segmentation.

use serde::Serialize;

use super::{Point, dispersion, points, total};

/// The log-likelihood that a cut must gain, besides half the log of the number of days (as in the BIC).
const PENALTY: f64 = 4.0;
/// With many articles even a trivial change is certain. One rate must be this many times the other.
const LEAST_FACTOR: f64 = 1.5;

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
    let least_gain = (PENALTY + (points.len() as f64).ln() / 2.0) * dispersion(&points);
    let mut cuts = vec![0, points.len()];
    let mut pending = vec![(0, points.len())];
    while let Some((start, end)) = pending.pop() {
        if let Some((_, cut)) = best_cut(&points[start..end]).filter(|best| best.0 > least_gain) {
            cuts.push(start + cut);
            pending.extend([(start, start + cut), (start + cut, end)]);
        }
    }
    cuts.sort_unstable();

    let rate = |start: usize, end: usize| {
        let (count, exposure) = total(&points[start..end]);
        count / exposure
    };
    let shift = |cuts: &[usize]| Shift {
        since: cuts[0],
        day: cuts[1],
        until: cuts[2],
        before: rate(cuts[0], cuts[1]),
        after: rate(cuts[1], cuts[2]),
    };
    cuts.windows(3)
        .map(shift)
        .filter(|s| s.before.max(s.after) >= LEAST_FACTOR * s.before.min(s.after))
        .collect()
}

/// The gain in log-likelihood of the best cut into two rates, and its place.
fn best_cut(points: &[Point]) -> Option<(f64, usize)> {
    let fit =
        |(count, exposure): Point| if count > 1e-9 { count * (count / exposure.max(1e-9)).ln() } else { 0.0 };
    let (all, mut left) = (total(points), (0.0, 0.0));
    let gain = |cut: usize| {
        left = total(&[left, points[cut - 1]]);
        (fit(left) + fit((all.0 - left.0, all.1 - left.1)) - fit(all), cut)
    };
    (1..points.len()).map(gain).max_by(|a, b| a.0.total_cmp(&b.0))
}
