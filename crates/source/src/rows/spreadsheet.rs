//! CSV that a spreadsheet opens as it was meant.

use std::io::{self, Write};

use super::Row;
use super::cells::{Cells, guarded};

/// Writes rows as CSV for spreadsheets: UTF-8 with a byte-order mark, and no cell a formula.
///
/// Every field of any row has a column, so the rows wait in a temporary file until
/// [`finish`](Self::finish). Lists are joined with `; `, and an object has a column for each part, such as `fields.price`.
/// Text that a spreadsheet would run gets a leading
/// `'`, and text too long for a cell goes on in columns named
/// `text (2)`, `text (3)` and so on. [`Rows`](crate::Rows) undoes both.
#[derive(Debug)]
pub struct CsvWriter<W> {
    out: W,
    cells: Cells,
}

impl<W: Write> CsvWriter<W> {
    /// A writer to `out`.
    ///
    /// # Errors
    /// If no temporary file can be made.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self { out, cells: Cells::new()? })
    }

    /// Adds a row.
    ///
    /// # Errors
    /// If the temporary file cannot be written.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        self.cells.add(row)
    }

    /// Writes the table, and gives `out` back.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self) -> io::Result<W> {
        let (header, rows) = self.cells.finish()?;
        if header.is_empty() {
            return Ok(self.out);
        }
        self.out.write_all("\u{feff}".as_bytes())?;
        let mut table = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(self.out);
        table.write_record(header.iter().map(|name| guarded(name).into_owned())).map_err(io_error)?;
        for cells in rows {
            let texts = cells?
                .into_iter()
                .map(|cell| if cell.is_number { cell.text } else { guarded(&cell.text).into() });
            table.write_record(texts).map_err(io_error)?;
        }
        table.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Keeps the error's kind, so that a closed pipe is still known as one.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
