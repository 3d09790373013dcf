//! A table's header, and the row that it makes of some cells.

use super::cells::unguarded;
use super::json::to_json;
use super::{Layout, Row, names};
use crate::{Cause, Ids};

/// How many lines of titles and notes may stand above the header.
pub(super) const MAX_PREAMBLE: usize = 20;
/// Every row repeats the header, so it is limited.
pub(super) const MAX_COLUMNS: usize = 1024;
const MAX_HEADER_BYTES: usize = 16 << 10;

/// How much a line looks like a header. Of two, the greater is the likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    names_text: bool,
    known: usize,
    cells: usize,
}

/// Which of a table's first lines is its header. A line of notes may have known names and so may a row, so it is the
/// first line that names a title or text and is as wide as the likeliest.
pub(super) fn choose(lines: &[Vec<&str>], layout: &Layout) -> Option<usize> {
    let likeness = |cells: &Vec<&str>| {
        let fields: Vec<_> = cells.iter().filter_map(|cell| layout.field_of(cell.trim())).collect();
        let names_text = fields.iter().any(|field| matches!(*field, "title" | "text"));
        Likeness {
            names_text,
            known: fields.len(),
            cells: cells.iter().filter(|cell| !cell.trim().is_empty()).count(),
        }
    };
    let all: Vec<_> = lines.iter().map(likeness).collect();
    let best = *all.iter().filter(|line| line.known > 0).max()?;
    all.iter().position(|line| *line == best || (line.names_text && line.cells >= best.cells))
}

#[derive(Default)]
pub(super) struct Header {
    /// The columns' names, as JSON.
    names: Vec<String>,
    /// For each column, the first column of its field: a long text goes on in `text (2)` and so on.
    starts: Vec<usize>,
}

impl Header {
    /// Known names are put in lower case. A column that is unnamed, or repeats a name, gets one of its own.
    pub fn new(cells: &[impl AsRef<str>]) -> Result<Self, Cause> {
        if cells.len() > MAX_COLUMNS
            || cells.iter().map(|cell| cell.as_ref().len()).sum::<usize>() > MAX_HEADER_BYTES
        {
            return Err(Cause::Malformed(format!(
                "the header is over the limit of {MAX_COLUMNS} columns or {MAX_HEADER_BYTES} bytes"
            )));
        }
        let mut ids = Ids::default();
        let mut names = Vec::new();
        for (cell, number) in cells.iter().zip(1..) {
            let name = names::canonical(unguarded(cell.as_ref().trim()));
            names.push(ids.claim(if name.is_empty() { format!("column {number}") } else { name.into() }));
        }
        let starts =
            (0..names.len()).map(|index| continued_column(&names[index], &names).unwrap_or(index)).collect();
        Ok(Self { names: names.iter().map(to_json).collect(), starts })
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// What the names take in each row.
    #[cfg(feature = "workbooks")]
    pub fn bytes(&self) -> usize {
        self.names.iter().map(String::len).sum()
    }

    /// Adds unnamed columns up to this many.
    #[cfg(feature = "workbooks")]
    pub fn widen(&mut self, columns: usize) {
        for index in self.len()..columns {
            self.names.push(to_json(&format!("column {}", index + 1)));
            self.starts.push(index);
        }
    }

    /// The row of the cells under these columns.
    pub fn row<'a>(&self, cells: impl IntoIterator<Item = &'a str>) -> Row {
        let mut texts = vec![String::new(); self.len()];
        for (cell, &start) in cells.into_iter().zip(&self.starts) {
            texts[start].push_str(cell);
        }
        let mut row = Row::default();
        for (index, (name, text)) in self.names.iter().zip(texts).enumerate() {
            let unused = text.is_empty() && name.starts_with("\"column ");
            if self.starts[index] == index && !unused {
                row.push(name, &to_json(&text.trim_ascii().replace("\r\n", "\n").replace('\r', "\n")));
            }
        }
        row
    }
}

/// For a column such as `text (3)`, the position of `text`, provided that the part before it is there too.
fn continued_column(name: &str, names: &[String]) -> Option<usize> {
    let (field, part) = name.strip_suffix(')')?.rsplit_once(" (")?;
    let part: u16 = part.parse().ok()?;
    let follows = part == 2 || (part > 2 && names.contains(&format!("{field} ({})", part - 1)));
    if follows { names.iter().position(|name| name == field) } else { None }
}
