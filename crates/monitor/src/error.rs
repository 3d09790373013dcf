//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use crate::Summary;
use crate::config::ConfigError;

/// Why a job stopped, or why one of its inputs was left out. The message includes its source's.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// An input or one of its records could not be read.
    #[error("{0}")]
    Input(#[from] webmine_source::Error),
    /// No article could be extracted from a page.
    #[error("{place}: {cause}")]
    Page {
        /// The page.
        place: webmine_source::Place,
        /// What is wrong with it.
        #[source]
        cause: webmine_density::Error,
    },
    /// A feed, a list of feeds or an entry's page could not be read.
    #[error("{name}: {cause}")]
    Feed {
        /// Its file or address.
        name: String,
        /// What is wrong with it.
        #[source]
        cause: Box<webmine_rss::Error>,
    },
    /// A feed was read in spite of damage.
    #[error("{0}: {1}")]
    Flaw(String, #[source] webmine_rss::Flaw),
    /// A list of feeds has one, with this title, that cannot be requested.
    #[error("{0}: feed {1:?} has no HTTP address")]
    NoAddress(String, String),
    /// The message of a failure in the interrupted run that this one takes up.
    #[error("{0}")]
    Earlier(String),
    /// The configuration contradicts itself.
    #[error("{0}")]
    Config(#[from] ConfigError),
    /// The extraction model, or a page among a topic's examples, could not be used.
    #[error("{0}")]
    Extract(#[from] webmine_density::Error),
    /// The keyword model could not be loaded.
    #[error("{0}")]
    Keywords(#[from] webmine_keywords::Error),
    /// The category or tone model could not be loaded.
    #[error("{0}")]
    Classify(#[from] webmine_classify::Error),
    /// The list of tone words has a line that cannot be read.
    #[error("{}: {cause}", path.display())]
    ToneWords {
        /// The list.
        path: PathBuf,
        /// Which line, and why.
        #[source]
        cause: webmine_classify::Error,
    },
    /// The examples of this topic say nothing.
    #[error("the examples of topic {0:?} have no title or text")]
    EmptyExamples(String),
    /// There is nothing to write to this folder.
    #[error("no record was read, so nothing is written to {}", .0.display())]
    NoRecords(PathBuf),
    /// The job found no article, and the folder has earlier results.
    #[error("no article is left (pages that are no article: {}, filtered out: {}, of them undated: {}), so {} is left as it was", summary.skipped, summary.filtered, summary.undated, folder.display())]
    NoArticles {
        /// The folder.
        folder: PathBuf,
        /// What became of the records.
        summary: Summary,
    },
    /// The lines given to a [`shard`](crate::shard) stage are not what earlier stages printed.
    #[error("the stage's input {0}")]
    Lines(String),
    /// A value is not the JSON that it should be.
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    /// Another process is working on the same store or folder.
    #[error("{}: another webmine process is using it", .0.display())]
    Busy(PathBuf),
    /// The store could not be opened, read or written.
    #[error("{}: {cause}", path.display())]
    Store {
        /// The database.
        path: PathBuf,
        /// What is wrong, such as SQLite's own error.
        #[source]
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// Rows of the store could not be read, and were passed over.
    #[error("{}: {}", path.display(), describe_damage(rows))]
    Damaged {
        /// The database.
        path: PathBuf,
        /// Each row's number, and what is wrong with it.
        rows: Vec<(i64, String)>,
    },
    /// An alert was refused for good, and is sent again only on request.
    #[error("alert {id} was refused, and waits for `watch --resend`: {cause}")]
    Refused {
        /// The alert's id.
        id: String,
        /// What its receiver said.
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

fn describe_damage(rows: &[(i64, String)]) -> String {
    const NAMED: usize = 20;
    let mut parts = Vec::new();
    for (number, cause) in rows.iter().take(NAMED) {
        parts.push(format!("article {number} is damaged: {cause}"));
    }
    if rows.len() > NAMED {
        parts.push(format!("and {} more", rows.len() - NAMED));
    }
    parts.join("; ")
}

impl From<webmine_rss::Failure> for Error {
    fn from(failure: webmine_rss::Failure) -> Self {
        Self::Feed { name: failure.url, cause: failure.error.into() }
    }
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    /// Takes a lock on `file` that ends with the process, however that ends.
    pub(crate) fn lock(file: &std::fs::File, of: &Path) -> Result<(), Self> {
        file.try_lock().map_err(|error| match error {
            std::fs::TryLockError::WouldBlock => Self::Busy(of.to_owned()),
            std::fs::TryLockError::Error(cause) => Self::file(of)(cause),
        })
    }
}
