//! What a sheet shows beside its cells' values: merged cells and hyperlinks.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use calamine::Sheets;
use foldhash::HashMap;

#[derive(Default)]
pub(super) struct Marks {
    /// The last line of each cell that is merged downwards.
    merged: HashMap<Position, u64>,
    links: HashMap<Position, String>,
    /// For each column, the merged cell that is still going on.
    open: BTreeMap<usize, MergedCell>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    /// Counted from 1.
    line: u64,
    /// Counted from 0.
    column: usize,
}

impl From<(u32, u32)> for Position {
    fn from((row, column): (u32, u32)) -> Self {
        Self { line: u64::from(row) + 1, column: column as usize }
    }
}

struct MergedCell {
    last_line: u64,
    text: String,
}

impl Marks {
    pub fn read(book: &mut Sheets<impl Read + Seek>, sheet: &str) -> Result<Self, calamine::Error> {
        let (merged, links) = match book {
            Sheets::Xlsx(book) => {
                (book.merge_cells_by_sheet_name(sheet)?, book.hyperlinks_by_sheet_name(sheet)?)
            }
            Sheets::Xls(book) => (book.merge_cells_by_sheet_name(sheet)?, Vec::new()),
            _ => return Ok(Self::default()),
        };
        let mut marks = Self::default();
        for range in merged {
            marks.merged.insert(range.start.into(), Position::from(range.end).line);
        }
        for link in links {
            if let Some(target) = link.target {
                marks.links.insert(link.range.start.into(), target);
            }
        }
        Ok(marks)
    }

    /// Gives a line the text of the merged cells that reach down into it, and returns how many bytes that is.
    pub fn fill_merged(&mut self, line: u64, cells: &mut Vec<String>) -> usize {
        self.open.retain(|_, merged| merged.last_line >= line);
        let mut bytes = 0;
        for (&column, merged) in &self.open {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column].clone_from(&merged.text);
            bytes += merged.text.len();
        }
        for (column, text) in cells.iter().enumerate() {
            if let Some(&last_line) = self.merged.get(&Position { line, column }) {
                self.open.insert(column, MergedCell { last_line, text: text.clone() });
            }
        }
        bytes
    }

    pub fn link(&self, line: u64, column: usize) -> Option<&str> {
        self.links.get(&Position { line, column }).map(String::as_str)
    }
}
