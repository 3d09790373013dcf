//! The SQLite database that `watch` fills, and searching it.

mod articles;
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

use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use webmine_core::time::Offset;
use webmine_core::{Article, Time, Zone};
use webmine_source::Row;
use webmine_text::{Query, Required};

pub(crate) use self::articles::Placed;
pub(crate) use self::outbox::Waiting;
pub(crate) use self::pages::QueuedPage;
pub(crate) use self::rules::RuleIdentity;
use crate::{Error, Record, Standing};

/// Any failure below the store, before it gets the store's name.
pub(crate) type Fault = Box<dyn std::error::Error + Send + Sync>;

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
    pub(crate) fn error(&self, cause: Fault) -> Error {
        Error::Store { path: self.path.clone(), cause }
    }

    /// Hands `each` the articles that match, or with no query all, the last to arrive first, until it
    /// returns `false`. However long `each` takes, it does not hold up `watch`.
    ///
    /// # Errors
    /// If the store cannot be read. Damaged rows are passed over, and named at the end in [`Error::Damaged`].
    pub fn search(&self, query: Option<&Query>, mut each: impl FnMut(Stored) -> bool) -> Result<(), Error> {
        let numbers: Result<Vec<i64>, _> = match query.and_then(|query| full_text_query(&query.required())) {
            Some(terms) => {
                self.numbers("SELECT DISTINCT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid", [terms])
            }
            // Counting, unlike a scan, gets past a damaged page of the file.
            None => self.next_number().map(|next| (1..next).collect()),
        };
        for number in numbers.map_err(|cause| self.error(cause))?.into_iter().rev() {
            let Some(stored) = self.article(number).map_err(|cause| self.error(cause))? else { continue };
            let Article { title, text, .. } = &stored.record.article;
            if query.is_none_or(|query| query.matches(title, text)) && !each(stored) {
                break;
            }
        }
        self.take_damage().map_or(Ok(()), Err)
    }

    /// The rows that could not be read since the last call.
    pub(crate) fn take_damage(&self) -> Option<Error> {
        let rows: Vec<_> = self.damage.take().into_iter().collect();
        (!rows.is_empty()).then(|| Error::Damaged { path: self.path.clone(), rows })
    }

    /// The article of a number, unless there is none or it is damaged.
    pub(crate) fn article(&self, number: i64) -> Result<Option<Stored>, Fault> {
        let is_corrupt = |cause: &Fault| {
            let code = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
            code == Some(rusqlite::ErrorCode::DatabaseCorrupt)
        };
        match self.select(Texts::With, "WHERE number = ?", [number]) {
            Err(cause) if is_corrupt(&cause) => {
                self.damage.borrow_mut().insert(number, cause.to_string());
                Ok(None)
            }
            found => Ok(found?.pop()),
        }
    }

    /// The articles that arrived since a time, oldest first and without their texts.
    pub(crate) fn window(&self, since: i64) -> Result<Vec<Stored>, Fault> {
        self.select(Texts::Without, "WHERE arrived >= ? ORDER BY arrived, number", [since])
    }

    /// The last `count` articles to arrive since a time, in order, but for those that wait to be placed.
    pub(crate) fn recent(&self, since: i64, count: usize, texts: Texts) -> Result<Vec<Stored>, Fault> {
        let rest = "WHERE arrived >= ? AND number NOT IN (SELECT article FROM unplaced)
            ORDER BY arrived DESC, number DESC LIMIT ?";
        let mut articles = self.select(texts, rest, [since, i64::try_from(count)?])?;
        articles.reverse();
        Ok(articles)
    }

    /// An event's articles that arrived or were corrected since a time.
    pub(crate) fn event(&self, event: i64, since: i64) -> Result<Vec<Stored>, Fault> {
        self.select(
            Texts::With,
            "WHERE event = ?1 AND (+arrived >= ?2 OR corrected >= ?2) ORDER BY number",
            [event, since],
        )
    }

    /// The last `count` articles of a topic, without their texts.
    pub(crate) fn topic(&self, topic: i64, count: usize) -> Result<Vec<Stored>, Fault> {
        self.select(
            Texts::Without,
            "WHERE topic = ? ORDER BY number DESC LIMIT ?",
            [topic, i64::try_from(count)?],
        )
    }

    fn select(&self, texts: Texts, rest: &str, values: impl Params) -> Result<Vec<Stored>, Fault> {
        let text = if texts == Texts::With { "text" } else { "''" };
        let mut statement = self.db.prepare_cached(&format!(
            "SELECT number, arrived, published, story, event, topic, feed, notes, profile, article, {text},
                (SELECT id FROM articles WHERE story = a.story ORDER BY published IS NULL, published, id LIMIT 1),
                coalesce((SELECT id FROM articles WHERE number = a.event), id),
                coalesce((SELECT id FROM articles WHERE number = a.topic), id),
                fields, corrected
            FROM articles AS a {rest}"
        ))?;
        let (mut rows, mut articles) = (statement.query(values)?, Vec::new());
        while let Some(row) = rows.next()? {
            match read_article(row) {
                Ok(mut stored) => {
                    if stored.corrected.is_some() && texts == Texts::With {
                        stored.earlier = self.versions(stored.number)?;
                    }
                    articles.push(stored);
                }
                Err(cause) => drop(self.damage.borrow_mut().insert(row.get(0)?, cause.to_string())),
            }
        }
        Ok(articles)
    }

    fn versions(&self, number: i64) -> Result<Vec<Version>, Fault> {
        let mut select = self
            .db
            .prepare_cached("SELECT replaced, title, text FROM versions WHERE article = ? ORDER BY rowid")?;
        let version = |row: &rusqlite::Row<'_>| {
            Ok(Version { replaced: instant(row.get(0)?)?, title: row.get(1)?, text: row.get(2)? })
        };
        select.query_and_then([number], version)?.collect()
    }

    fn numbers(&self, sql: &str, values: impl Params) -> Result<Vec<i64>, Fault> {
        Ok(self.db.prepare_cached(sql)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn run(&self, sql: &str, values: impl Params) -> Result<usize, Fault> {
        Ok(self.db.prepare_cached(sql)?.execute(values)?)
    }

    /// Makes all of `change`'s writes or none.
    pub(crate) fn atomically<T>(&self, change: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.db, rusqlite::TransactionBehavior::Immediate)?;
        let result = change()?;
        transaction.commit()?;
        Ok(result)
    }

    /// A small value that is kept under a name.
    pub(crate) fn value<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        Ok(self.bytes(name)?.map(|json| serde_json::from_slice(&json)).transpose()?)
    }

    pub(crate) fn set_value(&self, name: &str, value: &impl Serialize) -> Result<(), Fault> {
        self.run("REPLACE INTO state VALUES (?, ?)", params![name, serde_json::to_vec(value)?]).map(drop)
    }

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        let mut select = self.db.prepare_cached("SELECT value FROM state WHERE name = ?")?;
        Ok(select.query_row([name], |row| row.get(0)).optional()?)
    }
}

