//! What the ranker knows about a candidate.

use std::sync::LazyLock;

use webmine_text::{MAX_IDF, Pos};

use crate::candidates::{Candidate, Candidates};
use crate::words::{Role, Word};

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

/// Computes the features of one text's candidates.
pub(crate) struct Features<'c, 'w, 'a> {
    candidates: &'c Candidates<'w, 'a>,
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
            if word.role == Role::Free {
                best_tf_idf = best_tf_idf.max(word.tf_idf());
            }
            match word.pos {
                Pos::VerbalNoun | Pos::Latin => formal += word.count,
                Pos::Time | Pos::Pronoun | Pos::Adverb | Pos::Locative => informal += word.count,
                _ => formal += word.count * u32::from(word.generic),
            }
        }
        let text_length = (candidates.words.units.len() as f32).clamp(30.0, 3000.0).ln() - 5.5;
        let formality = formal as f32 / (formal + informal) as f32 - 0.5;
        let style =
            if candidates.words.chinese { (4.0 * formality - 0.75 * text_length + 0.15).tanh() } else { 0.0 };
        Self { candidates, text_length, best_tf_idf, style }
    }

    #[inline]
    pub fn of(&self, candidate: &Candidate) -> [f32; COUNT] {
        let words = self.candidates.words;
        let units = candidate.units.clone();
        let (first, last, size) = (words.at(units.start), words.at(units.end - 1), units.len());
        let (mut idf_sum, mut tf_idf, mut chars) = (0.0, 0.0, 0);
        let (mut rarest, mut counts, mut titled, mut names) = (u32::MAX, 0, 0, 0);
        let (mut number, mut function) = (false, false);
        for word in units.map(|at| words.at(at)) {
            idf_sum += word.idf;
            tf_idf += word.tf_idf();
            chars += if word.pos == Pos::Latin || !words.chinese { 2 } else { word.chars };
            rarest = rarest.min(word.count);
            counts += word.count;
            titled += u32::from(word.in_title);
            names += usize::from(word.pos.is_name());
            number |= matches!(word.pos, Pos::Numeral | Pos::Measure);
            function |= is_function_word(word);
        }
        let is = |condition: bool| f32::from(u8::from(condition));
        let (per_word, per_use) = (1.0 / size as f32, 1.0 / candidate.count as f32);
        let share = |uses: u32| uses as f32 * per_use;
        // One occurrence is always extended by its neighbour, which says nothing.
        let extended = |uses: u32| share(uses.saturating_sub(1));
        let (compound, in_title, count) =
            (is(size > 1), is(candidate.in_title > 0), ln(candidate.count as usize));
        let start = candidate.first_in_body;

        // The segmenter may have cut a word of the title otherwise than in the body.
        let hidden_in_title = candidate.in_title == 0
            && candidate.count > 1
            && words.title.contains(words.phrase(candidate.units.clone()));
        let (left, right) = (candidate.left, candidate.right);
        Named {
            bias: 1.0,
            text_length: self.text_length,
            count,
            once: is(candidate.count == 1),
            tf_idf: tf_idf * per_word / self.best_tf_idf,
            word_counts: ln(counts as usize / size),
            idf_mean: idf_sum * per_word / MAX_IDF,
            unknown_once: is([first, last].iter().any(|word| word.idf >= MAX_IDF && word.count == 1)),
            rare_last: (last.idf - 8.0).max(0.0) / 4.0,
            in_title,
            title_only: is(start.is_none()),
            title_compound: in_title * compound,
            title_place: in_title * candidate.units.start as f32 / words.title_units.max(1) as f32,
            starts_title: in_title * is(candidate.units.start == 0),
            title_idf: in_title * idf_sum * per_word / MAX_IDF,
            title_noun: in_title * is(last.pos.is_noun()),
            title_substring: is(hidden_in_title),
            words_in_title: titled as f32 * per_word,
            first_sentence: is(start.is_some_and(|at| words.units[at].sentence == 1)),
            depth: start.map_or(0.0, |at| ln(1 + (at - words.title_units) / 8)),
            compound,
            three_words: is(size > 2),
            four_words: is(size > 3),
            compound_count: compound * count,
            cohesion: compound * candidate.count as f32 / rarest as f32,
            two_chars: is(chars == 2),
            three_chars: is(chars == 3),
            four_chars: is(chars == 4),
            long: is(chars > 6),
            left_edge: share(left.edge),
            left_noun: share(left.noun),
            left_fragment: share(left.fragment),
            left_cue: share(left.cue),
            left_extended: extended(left.extended),
            right_edge: share(right.edge),
            right_noun: share(right.noun),
            right_fragment: share(right.fragment),
            right_cue: share(right.cue),
            right_extended: extended(right.extended),
            ends_noun: is(matches!(last.pos, Pos::Noun | Pos::Phrase)),
            ends_name: is(last.pos.is_name() || last.pos == Pos::Abbreviation),
            ends_verbal_noun: is(last.pos == Pos::VerbalNoun),
            ends_verb: is(last.pos == Pos::Verb),
            ends_bound: is(last.role == Role::Bound),
            ends_generic: is(last.generic),
            starts_verb: compound * is(first.pos == Pos::Verb),
            starts_bound: is(first.role == Role::Bound),
            starts_generic: is(first.generic),
            has_number: is(number),
            has_function_word: is(function),
            mixed_name: is(names > 0 && names < size),
            quoted: is(candidate.quoted > 0),
        }
        .values()
    }
}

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
