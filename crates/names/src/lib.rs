//! Which places and organisations does this text name, and is my subject among them?
//!
//! The [`Gazetteer`] knows a [`Place`] by its Chinese and English names, and what it lies in. A [`Dateline`] says who
//! filed a dispatch. Those need no dictionary. With the feature `jieba`, `find` lists a text's organisations and
//! places, a `Subject` finds one that you follow, and `split_names` and `Discovery` mend what the segmenter cuts apart.
//!
//! ```
//! use webmine_names::Gazetteer;
//!
//! let places = Gazetteer::builtin();
//! assert_eq!(places.get("武汉"), places.get("Wuhan"));
//! assert!(places.get("Sichuan").unwrap().contains(places.get("木里县").unwrap()));
//! ```

#[cfg(feature = "jieba")]
mod characters;
mod dateline;
#[cfg(feature = "jieba")]
mod discover;
#[cfg(feature = "jieba")]
mod find;
mod gazetteer;
mod lexicon;
#[cfg(feature = "jieba")]
mod subject;
#[cfg(feature = "jieba")]
mod unknown;
#[cfg(feature = "jieba")]
mod vocabulary;

pub use dateline::{Dateline, credit};
#[cfg(feature = "jieba")]
pub use discover::Discovery;
#[cfg(feature = "jieba")]
pub use find::{Kind, Name, find};
pub use gazetteer::{Gazetteer, Level, Place, PlaceMention};
#[cfg(feature = "jieba")]
pub use subject::{Occurrence, Prominence, Subject, Subjects};
#[cfg(feature = "jieba")]
pub use unknown::{is_fragment, split_names};

/// What can be wrong with the subjects to follow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name, alias, exclusion or context word has nothing to search for.
    #[error("subject {subject:?}: {phrase:?} has no letter, digit or ideograph")]
    Blank {
        /// The subject's name.
        subject: String,
        /// The phrase.
        phrase: String,
    },
    /// An exclusion is one of the subject's own names.
    #[error("subject {subject:?} excludes {phrase:?}, which is one of its own names")]
    ExcludesItself {
        /// The subject's name.
        subject: String,
        /// The exclusion.
        phrase: String,
    },
    /// A subject lists one of its own names as a rival.
    #[error("subject {subject:?} is its own rival")]
    OwnRival {
        /// The subject's name.
        subject: String,
    },
    /// Two subjects have one name.
    #[error("two subjects are named {subject:?}")]
    Repeated {
        /// The name.
        subject: String,
    },
}
