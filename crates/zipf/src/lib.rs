//! Which query will bring the most unseen documents?
//!
//! A [`Planner`] keeps a [`Sample`] of what its queries have returned, and asks a [`Policy`] for the next
//! word to send. It does no I/O: you run the search, or a simulated [`Database`] does. [`Curve`] and [`rank`]
//! are the Zipf estimator of Wang, Su and Huang (2007).
//!
//! ```
//! use webmine_zipf::{Database, Method, Planner};
//!
//! let database = Database::new(["harbour ferry delayed", "ferry fares rise", "fares frozen", "tea prices"]);
//! let mut planner = Planner::new(Method::default().policy());
//! planner.suggest("harbour");
//! let totals: Vec<_> = database.harvest(&mut planner).take(3).map(|step| step.total).collect();
//! assert_eq!(totals, [1, 2, 3]);
//! ```

mod coverage;
mod curve;
mod database;
mod planner;
pub mod policy;
mod sample;
mod words;

pub use coverage::Estimate;
pub use curve::{Curve, Observed, rank};
pub use database::{Database, Order};
pub use planner::{Planner, Step};
pub use policy::{Cost, Method, Policy};
pub use sample::{DocumentId, Sample, WordId};
pub use words::for_each_word;

/// What can go wrong in this crate.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A curve has three parameters.
    #[error("a fit needs frequencies at three different ranks, and has {ranks}")]
    TooFew {
        /// How many different ranks were given.
        ranks: usize,
    },
    /// A point lies where no curve can pass.
    #[error("frequency {frequency} at rank {rank}: ranks start at 1, and frequencies are finite and above 0")]
    BadPoint {
        /// Its rank.
        rank: usize,
        /// Its frequency.
        frequency: f64,
    },
    /// The frequencies are level, or rise with rank.
    #[error("the frequencies do not fall with rank")]
    NotFalling,
    /// The frequencies fall so fast that α is too large for an `f64`.
    #[error("the frequencies fall too fast for a power law")]
    TooSteep,
    /// No [`Method`] has this name.
    #[error("unknown method {0:?}: use recapture, ntoulas, zipf or generic")]
    UnknownMethod(String),
    /// No [`Cost`] has this name.
    #[error("unknown cost {0:?}: use queries or pages")]
    UnknownCost(String),
}
