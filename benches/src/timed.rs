//! How a Rust program answers `benches/peers`.

use std::io;
use std::time::Instant;

use serde_json::json;

/// Prints a JSON object of the seconds that `work` takes and of what it `found`.
///
/// # Errors
/// If standard output cannot be written.
pub fn print_timed<T: Into<serde_json::Value>>(work: impl FnOnce() -> T) -> anyhow::Result<()> {
    let start = Instant::now();
    let found = work();
    let seconds = start.elapsed().as_secs_f64();
    Ok(serde_json::to_writer(io::stdout().lock(), &json!({ "seconds": seconds, "found": found.into() }))?)
}

/// The JSON array of strings on standard input.
///
/// # Errors
/// If it is anything else.
pub fn read_texts() -> anyhow::Result<Vec<String>> {
    Ok(serde_json::from_str(&io::read_to_string(io::stdin())?)?)
}
