//! CSV that a spreadsheet opens as it was meant.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use foldhash::HashMap;

use super::Row;
use super::row::{as_list, as_text};

/// Excel's limit is 32,767 UTF-16 units. It spills a longer cell over the rows below.
const MAX_CELL_UNITS: usize = 32_000;

/// Writes rows as CSV for spreadsheets: UTF-8 with a byte-order mark, and no cell a formula.
///
/// Every field of any row has a column, so the rows wait in a temporary file until
/// [`finish`](Self::finish). Lists are joined with `; `. Text that a spreadsheet would run gets a leading
/// `'`, and text too long for a cell goes on in columns named
/// `text (2)`, `text (3)` and so on. [`Rows`](crate::Rows) undoes both.
#[derive(Debug)]
pub struct CsvWriter<W> {
    out: W,
    waiting: BufWriter<File>,
    columns: HashMap<String, usize>,
}

impl<W: Write> CsvWriter<W> {
    /// A writer to `out`.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self { out, waiting: BufWriter::new(tempfile::tempfile()?), columns: HashMap::default() })
    }

    /// Adds a row.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let mut cells = Vec::new();
        for (name, json) in row.fields() {
            let is_number = json.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            let text = as_list(json).map(|items| items.join("; ").into()).or_else(|| as_text(json));
            for (index, part) in parts(&text.unwrap_or_default()).enumerate() {
                let name = if index == 0 { name.to_string() } else { format!("{name} ({})", index + 1) };
                let count = self.columns.len();
                let column = *self.columns.entry(name).or_insert(count);
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = if is_number { part.into() } else { guarded(part).into() };
            }
        }
        serde_json::to_writer(&mut self.waiting, &cells)?;
        self.waiting.write_all(b"\n")
    }

    /// Writes the table, and gives `out` back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.columns.is_empty() {
            return Ok(self.out);
        }
        let mut header = vec![String::new(); self.columns.len()];
        for (name, &column) in &self.columns {
            header[column] = guarded(name).into();
        }
        self.out.write_all("\u{feff}".as_bytes())?;
        let mut table = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(self.out);
        table.write_record(&header).map_err(io_error)?;
        let mut waiting = self.waiting.into_inner()?;
        waiting.rewind()?;
        for line in BufReader::new(waiting).lines() {
            let mut cells: Vec<String> = serde_json::from_str(&line?)?;
            cells.resize(header.len(), String::new());
            table.write_record(&cells).map_err(io_error)?;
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

/// `text` in pieces that fit a cell; at least one.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut units = 0;
        let mut chars = text.char_indices().take_while(|_| text.len() > MAX_CELL_UNITS);
        let end = chars.find(|(_, c)| {
            units += c.len_utf16();
            units > MAX_CELL_UNITS
        });
        rest = end.map(|(at, _)| &text[at..]);
        Some(end.map_or(text, |(at, _)| &text[..at]))
    })
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}
