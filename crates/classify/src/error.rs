//! What can go wrong.

use webmine_learn::file;
use webmine_learn::linear::TrainError;

use crate::MAX_LABELS;

/// Why a model could not be trained, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing was given to learn from.
    #[error("there are no rows with both a label and some text to learn from")]
    NoRows,
    /// There is nothing to tell apart.
    #[error("every row has the label {0:?}, and at least two different labels are needed")]
    OneClass(String),
    /// There are more than [`MAX_LABELS`] labels.
    #[error("there are more than {MAX_LABELS} different labels: do they name categories, or single rows?")]
    TooManyLabels,
    /// The name is not that of a [`Method`](crate::Method).
    #[error("unknown method {0:?}: use linear, word-length, simple, classic or improved")]
    UnknownMethod(String),
    /// The label is not that of a [`Polarity`](crate::Polarity).
    #[error(transparent)]
    UnknownPolarity(#[from] webmine_text::PolarityError),
    /// A line of [`ToneWords`](crate::ToneWords) cannot be read.
    #[error(
        "line {line}: {text:?} is not a word followed by positive, neutral, negative or a weight from -3 to 3"
    )]
    BadToneWord {
        /// Its number, from 1.
        line: usize,
        /// What it says.
        text: String,
    },
    /// The learner refused.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// A model file could not be read or written.
    #[error(transparent)]
    File(#[from] file::Error),
}
