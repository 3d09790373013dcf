//! Words that say nothing of a text's subject.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::token::is_blank;
use crate::{TermKey, fold_str};

const BUILT_IN: &str = include_str!("../data/stop_words.txt");

/// Whether a folded term is on the built-in Chinese and English stop list.
pub fn is_stop_word(term: &str) -> bool {
    static WORDS: LazyLock<StopWords> = LazyLock::new(StopWords::default);
    WORDS.contains(term)
}

/// The lines of a word list, without a byte order mark, blank lines and `#` comments.
pub(crate) fn listed(list: &str) -> impl Iterator<Item = &str> {
    let lines = list.split(['\n', '\r']).map(|line| line.trim_matches(is_blank));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A stop list. The default is the built-in one.
#[derive(Debug, Clone)]
pub struct StopWords {
    words: HashSet<TermKey>,
}

impl Default for StopWords {
    fn default() -> Self {
        Self { words: BUILT_IN.split_ascii_whitespace().map(TermKey::of).collect() }
    }
}

impl StopWords {
    /// A list with no words.
    pub fn none() -> Self {
        Self { words: HashSet::default() }
    }

    /// Adds words, in any case or script.
    pub fn with(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.words.extend(words.into_iter().map(|word| TermKey::of(&fold_str(word.as_ref().trim()))));
        self
    }

    /// Adds the contents of a stop list file: one word a line, with `#` before a comment line.
    pub fn with_list(self, list: &str) -> Self {
        self.with(listed(list))
    }

    /// Whether a folded term is listed.
    #[inline]
    pub fn contains(&self, term: &str) -> bool {
        self.contains_key(TermKey::of(term))
    }

    #[inline]
    pub(crate) fn contains_key(&self, key: TermKey) -> bool {
        self.words.contains(&key)
    }
}
