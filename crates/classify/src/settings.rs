//! What the linear method can be told.

use crate::model::Model;
use crate::table::Table;

/// The settings of one fit, as the setters of [`Trainer`](crate::Trainer) describe them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub cost: f32,
    pub bayes: f32,
    pub min_rows: usize,
    pub title_length: bool,
    /// Whether all classes have the same weight, however many rows each has.
    pub balanced: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cost: 1.0, bayes: 0.2, min_rows: 1, title_length: false, balanced: false }
    }
}

/// What a fit knows before it has seen a row.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Prior {
    Nothing,
    /// The scores of this table's classes are further features.
    Background(&'static Table),
    /// The fit corrects this model, whose labels are the first of its own, and the result includes it.
    Base(&'static Model),
}
