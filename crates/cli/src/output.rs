//! Where results go: standard output, where a reader that has gone away is not an error, or a file.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde::Serialize;
use webmine::learn::file::AtomicFile;
use webmine::source::{Row, RowFormat, RowWriter};

pub const STDOUT_BUFFER_BYTES: usize = 64 << 10;

/// Ends a command quietly: whoever read its output has closed the pipe.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct PipeClosed;

/// The options of a command that prints rows.
#[derive(clap::Args, Default)]
#[group(id = "printing")]
#[command(next_help_heading = "Output")]
pub struct Printing {
    /// Write the rows to this .jsonl, .csv or .xlsx file instead of printing them
    #[arg(long, value_name = "FILE", value_parser = rows_file)]
    out: Option<PathBuf>,
    /// Print CSV for a spreadsheet instead of JSON Lines
    #[arg(long, conflicts_with = "out")]
    csv: bool,
}

fn rows_file(name: &str) -> Result<PathBuf, &'static str> {
    match RowFormat::of_path(name) {
        Some(_) => Ok(name.into()),
        None => Err("the name must end in .jsonl, .csv or .xlsx"),
    }
}

impl Printing {
    pub fn to_file(path: &Path) -> Self {
        Self { out: Some(path.into()), csv: false }
    }

    /// The file, if it is CSV or xlsx.
    pub fn table_path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| RowFormat::of_path(path) != Some(RowFormat::JsonLines))
    }

    pub fn is_table(&self) -> bool {
        self.csv || self.table_path().is_some()
    }

    pub fn is_to_file(&self) -> bool {
        self.out.is_some()
    }
}

pub enum Sink {
    Stdout(BufWriter<Stdout>),
    Terminal(BufWriter<Stdout>),
    File(AtomicFile),
}

impl Sink {
    fn stdout() -> Self {
        let out = BufWriter::with_capacity(STDOUT_BUFFER_BYTES, io::stdout());
        if io::stdout().is_terminal() { Self::Terminal(out) } else { Self::Stdout(out) }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(out) => out.write(bytes),
            Self::File(out) => out.write(bytes),
            Self::Terminal(out) => {
                write_escaped(out, bytes)?;
                Ok(bytes.len())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout(out) | Self::Terminal(out) => out.flush(),
            Self::File(out) => out.flush(),
        }
    }
}

/// JSON leaves the upper control characters as they are, and a terminal would obey them.
fn write_escaped(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() && !matches!(c, '\n' | '\r' | '\t') {
                write!(out, "\\u{:04x}", u32::from(c))?;
            } else {
                write!(out, "{c}")?;
            }
        }
        out.write_all(chunk.invalid())?;
    }
    Ok(())
}

enum Writer {
    Lines(Sink),
    Table(RowWriter<Sink>),
}

impl Writer {
    fn open(printing: &Printing) -> io::Result<Self> {
        let (sink, format) = match &printing.out {
            Some(path) => {
                (Sink::File(AtomicFile::create(path)?), RowFormat::of_path(path).unwrap_or_default())
            }
            None if printing.csv => (Sink::stdout(), RowFormat::Csv),
            None => (Sink::stdout(), RowFormat::JsonLines),
        };
        match format {
            RowFormat::JsonLines => Ok(Self::Lines(sink)),
            format => Ok(Self::Table(RowWriter::new(sink, format)?)),
        }
    }

    fn finish(self) -> io::Result<()> {
        let sink = match self {
            Self::Lines(sink) => sink,
            Self::Table(table) => table.finish()?,
        };
        match sink {
            Sink::File(file) => file.commit(),
            mut other => other.flush(),
        }
    }
}

/// A command's results. End with [`finish`](Self::finish), so that a full disk is noticed.
pub struct Output {
    writer: Writer,
    path: Option<PathBuf>,
    is_empty: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self { writer: Writer::Lines(Sink::stdout()), path: None, is_empty: true }
    }

    pub fn open(printing: Printing) -> anyhow::Result<Self> {
        let writer = Writer::open(&printing).map_err(|error| explain(error, &printing.out))?;
        Ok(Self { writer, path: printing.out, is_empty: true })
    }

    /// Prints a value as a row.
    pub fn json(&mut self, value: &impl Serialize) -> anyhow::Result<()> {
        if let Writer::Table(_) = self.writer {
            return self.row(&Row::from_value(value)?);
        }
        self.with(|out| {
            serde_json::to_writer(&mut *out, value)?;
            out.write_all(b"\n")
        })
    }

    /// Prints a row.
    pub fn row(&mut self, row: &Row) -> anyhow::Result<()> {
        self.is_empty = false;
        match &mut self.writer {
            Writer::Lines(out) => row.write_to(out),
            Writer::Table(table) => table.write(row),
        }
        .map_err(|error| explain(error, &self.path))
    }

    /// Prints whatever `write` writes.
    pub fn with(&mut self, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> anyhow::Result<()> {
        self.is_empty = false;
        let Writer::Lines(out) = &mut self.writer else {
            bail!("this is no table, so it cannot be CSV or xlsx")
        };
        write(out).map_err(|error| explain(error, &self.path))
    }

    /// Prints what is still to be printed. A file is replaced only now, and not by nothing.
    pub fn finish(self) -> anyhow::Result<()> {
        if self.is_empty
            && let Some(path) = &self.path
            && path.exists()
        {
            bail!("there are no rows, so {} is left as it was", path.display());
        }
        self.writer.finish().map_err(|error| explain(error, &self.path))
    }
}

fn explain(error: io::Error, path: &Option<PathBuf>) -> anyhow::Error {
    match path {
        Some(path) => anyhow::anyhow!("{}: {error}", path.display()),
        None if error.kind() == io::ErrorKind::BrokenPipe => PipeClosed.into(),
        None => anyhow::anyhow!("cannot write to standard output: {error}"),
    }
}
