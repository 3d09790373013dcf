//! The SQLite database that `watch` fills, and searching it.

mod articles;
mod columns;
mod feeds;
mod opening;
mod outbox;
mod pages;
mod rules;
mod schema;
mod scrub;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use webmine_core::time::Offset;
use webmine_core::{Article, Time, Zone};
use webmine_source::Row;
use webmine_text::{Query, Required};

pub(crate) use self::articles::Placed;
pub(crate) use self::outbox::{DueMessage, MessageKind};
pub(crate) use self::pages::QueuedPage;
pub(crate) use self::rules::{EventMove, RuleIdentity};
use crate::{Error, Record, Standing};

/// How many whole articles are read at a time by work that goes through a window.
pub(crate) const ARTICLES_AT_ONCE: usize = 1000;

/// What SQLite or a stored value failed with. [`Store::error`] adds the store's path.
pub(crate) type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// The articles and alerts that `watch` has gathered. It can be read while `watch` runs.
#[derive(Debug)]
pub struct Store {
    db: Connection,
    path: PathBuf,
    /// What is wrong with each row that could not be read, by its number.
    damage: RefCell<BTreeMap<i64, String>>,
    /// The folder of the copy that is read in place of a store which cannot be written to.
    _copy: Option<tempfile::TempDir>,
}

/// An article in a [`Store`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Stored {
    /// The article and its notes.
    pub record: Record,
    /// When it was stored.
    pub arrived: Time,
    /// When its outlet last changed it.
    pub corrected: Option<Time>,
    /// What it said before, the oldest first.
    pub earlier: Vec<Version>,
    /// The id of the first article of its reprint group.
    pub group: String,
    /// The id of the article with which its event was first seen. It stays when an earlier one arrives.
    pub event: String,
    /// The same for its topic.
    pub topic: String,
    pub(crate) number: i64,
    pub(crate) placed: Placed,
}

/// What an article said before it was corrected.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// When the next version was seen.
    pub replaced: Time,
    /// Its headline.
    pub title: String,
    /// Its body.
    pub text: String,
}

/// Whether articles are read with their texts and earlier versions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Texts {
    With,
    Without,
}

impl Stored {
    /// When it was published, or failing that when it was stored.
    pub(crate) fn time(&self) -> Time {
        self.record.article.published.unwrap_or(self.arrived)
    }

    /// Its group, event and topic.
    pub fn standing(&self) -> Standing<'_> {
        Standing { group: &self.group, event: &self.event, topic: &self.topic }
    }

    /// The row that `analyze` would write, with `arrived`, `corrected` and `earlier`.
    pub fn row(&self) -> Row {
        let mut row = self.record.row(Some(self.standing()));
        row.set("arrived", &self.arrived);
        row.set("corrected", &self.corrected);
        row.set("earlier", &self.earlier);
        row
    }
}

impl Store {
    pub(crate) fn error(&self, cause: StoreError) -> Error {
        Error::Store { path: self.path.clone(), cause }
    }

    /// Hands `each` the articles that match, or with no query all, the last to arrive first, until it
    /// returns `false`. However long `each` takes, it does not hold up `watch`.
    ///
    /// # Errors
    /// If the store cannot be read. Damaged rows are passed over, and named at the end in [`Error::Damaged`].
    pub fn search(&self, query: Option<&Query>, mut each: impl FnMut(Stored) -> bool) -> Result<(), Error> {
        for number in self.candidates(query).map_err(|cause| self.error(cause))?.into_iter().rev() {
            let Some(stored) = self.article(number).map_err(|cause| self.error(cause))? else { continue };
            let Article { title, text, .. } = &stored.record.article;
            if query.is_none_or(|query| query.matches(title, text)) && !each(stored) {
                break;
            }
        }
        self.take_damage().map_or(Ok(()), Err)
    }

    /// The numbers, in order, of the articles that have the terms which a query requires.
    fn candidates(&self, query: Option<&Query>) -> Result<Vec<i64>, StoreError> {
        match query.and_then(|query| full_text_query(&query.required())) {
            Some(terms) => {
                self.numbers("SELECT DISTINCT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid", [terms])
            }
            // Counting, unlike a scan, gets past a damaged page of the file.
            None => Ok((1..self.next_number()?).collect()),
        }
    }

