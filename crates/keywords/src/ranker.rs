//! The default method: a logistic model over words and compounds.

use crate::Model;
use crate::candidates::{Candidate, Candidates};
use crate::features::{COUNT, Features};
use crate::model::blend;

/// Each candidate with its log-odds of being a keyword.
pub(crate) fn score<'c>(model: &Model, candidates: &'c Candidates<'_, '_>) -> Vec<(f32, &'c Candidate)> {
    let (words, features) = (candidates.words, Features::new(candidates));
    let weights = &blend(&model.weights, words.chinese, features.style);
    let learned = |term: &str| model.lexicon.get(term).copied().unwrap_or_default();
    let of_word: Vec<_> = if model.lexicon.is_empty() {
        Vec::new()
    } else {
        words.words.iter().map(|word| learned(word.term)).collect()
    };
    let scored = candidates.eligible().into_iter().map(|candidate| {
        let mut score = dot(weights, &features.of(candidate));
        if !of_word.is_empty() {
            let units = &words.units[candidate.units()];
            score += learned(words.phrase(candidate.units()))[0]
                + of_word[units[0].word][1]
                + of_word[units[units.len() - 1].word][2];
        }
        (score, candidate)
    });
    scored.collect()
}

/// Summed in lanes, which the compiler turns into vector instructions.
#[inline]
pub(crate) fn dot(a: &[f32; COUNT], b: &[f32; COUNT]) -> f32 {
    const { assert!(COUNT.is_multiple_of(4)) };
    let mut lanes = [0.0; 4];
    for at in 0..COUNT / 4 {
        for (lane, sum) in lanes.iter_mut().enumerate() {
            *sum += a[4 * at + lane] * b[4 * at + lane];
        }
    }
    (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
}
