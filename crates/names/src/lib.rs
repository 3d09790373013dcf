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
pub use subject::{Error, Occurrence, Prominence, Subject, Subjects};
#[cfg(feature = "jieba")]
pub use unknown::{is_fragment, split_names};