    /// The rows that could not be read since the last call.
    pub(crate) fn take_damage(&self) -> Option<Error> {
        let rows: Vec<_> = self.damage.take().into_iter().collect();
        (!rows.is_empty()).then(|| Error::Damaged { path: self.path.clone(), rows })
    }

    /// The article of a number, unless there is none or it is damaged.
    pub(crate) fn article(&self, number: i64) -> Result<Option<Stored>, StoreError> {
        match self.select(Texts::With, "WHERE number = ?", [number]) {
            Err(cause) if sqlite_code(&cause) == Some(ErrorCode::DatabaseCorrupt) => {
                self.damage.borrow_mut().insert(number, cause.to_string());
                Ok(None)
            }
            found => Ok(found?.pop()),
        }
    }

    /// The articles of these numbers, without those that are missing or damaged.
    pub(crate) fn articles(&self, numbers: impl IntoIterator<Item = i64>) -> Result<Vec<Stored>, StoreError> {
        let mut articles = Vec::new();
        for number in numbers {
            articles.extend(self.article(number)?);
        }
        Ok(articles)
    }

    /// The articles that arrived since a time, oldest first and without their texts.
    pub(crate) fn window(&self, since: i64) -> Result<Vec<Stored>, StoreError> {
        self.select(Texts::Without, "WHERE arrived >= ? ORDER BY arrived, number", [since])
    }

    /// The last `count` articles to arrive since a time, in order, but for those that wait to be placed.
    pub(crate) fn recent(&self, since: i64, count: usize, texts: Texts) -> Result<Vec<Stored>, StoreError> {
        let clauses = "WHERE arrived >= ? AND number NOT IN (SELECT article FROM unplaced)
            ORDER BY arrived DESC, number DESC LIMIT ?";
        let mut articles = self.select(texts, clauses, [since, i64::try_from(count)?])?;
        articles.reverse();
        Ok(articles)
    }

    /// An event's articles that arrived or were corrected since a time.
    pub(crate) fn event(&self, event: i64, since: i64) -> Result<Vec<Stored>, StoreError> {
        self.select(
            Texts::With,
            "WHERE event = ?1 AND (+arrived >= ?2 OR corrected >= ?2) ORDER BY number",
            [event, since],
        )
    }

    /// The last `count` articles of a topic, without their texts.
    pub(crate) fn topic(&self, topic: i64, count: usize) -> Result<Vec<Stored>, StoreError> {
        self.select(
            Texts::Without,
            "WHERE topic = ? ORDER BY number DESC LIMIT ?",
            [topic, i64::try_from(count)?],
        )
    }

    fn select(&self, texts: Texts, clauses: &str, values: impl Params) -> Result<Vec<Stored>, StoreError> {
        let mut statement =
            self.db.prepare_cached(&format!("{} {clauses}", columns::select(texts == Texts::With)))?;
        let mut rows = statement.query(values)?;
        let mut articles = Vec::new();
        while let Some(row) = rows.next()? {
            match read_article(row) {
                Ok(mut stored) => {
                    if stored.corrected.is_some() && texts == Texts::With {
                        stored.earlier = self.versions(stored.number)?;
                    }
                    articles.push(stored);
                }
                Err(cause) => {
                    self.damage.borrow_mut().insert(row.get(columns::NUMBER)?, cause.to_string());
                }
            }
        }
        Ok(articles)
    }

