//! Why a page or a selector is refused.

/// A page past one of the [`Limits`](crate::Limits), or a selector that does not parse. Markup itself
/// is never an error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source is too long.
    #[error("the page is larger than the limit of {0} bytes")]
    TooLarge(usize),
    /// Elements nest too deeply.
    #[error("elements nest deeper than the limit of {0}")]
    TooDeep(usize),
    /// One tag has too many attributes.
    #[error("a tag has more attributes than the limit of {0}")]
    TooManyAttributes(usize),
    /// The tree has too many nodes.
    #[error("the page has more nodes than the limit of {0}")]
    TooManyNodes(usize),
    /// There are too many tags at great depth.
    #[error("building the tree takes more steps than the limit of {0}")]
    TooManySteps(usize),
    /// A formatting element that is left open is copied, with its attributes, into each later block. The copies
    /// are past [`Limits::max_bytes`](crate::Limits::max_bytes).
    #[error("tags that are left open repeat more attributes than the limit of {0} bytes")]
    TooManyCopies(usize),
    /// The text is not a CSS selector that can match a saved page.
    #[error("{selector:?} is not a valid selector: {cause}")]
    Selector {
        /// The text.
        selector: String,
        /// What is wrong with it.
        cause: String,
    },
}
