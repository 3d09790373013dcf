//! Reading an Excel workbook: every visible sheet that has a header.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use calamine::{Data, Reader as _, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::header::{self, Header, MAX_COLUMNS, MAX_PREAMBLE};
use super::marks::Marks;
use super::{Layout, Row};
use crate::notice::{Listener, Omission};
use crate::stream::Stream;
use crate::{Cause, Place};

/// A workbook may unpack to this many times the limit on one row. Its strings are all held in memory.
const ROW_LIMITS: usize = 32;

/// A row's number in its sheet, counted from 1, and its cells.
type Line = (u64, Vec<String>);

/// The rows of a workbook, which wait in a temporary file as `SHEET LINE JSON`.
pub(super) struct Workbook {
    rows: io::Lines<BufReader<File>>,
    /// What messages call each sheet.
    names: Vec<Arc<str>>,
}

impl Workbook {
    pub fn new(
        name: &str,
        stream: Stream,
        layout: &Layout,
        limit: usize,
        listener: &Listener,
    ) -> Result<Self, Cause> {
        let limit = limit.saturating_mul(ROW_LIMITS);
        let mut book = open(stream, limit)?;
        let mut out = Spool { file: BufWriter::new(tempfile::tempfile()?), left: limit, limit };
        let (all, mut names) = (book.sheets_metadata().to_vec(), Vec::new());
        for sheet in all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            match &layout.sheet {
                Some(wanted) if !wanted.eq_ignore_ascii_case(&sheet.name) => continue,
                None if sheet.visible != SheetVisible::Visible => {
                    listener.omit(Omission::Sheet);
                    continue;
                }
                _ => {}
            }
            let mut table = Table {
                layout,
                out: &mut out,
                sheet: names.len(),
                head: Vec::new(),
                header: None,
                line: (0, Vec::new()),
                marks: Marks::read(&mut book, &sheet.name).map_err(malformed)?,
                linked_columns: Vec::new(),
            };
            read_cells(&mut book, &sheet.name, |row, column, value| table.add(row, column, value))?;
            match table.finish()? {
                Found::Rows => names.push(format!("{name}, sheet {}", sheet.name).into()),
                Found::NoHeader => listener.omit(Omission::Sheet),
                Found::Nothing => {}
            }
        }
        if names.is_empty() {
            let sheets: Vec<_> = all.iter().map(|sheet| sheet.name.as_str()).collect();
            let which = layout.sheet.as_ref().map_or(String::new(), |sheet| format!(" named {sheet:?}"));
            return Err(Cause::Malformed(format!(
                "no sheet{which} has a `title` or `text` column (the sheets are: {}); name the column with --column text=NAME",
                sheets.join(", ")
            )));
        }
        let mut file = out.file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.rewind()?;
        Ok(Self { rows: BufReader::new(file).lines(), names })
    }

    pub fn next(&mut self) -> Option<(Place, Result<Row, Cause>)> {
        let line = match self.rows.next()? {
            Ok(line) => line,
            Err(error) => return Some((Place::Input(self.names[0].clone()), Err(error.into()))),
        };
        let (sheet, rest) = line.split_once(' ')?;
        let (number, json) = rest.split_once(' ')?;
        let place = Place::Line(self.names.get(sheet.parse::<usize>().ok()?)?.clone(), number.parse().ok()?);
        Some((place, Row::parse(json).map_err(malformed)))
    }
}

fn malformed(error: impl std::fmt::Display) -> Cause {
    Cause::Malformed(format!("cannot be read as an Excel workbook: {error}"))
}

fn open(mut stream: Stream, limit: usize) -> Result<Sheets<BufReader<File>>, Cause> {
    let is_zip = stream.fill_buf()?.starts_with(b"PK");
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut stream.take(limit as u64 + 1), &mut file)? > limit as u64 {
        return Err(Cause::TooLarge { limit });
    }
    let mut file = BufReader::new(file);
    if is_zip {
        // A part's stated size need not be true.
        let (mut parts, mut left) = (zip::ZipArchive::new(&mut file).map_err(malformed)?, limit as u64);
        for index in 0..parts.len() {
            let size =
                io::copy(&mut parts.by_index(index).map_err(malformed)?.take(left + 1), &mut io::sink())?;
            left = left.checked_sub(size).ok_or(Cause::TooLarge { limit })?;
        }
    }
    file.rewind()?;
    Ok(if is_zip {
        Sheets::Xlsx(Xlsx::new(file).map_err(malformed)?)
    } else {
        Sheets::Xls(Xls::new(file).map_err(malformed)?)
    })
}

