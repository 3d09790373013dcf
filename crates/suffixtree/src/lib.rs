//! Which passages of this text occur in those?
//!
//! A [`SuffixTree`] indexes one or more texts of bytes, characters or token ids (any [`Symbol`]). It is built
//! online by Ukkonen's algorithm, so it answers at any moment, and [`clear`](SuffixTree::clear) keeps its
//! buffers for the next text. Answers are a [`Place`] in the indexed texts, or a [`Match`] between a query
//! and such a place. Offsets and lengths count symbols.
//!
//! ```
//! use webmine_suffixtree::{Place, SuffixTree};
//!
//! let mut tree = SuffixTree::new();
//! tree.add_text("跨江大桥今天通车".chars())?;
//! tree.add_text("大桥通车后轮渡停航".chars())?;
//!
//! assert_eq!(tree.count("大桥".chars()), 2);
//! assert_eq!(tree.occurrences("轮渡".chars()), [Place { text: 1, offset: 5 }]);
//!
//! let lengths: Vec<_> = tree.matching_statistics("新桥今天通航".chars()).map(|m| m.len).collect();
//! assert_eq!(lengths, [0, 4, 3, 2, 1, 1]);
//! # Ok::<(), webmine_suffixtree::Error>(())
//! ```

#![forbid(unsafe_code)]

mod edges;
mod leaves;
mod matching;
mod place;
mod search;
mod tree;

pub use matching::MatchingStatistics;
pub use place::{Match, Place};
pub use search::Repeat;
pub use tree::SuffixTree;

/// The most symbols that one tree holds. The end of each text counts as one.
pub const MAX_SYMBOLS: usize = (1 << 31) - 2;

/// What texts are made of. Implement it for a token type of your own.
pub trait Symbol: Copy {
    /// A number that is equal for equal symbols only. `u32::MAX` is reserved for the end of a text.
    fn code(self) -> u32;
}

macro_rules! symbols {
    ($($kind:ty),*) => {$(
        impl Symbol for $kind {
            #[inline]
            fn code(self) -> u32 {
                self.into()
            }
        }
    )*};
}
symbols!(u8, u16, u32, char);

/// Why a symbol was not added. The tree stays usable and holds everything before that symbol.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tree holds [`MAX_SYMBOLS`] already.
    #[error("a suffix tree holds at most {MAX_SYMBOLS} symbols")]
    Full,
    /// The symbol's code is `u32::MAX`. Bytes and characters never have it.
    #[error("symbol {offset} of the text has the reserved code {}", u32::MAX)]
    ReservedSymbol {
        /// Where in its text the symbol would have stood.
        offset: usize,
    },
}
