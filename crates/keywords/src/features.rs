//! What the ranker knows about a candidate.

use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use webmine_text::{MAX_IDF, Pos};

use crate::candidates::{Candidate, Candidates};
use crate::words::{Role, Word, Words};

/// Declares the features once, so that names and values cannot fall out of step. Models store weights by these names:
/// a feature whose meaning changes needs a new one.
macro_rules! features {
    ($($name:ident),* $(,)?) => {
        pub(crate) const NAMES: &[&str] = &[$(stringify!($name)),*];
        pub(crate) const COUNT: usize = NAMES.len();

        struct Named { $($name: f32),* }

        impl Named {
            #[inline]
            fn values(self) -> [f32; COUNT] {
                [$(self.$name),*]
            }
        }
    };
}

features! {
    bias, text_length, count, once, tf_idf, word_counts, idf_mean, unknown_once, rare_last,
    in_title, title_only, title_compound, title_place, starts_title, title_idf, title_noun, title_substring,
    words_in_title, first_sentence, depth,
    compound, three_words, four_words, compound_count, cohesion, two_chars, three_chars, four_chars, long,
    left_edge, left_noun, left_fragment, left_cue, left_extended,
    right_edge, right_noun, right_fragment, right_cue, right_extended,
    ends_noun, ends_name, ends_verbal_noun, ends_verb, ends_bound, ends_generic,
    starts_verb, starts_bound, starts_generic, has_number, has_function_word, mixed_name, quoted,
}

/// What the words of a candidate add up to.
#[derive(Clone, Copy)]
struct Totals {
    idf: f32,
    tf_idf: f32,
    chars: u32,
    counts: u32,
    least_count: u32,
    in_title: u8,
    names: u8,
    has_number: bool,
    has_function_word: bool,
}

impl Totals {
    const NONE: Self = Self {
        idf: 0.0,
        tf_idf: 0.0,
        chars: 0,
        counts: 0,
        least_count: u32::MAX,
        in_title: 0,
        names: 0,
        has_number: false,
        has_function_word: false,
    };

    #[inline]
    fn with(self, word: &Word<'_>, chinese: bool) -> Self {
        Self {
            idf: self.idf + word.idf,
            tf_idf: self.tf_idf + word.tf_idf(),
            chars: self.chars + select((word.pos == Pos::Latin) | !chinese, 2, word.chars),
            counts: self.counts + word.count,
            least_count: self.least_count.min(word.count),
            in_title: self.in_title + u8::from(word.in_title),
            names: self.names + u8::from(word.pos.is_name()),
            has_number: self.has_number | matches!(word.pos, Pos::Numeral | Pos::Measure),
            has_function_word: self.has_function_word | is_function_word(word),
        }
    }
}

/// Computes the features of one text's candidates.
pub(crate) struct Features<'c, 'w, 'a> {
    candidates: &'c Candidates<'w, 'a>,
    /// By candidate.
    totals: Vec<Totals>,
    /// For each word, whether the title may have its first and its last character.
    may_be_in_title: Vec<bool>,
    text_length: f32,
    best_tf_idf: f32,
    /// From -1 for a Chinese news story, whose keywords are mostly single words of its headline, to 1 for an abstract
    /// or a notice, which names its subject in long compounds. It is 0 in other languages.
    pub style: f32,
}

impl<'c, 'w, 'a> Features<'c, 'w, 'a> {
    pub fn new(candidates: &'c Candidates<'w, 'a>) -> Self {
        let (mut best_tf_idf, mut formal, mut informal) = (1.0f32, 1, 1);
        for word in &candidates.words.words {
            best_tf_idf = best_tf_idf.max(word.tf_idf() * f32::from(word.role == Role::Free));
            let is_informal = matches!(word.pos, Pos::Time | Pos::Pronoun | Pos::Adverb | Pos::Locative);
            let is_formal = matches!(word.pos, Pos::VerbalNoun | Pos::Latin) | (word.generic & !is_informal);
            formal += word.count * u32::from(is_formal);
            informal += word.count * u32::from(is_informal);
        }
        let text_length = (candidates.words.units.len() as f32).clamp(30.0, 3000.0).ln() - 5.5;
        let formality = formal as f32 / (formal + informal) as f32 - 0.5;
        let style =
            if candidates.words.chinese { (4.0 * formality - 0.75 * text_length + 0.15).tanh() } else { 0.0 };

        let words = candidates.words;
        let mut totals = vec![Totals::NONE; candidates.all.len()];
        for candidate in &candidates.all[1..] {
            let last = words.at(candidate.units().end - 1);
            totals[candidate.id as usize] = totals[candidate.head as usize].with(last, words.chinese);
        }
        Self { candidates, totals, may_be_in_title: may_be_in_title(words), text_length, best_tf_idf, style }
    }

