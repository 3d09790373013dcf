//! Every word and compound that could be a keyword, with the evidence of its occurrences.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use webmine_text::{Numbering, Pos, in_dictionary, is_han};

use crate::listed::List;
use crate::words::{Role, Word, Words};

/// The most words in a compound.
const LONGEST: usize = 4;
/// Past this many units of the body, a compound that occurs once is not considered.
const LEAD: usize = 200;
/// A text of no more units has little room to repeat anything.
const SHORT_TEXT: usize = 60;
const NONE: u32 = u32::MAX;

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
}

impl Side {
    #[inline]
    fn add(&mut self, other: &Self) {
        self.edge += other.edge;
        self.noun += other.noun;
        self.fragment += other.fragment;
        self.cue += other.cue;
    }
}

#[derive(Debug, Default, Clone)]
pub(crate) struct Candidate {
    pub left: Side,
    pub right: Side,
    /// The count of the most frequent candidate that is this one with one more word before it.
    pub left_extended: u32,
    /// The same with a word after it.
    pub right_extended: u32,
    pub count: u32,
    pub in_title: u32,
    pub quoted: u32,
    /// The units of its first occurrence.
    units: Range<u32>,
    /// The unit at which it first starts in the body, or [`NONE`].
    first_in_body: u32,
    /// An index of `Candidates::occurrences`.
    latest: u32,
    /// Its index in [`Candidates::all`].
    pub id: u32,
    /// The id of the same run without its last word.
    pub head: u32,
    /// The same without its first word.
    tail: u32,
}

impl Candidate {
    /// The units of its first occurrence.
    #[inline]
    pub fn units(&self) -> Range<usize> {
        self.units.start as usize..self.units.end as usize
    }

    /// The unit at which it first starts in the body.
    #[inline]
    pub fn first_in_body(&self) -> Option<usize> {
        (self.first_in_body != NONE).then_some(self.first_in_body as usize)
    }
}

/// A run of units that may be a candidate's.
#[derive(Debug, Default, Clone, Copy)]
struct Occurrence {
    start: u32,
    last: u32,
    /// The index of the same run without its last unit.
    head: u32,
    candidate: u32,
    /// The index of the candidate's occurrence before this one.
    earlier: u32,
}

/// Index 0 of both lists is the run of no words, which is the head and the tail of every single word. With it, words
/// and compounds go through the same steps, and no branch depends on the text.
#[derive(Debug)]
pub(crate) struct Candidates<'w, 'a> {
    pub words: &'w Words<'a>,
    /// In order of appearance, so that each comes after its head.
    pub all: Vec<Candidate>,
    occurrences: Vec<Occurrence>,
}

/// What a word tells about the candidates next to it.
#[derive(Clone, Copy)]
struct Neighbour {
    before: Side,
    after: Side,
    is_quote: bool,
}

impl Neighbour {
    const EDGE: Side = Side { edge: 1, noun: 0, fragment: 0, cue: 0 };
    const NOTHING: Self = Self { before: Self::EDGE, after: Self::EDGE, is_quote: false };

    #[inline]
    fn of(word: &Word<'_>, chinese: bool) -> Self {
        let breaks = word.role == Role::Break;
        let is_fragment = if chinese { word.chars == 1 } else { word.is_capitalized() };
        let side = |cues: List| Side {
            edge: (breaks | word.generic).into(),
            noun: (!breaks & !word.generic & (word.pos.is_noun() | (word.pos == Pos::Latin))).into(),
            fragment: (!breaks & is_fragment).into(),
            cue: (breaks & word.lists.has(cues)).into(),
        };
        Self {
            before: side(List::Opens),
            after: side(List::Closes),
            is_quote: breaks & word.lists.has(List::Quote),
        }
    }
}

