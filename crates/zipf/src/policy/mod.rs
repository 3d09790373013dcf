//! The rules that choose the next query.

mod published;
mod recapture;

pub use published::{Generic, Ntoulas, Zipf};
pub use recapture::Recapture;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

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
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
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
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }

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

/// What [`Recapture`] is sparing with.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Cost::unknown)]
#[non_exhaustive]
pub enum Cost {
    /// Queries, however long their results.
    #[default]
    Queries,
    /// Result pages, taken to hold ten results each.
    Pages,
}

impl Cost {
    fn unknown(name: &str) -> Error {
        Error::UnknownCost(name.into())
    }
}
