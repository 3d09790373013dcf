//! A text as a sequence of numbered words, with each word's counts.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use webmine_names::is_fragment;
use webmine_text::{Pos, Segmented, TermKey, Token, idf, is_han};

use crate::DocumentFrequencies;
use crate::listed::{List, Lists};
use crate::units::{Unit, Units};

/// Where in a keyword a word may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Anywhere, also alone.
    Free,
    /// Only with other words: a number, or a single ideograph or letter.
    Bound,
    /// Nowhere: punctuation, stop words, and words that the segmenter made of leftovers.
    Break,
}

/// A distinct term of the text. One that has no unit of its own has a count of 0, and is a [`Role::Break`].
#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub term: &'a str,
    pub pos: Pos,
    pub role: Role,
    pub generic: bool,
    pub lists: Lists,
    pub chars: u32,
    /// Whether it is one ideograph.
    pub is_single: bool,
    /// Its first and its last character.
    pub ends: [char; 2],
    pub idf: f32,
    pub count: u32,
    pub in_title: bool,
    /// The index of its first unit.
    pub first: usize,
    /// How often it is capitalised inside a sentence of the body, less how often it is not.
    capitals: i32,
}

impl Word<'_> {
    pub fn is_capitalized(&self) -> bool {
        self.capitals > 0
    }

    pub fn tf_idf(&self) -> f32 {
        self.count as f32 * self.idf
    }
}

#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub text: &'a Segmented,
    pub words: Vec<Word<'a>>,
    pub units: Vec<Unit>,
    pub title_units: usize,
    /// The first unit after the article's own dateline, if it has one. The dateline itself has no units.
    pub after_dateline: Option<usize>,
    /// The folded title.
    pub title: &'a str,
    pub chinese: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a Segmented, corpus: Option<&DocumentFrequencies>) -> Self {
        let Units { units, words, after_dateline } = Units::new(text);
        let mut uses = vec![Uses::default(); words];
        for (at, unit) in units.iter().enumerate().rev() {
            uses[unit.word] = Uses { first: at, count: uses[unit.word].count + 1 };
        }
        let mut words: Vec<_> = uses.into_iter().map(|uses| Word::new(text, &units, uses, corpus)).collect();

        let (mut latin, mut han) = (0, 0);
        for (at, unit) in units.iter().enumerate() {
            let Some(token) = text.get(unit.tokens.start) else { continue };
            han += usize::from(!matches!(token.pos, Pos::Latin | Pos::Numeral | Pos::Punctuation));
            if token.pos == Pos::Latin {
                latin += 1;
                let is_inside = token_before(text, &units, at).is_some_and(|before| {
                    before.sentence == token.sentence && (before.is_word() || before.term == ",")
                });
                if is_inside && !token.in_title() {
                    let has_capital = text.surface(&token).contains(char::is_uppercase);
                    words[unit.word].capitals += if has_capital { 1 } else { -1 };
                }
            }
        }
        let chinese = 2 * han > latin;
        if !chinese {
            for word in words.iter_mut().filter(|word| word.pos == Pos::Latin) {
                word.pos = guess_english(word);
            }
        }
        let title_units = units.partition_point(|unit| unit.sentence == 0);
        Self {
            text,
            words,
            units,
            title_units,
            after_dateline,
            title: text.phrase(0..text.title_tokens().len()),
            chinese,
        }
    }

    /// The word of the unit at `at`.
    #[inline]
    pub fn at(&self, at: usize) -> &Word<'a> {
        &self.words[self.units[at].word]
    }

    /// The folded text of a run of units, which is not empty.
    pub fn phrase(&self, units: Range<usize>) -> &'a str {
        self.text.phrase(self.units[units.start].tokens.start..self.units[units.end - 1].tokens.end)
    }

    /// Where a run of units lies in the title or the body.
    pub fn range(&self, units: Range<usize>) -> Range<usize> {
        let first = self.text.get(self.units[units.start].tokens.start);
        let last = self.text.get(self.units[units.end - 1].tokens.end - 1);
        first.zip(last).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

/// The units of one word.
#[derive(Clone, Copy, Default)]
struct Uses {
    first: usize,
    count: u32,
}

/// The token before a unit, unless that was left out.
#[inline]
fn token_before<'a>(text: &'a Segmented, units: &[Unit], at: usize) -> Option<Token<'a>> {
    let end = units[..at].last()?.tokens.end;
    text.get(end - 1).filter(|_| end == units[at].tokens.start)
}

