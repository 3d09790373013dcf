//! What an input holds.

use std::fmt;

/// What an input holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An HTML page, a folder or a WARC.
    Pages,
    /// JSON Lines, CSV, TSV or an Excel workbook.
    Rows,
    /// RSS, Atom, JSON Feed or a sitemap.
    Feed,
    /// An OPML list of feeds.
    Opml,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pages => "pages",
            Self::Rows => "rows",
            Self::Feed => "a feed",
            Self::Opml => "a list of feeds",
        })
    }
}
