//! The SQLite database that `watch` fills, and searching it.

mod schema;
mod writing;

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, Params};
use webmine_core::time::Offset;
use webmine_core::{Article, Time, Zone};
use webmine_source::Row;
use webmine_text::{Query, Required};

pub(crate) use self::writing::Placed;
use crate::{Error, Record, Standing};

/// Any failure below the store, before it gets the store's name.
pub(crate) type Fault = Box<dyn std::error::Error + Send + Sync>;

/// The articles and alerts that `watch` has gathered. It can be read while `watch` runs.
#[derive(Debug)]
pub struct Store {
    db: Connection,
    path: PathBuf,
}

/// An article in a [`Store`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Stored {
    /// The article and its notes.
    pub record: Record,
    /// When it was stored.
    pub arrived: Time,
    /// The id of the first article of its reprint group.
    pub group: String,
    /// The id of the article with which its event was first seen. It stays when an earlier one arrives.
    pub event: String,
    /// The same for its topic.
    pub topic: String,
    pub(crate) number: i64,
    pub(crate) placed: Placed,
}

impl Stored {
    /// Its group, event and topic.
    pub fn standing(&self) -> Standing<'_> {
        Standing { group: &self.group, event: &self.event, topic: &self.topic }
    }

    /// The row that `analyze` would write, with `arrived`.
    pub fn row(&self) -> Row {
        let mut row = self.record.row(Some(self.standing()));
        row.set("arrived", &self.arrived);
        row
    }
}

impl Store {
    /// Opens an existing store, bringing one of an earlier release up to date.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        std::fs::metadata(path).map_err(Error::file(path))?;
        Self::connect(path, OpenFlags::empty())
    }

    pub(crate) fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let connect = || {
            let mut db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            db.busy_timeout(std::time::Duration::from_secs(30))?;
            schema::migrate(&mut db)?;
            Ok(Self { db, path: path.to_owned() })
        };
        connect().map_err(|cause: Fault| Error::Store { path: path.to_owned(), cause })
    }

    pub(crate) fn error(&self, cause: Fault) -> Error {
        Error::Store { path: self.path.clone(), cause }
    }

    /// Hands `each` the articles that match, or with no query all, the last to arrive first, until it
    /// returns `false`.
    pub fn search(&self, query: Option<&Query>, mut each: impl FnMut(Stored) -> bool) -> Result<(), Error> {
        let checked = |stored: Stored| {
            let Article { title, text, .. } = &stored.record.article;
            query.is_some_and(|query| !query.matches(title, text)) || each(stored)
        };
        match query.and_then(|query| full_text_query(&query.required())) {
            Some(terms) => {
                let matching =
                    "WHERE number IN (SELECT rowid FROM terms WHERE terms MATCH ?) ORDER BY number DESC";
                self.select("text", matching, [terms], checked)
            }
            None => self.select("text", "ORDER BY number DESC", [], checked),
        }
        .map_err(|cause| self.error(cause))
    }

    /// Hands `each` the articles that arrived since a time, oldest first.
    pub(crate) fn since(
        &self,
        time: i64,
        with_text: bool,
        mut each: impl FnMut(Stored),
    ) -> Result<(), Fault> {
        let text = if with_text { "text" } else { "''" };
        self.select(text, "WHERE arrived >= ? ORDER BY arrived, number", [time], |stored| {
            each(stored);
            true
        })
    }

    fn select(
        &self,
        text: &str,
        rest: &str,
        values: impl Params,
        mut each: impl FnMut(Stored) -> bool,
    ) -> Result<(), Fault> {
        let mut statement = self.db.prepare(&format!(
            "SELECT number, arrived, published, story, event, topic, feed, notes, profile, article, {text},
                (SELECT id FROM articles WHERE story = a.story ORDER BY published IS NULL, published, id LIMIT 1),
                (SELECT id FROM articles WHERE number = a.event),
                (SELECT id FROM articles WHERE number = a.topic)
            FROM articles AS a {rest}"
        ))?;
        let mut rows = statement.query(values)?;
        while let Some(row) = rows.next()? {
            let json = |column| Ok::<_, Fault>(row.get_ref(column)?.as_str()?);
            let mut article = Article { text: row.get(10)?, ..serde_json::from_str(json(9)?)? };
            // JSON loses a bare date's zone, which the stored instant gives back.
            if let Some((time, instant)) = article.published.zip(row.get::<_, Option<i64>>(2)?) {
                let offset = Offset::from_seconds(i32::try_from(time.timestamp() - instant)?)?;
                article.published = Some(time.in_zone(Zone::fixed(offset)));
            }
            let stored = Stored {
                record: Record {
                    article,
                    notes: serde_json::from_str(json(7)?)?,
                    profile: serde_json::from_str(json(8)?)?,
                    feed: row.get(6)?,
                    fields: Row::default(),
                },
                arrived: instant(row.get(1)?)?,
                group: row.get(11)?,
                event: row.get(12)?,
                topic: row.get(13)?,
                number: row.get(0)?,
                placed: Placed { story: row.get(3)?, event: row.get(4)?, topic: row.get(5)? },
            };
            if !each(stored) {
                break;
            }
        }
        Ok(())
    }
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
