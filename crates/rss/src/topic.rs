//! What a reader cares about, and whether a text is on it.

use std::borrow::Borrow;
use std::cell::LazyCell;

use webmine_learn::sparse::{SparseVector, sublinear};
use webmine_text::{Query, Segment, Segmented};

/// The cosine with the examples' centroid from which an article resembles them. This and the two factors
/// were chosen on the half of the topics that `eval_relevance` leaves out.
const THRESHOLD: f32 = 0.12;
/// A title and summary settle it at this many times the threshold,
const SURELY_ON: f32 = 1.5;
/// and below this many times.
const SURELY_OFF: f32 = 0.2;
/// Metadata with fewer words than this never rules an entry out.
const MIN_WORDS: usize = 4;
/// How many of the examples' weightiest words describe the topic.
const PROFILE_WORDS: usize = 100;

/// A subject, given by a query, by example articles, or by both. With both, an article must match the query
/// and resemble the examples; with neither, every article is on it.
#[derive(Debug, Clone)]
pub struct Topic {
    name: String,
    query: Option<Query>,
    /// The unit centroid of the examples.
    profile: Option<SparseVector>,
    threshold: f32,
}

impl Topic {
    /// A topic that is not yet narrowed.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), query: None, profile: None, threshold: THRESHOLD }
    }

    /// Sets the query that an article must match.
    #[must_use]
    pub fn query(mut self, query: Query) -> Self {
        self.query = Some(query);
        self
    }

    /// Sets the articles that an article must resemble, cut by the segmenter that will cut the others. Three to
    /// ten are enough.
    #[must_use]
    pub fn examples(mut self, examples: impl IntoIterator<Item = impl Borrow<Segmented>>) -> Self {
        self.profile = None;
        for example in examples {
            self.profile.get_or_insert_default().add_scaled(&vector(example.borrow()), 1.0);
        }
        if let Some(profile) = &mut self.profile {
            profile.keep_largest(PROFILE_WORDS);
            profile.normalize();
        }
        self
    }

    /// Sets the [`resemblance`](Self::resemblance) that an article needs (0.12). Higher is stricter.
    #[must_use]
    pub fn threshold(mut self, threshold: f32) -> Self {
        self.threshold = threshold;
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How like the examples an article is, from 0 to 1; `None` if there are no examples.
    pub fn resemblance(&self, text: &Segmented) -> Option<f32> {
        Some(self.profile.as_ref()?.dot(&vector(text)))
    }

    /// Whether an article is on the topic.
    pub fn matches(&self, text: &Segmented) -> bool {
        !Self::matching(std::slice::from_ref(self), text).is_empty()
    }

    /// The topics that an article is on. Its words are weighed once for all of them.
    pub fn matching<'t>(topics: &'t [Self], text: &Segmented) -> Vec<&'t Self> {
        let verdicts = verdicts(topics, text.title(), text.body(), Extent::Whole, || vector(text));
        topics
            .iter()
            .zip(verdicts)
            .filter(|(_, verdict)| *verdict == Some(true))
            .map(|(topic, _)| topic)
            .collect()
    }
}

/// How much of an article a text is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Excerpt,
}

/// For each topic, whether the text is on it; `None` where the rest of an excerpt could change that.
pub(crate) fn judge(
    topics: &[Topic],
    segmenter: &dyn Segment,
    title: &str,
    text: &str,
    extent: Extent,
) -> Vec<Option<bool>> {
    verdicts(topics, title, text, extent, || vector(&segmenter.segment(title, text)))
}

fn verdicts(
    topics: &[Topic],
    title: &str,
    text: &str,
    extent: Extent,
    words: impl FnOnce() -> SparseVector,
) -> Vec<Option<bool>> {
    let words = LazyCell::new(words);
    let verdict = |topic: &Topic| {
        let by_query = topic.query.as_ref().map_or(Some(true), |query| match extent {
            Extent::Whole => Some(query.matches(title, text)),
            Extent::Excerpt => query.matches_partial(title, text),
        });
        let Some(profile) = topic.profile.as_ref().filter(|_| by_query != Some(false)) else {
            return by_query;
        };
        let score = profile.dot(&words);
        match extent {
            Extent::Whole => Some(score >= topic.threshold),
            Extent::Excerpt if score >= topic.threshold * SURELY_ON => by_query,
            Extent::Excerpt if score < topic.threshold * SURELY_OFF && words.len() >= MIN_WORDS => {
                Some(false)
            }
            Extent::Excerpt => None,
        }
    };
    topics.iter().map(verdict).collect()
}

/// The unit TF-IDF vector of a text's content words. A word in the title counts twice.
fn vector(segmented: &Segmented) -> SparseVector {
    let mut words: foldhash::HashMap<&str, (f32, f32)> = foldhash::HashMap::default();
    for token in segmented.tokens().filter(|token| token.is_content()) {
        words.entry(token.term).or_insert_with(|| (0.0, token.idf())).0 +=
            if token.in_title() { 2.0 } else { 1.0 };
    }
    let index = |term: &str| xxhash_rust::xxh3::xxh3_64(term.as_bytes()) as u32;
    let mut vector: SparseVector =
        words.into_iter().map(|(term, (count, idf))| (index(term), sublinear(count) * idf)).collect();
    vector.normalize();
    vector
}
