//! What is known of each feed, and which article each of its entries became.

use rusqlite::{OptionalExtension, params};
use webmine_core::Time;
use webmine_rss::State;

use super::{Store, StoreError, optional_instant};
use crate::report::FeedHealth;

impl Store {
    /// A feed's own state, once it has been polled.
    pub(crate) fn feed_state(&self, feed: &str) -> Result<Option<State>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT state FROM feed_states WHERE name = ?")?;
        let bytes: Option<Vec<u8>> = select.query_row([feed], |row| row.get(0)).optional()?;
        match bytes {
            Some(bytes) => Ok(Some(State::from_bytes(&bytes)?)),
            None => Ok(None),
        }
    }

    /// The state of all feeds as version 1 left it.
    pub(crate) fn shared_state(&self) -> Result<State, StoreError> {
        match self.bytes("feeds")? {
            Some(bytes) => Ok(State::from_bytes(&bytes)?),
            None => Ok(State::default()),
        }
    }

    pub(crate) fn set_feed_state(&self, feed: &str, state: &State) -> Result<(), StoreError> {
        let upsert =
            "INSERT INTO feed_states VALUES (?1, ?2) ON CONFLICT DO UPDATE SET state = ?2 WHERE state <> ?2";
        self.run(upsert, params![feed, state.to_bytes()?])
    }

    /// Notes that a feed was asked: how many `entries` it has brought if it answered, and what went wrong.
    pub(crate) fn set_health(
        &self,
        feed: &str,
        entries: Option<u64>,
        error: Option<String>,
        now: Time,
    ) -> Result<(), StoreError> {
        let answered = entries.is_some().then_some(now.timestamp());
        let entries = entries.map(i64::try_from).transpose()?;
        self.run(
            "INSERT INTO feeds VALUES (?1, ?2, ?3, coalesce(?4, 0), ?5) ON CONFLICT DO UPDATE
            SET answered = coalesce(?2, answered), checked = ?3, entries = coalesce(?4, entries), error = ?5",
            params![feed, answered, now.timestamp(), entries, error],
        )
    }

    pub(crate) fn health(&self, feed: &str) -> Result<FeedHealth, StoreError> {
        let mut select =
            self.db.prepare_cached("SELECT answered, checked, entries, error FROM feeds WHERE name = ?")?;
        let mut health = FeedHealth { url: feed.to_owned(), ..FeedHealth::default() };
        if let Some(row) = select.query([feed])?.next()? {
            health.last_success = optional_instant(row.get("answered")?)?;
            health.checked = optional_instant(row.get("checked")?)?;
            health.entries = row.get::<_, i64>("entries")?.try_into()?;
            health.error = row.get("error")?;
        }
        Ok(health)
    }

    /// The article that an entry became.
    pub(crate) fn article_of_entry(&self, key: u64) -> Result<Option<i64>, StoreError> {
        Ok(self.numbers("SELECT article FROM entries WHERE key = ?", [key.cast_signed()])?.pop())
    }

    pub(crate) fn is_entry_of(&self, article: i64, feed: &str) -> Result<bool, StoreError> {
        let mut select = self.db.prepare_cached("SELECT 1 FROM entries WHERE article = ? AND feed = ?")?;
        Ok(select.exists(params![article, feed])?)
    }

    pub(crate) fn set_entry(&self, key: u64, feed: &str, article: i64) -> Result<(), StoreError> {
        self.run("REPLACE INTO entries VALUES (?, ?, ?)", params![key.cast_signed(), feed, article])
    }
}
