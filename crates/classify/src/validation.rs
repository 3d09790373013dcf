//! How well a model did on rows that it had not seen.

use serde::Serialize;
use webmine_learn::metrics::Confusion;

/// A trained model with its cross-validated scores.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Validated<M> {
    /// The model, fitted to all rows.
    pub model: M,
    /// The scores on whole texts; `None` if there were no such labels, or too few to hold any out.
    pub texts: Option<Validation>,
    /// The scores on the tone towards subjects, likewise.
    pub subjects: Option<Validation>,
}

/// The answers to rows that were held out, a fifth at a time, until a thousand or all had been.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Those of models that were fitted to the other rows.
    pub trained: Confusion,
    /// Those of the built-in model to the same rows; `None` unless the trained model corrects it.
    pub builtin: Option<Confusion>,
}
