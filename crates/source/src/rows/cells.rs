//! Rows as the cells of a table, waiting on disk until every column is known.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Row;
use super::row::cell_text;

/// Excel's limit is 32,767 UTF-16 units. It spills a longer cell over the rows below.
const MAX_CELL_UNITS: usize = 32_000;
/// A spreadsheet keeps this many digits of a number, so a longer one is written as text.
const MAX_DIGITS: usize = 15;

/// An object is spread over a column for each of its parts, to this depth and while there are fewer columns than this.
const MAX_DEPTH: usize = 2;
const MAX_SPREAD_COLUMNS: usize = 500;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Cell {
    #[serde(rename = "t")]
    pub text: String,
    #[serde(rename = "n")]
    pub is_number: bool,
}

#[derive(Debug)]
pub(super) struct Cells {
    waiting: BufWriter<File>,
    columns: HashMap<String, usize>,
}

impl Cells {
    pub fn new() -> io::Result<Self> {
        Ok(Self { waiting: BufWriter::new(tempfile::tempfile()?), columns: HashMap::default() })
    }

    pub fn add(&mut self, row: &Row) -> io::Result<()> {
        let mut cells = Vec::new();
        for (name, json) in row.fields() {
            self.add_field(&printable(&name), json, 0, &mut cells);
        }
        serde_json::to_writer(&mut self.waiting, &cells)?;
        self.waiting.write_all(b"\n")
    }

    fn add_field(&mut self, name: &str, json: &str, depth: usize, cells: &mut Vec<Cell>) {
        if json.starts_with('{')
            && depth < MAX_DEPTH
            && let Ok(object) = Row::parse(json)
            && self.columns.len() + object.fields().count() < MAX_SPREAD_COLUMNS
        {
            for (part, json) in object.fields() {
                self.add_field(&format!("{name}.{}", printable(&part)), json, depth + 1, cells);
            }
            return;
        }
        let is_number = json.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && (json.len() <= MAX_DIGITS || json.contains('.'));
        let text = cell_text(json).unwrap_or_default();
        for (part, number) in parts(&printable(&text)).into_iter().zip(1..) {
            let name = if number == 1 { name.to_owned() } else { format!("{name} ({number})") };
            let count = self.columns.len();
            let column = *self.columns.entry(name).or_insert(count);
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = Cell { text: part.into(), is_number };
        }
    }

    /// The columns' names, and each row with a cell under every one.
    pub fn finish(self) -> io::Result<(Vec<String>, impl Iterator<Item = io::Result<Vec<Cell>>>)> {
        let width = self.columns.len();
        let mut header = vec![String::new(); width];
        for (name, column) in self.columns {
            header[column] = name;
        }
        let mut waiting = self.waiting.into_inner()?;
        waiting.rewind()?;
        let rows = BufReader::new(waiting).lines().map(move |line| {
            let mut cells: Vec<Cell> = serde_json::from_str(&line?)?;
            cells.resize(width, Cell::default());
            Ok(cells)
        });
        Ok((header, rows))
    }
}

/// Text in which nothing can steer a terminal or hide in a cell: control characters but line ends and tabs are
/// shown as `�`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(is_unprintable) {
        text.replace("\r\n", "\n").replace('\r', "\n").replace(is_unprintable, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// `text` in pieces that fit a cell; at least one.
fn parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(end) = end_of_full_cell(text) {
        parts.push(&text[..end]);
        text = &text[end..];
    }
    parts.push(text);
    parts
}

/// Where a text must be cut; `None` if it fits one cell.
fn end_of_full_cell(text: &str) -> Option<usize> {
    // No text has more UTF-16 units than bytes.
    if text.len() <= MAX_CELL_UNITS {
        return None;
    }
    let mut units = 0;
    for (at, c) in text.char_indices() {
        units += c.len_utf16();
        if units > MAX_CELL_UNITS {
            return Some(at);
        }
    }
    None
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Text that a spreadsheet would run gets a leading `'`.
pub(super) fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guarded`].
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}
