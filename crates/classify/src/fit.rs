//! The default method: a support vector machine plus naive Bayes, folded into one table of weights.
//!
//! The machine also sees the built-in model's scores as features. Those are linear in the n-grams, so what it learns
//! about them is multiplied out into the table, and the finished model does not depend on the built-in one.

use foldhash::HashMap;
use webmine_learn::linear::{self, Example, LinearModel, fit_sharpness};
use webmine_learn::sparse::{SparseVector, sublinear};

use crate::classifier::Model;
use crate::features::{Gram, emphasis};
use crate::table::{Record, Table, TableBuilder, largest};
use crate::{Classifier, Error, Method, Trainer};

/// Calibration holds out one in this many rows at a time...
const FOLDS: usize = 5;
/// ...until it has seen this many.
const ENOUGH_HELD_OUT: usize = 1000;
/// What the built-in model's scores are scaled by. Larger ones learn no better, and take several times the passes.
const BACKGROUND: f32 = 0.3;
/// What naive Bayes adds to each n-gram's mass in each class.
const SMOOTHING: f32 = 0.1;
/// The rarity of an n-gram that every row holds.
const LEAST_RARITY: f32 = 2.0;
/// A rare n-gram whose weights are all smaller than this is not stored.
const NEGLIGIBLE: f32 = 0.15;

/// A text to learn from.
pub(crate) struct Row {
    /// How often each key occurs.
    pub counts: SparseVector,
    /// Further features, as many for each row.
    pub cues: Vec<f32>,
    pub class: usize,
}

/// Fits a model, and returns it with each cue's weights. `balanced` gives all classes the same weight.
pub(crate) fn linear(
    settings: &Trainer,
    rows: Vec<Row>,
    labels: Vec<String>,
    balanced: bool,
) -> Result<(Model, Vec<Vec<f32>>), Error> {
    let space = Space::new(&rows, settings);
    // Copies of a text share a fold, or the model would seem surer than it is.
    let fold_of = |row: &Row| row.counts.iter().fold(0, |sum, (key, _)| sum ^ key as usize >> 3) % FOLDS;
    let rows: Vec<_> = rows.into_iter().map(|row| (fold_of(&row), row.class, space.vector(row))).collect();
    let learner = Learner { space: &space, classes: labels.len(), settings, balanced };
    let examples = |wanted: &dyn Fn(usize) -> bool| -> Vec<Example<'_>> {
        rows.iter()
            .filter(|row| wanted(row.0))
            .map(|(_, class, vector)| Example::new(vector, *class))
            .collect()
    };
    let whole = learner.fit(&examples(&|_| true))?;
    let mut held_out = Vec::new();
    for fold in 0..FOLDS {
        if held_out.len() >= ENOUGH_HELD_OUT {
            break;
        }
        // With very few rows, the rest may be of one class; such a fold tells nothing.
        if let Ok(fitted) = learner.fit(&examples(&|other| other != fold)) {
            let unseen = examples(&|other| other == fold).into_iter().take(3 * ENOUGH_HELD_OUT);
            held_out.extend(unseen.map(|example| (fitted.scores(example.vector), example.class)));
        }
    }
    let model = Model {
        method: Method::Linear,
        labels,
        biases: whole.scores(&SparseVector::new()),
        sharpness: fit_sharpness(&held_out),
        unseen_rarity: space.unseen_rarity,
        table: whole.table(&space),
    };
    Ok((model, (0..space.cues).map(|cue| whole.weights(space.first_cue() + cue as u32)).collect()))
}

/// The numbering of features: the n-grams in order of key, the background's classes, and then the cues.
struct Space {
    /// The key and the rarity of each n-gram that is learned.
    grams: Vec<(u32, f32)>,
    numbers: HashMap<u32, u32>,
    unseen_rarity: f32,
    background: Option<&'static Table>,
    cues: usize,
}

impl Space {
    fn new(rows: &[Row], settings: &Trainer) -> Self {
        let background = settings.background.then(|| &Classifier::builtin().0.table);
        let mut keys: Vec<u32> =
            rows.iter().flat_map(|row| row.counts.entries().iter().map(|entry| entry.0)).collect();
        keys.sort_unstable();
        let rarity = |holders: usize| LEAST_RARITY + ((1 + rows.len()) as f32 / (1 + holders) as f32).ln();
        let runs = keys.chunk_by(|a, b| a == b).filter(|run| run.len() >= settings.min_rows);
        let runs = runs.filter(|run| settings.title_length || !Gram::Length.is_kind_of(run[0]));
        let grams: Vec<_> = runs.map(|run| (run[0], rarity(run.len()))).collect();
        let numbers = grams.iter().map(|gram| gram.0).zip(0..).collect();
        let cues = rows.first().map_or(0, |row| row.cues.len());
        Self { grams, numbers, unseen_rarity: rarity(1), background, cues }
    }

    fn topics(&self) -> usize {
        self.background.map_or(0, Table::classes)
    }

    fn first_cue(&self) -> u32 {
        (self.grams.len() + self.topics()) as u32
    }

    /// A row's unit TF-IDF vector, followed by its background scores and cues.
    fn vector(&self, row: Row) -> SparseVector {
        let mut entries = Vec::with_capacity(row.counts.len() + self.topics() + self.cues);
        let (mut topics, mut squares) = (vec![0.0; self.topics()], 0.0);
        for &(key, count) in row.counts.entries() {
            let (number, amount) = (self.numbers.get(&key), sublinear(count) * emphasis(key));
            let value = amount * number.map_or(self.unseen_rarity, |&number| self.grams[number as usize].1);
            squares += value * value;
            entries.extend(number.map(|&number| (number, value)));
            if let Some(record) = self.background.and_then(|table| table.get(key)) {
                record.add_to(&mut topics, BACKGROUND * amount * record.rarity());
            }
        }
        entries.extend((self.grams.len() as u32..).zip(topics));
        let scale = f32::sqrt(squares).recip();
        entries.iter_mut().for_each(|entry| entry.1 *= scale);
        entries.extend((self.first_cue()..).zip(row.cues));
        entries.into()
    }
}

struct Learner<'a> {
    space: &'a Space,
    classes: usize,
    settings: &'a Trainer,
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

    /// For each n-gram and class, the scaled log of how much likelier the n-gram is there than in the mean class.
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
        for row in masses.chunks_exact_mut(self.classes) {
            for (mass, scale) in row.iter_mut().zip(&scales).filter(|(mass, _)| **mass > 0.0) {
                *mass = self.settings.bayes * (1.0 + *mass * scale).ln();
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
        let mut table = TableBuilder::new(self.classes);
        let mut push = |key: u32, number: Option<u32>, record: Option<Record<'_>>| {
            let rarity = number.map_or(space.unseen_rarity, |number| space.grams[number as usize].1);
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
            if largest(&weights) * emphasis(key) >= NEGLIGIBLE || rarity < space.unseen_rarity - 1.0 {
                table.push(key, rarity, &weights);
            }
        };
        let mut background = space.background.into_iter().flat_map(Table::records).peekable();
        for (&(key, _), number) in space.grams.iter().zip(0..) {
            while let Some(record) = background.next_if(|record| record.key() < key) {
                push(record.key(), None, Some(record));
            }
            push(key, Some(number), background.next_if(|record| record.key() == key));
        }
        background.for_each(|record| push(record.key(), None, Some(record)));
        table.finish()
    }
}
