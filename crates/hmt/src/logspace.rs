//! The upward-downward passes on logarithms: slower than [`scaled`](crate::scaled), and right for any model.

use ndarray::aview1;

use crate::kernel::Rows;
use crate::{Error, Hmt, Tree};

/// Fills `table` with the logarithms of the beliefs and, after them, the posteriors. Returns the
/// log-likelihood.
pub(crate) fn infer(model: &Hmt, tree: &Tree, likelihood: &[f64], table: &mut Rows) -> Result<f64, Error> {
    let (len, states) = (tree.len(), model.states());
    table.padded_mut().fill(0.0);
    let (mut scratch, mut crossing) = (vec![0.0; states], Crossing::new(model));
    let mut log_likelihood = 0.0;
    for node in tree.top_down().rev() {
        let belief = table.row_mut(node);
        belief.iter_mut().zip(&likelihood[node * states..]).for_each(|(sum, own)| *sum += own.ln());
        log_likelihood += level(belief, node)?;
        match tree.parent(node) {
            Some(parent) => {
                crossing.message(belief, &mut scratch);
                log_likelihood += level(&mut scratch, parent)?;
                table.row_mut(parent).iter_mut().zip(&scratch).for_each(|(sum, message)| *sum += message);
            }
            None => {
                log_likelihood += root_posterior(model, belief, &mut scratch, node)?;
                table.row_mut(len + node).copy_from_slice(&scratch);
            }
        }
    }
    for node in tree.top_down() {
        let Some(parent) = tree.parent(node) else { continue };
        scratch.fill(0.0);
        crossing.add_edge(table.row(node), table.row(len + parent), &mut scratch, 0);
        table.row_mut(len + node).copy_from_slice(&scratch);
    }
    Ok(log_likelihood)
}

/// Subtracts the largest of the logarithms of `node` from all of them, and returns it.
pub(crate) fn level(logs: &mut [f64], node: usize) -> Result<f64, Error> {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if top == f64::NEG_INFINITY {
        return Err(Error::Impossible { node });
    }
    logs.iter_mut().for_each(|log| *log -= top);
    Ok(top)
}

/// Writes the posterior of a root with this belief, and returns the logarithm of its normaliser.
pub(crate) fn root_posterior(
    model: &Hmt,
    belief: &[f64],
    out: &mut [f64],
    root: usize,
) -> Result<f64, Error> {
    out.iter_mut().zip(belief).zip(&model.initial).for_each(|((out, log), prior)| *out = log + prior.ln());
    let top = level(out, root)?;
    out.iter_mut().for_each(|log| *log = log.exp());
    let total: f64 = out.iter().sum();
    out.iter_mut().for_each(|weight| *weight /= total);
    Ok(top + total.ln())
}

/// Carries beliefs across edges. Each is exponentiated once, and only the states of the parent that this leaves
/// with next to no weight are worked out term by term.
#[derive(Debug, Clone)]
pub(crate) struct Crossing<'a> {
    model: &'a Hmt,
    weights: Vec<f64>,
}

impl<'a> Crossing<'a> {
    pub(crate) fn new(model: &'a Hmt) -> Self {
        Self { model, weights: vec![0.0; model.states()] }
    }

    /// What a node with this [levelled](level) belief tells its parent.
    pub(crate) fn message(&mut self, belief: &[f64], out: &mut [f64]) {
        self.load(belief);
        for (j, out) in out.iter_mut().enumerate() {
            *out =
                self.plain_total(j).map_or_else(|| log_dot(self.model.log_by_parent.row(j), belief), f64::ln);
        }
    }

    /// Adds the joint posterior of an edge to `sums`, whose row for the parent's state `j` starts at `j * step`.
    /// With a step of 0 that gives the child's posterior.
    pub(crate) fn add_edge(&mut self, belief: &[f64], parent: &[f64], sums: &mut [f64], step: usize) {
        self.load(belief);
        for (j, above) in parent.iter().enumerate().filter(|&(_, &above)| above > 0.0) {
            let sums = &mut sums[j * step..];
            if let Some(total) = self.plain_total(j) {
                let (factor, terms) = (above / total, self.model.by_parent.row(j).iter().zip(&self.weights));
                sums.iter_mut().zip(terms).for_each(|(sum, (a, weight))| *sum += factor * a * weight);
            } else {
                let transitions = self.model.log_by_parent.row(j);
                let total = log_dot(transitions, belief);
                possible(transitions, belief).for_each(|(k, log)| sums[k] += above * (log - total).exp());
            }
        }
    }

    fn load(&mut self, belief: &[f64]) {
        self.weights.iter_mut().zip(belief).for_each(|(weight, log)| *weight = log.exp());
    }

    /// The message for state `j`, if it is too large for any underflow to have mattered.
    fn plain_total(&self, j: usize) -> Option<f64> {
        Some(aview1(self.model.by_parent.row(j)).dot(&aview1(&self.weights))).filter(|&total| total > 1e-200)
    }
}

/// The logarithm of the dot product of two vectors of logarithms.
fn log_dot(a: &[f64], b: &[f64]) -> f64 {
    let top = possible(a, b).map(|(_, log)| log).fold(f64::NEG_INFINITY, f64::max);
    top + possible(a, b).map(|(_, log)| (log - top).exp()).sum::<f64>().ln()
}

fn possible(a: &[f64], b: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    a.iter().zip(b).map(|(a, b)| a + b).enumerate().filter(|&(_, log)| log > f64::NEG_INFINITY)
}
