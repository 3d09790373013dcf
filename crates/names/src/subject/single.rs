//! One subject, and the search for it.

use std::ops::Range;

use webmine_text::{Segmented, fold_str};

use super::error::Error;
use super::form::{Form, Verdict, judge};
use super::occurrence::{Occurrence, locate};
use crate::dateline::Dateline;

/// Something to follow by its names.
///
/// ```
/// use webmine_names::{Prominence, Subject};
///
/// let midea = Subject::new("美的").aliases(["Midea"]);
/// let segmenter = webmine_text::Segmenter::new();
/// assert!(midea.occurrences(&segmenter.segment("完美的一天", "这是最美的风景。")).is_empty());
///
/// let text = segmenter.segment("美的发布年报", "Midea's sales rose.");
/// let found = midea.occurrences(&text);
/// assert_eq!((found.len(), Prominence::of(&text, &found)), (2, Some(Prominence::About)));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    pub(super) name: String,
    /// The name, then its aliases.
    pub(super) forms: Vec<Form>,
    pub(super) exclusions: Vec<Form>,
    pub(super) context: Vec<Form>,
    pub(super) rivals: Vec<String>,
}

impl Subject {
    /// A subject with one name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.trim().to_owned(),
            forms: vec![Form::new(name)],
            exclusions: Vec::new(),
            context: Vec::new(),
            rivals: Vec::new(),
        }
    }

    /// Adds other names for it, in either language: short forms, brands, share codes.
    #[must_use]
    pub fn aliases(mut self, aliases: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.forms.extend(aliases.into_iter().map(|alias| Form::new(alias.as_ref())));
        self
    }

    /// Adds what is not the subject. A phrase that holds one of its names hides that occurrence (小米粥 for 小米).
    /// Any other phrase rules out each text that has it.
    #[must_use]
    pub fn exclude(mut self, phrases: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.exclusions.extend(phrases.into_iter().map(|phrase| Form::new(phrase.as_ref())));
        self
    }

    /// Adds words of which a text must have one, for a name that other things have too.
    #[must_use]
    pub fn context(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.context.extend(words.into_iter().map(|word| Form::new(word.as_ref())));
        self
    }

    /// Adds the names of the subjects that it is compared with.
    #[must_use]
    pub fn rivals(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.rivals.extend(names.into_iter().map(|name| name.as_ref().trim().to_owned()));
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its rivals.
    pub fn rival_names(&self) -> &[String] {
        &self.rivals
    }

    /// Whether this is its name or one of its aliases, in any case or script.
    pub fn is_called(&self, name: &str) -> bool {
        let pieces = Form::new(name).pieces;
        self.forms.iter().any(|form| form.pieces == pieces)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let mut all = self.forms.iter().chain(&self.exclusions).chain(&self.context);
        if let Some(blank) = all.find(|form| !form.written.contains(char::is_alphanumeric)) {
            return Err(Error::Blank { subject: self.name.clone(), phrase: blank.written.clone() });
        }
        match self.exclusions.iter().find(|exclusion| self.is_called(&exclusion.written)) {
            Some(own) => {
                Err(Error::ExcludesItself { subject: self.name.clone(), phrase: own.written.clone() })
            }
            None => Ok(()),
        }
    }

    /// Where a text names it, in order. A name does not count as a piece of other words, in a dateline, or, if it is
    /// an ordinary word too, in a text with no sign of the subject.
    pub fn occurrences(&self, text: &Segmented) -> Vec<Occurrence> {
        struct Candidate<'a> {
            form: &'a Form,
            folded: Range<usize>,
        }
        let terms = text.phrase(0..text.len());
        let mut candidates: Vec<_> = self
            .forms
            .iter()
            .flat_map(|form| form.find(terms).map(move |folded| Candidate { form, folded }))
            .collect();
        let has_context = || self.context.iter().any(|word| word.find(terms).next().is_some());
        if candidates.is_empty() || !self.context.is_empty() && !has_context() {
            return Vec::new();
        }
        for exclusion in &self.exclusions {
            let hidden: Vec<_> = exclusion.find(terms).collect();
            let phrase = fold_str(&exclusion.written);
            if !hidden.is_empty() && self.forms.iter().all(|form| form.find(&phrase).next().is_none()) {
                return Vec::new();
            }
            candidates.retain(|Candidate { folded, .. }| {
                let next = hidden.get(hidden.partition_point(|range| range.end < folded.end));
                next.is_none_or(|range| range.start > folded.start)
            });
        }
        candidates.sort_by_key(|Candidate { folded, .. }| (folded.start, usize::MAX - folded.end));
        let dateline = Dateline::find(text.body()).map_or(0..0, |dateline| dateline.range);
        let (mut found, mut doubtful, mut end) = (Vec::new(), Vec::new(), 0);
        let (mut is_likely, mut is_ordinary) = (false, false);
        for Candidate { form, folded } in candidates {
            let Some(occurrence) = locate(text, &folded).filter(|_| folded.start >= end) else { continue };
            if !occurrence.in_title() && dateline.contains(&occurrence.range.start) {
                continue;
            }
            match judge(text, terms, form, &folded, &occurrence) {
                Verdict::Yes => found.push(occurrence),
                Verdict::IfMeant => doubtful.push(occurrence),
                Verdict::Likely => {
                    is_likely = true;
                    doubtful.push(occurrence);
                }
                Verdict::Ordinary => {
                    is_ordinary = true;
                    continue;
                }
                Verdict::No => continue,
            }
            end = folded.end;
        }
        if !found.is_empty() || !self.context.is_empty() || is_likely && !is_ordinary {
            found.append(&mut doubtful);
            found.sort_by_key(|occurrence| (occurrence.sentence, occurrence.range.start));
        }
        found
    }
}
