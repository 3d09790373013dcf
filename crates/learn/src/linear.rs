//! The linear learner: support vector machines, ridge and logistic regression over sparse vectors.
//!
//! A [`Trainer`] fits a [`LinearModel`] to [`Example`]s. Training runs on one thread and is deterministic.
//!
//! ```
//! use webmine_learn::linear::{Example, Loss, Trainer};
//! use webmine_learn::sparse::SparseVector;
//!
//! let vectors = [SparseVector::counts([0, 1]), SparseVector::counts([1, 2])];
//! let examples = [Example::new(&vectors[0], 0), Example::new(&vectors[1], 1)];
//! let model = Trainer::default().loss(Loss::Logistic).fit(&examples)?;
//! assert_eq!(model.predict(&SparseVector::counts([2])).class, 1);
//! # Ok::<(), webmine_learn::linear::TrainError>(())
//! ```

mod calibration;
mod dual;
mod logistic;
mod model;
#[cfg(test)]
mod tests;

pub use calibration::{best_class, fit_sharpness, softmax};
pub use model::{LinearModel, Prediction};

use crate::sparse::SparseVector;

/// The most weights (features times classes) that a model may have: 4 GiB of them.
pub const MAX_WEIGHTS: usize = 1 << 30;

/// Why a model could not be fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// There is nothing to learn from.
    #[error("there are no examples to learn from")]
    NoExamples,
    /// There is nothing to tell apart.
    #[error("all examples have the same class, and at least two classes are needed")]
    OneClass,
    /// An example has a value that is not finite, or a weight that is not positive.
    #[error("example {index} has a value that is not finite or a weight that is not positive")]
    BadExample {
        /// Its place among the examples, from 0.
        index: usize,
    },
    /// The cost is not a positive number.
    #[error("the cost must be a positive number, not {0}")]
    BadCost(f32),
    /// The model would have more than [`MAX_WEIGHTS`] weights.
    #[error("{features} features in {classes} classes exceed the limit of {MAX_WEIGHTS} weights")]
    TooLarge {
        /// One more than the largest feature index.
        features: usize,
        /// One more than the largest class.
        classes: usize,
    },
}

/// A vector with its class. Number features and classes densely from 0: the model has a weight for each pair.
#[derive(Debug, Clone, Copy)]
pub struct Example<'a> {
    /// The features.
    pub vector: &'a SparseVector,
    /// The class.
    pub class: usize,
    /// How many examples this one counts for.
    pub weight: f32,
    /// What each class scores before the model adds to it; empty for nothing.
    pub offsets: &'a [f32],
}

impl<'a> Example<'a> {
    /// An example of weight 1.
    pub fn new(vector: &'a SparseVector, class: usize) -> Self {
        Self { vector, class, weight: 1.0, offsets: &[] }
    }

    /// Sets how many examples this one counts for.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets an earlier model's score for each class. The fit then learns only what must be added to those, and
    /// whoever uses the model adds them to its scores.
    pub fn offsets(self, offsets: &'a [f32]) -> Self {
        Self { offsets, ..self }
    }

    fn add_offsets(&self, scores: &mut [f32]) {
        for (score, offset) in scores.iter_mut().zip(self.offsets) {
            *score += offset;
        }
    }
}

/// What a mistake costs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Loss {
    /// A support vector machine for each class against the rest. The fastest, and the best for text.
    #[default]
    SquaredHinge,
    /// Ridge regression on targets of +1 and -1 for each class. Steady on few examples.
    Squared,
    /// Multinomial logistic regression. Suits dense features of any scale, and gives probabilities as it is.
    Logistic,
}

/// Settings of the learner, which minimises `|weights|² / 2 + cost × Σ example weight × loss`.
#[derive(Debug, Clone)]
pub struct Trainer {
    loss: Loss,
    cost: f32,
    balanced: bool,
    biases: bool,
    tolerance: f32,
    max_passes: usize,
    calibration_folds: usize,
}

impl Default for Trainer {
    fn default() -> Self {
        Self {
            loss: Loss::default(),
            cost: 1.0,
            balanced: false,
            biases: true,
            tolerance: 0.01,
            max_passes: 300,
            calibration_folds: 0,
        }
    }
}

impl Trainer {
    /// Sets the loss (default: [`Loss::SquaredHinge`]).
    pub fn loss(self, loss: Loss) -> Self {
        Self { loss, ..self }
    }

