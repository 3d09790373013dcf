//! The store's tables, and how an older store gets them.

use rusqlite::{Connection, TransactionBehavior};

use super::{StoreError, scrub};

/// `WMIN`, in the database header.
const APPLICATION_ID: i32 = 0x574d_494e;

/// SQL, and then what SQL cannot do.
struct Step {
    sql: &'static str,
    then: Option<Change>,
}

type Change = fn(&Connection) -> Result<(), StoreError>;

/// Step n takes a store from version n to n + 1. Released steps never change.
const MIGRATIONS: &[Step] =
    &[Step { sql: VERSION_1, then: None }, Step { sql: VERSION_2, then: Some(scrub::hide_secrets) }];

const VERSION_1: &str = "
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
";

const VERSION_2: &str = "
    ALTER TABLE articles ADD fields TEXT NOT NULL DEFAULT '{}';  -- JSON, from the user's own stages
    ALTER TABLE articles ADD corrected INTEGER;
    CREATE INDEX articles_by_event ON articles (event);
    CREATE INDEX articles_by_topic ON articles (topic);
    CREATE VIRTUAL TABLE keys USING fts5 (words, content = '', detail = none, columnsize = 0, tokenize = ascii);
    CREATE TABLE versions (
        article   INTEGER NOT NULL,
        replaced  INTEGER NOT NULL,
        title     TEXT NOT NULL,
        text      TEXT NOT NULL
    ) STRICT;
    CREATE INDEX versions_by_article ON versions (article);
    CREATE TABLE entries (
        key       INTEGER PRIMARY KEY,
        feed      TEXT NOT NULL,
        article   INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX entries_by_article ON entries (article);
    CREATE TABLE pages (
        number    INTEGER PRIMARY KEY AUTOINCREMENT,
        key       INTEGER NOT NULL UNIQUE,
        feed      TEXT NOT NULL,
        host      TEXT NOT NULL,
        queued    INTEGER NOT NULL,
        due       INTEGER NOT NULL,
        failures  INTEGER NOT NULL,
        urgent    INTEGER NOT NULL,
        published INTEGER,
        teaser    TEXT NOT NULL         -- JSON
    ) STRICT;
    CREATE INDEX pages_in_turn ON pages (host, failures, urgent DESC, published DESC, number DESC);
    CREATE TABLE unplaced (
        article   INTEGER PRIMARY KEY,
        since     INTEGER NOT NULL
    ) STRICT;

    ALTER TABLE feeds RENAME TO old_feeds;
    CREATE TABLE feeds (
        name      TEXT PRIMARY KEY,
        answered  INTEGER,              -- when it last did
        checked   INTEGER NOT NULL,
        entries   INTEGER NOT NULL,
        error     TEXT
    ) STRICT;
    INSERT INTO feeds SELECT name, answered, answered, 0, NULL FROM old_feeds;
    DROP TABLE old_feeds;
    CREATE TABLE feed_states (
        name      TEXT PRIMARY KEY,
        state     BLOB NOT NULL
    ) STRICT;

    CREATE TABLE rules (
        id          TEXT PRIMARY KEY,
        key         TEXT NOT NULL,
        name        TEXT,
        topic       TEXT,
        burst       INTEGER NOT NULL,
        destination TEXT
    ) STRICT;
    INSERT INTO rules SELECT
        rule, rule,
        CASE WHEN rule GLOB 'name *' THEN substr(rule, 6) END,
        CASE WHEN rule GLOB 'burst *' THEN substr(rule, instr(rule, ' topic ') + 7) END,
        rule GLOB 'burst true *', NULL
    FROM (SELECT rule FROM alerts GROUP BY rule ORDER BY max(rowid));
    CREATE TABLE told (
        rule      TEXT NOT NULL,
        event     INTEGER NOT NULL,
        told      TEXT NOT NULL,        -- JSON
        PRIMARY KEY (rule, event)
    ) STRICT;
    CREATE TABLE moves (                -- until what was told has followed the articles
        old_event INTEGER NOT NULL,
        new_event INTEGER NOT NULL,
        UNIQUE (old_event, new_event)
    ) STRICT;
    CREATE TRIGGER note_move AFTER UPDATE OF event ON articles WHEN old.event <> new.event BEGIN
        INSERT OR IGNORE INTO moves VALUES (old.event, new.event);
    END;

    CREATE TABLE outbox (
        number    INTEGER PRIMARY KEY,
        id        TEXT NOT NULL UNIQUE,
        route     TEXT NOT NULL,        -- a rule's id, or the name of another route
        raised    INTEGER NOT NULL,
        kind      TEXT NOT NULL,        -- alert or note
        status    TEXT NOT NULL,        -- printed (it has no channel), pending, delivered or refused
        printed   INTEGER NOT NULL DEFAULT 0,
        due       INTEGER NOT NULL DEFAULT 0,
        tries     INTEGER NOT NULL DEFAULT 0,
        alone     INTEGER NOT NULL DEFAULT 0,
        reason    TEXT,
        body      TEXT NOT NULL         -- JSON
    ) STRICT;
    CREATE INDEX outbox_by_status ON outbox (status);
    CREATE INDEX outbox_unprinted ON outbox (kind, number) WHERE NOT printed;
    INSERT INTO outbox (id, route, raised, kind, status, printed, body)
    SELECT id, rule, raised, 'alert', iif(pending, 'pending', 'delivered'), 1, alert FROM alerts ORDER BY rowid;
    DROP TABLE alerts;
";

/// Brings a new or older store to the present version, all at once or not at all.
pub(super) fn migrate(db: &mut Connection) -> Result<(), StoreError> {
    migrate_by(db, MIGRATIONS)
}

fn migrate_by(db: &mut Connection, steps: &[Step]) -> Result<(), StoreError> {
    if version(db, steps)? == steps.len() {
        return Ok(());
    }
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &steps[version(&change, steps)?..] {
        change.execute_batch(step.sql)?;
        if let Some(then) = step.then {
            then(&change)?;
        }
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", steps.len() as u32)?;
    Ok(change.commit()?)
}

fn version(db: &Connection, steps: &[Step]) -> Result<usize, StoreError> {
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
            ["CREATE TABLE a (x); INSERT INTO a VALUES (7)", "ALTER TABLE a ADD y DEFAULT 8", "nonsense"]
                .map(|sql| Step { sql, then: None });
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
