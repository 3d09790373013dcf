//! Learning tone: corrections to the built-in model, or a model in its place.

use webmine_text::Polarity;

use super::analyzer::{ToneAnalyzer, builtin_layers};
use super::example::ToneExample;
use super::layers::Layers;
use super::lexicon::CURRENT;
use super::passage::{Reading, passages};
use super::scorer::{Features, Scorer, add_cues};
use super::span::Named;
use super::subject::{Pooled, Statement, merge, statements};
use super::verdict::{POLARITIES, Scores};
use super::whole::Reader;
use crate::features::{self, sum_repeats};
use crate::fit::Correction;
use crate::settings::{Prior, Settings};
use crate::space::{Row, group_of};
use crate::{Error, Text, Validated, Validation, fit};

/// Into how many parts the rows are split, so that each part's subjects are read by a model that has not seen it.
const FOLDS: usize = 3;
/// How fast more rows outweigh the built-in model.
const GROWTH: f32 = 0.4;
/// What the cost is multiplied by in a correction, so that the corrected rows themselves come right.
const CORRECTION_COST: f32 = 3.0;
/// From about this many rows on, the cost falls. Many rows are a sample, with its share of doubtful labels.
const COST_ROWS: f32 = 110.0;
/// What it falls to.
const LEAST_COST: f32 = 0.6;
/// What the weight of naive Bayes is multiplied by in a correction.
const CORRECTION_BAYES: f32 = 0.5;

impl ToneExample<'_> {
    fn group(&self) -> usize {
        group_of(&features::counts(self.text))
    }

    /// The statements about each subject that is named, with the tone towards it.
    fn statements(&self, reader: Reader<'_>) -> Vec<(Vec<Statement>, Polarity)> {
        if self.subjects.is_empty() {
            return Vec::new();
        }
        let (named, overall) = (Named::new(self.text, &self.subjects), reader.read(self.text).scores);
        let all = (0..self.subjects.len())
            .map(|subject| statements(reader, self.text, overall, &named.sentences(subject)));
        all.zip(self.subject_tones.iter().copied()).filter(|(statements, _)| !statements.is_empty()).collect()
    }
}

