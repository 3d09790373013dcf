//! The tone of a whole text.

use webmine_text::Polarity;

use super::lexicon::Lexicon;
use super::passage::{Reading, passages};
use super::rules::Kind;
use super::scorer::{Features, Scorer, add_cues};
use super::verdict::{POLARITIES, Scores};
use crate::{Evidence, Text, features};

/// What a user's word of weight 1 adds to the score of its tone, and takes from the others.
const CUSTOM: f32 = 0.6;
/// The weight of the lexicon's balance beside the model. Real text has more words that only the lexicon knows than the
/// text that the model learns from...
const BALANCE: f32 = 0.7;
/// ...and more of it is neutral, whose score gains this much.
const NEUTRAL_PRIOR: f32 = 0.35;
/// What the cues are multiplied by when a correction reads them. They bear on every text, so they should move slowly.
const CORRECTED_CUES: f32 = 0.15;

/// Reads texts with a lexicon and a model of passages.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub scorer: &'a Scorer,
}

/// The mean over a text's passages.
#[derive(Default)]
pub(super) struct Whole {
    pub scores: Scores,
    cues: Vec<f32>,
    /// Whether the model or the lexicon knows anything in it.
    pub known: bool,
}

impl Reader<'_> {
    pub fn read(self, text: Text<'_>) -> Whole {
        let mut whole = Whole { scores: Scores([0.0, NEUTRAL_PRIOR, 0.0]), ..Whole::default() };
        for passage in passages(text) {
            let reading = Reading::new(self.lexicon, passage.text);
            let features = reading.features();
            let (scores, known) = self.scorer.score(&features);
            let scores =
                scores + balance_scores(reading.balance(None)) + custom_scores(reading.custom_weight());
            whole.scores += scores * passage.share;
            whole.known |= known || !reading.phrases.is_empty();
            add_cues(&mut whole.cues, &features.cues, passage.share);
        }
        whole
    }

    /// The lexicon's phrases, each with what the text would lose without it, and the model's words.
    pub fn explain(self, text: Text<'_>) -> (Vec<Evidence>, Vec<Evidence>) {
        let (mut phrases, mut words) = (Vec::new(), Vec::new());
        for passage in passages(text) {
            let reading = Reading::new(self.lexicon, passage.text);
            let lean = |without| {
                (self.scorer.score_cues(&reading.cues(without)) + balance_scores(reading.balance(without)))
                    .lean()
            };
            let with_all = lean(None);
            for (number, phrase) in reading.phrases.iter().enumerate() {
                let weight = match phrase.kind {
                    Kind::Custom => custom_scores(phrase.weight).lean(),
                    _ => with_all - lean(Some(number)),
                };
                let text = passage.text[phrase.bytes.clone()].into();
                phrases.push(Evidence { text, weight: passage.share * weight });
            }
            let pulls = self
                .scorer
                .model
                .pulls(reading.without_custom().as_str().into(), &POLARITIES.map(Polarity::sign));
            words.extend(
                pulls.into_iter().map(|word| Evidence { weight: passage.share * word.weight, ..word }),
            );
        }
        (phrases, words)
    }
}

impl Whole {
    /// What a correction reads of the text that this was made from: all its n-grams, and the mean cues.
    pub fn features(&self, text: Text<'_>) -> Features {
        let cues = self.cues.iter().copied().chain(self.scores.shares().0);
        Features { counts: features::counts(text), cues: cues.map(|cue| cue * CORRECTED_CUES).collect() }
    }
}

/// What the lexicon's balance adds to the scores.
fn balance_scores(balance: f32) -> Scores {
    Scores([-balance, 0.0, balance]) * BALANCE
}

/// What the user's words add to the scores.
pub(super) fn custom_scores(weight: f32) -> Scores {
    Scores([-weight, -weight.abs(), weight]) * CUSTOM
}
