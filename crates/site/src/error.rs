use strum::VariantArray;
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
    /// No method has this name.
    #[error("unknown method {0:?}: use {all}", all = names::<crate::Method>())]
    UnknownMethod(String),
    /// No part has this name.
    #[error("unknown part {0:?}: use {all}", all = names::<crate::Part>())]
    UnknownPart(String),
    /// The model was not trained on this label.
    #[error("unknown label `{name}`; choose from {}", known.join(", "))]
    UnknownLabel {
        /// What was asked for.
        name: String,
        /// The model's labels.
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

fn names<T: VariantArray + ToString>() -> String {
    T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}
