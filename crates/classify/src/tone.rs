//! Whether a text is good news, bad news or neither, as a whole and for each subject that it names.
//!
//! `phrases`, `lexicon` and `rules` find the words that carry tone. `passage` and `whole` score a text, and `span`,
//! `reference`, `scope` and `subject` the sentences about one subject. `layers` adds users' corrections to both.

mod analyzer;
mod example;
mod layers;
mod lexicon;
mod passage;
mod phrases;
mod reference;
mod rules;
mod scope;
mod scorer;
mod span;
mod subject;
mod train;
mod verdict;
mod version1;
mod whole;
mod words;

pub use analyzer::ToneAnalyzer;
pub use example::ToneExample;
pub use span::Span;
pub(crate) use train::{correct, learn};
pub use verdict::{SubjectTone, Tone};
pub use words::ToneWords;
