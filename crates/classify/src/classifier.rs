//! A model of categories.

use std::path::Path;
use std::sync::LazyLock;

use serde::Serialize;
use webmine_learn::file::Format;
use webmine_learn::linear::{best_class, fit_sharpness, softmax};
use webmine_learn::metrics::Confusion;

use crate::evidence::strongest;
use crate::label::label_key;
use crate::model::Model;
use crate::{Error, Evidence, Method, Text};

const FORMAT: Format = Format::new("category model", 1);

/// Names the category of a text.
///
/// Take the [built-in](Self::builtin) one, [load](Self::load) one, or make one with a [`Trainer`](crate::Trainer).
#[derive(Debug, Clone, PartialEq)]
pub struct Classifier(pub(crate) Model);

/// A category, and how likely it is to be right.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Category {
    /// Its name.
    pub label: String,
    /// From 0 to 1. Under the published methods it is only the category's share of all scores.
    pub confidence: f32,
}

impl Classifier {
    /// The model of 16 news categories in Chinese and English, which is unpacked on first use.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Classifier> = LazyLock::new(|| {
            Classifier(
                FORMAT
                    .decode(include_bytes!("../data/categories.model"))
                    .expect("the built-in model is valid"),
            )
        });
        &BUILTIN
    }

    /// Reads a model file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, holds something else or is of a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let model: Model = FORMAT.load(&path)?;
        model.check(path.as_ref())?;
        Ok(Self(model))
    }

    /// Writes a model file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.0)?)
    }

    /// The categories.
    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// How the model was learned.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// The likeliest category; `None` if the text is blank or holds nothing that the model knows.
    pub fn classify<'a>(&self, text: impl Into<Text<'a>>) -> Option<Category> {
        let probabilities = self.probabilities(text.into())?;
        let best = best_class(&probabilities);
        Some(Category { label: self.0.labels[best].clone(), confidence: probabilities[best] })
    }

    /// Every category, the likeliest first; none where [`classify`](Self::classify) gives none.
    pub fn rank<'a>(&self, text: impl Into<Text<'a>>) -> Vec<Category> {
        let pairs = self.0.labels.iter().zip(self.probabilities(text.into()).unwrap_or_default());
        let mut ranked: Vec<_> =
            pairs.map(|(label, confidence)| Category { label: label.clone(), confidence }).collect();
        ranked.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        ranked
    }

    /// Up to `count` words that spoke most for the likeliest category, the strongest first.
    pub fn explain<'a>(&self, text: impl Into<Text<'a>>, count: usize) -> Vec<Evidence> {
        let text = text.into();
        let Some(scores) = self.0.scores(text) else { return Vec::new() };
        let mut direction = vec![-1.0 / scores.len() as f32; scores.len()];
        direction[best_class(&scores)] += 1.0;
        strongest(self.0.pulls(text, &direction).into_iter().filter(|word| word.weight > 0.0), count)
    }

    /// Compares the model's answers with true labels. A text that gets no category counts as `(none)`.
    pub fn evaluate<'a>(
        &self,
        rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>,
    ) -> Confusion {
        let (mut confusion, class_of) = (Confusion::new(), self.class_finder());
        for (text, label) in rows {
            let truth = class_of(label.as_ref()).map_or(label.as_ref().trim(), |class| &self.0.labels[class]);
            confusion.add(truth, self.classify(text).as_ref().map_or("(none)", |category| &category.label));
        }
        confusion
    }

    /// Refits the confidence, and nothing else, to labelled texts that the model was not trained on. Labels that it
    /// lacks are passed over.
    pub fn calibrate<'a>(&mut self, rows: impl IntoIterator<Item = (impl Into<Text<'a>>, impl AsRef<str>)>) {
        let held_out: Vec<_> = {
            let class_of = self.class_finder();
            let pairs = rows
                .into_iter()
                .map(|(text, label)| self.0.scores(text.into()).zip(class_of(label.as_ref())));
            pairs.flatten().collect()
        };
        if !held_out.is_empty() {
            self.0.sharpness = fit_sharpness(&held_out);
        }
    }

    /// Sets the confidence by hand: probabilities are in proportion to `exp(sharpness × score)`.
    pub fn set_sharpness(&mut self, sharpness: f32) {
        self.0.sharpness = sharpness;
    }

    fn class_finder(&self) -> impl Fn(&str) -> Option<usize> {
        let classes: foldhash::HashMap<_, _> =
            self.0.labels.iter().map(|label| label_key(label)).zip(0..).collect();
        move |label| classes.get(&label_key(label)).copied()
    }

    fn probabilities(&self, text: Text<'_>) -> Option<Vec<f32>> {
        let mut scores = self.0.scores(text)?;
        if self.0.method == Method::Linear {
            softmax(&mut scores, self.0.sharpness);
        } else {
            let total: f32 = scores.iter().sum();
            scores.iter_mut().for_each(|score| *score /= total);
        }
        Some(scores)
    }
}
