use webmine_core::FetchError;
use webmine_learn::file;
use webmine_learn::linear::TrainError;

/// Why a site could not be read or classified, or a model not made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The home page did not arrive.
    #[error("home page: {0}")]
    Fetch(FetchError),
    /// The home page is past the parser's limits.
    #[error("home page: {0}")]
    Parse(webmine_dom::Error),
    /// The home page is something else, of this media type.
    #[error("home page: {0} is not a web page")]
    NotAPage(String),
    /// The site is empty, built by scripts, all noise, or in a language that the model has not seen.
    #[error("no word that the model can use is on the pages read ({pages_read})")]
    NoKnownWords {
        /// How many pages were opened.
        pages_read: usize,
    },
    /// Training needs at least two labels.
    #[error("training needs sites with at least two labels, and these have {0}")]
    TooFewLabels(usize),
    /// A thesaurus has nothing to recognise text by.
    #[error("the thesaurus holds no word")]
    EmptyThesaurus,
    /// A label, method or part does not exist.
    #[error("unknown {what} `{name}`; choose from {}", known.join(", "))]
    Unknown {
        /// Which of the three.
        what: &'static str,
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// A setting was given that the method has no use for.
    #[error("the method `{method}` has no {setting}")]
    Unused {
        /// The method.
        method: crate::Method,
        /// The setting.
        setting: String,
    },
    /// The linear learner refused the sites.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// Inference on a tree failed.
    #[error(transparent)]
    Tree(#[from] webmine_hmt::Error),
    /// The model's file could not be read or written.
    #[error(transparent)]
    File(#[from] file::Error),
}

/// The place of `name` among `known`.
pub(crate) fn position(what: &'static str, name: &str, known: &[impl ToString]) -> Result<usize, Error> {
    let known: Vec<String> = known.iter().map(ToString::to_string).collect();
    known.iter().position(|one| one == name).ok_or_else(|| Error::Unknown { what, name: name.into(), known })
}
