//! CSV and TSV, as spreadsheets save them.

use std::io::{self, BufRead, Read};

use csv::ByteRecord;

use super::row::to_json;
use super::spreadsheet::unguarded;
use super::{Parsed, Row, names, split_head};
use crate::Cause;
use crate::stream::{BUFFER_BYTES, Stream};

const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];
/// How many lines of titles and notes may stand above the header.
const MAX_PREAMBLE: usize = 20;
/// Every row repeats the header, so it is limited.
const MAX_COLUMNS: usize = 1024;
const MAX_HEADER_BYTES: usize = 16 << 10;
/// A line that follows the file. If it ends up inside a cell, a quote was never closed.
const END: &[u8] = b"\n\0end";

/// The index and the delimiter of the line that names most of the known columns.
fn find_header(text: &str) -> Option<(usize, char)> {
    let known = |cell: &&str| names::is_known(cell.trim_matches([' ', '"']));
    let lines = text.lines().flat_map(|line| line.split('\r')).enumerate().take(MAX_PREAMBLE);
    lines
        .flat_map(|(index, line)| {
            DELIMITERS.map(|by| (line.split(by).filter(known).count(), index, by, line))
        })
        .filter(|&(count, ..)| count > 0)
        .max_by_key(|&(count, index, by, line)| (count, usize::MAX - index, line.matches(by).count()))
        .map(|(_, index, by, _)| (index, by))
}

/// Whether `text` starts as a table of articles does.
pub(crate) fn has_header(text: &str) -> bool {
    find_header(text).is_some()
}

pub(super) struct Table {
    reader: csv::Reader<Metered>,
    /// The columns' names, as JSON.
    names: Vec<String>,
    /// For each column, the first column of its field: a long text goes on in `text (2)` and so on.
    starts: Vec<usize>,
    record: ByteRecord,
    /// Lines above the header.
    skipped: u64,
    limit: usize,
}

