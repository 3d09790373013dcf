//! A followed organisation, product or place: where a text names it, and whether the text is about it.

use std::ops::Range;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use webmine_text::{MAX_IDF, Pos, Segmented, fold_str, idf, in_dictionary, is_han, is_whole_word};

use crate::characters::WIDTH;
use crate::vocabulary::{Known, has_capitals_of, stands_as_firm};
use crate::{Dateline, Error};

/// A Chinese name this long is not spelt by chance by the ends of other words.
const LONG_NAME: usize = 4;
/// So many sentences open a body, after any dateline.
const LEAD_SENTENCES: u32 = 2;
/// A text that names a subject in this share of its sentences, and at least [`RECURRING`] times, is about it.
const SHARE_OF_SENTENCES: f32 = 0.2;
const RECURRING: usize = 3;
/// An English word this rare is a name with or without its capital.
const RARE_IDF: f32 = MAX_IDF - 1.0;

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
    name: String,
    /// The name, then its aliases.
    forms: Vec<Form>,
    exclusions: Vec<Form>,
    context: Vec<Form>,
    rivals: Vec<String>,
}

/// Where a text names a subject.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The indices of the tokens that hold it.
    pub tokens: Range<usize>,
    /// Its bytes in the title or the body as written.
    pub range: Range<usize>,
    /// The number of its sentence: 0 for the title, and from 1 in the body.
    pub sentence: u32,
}

impl Occurrence {
    /// Whether it is in the title.
    pub fn in_title(&self) -> bool {
        self.sentence == 0
    }
}

/// How much of a text a subject takes up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    /// The text names it on the way to something else.
    Passing,
    /// The text is about it.
    About,
}

impl Prominence {
    /// Judges a subject by its occurrences; `None` if there are none.
    ///
    /// A text is about a subject that its title names; that its lead names, if the subject comes back or the text is
    /// no more than a lead; or that a fifth of its sentences name, three times at least.
    pub fn of(text: &Segmented, occurrences: &[Occurrence]) -> Option<Self> {
        let first = occurrences.first()?;
        if first.in_title() {
            return Some(Self::About);
        }
        let sentences = text.tokens().next_back().map_or(0, |last| last.sentence);
        let start = Dateline::find(text.body()).map_or(0, |dateline| dateline.range.end);
        let opening = text.body_tokens().find(|token| token.start >= start).map_or(1, |token| token.sentence);
        let naming = occurrences.chunk_by(|a, b| a.sentence == b.sentence).count();
        let leads = first.sentence < opening + LEAD_SENTENCES;
        let is_brief = text.title().is_empty() && sentences < opening + LEAD_SENTENCES;
        let recurs = naming >= RECURRING && naming as f32 >= SHARE_OF_SENTENCES * sentences as f32;
        let returns = leads
            && naming > 1
            && (naming >= RECURRING || naming as f32 >= SHARE_OF_SENTENCES * sentences as f32);
        Some(if is_brief || recurs || returns { Self::About } else { Self::Passing })
    }
}

/// One way to write a name.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Form {
    written: String,
    /// Its folded words and runs of ideographs. Spaces and hyphens between them are optional.
    pieces: Vec<String>,
    /// Whether it is an ordinary Chinese word too, so that a text must show that it means the name.
    ordinary: bool,
    /// Whether it is an ordinary English word without its capitals.
    needs_capitals: bool,
}

impl Form {
    fn new(written: &str) -> Self {
        let written = written.trim();
        let pieces: Vec<String> =
            webmine_text::tokens(written).map(|piece| piece.term()).filter(|term| term != "-").collect();
        let folded = fold_str(written);
        let is_chinese = folded.contains(is_han);
        let ordinary =
            is_chinese && (Known::get(&folded).is_some_and(|known| known.ordinary) || folded.ends_with('的'));
        let needs_capitals = !is_chinese && pieces.iter().all(|piece| idf(piece) < RARE_IDF);
        Self { written: written.to_owned(), pieces, ordinary, needs_capitals }
    }

