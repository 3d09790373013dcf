//! Whether a text is good news, bad news or neither.

mod lexicon;
mod rules;

use std::path::Path;

use serde::Serialize;
use webmine_learn::file::Format;
use webmine_learn::linear::{best_class, softmax};
use webmine_learn::metrics::Confusion;
use webmine_text::Polarity;

use crate::evidence::strongest;
use crate::model::Model;
use crate::{Error, Evidence, Text};

const FORMAT: Format = Format::new("tone model", 1);
/// What bad phrases are multiplied by: one mishap outweighs one compliment.
const BAD_NEWS: f32 = 1.2;
/// The weight of evidence that takes a score half of the way to either end.
const DOUBT: f32 = 3.0;
/// The lexicon's scores between these two are neutral. One plain good or bad word passes them, a mild one does not.
const NEUTRAL: std::ops::Range<f32> = -0.28..0.36;

/// The tone of a text.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tone {
    /// The verdict.
    pub polarity: Polarity,
    /// From -1 to 1. From a trained model, it is the probability of positive less that of negative.
    pub score: f32,
}

impl Tone {
    const NONE: Self = Self { polarity: Polarity::Neutral, score: 0.0 };
}

/// Judges tone, by the [built-in](Self::builtin) lexicon or by a model from [`Trainer::fit_tone`](crate::Trainer).
///
/// ```
/// use webmine_classify::{Polarity, ToneAnalyzer};
///
/// let text = "The rooms are clean, but the staff are not friendly";
/// assert_eq!(ToneAnalyzer::builtin().analyze(text).polarity, Polarity::Negative);
/// assert_eq!(ToneAnalyzer::builtin().explain(text, 1)[0].text, "not friendly");
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToneAnalyzer {
    trained: Option<Trained>,
}

#[derive(Debug, Clone, PartialEq)]
struct Trained {
    model: Model,
    /// For each of [`cues`], a weight for each class.
    cue_weights: Vec<Vec<f32>>,
    /// What each class of the model stands for.
    polarities: Vec<Polarity>,
}

impl ToneAnalyzer {
    /// The lexicon for Chinese and English news, which is read on first use. It is also the `Default`.
    pub fn builtin() -> &'static Self {
        static BUILTIN: ToneAnalyzer = ToneAnalyzer { trained: None };
        &BUILTIN
    }

    pub(crate) fn trained(model: Model, cue_weights: Vec<Vec<f32>>) -> Result<Self, Error> {
        let polarities = model.labels.iter().map(|label| label.parse()).collect::<Result<_, _>>()?;
        Ok(Self { trained: Some(Trained { model, cue_weights, polarities }) })
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Some((model, cue_weights)) = FORMAT.load::<Option<(Model, _)>>(&path)? else {
            return Ok(Self::default());
        };
        model.check(path.as_ref())?;
        Self::trained(model, cue_weights)
    }

    /// Writes a model file, atomically. That of the built-in analyzer only says to use the lexicon.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.trained.as_ref().map(|trained| (&trained.model, &trained.cue_weights)))?)
    }

    /// The tone of a text; neutral if it is blank or holds nothing that the analyzer knows.
    pub fn analyze<'a>(&self, text: impl Into<Text<'a>>) -> Tone {
        match &self.trained {
            Some(trained) => trained.analyze(text.into()).unwrap_or(Tone::NONE),
            None => by_lexicon(text.into()),
        }
    }

    /// Up to `count` phrases that weighed most, either way, the strongest first.
    pub fn explain<'a>(&self, text: impl Into<Text<'a>>, count: usize) -> Vec<Evidence> {
        let text = text.into();
        let mut evidence = Vec::new();
        rules::weigh(text, |phrase, weight| evidence.push(Evidence { text: phrase.into(), weight }));
        if let Some(trained) = &self.trained {
            trained.explain(text, &mut evidence);
        }
        strongest(evidence, count)
    }

    /// Compares the analyzer's answers with true polarities.
    pub fn evaluate<'a>(&self, rows: impl IntoIterator<Item = (impl Into<Text<'a>>, Polarity)>) -> Confusion {
        rows.into_iter().map(|(text, truth)| (truth.as_str(), self.analyze(text).polarity.as_str())).collect()
    }
}

impl Trained {
    fn analyze(&self, text: Text<'_>) -> Option<Tone> {
        let mut scores = self.model.scores(text)?;
        for (cue, weights) in cues(text).into_iter().zip(&self.cue_weights) {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += cue * weight);
        }
        softmax(&mut scores, self.model.sharpness);
        let score =
            scores.iter().zip(&self.polarities).map(|(share, polarity)| share * polarity.sign()).sum();
        Some(Tone { polarity: self.polarities[best_class(&scores)], score })
    }

    /// Reweighs the lexicon's phrases by what the model would lose without each, and adds the model's own words.
    fn explain(&self, text: Text<'_>, evidence: &mut Vec<Evidence>) {
        let signs: Vec<f32> = self.polarities.iter().map(|polarity| polarity.sign()).collect();
        let pull = |good, bad| -> f32 {
            let along =
                |weights: &Vec<f32>| weights.iter().zip(&signs).map(|(w, sign)| w * sign).sum::<f32>();
            cues_of(good, bad).iter().zip(&self.cue_weights).map(|(cue, weights)| cue * along(weights)).sum()
        };
        let (good, bad) = totals(text);
        for Evidence { weight, .. } in evidence.iter_mut() {
            *weight = pull(good, bad) - pull(good - weight.max(0.0), bad + weight.min(0.0));
        }
        evidence.extend(self.model.pulls(text, &signs));
    }
}

/// The lexicon's positive and negative totals, both at least 0.
fn totals(text: Text<'_>) -> (f32, f32) {
    let (mut good, mut bad) = (0.0, 0.0);
    rules::weigh(text, |_, weight| if weight > 0.0 { good += weight } else { bad -= weight });
    (good, bad)
}

/// The balance of the totals, from -1 to 1. It takes several phrases that agree to come near either end.
fn balance(good: f32, bad: f32) -> f32 {
    let bad = BAD_NEWS * bad;
    (good - bad) / (good + bad + DOUBT)
}

fn by_lexicon(text: Text<'_>) -> Tone {
    let (good, bad) = totals(text);
    let score = balance(good, bad);
    let polarity = match score {
        score if NEUTRAL.contains(&score) => Polarity::Neutral,
        score if score > 0.0 => Polarity::Positive,
        _ => Polarity::Negative,
    };
    Tone { polarity, score }
}

/// What the lexicon finds, as features for the learner.
pub(crate) fn cues(text: Text<'_>) -> [f32; 3] {
    let (good, bad) = totals(text);
    cues_of(good, bad)
}

fn cues_of(good: f32, bad: f32) -> [f32; 3] {
    [balance(good, bad), balance(good, 0.0), balance(0.0, bad)].map(|cue| cue * 0.5)
}
