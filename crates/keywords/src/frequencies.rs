//! Document frequencies of a user's corpus.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use webmine_text::{MAX_IDF, Segmented};

/// In how many documents of a corpus each word occurs. Counts from threads or machines [`merge`](Self::merge).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentFrequencies {
    documents: u64,
    #[serde(serialize_with = "crate::model::in_order")]
    counts: HashMap<String, u64>,
}

impl DocumentFrequencies {
    /// Counts one more document.
    pub fn add(&mut self, text: &Segmented) {
        self.documents += 1;
        for term in
            text.tokens().filter(|token| token.is_content()).map(|token| token.term).collect::<HashSet<_>>()
        {
            match self.counts.get_mut(term) {
                Some(count) => *count += 1,
                None => _ = self.counts.insert(term.to_owned(), 1),
            }
        }
    }

    /// Adds the counts of other documents.
    pub fn merge(&mut self, other: Self) {
        self.documents += other.documents;
        for (term, count) in other.counts {
            *self.counts.entry(term).or_default() += count;
        }
    }

    /// The number of documents counted.
    pub fn documents(&self) -> u64 {
        self.documents
    }

    /// The number of documents that hold a folded term.
    pub fn count(&self, term: &str) -> u64 {
        self.counts.get(term).copied().unwrap_or(0)
    }

    /// The IDF of a folded term, on the scale of [`webmine_text::idf`]. That background value is lowered where the
    /// corpus shows the term to be common, and the more so the larger the corpus.
    pub fn idf(&self, term: &str) -> f32 {
        /// The number of documents at which corpus and background count alike.
        const EVEN: f32 = 100.0;
        let (background, documents) = (webmine_text::idf(term), self.documents as f32);
        match self.count(term) {
            0 | 1 => background,
            count => {
                let own = MAX_IDF * (1.0 - (count as f32).ln() / (documents + 1.0).ln());
                background - (background - own).max(0.0) * documents / (documents + EVEN)
            }
        }
    }
}
