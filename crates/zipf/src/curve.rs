//! The Zipf-Mandelbrot curve, and the ranking that Wang, Su and Huang build on it.

use serde::Serialize;

use crate::Error;

/// The range of ln(β + 1) that a fit searches. β stays above -1, so every rank has a frequency.
const SHIFTS: (f64, f64) = (-7.0, 9.0);
/// The search lays a grid of so many steps over the range, and then so many times over the best part of it.
const GRID: u32 = 32;
const ROUNDS: usize = 7;
/// With a smaller exponent the curve is level.
const MIN_GAMMA: f64 = 1e-9;

/// f = α(r + β)<sup>-γ</sup>: the frequency f of the word of rank r.
///
/// ```
/// let curve = webmine_zipf::Curve::fit(&[(1, 600.0), (2, 400.0), (5, 200.0)])?;
/// assert_eq!(curve.frequency(11).round(), 100.0);
/// # Ok::<(), webmine_zipf::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// The scale.
    pub alpha: f64,
    /// The shift of the ranks, above -1.
    pub beta: f64,
    /// The exponent, above 0.
    pub gamma: f64,
    /// The share of the variance of ln f that the curve explains: 1 if it passes through every point.
    pub r_squared: f64,
}

impl Curve {
    /// The least-squares fit of ln f to pairs of rank and frequency, which may be counts or shares.
    ///
    /// # Errors
    /// If there are under three different ranks, a rank is 0, a frequency is not positive and finite, or
    /// the frequencies do not fall with rank as a power law can.
    pub fn fit(points: &[(usize, f64)]) -> Result<Self, Error> {
        if let Some(&(rank, frequency)) = points.iter().find(|&&(r, f)| r == 0 || f <= 0.0 || !f.is_finite())
        {
            return Err(Error::BadPoint { rank, frequency });
        }
        let mut ranks: Vec<_> = points.iter().map(|point| point.0).collect();
        ranks.sort_unstable();
        ranks.dedup();
        if ranks.len() < 3 {
            return Err(Error::TooFew { ranks: ranks.len() });
        }

        let curve = Self::search(points);
        if curve.gamma < MIN_GAMMA || curve.gamma.is_nan() {
            return Err(Error::NotFalling);
        }
        if !curve.alpha.is_finite() {
            return Err(Error::TooSteep);
        }
        Ok(curve)
    }

    /// For a given β the rest is a straight line, so only β is searched, on ever finer grids.
    fn search(points: &[(usize, f64)]) -> Self {
        let (mut low, mut high) = SHIFTS;
        let mut best = Self::with_shift(points, low);
        let mut best_shift = low;
        for _ in 0..ROUNDS {
            let step = (high - low) / f64::from(GRID);
            for shift in (0..=GRID).map(|at| low + step * f64::from(at)) {
                let curve = Self::with_shift(points, shift);
                if curve.r_squared > best.r_squared {
                    best = curve;
                    best_shift = shift;
                }
            }
            low = (best_shift - step).max(SHIFTS.0);
            high = (best_shift + step).min(SHIFTS.1);
        }
        best
    }

    fn with_shift(points: &[(usize, f64)], shift: f64) -> Self {
        let (beta, n) = (shift.exp_m1(), points.len() as f64);
        let logs = || points.iter().map(|&(rank, frequency)| ((rank as f64 + beta).ln(), frequency.ln()));
        let mean_x: f64 = logs().map(|(x, _)| x / n).sum();
        let mean_y: f64 = logs().map(|(_, y)| y / n).sum();
        let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
        for (x, y) in logs().map(|(x, y)| (x - mean_x, y - mean_y)) {
            xx += x * x;
            xy += x * y;
            yy += y * y;
        }
        let gamma = -xy / xx;
        Self { alpha: (mean_y + gamma * mean_x).exp(), beta, gamma, r_squared: xy * xy / (xx * yy) }
    }

    /// The estimated frequency of the word at a rank, from 1.
    pub fn frequency(&self, rank: usize) -> f64 {
        self.alpha * (rank.max(1) as f64 + self.beta).powf(-self.gamma)
    }
}

/// What is known of a word that is to be [`rank`]ed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observed {
    /// Its frequency in the sample, which gives it its rank.
    pub in_sample: f64,
    /// Its frequency in the whole collection, if that is known.
    pub known: Option<f64>,
}

/// The published ranking: fits a [`Curve`] to the words of known frequency, estimates the others, and returns
/// each word's index and frequency, the most frequent first. If all are known, nothing is fitted.
///
/// # Errors
/// As [`Curve::fit`].
pub fn rank(words: &[Observed]) -> Result<Vec<(usize, f64)>, Error> {
    let mut order: Vec<_> = (0..words.len()).collect();
    order.sort_by(|&a, &b| words[b].in_sample.total_cmp(&words[a].in_sample));
    let known: Vec<_> = (1..).zip(&order).filter_map(|(rank, &at)| Some((rank, words[at].known?))).collect();
    let curve = Curve::fit(&known);
    let mut ranked = Vec::with_capacity(words.len());
    for (rank, at) in (1..).zip(order) {
        ranked.push(match words[at].known {
            Some(frequency) => (at, frequency),
            None => (at, curve.clone()?.frequency(rank)),
        });
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked)
}
