//! What can go wrong, and what is passed over.

use std::{fmt, io};

use webmine_core::{FetchError, Url, without_credentials};

/// Why a crawl could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first page is not to be had.
    #[error(transparent)]
    Home(Box<Skipped>),
    /// Request after request had a transient failure.
    #[error("{count} requests in a row failed, so the crawl stops; the last was {last}")]
    Failing {
        /// How many.
        count: usize,
        /// The last failure.
        last: Box<Skipped>,
    },
    /// The waiting addresses could not be kept in a temporary file.
    #[error("the queue of addresses: {0}")]
    Queue(io::Error),
    /// A pattern is too long to use.
    #[error("bad pattern: {0}")]
    Pattern(regex::Error),
}

/// An address that was passed over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// The address.
    pub url: Url,
    /// Why.
    pub cause: Cause,
}

/// Why something was [`Skipped`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be fetched.
    #[error(transparent)]
    Fetch(FetchError),
    /// A link led to something of this other media type.
    #[error("not a page but {0}")]
    NotHtml(String),
    /// The page is beyond the parser's limits.
    #[error(transparent)]
    Parse(webmine_dom::Error),
    /// It redirects to this address outside the site, or to one that is excluded.
    #[error("redirects out of the crawl, to {0}")]
    Outside(Url),
    /// It is another address of a page that was read already.
    #[error("was read already")]
    Repeat,
    /// The picture is broken, too large or in another format.
    #[error("unusable picture: {0}")]
    Picture(String),
}

impl Skipped {
    /// Whether it does not exist, as is usual for some of what a mirror links to.
    pub fn is_missing(&self) -> bool {
        matches!(&self.cause, Cause::Fetch(error) if error.is_missing())
    }

    /// Whether something went wrong, as opposed to a link that is dead, forbidden or leads to no new page.
    pub fn is_failure(&self) -> bool {
        match &self.cause {
            Cause::Fetch(FetchError::Robots | FetchError::Status(401 | 403 | 405)) => false,
            Cause::Fetch(error) => !error.is_missing(),
            Cause::Parse(_) | Cause::Picture(_) => true,
            Cause::NotHtml(_) | Cause::Outside(_) | Cause::Repeat => false,
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", without_credentials(&self.url), self.cause)
    }
}

impl std::error::Error for Skipped {}
