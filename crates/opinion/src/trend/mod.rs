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

/// Stands in for zero where one is divided by, or its logarithm is taken.
const EPSILON: f64 = 1e-9;

/// The count and the exposure of a day, or of several together.
#[derive(Clone, Copy, Default)]
struct Point {
    count: f64,
    exposure: f64,
}

impl Point {
    fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, exposure: self.exposure + other.exposure }
    }

    fn minus(self, other: Self) -> Self {
        Self { count: self.count - other.count, exposure: self.exposure - other.exposure }
    }

    fn rate(self) -> f64 {
        self.count / self.exposure.max(EPSILON)
    }
}

/// Pairs the two series up to the shorter one's length, and makes every value usable.
fn points(counts: &[f64], exposures: &[f64]) -> Vec<Point> {
    let point =
        |(count, exposure): (&f64, &f64)| Point { count: count.max(0.0), exposure: exposure.max(EPSILON) };
    counts.iter().zip(exposures).map(point).collect()
}

fn total(points: &[Point]) -> Point {
    points.iter().copied().fold(Point::default(), Point::plus)
}

/// Of an even number of values, the lower middle one.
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
    /// A prior of this many days, which outvote the changes of a series too short to tell, and their dispersion.
    const PRIOR_DAYS: usize = 6;
    const PRIOR_DISPERSION: f64 = 1.5;
    /// Two days with a smaller count between them show no change.
    const MIN_COUNT: f64 = 2.0;

    let mut changes = vec![PRIOR_DISPERSION * MEDIAN_CHI_SQUARED; PRIOR_DAYS];
    for pair in points.windows(2) {
        let both = total(pair);
        if both.count >= MIN_COUNT {
            // At one rate, the first day's part of the count is binomial.
            let share = pair[0].exposure / both.exposure;
            let variance = both.count * share * (1.0 - share);
            changes.push((pair[0].count - both.count * share).powi(2) / variance.max(EPSILON));
        }
    }
    (median(&mut changes) / MEDIAN_CHI_SQUARED).max(1.0)
}
