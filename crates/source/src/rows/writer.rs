//! Writing rows in whichever format the user asked for.

use std::io::{self, Write};
use std::path::Path;

use super::{CsvWriter, Row};

/// A way to write rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum RowFormat {
    /// JSON Lines.
    #[default]
    #[strum(to_string = "jsonl", serialize = "ndjson")]
    JsonLines,
    /// CSV for spreadsheets.
    Csv,
    /// An Excel workbook.
    #[cfg(feature = "workbooks")]
    Xlsx,
}

impl RowFormat {
    /// The format that a file's extension names.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        path.as_ref().extension()?.to_str()?.parse().ok()
    }
}

/// Writes rows in a [`RowFormat`]. A table appears only at [`finish`](Self::finish).
#[derive(Debug)]
pub struct RowWriter<W>(Writer<W>);

#[derive(Debug)]
enum Writer<W> {
    JsonLines(W),
    Csv(CsvWriter<W>),
    #[cfg(feature = "workbooks")]
    Xlsx(super::XlsxWriter<W>),
}

impl<W: Write> RowWriter<W> {
    /// A writer to `out`, which should be buffered.
    ///
    /// # Errors
    /// If a table's temporary file cannot be made.
    pub fn new(out: W, format: RowFormat) -> io::Result<Self> {
        Ok(Self(match format {
            RowFormat::JsonLines => Writer::JsonLines(out),
            RowFormat::Csv => Writer::Csv(CsvWriter::new(out)?),
            #[cfg(feature = "workbooks")]
            RowFormat::Xlsx => Writer::Xlsx(super::XlsxWriter::new(out)?),
        }))
    }

    /// Adds a row.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        match &mut self.0 {
            Writer::JsonLines(out) => row.write_to(out),
            Writer::Csv(table) => table.write(row),
            #[cfg(feature = "workbooks")]
            Writer::Xlsx(table) => table.write(row),
        }
    }

    /// Writes what is still to be written, and gives `out` back.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Writer::JsonLines(out) => Ok(out),
            Writer::Csv(table) => table.finish(),
            #[cfg(feature = "workbooks")]
            Writer::Xlsx(table) => table.finish(),
        }
    }
}
