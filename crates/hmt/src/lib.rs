//! Hidden Markov trees: which state is each node of this tree in?
//!
//! A [`Tree`] gives each node's parent. An [`Hmt`] says how likely each state is at a root, and in
//! a child given its parent's. You supply the third part, a matrix with the likelihood of each
//! node's observation under each state, from any model you like. A chain is an ordinary HMM.
//!
//! - [`Hmt::posteriors`] gives each node's and each edge's distribution, and the log-likelihood.
//! - [`Hmt::most_likely`] gives the likeliest joint assignment, and [`Hmt::sample`] a random one.
//! - [`Counts`] fit a model to known states, and [`Em`] to partly known or unknown ones.
//! - [`GrowingTree`] keeps the root's posterior current while leaves arrive.
//!
//! ```
//! use webmine_hmt::{Hmt, Tree, ndarray::array};
//!
//! let model = Hmt::new(array![0.5, 0.5], array![[0.9, 0.1], [0.1, 0.9]])?;
//! let tree = Tree::new([None, Some(0), Some(0)])?;
//! // The root leans to state 0, but both of its children say otherwise.
//! let likelihood = array![[0.6, 0.4], [0.1, 0.9], [0.2, 0.8]];
//!
//! assert!(model.posteriors(&tree, &likelihood)?.node(0)[1] > 0.8);
//! assert_eq!(model.most_likely(&tree, &likelihood)?.states, [1, 1, 1]);
//! # Ok::<(), webmine_hmt::Error>(())
//! ```
//!
//! # Cost and failure
//!
//! With n nodes and K states, inference takes O(nK²) time and O(nK) memory. Nothing recurses or
//! underflows, whatever the tree's shape and the likelihoods' scale. Wrong shapes, cycles, NaN and
//! observations that the model rules out are an [`Error`].

mod counts;
mod em;
mod error;
mod growing;
mod kernel;
mod logspace;
mod map;
mod model;
mod posteriors;
mod scaled;
mod tree;

pub use counts::Counts;
pub use em::{Em, Fit, Observed};
pub use error::Error;
pub use growing::GrowingTree;
pub use map::Assignment;
pub use model::Hmt;
pub use ndarray;
pub use posteriors::Posteriors;
pub use tree::Tree;