/// Learns what must be added to the built-in model's scores.
pub(crate) fn correct(
    examples: &[ToneExample<'_>],
    settings: &Settings,
) -> Result<Validated<ToneAnalyzer>, Error> {
    let mut layers = builtin_layers().clone();
    let (reader, mut text_rows, mut subject_rows) = (layers.reader(&CURRENT), Vec::new(), Vec::new());
    for example in examples.iter().filter(|example| !example.text.is_blank()) {
        let (text, group, whole) = (example.text, example.group(), reader.read(example.text));
        if let Some(tone) = example.tone {
            text_rows.push(row(whole.features(text), whole.scores, tone, group));
        }
        for (statements, tone) in example.statements(reader) {
            let pooled = Pooled::new(&layers.subject, &statements);
            subject_rows.push(row(
                pooled.features(&statements, text, whole.scores),
                pooled.scores,
                tone,
                group,
            ));
        }
    }
    if text_rows.is_empty() && subject_rows.is_empty() {
        return Err(Error::NoRows);
    }
    let fit = |rows: Vec<Row>, base| {
        let cost =
            settings.cost * (CORRECTION_COST / (1.0 + rows.len() as f32 / COST_ROWS).sqrt()).max(LEAST_COST);
        let settings = Settings { cost, bayes: settings.bayes * CORRECTION_BAYES, ..*settings };
        // The background would spread each of a few corrections over a whole category of news.
        fit_scorer(rows, &settings, Prior::Nothing, Some(base))
    };
    let (text, texts) = fit(text_rows, &layers.text)?;
    let (subject, subjects) = fit(subject_rows, &layers.subject)?;
    (layers.text_correction, layers.subject_correction) = (text, subject);
    Ok(Validated { model: ToneAnalyzer::from_layers(layers), texts, subjects })
}

/// Learns a model from the examples alone. Without labels for whole texts, or for subjects, that half is built in.
pub(crate) fn learn(
    examples: &[ToneExample<'_>],
    settings: &Settings,
    prior: Prior,
) -> Result<Validated<ToneAnalyzer>, Error> {
    let examples: Vec<_> = examples.iter().filter(|example| !example.text.is_blank()).collect();
    let fit_texts = |wanted: &dyn Fn(usize) -> bool| {
        let labelled =
            examples.iter().filter_map(|example| Some((example.text, example.tone?, example.group())));
        let rows = labelled.filter(|&(_, _, group)| wanted(group));
        let rows =
            rows.map(|(text, tone, group)| row(passage_features(text), Scores::default(), tone, group));
        fit_scorer(rows.collect(), settings, prior, None)
    };
    let (text, texts) = fit_texts(&|_| true)?;
    let mut subject_rows = Vec::new();
    // A model is too sure of its own rows, and the model of subjects would learn to trust it too far.
    for fold in 0..FOLDS {
        let in_fold = examples.iter().filter(|example| !example.subjects.is_empty());
        let in_fold: Vec<_> = in_fold.filter(|example| example.group() % FOLDS == fold).collect();
        if in_fold.is_empty() {
            continue;
        }
        let unseeing = fit_texts(&|group| group % FOLDS != fold).ok().and_then(|(scorer, _)| scorer);
        let scorer = unseeing.as_ref().or(text.as_ref()).unwrap_or_else(|| &builtin_layers().text);
        for example in in_fold {
            for (statements, tone) in example.statements(Reader { lexicon: &CURRENT, scorer }) {
                let features = merge(&statements, std::iter::repeat(1.0 / statements.len() as f32));
                subject_rows.push(row(features, Scores::default(), tone, example.group()));
            }
        }
    }
    let (subject, subjects) = fit_scorer(subject_rows, settings, prior, None)?;
    if text.is_none() && subject.is_none() {
        return Err(Error::NoRows);
    }
    let layers = Layers {
        text: text.unwrap_or_else(|| builtin_layers().text.clone()),
        subject: subject.unwrap_or_else(|| builtin_layers().subject.clone()),
        text_correction: None,
        subject_correction: None,
    };
    Ok(Validated { model: ToneAnalyzer::from_layers(layers), texts, subjects })
}

/// The n-grams of all of a text's passages, and their mean cues.
fn passage_features(text: Text<'_>) -> Features {
    let mut merged = Features::default();
    for passage in passages(text) {
        let features = Reading::new(&CURRENT, passage.text).features();
        merged.counts.extend(features.counts);
        add_cues(&mut merged.cues, &features.cues, passage.share);
    }
    sum_repeats(&mut merged.counts);
    merged
}

fn row(features: Features, offsets: Scores, tone: Polarity, group: usize) -> Row {
    Row {
        counts: features.counts.into(),
        cues: features.cues,
        offsets: offsets.0.into(),
        class: tone as usize,
        group,
    }
}

/// A scorer of its own or a correction to `base`, with its cross-validated scores; neither if there are no rows.
fn fit_scorer(
    rows: Vec<Row>,
    settings: &Settings,
    prior: Prior,
    base: Option<&Scorer>,
) -> Result<(Option<Scorer>, Option<Validation>), Error> {
    let Some(first) = rows.first() else { return Ok((None, None)) };
    if base.is_none() && rows.iter().all(|row| row.class == first.class) {
        return Err(Error::OneClass(POLARITIES[first.class].to_string()));
    }
    let labels = POLARITIES.iter().map(Polarity::to_string).collect();
    let correction = base.map(|base| Correction { sharpness: base.sharpness(), growth: GROWTH });
    let fit = fit::linear(settings, prior, correction, rows, labels)?;
    let cue_weights = fit.cue_weights.iter().map(|weights| Scores::new(weights).0).collect();
    Ok((Some(Scorer { model: fit.model, cue_weights }), fit.validation))
}
