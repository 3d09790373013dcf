//! The default method: a support vector machine plus naive Bayes, folded into one table of weights.
//!
//! The machine also sees the built-in model's scores as features. Those are linear in the n-grams, so what it learns
//! about them is multiplied out into the table, and the finished model does not depend on the built-in one.
//!
//! Rows with offsets correct another model: the fit learns only what must be added to that model's scores, and moves
//! them the less, the fewer rows there are.

use foldhash::HashSet;
use webmine_learn::linear::{self, Example, LinearModel, best_class, fit_sharpness};
use webmine_learn::metrics::Confusion;
use webmine_learn::sparse::SparseVector;

use crate::features::emphasis;
use crate::model::Model;
use crate::settings::{Prior, Settings};
use crate::space::{BACKGROUND, Row, Space};
use crate::table::{Record, Table, TableBuilder, largest};
use crate::{Error, Method, Validation};

/// Validation and calibration hold out one in this many rows at a time...
const FOLDS: usize = 5;
/// ...until they have seen this many.
const ENOUGH_HELD_OUT: usize = 1000;
/// They fit at most this many of the other rows, which saves time and hardly moves the result.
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

/// With this many rows, a correction gives naive Bayes half of its weight. It counts every row, right or wrong before.
const BAYES_HALFWAY: f32 = 100.0;
/// How far the fewest rows move a model's scores, where 1 is as far as a model of their own would...
const LEAST_REACH: f32 = 0.3;
/// ...and from how many rows on that grows with the logarithm of their number.
const REACH_ROWS: f32 = 100.0;
/// With fewer held-out rows, a correction is as sure of itself as the model that it corrects.
const ENOUGH_TO_CALIBRATE: usize = 100;

/// What a fit must know of the model whose scores the rows have as offsets.
#[derive(Clone, Copy)]
pub(crate) struct Correction {
    /// That model's sharpness.
    pub sharpness: f32,
    /// How fast more rows outweigh it.
    pub growth: f32,
}

/// The result of a fit.
pub(crate) struct Fit {
    pub model: Model,
    /// For each cue, a weight for each class.
    pub cue_weights: Vec<Vec<f32>>,
    pub validation: Option<Validation>,
}

/// Fits a model, or a correction to one.
pub(crate) fn linear(
    settings: &Settings,
    prior: Prior,
    correction: Option<Correction>,
    mut rows: Vec<Row>,
    labels: Vec<String>,
) -> Result<Fit, Error> {
    let (space, vectors) = Space::new(&mut rows, labels.len(), settings, prior);
    let learner = Learner { space: &space, classes: labels.len(), settings, correction };
    let examples = |wanted: &dyn Fn(usize) -> bool| -> Vec<Example<'_>> {
        let rows = rows.iter().zip(&vectors).filter(|(row, _)| wanted(row.group % FOLDS));
        rows.map(|(row, vector)| Example::new(vector, row.class).offsets(&row.offsets)).collect()
    };
    let (mut held_out, mut trained, mut builtin) = (Vec::new(), Confusion::new(), Confusion::new());
    for fold in 0..FOLDS {
        if held_out.len() >= ENOUGH_HELD_OUT {
            break;
        }
        let rest = examples(&|other| other != fold);
        let rest: Vec<_> = rest.iter().copied().step_by(rest.len().div_ceil(ENOUGH_FITTED).max(1)).collect();
        // With very few rows, the rest may be of one class; such a fold tells nothing.
        let Ok(fitted) = learner.fit(&rest) else { continue };
        let unseen = examples(&|other| other == fold);
        // Rows may be sorted by label, so those that are scored are spread over all.
        for example in unseen.iter().step_by(1 + unseen.len() / (3 * ENOUGH_HELD_OUT)) {
            let mut scores = fitted.scores(example.vector);
            scores.iter_mut().zip(example.offsets).for_each(|(score, offset)| *score += offset);
            trained.add(&labels[example.class], &labels[best_class(&scores)]);
            builtin.add(&labels[example.class], &labels[best_class(example.offsets)]);
            held_out.push((scores, example.class));
        }
    }
    let sharpness = match correction {
        Some(Correction { sharpness, .. }) if held_out.len() < ENOUGH_TO_CALIBRATE => sharpness,
        _ => fit_sharpness(&held_out),
    };
    let validation =
        (!held_out.is_empty()).then(|| Validation { trained, builtin: correction.map(|_| builtin) });

    let whole = learner.fit(&examples(&|_| true))?;
    let mut biases = whole.scores(&SparseVector::new());
    if let Prior::Base(base) = prior {
        biases.iter_mut().zip(base.biases_for(labels.len())).for_each(|(bias, base)| *bias += base);
    }
    let cue_weights = (0..space.cues).map(|cue| whole.weights(space.first_cue() + cue as u32)).collect();
    let (unseen_rarity, table) = (space.unseen_rarity, whole.table(&space));
    let model = Model { method: Method::Linear, labels, biases, sharpness, unseen_rarity, table };
    Ok(Fit { model, cue_weights, validation })
}

