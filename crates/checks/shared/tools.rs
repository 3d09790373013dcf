//! What a test does for want of a tool. The tests that need one include this file by its path.

use std::io::{self, Write};
use std::{env, thread};

/// Says that the running test is skipped, after which it should return.
///
/// # Panics
/// In CI, unless `WEBMINE_WITHOUT`, a list divided by commas, names the tool as one that this system cannot have.
pub fn skip_without(tool: &str) {
    let is_excused = env::var("WEBMINE_WITHOUT").is_ok_and(|tools| tools.split(',').any(|name| name == tool));
    assert!(env::var_os("CI").is_none() || is_excused, "{tool} is not installed, and CI skips no test");
    let line = format!("skipped {}: {tool} is not installed\n", thread::current().name().unwrap_or("a test"));
    // `eprintln!` would be hidden, as is all that a passing test prints.
    io::stderr().write_all(line.as_bytes()).unwrap();
}
