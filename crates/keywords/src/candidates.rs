//! Every word and compound that could be a keyword, with the evidence of its occurrences.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use webmine_text::{Pos, in_dictionary, is_han};

use crate::words::{Role, Word, Words};

/// The most words in a compound.
const LONGEST: usize = 4;
/// Past this many units of the body, a compound that occurs once is not considered.
const LEAD: usize = 200;
/// A text of no more units has little room to repeat anything.
const SHORT_TEXT: usize = 60;
const NONE: usize = usize::MAX;

/// In how many of a candidate's occurrences the neighbour on one side is of each kind.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Side {
    /// Nothing, punctuation or a stop word.
    pub edge: u32,
    /// A noun that says something.
    pub noun: u32,
    /// A single ideograph, which the segmenter may have cut from the same word; or a capitalised word.
    pub fragment: u32,
    /// A word that announces a noun phrase (`the`, 基于) or closes one (`of`, 的).
    pub cue: u32,
    /// The count of the most frequent candidate that is this one and one word more.
    pub extended: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Candidate {
    /// The units of its first occurrence.
    pub units: Range<usize>,
    pub count: u32,
    pub in_title: u32,
    pub quoted: u32,
    /// The unit at which it first starts in the body.
    pub first_in_body: Option<usize>,
    pub left: Side,
    pub right: Side,
    /// An index of `Candidates::occurrences`.
    latest: usize,
    /// The candidates without its first word and without its last.
    parts: Option<(usize, usize)>,
}

#[derive(Debug)]
pub(crate) struct Candidates<'w, 'a> {
    pub words: &'w Words<'a>,
    /// Single words first, at their own numbers.
    all: Vec<Candidate>,
    /// The first unit of each occurrence, and the same candidate's occurrence before it.
    occurrences: Vec<(usize, usize)>,
}

/// What a word tells about a candidate next to it.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    edge: bool,
    noun: bool,
    fragment: bool,
    opens: bool,
    closes: bool,
    quote: bool,
}

impl Neighbour {
    const NOTHING: Self =
        Self { edge: true, noun: false, fragment: false, opens: false, closes: false, quote: false };

    fn of(word: &Word<'_>, chinese: bool) -> Self {
        if word.role == Role::Break {
            return Self {
                opens: matches!(
                    word.term,
                    "的" | "、"
                        | "与"
                        | "和"
                        | "及"
                        | "对"
                        | "在"
                        | "the"
                        | "a"
                        | "an"
                        | "of"
                        | "'s"
                        | "on"
                        | "for"
                        | "in"
                ),
                closes: matches!(
                    word.term,
                    "的" | "、"
                        | "与"
                        | "和"
                        | "及"
                        | "对"
                        | "在"
                        | "是"
                        | "中"
                        | ","
                        | "."
                        | "is"
                        | "was"
                        | "are"
                        | "were"
                        | "has"
                ),
                quote: matches!(word.term, "\"" | "《" | "》"),
                ..Self::NOTHING
            };
        }
        Self {
            edge: word.generic,
            noun: !word.generic && (word.pos.is_noun() || word.pos == Pos::Latin),
            fragment: if chinese { word.chars == 1 } else { word.is_capitalized() },
            ..Self::default()
        }
    }
}

impl Side {
    #[inline]
    fn meet(&mut self, neighbour: Neighbour, cue: bool) {
        self.edge += u32::from(neighbour.edge);
        self.noun += u32::from(neighbour.noun);
        self.fragment += u32::from(neighbour.fragment);
        self.cue += u32::from(cue);
    }
}

