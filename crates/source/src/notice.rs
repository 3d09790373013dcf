//! What a reader did that is no failure, but that its user should hear of.

use std::fmt;
use std::sync::Arc;

use crate::Place;

/// Something that a [`Reader`](crate::Reader) assumed or left out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Columns stand in for fields of other names.
    Columns {
        /// The file or sheet.
        input: Arc<str>,
        /// Each column, and the field that it is read as.
        fields: Vec<(String, &'static str)>,
    },
    /// A cell opens with a quote that does not close it, so the quote is read as text.
    StrayQuote(Place),
    /// One file, sheet or record was passed over, or was read only in part.
    Omitted(Omission),
}

/// Why something in a folder, workbook or WARC was not read, or not whole. It prints as a plural to count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[non_exhaustive]
pub enum Omission {
    /// A picture, style sheet, document or any other file that is no input.
    #[strum(to_string = "other files")]
    OtherFile,
    /// A file of rows or a feed, where only pages were asked for.
    #[strum(to_string = "files of rows or feeds")]
    NoPage,
    /// A feed or table of a saved site, which repeats its pages or is one of its downloads.
    #[strum(to_string = "feeds and tables of saved sites")]
    SiteFile,
    /// A file that `analyze` wrote.
    #[strum(to_string = "files of earlier results")]
    EarlierResult,
    /// A sheet that is hidden, or has no `title` or `text` column.
    #[strum(to_string = "sheets that are hidden or hold no articles")]
    Sheet,
    /// A WARC record that holds no HTML.
    #[strum(to_string = "records that are not HTML")]
    NotHtml,
    /// A response with a 3xx status.
    #[strum(to_string = "redirects")]
    Redirect,
    /// A response with a 4xx or 5xx status.
    #[strum(to_string = "error responses")]
    ErrorResponse,
    /// A record that says only that a page is as it was captured before.
    #[strum(to_string = "revisits of earlier captures")]
    Revisit,
    /// A later part of a record that is split into segments. Its first part is an error.
    #[strum(to_string = "continuation records")]
    Continuation,
    /// A page of which the crawler kept only the start. That much is read.
    #[strum(to_string = "pages that the crawler cut short (read in part)")]
    Truncated,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Columns { input, fields } => {
                let pairs: Vec<_> =
                    fields.iter().map(|(column, field)| format!("{column} as `{field}`")).collect();
                write!(f, "{input}: reading {}", pairs.join(", "))
            }
            Self::StrayQuote(place) => {
                write!(f, "{place}: a quote that does not close its cell is read as text")
            }
            Self::Omitted(omission) => write!(f, "passed over: {omission}"),
        }
    }
}

/// Whoever listens to a reader's notices.
#[derive(Clone, Default)]
pub(crate) struct Listener(pub Option<Arc<dyn Fn(Notice) + Send + Sync>>);

impl Listener {
    pub fn tell(&self, notice: Notice) {
        if let Some(listen) = &self.0 {
            listen(notice);
        }
    }

    pub fn omit(&self, omission: Omission) {
        self.tell(Notice::Omitted(omission));
    }
}
