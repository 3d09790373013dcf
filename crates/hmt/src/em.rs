use ndarray::Array2;
use rayon::prelude::*;
use serde::Serialize;

use crate::error::{check_index, check_size};
use crate::{Counts, Error, Hmt, Posteriors, Tree};

/// Trees that one task counts. It is fixed, so that sums are the same on any number of threads.
const TREES_PER_TASK: usize = 16;

/// A tree with its observations.
#[derive(Debug, Clone)]
pub struct Observed {
    tree: Tree,
    likelihood: Array2<f64>,
}

impl Observed {
    /// `likelihood` is as for [`Hmt::posteriors`].
    ///
    /// # Errors
    /// If `likelihood` has not one row for each node.
    pub fn new(tree: Tree, likelihood: Array2<f64>) -> Result<Self, Error> {
        check_size("rows of likelihoods", tree.len(), likelihood.nrows())?;
        Ok(Self { tree, likelihood })
    }

    /// Says that `node` is known to be in `state`.
    ///
    /// # Errors
    /// If there is no such node or state.
    pub fn label(mut self, node: usize, state: usize) -> Result<Self, Error> {
        check_index("node", node, self.tree.len())?;
        check_index("state", state, self.likelihood.ncols())?;
        let kept = self.likelihood[[node, state]];
        self.likelihood.row_mut(node).fill(0.0);
        self.likelihood[[node, state]] = kept;
        Ok(self)
    }
}

impl Hmt {
    /// The posteriors of many trees, computed on rayon's threads.
    pub fn posteriors_of_all<'a>(&'a self, trees: &'a [Observed]) -> Vec<Result<Posteriors<'a>, Error>> {
        trees.par_iter().map(|one| self.posteriors(&one.tree, &one.likelihood)).collect()
    }

    /// EM's expectation step, on rayon's threads: the expected counts and the log-likelihood.
    ///
    /// # Errors
    /// As for [`Hmt::posteriors`], on the first tree that fails.
    pub fn expected_counts(&self, trees: &[Observed]) -> Result<(Counts, f64), Error> {
        let total = |parts: &mut dyn Iterator<Item = Result<(Counts, f64), Error>>| {
            let mut sum = (Counts::new(self.states()), 0.0);
            for part in parts {
                let (counts, log_likelihood) = part?;
                sum.0.merge(&counts)?;
                sum.1 += log_likelihood;
            }
            Ok(sum)
        };
        let count = |one: &Observed| {
            self.posteriors(&one.tree, &one.likelihood).map(|found| (found.counts(), found.log_likelihood()))
        };
        let parts: Vec<_> =
            trees.par_chunks(TREES_PER_TASK).map(|task| total(&mut task.iter().map(count))).collect();
        total(&mut parts.into_iter())
    }
}

/// Settings for fitting a model by expectation-maximisation.
///
/// ```
/// use webmine_hmt::{Em, Hmt, Observed, Tree, ndarray::array};
///
/// let likelihood = array![[1.0, 1.0], [0.1, 0.9], [0.2, 0.8]];
/// let first = Observed::new(Tree::chain(3)?, likelihood.clone())?.label(0, 1)?;
/// let em = Em::default().smoothing(0.5);
/// let fit = em.fit(&Hmt::sticky(2, 0.5)?, &[first])?;
///
/// // Later, without the first batch:
/// let second = Observed::new(Tree::chain(3)?, likelihood)?;
/// let fit = em.update(&fit.model, &fit.counts, &[second])?;
/// assert!((fit.counts.roots().sum() - 2.0).abs() < 1e-12);
/// # Ok::<(), webmine_hmt::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Em {
    max_iterations: usize,
    tolerance: f64,
    smoothing: f64,
}

/// The outcome of [`Em`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The fitted model.
    pub model: Hmt,
    /// The expected counts of all batches so far, for [`Em::update`].
    pub counts: Counts,
    /// This batch's log-likelihood before each iteration. With neither smoothing nor earlier counts
    /// it never falls.
    pub log_likelihoods: Vec<f64>,
    /// Whether the tolerance was met, rather than the limit on iterations.
    pub converged: bool,
}

impl Default for Em {
    fn default() -> Self {
        Self { max_iterations: 100, tolerance: 1e-6, smoothing: 0.0 }
    }
}

impl Em {
    /// The most iterations to run (default 100).
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self { max_iterations, ..self }
    }

    /// Stop once no probability of the model moves by more than this (default 1e-6).
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// What is added to every count, to keep unseen transitions possible (default 0).
    pub fn smoothing(self, smoothing: f64) -> Self {
        Self { smoothing, ..self }
    }

    /// Improves `start` on these trees.
    ///
    /// # Errors
    /// As for [`Hmt::posteriors`] on any tree, or if the smoothing is negative or not finite.
    pub fn fit(&self, start: &Hmt, trees: &[Observed]) -> Result<Fit, Error> {
        self.update(start, &Counts::new(start.states()), trees)
    }

    /// Incremental EM: improves `start` on a new batch, while `earlier` stands for the batches before it.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), or if `earlier` is for another number of states.
    pub fn update(&self, start: &Hmt, earlier: &Counts, trees: &[Observed]) -> Result<Fit, Error> {
        let mut fit = Fit {
            model: start.clone(),
            counts: earlier.clone(),
            log_likelihoods: Vec::new(),
            converged: false,
        };
        while !fit.converged && fit.log_likelihoods.len() < self.max_iterations {
            let (mut counts, log_likelihood) = fit.model.expected_counts(trees)?;
            counts.merge(earlier)?;
            let model = counts.model(self.smoothing)?;
            let (roots, edges) =
                (&model.initial() - &fit.model.initial(), &model.transition() - &fit.model.transition());
            fit.converged = roots.iter().chain(&edges).all(|change| change.abs() <= self.tolerance);
            fit.log_likelihoods.push(log_likelihood);
            (fit.model, fit.counts) = (model, counts);
        }
        Ok(fit)
    }
}