    /// Sets `C`: the higher, the closer the fit (default: 1). Ridge's `alpha` is `1 / (2 C)`.
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Gives every class the same total weight, however many examples it has (default: no).
    pub fn balanced(self, balanced: bool) -> Self {
        Self { balanced, ..self }
    }

    /// Sets whether each class has a bias (default: yes). Without, the zero vector scores 0 in every class.
    pub fn biases(self, biases: bool) -> Self {
        Self { biases, ..self }
    }

    /// Sets how near the optimum training stops (default: 0.01).
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the most passes over the examples (default: 300).
    pub fn max_passes(self, max_passes: usize) -> Self {
        Self { max_passes, ..self }
    }

    /// Calibrates the probabilities by cross-validation, at the price of one more fit for each fold (default: 0,
    /// none). Where examples come in groups, hold groups out yourself and call [`LinearModel::calibrate`].
    pub fn calibration_folds(self, calibration_folds: usize) -> Self {
        Self { calibration_folds, ..self }
    }

    /// Fits a model with one more class than the largest among `examples`, or as many as they have offsets.
    ///
    /// # Errors
    /// If there are no examples or only one class, if a value, a weight or the cost is out of range, or if the model
    /// would have too many weights.
    pub fn fit(&self, examples: &[Example<'_>]) -> Result<LinearModel, TrainError> {
        let (features, classes) = self.check(examples)?;
        let mut examples = examples.to_vec();
        if self.balanced {
            balance(&mut examples, classes);
        }
        let folds = self.calibration_folds.min(examples.len());
        let mut held_out = Vec::new();
        if folds > 1 {
            // Dealing the examples out in order of class gives each fold its share of every class.
            let mut dealt = examples.clone();
            dealt.sort_by_key(|example| example.class);
            for fold in 0..folds {
                let rest = dealt.iter().enumerate().filter(|(at, _)| at % folds != fold);
                let model = self.solve(&rest.map(|(_, e)| *e).collect::<Vec<_>>(), features, classes);
                let unseen = dealt.iter().skip(fold).step_by(folds);
                for example in unseen {
                    let mut scores = model.scores(example.vector);
                    example.add_offsets(&mut scores);
                    held_out.push((scores, example.class));
                }
            }
        }
        let mut model = self.solve(&examples, features, classes);
        model.calibrate(&held_out);
        Ok(model)
    }

    fn solve(&self, examples: &[Example<'_>], features: usize, classes: usize) -> LinearModel {
        let mut model = LinearModel::zero(features, classes);
        match self.loss {
            Loss::SquaredHinge | Loss::Squared => dual::fit(&mut model, examples, self),
            Loss::Logistic => logistic::fit(&mut model, examples, self),
        }
        model
    }

    /// The numbers of features and classes, if a model can be fitted.
    fn check(&self, examples: &[Example<'_>]) -> Result<(usize, usize), TrainError> {
        let positive = |number: f32| number > 0.0 && number.is_finite();
        let first = examples.first().ok_or(TrainError::NoExamples)?;
        if !positive(self.cost) {
            return Err(TrainError::BadCost(self.cost));
        }
        if examples.iter().all(|example| example.class == first.class && example.offsets.len() < 2) {
            return Err(TrainError::OneClass);
        }
        let (mut features, mut classes) = (0, 0);
        for (index, example) in examples.iter().enumerate() {
            let finite = example.vector.squared_norm().is_finite()
                && example.offsets.iter().all(|offset| offset.is_finite());
            if !positive(example.weight) || !finite {
                return Err(TrainError::BadExample { index });
            }
            features = example.vector.dimension().max(features);
            classes = example.class.saturating_add(1).max(example.offsets.len()).max(classes);
        }
        if (features + 1).saturating_mul(classes) > MAX_WEIGHTS {
            return Err(TrainError::TooLarge { features, classes });
        }
        Ok((features, classes))
    }
}

/// Rescales the weights so that each class has the same share of an unchanged total.
fn balance(examples: &mut [Example<'_>], classes: usize) {
    let mut totals = vec![0.0f64; classes];
    examples.iter().for_each(|example| totals[example.class] += f64::from(example.weight));
    let share = totals.iter().sum::<f64>() / totals.iter().filter(|&&total| total > 0.0).count() as f64;
    examples.iter_mut().for_each(|example| example.weight *= (share / totals[example.class]) as f32);
}