/// Hands over the cells that are there, row by row, however large the sheet says that it is.
fn read_cells(
    book: &mut Sheets<BufReader<File>>,
    sheet: &str,
    mut each: impl FnMut(u32, usize, Data) -> Result<(), Cause>,
) -> Result<(), Cause> {
    if let Sheets::Xlsx(book) = book {
        let mut cells = book.worksheet_cells_reader(sheet).map_err(malformed)?;
        while let Some(cell) = cells.next_cell().map_err(malformed)? {
            let (row, column) = cell.get_position();
            each(row, column as usize, cell.get_value().clone().into())?;
        }
        return Ok(());
    }
    let range = book.worksheet_range(sheet).map_err(malformed)?;
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .try_for_each(|(row, column, value)| each(top + row as u32, left as usize + column, value.clone()))
}

/// A cell as the text that a CSV file would have for it.
fn text(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let (date, clock) =
                (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match time.as_f64() {
                days if days < 1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        other => other.to_string(),
    }
}

struct Spool {
    file: BufWriter<File>,
    /// One string may stand in any number of cells, so what they come to is limited too.
    left: usize,
    limit: usize,
}

enum Found {
    Rows,
    NoHeader,
    Nothing,
}

/// Gathers one sheet's cells into rows.
struct Table<'a> {
    layout: &'a Layout,
    out: &'a mut Spool,
    sheet: usize,
    /// The first lines, among which the header is sought.
    head: Vec<Line>,
    header: Option<Header>,
    line: Line,
    marks: Marks,
    /// The columns whose hyperlink gives the row its address, the surest first.
    linked_columns: Vec<usize>,
}

impl Table<'_> {
    fn add(&mut self, row: u32, column: usize, value: Data) -> Result<(), Cause> {
        let text = text(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        if column >= MAX_COLUMNS {
            return Err(Cause::Malformed(format!("a sheet is over the limit of {MAX_COLUMNS} columns")));
        }
        self.out.left =
            self.out.left.checked_sub(text.len()).ok_or(Cause::TooLarge { limit: self.out.limit })?;
        if self.line.0 != u64::from(row) + 1 {
            self.end_line()?;
            self.line.0 = u64::from(row) + 1;
        }
        let cells = &mut self.line.1;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Cause> {
        let line = std::mem::take(&mut self.line);
        if self.header.is_some() {
            self.write(line)?;
        } else if !line.1.is_empty() && self.head.len() < MAX_PREAMBLE {
            self.head.push(line);
            if self.head.len() == MAX_PREAMBLE {
                self.find_header()?;
            }
        }
        Ok(())
    }

    /// Takes the header, if it is one of articles or of labelled examples.
    fn find_header(&mut self) -> Result<(), Cause> {
        let lines: Vec<_> =
            self.head.iter().map(|(_, cells)| cells.iter().map(String::as_str).collect()).collect();
        let Some(index) = header::choose(&lines, self.layout) else { return Ok(()) };
        let header = Header::new(&self.head[index].1)?;
        let mut sample = header.row([]);
        self.layout.apply(&mut sample);
        let lists_sites = sample.json("label").and(sample.json("id").or(sample.json("url"))).is_some();
        if sample.has_text() || sample.json("fields").is_some() || lists_sites {
            let column_of = |field| {
                self.head[index].1.iter().position(|name| self.layout.field_of(name.trim()) == Some(field))
            };
            self.linked_columns = ["url", "title"].into_iter().filter_map(column_of).collect();
            self.header = Some(header);
            for line in self.head.split_off(index + 1) {
                self.write(line)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, (number, mut cells): Line) -> Result<(), Cause> {
        if let Some(header) = &mut self.header
            && !cells.is_empty()
        {
            let filled = self.marks.fill_merged(number, &mut cells);
            header.widen(cells.len());
            let mut row = header.row(cells.iter().map(String::as_str));
            if let Some(link) = self.linked_columns.iter().find_map(|&column| self.marks.link(number, column))
                && row.get("url").is_none_or(|url| !url.contains("://"))
            {
                row.set("url", link);
            }
            self.out.left = self
                .out
                .left
                .checked_sub(header.bytes() + filled)
                .ok_or(Cause::TooLarge { limit: self.out.limit })?;
            writeln!(self.out.file, "{} {number} {row}", self.sheet)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Found, Cause> {
        self.end_line()?;
        if self.header.is_none() {
            self.find_header()?;
        }
        Ok(match self.header {
            Some(_) => Found::Rows,
            None if self.head.is_empty() => Found::Nothing,
            None => Found::NoHeader,
        })
    }
}
