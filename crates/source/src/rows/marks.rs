//! What a sheet shows beside its cells' values: merged cells and hyperlinks.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use calamine::Sheets;
use foldhash::HashMap;

/// Cells are known by their line, counted from 1, and their column, counted from 0.
#[derive(Default)]
pub(super) struct Marks {
    /// The last line of each cell that is merged downwards.
    merged: HashMap<(u64, usize), u64>,
    links: HashMap<(u64, usize), String>,
    /// For each column, the merged cell that is still going on: its last line and its text.
    open: BTreeMap<usize, (u64, String)>,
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
        let cell = |(row, column): (u32, u32)| (u64::from(row) + 1, column as usize);
        Ok(Self {
            merged: merged.iter().map(|range| (cell(range.start), cell(range.end).0)).collect(),
            links: links
                .into_iter()
                .filter_map(|link| Some((cell(link.range.start), link.target?)))
                .collect(),
            open: BTreeMap::new(),
        })
    }

    /// Gives a line the text of the merged cells that reach down into it, and returns how many bytes that is.
    pub fn fill_merged(&mut self, line: u64, cells: &mut Vec<String>) -> usize {
        self.open.retain(|_, (last, _)| *last >= line);
        for (&column, (_, text)) in &self.open {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column].clone_from(text);
        }
        let bytes = self.open.values().map(|(_, text)| text.len()).sum();
        for (column, text) in cells.iter().enumerate() {
            if let Some(&last) = self.merged.get(&(line, column)) {
                self.open.insert(column, (last, text.clone()));
            }
        }
        bytes
    }

    pub fn link(&self, line: u64, column: usize) -> Option<&str> {
        self.links.get(&(line, column)).map(String::as_str)
    }
}
