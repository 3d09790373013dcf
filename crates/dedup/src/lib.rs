//! Which earlier article is this a reprint of?
//!
//! [`Dedup`] holds the settings. It sorts a batch of articles into [`Groups`], and explains one pair as a
//! [`Comparison`]. An [`Index`] does the same for articles that arrive one at a time. The module [`stages`]
//! has the steps that both are made of, for spreading a batch over many machines.
//!
//! ```
//! use webmine_core::Article;
//! use webmine_dedup::Dedup;
//!
//! let report = "历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。";
//! let articles = [
//!     Article::new("a", report),
//!     Article::new("b", "市图书馆下月起延长开放时间，周末将一直开放到晚上十点，自习室可以网上预约。"),
//!     Article::new("c", format!("来源：青川日报\n{report}")),
//! ];
//! let dedup = Dedup::default();
//! assert_eq!(dedup.group(&articles).firsts(), [0, 1, 0]);
//!
//! let comparison = dedup.compare(&articles[0], &articles[2]);
//! assert!(comparison.verdict.is_reprint());
//! assert!(articles[2].text[comparison.passages[0].b.clone()].starts_with("历时四年"));
//! ```

#![forbid(unsafe_code)]

mod batch;
mod compare;
mod figures;
mod groups;
mod headline;
mod holders;
mod index;
mod settings;
mod sketch;
pub mod stages;
mod text;
mod tokens;

pub use batch::Prepared;
pub use compare::{Comparison, Passage, Verdict};
pub use figures::Figures;
pub use groups::Groups;
pub use index::{Added, GroupId, Index};
pub use settings::{Dedup, Method};
pub use text::Subject;

/// What can go wrong. Grouping and comparing cannot.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No method has this name.
    #[error("unknown method {0:?}: use passages or title-time")]
    UnknownMethod(String),
    /// An index could not be saved or loaded.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
}