/// Every run of up to [`LONGEST`] joinable units, by its last unit and then by its length.
fn runs(words: &Words<'_>) -> Vec<Occurrence> {
    let mut runs = Vec::with_capacity(1 + LONGEST * words.units.len());
    runs.push(Occurrence::default());
    // The runs that end at the unit before: where they are in the list, and how many may be carried on.
    let (mut before, mut open) = (0, 0);
    for (at, unit) in words.units.iter().enumerate() {
        let word = &words.words[unit.word];
        let breaks = (word.role == Role::Break) & !(word.lists.has(List::Of) && joins_name(words, at));
        let is_joinable = (word.count > 1) | (at < words.title_units + LEAD);
        let count = select(breaks, 0, select(unit.attached & is_joinable, (open + 1).min(LONGEST), 1));
        let (len, last) = (runs.len(), at as u32);
        let run = |extra: usize| {
            let head = if extra == 0 { 0 } else { before + extra - 1 };
            Occurrence {
                start: last.wrapping_sub(extra as u32),
                last,
                head: head as u32,
                candidate: 0,
                earlier: 0,
            }
        };
        // Writing all and keeping some spares a loop whose length cannot be predicted.
        runs.extend_from_slice(&std::array::from_fn::<_, LONGEST, _>(run));
        runs.truncate(len + count);
        (before, open) = (len, select(is_joinable, count, 0));
    }
    runs
}

impl<'w, 'a> Candidates<'w, 'a> {
    pub fn new(words: &'w Words<'a>) -> Self {
        let units = &words.units;
        let mut occurrences = runs(words);
        let mut ids = Numbering::with_capacity(occurrences.len());
        for at in 1..occurrences.len() {
            let Occurrence { head, last, .. } = occurrences[at];
            let key =
                u64::from(occurrences[head as usize].candidate) << 32 | units[last as usize].word as u64;
            occurrences[at].candidate = 1 + ids.number(key) as u32;
        }

        let mut neighbours: Vec<_> =
            words.words.iter().map(|word| Neighbour::of(word, words.chinese)).collect();
        let nothing = neighbours.len();
        neighbours.push(Neighbour::NOTHING);
        let unseen =
            Candidate { units: NONE..NONE, first_in_body: NONE, latest: NONE, ..Candidate::default() };
        let mut all = vec![unseen; 1 + ids.keys().len()];
        for at in 1..occurrences.len() {
            let Occurrence { start, last, head, candidate: id, .. } = occurrences[at];
            let (first, next) = (start as usize, units.get(last as usize + 1));
            let before =
                &neighbours[select(units[first].attached, units[first.saturating_sub(1)].word, nothing)];
            let after = &neighbours[next.map_or(nothing, |next| select(next.attached, next.word, nothing))];
            let in_title = first < words.title_units;
            let candidate = &mut all[id as usize];
            candidate.count += 1;
            candidate.quoted += u32::from(before.is_quote & after.is_quote);
            candidate.left.add(&before.before);
            candidate.right.add(&after.after);
            candidate.in_title += u32::from(in_title);
            candidate.first_in_body = candidate.first_in_body.min(select(in_title, NONE, start));
            candidate.units = candidate.units.start.min(start)..candidate.units.end.min(last + 1);
            candidate.id = id;
            candidate.head = occurrences[head as usize].candidate;
            candidate.tail = select(head == 0, 0, occurrences[at - 1].candidate);
            occurrences[at].earlier = std::mem::replace(&mut candidate.latest, at as u32);
        }
        for id in 1..all.len() {
            let (head, tail, count) = (all[id].head as usize, all[id].tail as usize, all[id].count);
            all[tail].left_extended = all[tail].left_extended.max(count);
            all[head].right_extended = all[head].right_extended.max(count);
        }
        Self { words, all, occurrences }
    }

    /// The candidates that have the form of a keyword, in order of appearance.
    pub fn well_formed(&self) -> Vec<&Candidate> {
        self.well_formed_if(|_, _, _| true)
    }

    /// Those of them that are worth scoring: the commonest kind of [scrap](Self::is_scrap) is left out.
    pub fn eligible(&self) -> Vec<&Candidate> {
        self.well_formed_if(|candidate, first, last| {
            !(self.is_lone(candidate) & (first.is_single | last.is_single))
        })
    }

