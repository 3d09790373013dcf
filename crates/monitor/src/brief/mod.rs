//! A day's or a week's brief: what turned, what is new, and each subject and topic against the period before.
//!
//! ```no_run
//! use webmine_monitor::brief::{Brief, Period};
//! use webmine_monitor::{Config, Filter, Saved};
//!
//! let period = Period::new("2025-03-01".parse()?, "2025-03-07".parse()?);
//! let articles = Brief::gather(&Saved::open("results")?, &Filter::default())?;
//! println!("{}", articles.brief(period, &Config::default()).markdown());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compose;
mod part;
mod render;
mod words;

use serde::Serialize;
use webmine_core::time::Offset;
use webmine_core::{Time, Zone};
use webmine_names::Subjects;

use crate::language::Language;
use crate::span::DAY;
use crate::{Config, Error, Filter, Saved, SavedArticle};

/// A brief in one language, ready to be written as [Markdown](Self::markdown), [HTML](Self::html) or
/// [plain text](Self::text).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Brief {
    /// The language of its wording.
    pub language: Language,
    /// Its heading, with the period.
    pub title: String,
    /// The period's totals, in a sentence.
    pub totals: String,
    /// Its sections, none of which is empty.
    pub sections: Vec<Section>,
}

/// A part of a [`Brief`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Its heading.
    pub heading: String,
    /// A table with its header first; empty if there is none.
    pub table: Vec<Vec<String>>,
    /// The articles that it points to.
    pub items: Vec<Item>,
    /// What it leaves out, or how to read it.
    pub note: String,
}

/// An article in a [`Section`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// Why it is listed, such as `19 dead`; may be empty.
    pub lead: String,
    /// Its headline.
    pub title: String,
    /// Its address, if that is one of HTTP or HTTPS.
    pub url: Option<String>,
    /// Its outlet, time and reach.
    pub details: String,
    /// A sentence of it; may be empty.
    pub quote: String,
}

/// The time that a brief covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    from: Time,
    to: Time,
}

impl Period {
    /// From after one instant up to another. A bare date on either side stands for the whole of its day.
    pub fn new(from: Time, to: Time) -> Self {
        Self { from, to }
    }

    /// Its bounds as timestamps. A bare date is a day at `offset`.
    fn bounds(self, offset: Offset) -> Bounds {
        let timestamp = |time: Time| time.in_zone(Zone::fixed(offset)).timestamp();
        // A bare date's timestamp is the last second of its day.
        let after = if self.from.is_bare_date() { timestamp(self.from) - DAY } else { timestamp(self.from) };
        Bounds { after, up_to: timestamp(self.to) }
    }
}

/// The timestamps after one and up to another.
#[derive(Clone, Copy)]
struct Bounds {
    after: i64,
    up_to: i64,
}

impl Bounds {
    const ALL_TIME: Self = Self { after: i64::MIN, up_to: i64::MAX };

    fn contains(self, time: Time) -> bool {
        self.after < time.timestamp() && time.timestamp() <= self.up_to
    }

    /// As long a time just before.
    fn previous(self) -> Self {
        Self { after: self.after.saturating_sub(self.up_to - self.after), up_to: self.after }
    }
}

/// The articles that briefs are made from, without their texts.
#[derive(Debug)]
pub struct Gathered {
    articles: Vec<SavedArticle>,
    subjects: Option<Subjects>,
}

impl Brief {
    /// Reads the saved articles that a filter keeps. Give it no dates: what turned shows only against what came
    /// before.
    ///
    /// # Errors
    /// If they cannot be read.
    pub fn gather(saved: &Saved, filter: &Filter) -> Result<Gathered, Error> {
        let mut articles = Vec::new();
        saved.search(None, |article| {
            if filter.keeps(&article.record.article) {
                articles.push(article.without_text());
            }
            true
        })?;
        Ok(Gathered { articles, subjects: saved.subjects() })
    }
}

impl Gathered {
    #[cfg(feature = "store")]
    pub(crate) fn new(articles: Vec<SavedArticle>) -> Self {
        Self { articles, subjects: None }
    }

    /// The last day of the collection, leaving aside dates that stray far from the others.
    pub fn last_day(&self) -> Option<Time> {
        let mentions: Vec<_> =
            self.articles.iter().map(|saved| saved.record.mention(saved.standing())).collect();
        let calendar = *webmine_opinion::Analysis::new(&mentions).calendar();
        Some(calendar.date(calendar.days().checked_sub(1)?))
    }

    /// The brief of a period, with the configuration's title, language and subjects.
    pub fn brief(&self, period: Period, config: &Config) -> Brief {
        let subjects =
            if config.subjects.is_empty() { self.subjects.as_ref() } else { Some(&config.subjects) };
        compose::compose(&self.articles, period, subjects, config)
    }
}
