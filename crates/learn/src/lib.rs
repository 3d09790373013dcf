//! What webmine's models are made of: sparse vectors, learners, evaluation and the model file.

pub mod boost;
pub mod file;
pub mod linear;
pub mod metrics;
pub mod partition;
pub mod sparse;
