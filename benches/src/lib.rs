//! Criterion benchmarks (`benches/`) and evaluation programs (`src/bin/`).

#[cfg(feature = "fastrand")]
pub mod invented;
