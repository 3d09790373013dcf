//! The weights that categories and tone are scored with.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use webmine_learn::file;
use webmine_learn::sparse::{SparseVector, sublinear};

use crate::features::{self, emphasis, for_each_gram};
use crate::method::title_words;
use crate::table::Table;
use crate::text::with_words;
use crate::{Evidence, Method, Text};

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

    /// The biases, with the mean one for any further classes up to `classes`.
    pub fn biases_for(&self, classes: usize) -> Vec<f32> {
        let mut biases = self.biases.clone();
        biases.resize(classes, self.biases.iter().sum::<f32>() / self.biases.len() as f32);
        biases
    }

    /// Each class's score under the linear method, and whether the model knows any of the ideographs or words.
    pub fn score_counts(&self, counts: &[(u32, f32)]) -> (Vec<f32>, bool) {
        let mut scores = self.table.padded_scores();
        let (norm, known) = self.table.add_grams(counts, self.unseen_rarity, &mut scores);
        scores.truncate(self.labels.len());
        let norm = norm.max(f32::MIN_POSITIVE);
        scores.iter_mut().zip(&self.biases).for_each(|(score, bias)| *score = *score / norm + bias);
        (scores, known)
    }

    /// Each class's score, if the model knows anything in the text.
    pub fn scores(&self, text: Text<'_>) -> Option<Vec<f32>> {
        if self.method == Method::Linear {
            let (scores, known) = self.score_counts(&features::counts(text));
            known.then_some(scores)
        } else {
            let mut scores = vec![0.0; self.labels.len()];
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
