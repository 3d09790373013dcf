//! Criterion benchmarks (`benches/`) and evaluation programs (`src/bin/`).

#[cfg(feature = "fastrand")]
pub mod invented;
#[cfg(feature = "learn")]
pub mod measures;
#[cfg(all(feature = "anyhow", feature = "serde_json"))]
pub mod timed;
