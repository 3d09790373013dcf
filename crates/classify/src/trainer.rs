//! Learning from labelled texts.

use foldhash::HashMap;

use crate::fit;
use crate::label::{MAX_LABELS, label_key};
use crate::method::WordCounts;
use crate::model::Model;
use crate::settings::Settings;
use crate::space::Row;
use crate::table::Table;
use crate::text::with_words;
use crate::{Classifier, Error, Method, Polarity, Text, ToneAnalyzer, features, tone};

/// Settings for learning a [`Classifier`] or a [`ToneAnalyzer`]. The same rows always give the same model.
#[derive(Debug, Clone)]
pub struct Trainer {
    method: Method,
    settings: Settings,
    background: bool,
}

impl Default for Trainer {
    fn default() -> Self {
        Self { method: Method::default(), settings: Settings::default(), background: true }
    }
}

impl Trainer {
    /// Sets the method for categories (default: [`Method::Linear`]). Tone is always learned by the default.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets how closely the linear method fits its rows (default: 1). Lower it if many labels are wrong.
    pub fn cost(self, cost: f32) -> Self {
        Self { settings: Settings { cost, ..self.settings }, ..self }
    }

    /// Sets the weight of naive Bayes beside the support vector machine (default: 0.2).
    pub fn bayes(self, bayes: f32) -> Self {
        Self { settings: Settings { bayes: bayes.max(0.0), ..self.settings }, ..self }
    }

    /// Sets in how many rows an n-gram must occur to be learned (default: 1). More gives a smaller model.
    pub fn min_rows(self, min_rows: usize) -> Self {
        Self { settings: Settings { min_rows, ..self.settings }, ..self }
    }

    /// Sets whether a title's length counts (default: no). It tells one outlet's desks apart a little better, and
    /// misleads on the titles of any other.
    pub fn title_length(self, title_length: bool) -> Self {
        Self { settings: Settings { title_length, ..self.settings }, ..self }
    }

    /// Sets whether the linear method also draws on the built-in vocabulary, so that the model knows names and terms
    /// that its rows lack (default: yes). Without it, model files are smaller.
    pub fn background(self, background: bool) -> Self {
        Self { background, ..self }
    }

    /// Learns categories from pairs of text and label, passing over those in which either is blank.
    ///
    /// Labels that differ only in case, width, script or surrounding space are one, spelt as it first was.
    pub fn fit<'a>(
        &self,
        rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>,
    ) -> Result<Classifier, Error> {
        if self.method == Method::Linear {
            let mut read = Vec::new();
            let labels = number_labels(rows, |text, class| {
                read.push(Row { counts: features::counts(text).into(), cues: Vec::new(), class });
            })?;
            return Ok(Classifier(
                fit::linear(&self.settings, self.background_table(), read, labels, false)?.0,
            ));
        }
        let mut counts = WordCounts::default();
        let labels = number_labels(rows, |text, class| with_words(text, |words| counts.add(words, class)))?;
        let (method, biases, table) = (self.method, vec![0.0; labels.len()], counts.weigh(self.method));
        Ok(Classifier(Model { method, labels, biases, sharpness: 1.0, unseen_rarity: 0.0, table }))
    }

    /// Learns tone from pairs of text and polarity, passing over blank texts. Two polarities are enough.
    ///
    /// The learner is that of [`Method::Linear`]. It also sees what the built-in lexicon finds, and gives each
    /// polarity the same weight, however rare it is.
    pub fn fit_tone<'a>(
        &self,
        rows: impl IntoIterator<Item = (impl Into<Text<'a>>, Polarity)>,
    ) -> Result<ToneAnalyzer, Error> {
        let mut read = Vec::new();
        let labels =
            number_labels(rows.into_iter().map(|(text, tone)| (text, tone.as_str())), |text, class| {
                read.push(Row {
                    counts: features::counts(text).into(),
                    cues: tone::cues(text).to_vec(),
                    class,
                });
            })?;
        let (model, cue_weights) = fit::linear(&self.settings, self.background_table(), read, labels, true)?;
        ToneAnalyzer::trained(model, cue_weights)
    }

    fn background_table(&self) -> Option<&'static Table> {
        self.background.then(|| &Classifier::builtin().0.table)
    }
}

/// Hands each usable row to `read` with the number of its label, and returns the labels.
fn number_labels<'a>(
    rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>,
    mut read: impl FnMut(Text<'a>, usize),
) -> Result<Vec<String>, Error> {
    let (mut labels, mut classes) = (Vec::new(), HashMap::default());
    for (text, label) in rows {
        let (text, label): (Text<'_>, _) = (text.into(), label.as_ref().trim());
        if text.is_blank() || label.is_empty() {
            continue;
        }
        let class = *classes.entry(label_key(label)).or_insert(labels.len());
        if class == MAX_LABELS {
            return Err(Error::TooManyLabels);
        }
        if class == labels.len() {
            labels.push(label.to_owned());
        }
        read(text, class);
    }
    match labels.len() {
        0 => Err(Error::NoRows),
        1 => Err(Error::OneClass(labels.remove(0))),
        _ => Ok(labels),
    }
}
