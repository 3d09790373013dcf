//! The default method: a logistic model over words and compounds.

use crate::Model;
use crate::candidates::{Candidate, Candidates};
use crate::features::{COUNT, Features};

/// Each candidate with its log-odds of being a keyword.
pub(crate) fn score<'c>(model: &Model, candidates: &'c Candidates<'_, '_>) -> Vec<(f32, &'c Candidate)> {
    let (words, features) = (candidates.words, Features::new(candidates));
    let weights = &model.weights[usize::from(words.chinese)];
    let learned = |term: &str| model.lexicon.get(term).copied().unwrap_or_default();
    let of_word: Vec<_> = if model.lexicon.is_empty() {
        Vec::new()
    } else {
        words.words.iter().map(|word| learned(word.term)).collect()
    };
    let mut scored = Vec::with_capacity(words.units.len());
    scored.extend(candidates.iter().map(|candidate| {
        let mut score = dot(weights, &features.of(candidate));
        if !of_word.is_empty() {
            let units = &words.units[candidate.units.clone()];
            score += learned(words.phrase(candidate.units.clone()))[0]
                + of_word[units[0].word][1]
                + of_word[units[units.len() - 1].word][2];
        }
        (score, candidate)
    }));
    scored
}

/// Summed in lanes, which the compiler turns into vector instructions.
#[inline]
pub(crate) fn dot(a: &[f32; COUNT], b: &[f32; COUNT]) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.chunks(4).zip(b.chunks(4)) {
        lanes.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    lanes.iter().sum()
}
