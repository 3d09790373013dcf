//! What can go wrong, and what is passed over.

use std::path::PathBuf;

use webmine_crawl::Skipped;

/// Why a crawl, a site map or a wrapper could not be made or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A crawl's first page is not to be had.
    #[error("{0}")]
    Home(Box<Skipped>),
    /// No method has this name.
    #[error("unknown method {0:?}: use marks or cabsw")]
    UnknownMethod(String),
    /// No crawl order has this name.
    #[error("unknown order {0:?}: use novelty, cabsw or breadth-first")]
    UnknownOrder(String),
    /// A stored file could not be read or written.
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
    /// The examples or pages gave no rule at all.
    #[error("nothing to learn from: {cause}{}", problems.iter().map(|problem| format!("\n{problem}")).collect::<String>())]
    NothingLearned {
        /// What is lacking.
        cause: &'static str,
        /// What was wrong with single examples.
        problems: Vec<crate::Problem>,
    },
    /// The text is not a wrapper.
    #[error("{}not a usable wrapper: {cause}", path.iter().map(|path| format!("{}: ", path.display())).collect::<String>())]
    Wrapper {
        /// The file, if the text came from one.
        path: Option<PathBuf>,
        /// What is wrong, and where.
        cause: String,
    },
}
