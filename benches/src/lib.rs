//! Criterion benchmarks (`benches/`) and evaluation programs (`src/bin/`).
