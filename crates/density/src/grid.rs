//! Which column each cell of a table is in, where some cells are merged.

use webmine_dom::{Node, Tag};

/// Merging is followed in so many columns, which bounds the places that one cell can add.
const WIDEST: usize = 64;

/// The merged cells that reach down from the rows so far.
#[derive(Default)]
pub(crate) struct Grid {
    /// For each column, how many more rows are covered.
    covered: Vec<usize>,
}

impl Grid {
    /// No cell reaches out of its `<thead>` or `<tbody>`.
    pub fn start_section(&mut self) {
        self.covered.clear();
    }

    /// The next row's places: each is a cell, or is covered by one to its left or above.
    pub fn place<'d>(&mut self, row: Node<'d>) -> Vec<Option<Node<'d>>> {
        let mut places = Vec::new();
        for cell in row.children().filter(|cell| matches!(cell.tag(), Tag::Td | Tag::Th)) {
            while self.covered.get(places.len()).is_some_and(|&rows| rows > 0) {
                places.push(None);
            }
            let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1_usize);
            let start = places.len();
            let end = start.saturating_add(span("colspan")).min(WIDEST).max(start + 1);
            places.push(Some(cell));
            places.resize(end, None);
            if end <= WIDEST {
                self.covered.resize(self.covered.len().max(end), 0);
                // A span of 0 runs to the end of the section.
                self.covered[start..end]
                    .fill(Some(span("rowspan")).filter(|&rows| rows > 0).unwrap_or(usize::MAX));
            }
        }
        for rows in &mut self.covered {
            *rows = rows.saturating_sub(1);
        }
        while places.pop_if(|place| place.is_none()).is_some() {}
        places
    }
}
