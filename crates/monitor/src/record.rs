//! One article with all that is known of it: the only definition of a row.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use webmine_classify::Polarity;
use webmine_core::Article;
use webmine_names::Name;
use webmine_opinion::facts::Fact;
use webmine_opinion::{Mention, Profile};
use webmine_source::Row;

use crate::subjects::SubjectNote;

/// The results that a user may have corrected in a row.
const CORRECTABLE: &[&str] = &["summary", "keywords", "label", "tone", "group", "event", "topic"];
/// The other results, which are not worth keeping from an earlier run.
const DERIVED: &[&str] = &["confidence", "tone_score", "on_topics", "names", "subject_tones", "facts"];

/// An article on its way through the [`Pipeline`](crate::Pipeline). It depends on no other, so any thread or
/// machine can make it.
///
/// Records pass between processes in a binary form that names no field, so no part of one may use serde's
/// `flatten`, `untagged` or `skip_serializing_if`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The article.
    pub article: Article,
    /// The feed that brought it.
    pub feed: Option<String>,
    /// What the built-in stages learned from it.
    pub notes: Notes,
    /// What events and topics are found by.
    pub profile: Profile,
    /// The other fields of the row that it was read from, and those that your own stages set. They are printed
    /// after the rest, or in place of a field of the same name.
    pub fields: Row,
}

/// What an article is about, and in what tone. A stage that is left out leaves its fields empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Notes {
    /// Its most telling sentences.
    pub summary: String,
    /// Its keywords, best first.
    pub keywords: Vec<String>,
    /// The organisations and places that it names.
    pub names: Vec<Name>,
    /// Its category, unless the model knows none of its words.
    pub label: Option<String>,
    /// How likely the category is to be right.
    pub confidence: Option<f32>,
    /// Its tone.
    pub tone: Option<Polarity>,
    /// Its tone, from -1 to 1.
    pub tone_score: Option<f32>,
    /// The grave facts that it states.
    pub facts: Vec<Fact>,
    /// What it says of each configured subject that it names, by the subject's name.
    pub subject_tones: BTreeMap<String, SubjectNote>,
    /// The names of the configured topics that it is on.
    pub on_topics: Vec<String>,
}

impl Notes {
    /// The notes that a row brings with it.
    pub fn from_row(row: &Row) -> Self {
        Self {
            summary: row.get("summary").unwrap_or_default().into_owned(),
            keywords: row.list("keywords"),
            label: row.get("label").map(String::from),
            tone: row.get("tone").and_then(|tone| tone.parse().ok()),
            names: row.value("names").unwrap_or_default(),
            subject_tones: row.value("subject_tones").unwrap_or_default(),
            ..Self::default()
        }
    }
}

/// Where an article stands among the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Standing<'a> {
    /// The id of the first article of its reprint group.
    pub group: &'a str,
    /// The id of its event.
    pub event: &'a str,
    /// The id of its topic.
    pub topic: &'a str,
}

/// The fields of a row that are ours.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    article: &'a Article,
    #[serde(flatten)]
    notes: &'a Notes,
    #[serde(skip_serializing_if = "Option::is_none")]
    feed: Option<&'a str>,
    #[serde(flatten)]
    standing: Option<Standing<'a>>,
}

impl Record {
    /// The record of a row, given the row's [article](Row::article). The row's own keywords, summary, label and
    /// tone become its notes.
    pub fn from_row(article: Article, mut row: Row) -> Self {
        let Notes { summary, keywords, label, tone, .. } = Notes::from_row(&row);
        row.retain(|name, _| {
            !matches!(name, "summary" | "keywords" | "label") && (name != "tone" || tone.is_none())
        });
        let notes = Notes { summary, keywords, label, tone, ..Notes::default() };
        Self { notes, ..Self::from_row_without_notes(article, row) }
    }

    /// As [`from_row`](Self::from_row), with all notes left to the stages. A field of the row that a result would
    /// replace is kept as `own_NAME`.
    pub fn from_row_without_notes(article: Article, mut row: Row) -> Self {
        let feed = row.get("feed").map(String::from);
        let is_earlier_result = row.json("on_topics").and(row.json("tone_score")).is_some();
        row.retain(|name, json| match name {
            // A numeric id stays a number, and a date that could not be read stays as it was written.
            "id" => !json.starts_with('"'),
            "published" => article.published.is_none(),
            "url" | "title" | "author" | "source" | "credit" | "language" | "text" => false,
            // A table has a column for each part, such as `subject_tones.NAME.tone`.
            _ => !(is_earlier_result && DERIVED.contains(&name.split('.').next().unwrap_or(name))),
        });
        for name in CORRECTABLE.iter().chain(DERIVED) {
            row.set_aside(name);
        }
        Self { article, feed, fields: row, ..Self::default() }
    }

    /// Gives it another id.
    pub fn rename(&mut self, id: String) {
        if id != self.article.id {
            self.fields.retain(|name, _| name != "id");
            self.article.id = id;
        }
    }

    /// Its row, with `group`, `event` and `topic` if those are known.
    pub fn row(&self, standing: Option<Standing<'_>>) -> Row {
        let line = Line { article: &self.article, notes: &self.notes, feed: self.feed.as_deref(), standing };
        let mut row = Row::from_value(&line).expect("a line is an object with text for its names");
        row.merge(&self.fields);
        row
    }

    /// The facts that statistics and the report are made from.
    pub fn mention<'a>(&'a self, standing: Standing<'a>) -> Mention<'a> {
        Mention {
            group: standing.group,
            event: standing.event,
            topic: standing.topic,
            keywords: &self.notes.keywords,
            summary: &self.notes.summary,
            label: self.notes.label.as_deref(),
            tone: self.notes.tone,
            facts: &self.notes.facts,
            ..Mention::from(&self.article)
        }
    }
}

impl From<Article> for Record {
    fn from(article: Article) -> Self {
        Self { article, ..Self::default() }
    }
}

impl From<webmine_rss::Item> for Record {
    fn from(item: webmine_rss::Item) -> Self {
        Self { article: item.article, feed: Some(item.feed), ..Self::default() }
    }
}

impl std::borrow::Borrow<Article> for Record {
    fn borrow(&self) -> &Article {
        &self.article
    }
}
