//! Files that replace earlier results together or not at all.

use std::io;
use std::path::{Path, PathBuf};

use webmine_learn::file::AtomicFile;

use crate::Error;

/// A file that is wholly on disk, but does not yet have its name.
pub(crate) struct Draft {
    file: AtomicFile,
    path: PathBuf,
}

impl Draft {
    pub fn write(path: &Path, write: impl FnOnce(&mut AtomicFile) -> io::Result<()>) -> Result<Self, Error> {
        let draft = || {
            let mut file = AtomicFile::create(path)?;
            write(&mut file)?;
            file.sync()?;
            Ok(Self { file, path: path.to_owned() })
        };
        draft().map_err(Error::file(path))
    }

    pub fn commit(self) -> Result<(), Error> {
        self.file.commit().map_err(Error::file(&self.path))
    }
}
