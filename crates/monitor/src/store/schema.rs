//! The store's tables, and how an older store gets them.

use rusqlite::{Connection, TransactionBehavior};

use super::Fault;

/// `WMIN`, in the database header.
const APPLICATION_ID: i32 = 0x574d_494e;

/// Step n takes a store from version n to n + 1. Released steps never change.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE articles (
        number    INTEGER PRIMARY KEY,  -- in order of arrival
        id        TEXT NOT NULL UNIQUE,
        arrived   INTEGER NOT NULL,     -- seconds since 1970
        published INTEGER,              -- likewise; for a bare date, its last second
        story     INTEGER NOT NULL,     -- this and the next two: the number of the article that founded it
        event     INTEGER NOT NULL,
        topic     INTEGER NOT NULL,
        feed      TEXT NOT NULL,
        notes     TEXT NOT NULL,        -- JSON
        profile   TEXT NOT NULL,        -- JSON
        article   TEXT NOT NULL,        -- JSON, with an empty text
        text      TEXT NOT NULL
    ) STRICT;
    CREATE INDEX articles_by_arrival ON articles (arrived);
    CREATE INDEX articles_by_story ON articles (story, published IS NULL, published, id);
    CREATE VIRTUAL TABLE terms USING fts5 (words, content = '', detail = none, tokenize = ascii);
    CREATE TABLE alerts (
        id        TEXT PRIMARY KEY,
        rule      TEXT NOT NULL,
        raised    INTEGER NOT NULL,
        alert     TEXT NOT NULL,        -- JSON
        pending   INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE alerted (
        rule      TEXT NOT NULL,
        article   INTEGER NOT NULL,
        PRIMARY KEY (rule, article)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE feeds (
        name      TEXT PRIMARY KEY,
        answered  INTEGER NOT NULL      -- when it last did
    ) STRICT;
    CREATE TABLE state (
        name      TEXT PRIMARY KEY,
        value     BLOB NOT NULL
    ) STRICT;
"];

/// Brings a new or older store to the present version, all at once or not at all.
pub(super) fn migrate(db: &mut Connection) -> Result<(), Fault> {
    migrate_by(db, MIGRATIONS)
}

fn migrate_by(db: &mut Connection, steps: &[&str]) -> Result<(), Fault> {
    if version(db, steps)? == steps.len() {
        return Ok(());
    }
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &steps[version(&change, steps)?..] {
        change.execute_batch(step)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", steps.len() as u32)?;
    Ok(change.commit()?)
}

fn version(db: &Connection, steps: &[&str]) -> Result<usize, Fault> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty = db.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma("application_id")?, pragma("user_version")? as usize) {
        (0, 0) if is_empty => Ok(0),
        (APPLICATION_ID, found) if found <= steps.len() => Ok(found),
        (APPLICATION_ID, found) => {
            let known = steps.len();
            Err(format!(
                "is a store of version {found}, and this release reads up to {known}: upgrade webmine"
            )
            .into())
        }
        _ => Err("is a database, but not a webmine store".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_apply_once_and_all_or_not_at_all() {
        let mut db = Connection::open_in_memory().unwrap();
        let steps =
            ["CREATE TABLE a (x); INSERT INTO a VALUES (7)", "ALTER TABLE a ADD y DEFAULT 8", "nonsense"];
        migrate_by(&mut db, &steps[..1]).unwrap();
        assert!(migrate_by(&mut db, &steps).is_err());
        assert_eq!(version(&db, &steps).unwrap(), 1);
        migrate_by(&mut db, &steps[..2]).unwrap();
        assert_eq!(db.query_row("SELECT sum(x + y) FROM a", [], |row| row.get::<_, i32>(0)).unwrap(), 15);
        assert!(migrate_by(&mut db, &steps[..1]).unwrap_err().to_string().contains("upgrade webmine"));
    }

    #[test]
    fn another_programs_database_is_left_alone() {
        let mut db = Connection::open_in_memory().unwrap();
        db.execute_batch("CREATE TABLE accounts (x)").unwrap();
        assert!(migrate(&mut db).unwrap_err().to_string().contains("not a webmine store"));
    }
}
