//! The messages that were raised, and how far each has come.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use webmine_core::Time;

use super::{Store, StoreError};
use crate::Error;
use crate::report::Delivery;

/// After this many failed attempts a message goes behind the others, in case it is what makes the receiver fail.
const ATTEMPTS_BEFORE_YIELDING: i64 = 3;

/// What a message's body is. The store holds these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum MessageKind {
    Alert,
    Note,
}

/// A message that is due.
pub(crate) struct DueMessage {
    pub number: i64,
    pub id: String,
    pub route: String,
    /// It is not to be folded with others.
    pub is_alone: bool,
}

/// A message of some kind, and how far it has come.
pub(crate) struct Sent<T> {
    pub body: T,
    pub delivery: Delivery,
    pub reason: Option<String>,
}

impl Store {
    /// Queues refused alerts again: those with these ids, or with none given, all. A running `watch` sends them
    /// at its next poll. Returns how many there are.
    ///
    /// # Errors
    /// If the store cannot be written to.
    pub fn resend(&self, ids: &[String]) -> Result<usize, Error> {
        let update = "UPDATE outbox SET status = 'pending', tries = 0, due = 0, reason = NULL
            WHERE status = 'refused' AND (?1 = '[]' OR id IN (SELECT value FROM json_each(?1)))";
        self.count_changes(update, [serde_json::to_string(ids)?]).map_err(|cause| self.error(cause))
    }

    /// Stores a message of a `kind`, to be sent by a `route` from a time, or with none only to be printed.
    /// Returns whether its id is new; otherwise nothing changes.
    pub(crate) fn queue_message(
        &self,
        id: &str,
        kind: MessageKind,
        body: &impl Serialize,
        route: &str,
        due: Option<Time>,
        now: Time,
    ) -> Result<bool, StoreError> {
        let status = if due.is_some() { Delivery::Pending } else { Delivery::Printed };
        let due = due.map_or(0, Time::timestamp);
        let body = serde_json::to_string(body)?;
        let added = self.count_changes(
            "INSERT OR IGNORE INTO outbox (id, route, raised, kind, body, status, due) VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![id, route, now.timestamp(), kind.as_ref(), body, status.to_string(), due],
        )?;
        Ok(added > 0)
    }

    /// The messages of a kind that are not yet printed, with their numbers.
    pub(crate) fn unprinted<T: DeserializeOwned>(
        &self,
        kind: MessageKind,
    ) -> Result<Vec<(i64, T)>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT number, body FROM outbox WHERE NOT printed AND kind = ? ORDER BY number",
        )?;
        select
            .query_and_then([kind.as_ref()], |row| {
                Ok((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?)?))
            })?
            .collect()
    }

    pub(crate) fn set_printed(&self, kind: MessageKind, up_to: i64) -> Result<(), StoreError> {
        self.run(
            "UPDATE outbox SET printed = 1 WHERE NOT printed AND kind = ? AND number <= ?",
            params![kind.as_ref(), up_to],
        )
    }

    pub(crate) fn due_messages(&self, now: Time) -> Result<Vec<DueMessage>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT number, id, route, alone FROM outbox WHERE status = 'pending' AND due <= ? ORDER BY tries / ?, number",
        )?;
        let due = |row: &rusqlite::Row<'_>| {
            Ok(DueMessage { number: row.get(0)?, id: row.get(1)?, route: row.get(2)?, is_alone: row.get(3)? })
        };
        Ok(select.query_map([now.timestamp(), ATTEMPTS_BEFORE_YIELDING], due)?.collect::<Result<_, _>>()?)
    }

    /// A message's kind and its JSON.
    pub(crate) fn message(&self, number: i64) -> Result<(MessageKind, String), StoreError> {
        let mut select = self.db.prepare_cached("SELECT kind, body FROM outbox WHERE number = ?")?;
        let (kind, json): (String, String) = select.query_row([number], |row| row.try_into())?;
        Ok((kind.parse()?, json))
    }

    /// Records the outcome of an attempt.
    pub(crate) fn set_delivery(
        &self,
        number: i64,
        status: Delivery,
        reason: Option<&str>,
    ) -> Result<(), StoreError> {
        let update = "UPDATE outbox SET status = ?, reason = ?, tries = tries + 1 WHERE number = ?";
        self.run(update, params![status.to_string(), reason, number])
    }

    pub(crate) fn set_alone(&self, number: i64) -> Result<(), StoreError> {
        self.run("UPDATE outbox SET alone = 1 WHERE number = ?", [number])
    }

    /// The messages of a kind that are pending or were raised since a time, oldest first.
    pub(crate) fn messages<T: DeserializeOwned>(
        &self,
        kind: MessageKind,
        since: i64,
    ) -> Result<Vec<Sent<T>>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT body, status, reason FROM outbox WHERE kind = ? AND (status = 'pending' OR raised >= ?) ORDER BY number",
        )?;
        let sent = |row: &rusqlite::Row<'_>| {
            let body = serde_json::from_str(row.get_ref(0)?.as_str()?)?;
            Ok(Sent { body, delivery: row.get_ref(1)?.as_str()?.parse()?, reason: row.get(2)? })
        };
        select.query_and_then(params![kind.as_ref(), since], sent)?.collect()
    }

    /// A text that changes whenever a message is added or its status changes.
    pub(crate) fn outbox_summary(&self) -> Result<Option<String>, StoreError> {
        let sql = "SELECT group_concat(status || total) FROM (SELECT status, sum(number) AS total FROM outbox GROUP BY status)";
        Ok(self.db.query_row(sql, [], |row| row.get(0))?)
    }
}
