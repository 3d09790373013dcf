//! Which lines are the article: a survey of the page, two forests, and the published threshold.

mod context;
mod cues;
mod label;
mod model;
mod prune;
mod survey;
pub(crate) mod threshold;
mod train;

pub use model::Model;
pub(crate) use prune::{mend, prune};
pub use train::{Example, Trainer};

use crate::layout::{Layout, head};
use crate::meta::Declared;

/// The lines that a page's metadata points to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchors {
    pub headline: Option<usize>,
    /// The line that the page's description starts with, which is often the body's first.
    pub described: Option<usize>,
}

impl Anchors {
    pub fn new(layout: &Layout, declared: &Declared, headline: Option<usize>) -> Self {
        let from = headline.map_or(0, |line| layout.lines[line].span.end);
        let opening = declared.description.map(|text| head(text, 36)).filter(|opening| opening.len() > 30);
        let found = opening
            .and_then(|opening| memchr::memmem::find(&layout.text.as_bytes()[from..], opening.as_bytes()));
        Self { headline, described: found.map(|at| layout.line_at(from + at)) }
    }
}

/// A count on a scale of four steps to each doubling.
fn scale(count: u32) -> u8 {
    (((count as f32 + 1.0).to_bits() >> 21) - (127 << 2)) as u8
}

/// A share from 0 to 32; only nothing is 0, and only the whole is 32.
fn share(part: f32, whole: f32) -> u8 {
    if part <= 0.0 { 0 } else { (1.0 + (part / whole).min(1.0) * 31.0) as u8 }
}

/// A signed count, with 0 at 64.
fn signed(count: isize) -> u8 {
    let size = scale(count.unsigned_abs() as u32).min(63);
    if count < 0 { 64 - size } else { 64 + size }
}

/// The features of one line, written group by group.
struct Row<const WIDTH: usize> {
    values: [u8; WIDTH],
    filled: usize,
}

impl<const WIDTH: usize> Row<WIDTH> {
    fn new() -> Self {
        Self { values: [0; WIDTH], filled: 0 }
    }

    #[inline(always)]
    fn add<const N: usize>(&mut self, group: [u8; N]) {
        self.values[self.filled..self.filled + N].copy_from_slice(&group);
        self.filled += N;
    }

    fn finish(self) -> [u8; WIDTH] {
        assert_eq!(self.filled, WIDTH, "the groups of features fill the row");
        self.values
    }
}

/// Running totals, so that a frame's sum is one subtraction.
struct Totals(Vec<f32>);

impl Totals {
    fn new(values: impl Iterator<Item = f32>) -> Self {
        let mut sum = 0.0_f64;
        let running = values.map(|value| {
            sum += f64::from(value);
            sum as f32
        });
        Self(std::iter::once(0.0).chain(running).collect())
    }

    fn over(&self, lines: &std::ops::Range<usize>) -> f32 {
        self.0[lines.end] - self.0[lines.start]
    }

    fn before(&self, line: usize) -> f32 {
        self.0[line]
    }

    fn all(&self) -> f32 {
        self.0[self.0.len() - 1]
    }
}
