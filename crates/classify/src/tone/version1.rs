//! Tone as files of version 1 have it: the first lexicon alone, or a model of n-grams and that lexicon's totals.

use serde::{Deserialize, Serialize};
use webmine_learn::linear::{best_class, softmax};
use webmine_text::Polarity;

use super::lexicon::Lexicon;
use super::rules::phrases;
use super::verdict::Tone;
use crate::model::Model;
use crate::{Evidence, Text};

/// What bad phrases are multiplied by: one mishap outweighs one compliment.
const BAD_NEWS: f32 = 1.2;
/// The weight of evidence that takes a score half of the way to either end.
const DOUBT: f32 = 3.0;
/// The lexicon's scores between these two are neutral. One plain good or bad word passes them, a mild one does not.
const NEUTRAL: std::ops::Range<f32> = -0.28..0.36;
/// After this many steps a phrase counts half, as news leads with its point.
const HALF_LIFE: f32 = 100.0;
/// A body of more bytes than this is damped, so that it does not leave neutral by its length alone.
const SHORT_BODY: f32 = 400.0;

/// What a file of version 1 holds. With no model, the lexicon decides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Version1(pub Option<Trained>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Trained {
    pub model: Model,
    /// For each of the [`cues`], a weight for each class.
    cue_weights: Vec<Vec<f32>>,
}

impl Version1 {
    pub fn analyze(&self, lexicon: &Lexicon, text: Text<'_>) -> Tone {
        let (good, bad) = totals(lexicon, text);
        let Some(trained) = &self.0 else {
            let score = balance(good, bad);
            let polarity = match score {
                score if NEUTRAL.contains(&score) => Polarity::Neutral,
                score if score > 0.0 => Polarity::Positive,
                _ => Polarity::Negative,
            };
            return Tone { polarity, score };
        };
        let Some(mut scores) = trained.model.scores(text) else { return Tone::NONE };
        for (cue, weights) in cues(good, bad).into_iter().zip(&trained.cue_weights) {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += cue * weight);
        }
        softmax(&mut scores, trained.model.sharpness);
        let polarities = trained.polarities();
        let score = scores.iter().zip(&polarities).map(|(share, polarity)| share * polarity.sign()).sum();
        Tone { polarity: polarities[best_class(&scores)], score }
    }

    /// The lexicon's phrases. A model reweighs them by what it would lose without each, and adds its own words.
    pub fn explain(&self, lexicon: &Lexicon, text: Text<'_>) -> Vec<Evidence> {
        let mut evidence = Vec::new();
        weigh(lexicon, text, |phrase, weight| evidence.push(Evidence { text: phrase.into(), weight }));
        let Some(trained) = &self.0 else { return evidence };
        let signs: Vec<f32> = trained.polarities().into_iter().map(Polarity::sign).collect();
        let along = |weights: &Vec<f32>| weights.iter().zip(&signs).map(|(w, sign)| w * sign).sum::<f32>();
        let pull = |good, bad| -> f32 {
            cues(good, bad).iter().zip(&trained.cue_weights).map(|(cue, weights)| cue * along(weights)).sum()
        };
        let (good, bad) = totals(lexicon, text);
        for Evidence { weight, .. } in &mut evidence {
            *weight = pull(good, bad) - pull(good - weight.max(0.0), bad + weight.min(0.0));
        }
        evidence.extend(trained.model.pulls(text, &signs));
        evidence
    }
}

impl Trained {
    /// What each class of the model stands for.
    fn polarities(&self) -> Vec<Polarity> {
        self.model.labels.iter().map(|label| label.parse().unwrap_or(Polarity::Neutral)).collect()
    }
}

/// Walks the phrases of title and body that carry tone, each with its weight.
fn weigh<'a>(lexicon: &Lexicon, text: Text<'a>, mut visit: impl FnMut(&'a str, f32)) {
    let has_both = !text.title.trim().is_empty() && !text.body.trim().is_empty();
    let damping = 1.0 + (text.body.len() as f32 / SHORT_BODY).max(1.0).ln();
    for (field, weight) in [(text.title, if has_both { 1.5 } else { 1.0 }), (text.body, damping.recip())] {
        for phrase in phrases(&lexicon.find(field)) {
            let fading = 1.0 + phrase.steps.start as f32 / HALF_LIFE;
            visit(&field[phrase.bytes], weight * phrase.weight / fading);
        }
    }
}

/// The lexicon's positive and negative totals, both at least 0.
fn totals(lexicon: &Lexicon, text: Text<'_>) -> (f32, f32) {
    let (mut good, mut bad) = (0.0, 0.0);
    weigh(lexicon, text, |_, weight| if weight > 0.0 { good += weight } else { bad -= weight });
    (good, bad)
}

/// The balance of the totals, from -1 to 1. It takes several phrases that agree to come near either end.
fn balance(good: f32, bad: f32) -> f32 {
    let bad = BAD_NEWS * bad;
    (good - bad) / (good + bad + DOUBT)
}

fn cues(good: f32, bad: f32) -> [f32; 3] {
    [balance(good, bad), balance(good, 0.0), balance(0.0, bad)].map(|cue| cue * 0.5)
}
