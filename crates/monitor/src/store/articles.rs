//! Storing, correcting and moving articles.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use webmine_core::{Article, Time, Url, without_tracking};

use super::{Store, StoreError};
use crate::Record;

/// How many earlier versions of an article are kept: the first, and the latest of the others. Some feeds put a
/// counter in their texts.
const VERSIONS_KEPT: i64 = 20;

/// An article's story, event and topic, each the number of the article that founded it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placed {
    pub story: i64,
    pub event: i64,
    pub topic: i64,
}

impl Store {
    pub(crate) fn next_number(&self) -> Result<i64, StoreError> {
        let mut select = self.db.prepare_cached("SELECT coalesce(max(number), 0) + 1 FROM articles")?;
        Ok(select.query_row([], |row| row.get(0))?)
    }

    pub(crate) fn number_of(&self, id: &str) -> Result<Option<i64>, StoreError> {
        Ok(self.numbers("SELECT number FROM articles WHERE id = ?", [id])?.pop())
    }

    /// The latest article that version 1 stored under this link with tracking parameters in it, unless an entry has
    /// since been matched with it.
    pub(crate) fn number_of_tracked(&self, link: &str) -> Result<Option<i64>, StoreError> {
        // The parameters follow a `;` or a `?`, and both sort before `@`.
        let stem = link.split(['?', '#']).next().unwrap_or(link);
        let mut select = self.db.prepare_cached(
            "SELECT number, id FROM articles WHERE id >= ?1 || ';' AND id < ?1 || '@'
                AND NOT EXISTS (SELECT 1 FROM entries WHERE entries.article = number) ORDER BY +number DESC",
        )?;
        let mut rows = select.query([stem])?;
        while let Some(row) = rows.next()? {
            if Url::parse(row.get_ref("id")?.as_str()?).is_ok_and(|id| without_tracking(&id).as_str() == link)
            {
                return Ok(Some(row.get("number")?));
            }
        }
        Ok(None)
    }

    /// The numbers of the articles that arrived in a span of time, in order.
    pub(crate) fn arrived(&self, span: std::ops::Range<i64>) -> Result<Vec<i64>, StoreError> {
        self.numbers(
            "SELECT number FROM articles WHERE arrived >= ? AND arrived < ? ORDER BY arrived, number",
            [span.start, span.end],
        )
    }

    /// Whether more than `count` articles arrived since a time.
    pub(crate) fn has_more_than(&self, count: usize, since: i64) -> Result<bool, StoreError> {
        let sql = "SELECT number FROM articles WHERE arrived >= ? LIMIT 1 OFFSET ?";
        Ok(!self.numbers(sql, [since, i64::try_from(count)?])?.is_empty())
    }

    /// A number that grows whenever an article is added or changed.
    pub(crate) fn revision(&self) -> Result<u64, StoreError> {
        Ok(self.value("revision")?.unwrap_or(0))
    }

    pub(crate) fn note_change(&self) -> Result<(), StoreError> {
        self.set_value("revision", &(self.revision()? + 1))
    }

