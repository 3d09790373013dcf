//! What is this article about?
//!
//! An [`Extractor`] reads a [`Segmented`](webmine_text::Segmented) text and gives its [`Keyword`]s and a short
//! summary. The built-in [`Model`] needs no training; a [`Trainer`] fits one to your own keywords, and
//! [`DocumentFrequencies`] tell it which words are common in your corpus. User dictionaries and stop lists belong to
//! the [`Segmenter`](webmine_text::Segmenter).
//!
//! ```
//! use webmine_keywords::Extractor;
//! use webmine_text::Segmenter;
//!
//! let text = Segmenter::new().segment(
//!     "Oil spill closes harbour",
//!     "An oil spill closed the harbour on Monday. Crews said that the oil spill came from a tanker.",
//! );
//! let extractor = Extractor::default();
//! assert_eq!(extractor.keywords(&text, 5)[0].text, "oil spill");
//! assert_eq!(extractor.summary(&text, 1), "An oil spill closed the harbour on Monday.");
//! ```

mod candidates;
mod extractor;
mod features;
mod frequencies;
mod listed;
mod model;
mod published;
mod ranker;
mod select;
mod summary;
mod train;
mod units;
mod words;

pub use extractor::{Extractor, Method, Reading};
pub use frequencies::DocumentFrequencies;
pub use model::Model;
pub use select::{Keyword, Position};
pub use train::{Labelled, Trainer};

/// What can go wrong in this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A method's name is not known.
    #[error("unknown method {0:?}: use ranker or weighted-tfidf")]
    UnknownMethod(String),
    /// Training was given no texts.
    #[error("there are no texts to learn from")]
    NoTexts,
    /// No given keyword occurs in its text.
    #[error("none of the {texts} texts holds any of its keywords, so there is nothing to learn from")]
    NoKeywords {
        /// How many texts were given.
        texts: usize,
    },
    /// The learner refused the examples.
    #[error("the keywords cannot be learned: {0}")]
    Train(webmine_learn::linear::TrainError),
    /// A model file could not be read or written.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
}
