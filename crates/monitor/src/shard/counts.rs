//! Totals that add up across shards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Outcome, Record};

/// How many records came to what. The counts of shards [merge](Self::merge) in any order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Articles, reprints included.
    pub articles: u64,
    /// Articles that are not the first of their group. Only [`join`](super::join) knows it.
    pub reprints: u64,
    /// Pages that are no article.
    pub skipped: u64,
    /// Records that the filter left out.
    pub filtered: u64,
    /// How many of those a date filter left out for having no date.
    pub undated: u64,
    /// Records that failed.
    pub failures: u64,
    /// Articles by `day`, `source`, `language`, `label`, `tone` and `on_topics`, where they have a value.
    pub by: BTreeMap<String, BTreeMap<String, u64>>,
}

impl Counts {
    /// Counts one record.
    pub fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Article(record) => self.add_article(record),
            Outcome::NotArticle(_) => self.skipped += 1,
            Outcome::Filtered => self.filtered += 1,
            Outcome::Undated => {
                self.filtered += 1;
                self.undated += 1;
            }
            Outcome::Failure(_) => self.failures += 1,
        }
    }

    pub(super) fn add_article(&mut self, Record { article, notes, .. }: &Record) {
        self.articles += 1;
        let values = [
            ("day", article.published.map(|time| time.date().to_string())),
            ("source", article.source.clone()),
            ("language", article.language.clone()),
            ("label", notes.label.clone()),
            ("tone", notes.tone.map(|tone| tone.to_string())),
        ];
        for (field, value) in values {
            if let Some(value) = value {
                self.add_value(field, value, 1);
            }
        }
        for topic in &notes.on_topics {
            self.add_value("on_topics", topic.clone(), 1);
        }
    }

    fn add_value(&mut self, field: &str, value: String, count: u64) {
        *self.by.entry(field.to_owned()).or_default().entry(value).or_default() += count;
    }

    /// Adds the counts of another shard.
    pub fn merge(&mut self, other: Self) {
        self.articles += other.articles;
        self.reprints += other.reprints;
        self.skipped += other.skipped;
        self.filtered += other.filtered;
        self.undated += other.undated;
        self.failures += other.failures;
        for (field, counts) in other.by {
            for (value, count) in counts {
                self.add_value(&field, value, count);
            }
        }
    }
}
