//! The default method: a support vector machine plus naive Bayes, folded into one table of weights.
//!
//! The machine also sees the built-in model's scores as features. Those are linear in the n-grams, so what it learns
//! about them is multiplied out into the table, and the finished model does not depend on the built-in one.

use webmine_learn::linear::{self, Example, LinearModel, fit_sharpness};
use webmine_learn::sparse::SparseVector;

use crate::features::emphasis;
use crate::model::Model;
use crate::settings::Settings;
use crate::space::{BACKGROUND, Row, Space};
use crate::table::{Record, Table, TableBuilder, largest};
use crate::{Error, Method};

/// Calibration holds out one in this many rows at a time...
const FOLDS: usize = 5;
/// ...until it has seen this many.
const ENOUGH_HELD_OUT: usize = 1000;
/// It fits at most this many of the other rows, which saves time and hardly moves the result.
const ENOUGH_FITTED: usize = 12_000;
/// What naive Bayes adds to each n-gram's mass in each class.
const SMOOTHING: f32 = 0.1;
/// The weight of complement naive Bayes, which asks how rare an n-gram is in all other classes, beside the plain one.
const COMPLEMENT: f32 = 3.3;
/// What it adds to the mass of the other classes, in units of [`SMOOTHING`].
const COMPLEMENT_SMOOTHING: f32 = 3.0;
/// A rare n-gram whose weights are all smaller than this is not stored...
const NEGLIGIBLE: f32 = 0.3;
/// ...if the rows have this many n-grams. With fewer, weights are smaller and there is less to save, so the bar falls.
const MANY_GRAMS: f32 = 250_000.0;

/// Fits a model, and returns it with each cue's weights. `balanced` gives all classes the same weight.
pub(crate) fn linear(
    settings: &Settings,
    background: Option<&'static Table>,
    rows: Vec<Row>,
    labels: Vec<String>,
    balanced: bool,
) -> Result<(Model, Vec<Vec<f32>>), Error> {
    // Copies of a text share a fold, or the model would seem surer than it is.
    let fold_of =
        |row: &Row| row.counts.entries().iter().fold(0, |sum, gram| sum ^ gram.0 as usize >> 3) % FOLDS;
    let folds: Vec<_> = rows.iter().map(|row| (fold_of(row), row.class)).collect();
    let (space, vectors) = Space::new(rows, settings, background);
    let learner = Learner { space: &space, classes: labels.len(), settings, balanced };
    let examples = |wanted: &dyn Fn(usize) -> bool| -> Vec<Example<'_>> {
        let rows = folds.iter().zip(&vectors).filter(|((fold, _), _)| wanted(*fold));
        rows.map(|((_, class), vector)| Example::new(vector, *class)).collect()
    };
    let (biases, table, cue_weights) = {
        let whole = learner.fit(&examples(&|_| true))?;
        let cue_weights = (0..space.cues).map(|cue| whole.weights(space.first_cue() + cue as u32)).collect();
        (whole.scores(&SparseVector::new()), whole.table(&space), cue_weights)
    };
    let mut held_out = Vec::new();
    for fold in 0..FOLDS {
        if held_out.len() >= ENOUGH_HELD_OUT {
            break;
        }
        let rest = examples(&|other| other != fold);
        let rest: Vec<_> = rest.iter().copied().step_by(rest.len().div_ceil(ENOUGH_FITTED).max(1)).collect();
        // With very few rows, the rest may be of one class; such a fold tells nothing.
        if let Ok(fitted) = learner.fit(&rest) {
            let unseen = examples(&|other| other == fold);
            // Rows may be sorted by label, so those that are scored are spread over all.
            let unseen = unseen.iter().step_by(1 + unseen.len() / (3 * ENOUGH_HELD_OUT));
            held_out.extend(unseen.map(|example| (fitted.scores(example.vector), example.class)));
        }
    }
    let (sharpness, unseen_rarity) = (fit_sharpness(&held_out), space.unseen_rarity);
    Ok((Model { method: Method::Linear, labels, biases, sharpness, unseen_rarity, table }, cue_weights))
}

struct Learner<'a> {
    space: &'a Space,
    classes: usize,
    settings: &'a Settings,
    balanced: bool,
}