impl Table {
    pub(super) fn new(stream: Stream, limit: usize) -> Result<Self, Cause> {
        let (mut bytes, stream) = split_head(stream);
        let head = String::from_utf8_lossy(&bytes);
        let (skipped, delimiter) = match find_header(&head) {
            Some(found) => found,
            None if head.trim().is_empty() => (0, ','),
            None => {
                let first: String = head.trim_start().chars().take_while(|&c| c != '\n').take(80).collect();
                return Err(Cause::Malformed(format!(
                    "neither JSON Lines nor a table with a `title` or `text` column; it starts with {first:?}"
                )));
            }
        };
        // Spreadsheets quote cells in TSV as in CSV, but programs write quotes there as they stand.
        let quoting = delimiter != '\t' || quotes_are_csv(&head);
        let start = (0..skipped).fold(0, |at, _| {
            let end = at + memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(0);
            end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }
        });
        bytes.drain(..start);
        let stream = Box::new(io::Cursor::new(bytes).chain(stream).chain(END));
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter as u8)
            .quoting(quoting)
            .has_headers(false)
            .flexible(true)
            .from_reader(Metered { stream, left: 0, line: 1, first_line: 0 });
        let skipped = skipped as u64;
        let mut table =
            Self { reader, names: Vec::new(), starts: Vec::new(), record: ByteRecord::new(), skipped, limit };
        if table.read()? {
            if table.record.len() > MAX_COLUMNS || table.record.as_slice().len() > MAX_HEADER_BYTES {
                return Err(Cause::Malformed(format!(
                    "the header is over the limit of {MAX_COLUMNS} columns or {MAX_HEADER_BYTES} bytes"
                )));
            }
            table.names = column_names(&table.record);
            table.starts = field_starts(&table.names);
        }
        Ok(table)
    }

    pub(super) fn next(&mut self) -> Option<Parsed> {
        let read = self.read();
        let meter = self.reader.get_ref();
        let line = self.skipped + if meter.first_line == 0 { meter.line } else { meter.first_line };
        match read {
            Ok(more) => more.then(|| (line, self.row())),
            Err(cause) => Some((line, Err(cause))),
        }
    }

    /// Reads the next record that is not blank.
    fn read(&mut self) -> Result<bool, Cause> {
        loop {
            let meter = self.reader.get_mut();
            (meter.left, meter.first_line) = (self.limit.saturating_add(BUFFER_BYTES), 0);
            let more =
                self.reader.read_byte_record(&mut self.record).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error.into(),
                    other => Cause::Malformed(format!("{other:?}")),
                })?;
            let cells = self.record.as_slice();
            if cells.len() > self.limit || self.reader.get_ref().left == 0 {
                return Err(Cause::TooLarge { limit: self.limit });
            } else if cells.ends_with(END) {
                return Err(Cause::Malformed("a quote that opens in this row is never closed".into()));
            } else if !more || cells == &END[1..] {
                return Ok(false);
            } else if !cells.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    fn row(&self) -> Result<Row, Cause> {
        let columns = self.names.len();
        if self.record.iter().skip(columns).any(|cell| !cell.trim_ascii().is_empty()) {
            let cells = self.record.len();
            return Err(Cause::Malformed(format!(
                "{cells} cells under {columns} columns; are quotes missing?"
            )));
        }
        if self.record.len() == 1 && columns > 2 {
            return Err(Cause::Malformed(format!("one cell under {columns} columns")));
        }
        let mut texts = vec![String::new(); columns];
        for (cell, &start) in self.record.iter().zip(&self.starts) {
            let cell = simdutf8::basic::from_utf8(cell)
                .map_err(|_| Cause::Malformed("not UTF-8; save the file as UTF-8".into()))?;
            texts[start].push_str(unguarded(cell));
        }
        let mut row = Row::default();
        for (index, (name, text)) in self.names.iter().zip(texts).enumerate() {
            let unused = text.is_empty() && name.starts_with("\"column ");
            if self.starts[index] == index && !unused {
                row.push(name, &to_json(&text.trim_ascii().replace("\r\n", "\n").replace('\r', "\n")));
            }
        }
        Ok(row)
    }
}

/// Known names in lower case, and a name of its own for each column that is unnamed or repeats one.
fn column_names(header: &ByteRecord) -> Vec<String> {
    let mut ids = crate::Ids::default();
    let name = |(index, cell)| {
        let cell = String::from_utf8_lossy(cell);
        let name = names::canonical(unguarded(cell.trim()));
        to_json(&ids.claim(if name.is_empty() { format!("column {}", index + 1) } else { name.into() }))
    };
    header.iter().enumerate().map(name).collect()
}

fn field_starts(names: &[String]) -> Vec<usize> {
    let indices: foldhash::HashMap<&str, usize> =
        names.iter().map(|name| name.trim_matches('"')).zip(0..).collect();
    let start = |name: &str| {
        let (field, part) = name.trim_matches('"').strip_suffix(')')?.rsplit_once(" (")?;
        part.parse::<u8>().ok().and(indices.get(field).copied())
    };
    names.iter().zip(0..).map(|(name, index)| start(name).unwrap_or(index)).collect()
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

/// Gives a line at a time, and no more than `left` bytes, so that an open quote cannot fill the memory.
struct Metered {
    stream: Stream,
    left: usize,
    line: u64,
    /// The first line of this record that is not empty, or 0.
    first_line: u64,
}

impl Read for Metered {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let buffer = self.stream.fill_buf()?;
        let line = memchr::memchr(b'\n', buffer).map_or(buffer.len(), |end| end + 1);
        let count = (&buffer[..line.min(self.left)]).read(out)?;
        self.stream.consume(count);
        self.left -= count;
        if self.first_line == 0 && !out[..count].trim_ascii().is_empty() {
            self.first_line = self.line;
        }
        self.line += u64::from(out[..count].ends_with(b"\n"));
        Ok(count)
    }
}