fn read_article(row: &rusqlite::Row<'_>) -> Result<Stored, Fault> {
    let json = |column| Ok::<_, Fault>(row.get_ref(column)?.as_str()?);
    let mut article = Article { text: row.get(10)?, ..serde_json::from_str(json(9)?)? };
    // JSON loses a bare date's zone, which the stored instant gives back.
    if let Some((time, instant)) = article.published.zip(row.get::<_, Option<i64>>(2)?) {
        let offset = Offset::from_seconds(i32::try_from(time.timestamp().saturating_sub(instant))?)?;
        article.published = Some(time.in_zone(Zone::fixed(offset)));
    }
    Ok(Stored {
        record: Record {
            article,
            feed: row.get(6)?,
            notes: serde_json::from_str(json(7)?)?,
            profile: serde_json::from_str(json(8)?)?,
            fields: Row::parse(json(14)?)?,
        },
        arrived: instant(row.get(1)?)?,
        corrected: row.get::<_, Option<i64>>(15)?.map(instant).transpose()?,
        earlier: Vec::new(),
        group: row.get(11)?,
        event: row.get(12)?,
        topic: row.get(13)?,
        number: row.get(0)?,
        placed: Placed { story: row.get(3)?, event: row.get(4)?, topic: row.get(5)? },
    })
}

fn instant(seconds: i64) -> Result<Time, Fault> {
    Ok(Time::from_timestamp(seconds, Offset::UTC).ok_or("a stored time is out of range")?)
}

/// FTS5 does not split Chinese, so it indexes our own terms, which are alphanumeric.
fn full_text_query(required: &Required) -> Option<String> {
    let join = |parts: &[Required], word| {
        Some(format!("({})", parts.iter().map(full_text_query).collect::<Option<Vec<_>>>()?.join(word)))
    };
    match required {
        Required::Nothing => None,
        Required::Term(term) => Some(format!("\"{}\"", term.replace('"', "\"\""))),
        Required::All(parts) => join(parts, " AND "),
        Required::Any(parts) => join(parts, " OR "),
    }
}
