//! What is known of each feed, and which article each of its entries became.

use rusqlite::{OptionalExtension, params};
use webmine_core::Time;
use webmine_rss::State;

use super::{Fault, Store, instant};
use crate::report::FeedHealth;

impl Store {
    /// A feed's own state, once it has been polled.
    pub(crate) fn feed_state(&self, feed: &str) -> Result<Option<State>, Fault> {
        let mut select = self.db.prepare_cached("SELECT state FROM feed_states WHERE name = ?")?;
        let bytes: Option<Vec<u8>> = select.query_row([feed], |row| row.get(0)).optional()?;
        Ok(bytes.map(|bytes| State::from_bytes(&bytes)).transpose()?)
    }

    /// The state of all feeds as version 1 left it.
    pub(crate) fn shared_state(&self) -> Result<State, Fault> {
        Ok(self.bytes("feeds")?.map(|bytes| State::from_bytes(&bytes)).transpose()?.unwrap_or_default())
    }

    pub(crate) fn set_feed_state(&self, feed: &str, state: &State) -> Result<(), Fault> {
        let upsert =
            "INSERT INTO feed_states VALUES (?1, ?2) ON CONFLICT DO UPDATE SET state = ?2 WHERE state <> ?2";
        self.run(upsert, params![feed, state.to_bytes()?]).map(drop)
    }

    /// Notes that a feed was asked: how many `entries` it has brought if it answered, and what went wrong.
    pub(crate) fn set_health(
        &self,
        feed: &str,
        entries: Option<u64>,
        error: Option<String>,
        now: Time,
    ) -> Result<(), Fault> {
        self.run(
            "INSERT INTO feeds VALUES (?1, ?2, ?3, coalesce(?4, 0), ?5) ON CONFLICT DO UPDATE
            SET answered = coalesce(?2, answered), checked = ?3, entries = coalesce(?4, entries), error = ?5",
            params![
                feed,
                entries.map(|_| now.timestamp()),
                now.timestamp(),
                entries.map(i64::try_from).transpose()?,
                error
            ],
        )
        .map(drop)
    }

    pub(crate) fn health(&self, feed: &str) -> Result<FeedHealth, Fault> {
        let mut select =
            self.db.prepare_cached("SELECT answered, checked, entries, error FROM feeds WHERE name = ?")?;
        let mut health = FeedHealth { url: feed.to_owned(), ..FeedHealth::default() };
        if let Some(row) = select.query([feed])?.next()? {
            let time = |column| row.get::<_, Option<i64>>(column)?.map(instant).transpose();
            (health.last_success, health.checked) = (time(0)?, time(1)?);
            (health.entries, health.error) = (row.get::<_, i64>(2)?.try_into()?, row.get(3)?);
        }
        Ok(health)
    }

    /// The article that an entry became.
    pub(crate) fn article_of_entry(&self, key: u64) -> Result<Option<i64>, Fault> {
        Ok(self.numbers("SELECT article FROM entries WHERE key = ?", [key.cast_signed()])?.pop())
    }

    pub(crate) fn is_entry_of(&self, article: i64, feed: &str) -> Result<bool, Fault> {
        Ok(!self
            .numbers("SELECT key FROM entries WHERE article = ? AND feed = ?", params![article, feed])?
            .is_empty())
    }

    pub(crate) fn set_entry(&self, key: u64, feed: &str, article: i64) -> Result<(), Fault> {
        self.run("REPLACE INTO entries VALUES (?, ?, ?)", params![key.cast_signed(), feed, article]).map(drop)
    }
}
