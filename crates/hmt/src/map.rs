use fearless_simd::{Level, dispatch};
use ndarray::ArrayRef2;
use serde::Serialize;

use crate::error::check_values;
use crate::logspace::level;
use crate::{Error, Hmt, Tree};

/// A state for every node. See [`Hmt::most_likely`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Assignment {
    /// The state of each node.
    pub states: Vec<usize>,
    /// The natural logarithm of the probability of these states and the observations together.
    pub log_probability: f64,
}

impl Hmt {
    /// The likeliest joint assignment of states (MAP; on a chain, the Viterbi path). Ties go to the
    /// lower state. `likelihood` is as for [`Hmt::posteriors`].
    pub fn most_likely(&self, tree: &Tree, likelihood: &ArrayRef2<f64>) -> Result<Assignment, Error> {
        let likelihood = self.row_major(tree, likelihood)?;
        let likelihood = likelihood.as_slice().unwrap_or_default();
        check_values("likelihoods", likelihood, self.states())?;
        let mut scores: Vec<f64> = likelihood.iter().map(|value| value.ln()).collect();
        let log_probability = dispatch!(Level::new(), _simd => self.best_subtrees(tree, &mut scores))?;

        let mut states = vec![0; tree.len()];
        let at_root = vec![0.0; self.states()];
        for node in tree.top_down() {
            let above = tree.parent(node).map_or(&at_root[..], |p| self.log_by_parent.row(states[p]));
            let totals =
                above.iter().zip(&scores[node * self.states()..]).map(|(above, below)| above + below);
            let keep_better =
                |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
            states[node] = totals.enumerate().fold((0, f64::NEG_INFINITY), keep_better).0;
        }
        Ok(Assignment { states, log_probability })
    }

    /// Turns log-likelihoods into the score of the best assignment of each subtree, for each state of
    /// its top node and up to a constant. Returns the best score of the whole forest.
    #[inline(always)]
    fn best_subtrees(&self, tree: &Tree, scores: &mut [f64]) -> Result<f64, Error> {
        let states = self.states();
        let by_child: Vec<f64> = self.log_by_parent.view().t().iter().copied().collect();
        let mut message = vec![0.0; states];
        let mut total = 0.0;
        for node in tree.top_down().rev() {
            let own = &mut scores[node * states..][..states];
            let Some(parent) = tree.parent(node) else {
                own.iter_mut().zip(&self.initial).for_each(|(score, prior)| *score += prior.ln());
                total += level(own, node)?;
                continue;
            };
            total += level(own, node)?;
            message.fill(f64::NEG_INFINITY);
            for (score, transitions) in own.iter().zip(by_child.chunks_exact(states)) {
                for (best, transition) in message.iter_mut().zip(transitions) {
                    *best = if score + transition > *best { score + transition } else { *best };
                }
            }
            scores[parent * states..].iter_mut().zip(&message).for_each(|(score, best)| *score += best);
        }
        Ok(total)
    }
}
