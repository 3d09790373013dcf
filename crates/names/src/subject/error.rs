//! Mistakes in the subjects to follow.

/// What can be wrong with the subjects to follow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name, alias, exclusion or context word has nothing to search for.
    #[error("subject {subject:?}: {phrase:?} has no letter, digit or ideograph")]
    Blank {
        /// The subject's name.
        subject: String,
        /// The phrase.
        phrase: String,
    },
    /// An exclusion is one of the subject's own names.
    #[error("subject {subject:?} excludes {phrase:?}, which is one of its own names")]
    ExcludesItself {
        /// The subject's name.
        subject: String,
        /// The exclusion.
        phrase: String,
    },
    /// A subject lists one of its own names as a rival.
    #[error("subject {subject:?} is its own rival")]
    OwnRival {
        /// The subject's name.
        subject: String,
    },
    /// Two subjects have one name.
    #[error("two subjects are named {subject:?}")]
    Repeated {
        /// The name.
        subject: String,
    },
}
