//! What went wrong, and where.

use std::sync::Arc;
use std::{fmt, io};

use webmine_core::{FetchError, TimeError};

use crate::Kind;

/// An input, or one record of it, that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// The file or URL, and the line or byte in it.
    pub place: Place,
    /// What is wrong there.
    pub cause: Cause,
}

/// A place in an input.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A whole file, URL or stream.
    Input(Arc<str>),
    /// A line of it, counted from 1.
    Line(Arc<str>, u64),
    /// The WARC record at this byte.
    Record(Arc<str>, u64),
}

impl Place {
    pub(crate) fn input(name: impl fmt::Display) -> Self {
        Self::Input(name.to_string().into())
    }

    pub(crate) fn error(&self, cause: impl Into<Cause>) -> Error {
        Error { place: self.clone(), cause: cause.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(name) => f.write_str(name),
            Self::Line(name, line) => write!(f, "{name}, line {line}"),
            Self::Record(name, byte) => write!(f, "{name}, record at byte {byte}"),
        }
    }
}

/// Why an input or a record could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system or a decompressor refused.
    #[error(transparent)]
    Io(io::Error),
    /// The data ends in the middle of a record.
    #[error("the data is cut short here")]
    Cut,
    /// A page or row is over the size limit.
    #[error("larger than the limit of {limit} bytes (counted after decompression)")]
    TooLarge {
        /// The limit in force.
        limit: usize,
    },
    /// The record breaks its format's rules, in the way stated.
    #[error("{0}")]
    Malformed(String),
    /// The input holds something else than was asked for.
    #[error("holds {found}, not {expected}")]
    WrongKind {
        /// What was asked for.
        expected: Kind,
        /// What it holds.
        found: Kind,
    },
    /// The input is of a kind that is not read, as described.
    #[error("cannot be read: it is {0}")]
    Foreign(String),
    /// A result would take this input's place.
    #[error("is an input, and would be replaced: write to another place")]
    IsInput,
    /// A row lacks a field that the job needs.
    #[error("no value for `{name}` (the fields are: {})", found.join(", "))]
    MissingField {
        /// The field that is needed.
        name: String,
        /// The fields that the row has.
        found: Vec<String>,
    },
    /// A row's `published` is not a date.
    #[error("`published`: {0}")]
    Date(#[from] TimeError),
    /// A URL was named, but the reader has no client.
    #[error("is a URL, and no HTTP client is set")]
    Offline,
    /// The request failed.
    #[error(transparent)]
    Fetch(#[from] FetchError),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
}

impl From<Cause> for FetchError {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Fetch(error) => error,
            Cause::TooLarge { limit } => Self::TooLarge { limit: limit as u64 },
            other => Self::Failed(other.to_string()),
        }
    }
}
