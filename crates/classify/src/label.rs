//! The names of classes.

use webmine_text::fold_str;

/// The most different labels that a model may have.
pub const MAX_LABELS: usize = 1000;

/// What a label is compared by.
pub(crate) fn label_key(label: &str) -> String {
    fold_str(label.trim())
}
