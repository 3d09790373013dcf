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
                let first: String = head.trim_start().chars().take_while(|&c| c != '\n').take(80).collect();
                return Err(Cause::Malformed(format!(
                    "neither JSON Lines nor a table with a `title` or `text` column; it starts with {first:?}. Name the column with --column text=NAME"
                )));
            }
        };
        // Spreadsheets quote cells in TSV as in CSV, but programs write quotes there as they stand.
        let quoting = delimiter != '\t' || quotes_are_csv(&head);
        let has_lines = head.contains('\n');
        let start = (0..skipped).fold(0, |at, _| {
            let end = at + memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(0);
            end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }
        });
        bytes.drain(..start);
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
        self.reader.get_mut().left = self.limit.saturating_add(BUFFER_BYTES);
        loop {
            let lines = self.reader.get_mut();
            (lines.first_line, lines.stray) = (0, None);
            let more =
                self.reader.read_byte_record(&mut self.record).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error.into(),
                    other => Cause::Malformed(format!("{other:?}")),
                })?;
            let cells = self.record.as_slice();
            let is_blank = !more || cells.trim_ascii().is_empty();
            if self.reader.get_ref().left == 0 && is_blank {
                return Err(too_much_blank(self.limit).into());
            } else if self.reader.get_ref().left == 0 || cells.len() > self.limit {
                return Err(Cause::TooLarge { limit: self.limit });
            } else if !more || !is_blank {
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

/// Whether every cell that opens with a quote closes with one.
fn quotes_are_csv(head: &str) -> bool {
    let mut rest = head;
    while let Some(at) = rest.find('"') {
        let opens = at == 0 && rest.len() == head.len() || rest[..at].ends_with(['\t', '\n', '\r']);
        rest = &rest[at + 1..];
        while let Some((_, after)) = rest.split_once('"').filter(|_| opens) {
            rest = after.strip_prefix('"').unwrap_or(after);
            if !after.starts_with('"') {
                if !after.is_empty() && !after.starts_with(['\t', '\n', '\r']) {
                    return false;
                }
                break;
            }
        }
    }
    true
}
