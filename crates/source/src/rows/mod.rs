//! Rows from JSON Lines, CSV, TSV and Excel workbooks.

mod article;
mod cells;
mod header;
mod json;
mod json_lines;
mod layout;
#[cfg(feature = "workbooks")]
mod marks;
mod names;
mod quotes;
mod row;
mod spreadsheet;
mod table;
#[cfg(feature = "workbooks")]
mod workbook;
mod writer;
#[cfg(feature = "workbooks")]
mod xlsx;

use std::fmt;
use std::io::{BufReader, Cursor, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::cells::printable;
use self::json_lines::JsonLines;
pub use self::layout::{DateOrder, Layout};
pub use self::row::Row;
pub use self::spreadsheet::CsvWriter;
use self::table::Table;
pub(crate) use self::table::has_header;
pub use self::writer::{RowFormat, RowWriter};
#[cfg(feature = "workbooks")]
pub use self::xlsx::XlsxWriter;
use crate::notice::{Listener, Notice};
use crate::stream::{BUFFER_BYTES, Stream, split_head};
use crate::{Cause, Error, Place};

/// The rows of one input, in order. Made by [`Reader::rows`](crate::Reader::rows).
///
/// Blank lines are skipped. A row without an `id` gets its number, counted from 1.
pub struct Rows {
    name: Arc<str>,
    parser: Parser,
    layout: Arc<Layout>,
    listener: Listener,
    /// The file or sheet whose columns were last checked and told of.
    announced: Option<Arc<str>>,
    /// A row that waits until what is wrong with its columns has been told.
    waiting: Option<Row>,
    count: u64,
    ended: bool,
}

/// How an input's rows are written, as far as its name and first bytes tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    JsonLines,
    Table,
    Workbook,
    Unknown,
}

enum Parser {
    JsonLines(JsonLines),
    Table(Box<Table>),
    #[cfg(feature = "workbooks")]
    Workbook(workbook::Workbook),
}

impl Parser {
    fn of_text(stream: Stream, syntax: Syntax, layout: &Layout, limit: usize) -> Result<Self, Cause> {
        let (head, rest) = split_head(stream);
        let is_json = head.trim_ascii_start().starts_with(b"[");
        let is_table = syntax == Syntax::Table || (syntax == Syntax::Unknown && !is_json);
        let encoding = is_table.then(|| webmine_core::decode(&head, None).encoding);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|encoding| encoding.name() != "UTF-8"))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(rest));
        let stream: Stream = Box::new(BufReader::with_capacity(BUFFER_BYTES, decoded));
        Ok(if is_table {
            Self::Table(Box::new(Table::new(stream, layout, limit)?))
        } else {
            Self::JsonLines(JsonLines::new(stream, limit))
        })
    }
}

impl Rows {
    pub(crate) fn new(
        name: Arc<str>,
        stream: Stream,
        syntax: Syntax,
        layout: Arc<Layout>,
        limit: usize,
        listener: Listener,
    ) -> Result<Self, Cause> {
        let parser = match syntax {
            #[cfg(feature = "workbooks")]
            Syntax::Workbook => {
                Parser::Workbook(workbook::Workbook::new(&name, stream, &layout, limit, &listener)?)
            }
            #[cfg(not(feature = "workbooks"))]
            Syntax::Workbook => {
                return Err(Cause::Malformed("is a workbook, which takes the feature `workbooks`".into()));
            }
            _ => Parser::of_text(stream, syntax, &layout, limit)?,
        };
        Ok(Self { name, parser, layout, listener, announced: None, waiting: None, count: 0, ended: false })
    }

    /// The same rows, and one error after them if none had a `title` or `text` field, not even an empty one:
    /// their text is then under some other name. A table's rows all have its columns, so it gives only the error.
    pub fn of_articles(mut self) -> impl Iterator<Item = Result<Row, Error>> + Send {
        let mut has_text = false;
        let mut missing = None;
        std::iter::from_fn(move || {
            let Some(next) = self.next() else { return missing.take().map(Err) };
            if !has_text && let Ok(row) = &next {
                if row.has_text() {
                    has_text = true;
                    missing = None;
                } else if matches!(self.parser, Parser::Table(_)) {
                    self.ended = true;
                    return Some(Err(row.missing("text")));
                } else if missing.is_none() {
                    missing = Some(row.missing("text"));
                }
            }
            Some(next)
        })
    }

    fn parse(&mut self) -> Option<(Place, Result<Row, Cause>)> {
        let (line, row) = match &mut self.parser {
            Parser::JsonLines(lines) => lines.next()?,
            Parser::Table(table) => table.next()?,
            #[cfg(feature = "workbooks")]
            Parser::Workbook(book) => return book.next(),
        };
        let place = Place::Line(self.name.clone(), line);
        if let Parser::Table(table) = &self.parser
            && row.is_ok()
            && table.had_stray_quote()
        {
            self.listener.tell(Notice::StrayQuote(place.clone()));
        }
        Some((place, row))
    }

    /// Tells which columns of a file or sheet stand for which fields, and fails if one that the user named is not there.
    fn announce(&mut self, row: &Row) -> Result<(), Error> {
        let Place::Line(input, _) = row.place() else { return Ok(()) };
        if self.announced.as_ref() == Some(&input) {
            return Ok(());
        }
        self.announced = Some(input.clone());
        let fields = row.stand_ins();
        if !fields.is_empty() {
            self.listener.tell(Notice::Columns { input, fields });
        }
        for (field, column) in &self.layout.columns {
            if row.json(field).is_none() {
                return Err(row.missing(column));
            }
        }
        Ok(())
    }
}

impl Iterator for Rows {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        if let Some(row) = self.waiting.take() {
            return Some(Ok(row));
        }
        let (place, row) = self.parse()?;
        self.count += 1;
        self.ended = matches!(row, Err(Cause::Io(_) | Cause::Cut));
        let mut row = match row {
            Ok(row) => row.at(place),
            Err(cause) => return Some(Err(Error { place, cause })),
        };
        self.layout.apply(&mut row);
        let announced = self.announce(&row);
        if row.get("id").is_none() {
            row.set("id", &self.count.to_string());
        }
        if let Err(error) = announced {
            self.waiting = Some(row);
            return Some(Err(error));
        }
        Some(Ok(row))
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("name", &self.name).field("count", &self.count).finish_non_exhaustive()
    }
}
