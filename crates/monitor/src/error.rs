//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// Why a job stopped, or why one of its inputs was left out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// An input or one of its records could not be used.
    #[error("{0}")]
    Input(String),
    /// A model, dictionary or example that the configuration names could not be used.
    #[error("{0}")]
    Setup(String),
    /// Another process is working on the same store or folder.
    #[error("{}: another webmine process is using it", .0.display())]
    Busy(PathBuf),
    /// The store could not be opened, read or written.
    #[error("{}: {cause}", path.display())]
    Store {
        /// The database.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// An alert did not reach its webhook, and waits for the next poll.
    #[error("alert {id} is not yet delivered: {cause}")]
    Delivery {
        /// The alert's id.
        id: String,
        /// What happened.
        cause: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    pub(crate) fn setup(cause: impl ToString) -> Self {
        Self::Setup(cause.to_string())
    }

    /// Takes a lock on `file` that ends with the process, however that ends.
    pub(crate) fn lock(file: &std::fs::File, of: &Path) -> Result<(), Self> {
        file.try_lock().map_err(|error| match error {
            std::fs::TryLockError::WouldBlock => Self::Busy(of.to_owned()),
            std::fs::TryLockError::Error(cause) => Self::file(of)(cause),
        })
    }
}
