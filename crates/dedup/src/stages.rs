//! The steps of [`Dedup::group`](crate::Dedup::group), for a job that runs on many machines.
//!
//! Each step sees only what one shuffle brings together, in any order, and a job made of them finds exactly
//! the groups that one machine finds. Keys and digests may change between releases: do not store them.
//!
//! | shuffle by | step |
//! | --- | --- |
//! | | [`Dedup::sketch`](crate::Dedup::sketch) each article. One with no sketch stands alone. |
//! | digest | The first by `Article::order` stands for the others, and is paired with each of them. |
//! | key | [`Dedup::decide`](crate::Dedup::decide) on the key's holders. |
//! | article | Collect its boilerplate keys; [`weight`] follows from their number. |
//! | pair | Count its votes, and keep it if [`Dedup::is_candidate`](crate::Dedup::is_candidate). |
//! | pair | [`Verifier::verify`] the two articles, each with its boilerplate keys. |
//! | | Groups are the connected components: [`Groups::from_pairs`](crate::Groups::from_pairs). |

pub use crate::compare::Verifier;
pub use crate::holders::{Decision, Holder, Key, weight};
pub use crate::sketch::Sketch;
