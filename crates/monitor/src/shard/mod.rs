//! The job of [`Job::run`](crate::Job::run) as stages, for a scheduler to spread over many machines.
//!
//! Every stage prints lines of `STAGE<tab>KEY<tab>VALUE`, each addressed to a later stage. A stage reads the
//! `KEY<tab>VALUE` of the lines addressed to it, sorted by the bytes of the key. It may run as any number of
//! tasks, provided that all lines of one key go to one task. The scheduler need understand neither keys nor
//! values. They may change between releases, so run one release throughout and do not store them.
//!
//! | stage | a key is | it finds |
//! | --- | --- | --- |
//! | [`annotate`] | an input | its articles, their notes and their [`Counts`] |
//! | [`distinct`] | an id, or a digest | ids that repeat, and identical copies |
//! | [`decide`] | a stretch of text | boilerplate, and votes for pairs |
//! | [`offer`] | an article | which later articles it may be a copy of |
//! | [`verify`] | an article | which of those offered are reprints |
//! | [`join`] | the same for all | the groups, and which articles the report covers |
//! | [`gather`] | an article | what the report needs of it |
//! | [`report`] | the same for all | events and topics |
//! | [`finish`] | an article | its row |
//!
//! Lines addressed to `articles`, `skipped` and `failures` are results. Their values are rows, and their keys
//! sort in input order.
//!
//! # Errors
//! A stage fails with [`Error::Lines`](crate::Error::Lines) if its input is not sorted, is cut short, or is not what
//! the earlier stages printed, and with [`Error::File`](crate::Error::File) if its output cannot be written.

mod counts;
mod groups;
mod inputs;
mod lines;
mod messages;
mod outputs;
mod reprints;

pub use counts::Counts;
pub use groups::join;
pub use inputs::annotate;
pub use outputs::{finish, gather, report};
pub use reprints::{decide, distinct, offer, verify};
