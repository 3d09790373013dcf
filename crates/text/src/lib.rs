//! What are this text's folded form, words and sentences?
//!
//! [`fold_char`] and [`fold`] remove differences of width, case and script. [`sentences`] and [`tokens`] need no
//! dictionary and have no start-up cost. With the feature `jieba`, a `Segmenter` turns a title and a body into one
//! [`Segmented`] text, which keywords, categories, tone and topics all read.
//!
//! ```
//! use webmine_text::{fold_str, sentences};
//!
//! let folded: Vec<_> = sentences("臺灣ＧＤＰ增長。Exports rose.").map(fold_str).collect();
//! assert_eq!(folded, ["台湾gdp增长。", "exports rose."]);
//! ```

mod fold;
mod pos;
mod segmented;
#[cfg(feature = "jieba")]
mod segmenter;
mod sentence;
mod stop;
mod token;

pub use fold::{Folded, fold, fold_char, fold_str, push_folded};
pub use pos::Pos;
pub use segmented::{Segmented, Token};
#[cfg(feature = "jieba")]
pub use segmenter::Segmenter;
pub use sentence::{sentence_ranges, sentences};
pub use stop::{StopWords, is_stop_word};
pub use token::{Kind, Piece, Tokens, is_han, tokens};
