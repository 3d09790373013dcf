//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use webmine_core::{FetchError, Url, without_credentials};

/// What can go wrong in this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A page could not be fetched.
    #[error("{url}: {cause}")]
    Fetch {
        /// Its address.
        url: String,
        /// Why.
        cause: FetchError,
    },
    /// A page came, but holds nothing to read.
    #[error("{url}: {cause}")]
    Unreadable {
        /// Its address.
        url: String,
        /// Why.
        cause: String,
    },
    /// The page has no form that is safe to send.
    #[error("{url}: no form here searches this site; give a selector for the form, or a URL template")]
    NoForm {
        /// The page's address.
        url: String,
    },
    /// The site turned the harvest away.
    #[error("the site refuses, so the harvest stops: {0}")]
    Refused(Box<Error>),
    /// Request after request failed.
    #[error("{count} requests in a row failed, so the harvest stops; the last was {last}")]
    Failing {
        /// How many.
        count: usize,
        /// The last failure.
        last: Box<Error>,
    },
    /// No query found anything, or none of many in a row.
    #[error("{queries} queries in a row found nothing: {why}")]
    NoResults {
        /// How many.
        queries: usize,
        /// What the last answer suggests.
        why: &'static str,
    },
    /// A URL template is wrong.
    #[error("bad URL template: {0}")]
    Template(&'static str),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// A file is not one that this harvest can go on with. It was left as it is.
    #[error("{}: {cause}", path.display())]
    Resume {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn fetch(url: &Url) -> impl Fn(FetchError) -> Self {
        move |cause| Self::Fetch { url: without_credentials(url).into(), cause }
    }

    pub(crate) fn unreadable(url: &Url, cause: impl ToString) -> Self {
        Self::Unreadable { url: without_credentials(url).into(), cause: cause.to_string() }
    }
}
