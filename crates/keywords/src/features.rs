//! What the ranker knows about a candidate.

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
    bias, text_length, count, once, in_title, title_only, title_compound, first_sentence, depth, spread,
    idf_mean, idf_least, idf_last, unknown_word, tf_idf, word_counts, words_in_title, cohesion,
    compound, three_words, four_words, compound_formality, compound_count, two_chars, three_chars, four_chars, long,
    left_edge, left_noun, left_fragment, left_cue, left_extended, right_edge, right_noun, right_fragment, right_cue, right_extended,
    whole_run, quoted, ends_noun, ends_name, ends_person, ends_verbal_noun, ends_verb, ends_latin, ends_bound,
    starts_verb, starts_bound, starts_generic, ends_generic, has_number, has_function_word, mixed_name,
}

/// Computes the features of one text's candidates.
pub(crate) struct Features<'c, 'w, 'a> {
    candidates: &'c Candidates<'w, 'a>,
    text_length: f32,
    best_tf_idf: f32,
    /// How far the text is from story-telling: papers and official prose name their subjects in long compounds.
    formality: f32,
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
        Self {
            candidates,
            text_length,
            best_tf_idf,
            formality: formal as f32 / (formal + informal) as f32 - 0.5,
        }
    }

    #[inline]
    pub fn of(&self, candidate: &Candidate) -> [f32; COUNT] {
        let words = self.candidates.words;
        let units = candidate.units.clone();
        let (first, last, size) = (words.at(units.start), words.at(units.end - 1), units.len());
        let (mut idf_sum, mut idf_least, mut tf_idf, mut chars) = (0.0, MAX_IDF, 0.0, 0);
        let (mut rarest, mut counts, mut titled, mut names) = (u32::MAX, 0, 0, 0);
        let (mut number, mut function) = (false, false);
        for word in units.map(|at| words.at(at)) {
            idf_sum += word.idf;
            idf_least = idf_least.min(word.idf);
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
        let end = self.candidates.starts(candidate).next().unwrap_or(0);
        let (left, right) = (candidate.left, candidate.right);
        Named {
            bias: 1.0,
            text_length: self.text_length,
            count,
            once: is(candidate.count == 1),
            in_title,
            title_only: is(start.is_none()),
            title_compound: in_title * compound,
            first_sentence: is(start.is_some_and(|at| words.units[at].sentence == 1)),
            depth: start.map_or(0.0, |at| ln(1 + (at - words.title_units) / 8)),
            spread: start.map_or(0.0, |at| (end - at) as f32 / words.units.len() as f32),
            idf_mean: idf_sum * per_word / MAX_IDF,
            idf_least: idf_least.min(7.0) / 7.0,
            idf_last: last.idf / MAX_IDF,
            unknown_word: is(size == 1 && last.idf >= MAX_IDF),
            tf_idf: tf_idf * per_word / self.best_tf_idf,
            word_counts: ln(counts as usize / size),
            words_in_title: titled as f32 * per_word,
            cohesion: compound * candidate.count as f32 / rarest as f32,
            compound,
            three_words: is(size > 2),
            four_words: is(size > 3),
            compound_formality: compound * self.formality,
            compound_count: compound * count,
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
            whole_run: is(left.edge > 0 && right.edge > 0),
            quoted: is(candidate.quoted > 0),
            ends_noun: is(matches!(last.pos, Pos::Noun | Pos::Phrase)),
            ends_name: is(last.pos.is_name() || last.pos == Pos::Abbreviation),
            ends_person: is(last.pos == Pos::Person),
            ends_verbal_noun: is(last.pos == Pos::VerbalNoun),
            ends_verb: is(last.pos == Pos::Verb),
            ends_latin: is(last.pos == Pos::Latin),
            ends_bound: is(last.role == Role::Bound),
            starts_verb: compound * is(first.pos == Pos::Verb),
            starts_bound: is(first.role == Role::Bound),
            starts_generic: is(first.generic),
            ends_generic: is(last.generic),
            has_number: is(number),
            has_function_word: is(function),
            mixed_name: is(names > 0 && names < size),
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
    if count <= 1 { 0.0 } else { (count as f32).ln() }
}
