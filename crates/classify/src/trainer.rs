//! Learning from labelled texts.

use foldhash::HashMap;

use crate::fit::Correction;
use crate::label::{MAX_LABELS, label_key};
use crate::method::WordCounts;
use crate::model::Model;
use crate::settings::{Prior, Settings};
use crate::space::{Row, group_of};
use crate::text::with_words;
use crate::{Classifier, Error, Method, Text, ToneAnalyzer, ToneExample, Validated, features, fit, tone};

/// How fast more rows outweigh the built-in categories.
const GROWTH: f32 = 0.8;

/// Settings for learning a [`Classifier`] or a [`ToneAnalyzer`]. The same rows always give the same model.
#[derive(Debug, Clone)]
pub struct Trainer {
    method: Method,
    settings: Settings,
    background: bool,
    keep_builtin: Option<bool>,
}

impl Default for Trainer {
    fn default() -> Self {
        Self {
            method: Method::default(),
            settings: Settings::default(),
            background: true,
            keep_builtin: None,
        }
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

    /// Sets whether the rows correct the built-in model, which keeps all that it knows, or replace it.
    ///
    /// By default they correct the built-in tone. They correct the built-in categories if more than half of their
    /// different labels are among those and the [background](Self::background) is on. Published methods never do.
    pub fn keep_builtin(self, keep_builtin: bool) -> Self {
        Self { keep_builtin: Some(keep_builtin), ..self }
    }

    /// Learns categories from pairs of text and label, passing over those in which either is blank.
    ///
    /// Labels that differ only in case, width, script or surrounding space are one, spelt as it first was.
    ///
    /// # Errors
    /// If there are no rows or too many labels, or only one label and the built-in ones are not
    /// [kept](Self::keep_builtin).
    pub fn fit<'a>(
        &self,
        rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>,
    ) -> Result<Classifier, Error> {
        Ok(self.fit_validated(rows)?.model)
    }

    /// As [`fit`](Self::fit), with the linear method's cross-validated scores, which cost nothing more.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn fit_validated<'a>(
        &self,
        rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>,
    ) -> Result<Validated<Classifier>, Error> {
        if self.method != Method::Linear {
            let mut counts = WordCounts::default();
            let labels =
                number_labels(rows, |text, class| with_words(text, |words| counts.add(words, class)))?;
            let labels = two_or_more(labels)?;
            let (method, biases, table) = (self.method, vec![0.0; labels.len()], counts.weigh(self.method));
            let model = Model { method, labels, biases, sharpness: 1.0, unseen_rarity: 0.0, table };
            return Ok(Validated { model: Classifier(model), texts: None, subjects: None });
        }
        let mut read = Vec::new();
        let labels = number_labels(rows, |text, class| {
            let counts = features::counts(text);
            let group = group_of(&counts);
            read.push(Row { counts: counts.into(), cues: Vec::new(), offsets: Vec::new(), class, group });
        })?;
        let keeps_builtin =
            self.keep_builtin.unwrap_or_else(|| self.background && are_mostly_builtin(&labels));
        let fit = if keeps_builtin {
            let base = &Classifier::builtin().0;
            let labels = rebase(base, &mut read, labels)?;
            let correction = Correction { sharpness: base.sharpness, growth: GROWTH };
            fit::linear(&self.settings, Prior::Base(base), Some(correction), read, labels)?
        } else {
            fit::linear(&self.settings, self.prior(), None, read, two_or_more(labels)?)?
        };
        Ok(Validated { model: Classifier(fit.model), texts: fit.validation, subjects: None })
    }

    /// Learns tone from pairs of text and [`Polarity`](crate::Polarity), or from [`ToneExample`]s, which may also
    /// label subjects. Blank texts are passed over. Each polarity has the same weight, however rare it is.
    ///
    /// # Errors
    /// If there are no rows, or only one polarity and the built-in model is not [kept](Self::keep_builtin).
    pub fn fit_tone<'a>(
        &self,
        rows: impl IntoIterator<Item = impl Into<ToneExample<'a>>>,
    ) -> Result<ToneAnalyzer, Error> {
        Ok(self.fit_tone_validated(rows)?.model)
    }

    /// As [`fit_tone`](Self::fit_tone), with cross-validated scores, which cost nothing more.
    ///
    /// # Errors
    /// As [`fit_tone`](Self::fit_tone).
    pub fn fit_tone_validated<'a>(
        &self,
        rows: impl IntoIterator<Item = impl Into<ToneExample<'a>>>,
    ) -> Result<Validated<ToneAnalyzer>, Error> {
        let rows: Vec<ToneExample<'_>> = rows.into_iter().map(Into::into).collect();
        let settings = Settings { balanced: true, ..self.settings };
        if self.keep_builtin.unwrap_or(true) {
            tone::correct(&rows, &settings)
        } else {
            tone::learn(&rows, &settings, self.prior())
        }
    }

    fn prior(&self) -> Prior {
        if self.background { Prior::Background(&Classifier::builtin().0.table) } else { Prior::Nothing }
    }
}

fn are_mostly_builtin(labels: &[String]) -> bool {
    let builtin = labels.iter().filter(|label| Classifier::builtin().labels().contains(&label_key(label)));
    2 * builtin.count() > labels.len()
}

/// Gives each row the base's scores, and its class among the base's labels followed by the new ones, which it returns.
fn rebase(base: &Model, rows: &mut [Row], own: Vec<String>) -> Result<Vec<String>, Error> {
    let (mut labels, mut classes) = (base.labels.clone(), Vec::new());
    for label in own {
        let key = label_key(&label);
        let known = base.labels.iter().position(|label| *label == key);
        classes.push(known.unwrap_or(labels.len()));
        if known.is_none() {
            labels.push(label);
        }
    }
    if labels.len() > MAX_LABELS {
        return Err(Error::TooManyLabels);
    }
    let biases = base.biases_for(labels.len());
    for row in rows {
        row.class = classes[row.class];
        row.offsets = base.score_counts(row.counts.entries()).0;
        row.offsets.extend(&biases[base.labels.len()..]);
    }
    Ok(labels)
}

fn two_or_more(mut labels: Vec<String>) -> Result<Vec<String>, Error> {
    if labels.len() == 1 { Err(Error::OneClass(labels.remove(0))) } else { Ok(labels) }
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
    if labels.is_empty() { Err(Error::NoRows) } else { Ok(labels) }
}
