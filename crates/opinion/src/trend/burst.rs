//! Kleinberg's burst automaton, for batched arrivals.

use std::ops::Range;

use serde::Serialize;

use super::{Point, dispersion, points, total};

const STATES: usize = 4;
/// Each state's rate, as a multiple of the series' mean rate.
const RATES: [f64; STATES] = [1.0, 2.0, 4.0, 8.0];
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
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (day, state) in cheapest_states(&points).into_iter().enumerate() {
        match runs.last_mut() {
            _ if state == 0 => {}
            Some(run) if run.end == day => run.end += 1,
            _ => runs.push(day..day + 1),
        }
    }

    let totals: Vec<_> = runs.iter().map(|run| total(&points[run.clone()])).collect();
    let calm_rate = total(&points).minus(total(&totals)).rate();
    let burst =
        |(days, total): (_, Point)| Burst { days, count: total.count, expected: calm_rate * total.exposure };
    runs.into_iter().zip(totals).map(burst).collect()
}

/// Each day's state in the cheapest sequence, by the Viterbi algorithm. It starts from the base state.
fn cheapest_states(points: &[Point]) -> Vec<usize> {
    let (base_rate, dispersion) = (total(points).rate(), dispersion(points));
    let mut costs = [f64::INFINITY; STATES];
    costs[0] = 0.0;
    let mut came_from = Vec::with_capacity(points.len());
    for point in points {
        let mut next_costs = [0.0; STATES];
        let mut sources = [0; STATES];
        for (to, rate) in RATES.into_iter().enumerate() {
            let arrivals = std::array::from_fn(|from| costs[from] + if from < to { CLIMB } else { 0.0 });
            sources[to] = cheapest(arrivals);
            // The negative Poisson log-likelihood, relative to the base state's.
            let cost = (base_rate * point.exposure * (rate - 1.0) - point.count * rate.ln()) / dispersion;
            next_costs[to] = arrivals[sources[to]] + cost;
        }
        costs = next_costs;
        came_from.push(sources);
    }

    let mut states = vec![0; points.len()];
    let mut state = cheapest(costs);
    for day in (0..points.len()).rev() {
        states[day] = state;
        state = came_from[day][state];
    }
    states
}

fn cheapest(costs: [f64; STATES]) -> usize {
    (0..STATES).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0)
}
