//! The rules that choose the next query.

mod published;
mod recapture;

use std::fmt;
use std::str::FromStr;

pub use published::{Generic, Ntoulas, Zipf};
pub use recapture::Recapture;

use crate::{DocumentId, Error, Sample, WordId};

/// A rule that chooses queries.
pub trait Policy: Send {
    /// An unsent word. With `None`, the planner sends the earliest unsent word that it knows.
    fn choose(&mut self, sample: &Sample) -> Option<WordId>;

    /// Sees a query's results just before the sample counts them, so new ones were
    /// [returned](Sample::times_returned) 0 times.
    fn learn(&mut self, _sample: &Sample, _query: WordId, _results: &[DocumentId]) {}
}

/// The built-in policies, by name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// [`Recapture`].
    #[default]
    Recapture,
    /// [`Ntoulas`].
    Ntoulas,
    /// [`Zipf`].
    Zipf,
    /// [`Generic`].
    Generic,
}

impl Method {
    /// All of them, the default first.
    pub const ALL: [Self; 4] = [Self::Recapture, Self::Ntoulas, Self::Zipf, Self::Generic];

    /// The policy with its default settings.
    pub fn policy(self) -> Box<dyn Policy> {
        match self {
            Self::Recapture => Box::new(Recapture::default()),
            Self::Ntoulas => Box::new(Ntoulas),
            Self::Zipf => Box::new(Zipf::default()),
            Self::Generic => Box::new(Generic::default()),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Recapture => "recapture",
            Self::Ntoulas => "ntoulas",
            Self::Zipf => "zipf",
            Self::Generic => "generic",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|method| method.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownName {
            name: name.into(),
            expected: "recapture, ntoulas, zipf or generic",
        })
    }
}

/// What [`Recapture`] is sparing with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// Queries, however long their results.
    #[default]
    Queries,
    /// Result pages, taken to hold ten results each.
    Pages,
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "queries" => Ok(Self::Queries),
            "pages" => Ok(Self::Pages),
            _ => Err(Error::UnknownName { name: name.into(), expected: "queries or pages" }),
        }
    }
}
