//! A model of categories.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use webmine_learn::file::{self, Format};
use webmine_learn::linear::{best_class, fit_sharpness, softmax};
use webmine_learn::metrics::Confusion;
use webmine_learn::sparse::{SparseVector, sublinear};
use webmine_text::{Segmented, Segmenter};

use crate::features::{self, emphasis, for_each_gram};
use crate::method::title_words;
use crate::table::Table;
use crate::trainer::label_key;
use crate::{Error, Method, Text};

const FORMAT: Format = Format::new("category model", 1);

/// Names the category of a text.
///
/// Take the [built-in](Self::builtin) one, [load](Self::load) one, or make one with a [`Trainer`](crate::Trainer).
#[derive(Debug, Clone, PartialEq)]
pub struct Classifier(pub(crate) Model);

/// What a model file holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Model {
    pub method: Method,
    pub labels: Vec<String>,
    pub biases: Vec<f32>,
    /// What scores are multiplied by on their way to probabilities.
    pub sharpness: f32,
    /// The rarity of an n-gram that the table lacks.
    pub unseen_rarity: f32,
    pub table: Table,
}

/// A category, and how likely it is to be right.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Category {
    /// Its name.
    pub label: String,
    /// From 0 to 1. Under the published methods it is only the category's share of all scores.
    pub confidence: f32,
}

/// A word or a phrase that bore on a result.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evidence {
    /// As it was first written.
    pub text: String,
    /// How hard it pulled: towards the category, or towards a positive (above 0) or a negative tone.
    pub weight: f32,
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
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let model: Model = FORMAT.load(&path)?;
        model.check(path.as_ref())?;
        Ok(Self(model))
    }

    /// Writes a model file, atomically.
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

impl Model {
    /// Refuses a file whose parts disagree.
    pub fn check(&self, path: &Path) -> Result<(), file::Error> {
        let agree = [self.labels.len(), self.biases.len()] == [self.table.classes(); 2];
        if agree {
            Ok(())
        } else {
            Err(file::Error::Damaged("its labels do not match its weights".into()).at(path))
        }
    }

    /// Each class's score, if the model knows anything in the text.
    pub fn scores(&self, text: Text<'_>) -> Option<Vec<f32>> {
        let mut scores = self.table.padded_scores();
        if self.method == Method::Linear {
            let (norm, known) =
                self.table.add_grams(&features::counts(text), self.unseen_rarity, &mut scores);
            scores.truncate(self.labels.len());
            scores.iter_mut().zip(&self.biases).for_each(|(score, bias)| *score = *score / norm + bias);
            known.then_some(scores)
        } else {
            scores.truncate(self.labels.len());
            with_words(text, |words| {
                let records = title_words(words).filter_map(|(key, _)| self.table.get(key));
                records.for_each(|record| record.add_to(&mut scores, 1.0));
            });
            scores.iter().any(|&score| score > 0.0).then_some(scores)
        }
    }

    /// How far each content word moves the scores along `direction`, in order of the text.
    pub fn pulls(&self, text: Text<'_>, direction: &[f32]) -> Vec<Evidence> {
        let mut scores = vec![0.0; direction.len()];
        let mut pull = |key: u32, value: &dyn Fn(f32) -> f32| {
            let record = self.table.get(key)?;
            scores.fill(0.0);
            record.add_to(&mut scores, value(record.rarity()));
            Some(scores.iter().zip(direction).map(|(score, share)| score * share).sum::<f32>())
        };
        with_words(text, |words| {
            let evidence = |word, weight| Evidence { text: words.surface(&word).into(), weight };
            if self.method != Method::Linear {
                let pulls = title_words(words).map(|(key, word)| Some(evidence(word, pull(key, &|_| 1.0)?)));
                return pulls.flatten().collect();
            }
            let counts = SparseVector::from(features::counts(text));
            let (norm, _) = self.table.add_grams(counts.entries(), self.unseen_rarity, &mut []);
            let mut by_byte = |field: &str, each: f32| {
                let mut pulls = Vec::new();
                for_each_gram(field, |key, range: Range<usize>| {
                    let count = counts.get(key);
                    let value = |rarity| sublinear(count) * each / count * emphasis(key) * rarity / norm;
                    let share = pull(key, &value).unwrap_or(0.0) / range.len() as f32;
                    pulls.resize(pulls.len().max(range.end), 0.0);
                    pulls[range].iter_mut().for_each(|pull| *pull += share);
                });
                pulls
            };
            let (title, body) = (by_byte(text.title, features::title_count(text)), by_byte(text.body, 1.0));
            let of_word = |word: webmine_text::Token<'_>| {
                let weight = if word.in_title() { &title } else { &body }.get(word.range())?.iter().sum();
                Some(Evidence { text: words.surface(&word).into(), weight })
            };
            words.tokens().filter(|word| word.is_content()).filter_map(of_word).collect()
        })
    }
}

/// Reads a text's words, segmenting it only if the caller has not.
pub(crate) fn with_words<T>(text: Text<'_>, read: impl FnOnce(&Segmented) -> T) -> T {
    static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(Segmenter::new);
    match text.segmented {
        Some(words) => read(words),
        None => read(&SEGMENTER.segment(text.title, text.body)),
    }
}

/// Sums the weights of repeats, and keeps the `count` of the largest magnitude.
pub(crate) fn strongest(evidence: impl IntoIterator<Item = Evidence>, count: usize) -> Vec<Evidence> {
    let (mut merged, mut places) = (Vec::<Evidence>::new(), foldhash::HashMap::default());
    for item in evidence {
        let place = *places.entry(webmine_text::fold_str(&item.text)).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(first) => first.weight += item.weight,
            None => merged.push(item),
        }
    }
    merged.retain(|item| item.weight != 0.0);
    merged.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    merged.truncate(count);
    merged
}
