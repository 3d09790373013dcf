//! CSV and TSV, as spreadsheets save them.

use std::io::{self, Read};

use csv::ByteRecord;

use super::cells::unguarded;
use super::header::{self, Header, MAX_PREAMBLE};
use super::quotes::{Lines, Stray};
use super::{Layout, Row};
use crate::Cause;
use crate::stream::{BUFFER_BYTES, Stream, split_head, too_much_blank};

const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];
/// How much of a file that has no header is quoted in the error.
const QUOTED_CHARS: usize = 80;

/// The index of the header's line, and its delimiter.
fn find_header(text: &str, layout: &Layout) -> Option<(usize, char)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).take(MAX_PREAMBLE);
    let (delimiters, lines): (Vec<_>, Vec<_>) = lines.map(|line| split(line, layout)).unzip();
    header::choose(&lines, layout).map(|index| (index, delimiters[index]))
}

/// A line's cells, by the delimiter that gives it the most known names.
fn split<'a>(line: &'a str, layout: &Layout) -> (char, Vec<&'a str>) {
    let cells = |delimiter| {
        let mut is_quoted = false;
        let divides = |c| {
            is_quoted ^= c == '"';
            c == delimiter && !is_quoted
        };
        (delimiter, line.split(divides).map(|cell| cell.trim_matches([' ', '"'])).collect::<Vec<_>>())
    };
    let known = |cells: &[&str]| cells.iter().filter_map(|cell| layout.field_of(cell)).count();
    DELIMITERS.into_iter().map(cells).max_by_key(|(_, cells)| (known(cells), cells.len())).unwrap_or_default()
}

/// Whether `text` starts as a table of articles does.
pub(crate) fn has_header(text: &str) -> bool {
    find_header(text, &Layout::default()).is_some()
}

pub(super) struct Table {
    reader: csv::Reader<Lines>,
    header: Header,
    record: ByteRecord,
    /// Lines above the header.
    skipped: u64,
    limit: usize,
}

impl Table {
    pub(super) fn new(stream: Stream, layout: &Layout, limit: usize) -> Result<Self, Cause> {
        let (mut bytes, stream) = split_head(stream);
        let head = String::from_utf8_lossy(&bytes);
        let (skipped, delimiter) = match find_header(&head, layout) {
            Some(found) => found,
            None if head.trim().is_empty() => (0, ','),
            None => {
                let first: String =
                    head.trim_start().chars().take_while(|&c| c != '\n').take(QUOTED_CHARS).collect();
                return Err(Cause::Malformed(format!(
                    "neither JSON Lines nor a table with a `title` or `text` column; it starts with {first:?}. Name the column with --column text=NAME"
                )));
            }
        };
        // Spreadsheets quote cells in TSV as in CSV, but programs write quotes there as they stand.
        let quoting = delimiter != '\t' || quotes_are_csv(&head);
        let has_lines = head.contains('\n');
        bytes.drain(..start_of_line(&bytes, skipped));
        let stream = Box::new(io::Cursor::new(bytes).chain(stream));
        let lines = Lines::new(
            stream,
            (quoting && has_lines).then_some(delimiter as u8),
            limit.saturating_add(BUFFER_BYTES),
        );
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter as u8)
            .quoting(quoting)
            .has_headers(false)
            .flexible(true)
            .from_reader(lines);
        let mut table = Self {
            reader,
            header: Header::default(),
            record: ByteRecord::new(),
            skipped: skipped as u64,
            limit,
        };
        if table.read()? {
            table.header =
                Header::new(&table.record.iter().map(String::from_utf8_lossy).collect::<Vec<_>>())?;
        }
        Ok(table)
    }

    /// The next record's line, and the row or why there is none.
    pub(super) fn next(&mut self) -> Option<(u64, Result<Row, Cause>)> {
        let read = self.read();
        let lines = self.reader.get_ref();
        let line = self.skipped + if lines.first_line == 0 { lines.line } else { lines.first_line };
        match read {
            Ok(more) => more.then(|| (line, self.row())),
            Err(cause) => Some((line, Err(cause))),
        }
    }

    /// Whether the last row had a quote that was taken as text.
    pub(super) fn had_stray_quote(&self) -> bool {
        self.reader.get_ref().stray == Some(Stray::Mended)
    }

    /// Reads the next record that is not blank.
    fn read(&mut self) -> Result<bool, Cause> {
        self.reader.get_mut().byte_budget = self.limit.saturating_add(BUFFER_BYTES);
        loop {
            let lines = self.reader.get_mut();
            lines.first_line = 0;
            lines.stray = None;
            let more =
                self.reader.read_byte_record(&mut self.record).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error.into(),
                    other => Cause::Malformed(format!("{other:?}")),
                })?;
            let cells = self.record.as_slice();
            let is_blank = !more || cells.trim_ascii().is_empty();
            let is_over_budget = self.reader.get_ref().byte_budget == 0;
            if is_over_budget && is_blank {
                return Err(too_much_blank(self.limit).into());
            }
            if is_over_budget || cells.len() > self.limit {
                return Err(Cause::TooLarge { limit: self.limit });
            }
            if !more || !is_blank {
                return Ok(more);
            }
        }
    }

    fn row(&self) -> Result<Row, Cause> {
        let (cells, columns) = (self.record.len(), self.header.len());
        if self.reader.get_ref().stray == Some(Stray::Unclosed) {
            return Err(Cause::Malformed("a quote that opens in this row is never closed".into()));
        }
        if self.record.iter().skip(columns).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(Cause::Malformed(format!(
                "{cells} cells under {columns} columns; are quotes missing?"
            )));
        }
        if cells == 1 && columns > 2 {
            return Err(Cause::Malformed(format!("one cell under {columns} columns")));
        }
        let texts = self.record.iter().map(|cell| simdutf8::basic::from_utf8(cell).map(unguarded));
        let texts: Vec<_> = texts
            .collect::<Result<_, _>>()
            .map_err(|_| Cause::Malformed("not UTF-8; save the file as UTF-8".into()))?;
        Ok(self.header.row(texts))
    }
}

/// Where the line of this index starts. A line ends with LF, CR or both.
fn start_of_line(bytes: &[u8], index: usize) -> usize {
    let mut start = 0;
    for _ in 0..index {
        let end = start + memchr::memchr2(b'\n', b'\r', &bytes[start..]).unwrap_or(0);
        start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    start
}

/// Whether every cell of a TSV file that opens with a quote closes with one.
fn quotes_are_csv(head: &str) -> bool {
    let is_cell_edge = |byte: Option<&u8>| matches!(byte, None | Some(b'\t' | b'\n' | b'\r'));
    let bytes = head.as_bytes();
    let mut quotes = memchr::memchr_iter(b'"', bytes);
    let mut is_open = false;
    while let Some(at) = quotes.next() {
        let next_byte = bytes.get(at + 1);
        if !is_open {
            is_open = is_cell_edge(bytes[..at].last());
        } else if next_byte == Some(&b'"') {
            quotes.next();
        } else if is_cell_edge(next_byte) {
            is_open = false;
        } else {
            return false;
        }
    }
    true
}
