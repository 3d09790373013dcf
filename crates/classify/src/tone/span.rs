//! Where subjects are named, and the sentences that name each.

use std::ops::Range;

use webmine_text::{fold, fold_str, sentence_ranges};

use super::phrases::{OTHER, OWN};
use super::reference::{is_antecedent, opening_reference};
use crate::Text;

/// How many of the sentences that name a subject are read.
const MAX_SENTENCES: usize = 8;
/// How many bytes of a long sentence are read before the name...
const BYTES_BEFORE: usize = 300;
/// ...and after it.
const BYTES_AFTER: usize = 450;

/// A place where a subject is named: bytes of the title or of the body, as they were written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Span {
    in_title: bool,
    bytes: Range<usize>,
}

impl Span {
    /// These bytes of the title.
    pub fn title(bytes: Range<usize>) -> Self {
        Self { in_title: true, bytes }
    }

    /// These bytes of the body.
    pub fn body(bytes: Range<usize>) -> Self {
        Self { in_title: false, bytes }
    }

    /// Every place where the characters of `name` occur, in any case, width or script, but not inside a longer word
    /// of Latin letters. It uses no dictionary, so it also finds 美的 in 完美的.
    pub fn find<'a>(text: impl Into<Text<'a>>, name: &str) -> Vec<Self> {
        let (text, name) = (text.into(), fold_str(name.trim()));
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let mut spans = Vec::new();
        for (in_title, field) in [(true, text.title), (false, text.body)] {
            let folded = fold(field);
            for (start, found) in folded.as_str().match_indices(&name).filter(|_| !name.is_empty()) {
                let (before, after) = (&folded.as_str()[..start], &folded.as_str()[start + found.len()..]);
                let runs_on = name.starts_with(is_letter) && before.ends_with(is_letter)
                    || name.ends_with(is_letter) && after.starts_with(is_letter);
                if !runs_on {
                    spans.push(Self { in_title, bytes: folded.original_range(start..start + found.len()) });
                }
            }
        }
        spans
    }
}

/// A sentence that names a subject.
pub(super) struct Sentence<'a> {
    /// As it was written.
    pub text: &'a str,
    /// With [`OWN`] and [`OTHER`] in place of the names, which say nothing about the tone whatever words they hold.
    pub masked: String,
    pub in_title: bool,
}

/// A text with the names of all its subjects.
pub(super) struct Named<'a> {
    fields: [Field<'a>; 2],
}

/// The title or the body.
struct Field<'a> {
    text: &'a str,
    in_title: bool,
    sentences: Vec<Range<usize>>,
    /// In order of start.
    names: Vec<Name>,
    /// For each subject, where its names start, in order.
    starts: Vec<Vec<usize>>,
}

struct Name {
    bytes: Range<usize>,
    subject: usize,
}

impl<'a> Named<'a> {
    /// Spans that are empty, or no stretch of characters of the text, are passed over.
    pub fn new(text: Text<'a>, subjects: &[impl AsRef<[Span]>]) -> Self {
        let field = |in_title: bool, text: &'a str| {
            let mut names = Vec::new();
            for (subject, spans) in subjects.iter().enumerate() {
                let spans = spans.as_ref().iter().filter(|span| span.in_title == in_title);
                let spans =
                    spans.filter(|span| text.get(span.bytes.clone()).is_some_and(|name| !name.is_empty()));
                names.extend(spans.map(|span| Name { bytes: span.bytes.clone(), subject }));
            }
            names.sort_by_key(|name| name.bytes.start);
            if !in_title {
                names.extend(references(text, &names));
                names.sort_by_key(|name| name.bytes.start);
            }
            let mut starts = vec![Vec::new(); subjects.len()];
            names.iter().for_each(|name| starts[name.subject].push(name.bytes.start));
            let sentences = match names.last() {
                None => Vec::new(),
                Some(_) if in_title => std::iter::once(0..text.len()).collect(),
                Some(last) => {
                    sentence_ranges(text).take_while(|range| range.start < last.bytes.end).collect()
                }
            };
            Field { text, in_title, sentences, names, starts }
        };
        Self { fields: [field(true, text.title), field(false, text.body)] }
    }

    /// The first sentences that name a subject, without repeats.
    pub fn sentences(&self, subject: usize) -> Vec<Sentence<'a>> {
        let mut sentences = Vec::<Sentence<'a>>::new();
        for field in &self.fields {
            let mut read = 0;
            for &start in &field.starts[subject] {
                if sentences.len() == MAX_SENTENCES {
                    break;
                }
                if start < read {
                    continue;
                }
                let Some(window) = field.window(start) else { continue };
                read = window.end;
                let text = field.text[window.clone()].trim();
                if sentences.iter().all(|earlier| earlier.text != text) {
                    sentences.push(Sentence {
                        text,
                        masked: field.mask(window, subject),
                        in_title: field.in_title,
                    });
                }
            }
        }
        sentences
    }
}

/// The phrases such as 该公司 that stand for a subject. `names` are in order of start.
fn references(body: &str, mut names: &[Name]) -> Vec<Name> {
    let (mut references, mut antecedent) = (Vec::new(), None);
    for sentence in sentence_ranges(body) {
        if names.is_empty() && antecedent.is_none() {
            break;
        }
        let (named, later) = names.split_at(names.partition_point(|name| name.bytes.start < sentence.end));
        names = later;
        let mut first = named.first();
        // A listed name may itself begin like a reference.
        let opens_with_name = first.is_some_and(|name| name.bytes.start <= sentence.start);
        if let Some(subject) = antecedent
            && !opens_with_name
            && let Some(length) = opening_reference(&body[sentence.clone()])
        {
            references.push(Name { bytes: sentence.start..sentence.start + length, subject });
            first = references.last();
        }
        let stands_alone = |first: &&Name| {
            let before = body.get(sentence.start..first.bytes.start).unwrap_or_default();
            let after = body.get(first.bytes.end..sentence.end).unwrap_or_default();
            named.iter().all(|name| name.subject == first.subject) && is_antecedent(before, after)
        };
        antecedent = first.filter(stands_alone).map(|name| name.subject);
    }
    references
}

impl Field<'_> {
    /// The sentence of the name that starts at `start`, or the part of it around the name.
    fn window(&self, start: usize) -> Option<Range<usize>> {
        let sentence =
            self.sentences.get(self.sentences.partition_point(|sentence| sentence.end <= start))?;
        let first = self.text.ceil_char_boundary(start.saturating_sub(BYTES_BEFORE)).max(sentence.start);
        let end = self.text.floor_char_boundary(start + BYTES_AFTER).min(sentence.end);
        Some(first.min(start)..end)
    }

    /// Names that overlap become one mark, which is [`OWN`] if any of them is of `subject`.
    fn mask(&self, window: Range<usize>, subject: usize) -> String {
        let (mut masked, mut at) = (String::with_capacity(window.len()), window.start);
        let names = &self.names[self.names.partition_point(|name| name.bytes.start < window.start)..];
        for name in names.iter().take_while(|name| name.bytes.start < window.end) {
            let mark = if name.subject == subject { OWN } else { OTHER };
            if name.bytes.start >= at {
                masked.push_str(&self.text[at..name.bytes.start]);
                masked.push(mark);
            } else if mark == OWN {
                masked.pop();
                masked.push(mark);
            }
            at = name.bytes.end.clamp(at, window.end);
        }
        masked + &self.text[at..window.end]
    }
}
