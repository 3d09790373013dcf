//! What one article says of the subjects that it names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use webmine_classify::{Polarity, ToneAnalyzer};
use webmine_names::{Prominence, Subject};
use webmine_text::Segmented;

/// What an article says of one subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubjectNote {
    /// Whether the article is about the subject, or names it in passing.
    pub prominence: Prominence,
    /// How often it names the subject.
    pub mentions: usize,
    /// Whether it is good or bad for the subject.
    pub tone: Polarity,
    /// That tone, from -1 to 1.
    pub score: f32,
    /// Up to three sentences behind the tone, the strongest first.
    pub sentences: Vec<String>,
}

/// A note for each subject that a text names.
pub(crate) fn notes<'a>(
    subjects: impl Iterator<Item = &'a Subject>,
    analyzer: &ToneAnalyzer,
    text: &Segmented,
) -> BTreeMap<String, SubjectNote> {
    let mut notes = BTreeMap::new();
    for subject in subjects {
        let occurrences = subject.occurrences(text);
        let Some(prominence) = Prominence::of(text, &occurrences) else { continue };
        let all: Vec<_> = std::iter::once(text.title()).chain(webmine_text::sentences(text.body())).collect();
        let mut sentences: Vec<_> = occurrences
            .iter()
            .filter_map(|at| all.get(at.sentence as usize))
            .map(|&sentence| sentence.to_owned())
            .collect();
        sentences.dedup();
        sentences.truncate(3);
        let tone = analyzer.analyze(&sentences.join("\n"));
        let note = SubjectNote {
            prominence,
            mentions: occurrences.len(),
            tone: tone.polarity,
            score: tone.score,
            sentences,
        };
        notes.insert(subject.name().to_owned(), note);
    }
    notes
}
