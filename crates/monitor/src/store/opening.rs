//! Opening a store to read it, or to be its one writer.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use webmine_core::Url;

use super::{Store, StoreError, schema, sqlite_code};
use crate::Error;

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const CACHED_STATEMENTS: usize = 64;

impl Store {
    /// Opens an existing store, bringing one of an earlier release up to date. In a folder that cannot be
    /// written to, it is read and left as it is.
    ///
    /// # Errors
    /// If the file is missing, is no store, or is from a later release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        std::fs::metadata(path).map_err(Error::file(path))?;
        let opened = match connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
            Err(cause) if is_read_only(&cause) => Self::open_read_only(path),
            Err(cause) => Err(cause),
            Ok(db) => Ok(Self::new(db, path)),
        };
        opened.map_err(|cause| Error::Store { path: path.to_owned(), cause })
    }

    /// SQLite writes beside a database even to read it, unless it is told that nobody changes the file.
    fn open_read_only(path: &Path) -> Result<Self, StoreError> {
        let real = path.canonicalize()?;
        let log = with_suffix(&real, "-wal");
        let has_log = std::fs::metadata(&log).is_ok_and(|log| log.len() > 0);
        if !has_log && let Ok(address) = Url::from_file_path(&real) {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            match connect(format!("{address}?immutable=1").as_ref(), flags) {
                Err(cause) if is_read_only(&cause) => {}
                db => return Ok(Self::new(db?, path)),
            }
        }
        // It needs migrating, or has a log to replay.
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join("store");
        std::io::copy(&mut File::open(&real)?, &mut File::create(&copy)?)?;
        if has_log {
            std::io::copy(&mut File::open(&log)?, &mut File::create(with_suffix(&copy, "-wal"))?)?;
        }
        let db = connect(&copy, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.pragma_update(None, "query_only", true)?;
        Ok(Self { _copy: Some(folder), ..Self::new(db, path) })
    }

    /// Opens or creates the store for the one process that may poll into it, which holds the returned lock.
    pub(crate) fn claim(path: &Path) -> Result<(Self, File), Error> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        }
        // The lock comes first, so that a store is not migrated under an earlier release's `watch`.
        if !path.exists() {
            File::options().create(true).append(true).open(path).map_err(Error::file(path))?;
        }
        let name = with_suffix(&path.canonicalize().map_err(Error::file(path))?, ".lock");
        let lock = File::create(&name).map_err(Error::file(&name))?;
        Error::lock(&lock, path)?;
        let store =
            Self::open_to_write(path).map_err(|cause| Error::Store { path: path.to_owned(), cause })?;
        Ok((store, lock))
    }

    fn open_to_write(path: &Path) -> Result<Self, StoreError> {
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // With a write-ahead log, readers never wait for a poll. Each commit is copied into the file at once.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1",
        )?;
        Ok(Self::new(db, path))
    }

    /// Waits for readers if need be, and leaves the whole store in its one file.
    pub(crate) fn checkpoint(&self) -> Result<(), StoreError> {
        Ok(self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    }

    fn new(db: Connection, path: &Path) -> Self {
        Self { db, path: path.to_owned(), damage: Default::default(), _copy: None }
    }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, StoreError> {
    let mut db = Connection::open_with_flags(path, flags)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    schema::migrate(&mut db)?;
    Ok(db)
}

fn is_read_only(cause: &StoreError) -> bool {
    matches!(sqlite_code(cause), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_of_either_version_is_read_with_nothing_written() {
        for version in [1, 2] {
            let folder = tempfile::tempdir().unwrap();
            let (stored, path) = (
                format!("{}/tests/stored/store-{version}.db", env!("CARGO_MANIFEST_DIR")),
                folder.path().join("a?b.db"),
            );
            std::fs::copy(&stored, &path).unwrap();
            assert!(Store::open_read_only(&path).unwrap().article(1).unwrap().is_some());
            assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
            assert!(std::fs::read(&path).unwrap() == std::fs::read(stored).unwrap());
        }
    }
}