impl Learner<'_> {
    fn fit(&self, examples: &[Example<'_>]) -> Result<Fitted, Error> {
        let trainer = linear::Trainer::default()
            .cost(self.settings.cost)
            .balanced(self.balanced)
            .tolerance(0.1)
            .max_passes(30);
        Ok(Fitted { machine: trainer.fit(examples)?, bayes: self.bayes(examples), classes: self.classes })
    }

    /// For each n-gram and class, the weights of plain and complement naive Bayes, up to a constant.
    fn bayes(&self, examples: &[Example<'_>]) -> Vec<f32> {
        let grams = self.space.grams.len();
        let (mut masses, mut totals) = (vec![0.0f32; grams * self.classes], vec![0.0f64; self.classes]);
        for example in examples {
            for &(number, value) in
                example.vector.entries().iter().take_while(|entry| (entry.0 as usize) < grams)
            {
                masses[number as usize * self.classes + example.class] += value;
                totals[example.class] += f64::from(value);
            }
        }
        // Scaling all classes to one size makes smoothing treat them alike, and leaves most logs at zero.
        let mean = totals.iter().sum::<f64>() / self.classes as f64;
        let scales: Vec<f32> = totals.iter().map(|total| (mean / total) as f32 / SMOOTHING).collect();
        // With two classes, the complement would only repeat the plain term.
        let (plain, complement) = (self.settings.bayes, COMPLEMENT * (1.0 - 2.0 / self.classes as f32));
        for row in masses.chunks_exact_mut(self.classes) {
            row.iter_mut()
                .zip(&scales)
                .filter(|(mass, _)| **mass > 0.0)
                .for_each(|(mass, scale)| *mass *= scale);
            let all = COMPLEMENT_SMOOTHING + row.iter().sum::<f32>();
            for mass in row.iter_mut().filter(|mass| **mass > 0.0) {
                let elsewhere = (all - *mass).max(COMPLEMENT_SMOOTHING);
                *mass = plain * ((1.0 + *mass).ln() + complement * (all / elsewhere).ln());
            }
        }
        masses
    }
}

struct Fitted {
    machine: LinearModel,
    bayes: Vec<f32>,
    classes: usize,
}

impl Fitted {
    /// Adds `factor` times a feature's weight for each class.
    fn add_to(&self, scores: &mut [f32], feature: u32, factor: f32) {
        let bayes = self.bayes.get(feature as usize * self.classes..).unwrap_or_default();
        for weights in [self.machine.weights(feature).unwrap_or_default(), bayes] {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += factor * weight);
        }
    }

    fn weights(&self, feature: u32) -> Vec<f32> {
        let mut weights = vec![0.0; self.classes];
        self.add_to(&mut weights, feature, 1.0);
        weights
    }

    fn scores(&self, vector: &SparseVector) -> Vec<f32> {
        let mut scores = self.machine.biases().to_vec();
        // A fold may lack the last classes, and then scores them as it does any class that does not fit.
        scores.resize(self.classes, -1.0);
        vector.entries().iter().for_each(|&(feature, value)| self.add_to(&mut scores, feature, value));
        scores
    }

    /// The weights of every n-gram that the rows or the background know, without those too weak to matter.
    fn table(&self, space: &Space) -> Table {
        let of_topics: Vec<_> =
            (space.grams.len() as u32..space.first_cue()).map(|at| self.weights(at)).collect();
        let (mut weights, mut topics) = (vec![0.0; self.classes], vec![0.0; space.topics()]);
        let bar = NEGLIGIBLE * (space.grams.len() as f32 / MANY_GRAMS).min(1.0);
        let mut table = TableBuilder::new(self.classes);
        let mut push = |key: u32, number: Option<u32>, record: Option<Record<'_>>| {
            let rarity = number.map_or(space.unseen_rarity, |number| space.grams[number as usize].rarity);
            weights.fill(0.0);
            if let Some(number) = number {
                self.add_to(&mut weights, number, 1.0);
            }
            if let Some(record) = record {
                topics.fill(0.0);
                record.add_to(&mut topics, BACKGROUND * record.rarity() / rarity);
                for (topic, of_topic) in topics.iter().zip(&of_topics) {
                    weights.iter_mut().zip(of_topic).for_each(|(sum, weight)| *sum += topic * weight);
                }
            }
            let mean = weights.iter().sum::<f32>() / self.classes as f32;
            weights.iter_mut().for_each(|weight| *weight -= mean);
            // A common n-gram stays however weak it is, or it would count as a rare one in a text's length.
            if largest(&weights) * emphasis(key) >= bar || rarity < space.unseen_rarity - 1.0 {
                table.push(key, rarity, &weights);
            }
        };
        let mut background = space.background.into_iter().flat_map(Table::records).peekable();
        let learned = space.grams.iter().zip(0..).filter(|(gram, _)| gram.learned);
        let mut learned: Vec<_> = learned.map(|(gram, number)| (gram.key, number)).collect();
        learned.sort_unstable_by_key(|gram| gram.0);
        for (key, number) in learned {
            while let Some(record) = background.next_if(|record| record.key() < key) {
                push(record.key(), None, Some(record));
            }
            push(key, Some(number), background.next_if(|record| record.key() == key));
        }
        background.for_each(|record| push(record.key(), None, Some(record)));
        table.finish()
    }
}
