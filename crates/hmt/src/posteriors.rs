use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayRef2, ArrayView2, Axis, s};

use crate::kernel::Rows;
use crate::{Counts, Error, Hmt, Tree, logspace, scaled};

/// Nodes whose edges are summed in one matrix product.
const BLOCK: usize = 256;

/// What the observations say about the states of a tree. See [`Hmt::posteriors`].
#[derive(Debug, Clone)]
pub struct Posteriors<'a> {
    model: &'a Hmt,
    tree: &'a Tree,
    /// Each node's belief given its subtree alone, up to a factor; then each node's posterior.
    table: Rows,
    beliefs_are_logs: bool,
    log_likelihood: f64,
}

impl Hmt {
    /// Runs the upward-downward algorithm.
    ///
    /// `likelihood[[u, k]]` is the probability or density of node `u`'s observation in state `k`.
    /// Rows need not sum to 1, and a node without an observation has a row of ones.
    ///
    /// # Errors
    /// If `likelihood` has not a row for each node and a column for each state, if a number in it is negative or
    /// not finite, or if no states explain the observations.
    pub fn posteriors<'a>(
        &'a self,
        tree: &'a Tree,
        likelihood: &ArrayRef2<f64>,
    ) -> Result<Posteriors<'a>, Error> {
        let likelihood = self.row_major(tree, likelihood)?;
        let likelihood = likelihood.as_slice().unwrap_or_default();
        let mut table = Rows::zeros(2 * tree.len(), self.states());
        let (log_likelihood, beliefs_are_logs) = match scaled::infer(self, tree, likelihood, &mut table)? {
            Some(log_likelihood) => (log_likelihood, false),
            None => (logspace::infer(self, tree, likelihood, &mut table)?, true),
        };
        Ok(Posteriors { model: self, tree, table, beliefs_are_logs, log_likelihood })
    }
}

impl Posteriors<'_> {
    /// The natural logarithm of the probability of all observations.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// The distribution of each node's state, one row for each node.
    pub fn nodes(&self) -> ArrayView2<'_, f64> {
        self.table.view().split_at(Axis(0), self.tree.len()).1
    }

    /// The distribution of one node's state.
    ///
    /// # Panics
    /// If the node is not in the tree.
    pub fn node(&self, node: usize) -> &[f64] {
        assert!(node < self.tree.len(), "node {node} is not in the tree");
        self.table.row(self.tree.len() + node)
    }

    /// The joint distribution of the states of `node`'s parent (rows) and of `node`, if it has a parent.
    pub fn edge(&self, node: usize) -> Option<Array2<f64>> {
        self.tree.parent(node)?;
        Some(self.edges(node..node + 1))
    }

    /// The expected number of roots in each state, and of edges in each pair of states.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::new(self.model.states());
        for root in self.tree.roots() {
            counts.roots.iter_mut().zip(self.node(root)).for_each(|(sum, weight)| *sum += weight);
        }
        counts.edges = self.edges(0..self.tree.len());
        counts
    }

    /// The sum of the joint distributions on the edges above these nodes.
    fn edges(&self, nodes: std::ops::Range<usize>) -> Array2<f64> {
        let transition = self.model.transition();
        let mut sum = Array2::zeros(transition.dim());
        let states = self.model.states();
        if self.beliefs_are_logs {
            let (mut crossing, sums) =
                (logspace::Crossing::new(self.model), sum.as_slice_mut().unwrap_or_default());
            for (node, parent) in nodes.filter_map(|node| Some((node, self.tree.parent(node)?))) {
                crossing.add_edge(self.table.row(node), self.node(parent), sums, states);
            }
            return sum;
        }
        // An edge's distribution is the transitions times the outer product of the child's belief and
        // the parent's posterior over the child's message. A matrix product sums outer products.
        let table = self.table.view();
        let mut ratios = Array2::zeros((BLOCK.min(nodes.len()), states));
        for first in nodes.clone().step_by(BLOCK) {
            let beliefs = table.slice(s![first..nodes.end.min(first + BLOCK), ..]);
            let mut ratios = ratios.slice_mut(s![..beliefs.nrows(), ..]);
            general_mat_mul(1.0, &beliefs, &transition.t(), 0.0, &mut ratios);
            for (node, row) in (first..).zip(ratios.as_slice_mut().unwrap_or_default().chunks_mut(states)) {
                match self.tree.parent(node) {
                    Some(parent) => {
                        row.iter_mut().zip(self.node(parent)).for_each(|(m, above)| *m = above / *m)
                    }
                    None => row.fill(0.0),
                }
            }
            general_mat_mul(1.0, &ratios.t(), &beliefs, 1.0, &mut sum);
        }
        sum * transition
    }
}
