//! When an alert is due, and what it says. Nothing here reads or writes the store.

mod decide;
mod message;
mod told;
mod wording;

pub(crate) use self::decide::Judge;
pub use self::message::{Alert, Cause, Link, News};
pub(crate) use self::told::{Told, Warned};
