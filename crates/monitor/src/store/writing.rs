//! What `watch` does to the store.

use std::fs::File;
use std::path::Path;

use foldhash::HashSet;
use rusqlite::{OpenFlags, OptionalExtension, params};
use webmine_core::{Article, Time};
use webmine_rss::State;

use super::{Fault, Store, instant};
use crate::watch::Alert;
use crate::{Error, Record};

/// An article's story, event and topic, each the number of the article that founded it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placed {
    pub story: i64,
    pub event: i64,
    pub topic: i64,
}

/// An alert, the key of its rule, and whether it still waits for its webhook.
pub(crate) type Raised = (Alert, String, bool);

impl Store {
    /// Opens or creates the store for the one process that may write to it, which holds the returned lock.
    pub(crate) fn claim(path: &Path) -> Result<(Self, File), Error> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        }
        let store = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        let mut name = path.canonicalize().map_err(Error::file(path))?.into_os_string();
        name.push(".lock");
        let lock = File::create(&name).map_err(Error::file(name.as_ref()))?;
        Error::lock(&lock, path)?;
        // With a write-ahead log, readers never wait for a poll.
        let setup = store.db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
        setup.map_err(|cause| store.error(cause.into()))?;
        Ok((store, lock))
    }

    /// Makes all of `change`'s writes or none.
    pub(crate) fn atomically<T>(&self, change: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.db, rusqlite::TransactionBehavior::Immediate)?;
        let result = change()?;
        transaction.commit()?;
        Ok(result)
    }

    pub(crate) fn next_number(&self) -> Result<i64, Fault> {
        Ok(self.db.query_row("SELECT coalesce(max(number), 0) + 1 FROM articles", [], |row| row.get(0))?)
    }

    pub(crate) fn placed(&self, id: &str) -> Result<Option<Placed>, Fault> {
        let mut select = self.db.prepare_cached("SELECT story, event, topic FROM articles WHERE id = ?")?;
        Ok(select
            .query_row([id], |row| Ok(Placed { story: row.get(0)?, event: row.get(1)?, topic: row.get(2)? }))
            .optional()?)
    }

    /// The id to store an article under: its own, or `id#2` and so on where a link is used again under another
    /// title. `None` if it is stored already.
    pub(crate) fn free_id(&self, article: &Article) -> Result<Option<String>, Fault> {
        let mut select = self.db.prepare_cached("SELECT article ->> 'title' FROM articles WHERE id = ?")?;
        let (mut id, mut number) = (article.id.clone(), 1);
        while let Some(title) = select.query_row([&id], |row| row.get::<_, String>(0)).optional()? {
            if title == article.title {
                return Ok(None);
            }
            number += 1;
            id = format!("{}#{number}", article.id);
        }
        Ok(Some(id))
    }

    pub(crate) fn insert(&self, number: i64, record: Record, placed: Placed, now: Time) -> Result<(), Fault> {
        let Record { mut article, feed, notes, profile, .. } = record;
        let text = std::mem::take(&mut article.text);
        let Article { id, title, published, .. } = &article;
        let mut terms = String::new();
        for part in [title, &text] {
            webmine_text::index_terms(part, |term| terms.extend([term, " "]));
        }
        self.db.prepare_cached("INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(
            params![
                number,
                id,
                now.timestamp(),
                published.map(Time::timestamp),
                placed.story,
                placed.event,
                placed.topic,
                feed.unwrap_or_default(),
                serde_json::to_string(&notes)?,
                serde_json::to_string(&profile)?,
                serde_json::to_string(&article)?,
                text,
            ],
        )?;
        self.db
            .prepare_cached("INSERT INTO terms (rowid, words) VALUES (?, ?)")?
            .execute(params![number, terms])?;
        Ok(())
    }

    /// Moves a story that has turned out to be another.
    pub(crate) fn merge(&self, story: i64, into: Placed) -> Result<(), Fault> {
        let update = "UPDATE articles SET story = ?, event = ?, topic = ? WHERE story = ?";
        self.db.prepare_cached(update)?.execute([into.story, into.event, into.topic, story])?;
        Ok(())
    }

    pub(crate) fn feed_state(&self) -> Result<State, Fault> {
        let bytes = self
            .db
            .query_row("SELECT value FROM state WHERE name = 'feeds'", [], |row| row.get::<_, Vec<u8>>(0));
        Ok(bytes.optional()?.map(|bytes| State::from_bytes(&bytes)).transpose()?.unwrap_or_default())
    }

    pub(crate) fn set_feed_state(&self, state: &State) -> Result<(), Fault> {
        self.db.execute("REPLACE INTO state VALUES ('feeds', ?)", [state.to_bytes()?])?;
        Ok(())
    }

    pub(crate) fn set_answered(&self, feed: &str, now: Time) -> Result<(), Fault> {
        self.db
            .prepare_cached("REPLACE INTO feeds VALUES (?, ?)")?
            .execute(params![feed, now.timestamp()])?;
        Ok(())
    }

    pub(crate) fn answered(&self, feed: &str) -> Result<Option<Time>, Fault> {
        let time = self.db.query_row("SELECT answered FROM feeds WHERE name = ?", [feed], |row| row.get(0));
        time.optional()?.map(instant).transpose()
    }

    /// The articles that a rule has alerted on, and the present events of those.
    pub(crate) fn alerted(&self, rule: &str) -> Result<(HashSet<i64>, HashSet<i64>), Fault> {
        let mut select = self.db.prepare(
            "SELECT number, event FROM alerted JOIN articles ON number = alerted.article WHERE rule = ?",
        )?;
        let pairs = select.query_map([rule], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, i64>(1)?)))?;
        Ok(pairs.collect::<Result<_, _>>()?)
    }

    pub(crate) fn mark_alerted(
        &self,
        rule: &str,
        articles: impl IntoIterator<Item = i64>,
    ) -> Result<(), Fault> {
        let mut insert = self.db.prepare_cached("INSERT OR IGNORE INTO alerted VALUES (?, ?)")?;
        Ok(articles.into_iter().try_for_each(|article| insert.execute(params![rule, article]).map(drop))?)
    }

    pub(crate) fn raise(&self, alert: &Alert, rule: &str, pending: bool) -> Result<(), Fault> {
        let values = params![alert.id, rule, alert.time.timestamp(), serde_json::to_string(alert)?, pending];
        self.db.execute("INSERT INTO alerts VALUES (?, ?, ?, ?, ?)", values)?;
        Ok(())
    }

    pub(crate) fn set_delivered(&self, id: &str) -> Result<(), Fault> {
        self.db.execute("UPDATE alerts SET pending = 0 WHERE id = ?", [id])?;
        Ok(())
    }

    /// The alerts that are pending or were raised since a time, oldest first.
    pub(crate) fn alerts(&self, since: i64) -> Result<Vec<Raised>, Fault> {
        let mut select = self
            .db
            .prepare("SELECT alert, rule, pending FROM alerts WHERE pending OR raised >= ? ORDER BY rowid")?;
        let alert = |row: &rusqlite::Row<'_>| {
            Ok((serde_json::from_str(row.get_ref(0)?.as_str()?)?, row.get(1)?, row.get(2)?))
        };
        select.query_and_then([since], alert)?.collect()
    }
}
