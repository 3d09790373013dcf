//! What can go wrong, and what is passed over.

use std::fmt;
use std::path::PathBuf;

use webmine_core::{FetchError, Url, without_credentials};

/// Why a crawl, a site map or a wrapper could not be made or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A crawl's first page is not to be had.
    #[error("{0}")]
    Home(Box<Skipped>),
    /// No method has this name.
    #[error("unknown method {0:?}: use marks or cabsw")]
    UnknownMethod(String),
    /// No crawl order has this name.
    #[error("unknown order {0:?}: use novelty, cabsw or breadth-first")]
    UnknownOrder(String),
    /// A stored file could not be read or written.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
    /// The examples or pages gave no rule at all.
    #[error("nothing to learn from: {cause}{}", problems.iter().map(|problem| format!("\n{problem}")).collect::<String>())]
    NothingLearned {
        /// What is lacking.
        cause: &'static str,
        /// What was wrong with single examples.
        problems: Vec<crate::Problem>,
    },
    /// The text is not a wrapper.
    #[error("{}not a usable wrapper: {cause}", path.iter().map(|path| format!("{}: ", path.display())).collect::<String>())]
    Wrapper {
        /// The file, if the text came from one.
        path: Option<PathBuf>,
        /// What is wrong, and where.
        cause: String,
    },
}

/// A page, picture or style sheet that was passed over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// Its address.
    pub url: Url,
    /// Why.
    pub cause: Cause,
}

/// Why something was [`Skipped`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be fetched.
    #[error("{0}")]
    Fetch(FetchError),
    /// A link led to something of this other media type.
    #[error("not a page but {0}")]
    NotHtml(String),
    /// The page is beyond the parser's limits.
    #[error("{0}")]
    Parse(String),
    /// The picture is broken, too large or in another format.
    #[error("unusable picture: {0}")]
    Picture(String),
}

impl Skipped {
    /// Whether it does not exist, as is usual for some of what a mirror links to.
    pub fn is_missing(&self) -> bool {
        matches!(self.cause, Cause::Fetch(FetchError::Status(404 | 410)))
    }

    /// Whether something went wrong, as opposed to a link that is dead, forbidden or leads to no page.
    pub fn is_failure(&self) -> bool {
        !self.is_missing() && !matches!(self.cause, Cause::NotHtml(_) | Cause::Fetch(FetchError::Robots))
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", without_credentials(&self.url), self.cause)
    }
}
