//! Standard output, where a reader that has gone away is not an error.

use std::io::{self, BufWriter, Stdout, Write};

use serde::Serialize;
use webmine::source::Row;

/// Ends a command quietly: whoever read its output has closed the pipe.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct PipeClosed;

/// Buffered standard output. End with [`finish`](Self::finish), so that a full disk is noticed.
pub struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(1 << 16, io::stdout()))
    }

    /// Prints a value as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> anyhow::Result<()> {
        self.with(|out| {
            serde_json::to_writer(&mut *out, value)
                .map_err(io::Error::from)
                .and_then(|()| out.write_all(b"\n"))
        })
    }

    /// Prints a row as one line of JSON.
    pub fn row(&mut self, row: &Row) -> anyhow::Result<()> {
        self.with(|out| row.write_to(out))
    }

    /// Prints whatever `write` writes.
    pub fn with(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        write(&mut self.0).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => PipeClosed.into(),
            _ => anyhow::anyhow!("cannot write to standard output: {error}"),
        })
    }

    /// Prints what is still in the buffer.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.with(Write::flush)
    }
}