struct Learner<'a> {
    space: &'a Space,
    classes: usize,
    settings: &'a Settings,
    correction: Option<Correction>,
}

impl Learner<'_> {
    fn fit(&self, examples: &[Example<'_>]) -> Result<Fitted, Error> {
        let reach = self.reach(examples);
        // Against larger offsets, only rows that were wrong or nearly so move anything, and no further than they must.
        let offsets: Vec<Vec<f32>> = examples
            .iter()
            .map(|example| example.offsets.iter().map(|offset| offset / reach).collect())
            .collect();
        let scaled: Vec<_> =
            examples.iter().zip(&offsets).map(|(example, offsets)| example.offsets(offsets)).collect();
        // A bias moves every text, so a few corrections that all go one way must not have one to pull on.
        let trainer = linear::Trainer::default()
            .cost(self.settings.cost)
            .balanced(self.settings.balanced)
            .biases(self.correction.is_none())
            .tolerance(0.1)
            .max_passes(30);
        Ok(Fitted {
            machine: trainer.fit(&scaled)?,
            reach,
            bayes: self.bayes(examples),
            classes: self.classes,
        })
    }

    /// What the fitted weights count for beside the offsets. It grows more slowly if the rows lack some classes, as
    /// only the corrected model knows those.
    fn reach(&self, examples: &[Example<'_>]) -> f32 {
        let Some(correction) = self.correction else { return 1.0 };
        let classes: HashSet<usize> = examples.iter().map(|example| example.class).collect();
        let coverage = classes.len() as f32 / self.classes as f32;
        LEAST_REACH + correction.growth * coverage * (examples.len() as f32 / REACH_ROWS).ln_1p()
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
        let present = totals.iter().filter(|&&total| total > 0.0).count() as f32;
        let mean = totals.iter().sum::<f64>() / self.classes as f64;
        let scales: Vec<f32> = totals.iter().map(|total| (mean / total) as f32 / SMOOTHING).collect();
        let rows = examples.len() as f32;
        let plain = self.settings.bayes * self.correction.map_or(1.0, |_| rows / (rows + BAYES_HALFWAY));
        // With two classes, the complement would only repeat the plain term.
        let complement = COMPLEMENT * (1.0 - 2.0 / self.classes as f32);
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
            // The rows say nothing against a class that they lack, so it gets a typical weight and not the least.
            if self.correction.is_some() && present < self.classes as f32 {
                let typical = (row.iter().map(|weight| weight * weight).sum::<f32>() / present).sqrt();
                row.iter_mut()
                    .zip(&totals)
                    .filter(|(_, total)| **total == 0.0)
                    .for_each(|(weight, _)| *weight = typical);
            }
        }
        masses
    }
}

struct Fitted {
    machine: LinearModel,
    /// What the weights of both count for.
    reach: f32,
    bayes: Vec<f32>,
    classes: usize,
}

impl Fitted {
    /// Adds `factor` times a feature's weight for each class.
    fn add_to(&self, scores: &mut [f32], feature: u32, factor: f32) {
        let bayes = self.bayes.get(feature as usize * self.classes..).unwrap_or_default();
        let factor = factor * self.reach;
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

    /// The weights of every n-gram that the rows or the prior know, without those too weak to matter.
    fn table(&self, space: &Space) -> Table {
        let of_topics: Vec<_> =
            (space.grams.len() as u32..space.first_cue()).map(|at| self.weights(at)).collect();
        let (mut weights, mut topics) = (vec![0.0; self.classes], vec![0.0; space.topics()]);
        let bar = NEGLIGIBLE * (space.seen as f32 / MANY_GRAMS).min(1.0);
        let mut table = TableBuilder::new(self.classes);
        let mut push = |key: u32, number: Option<u32>, record: Option<Record<'_>>| {
            let rarity = number.map_or(space.unseen_rarity, |number| space.grams[number as usize].rarity);
            weights.fill(0.0);
            if let Some(number) = number {
                self.add_to(&mut weights, number, 1.0);
            }
            if let (Some(record), Prior::Base(base)) = (record, space.prior) {
                record.add_to(&mut weights[..base.labels.len()], 1.0);
                table.push(key, record.rarity(), &weights);
                return;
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
        let known = match space.prior {
            Prior::Nothing => None,
            Prior::Background(table) | Prior::Base(Model { table, .. }) => Some(table),
        };
        let mut background = known.into_iter().flat_map(Table::records).peekable();
        let mut learned: Vec<_> = space.grams.iter().map(|gram| gram.key).zip(0..).collect();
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
