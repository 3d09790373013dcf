//! Followed organisations, products and places: where a text names one, and whether the text is about it.

mod error;
mod form;
mod list;
mod occurrence;
mod single;

pub use error::Error;
pub use list::Subjects;
pub use occurrence::{Occurrence, Prominence};
pub use single::Subject;
