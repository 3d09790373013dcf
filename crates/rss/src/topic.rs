//! What a reader cares about, and whether a text is on it.

use std::borrow::Borrow;
use std::cell::{LazyCell, OnceCell};

use webmine_learn::sparse::{SparseVector, sublinear};
use webmine_opinion::{Gist, Profile};
use webmine_text::{Query, Segment, Segmented};

/// The cosine with the examples' centroid from which an article resembles them. This and the two factors
/// were chosen on the half of the topics that `eval_relevance` leaves out.
const THRESHOLD: f32 = 0.12;
/// A title and summary settle that an entry is on the topic from this many times the threshold.
const SURELY_ON: f32 = 1.5;
/// They settle that it is not below this many times the threshold.
const SURELY_OFF: f32 = 0.2;
/// Metadata with fewer words than this never rules an entry out.
const MIN_WORDS: usize = 4;
/// How many of the examples' weightiest words describe the topic.
const PROFILE_WORDS: usize = 100;
/// Puts the likeness of gists, by which an article is compared with examples in the other language, on the cosine's scale.
const GIST_SCALE: f32 = 0.5;
/// A word in the title counts as this many in the body.
const TITLE_WEIGHT: f32 = 2.0;

/// A subject, given by a query, by example articles, or by both. With both, an article must match the query
/// and resemble the examples; with neither, every article is on it.
#[derive(Debug, Clone)]
pub struct Topic {
    name: String,
    query: Option<Query>,
    examples: Option<Examples>,
    threshold: f32,
}

#[derive(Debug, Clone)]
struct Examples {
    /// Of length 1.
    centroid: SparseVector,
    languages: Vec<LanguageGist>,
}

/// The gist of the examples in one language.
#[derive(Debug, Clone)]
struct LanguageGist {
    /// The profile of one of them, which tells the language.
    sample: Profile,
    gist: Gist,
}

/// An article's words, in each form as it comes to be needed.
struct Words<'a> {
    text: &'a Segmented,
    vector: OnceCell<SparseVector>,
    profile: OnceCell<Profile>,
    gist: OnceCell<Gist>,
}

impl<'a> Words<'a> {
    fn new(text: &'a Segmented) -> Self {
        Self { text, vector: OnceCell::new(), profile: OnceCell::new(), gist: OnceCell::new() }
    }

    fn vector(&self) -> &SparseVector {
        self.vector.get_or_init(|| vector(self.text))
    }

    fn resemblance(&self, examples: &Examples) -> f32 {
        let profile = self.profile.get_or_init(|| Profile::new(self.text));
        let mut best = examples.centroid.dot(self.vector());
        for language in &examples.languages {
            if language.sample.is_foreign_to(profile) {
                let gist = self.gist.get_or_init(|| Gist::new([profile]));
                best = best.max(GIST_SCALE * language.gist.likeness(gist));
            }
        }
        best
    }
}

impl Topic {
    /// A topic that is not yet narrowed.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), query: None, examples: None, threshold: THRESHOLD }
    }

    /// Sets the query that an article must match.
    #[must_use]
    pub fn query(mut self, query: Query) -> Self {
        self.query = Some(query);
        self
    }

    /// Sets the articles that an article must resemble, cut by the segmenter that will cut the others. Three to
    /// ten are enough, and they find articles in both Chinese and English.
    #[must_use]
    pub fn examples(mut self, examples: impl IntoIterator<Item = impl Borrow<Segmented>>) -> Self {
        let mut centroid = SparseVector::new();
        let mut profiles = Vec::new();
        for example in examples {
            centroid.add_scaled(&vector(example.borrow()), 1.0);
            profiles.push(Profile::new(example.borrow()));
        }
        centroid.keep_largest(PROFILE_WORDS);
        centroid.normalize();
        profiles.sort_by_key(Profile::is_empty);
        let (same, other): (Vec<_>, _) =
            profiles.iter().partition(|profile| !profile.is_foreign_to(&profiles[0]));
        let mut languages = Vec::new();
        for of_language in [same, other] {
            if let Some(&sample) = of_language.first() {
                languages.push(LanguageGist { sample: sample.clone(), gist: Gist::new(of_language) });
            }
        }
        self.examples = (!profiles.is_empty()).then_some(Examples { centroid, languages });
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
        Some(Words::new(text).resemblance(self.examples.as_ref()?))
    }

    /// Whether an article is on the topic.
    pub fn matches(&self, text: &Segmented) -> bool {
        !Self::matching(std::slice::from_ref(self), text).is_empty()
    }

    /// The topics that an article is on. Its words are weighed once for all of them.
    pub fn matching<'t>(topics: &'t [Self], text: &Segmented) -> Vec<&'t Self> {
        let verdicts = verdicts(topics, text.title(), text.body(), Extent::Whole, || text);
        topics
            .iter()
            .zip(verdicts)
            .filter(|(_, verdict)| *verdict == Verdict::On)
            .map(|(topic, _)| topic)
            .collect()
    }
}

