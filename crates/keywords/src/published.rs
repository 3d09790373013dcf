//! Weighted TF-IDF with recombination (Qian 2012, chapter 4). The book's constants are lost; these are ours.

use webmine_text::Pos;

use crate::candidates::{Candidate, Candidates};
use crate::words::{Role, Word, Words};

/// How many of the best words may be joined to their neighbours.
const SHORTLIST: usize = 20;

/// TF-IDF times weights for the word's length, part of speech and position.
pub(crate) fn weight(words: &Words<'_>, word: &Word<'_>) -> f32 {
    if word.role != Role::Free {
        return 0.0;
    }
    let length =
        if words.chinese && word.pos != Pos::Latin { (word.chars.min(8) as f32).log2().sqrt() } else { 1.0 };
    let class = match word.pos {
        pos if pos.is_noun() => 1.0,
        Pos::Latin | Pos::Phrase | Pos::Idiom | Pos::Unknown => 0.8,
        Pos::Verb | Pos::Adjective | Pos::Attribute => 0.6,
        _ => 0.2,
    };
    let position = match words.units[word.first].sentence {
        0 => 4.0,
        1 => 1.5,
        _ => 1.0,
    };
    word.tf_idf() * length * class * position
}

/// Each word with its weight; and, with the sum of theirs, each run of shortlisted words that recurs and accounts for
/// most occurrences of every one of them.
pub(crate) fn score<'c>(candidates: &'c Candidates<'_, '_>) -> Vec<(f32, &'c Candidate)> {
    let words = candidates.words;
    let weights: Vec<f32> = words.words.iter().map(|word| weight(words, word)).collect();
    let least = match weights.len() > SHORTLIST {
        true => *weights.clone().select_nth_unstable_by(SHORTLIST - 1, |a, b| b.total_cmp(a)).1,
        false => 0.0,
    };
    let scored = candidates.eligible().into_iter().filter_map(|candidate| {
        let ids = words.units[candidate.units()].iter().map(|unit| unit.word);
        let joins = |id: usize| {
            weights[id] > 0.0 && weights[id] >= least && 2 * candidate.count > words.words[id].count
        };
        (ids.len() == 1 || candidate.count > 1 && ids.clone().all(joins))
            .then(|| (ids.map(|id| weights[id]).sum(), candidate))
    });
    scored.collect()
}