impl<'a> Word<'a> {
    fn unused() -> Self {
        Self {
            term: "",
            pos: Pos::Punctuation,
            role: Role::Break,
            generic: false,
            lists: Lists::default(),
            chars: 0,
            is_single: false,
            ends: [' '; 2],
            idf: 0.0,
            count: 0,
            in_title: false,
            first: 0,
            capitals: 0,
        }
    }

    #[inline]
    fn new(text: &'a Segmented, units: &[Unit], uses: Uses, corpus: Option<&DocumentFrequencies>) -> Self {
        let Uses { first, count } = uses;
        let Some(tokens) = units.get(first).filter(|_| count > 0).map(|unit| unit.tokens.clone()) else {
            return Self::unused();
        };
        let Some(head) = text.get(tokens.start) else { return Self::unused() };
        let mut word = Self {
            term: head.term,
            pos: head.pos,
            lists: Lists::of(head.info.key),
            chars: head.info.chars,
            idf: head.idf(),
            count,
            in_title: head.in_title(),
            first,
            ..Self::unused()
        };
        let (is_token, mut last) = (tokens.len() == 1, head.info.last);
        if !is_token {
            word.term = text.phrase(tokens);
            last = word.term.chars().next_back().unwrap_or(last);
            word.lists = Lists::of(TermKey::of(word.term));
            word.chars = word.term.chars().count() as u32;
            word.idf = idf(word.term);
            word.pos = match head.pos {
                Pos::Numeral if !word.term.contains(char::is_alphabetic) => Pos::Numeral,
                Pos::Latin | Pos::Numeral if !is_han(last) => Pos::Latin,
                _ => Pos::Name,
            };
        }
        word.is_single = (word.chars == 1) & head.info.is_han;
        word.ends = [head.info.first, last];
        if let Some(corpus) = corpus {
            word.idf = corpus.idf(word.term);
        }

        // `&` and `|` where `&&` and `||` would branch, on conditions that change from word to word.
        let (is_single, is_number) = (word.chars == 1, word.pos == Pos::Numeral);
        let is_grammar =
            matches!(word.pos, Pos::Punctuation | Pos::Particle | Pos::Pronoun | Pos::Conjunction);
        let breaks = (is_single & is_grammar) | (is_token & head.stop & !word.lists.has(List::Affix));
        let is_free = !(breaks | is_single | is_number);
        word.generic = is_free & (word.lists.has(List::Generic) | is_anonymous(word.term, last));
        word.role = select(breaks, Role::Break, select(is_free, Role::Free, Role::Bound));
        word.idf = select(breaks | is_number, 0.0, word.idf);
        if is_fragment(&head, token_before(text, units, first).as_ref()) && is_free && is_token {
            (word.role, word.idf) = (Role::Break, 0.0);
        }
        word
    }
}

/// Whether a term that ends in `last` is a name that news gives to a person whom it does not identify.
#[inline]
fn is_anonymous(term: &str, last: char) -> bool {
    last == '某' || last == '生' && term.ends_with("先生") || last == '士' && term.ends_with("女士")
}

/// Capitals, a list of verbs and a few endings stand in for an English tagger.
fn guess_english(word: &Word<'_>) -> Pos {
    let term = word.term;
    let ends = |endings: &[&str]| endings.iter().any(|end| term.len() > end.len() + 2 && term.ends_with(end));
    if word.is_capitalized() {
        Pos::Name
    } else if term.contains('-') {
        Pos::Attribute
    } else if word.lists.has(List::Verb)
        || term.strip_suffix('s').is_some_and(|stem| Lists::of(TermKey::of(stem)).has(List::Verb))
        || ends(&["ed"]) && !ends(&["eed"])
    {
        Pos::Verb
    } else if ends(&["ly"]) && !ends(&["ply", "mily", "mbly", "poly"]) {
        Pos::Adverb
    } else if ends(&["ing"]) {
        Pos::VerbalNoun
    } else if ends(&["ical", "onal", "ntal", "ial", "ral", "ous", "ive", "able", "ible", "ful", "less", "ic"])
    {
        Pos::Adjective
    } else {
        Pos::Noun
    }
}
