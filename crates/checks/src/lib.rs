//! Checks on the project as a whole, made through the facade.

#[cfg(test)]
mod conventions;

/// Every `rust` block of `README*.md` and `docs/*.md`, named by its page and line. They are compiled, not run.
#[cfg(test)]
#[allow(dead_code, unused_variables, reason = "a block may end on a value that its page explains")]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
