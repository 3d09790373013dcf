//! What one article says of the subjects that it names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use webmine_classify::{Polarity, Span, SubjectTone, ToneAnalyzer};
use webmine_names::{Occurrence, Prominence, Subject};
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
    struct Named<'a> {
        name: &'a str,
        prominence: Prominence,
        mentions: usize,
    }
    let mut named = Vec::new();
    let mut spans_of_named = Vec::new();
    for subject in subjects {
        let occurrences = subject.occurrences(text);
        if let Some(prominence) = Prominence::of(text, &occurrences) {
            named.push(Named { name: subject.name(), prominence, mentions: occurrences.len() });
            spans_of_named.push(spans(&occurrences));
        }
    }
    let tones = analyzer.towards(text, &spans_of_named);
    let mut notes = BTreeMap::new();
    for (Named { name, prominence, mentions }, tone) in named.into_iter().zip(tones) {
        if let Some(SubjectTone { tone, score, sentences }) = tone {
            notes.insert(name.to_owned(), SubjectNote { prominence, mentions, tone, score, sentences });
        }
    }
    notes
}

/// Occurrences as the tone model takes them.
pub(crate) fn spans(occurrences: &[Occurrence]) -> Vec<Span> {
    let span = |at: &Occurrence| {
        if at.in_title() { Span::title(at.range.clone()) } else { Span::body(at.range.clone()) }
    };
    occurrences.iter().map(span).collect()
}
