//! Followed subjects: what one article says of each, and what a collection does.

mod note;
mod stats;

pub use note::SubjectNote;
pub(crate) use note::{notes, spans};
pub use stats::{Coverage, Period, Quote, SubjectStats};
pub use webmine_names::Prominence;
