//! Which part of a page is the article, and what are its headline, date and byline?
//!
//! An [`Extractor`] turns a page into an [`Extraction`]: the [`Article`](webmine_core::Article), its
//! body as typed [`Block`]s, and whether the page is an article at all. A small embedded [`Model`]
//! chooses the body; a [`Trainer`] fits another to your own pages. Nothing here loads a dictionary or
//! opens a socket.
//!
//! ```
//! use webmine_core::Page;
//! use webmine_density::Extractor;
//!
//! let html = "<title>南岸夜市周五恢复营业_晨报网</title>
//!     <div><a href=/>首页</a> <a href=/local>本地</a></div>
//!     <h1>南岸夜市周五恢复营业</h1><div>2025年9月15日 08:30 来源：南岸日报</div>
//!     <div><p>停业整修三个月的南岸夜市将于本周五恢复营业，摊位由八十个增加到一百二十个。</p>
//!     <p>管理方表示，新铺的排水沟已经通过验收，雨天不会再有积水。</p></div>";
//! let article = Extractor::default().extract(&Page::new("market", html))?.article;
//! assert_eq!(article.title, "南岸夜市周五恢复营业");
//! assert_eq!(article.published.unwrap().to_string(), "2025-09-15T08:30:00+08:00");
//! assert_eq!(article.credit.as_deref(), Some("南岸日报"));
//! assert_eq!(article.text.lines().count(), 2);
//! # Ok::<(), webmine_density::Error>(())
//! ```

mod block;
mod body;
mod embedded;
mod extraction;
mod extractor;
mod formulas;
mod grid;
mod kind;
mod layout;
mod markdown;
mod meta;
mod reading;
mod select;

pub use block::{Block, Link, Text};
pub use body::{Example, Model, Trainer};
pub use extraction::Extraction;
pub use extractor::{Extractor, Method};
pub use kind::{Outline, PageKind, revise_kinds};
pub use meta::{DateSource, Image};

/// Why a page could not be extracted, or a model fitted, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The page is past one of the parser's limits.
    #[error(transparent)]
    Page(#[from] webmine_dom::Error),
    /// A later page of an article could not be fetched.
    #[error("its next page {url}: {cause}")]
    NextPage {
        /// The page's address.
        url: String,
        /// What went wrong.
        cause: webmine_core::FetchError,
    },
    /// An article goes on for more pages than are joined.
    #[error("only its first {limit} pages were joined")]
    TooManyPages {
        /// The most pages that are.
        limit: usize,
    },
    /// A model's file could not be read or written.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
    /// An example's text is not what its page shows.
    #[error("the page shows only {found} of the text's {wanted} bytes")]
    TextNotOnPage {
        /// Bytes of the page that match the text.
        found: usize,
        /// Bytes in the text.
        wanted: usize,
    },
    /// There is nothing to fit a model to.
    #[error("there is no labelled page to learn from")]
    NoExamples,
    /// No method has this name.
    #[error("unknown method {0:?}: use blocks or density")]
    UnknownMethod(String),
}
