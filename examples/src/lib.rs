//! Example programs: `cargo run -p webmine-examples --example NAME`.
