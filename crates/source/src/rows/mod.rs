//! Rows from JSON Lines, CSV and TSV.

mod names;
mod row;
mod spreadsheet;
mod table;

use std::fmt;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::row::Row;
pub use self::spreadsheet::CsvWriter;
use self::table::Table;
pub(crate) use self::table::has_header;
use crate::body::read_line;
use crate::stream::{BUFFER_BYTES, Stream};
use crate::{Cause, Error, Place};

/// The rows of one input, in order. Made by [`Reader::rows`](crate::Reader::rows).
///
/// Blank lines are skipped. A row without an `id` gets its number, counted from 1.
pub struct Rows {
    name: Arc<str>,
    parser: Parser,
    count: u64,
    ended: bool,
}

enum Parser {
    JsonLines(JsonLines),
    Table(Box<Table>),
}

/// A record's line, and the row or why there is none.
type Parsed = (u64, Result<Row, Cause>);

impl Rows {
    pub(crate) fn new(
        name: Arc<str>,
        stream: Stream,
        is_table: Option<bool>,
        limit: usize,
    ) -> Result<Self, Cause> {
        let (head, rest) = split_head(stream);
        let is_table = is_table.unwrap_or_else(|| !head.trim_ascii_start().starts_with(b"["));
        let encoding = is_table.then(|| webmine_core::decode(&head, None).encoding);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|encoding| encoding.name() != "UTF-8"))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(rest));
        let stream: Stream = Box::new(BufReader::with_capacity(BUFFER_BYTES, decoded));
        let parser = if is_table {
            Parser::Table(Box::new(Table::new(stream, limit)?))
        } else {
            Parser::JsonLines(JsonLines { stream, buffer: Vec::new(), line: 0, limit })
        };
        Ok(Self { name, parser, count: 0, ended: false })
    }

    /// The same rows, and one error after them if none had a `title` or `text` field, not even an empty one:
    /// their text is then under some other name.
    pub fn of_articles(mut self) -> impl Iterator<Item = Result<Row, Error>> + Send {
        let (mut has_text, mut missing) = (false, None);
        std::iter::from_fn(move || {
            let Some(next) = self.next() else { return missing.take().filter(|_| !has_text).map(Err) };
            if !has_text && let Ok(row) = &next {
                has_text = row.json("text").or_else(|| row.json("title")).is_some();
                missing.get_or_insert_with(|| row.missing("text"));
            }
            Some(next)
        })
    }
}

/// A stream's first bytes, and the rest. An error among them waits its turn, after the rows that precede it.
fn split_head(mut stream: Stream) -> (Vec<u8>, Stream) {
    let mut head = Vec::with_capacity(BUFFER_BYTES);
    match stream.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head) {
        Ok(_) => (head, stream),
        Err(error) => (head, Box::new(BufReader::new(Failing(Some(error))))),
    }
}

/// Fails once.
struct Failing(Option<std::io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

impl Iterator for Rows {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (line, row) = match &mut self.parser {
            _ if self.ended => None,
            Parser::JsonLines(lines) => lines.next(),
            Parser::Table(table) => table.next(),
        }?;
        self.count += 1;
        self.ended = matches!(row, Err(Cause::Io(_) | Cause::Cut));
        let place = Place::Line(self.name.clone(), line);
        Some(match row {
            Ok(mut row) => {
                if row.get("id").is_none() {
                    row.set("id", &self.count.to_string());
                }
                Ok(row.at(place))
            }
            Err(cause) => Err(Error { place, cause }),
        })
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("name", &self.name).field("count", &self.count).finish_non_exhaustive()
    }
}

struct JsonLines {
    stream: Stream,
    buffer: Vec<u8>,
    line: u64,
    limit: usize,
}

impl JsonLines {
    fn next(&mut self) -> Option<Parsed> {
        loop {
            self.line += 1;
            match read_line(&mut self.stream, &mut self.buffer, self.limit.saturating_add(1)) {
                Ok(()) if self.buffer.is_empty() => return None,
                Ok(()) if self.buffer.len() <= self.limit && self.buffer.trim_ascii().is_empty() => {}
                Ok(()) => return Some((self.line, self.parse())),
                Err(error) => return Some((self.line, Err(error.into()))),
            }
        }
    }

    fn parse(&mut self) -> Result<Row, Cause> {
        if self.buffer.len() > self.limit && !self.buffer.ends_with(b"\n") {
            self.stream.skip_until(b'\n')?;
            return Err(Cause::TooLarge { limit: self.limit });
        }
        let text = simdutf8::basic::from_utf8(&self.buffer)
            .map_err(|_| Cause::Malformed("not UTF-8; save the file as UTF-8".into()))?;
        // Files that were joined end to end keep a byte-order mark each.
        let text = text.trim_start_matches('\u{feff}');
        Row::parse(text).map_err(|error| {
            if self.line == 1 && (text.starts_with('[') || text.trim() == "{") {
                self.stream = Box::new(std::io::empty());
                return Cause::Malformed("this is one JSON document; put one object on each line".into());
            }
            Cause::Malformed(format!("bad JSON: {}", row::reason(&error)))
        })
    }
}
