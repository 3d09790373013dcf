use fearless_simd::{Level, dispatch, f64x2, f64x4, f64x8, prelude::*};
use ndarray::ArrayRef2;
use serde::Serialize;

use crate::error::check_values;
use crate::kernel::{Rows, load, store, stride_for};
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
    ///
    /// # Errors
    /// As for [`Hmt::posteriors`].
    pub fn most_likely(&self, tree: &Tree, likelihood: &ArrayRef2<f64>) -> Result<Assignment, Error> {
        let likelihood = self.row_major(tree, likelihood)?;
        let likelihood = likelihood.as_slice().unwrap_or_default();
        check_values("likelihoods", likelihood, self.states())?;
        let mut scores = Rows::zeros(tree.len(), self.states());
        for (node, row) in likelihood.chunks_exact(self.states()).enumerate() {
            scores.row_mut(node).iter_mut().zip(row).for_each(|(score, value)| *score = value.ln());
        }
        dispatch!(Level::new(), simd => match stride_for(self.states()) {
            2 => self.best_subtrees::<_, f64x2<_>>(simd, tree, scores.padded_mut(), 2),
            4 => self.best_subtrees::<_, f64x4<_>>(simd, tree, scores.padded_mut(), 4),
            stride => self.best_subtrees::<_, f64x8<_>>(simd, tree, scores.padded_mut(), stride),
        });

        let mut found = Assignment { states: vec![0; tree.len()], log_probability: 0.0 };
        let at_root: Vec<f64> = self.initial.iter().map(|prior| prior.ln()).collect();
        for node in tree.top_down() {
            let parent = tree.parent(node);
            let above = parent.map_or(&at_root[..], |parent| self.log_by_parent.row(found.states[parent]));
            let totals = above.iter().zip(scores.row(node)).map(|(above, below)| above + below);
            let keep_better =
                |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
            let (state, score) = totals.enumerate().fold((0, f64::NEG_INFINITY), keep_better);
            if score == f64::NEG_INFINITY {
                return Err(Error::Impossible { node });
            }
            found.states[node] = state;
            if parent.is_none() {
                found.log_probability += score;
            }
        }
        Ok(found)
    }

    /// Turns log-likelihoods into the score of the best assignment of each subtree, for each state of
    /// its top node.
    #[inline(always)]
    fn best_subtrees<S: Simd, V: SimdFloat<S, Element = f64>>(
        &self,
        simd: S,
        tree: &Tree,
        scores: &mut [f64],
        stride: usize,
    ) {
        let (states, transitions) = (self.states(), self.log_by_child.padded());
        for node in tree.top_down().rev() {
            let Some(parent) = tree.parent(node) else { continue };
            for column in (0..stride / V::LEN).map(|block| block * V::LEN) {
                let mut best = V::splat(simd, f64::NEG_INFINITY);
                for (k, &score) in scores[node * stride..][..states].iter().enumerate() {
                    best = best.max(load::<S, V>(simd, transitions, k * stride + column) + score);
                }
                let at = parent * stride + column;
                store(best + load::<S, V>(simd, scores, at), scores, at);
            }
        }
    }
}