    #[inline]
    pub fn of(&self, candidate: &Candidate) -> [f32; COUNT] {
        let words = self.candidates.words;
        let units = candidate.units();
        let (first, last, size) = (words.at(units.start), words.at(units.end - 1), units.len());
        let totals = self.totals[candidate.id as usize];
        let (idf_sum, chars, names) = (totals.idf, totals.chars, usize::from(totals.names));
        // A table, because a conversion is compiled to a branch.
        let is = |condition: bool| [0.0f32, 1.0][usize::from(condition)];
        let (per_word, per_use) = (1.0 / size as f32, 1.0 / candidate.count as f32);
        let share = |uses: u32| uses.cast_signed() as f32 * per_use;
        // One occurrence is always extended by its neighbour, which says nothing.
        let extended = |uses: u32| share(uses.saturating_sub(1));
        let (compound, in_title, count) =
            (is(size > 1), is(candidate.in_title > 0), ln(candidate.count as usize));
        let start = candidate.first_in_body();

        // The segmenter may have cut a word of the title otherwise than in the body.
        let may_be_in_title = |unit: usize| self.may_be_in_title[words.units[unit].word];
        let may_be_hidden = (candidate.in_title == 0)
            & (candidate.count > 1)
            & may_be_in_title(units.start)
            & may_be_in_title(units.end - 1);
        let hidden_in_title = may_be_hidden && words.title.contains(words.phrase(units));
        let (left, right) = (candidate.left, candidate.right);
        Named {
            bias: 1.0,
            text_length: self.text_length,
            count,
            once: is(candidate.count == 1),
            tf_idf: totals.tf_idf * per_word / self.best_tf_idf,
            word_counts: ln((totals.counts / size as u32) as usize),
            idf_mean: idf_sum * per_word / MAX_IDF,
            unknown_once: is(is_unknown_once(first) | is_unknown_once(last)),
            rare_last: (last.idf - 8.0).max(0.0) / 4.0,
            in_title,
            title_only: is(start.is_none()),
            title_compound: in_title * compound,
            title_place: in_title * candidate.units().start as f32 / words.title_units.max(1) as f32,
            starts_title: in_title * is(candidate.units().start == 0),
            title_idf: in_title * idf_sum * per_word / MAX_IDF,
            title_noun: in_title * is(last.pos.is_noun()),
            title_substring: is(hidden_in_title),
            words_in_title: f32::from(totals.in_title) * per_word,
            first_sentence: is(start.is_some_and(|at| words.units[at].sentence == 1)),
            depth: start.map_or(0.0, |at| ln(1 + (at - words.title_units) / 8)),
            compound,
            three_words: is(size > 2),
            four_words: is(size > 3),
            compound_count: compound * count,
            cohesion: compound * candidate.count as f32 / totals.least_count as f32,
            two_chars: is(chars == 2),
            three_chars: is(chars == 3),
            four_chars: is(chars == 4),
            long: is(chars > 6),
            left_edge: share(left.edge),
            left_noun: share(left.noun),
            left_fragment: share(left.fragment),
            left_cue: share(left.cue),
            left_extended: extended(candidate.left_extended),
            right_edge: share(right.edge),
            right_noun: share(right.noun),
            right_fragment: share(right.fragment),
            right_cue: share(right.cue),
            right_extended: extended(candidate.right_extended),
            ends_noun: is(matches!(last.pos, Pos::Noun | Pos::Phrase)),
            ends_name: is(last.pos.is_name() | (last.pos == Pos::Abbreviation)),
            ends_verbal_noun: is(last.pos == Pos::VerbalNoun),
            ends_verb: is(last.pos == Pos::Verb),
            ends_bound: is(last.role == Role::Bound),
            ends_generic: is(last.generic),
            starts_verb: compound * is(first.pos == Pos::Verb),
            starts_bound: is(first.role == Role::Bound),
            starts_generic: is(first.generic),
            has_number: is(totals.has_number),
            has_function_word: is(totals.has_function_word),
            mixed_name: is((names > 0) & (names < size)),
            quoted: is(candidate.quoted > 0),
        }
        .values()
    }
}

/// A quick test that spares most candidates a search of the title.
fn may_be_in_title(words: &Words<'_>) -> Vec<bool> {
    const CELLS: usize = 1024;
    let mut in_title = [false; CELLS];
    for c in words.title.chars() {
        in_title[c as usize % CELLS] = true;
    }
    words.words.iter().map(|word| word.ends.map(|c| in_title[c as usize % CELLS]) == [true; 2]).collect()
}

#[inline]
fn is_unknown_once(word: &Word<'_>) -> bool {
    (word.idf >= MAX_IDF) & (word.count == 1)
}

#[inline]
fn is_function_word(word: &Word<'_>) -> bool {
    matches!(
        word.pos,
        Pos::Adverb
            | Pos::Time
            | Pos::Locative
            | Pos::Pronoun
            | Pos::Preposition
            | Pos::Conjunction
            | Pos::Particle
    )
}

#[inline]
fn ln(count: usize) -> f32 {
    static SMALL: LazyLock<[f32; 128]> = LazyLock::new(|| std::array::from_fn(|n| (n.max(1) as f32).ln()));
    SMALL.get(count).copied().unwrap_or_else(|| (count as f32).ln())
}
