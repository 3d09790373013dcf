//! Which lines are the article: a survey of the page, two forests, and the published threshold.

mod context;
mod cues;
mod features;
mod label;
mod model;
mod survey;
pub(crate) mod threshold;
mod train;

pub use model::Model;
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