    /// Where the folded text spells it, with no English word or number cut in two.
    fn find<'a>(&'a self, terms: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_letter = |c: char| c.is_alphanumeric() && !is_han(c);
        let starts =
            self.pieces.first().into_iter().flat_map(|first| memmem::find_iter(terms.as_bytes(), first));
        starts.filter_map(move |start| {
            let mut rest = &terms[start..];
            for piece in &self.pieces {
                rest = rest.trim_start_matches([' ', '-']).strip_prefix(piece.as_str())?;
            }
            let range = start..terms.len() - rest.len();
            let name = &terms[range.clone()];
            let cuts = name.starts_with(is_letter) && terms[..start].ends_with(is_letter)
                || name.ends_with(is_letter) && rest.starts_with(is_letter);
            (!cuts).then_some(range)
        })
    }
}

/// Whether the word before a token makes an adjective or a foodstuff of it: 最美的, 吃苹果.
pub(crate) fn is_modified(text: &Segmented, at: usize) -> bool {
    const MODIFIERS: [&str; 26] = [
        "最", "很", "更", "太", "挺", "真", "极", "超", "多么", "非常", "这么", "那么", "十分", "如此", "不",
        "赴", "驻", "访", "旅", "吃", "斤", "颗", "碗", "种植", "有", "之",
    ];
    at.checked_sub(1)
        .and_then(|before| text.get(before))
        .is_some_and(|before| MODIFIERS.contains(&before.term))
}

/// The token that holds a byte of the text's folded form.
fn token_at(text: &Segmented, offset: usize) -> usize {
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = low.midpoint(high);
        if text.phrase(0..middle + 1).len() <= offset { low = middle + 1 } else { high = middle }
    }
    low
}

/// The occurrence at some bytes of the text's folded form, unless it runs over the end of a sentence.
fn locate(text: &Segmented, folded: &Range<usize>) -> Option<Occurrence> {
    let tokens = token_at(text, folded.start)..token_at(text, folded.end - 1) + 1;
    let (first, last) = (text.get(tokens.start)?, text.get(tokens.end - 1)?);
    let end_of = |at: usize| text.phrase(0..at + 1).len();
    // Folding keeps the number of characters, so the ends are found by counting those that are left over.
    let before = first.term[..folded.start + first.term.len() - end_of(tokens.start)].chars().count();
    let after = last.term[last.term.len() + folded.end - end_of(tokens.end - 1)..].chars().count();
    let start = first.start + text.surface(&first).chars().take(before).map(char::len_utf8).sum::<usize>();
    let end = last.end - text.surface(&last).chars().rev().take(after).map(char::len_utf8).sum::<usize>();
    (first.sentence == last.sentence).then_some(Occurrence {
        tokens,
        range: start..end,
        sentence: first.sentence,
    })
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

    fn check(&self) -> Result<(), Error> {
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
        let (mut found, mut doubtful, mut is_meant, mut end) =
            (Vec::new(), Vec::new(), !self.context.is_empty(), 0);
        for Candidate { form, folded } in candidates {
            let Some(occurrence) = locate(text, &folded).filter(|_| folded.start >= end) else { continue };
            if !occurrence.in_title() && dateline.contains(&occurrence.range.start) {
                continue;
            }
            match judge(text, terms, form, &folded, &occurrence) {
                Verdict::No => continue,
                Verdict::IfMeant => doubtful.push(occurrence),
                Verdict::Yes => {
                    is_meant = true;
                    found.push(occurrence);
                }
            }
            end = folded.end;
        }
        if is_meant {
            found.append(&mut doubtful);
            found.sort_by_key(|occurrence| (occurrence.sentence, occurrence.range.start));
        }
        found
    }
}

enum Verdict {
    Yes,
    /// It is the subject if the text names that beyond doubt elsewhere.
    IfMeant,
    No,
}

fn judge(text: &Segmented, terms: &str, form: &Form, folded: &Range<usize>, at: &Occurrence) -> Verdict {
    let name = &terms[folded.clone()];
    if !name.contains(is_han) {
        let field = if at.in_title() { text.title() } else { text.body() };
        let among_chinese = terms[folded.end..].trim_start().starts_with(is_han);
        let is_name =
            !form.needs_capitals || among_chinese || has_capitals_of(&form.written, &field[at.range.clone()]);
        return if is_name { Verdict::Yes } else { Verdict::No };
    }
    if !is_whole_word(terms, folded.clone()) {
        return match name.len() / WIDTH {
            // 中国银行业 is no bank.
            _ if form.ordinary || terms[folded.end..].starts_with('业') => Verdict::No,
            LONG_NAME.. => Verdict::Yes,
            // The dictionary cannot defend a name that it lacks against the words beside it.
            _ if !in_dictionary(name) => Verdict::IfMeant,
            _ => Verdict::No,
        };
    }
    if !form.ordinary {
        return Verdict::Yes;
    }
    let is_inside_name = text.phrase(at.tokens.clone()).len() > name.len()
        && text
            .get(at.tokens.start)
            .is_some_and(|token| token.pos == Pos::Organization || token.term.ends_with("公司"));
    if is_modified(text, at.tokens.start) {
        Verdict::No
    } else if is_inside_name || stands_as_firm(text, at.tokens.clone()) {
        Verdict::Yes
    } else {
        Verdict::IfMeant
    }
}

