//! The alert rules that a store has known, and what each has told.

use foldhash::HashSet;
use rusqlite::{OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, StoreError};

/// What a rule is recognised by after the configuration was edited.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RuleIdentity {
    /// Names the rule in the store for good.
    pub id: String,
    /// What told it from the other rules of its configuration.
    pub key: String,
    pub name: Option<String>,
    /// Empty for any topic; `None` where version 1 did not say.
    pub topic: Option<String>,
    pub burst: bool,
    /// A digest of its webhook, or empty for none; `None` where version 1 did not say.
    pub destination: Option<String>,
}

/// Articles have moved from one event to another.
pub(crate) struct EventMove {
    pub from: i64,
    pub to: i64,
}

impl Store {
    /// Every rule that the store has known, the last to be in use first.
    pub(crate) fn rules(&self) -> Result<Vec<RuleIdentity>, StoreError> {
        let mut select = self
            .db
            .prepare("SELECT id, key, name, topic, burst, destination FROM rules ORDER BY rowid DESC")?;
        let rule = |row: &rusqlite::Row<'_>| {
            Ok(RuleIdentity {
                id: row.get(0)?,
                key: row.get(1)?,
                name: row.get(2)?,
                topic: row.get(3)?,
                burst: row.get(4)?,
                destination: row.get(5)?,
            })
        };
        Ok(select.query_map([], rule)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn set_rule(&self, rule: &RuleIdentity) -> Result<(), StoreError> {
        let RuleIdentity { id, key, name, topic, burst, destination } = rule;
        // Version 1 counted an alert with no webhook as delivered.
        self.run(
            "UPDATE outbox SET status = 'printed' WHERE ?2 = '' AND status = 'delivered'
                AND route = (SELECT id FROM rules WHERE id = ?1 AND destination IS NULL)",
            params![id, destination],
        )?;
        self.run(
            "REPLACE INTO rules VALUES (?, ?, ?, ?, ?, ?)",
            params![id, key, name, topic, burst, destination],
        )
    }

    /// The record of what a rule has told of an event.
    pub(crate) fn told<T: DeserializeOwned>(&self, rule: &str, event: i64) -> Result<Option<T>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT told FROM told WHERE rule = ? AND event = ?")?;
        let json: Option<String> = select.query_row(params![rule, event], |row| row.get(0)).optional()?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    pub(crate) fn set_told(&self, rule: &str, event: i64, told: &impl Serialize) -> Result<(), StoreError> {
        self.run("REPLACE INTO told VALUES (?, ?, ?)", params![rule, event, serde_json::to_string(told)?])
    }

    /// The moves since the last call, in order.
    pub(crate) fn take_moves(&self) -> Result<Vec<EventMove>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT old_event, new_event FROM moves ORDER BY rowid")?;
        let moves = select
            .query_map([], |row| Ok(EventMove { from: row.get(0)?, to: row.get(1)? }))?
            .collect::<Result<_, _>>()?;
        self.run("DELETE FROM moves", [])?;
        Ok(moves)
    }

    /// The articles that a burst rule, or a rule under version 1, has alerted on.
    pub(crate) fn alerted(&self, rule: &str) -> Result<HashSet<i64>, StoreError> {
        self.number_set("SELECT article FROM alerted WHERE rule = ?", [rule])
    }

    /// Those of them that are in an event.
    pub(crate) fn alerted_in(&self, rule: &str, event: i64) -> Result<HashSet<i64>, StoreError> {
        let sql = "SELECT number FROM articles CROSS JOIN alerted ON rule = ? AND alerted.article = number WHERE event = ?";
        self.number_set(sql, params![rule, event])
    }

    pub(crate) fn mark_alerted(
        &self,
        rule: &str,
        articles: impl IntoIterator<Item = i64>,
    ) -> Result<(), StoreError> {
        for article in articles {
            self.run("INSERT OR IGNORE INTO alerted VALUES (?, ?)", params![rule, article])?;
        }
        Ok(())
    }

    fn number_set(&self, sql: &str, values: impl Params) -> Result<HashSet<i64>, StoreError> {
        Ok(self.numbers(sql, values)?.into_iter().collect())
    }
}
