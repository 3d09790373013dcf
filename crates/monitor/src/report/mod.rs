//! `report.html`: one offline page that shows an [`Analysis`].
//!
//! ```
//! use webmine_monitor::report::Report;
//! use webmine_opinion::{Analysis, Mention};
//!
//! let mentions = [Mention { id: "1", title: "Ferry runs aground", ..Mention::default() }];
//! let analysis = Analysis::new(&mentions);
//! let mut page = Vec::new();
//! Report::new(&analysis, &analysis.found()).title("Harbour news").write(&mut page)?;
//! assert!(page.starts_with(b"<!doctype html>"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod clip;
mod counts;
mod data;
mod failure;
mod listing;
mod status;
mod subjects;
mod topics;

use std::io;

use askama::Template;
use webmine_core::Time;
use webmine_names::Name;
use webmine_opinion::{Analysis, Kind, TopicStats};

use self::clip::clip;
pub use self::status::{AlertNote, Delivery, FeedHealth};
use crate::Notes;
pub use crate::language::{Language, LanguageError};
use crate::subjects::SubjectStats;

/// How many topics the page lists for a reader who runs no scripts.
const PLAIN_TOPICS: usize = 30;

/// What the page shows. The same contents always give the same bytes.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    analysis: &'a Analysis<'a>,
    topics: &'a [TopicStats<'a>],
    subjects: &'a [SubjectStats<'a>],
    notes: &'a [&'a Notes],
    edits: &'a [Option<Time>],
    alerts: &'a [AlertNote],
    feeds: &'a [FeedHealth],
    language: Option<Language>,
    title: &'a str,
    max_listed: usize,
}

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    language: Language,
    title: &'a str,
    topics: &'a [TopicStats<'a>],
}

impl<'a> Report<'a> {
    /// How many articles the page lists, unless [`max_listed`](Self::max_listed) says otherwise.
    pub const MAX_LISTED: usize = 30_000;

    /// A report on an analysis and topics that it gave, both defined and found.
    pub fn new(analysis: &'a Analysis<'a>, topics: &'a [TopicStats<'a>]) -> Self {
        Self {
            analysis,
            topics,
            subjects: &[],
            notes: &[],
            edits: &[],
            alerts: &[],
            feeds: &[],
            language: None,
            title: "",
            max_listed: Self::MAX_LISTED,
        }
    }

    /// The followed subjects, if any, and the notes of each of the analysis's mentions, in their order. The notes give
    /// each article's tone towards those subjects, and the organisations and places that it names.
    #[must_use]
    pub fn subjects(self, subjects: &'a [SubjectStats<'a>], notes: &'a [&'a Notes]) -> Self {
        Self { subjects, notes, ..self }
    }

    /// For each of the analysis's mentions, when its publisher was last seen to edit it.
    #[must_use]
    pub fn edits(self, edits: &'a [Option<Time>]) -> Self {
        Self { edits, ..self }
    }

    /// The alerts that were raised, in any order.
    #[must_use]
    pub fn alerts(self, alerts: &'a [AlertNote]) -> Self {
        Self { alerts, ..self }
    }

    /// The feeds that were polled.
    #[must_use]
    pub fn feeds(self, feeds: &'a [FeedHealth]) -> Self {
        Self { feeds, ..self }
    }

    /// The language to open in. By default it is that of most titles.
    #[must_use]
    pub fn language(self, language: Option<Language>) -> Self {
        Self { language, ..self }
    }

    /// The heading, in place of "News report".
    #[must_use]
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }

    /// How many articles the page lists at most. Its totals and charts count the others too.
    #[must_use]
    pub fn max_listed(self, max_listed: usize) -> Self {
        Self { max_listed, ..self }
    }

    /// Writes the page, in many small pieces: give it a buffered writer.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        let language = self.language.unwrap_or_else(|| Language::of_most(self.analysis.mentions()));
        let topics = &self.topics[..self.topics.len().min(PLAIN_TOPICS)];
        Page { language, title: self.title, topics }.write_into(&mut out)?;
        data::write(self, &mut out)?;
        out.flush()
    }

    /// The organisations and places that the article at an index names.
    fn names(&self, index: usize) -> &'a [Name] {
        self.notes.get(index).map_or(&[], |notes| &notes.names)
    }

    /// A found topic of one article says no more than the article does.
    fn shown_topics(&self) -> impl Iterator<Item = &'a TopicStats<'a>> {
        self.topics.iter().filter(|topic| topic.kind == Kind::Defined || topic.articles > 1)
    }
}
