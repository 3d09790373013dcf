//! Methods for a series of daily counts: [`bursts`], [`shifts`] and [`forecast`].
//!
//! The first two judge a count against an *exposure*, such as the number of all articles on that day, so a
//! quiet weekend or a half-collected day is no news. Pass ones to judge the counts as they are.
//!
//! ```
//! use webmine_opinion::trend::bursts;
//!
//! let counts = [3.0, 2.0, 4.0, 3.0, 21.0, 17.0, 3.0, 2.0, 4.0, 3.0];
//! assert_eq!(bursts(&counts, &[1.0; 10])[0].days, 4..6);
//! ```

mod burst;
mod forecast;
mod shift;

pub use burst::{Burst, bursts};
pub use forecast::{Forecast, forecast};
pub use shift::{Shift, shifts};

/// A day's count and exposure.
type Point = (f64, f64);

/// Pairs the two series up to the shorter one's length, and makes every value usable.
fn points(counts: &[f64], exposures: &[f64]) -> Vec<Point> {
    counts.iter().zip(exposures).map(|(count, exposure)| (count.max(0.0), exposure.max(1e-9))).collect()
}

fn total(points: &[Point]) -> Point {
    points.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1))
}

fn median(values: &mut [f64]) -> f64 {
    if values.is_empty() {
        0.0
    } else {
        *values.select_nth_unstable_by((values.len() - 1) / 2, f64::total_cmp).1
    }
}

/// How many times more the counts vary than Poisson counts would. Reprints come in clumps, so often several.
///
/// It is read from the median squared change between neighbouring days, which a burst or a shift hardly moves.
fn dispersion(points: &[Point]) -> f64 {
    const MEDIAN_CHI_SQUARED: f64 = 0.455;
    /// Imagined Poisson days, which outvote the changes of a series too short to tell.
    const PRIOR_DAYS: usize = 6;

    let mut changes = vec![1.5 * MEDIAN_CHI_SQUARED; PRIOR_DAYS];
    for pair in points.windows(2) {
        let (count, exposure) = total(pair);
        if count >= 2.0 {
            let share = pair[0].1 / exposure;
            changes.push((pair[0].0 - count * share).powi(2) / (count * share * (1.0 - share)).max(1e-9));
        }
    }
    (median(&mut changes) / MEDIAN_CHI_SQUARED).max(1.0)
}
