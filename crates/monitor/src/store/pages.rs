//! The pages that are still to be read, and the articles that wait for theirs.

use rusqlite::params;
use webmine_core::Time;
use webmine_rss::Teaser;

use super::{Store, StoreError};

/// An entry whose page is still to be read.
#[derive(Debug)]
pub(crate) struct QueuedPage {
    pub number: i64,
    pub feed: String,
    pub queued: i64,
    pub failures: u32,
    pub teaser: Teaser,
}

impl Store {
    /// Queues an entry's page, in place of that of an earlier version. An `urgent` one is read first.
    pub(crate) fn queue_page(
        &self,
        teaser: &Teaser,
        feed: &str,
        host: &str,
        urgent: bool,
        now: Time,
    ) -> Result<(), StoreError> {
        let (key, published) = (teaser.key.cast_signed(), teaser.article.published.map(Time::timestamp));
        self.run(
            "REPLACE INTO pages VALUES (NULL, ?1, ?2, ?3, ?4, ?4, 0, ?5, ?6, ?7)",
            params![key, feed, host, now.timestamp(), urgent, published, serde_json::to_string(teaser)?],
        )
    }

    pub(crate) fn hosts_with_pages(&self) -> Result<Vec<String>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT DISTINCT host FROM pages")?;
        Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Up to `count` of a host's pages that are due and `wanted`: those that failed least, the urgent and the
    /// newest first. `wanted` is given a page's number and its feed.
    pub(crate) fn due_pages(
        &self,
        host: &str,
        now: Time,
        count: usize,
        wanted: impl Fn(i64, &str) -> bool,
    ) -> Result<Vec<QueuedPage>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT number, feed, queued, failures, teaser FROM pages WHERE host = ? AND due <= ?
            ORDER BY failures, urgent DESC, published DESC, number DESC",
        )?;
        let mut rows = select.query(params![host, now.timestamp()])?;
        let mut pages = Vec::new();
        while pages.len() < count
            && let Some(row) = rows.next()?
        {
            let (number, feed): (i64, String) = (row.get("number")?, row.get("feed")?);
            if wanted(number, &feed) {
                pages.push(QueuedPage {
                    number,
                    feed,
                    queued: row.get("queued")?,
                    failures: row.get("failures")?,
                    teaser: serde_json::from_str(row.get_ref("teaser")?.as_str()?)?,
                });
            }
        }
        Ok(pages)
    }

    /// Counts a failure, and says when to ask again. Returns whether the page was still queued.
    pub(crate) fn postpone_page(&self, number: i64, due: i64) -> Result<bool, StoreError> {
        Ok(self.count_changes(
            "UPDATE pages SET failures = failures + 1, due = ? WHERE number = ?",
            [due, number],
        )? > 0)
    }

    /// Returns whether the page was still queued.
    pub(crate) fn dequeue_page(&self, number: i64) -> Result<bool, StoreError> {
        Ok(self.count_changes("DELETE FROM pages WHERE number = ?", [number])? > 0)
    }

    /// Notes that an article is stored, but is placed and raises alerts only when its page has been tried.
    pub(crate) fn set_unplaced(&self, article: i64, now: Time) -> Result<(), StoreError> {
        self.run("INSERT INTO unplaced VALUES (?, ?)", [article, now.timestamp()])
    }

    /// Returns whether the article was unplaced.
    pub(crate) fn take_unplaced(&self, article: i64) -> Result<bool, StoreError> {
        Ok(self.count_changes("DELETE FROM unplaced WHERE article = ?", [article])? > 0)
    }

    /// The articles that have been unplaced since a time or longer.
    pub(crate) fn unplaced(&self, since: i64) -> Result<Vec<i64>, StoreError> {
        self.numbers("SELECT article FROM unplaced WHERE since <= ?", [since])
    }
}
