//! A configuration that cannot be used.

use std::path::{Path, PathBuf};

/// Why a configuration cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ConfigError {
    path: PathBuf,
    cause: String,
}

impl ConfigError {
    pub(crate) fn new(cause: String) -> Self {
        Self { path: "configuration".into(), cause }
    }

    pub(super) fn in_file(path: &Path, cause: String) -> Self {
        Self { path: path.to_owned(), cause }
    }
}
