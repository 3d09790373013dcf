//! The upward-downward passes on logarithms: slower than [`scaled`](crate::scaled), and right for any model.

use crate::kernel::Rows;
use crate::{Error, Hmt, Tree};

/// Fills `table` with the logarithms of the beliefs and, after them, the posteriors. Returns the
/// log-likelihood.
pub(crate) fn infer(model: &Hmt, tree: &Tree, likelihood: &[f64], table: &mut Rows) -> Result<f64, Error> {
    let (len, states) = (tree.len(), model.states());
    table.padded_mut().fill(0.0);
    let mut scratch = vec![0.0; states];
    let mut log_likelihood = 0.0;
    for node in tree.top_down().rev() {
        let belief = table.row_mut(node);
        belief.iter_mut().zip(&likelihood[node * states..]).for_each(|(sum, own)| *sum += own.ln());
        log_likelihood += level(belief, node)?;
        match tree.parent(node) {
            Some(parent) => {
                message(model, belief, &mut scratch);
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
        edge(model, table.row(node), table.row(len + parent), |_, k, weight| scratch[k] += weight);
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

/// What a node with this belief tells its parent.
pub(crate) fn message(model: &Hmt, belief: &[f64], out: &mut [f64]) {
    for (j, out) in out.iter_mut().enumerate() {
        *out = log_dot(model.log_by_parent.row(j), belief);
    }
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

/// Calls `emit` with each possible pair of a parent's and a child's states, and its posterior.
pub(crate) fn edge(model: &Hmt, belief: &[f64], parent: &[f64], mut emit: impl FnMut(usize, usize, f64)) {
    for (j, above) in parent.iter().enumerate().filter(|&(_, &above)| above > 0.0) {
        let transitions = model.log_by_parent.row(j);
        let total = log_dot(transitions, belief);
        possible(transitions, belief).for_each(|(k, log)| emit(j, k, above * (log - total).exp()));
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
