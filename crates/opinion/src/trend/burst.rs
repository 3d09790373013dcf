//! Kleinberg's burst automaton, for batched arrivals.

use std::ops::Range;

use serde::Serialize;

use super::{dispersion, points, total};

/// Each state's rate, as a multiple of the series' mean rate.
const RATES: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
/// The price in nats of moving to a higher state. It sets the rate of false alarms.
const CLIMB: f64 = 3.5;

/// A run of days with far more than the usual count.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Burst {
    /// Indices into the series.
    pub days: Range<usize>,
    /// The count over those days.
    pub count: f64,
    /// The count that the rate outside all bursts would have given.
    pub expected: f64,
}

/// The bursts of a series, earliest first: the days that the cheapest state sequence spends above the base.
pub fn bursts(counts: &[f64], exposures: &[f64]) -> Vec<Burst> {
    let points = points(counts, exposures);
    let (count, exposure) = total(&points);
    let (base, dispersion) = (count / exposure, dispersion(&points));

    let cheapest =
        |costs: [f64; 4]| (0..RATES.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    let mut costs = [0.0, f64::INFINITY, f64::INFINITY, f64::INFINITY];
    let mut came_from = Vec::with_capacity(points.len());
    for &(count, exposure) in &points {
        let arrive =
            |to: usize| std::array::from_fn(|from| costs[from] + if from < to { CLIMB } else { 0.0 });
        let from: [usize; 4] = std::array::from_fn(|to| cheapest(arrive(to)));
        let surprise = |rate: f64| (base * exposure * (rate - 1.0) - count * rate.ln()) / dispersion;
        costs = std::array::from_fn(|to| arrive(to)[from[to]] + surprise(RATES[to]));
        came_from.push(from);
    }

    let mut state = cheapest(costs);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (day, from) in came_from.iter().enumerate().rev() {
        match runs.last_mut() {
            _ if state == 0 => {}
            Some(run) if run.start == day + 1 => run.start = day,
            _ => runs.push(day..day + 1),
        }
        state = from[state];
    }

    let totals: Vec<_> = runs.iter().map(|run| total(&points[run.clone()])).collect();
    let bursting = total(&totals);
    let calm = (count - bursting.0) / (exposure - bursting.1).max(1e-9);
    let burst = |(days, (count, exposure))| Burst { days, count, expected: calm * exposure };
    runs.into_iter().zip(totals).rev().map(burst).collect()
}
