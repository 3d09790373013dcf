//! The buffered bytes that every reader works on.

use std::io::BufRead;

pub(crate) const BUFFER_BYTES: usize = 128 << 10;

pub(crate) type Stream = Box<dyn BufRead + Send>;