impl<'w, 'a> Candidates<'w, 'a> {
    pub fn new(words: &'w Words<'a>) -> Self {
        let units = &words.units;
        let neighbours: Vec<_> = words.words.iter().map(|word| Neighbour::of(word, words.chinese)).collect();
        let fresh = |units| Candidate { units, latest: NONE, ..Candidate::default() };
        let mut all = Vec::with_capacity(words.words.len() + units.len());
        all.extend(words.words.iter().map(|word| fresh(word.first..word.first + 1)));
        let mut occurrences = Vec::with_capacity(2 * units.len());
        let mut longer: HashMap<(usize, usize), usize> = HashMap::with_capacity(units.len());
        // The candidates of each length that end at the unit before.
        let (mut open, mut open_count) = ([0; LONGEST], 0);
        for (at, unit) in units.iter().enumerate() {
            let word = &words.words[unit.word];
            let inside_name = word.role == Role::Break && joins_name(words, at);
            if word.role == Role::Break && !inside_name {
                open_count = 0;
                continue;
            }
            let joinable = word.count > 1 || at < words.title_units + LEAD;
            let count = if unit.attached && joinable { (open_count + 1).min(LONGEST) } else { 1 };
            let mut ending = [unit.word; LONGEST];
            for i in 1..count {
                ending[i] = *longer.entry((open[i - 1], unit.word)).or_insert_with(|| {
                    all.push(Candidate {
                        parts: Some((ending[i - 1], open[i - 1])),
                        ..fresh(at - i..at + 1)
                    });
                    all.len() - 1
                });
            }
            let after = units
                .get(at + 1)
                .filter(|next| next.attached)
                .map_or(Neighbour::NOTHING, |next| neighbours[next.word]);
            for (i, &id) in ending[..count].iter().enumerate() {
                let (start, candidate) = (at - i, &mut all[id]);
                let before = if units[start].attached {
                    neighbours[units[start - 1].word]
                } else {
                    Neighbour::NOTHING
                };
                candidate.count += 1;
                candidate.quoted += u32::from(before.quote && after.quote);
                candidate.left.meet(before, before.opens);
                candidate.right.meet(after, after.closes);
                if unit.sentence == 0 {
                    candidate.in_title += 1;
                } else {
                    candidate.first_in_body.get_or_insert(start);
                }
                occurrences.push((start, candidate.latest));
                candidate.latest = occurrences.len() - 1;
            }
            (open, open_count) = (ending, if joinable { count } else { 0 });
        }
        for id in words.words.len()..all.len() {
            if let Candidate { parts: Some((tail, head)), count, .. } = all[id] {
                all[tail].left.extended = all[tail].left.extended.max(count);
                all[head].right.extended = all[head].right.extended.max(count);
            }
        }
        Self { words, all, occurrences }
    }

    /// The candidates that may be returned.
    pub fn iter(&self) -> impl Iterator<Item = &Candidate> {
        self.all.iter().filter(|candidate| {
            let Range { start, end } = candidate.units;
            let (first, last) = (self.words.at(start), self.words.at(end - 1));
            if end - start == 1 {
                return first.role == Role::Free;
            }
            first.role != Role::Break
                && last.role != Role::Break
                && (candidate.count > 1 || start < self.words.title_units + LEAD)
                && (start..end).any(|at| !matches!(self.words.at(at).pos, Pos::Numeral | Pos::Measure))
        })
    }

    /// Whether a Chinese candidate is a scrap of its sentence: a count (1例), what follows a number (名旅客), or
    /// something that only the segmenter vouches for and that a long text has once (率超过, 看战).
    pub fn is_scrap(&self, candidate: &Candidate) -> bool {
        let (words, Range { start, end }) = (self.words, candidate.units.clone());
        let (first, last) = (words.at(start), words.at(end - 1));
        let is_single = |word: &Word<'_>| word.chars == 1 && word.term.starts_with(is_han);
        let follows_number = |at: usize| words.units[at].attached && words.at(at - 1).pos == Pos::Numeral;
        if is_single(first) && self.starts(candidate).all(follows_number)
            || first.pos == Pos::Numeral && is_single(last) && end - start == 2 && last.term != "后"
        {
            return true;
        }
        let is_guess = || {
            end - start == 1
                && first.term.starts_with(is_han)
                && !first.pos.is_name()
                && !in_dictionary(first.term)
        };
        // A title that the body repeats has everything twice, beside the same neighbour.
        let is_once = candidate.count == 1
            || candidate.count == 2 && candidate.left.extended.max(candidate.right.extended) == 2;
        is_once && words.units.len() > SHORT_TEXT && (is_single(first) || is_single(last) || is_guess())
    }

    /// The first unit of each occurrence, from the last to the first.
    pub fn starts(&self, candidate: &Candidate) -> impl Iterator<Item = usize> {
        std::iter::successors(self.occurrences.get(candidate.latest), |&&(_, before)| {
            self.occurrences.get(before)
        })
        .map(|&(start, _)| start)
    }
}

/// Whether the unit is the `of` in a name such as `Bank of England`.
fn joins_name(words: &Words<'_>, at: usize) -> bool {
    words.at(at).term == "of"
        && words.units[at].attached
        && words.units.get(at + 1).is_some_and(|next| next.attached)
        && words.at(at - 1).is_capitalized()
        && words.at(at + 1).is_capitalized()
}