/// Whether a text is on a topic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    On,
    Off,
    /// The rest of the article could turn it either way.
    Undecided,
}

impl From<bool> for Verdict {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

/// How much of an article a text is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Excerpt,
}

/// For each topic, whether the text is on it.
pub(crate) fn judge(
    topics: &[Topic],
    segmenter: &dyn Segment,
    title: &str,
    text: &str,
    extent: Extent,
) -> Vec<Verdict> {
    verdicts(topics, title, text, extent, || segmenter.segment(title, text))
}

fn verdicts<S: Borrow<Segmented>>(
    topics: &[Topic],
    title: &str,
    text: &str,
    extent: Extent,
    segment: impl FnOnce() -> S,
) -> Vec<Verdict> {
    let segmented = LazyCell::new(segment);
    let words = LazyCell::new(|| Words::new((*segmented).borrow()));
    let verdict = |topic: &Topic| {
        let by_query = match (&topic.query, extent) {
            (None, _) => Verdict::On,
            (Some(query), Extent::Whole) => query.matches(title, text).into(),
            (Some(query), Extent::Excerpt) => {
                query.matches_partial(title, text).map_or(Verdict::Undecided, Verdict::from)
            }
        };
        let Some(examples) = &topic.examples else { return by_query };
        if by_query == Verdict::Off {
            return Verdict::Off;
        }
        let score = words.resemblance(examples);
        match extent {
            Extent::Whole => (score >= topic.threshold).into(),
            Extent::Excerpt if score >= topic.threshold * SURELY_ON => by_query,
            Extent::Excerpt if score < topic.threshold * SURELY_OFF && words.vector().len() >= MIN_WORDS => {
                Verdict::Off
            }
            Extent::Excerpt => Verdict::Undecided,
        }
    };
    topics.iter().map(verdict).collect()
}

/// The unit TF-IDF vector of a text's content words.
fn vector(segmented: &Segmented) -> SparseVector {
    struct Word {
        count: f32,
        idf: f32,
    }
    let mut words = foldhash::HashMap::default();
    for token in segmented.tokens().filter(|token| token.is_content()) {
        let word = words.entry(token.term).or_insert_with(|| Word { count: 0.0, idf: token.idf() });
        word.count += if token.in_title() { TITLE_WEIGHT } else { 1.0 };
    }
    let index = |term: &str| xxhash_rust::xxh3::xxh3_64(term.as_bytes()) as u32;
    let mut vector: SparseVector =
        words.into_iter().map(|(term, word)| (index(term), sublinear(word.count) * word.idf)).collect();
    vector.normalize();
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_find_articles_in_the_other_language() {
        let segmenter = webmine_text::Segmenter::new();
        let cut = |text: &&str| segmenter.segment("", text);
        let chinese =
            ["森林火灾持续蔓延，数百名消防员连夜扑救，村民已疏散。", "山火烧毁大片林地，直升机参与灭火。"];
        let english = [
            "Firefighters battled a forest fire as villagers were evacuated.",
            "Helicopters fight a wildfire in burning woods.",
        ];
        let others = ["央行宣布降息，股市上涨。", "The central bank cut rates and shares rose."];
        for (examples, wanted) in [(chinese, english), (english, chinese)] {
            let topic = Topic::new("fires").examples(examples.iter().map(cut));
            assert!(wanted.iter().all(|text| topic.matches(&cut(text))), "{examples:?}");
            assert!(!others.iter().any(|text| topic.matches(&cut(text))), "{examples:?}");
        }
    }
}
