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

/// A row of a sheet.
#[derive(Default)]
struct Line {
    /// Counted from 1.
    number: u64,
    cells: Vec<String>,
}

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
        let mut out = Spool { file: BufWriter::new(tempfile::tempfile()?), byte_budget: limit, limit };
        let all = book.sheets_metadata().to_vec();
        let mut names = Vec::new();
        for sheet in all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            if let Some(wanted) = &layout.sheet {
                if !wanted.eq_ignore_ascii_case(&sheet.name) {
                    continue;
                }
            } else if sheet.visible != SheetVisible::Visible {
                listener.omit(Omission::Sheet);
                continue;
            }
            let marks = Marks::read(&mut book, &sheet.name).map_err(malformed)?;
            let mut table = Table::new(layout, &mut out, names.len(), marks);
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
    if !is_zip {
        file.rewind()?;
        return Ok(Sheets::Xls(Xls::new(file).map_err(malformed)?));
    }
    check_unpacked_size(&mut file, limit)?;
    file.rewind()?;
    Ok(Sheets::Xlsx(Xlsx::new(file).map_err(malformed)?))
}

/// Unpacks every part of a zip file to count its bytes, since a stated size need not be true.
fn check_unpacked_size(file: &mut BufReader<File>, limit: usize) -> Result<(), Cause> {
    let mut parts = zip::ZipArchive::new(file).map_err(malformed)?;
    let mut budget = limit as u64;
    for index in 0..parts.len() {
        let part = parts.by_index(index).map_err(malformed)?;
        let size = io::copy(&mut part.take(budget + 1), &mut io::sink())?;
        budget = budget.checked_sub(size).ok_or(Cause::TooLarge { limit })?;
    }
    Ok(())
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
    for (row, column, value) in range.used_cells() {
        each(top + row as u32, left as usize + column, value.clone())?;
    }
    Ok(())
}

/// A cell as the text that a CSV file would have for it.
fn text(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let clock = format!("{hour:02}:{minute:02}:{second:02}");
            match time.as_f64() {
                days if days < 1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        other => other.to_string(),
    }
}

/// The temporary file that rows wait in.
struct Spool {
    file: BufWriter<File>,
    /// One string may stand in any number of cells, so what they come to is limited too.
    byte_budget: usize,
    limit: usize,
}

impl Spool {
    fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.byte_budget =
            self.byte_budget.checked_sub(bytes).ok_or(Cause::TooLarge { limit: self.limit })?;
        Ok(())
    }
}

/// What a sheet holds.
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

impl<'a> Table<'a> {
    fn new(layout: &'a Layout, out: &'a mut Spool, sheet: usize, marks: Marks) -> Self {
        Self {
            layout,
            out,
            sheet,
            head: Vec::new(),
            header: None,
            line: Line::default(),
            marks,
            linked_columns: Vec::new(),
        }
    }

    fn add(&mut self, row: u32, column: usize, value: Data) -> Result<(), Cause> {
        let text = text(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        if column >= MAX_COLUMNS {
            return Err(Cause::Malformed(format!("a sheet is over the limit of {MAX_COLUMNS} columns")));
        }
        self.out.spend(text.len())?;
        let number = u64::from(row) + 1;
        if self.line.number != number {
            self.end_line()?;
            self.line.number = number;
        }
        let cells = &mut self.line.cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Cause> {
        let line = std::mem::take(&mut self.line);
        if self.header.is_some() {
            self.write(line)?;
        } else if !line.cells.is_empty() && self.head.len() < MAX_PREAMBLE {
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
            self.head.iter().map(|line| line.cells.iter().map(String::as_str).collect()).collect();
        let Some(index) = header::choose(&lines, self.layout) else { return Ok(()) };
        let header = Header::new(&self.head[index].cells)?;
        let mut sample = header.row([]);
        self.layout.apply(&mut sample);
        let has = |field| sample.json(field).is_some();
        let lists_sites = has("label") && (has("id") || has("url"));
        if sample.has_text() || has("fields") || lists_sites {
            let column_of = |field| {
                self.head[index]
                    .cells
                    .iter()
                    .position(|name| self.layout.field_of(name.trim()) == Some(field))
            };
            self.linked_columns = ["url", "title"].into_iter().filter_map(column_of).collect();
            self.header = Some(header);
            for line in self.head.split_off(index + 1) {
                self.write(line)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, Line { number, mut cells }: Line) -> Result<(), Cause> {
        let Some(header) = &mut self.header else { return Ok(()) };
        if cells.is_empty() {
            return Ok(());
        }
        let filled_bytes = self.marks.fill_merged(number, &mut cells);
        header.widen(cells.len());
        let mut row = header.row(cells.iter().map(String::as_str));
        if let Some(link) = self.linked_columns.iter().find_map(|&column| self.marks.link(number, column))
            && row.get("url").is_none_or(|url| !url.contains("://"))
        {
            row.set("url", link);
        }
        self.out.spend(header.bytes() + filled_bytes)?;
        Ok(writeln!(self.out.file, "{} {number} {row}", self.sheet)?)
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
