//! What are this text's folded form, words and sentences, and does it match this query?
//!
//! [`fold_char`] and [`fold`] remove differences of width, case and script. [`sentences`] and [`tokens`] need no
//! dictionary and have no start-up cost. With the feature `jieba`, a `Segmenter` turns a title and a body into one
//! [`Segmented`] text, which keywords, categories, tone and topics all read.
//! A [`Query`] says whether an article is on a topic.
//!
//! ```
//! use webmine_text::{fold_str, sentences};
//!
//! let folded: Vec<_> = sentences("臺灣ＧＤＰ增長。Exports rose.").map(fold_str).collect();
//! assert_eq!(folded, ["台湾gdp增长。", "exports rose."]);
//! ```

#[cfg(feature = "jieba")]
mod dictionary;
mod fold;
mod idf;
mod numbering;
mod own_tokens;
mod polarity;
mod pos;
mod query;
mod segmented;
#[cfg(feature = "jieba")]
mod segmenter;
mod sentence;
mod stop;
mod term;
mod token;
#[cfg(feature = "jieba")]
mod whole;

pub use fold::{Folded, fold, fold_char, fold_str, push_folded};
pub use idf::{MAX_IDF, idf, pack_idf};
pub use numbering::Numbering;
pub use polarity::{Polarity, PolarityError};
pub use pos::Pos;
pub use query::{Haystack, Problem, Query, Required, index_terms};
pub use segmented::{Segment, Segmented, Token};
#[cfg(feature = "jieba")]
pub use segmenter::Segmenter;
pub use sentence::{sentence_ranges, sentences};
pub use stop::{StopWords, is_stop_word};
pub use term::{Term, TermKey};
pub use token::{Kind, Piece, Tokens, is_han, tokens, with_single_spaces};
#[cfg(feature = "jieba")]
pub use whole::{in_dictionary, is_whole_word};

/// What can go wrong in this crate.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A query does not parse.
    #[error("bad query at column {column} ({near}): {problem}")]
    Query {
        /// The place, in characters from 1.
        column: usize,
        /// The text around it, with `▶` at the place.
        near: String,
        /// What is wrong there.
        problem: Problem,
    },
    /// A token given to [`Segmented::from_tokens`] is not in what remains of its sentence.
    #[error("the token {0:?} is not in its sentence, or is out of order")]
    Token(String),
}
