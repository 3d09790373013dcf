//! Results that are the rows of a table, with no title to follow.

use foldhash::HashSet;
use webmine_core::Url;
use webmine_crawl::is_in_frame;
use webmine_dom::{Document, Node, Tag};

use crate::Record;
use crate::listing::Item;
use crate::query::Query;
use crate::results::target;

/// The headings of a column that only numbers the results of one search.
const COUNTERS: [&str; 4] = ["#", "no.", "序号", "序號"];

/// A table with headings, whose rows have no link of their own or only a number that is one.
pub(crate) struct Table {
    pub headings: Vec<String>,
    rows: Vec<Row>,
    mentions: usize,
}

struct Row {
    cells: Vec<String>,
    /// Its first link.
    link: Option<RowLink>,
}

struct RowLink {
    url: Url,
    has_words: bool,
}

impl Row {
    fn read(line: Node) -> Self {
        let link = line.descendants().find_map(|node| {
            Some(RowLink { url: target(node)?, has_words: node.text().contains(char::is_alphabetic) })
        });
        Self { cells: cells(line).map(Node::text).collect(), link }
    }
}

impl Table {
    /// The page's table that speaks most of the query, or else its longest.
    pub fn find(page: &Document, query: &Query) -> Option<Self> {
        let tables = page.nodes().filter(|&node| node.tag() == Tag::Table && node.find(Tag::Table).is_none());
        let tables = tables.filter(|&table| !is_in_frame(table)).filter_map(|table| Self::read(table, query));
        tables.max_by_key(|table| (table.mentions, table.rows.len()))
    }

    fn read(table: Node, query: &Query) -> Option<Self> {
        let mut lines = table.descendants().filter(|node| node.tag() == Tag::Tr);
        let top = lines.next()?;
        let is_head = top.parent()?.tag() == Tag::Thead || cells(top).all(|cell| cell.tag() == Tag::Th);
        // An arrow marks the column that is sorted by.
        let heading = |cell: Node| cell.text().trim_matches([' ', '\u{a0}', '▲', '▼', '↑', '↓']).to_owned();
        let headings: Vec<_> = cells(top).map(heading).collect();
        let mut rows: Vec<_> = lines.map(Row::read).filter(|row| row.cells.len() == headings.len()).collect();
        // A link that rows share leads to a category, and not to a row's own page.
        let mut seen = HashSet::default();
        let shares_links =
            rows.iter().filter_map(|row| row.link.as_ref()).any(|link| !seen.insert(&link.url));
        if shares_links {
            for row in &mut rows {
                row.link = None;
            }
        }
        let has_titles = rows.iter().any(|row| row.link.as_ref().is_some_and(|link| link.has_words));
        if !is_head || headings.len() < 2 || rows.is_empty() || has_titles {
            return None;
        }
        let mentions = rows.iter().filter(|row| row.cells.iter().any(|cell| query.is_in(cell))).count();
        Some(Self { headings, rows, mentions })
    }

    /// Whether most rows hold the query.
    pub fn answers(&self) -> bool {
        self.mentions * 2 > self.rows.len()
    }

    /// Each row as a document. Where the rows do not show what was searched, their pages are the documents.
    pub fn into_items(self, url: &Url) -> Vec<Item> {
        let is_whole = self.answers();
        let item = |row: Row| match row.link {
            Some(link) if !is_whole => Item::Link(link.url),
            link => {
                let fields = self.headings.iter().cloned().zip(row.cells);
                let fields =
                    fields.filter(|(name, _)| !COUNTERS.contains(&name.to_lowercase().as_str())).collect();
                Item::Inline(Record::of_fields(fields, url).into(), link.map(|link| link.url))
            }
        };
        self.rows.into_iter().map(item).collect()
    }
}

fn cells(line: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    line.children().filter(|cell| matches!(cell.tag(), Tag::Td | Tag::Th))
}