    fn versions(&self, number: i64) -> Result<Vec<Version>, StoreError> {
        let mut select = self
            .db
            .prepare_cached("SELECT replaced, title, text FROM versions WHERE article = ? ORDER BY rowid")?;
        let version = |row: &rusqlite::Row<'_>| {
            Ok(Version { replaced: instant(row.get(0)?)?, title: row.get(1)?, text: row.get(2)? })
        };
        select.query_and_then([number], version)?.collect()
    }

    fn numbers(&self, sql: &str, values: impl Params) -> Result<Vec<i64>, StoreError> {
        Ok(self.db.prepare_cached(sql)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn run(&self, sql: &str, values: impl Params) -> Result<(), StoreError> {
        self.count_changes(sql, values)?;
        Ok(())
    }

    /// Runs a statement, and returns how many rows it changed.
    fn count_changes(&self, sql: &str, values: impl Params) -> Result<usize, StoreError> {
        Ok(self.db.prepare_cached(sql)?.execute(values)?)
    }

    /// Makes all of `change`'s writes or none.
    pub(crate) fn atomically<T>(
        &self,
        change: impl FnOnce() -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.db, rusqlite::TransactionBehavior::Immediate)?;
        let result = change()?;
        transaction.commit()?;
        Ok(result)
    }

    /// A small value that is kept under a name.
    pub(crate) fn value<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, StoreError> {
        Ok(self.bytes(name)?.map(|json| serde_json::from_slice(&json)).transpose()?)
    }

    pub(crate) fn set_value(&self, name: &str, value: &impl Serialize) -> Result<(), StoreError> {
        self.run("REPLACE INTO state VALUES (?, ?)", params![name, serde_json::to_vec(value)?])
    }

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT value FROM state WHERE name = ?")?;
        Ok(select.query_row([name], |row| row.get(0)).optional()?)
    }
}

/// Reads a row of [`columns::select`].
fn read_article(row: &rusqlite::Row<'_>) -> Result<Stored, StoreError> {
    let json = |column| Ok::<_, StoreError>(row.get_ref(column)?.as_str()?);
    let mut article: Article = serde_json::from_str(json(columns::ARTICLE)?)?;
    article.text = row.get(columns::TEXT)?;
    // JSON loses a bare date's zone, which the stored instant gives back.
    if let Some(time) = article.published
        && let Some(instant) = row.get::<_, Option<i64>>(columns::PUBLISHED)?
    {
        let offset = Offset::from_seconds(i32::try_from(time.timestamp().saturating_sub(instant))?)?;
        article.published = Some(time.in_zone(Zone::fixed(offset)));
    }
    Ok(Stored {
        record: Record {
            article,
            feed: row.get(columns::FEED)?,
            notes: serde_json::from_str(json(columns::NOTES)?)?,
            profile: serde_json::from_str(json(columns::PROFILE)?)?,
            fields: Row::parse(json(columns::FIELDS)?)?,
        },
        arrived: instant(row.get(columns::ARRIVED)?)?,
        corrected: optional_instant(row.get(columns::CORRECTED)?)?,
        earlier: Vec::new(),
        group: row.get(columns::GROUP_ID)?,
        event: row.get(columns::EVENT_ID)?,
        topic: row.get(columns::TOPIC_ID)?,
        number: row.get(columns::NUMBER)?,
        placed: Placed {
            story: row.get(columns::STORY)?,
            event: row.get(columns::EVENT)?,
            topic: row.get(columns::TOPIC)?,
        },
    })
}

fn instant(seconds: i64) -> Result<Time, StoreError> {
    Ok(Time::from_timestamp(seconds, Offset::UTC).ok_or("a stored time is out of range")?)
}

fn optional_instant(seconds: Option<i64>) -> Result<Option<Time>, StoreError> {
    seconds.map(instant).transpose()
}

fn sqlite_code(cause: &StoreError) -> Option<ErrorCode> {
    cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

/// FTS5 does not split Chinese, so it indexes our own terms, which are alphanumeric.
fn full_text_query(required: &Required) -> Option<String> {
    let join = |parts: &[Required], operator| {
        let parts: Vec<_> = parts.iter().map(full_text_query).collect::<Option<_>>()?;
        Some(format!("({})", parts.join(operator)))
    };
    match required {
        Required::Nothing => None,
        Required::Term(term) => Some(format!("\"{}\"", term.replace('"', "\"\""))),
        Required::All(parts) => join(parts, " AND "),
        Required::Any(parts) => join(parts, " OR "),
    }
}
