//! What the linear method can be told.

/// The settings of one fit, as the setters of [`Trainer`](crate::Trainer) describe them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub cost: f32,
    pub bayes: f32,
    pub min_rows: usize,
    pub title_length: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cost: 1.0, bayes: 0.2, min_rows: 1, title_length: false }
    }
}