    pub(crate) fn placed(&self, number: i64) -> Result<Option<Placed>, StoreError> {
        let mut select =
            self.db.prepare_cached("SELECT story, event, topic FROM articles WHERE number = ?")?;
        let placed = |row: &rusqlite::Row<'_>| {
            Ok(Placed { story: row.get(0)?, event: row.get(1)?, topic: row.get(2)? })
        };
        Ok(select.query_row([number], placed).optional()?)
    }

    /// Stores an article as a story, event and topic of its own, and returns its number.
    pub(crate) fn insert(&self, record: &Record, now: Time) -> Result<i64, StoreError> {
        let number = self.next_number()?;
        self.run(
            "INSERT INTO articles (number, id, arrived, story, event, topic, feed, notes, profile, article, text)
            VALUES (?1, ?2, ?3, ?1, ?1, ?1, ?4, '', '', '', '')",
            params![number, record.article.id, now.timestamp(), record.feed.as_deref().unwrap_or_default()],
        )?;
        self.rewrite(number, record)?;
        Ok(number)
    }

    /// Replaces what an article says, and its notes. Its old terms stay in the index, whose hits are checked.
    pub(crate) fn rewrite(&self, number: i64, record: &Record) -> Result<(), StoreError> {
        let Article { title, text, published, .. } = &record.article;
        self.run(
            "UPDATE articles SET published = ?, notes = ?, profile = ?, article = ?, text = ?, fields = ? WHERE number = ?",
            params![
                published.map(Time::latest_timestamp),
                serde_json::to_string(&record.notes)?,
                serde_json::to_string(&record.profile)?,
                serde_json::to_string(&Article { text: String::new(), ..record.article.clone() })?,
                text,
                record.fields.as_str(),
                number,
            ],
        )?;
        let mut terms = String::new();
        for part in [title, text] {
            webmine_text::index_terms(part, |term| terms.extend([term, " "]));
        }
        self.run("INSERT INTO terms (rowid, words) VALUES (?, ?)", params![number, terms])
    }

    /// Keeps what an article says now as an earlier version, and marks it as corrected.
    pub(crate) fn keep_version(&self, number: i64, now: Time) -> Result<(), StoreError> {
        let values = [number, now.timestamp()];
        self.run("INSERT INTO versions SELECT number, ?2, article ->> 'title', text FROM articles WHERE number = ?1", values)?;
        self.run("UPDATE articles SET corrected = ?2 WHERE number = ?1", values)?;
        self.run(
            "DELETE FROM versions WHERE rowid = (SELECT rowid FROM versions WHERE article = ?1 ORDER BY rowid LIMIT 1 OFFSET 1)
                AND (SELECT count(*) FROM versions WHERE article = ?1) > ?2",
            [number, VERSIONS_KEPT],
        )
    }

    /// Replaces one field of an article's notes, such as `on_topics`.
    pub(crate) fn set_note(
        &self,
        number: i64,
        field: &str,
        value: &impl Serialize,
    ) -> Result<(), StoreError> {
        let update = "UPDATE articles SET notes = json_set(notes, ?, json(?)) WHERE number = ?";
        self.run(update, params![format!("$.{field}"), serde_json::to_string(value)?, number])
    }

    /// Moves one article.
    pub(crate) fn place(&self, number: i64, at: Placed) -> Result<(), StoreError> {
        if self.placed(number)? != Some(at) {
            self.run(
                "UPDATE articles SET story = ?, event = ?, topic = ? WHERE number = ?",
                [at.story, at.event, at.topic, number],
            )?;
        }
        Ok(())
    }

    /// Moves a whole story: into another, or with the same `into.story` to another event.
    pub(crate) fn merge(&self, story: i64, into: Placed) -> Result<(), StoreError> {
        let update = "UPDATE articles SET story = ?, event = ?, topic = ? WHERE story = ?";
        self.run(update, [into.story, into.event, into.topic, story])
    }

    /// Moves a story that no rule has seen yet. The move is not logged, so what was told of its old event does not
    /// carry over to the new one.
    pub(crate) fn move_untold(&self, into: Placed) -> Result<(), StoreError> {
        let last_move: i64 =
            self.db.query_row("SELECT coalesce(max(rowid), 0) FROM moves", [], |row| row.get(0))?;
        self.merge(into.story, into)?;
        self.run("DELETE FROM moves WHERE rowid > ?", [last_move])
    }

    /// Moves a whole event: into another, or with the same `event` to another topic.
    pub(crate) fn move_event(&self, old: i64, event: i64, topic: i64) -> Result<(), StoreError> {
        self.run("UPDATE articles SET event = ?, topic = ? WHERE event = ?", [event, topic, old])
    }

    /// The events of a topic's latest articles, up to `count` of them.
    pub(crate) fn events_of(&self, topic: i64, count: usize) -> Result<Vec<i64>, StoreError> {
        let sql = "SELECT DISTINCT event FROM articles WHERE topic = ? ORDER BY number DESC LIMIT ?";
        self.numbers(sql, [topic, i64::try_from(count)?])
    }

    /// Indexes an article under the keys by which its reprints and its event find it.
    pub(crate) fn index_keys(&self, number: i64, keys: &[String]) -> Result<(), StoreError> {
        self.run("INSERT INTO keys (rowid, words) VALUES (?, ?)", params![number, keys.join(" ")])
    }

    /// The last `count` articles that were indexed under a key.
    pub(crate) fn postings(&self, key: &str, count: usize) -> Result<Vec<i64>, StoreError> {
        self.numbers(
            "SELECT rowid FROM keys WHERE keys MATCH ? ORDER BY rowid DESC LIMIT ?",
            params![key, i64::try_from(count)?],
        )
    }

    /// The last `count` articles of the event that an article is in.
    pub(crate) fn in_same_event(&self, number: i64, count: usize) -> Result<Vec<i64>, StoreError> {
        let sql = "SELECT number FROM articles WHERE event = (SELECT event FROM articles WHERE number = ?)
            ORDER BY number DESC LIMIT ?";
        self.numbers(sql, [number, i64::try_from(count)?])
    }
}