    /// `test` is given each candidate with its first and its last word.
    #[inline]
    fn well_formed_if(&self, test: impl Fn(&Candidate, &Word<'_>, &Word<'_>) -> bool) -> Vec<&Candidate> {
        let (mut eligible, mut count) = (vec![&self.all[0]; self.all.len()], 0);
        let mut is_quantity = vec![true; self.all.len()];
        for candidate in &self.all[1..] {
            let Range { start, end } = candidate.units();
            let (first, last) = (self.words.at(start), self.words.at(end - 1));
            is_quantity[candidate.id as usize] =
                is_quantity[candidate.head as usize] & matches!(last.pos, Pos::Numeral | Pos::Measure);
            let is_compound = (first.role != Role::Break)
                & (last.role != Role::Break)
                & ((candidate.count > 1) | (start < self.words.title_units + LEAD))
                & !is_quantity[candidate.id as usize];
            eligible[count] = candidate;
            count += usize::from(
                select(end - start == 1, first.role == Role::Free, is_compound)
                    & test(candidate, first, last),
            );
        }
        eligible.truncate(count);
        eligible
    }

    /// Whether a Chinese candidate is a scrap of its sentence: a count (1例), what follows a number (名旅客), or
    /// something that only the segmenter vouches for and that a long text has once (率超过, 看战).
    pub fn is_scrap(&self, candidate: &Candidate) -> bool {
        let (words, Range { start, end }) = (self.words, candidate.units());
        let (first, last) = (words.at(start), words.at(end - 1));
        let follows_number = |at: usize| words.units[at].attached && words.at(at - 1).pos == Pos::Numeral;
        if first.is_single && self.starts(candidate).all(follows_number)
            || first.pos == Pos::Numeral && last.is_single && end - start == 2 && last.term != "后"
        {
            return true;
        }
        let is_guess = || {
            end - start == 1
                && first.term.starts_with(is_han)
                && !first.pos.is_name()
                && !in_dictionary(first.term)
        };
        self.is_lone(candidate) && (first.is_single || last.is_single || is_guess())
    }

    /// Whether a text that has room to repeat a candidate does not.
    #[inline]
    fn is_lone(&self, candidate: &Candidate) -> bool {
        // A title that the body repeats has everything twice, beside the same neighbour.
        let is_echo = (candidate.count == 2) & (candidate.left_extended.max(candidate.right_extended) == 2);
        ((candidate.count == 1) | is_echo) & (self.words.units.len() > SHORT_TEXT)
    }

    /// The first unit of each occurrence, from the last to the first.
    pub fn starts(&self, candidate: &Candidate) -> impl Iterator<Item = usize> {
        let occurrence = |at: u32| self.occurrences.get(at as usize);
        std::iter::successors(occurrence(candidate.latest), move |later| occurrence(later.earlier))
            .map(|occurrence| occurrence.start as usize)
    }
}

/// Whether an `of` stands in a name such as `Bank of England`.
fn joins_name(words: &Words<'_>, at: usize) -> bool {
    words.units[at].attached
        && words.units.get(at + 1).is_some_and(|next| next.attached)
        && words.at(at - 1).is_capitalized()
        && words.at(at + 1).is_capitalized()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use webmine_text::Segmenter;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_candidate_is_found_wherever_its_words_stand_in_a_row(
            tokens in prop::collection::vec(prop::sample::select(vec!["ferry", "harbour", "fog", "the", ","]), 0..40),
        ) {
            let text = Segmenter::new().segment("", &tokens.join(" "));
            let words = Words::new(&text, None);
            let candidates = Candidates::new(&words);
            let mut found = Vec::new();
            for candidate in candidates.well_formed() {
                prop_assert_eq!(candidates.starts(candidate).count(), candidate.count as usize);
                found.extend(candidates.starts(candidate).map(|start| (&tokens[candidate.units()], start)));
            }
            let mut all = Vec::new();
            for len in 1..=LONGEST {
                let is_plain = |(run, _): &(&[&str], usize)| !run.contains(&"the") && !run.contains(&",");
                all.extend(tokens.windows(len).zip(0..).filter(is_plain));
            }
            found.sort_unstable();
            all.sort_unstable();
            prop_assert_eq!(found, all);
        }
    }
}