/// The subjects that are followed, with their rivals.
///
/// With serde it is a list of tables with the keys `name`, `aliases`, `exclude`, `context` and `rivals`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Definition>", into = "Vec<Definition>")]
pub struct Subjects {
    all: Vec<Subject>,
}

impl Subjects {
    /// Checks the subjects. A rival that is no subject's name or alias is added as a subject with that one name.
    /// A subject with no rivals of its own gets those that list it, and their other rivals.
    ///
    /// # Errors
    ///
    /// If a name or phrase is blank, two subjects have one name, or a subject excludes itself or is its own rival.
    pub fn new(subjects: impl IntoIterator<Item = Subject>) -> Result<Self, Error> {
        let mut all: Vec<Subject> = subjects.into_iter().collect();
        for at in 0..all.len() {
            let mut rivals = Vec::new();
            for rival in std::mem::take(&mut all[at].rivals) {
                let named = all.iter().position(|subject| fold_str(&subject.name) == fold_str(&rival));
                let known = named.or_else(|| all.iter().position(|subject| subject.is_called(&rival)));
                if known == Some(at) {
                    return Err(Error::OwnRival { subject: all[at].name.clone() });
                }
                let name = known.map_or(rival, |known| all[known].name.clone());
                if known.is_none() {
                    all.push(Subject::new(&name));
                }
                if !rivals.contains(&name) {
                    rivals.push(name);
                }
            }
            all[at].rivals = rivals;
        }
        let listed: Vec<Vec<String>> = all
            .iter()
            .map(|subject| [std::slice::from_ref(&subject.name), &subject.rivals].concat())
            .collect();
        for subject in all.iter_mut().filter(|subject| subject.rivals.is_empty()) {
            for name in listed.iter().filter(|names| names.contains(&subject.name)).flatten() {
                if *name != subject.name && !subject.rivals.contains(name) {
                    subject.rivals.push(name.clone());
                }
            }
        }
        for (at, subject) in all.iter().enumerate() {
            subject.check()?;
            if all[..at].iter().any(|earlier| earlier.forms[0].pieces == subject.forms[0].pieces) {
                return Err(Error::Repeated { subject: subject.name.clone() });
            }
        }
        Ok(Self { all })
    }

    /// The subjects as they were given, then the rivals that were added.
    pub fn iter(&self) -> std::slice::Iter<'_, Subject> {
        self.all.iter()
    }

    /// Whether nothing is followed.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The subject of this name, or else the first with this alias.
    pub fn get(&self, name: &str) -> Option<&Subject> {
        self.iter()
            .find(|subject| subject.name == name)
            .or_else(|| self.iter().find(|subject| subject.is_called(name)))
    }
}

/// A subject as it is written down.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default, alias = "exclusions")]
    exclude: Vec<String>,
    #[serde(default)]
    context: Vec<String>,
    #[serde(default)]
    rivals: Vec<String>,
}

impl TryFrom<Vec<Definition>> for Subjects {
    type Error = Error;

    fn try_from(definitions: Vec<Definition>) -> Result<Self, Error> {
        Self::new(definitions.into_iter().map(|Definition { name, aliases, exclude, context, rivals }| {
            Subject::new(&name).aliases(aliases).exclude(exclude).context(context).rivals(rivals)
        }))
    }
}

impl From<Subjects> for Vec<Definition> {
    fn from(subjects: Subjects) -> Self {
        let written = |forms: &[Form]| forms.iter().map(|form| form.written.clone()).collect();
        let define = |subject: Subject| Definition {
            aliases: written(&subject.forms[1..]),
            exclude: written(&subject.exclusions),
            context: written(&subject.context),
            name: subject.name,
            rivals: subject.rivals,
        };
        subjects.all.into_iter().map(define).collect()
    }
}
