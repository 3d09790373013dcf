use ndarray::{Array1, Array2, ArrayRef2, ArrayView1, ArrayView2, CowArray, Ix2};
use serde::{Deserialize, Serialize};

use crate::error::{check_size, check_values};
use crate::kernel::Rows;
use crate::{Error, Tree};

/// How far from 1 a distribution may sum; it admits values that were rounded to `f32`.
const SUM_TOLERANCE: f64 = 1e-5;

/// A hidden Markov tree model: the distribution of a root's state, and of a child's given its parent's.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Parameters", into = "Parameters")]
pub struct Hmt {
    pub(crate) initial: Vec<f64>,
    /// The transitions, one row for each state of the parent.
    pub(crate) by_parent: Rows,
    /// Their transpose.
    pub(crate) by_child: Rows,
    /// The logarithms of `by_parent`.
    pub(crate) log_by_parent: Rows,
    /// The logarithms of `by_child`.
    pub(crate) log_by_child: Rows,
}

/// The stored form of a model, checked again when it is read.
#[derive(Serialize, Deserialize)]
struct Parameters {
    initial: Vec<f64>,
    transition: Vec<f64>,
}

impl Hmt {
    /// A model in which a root is in state `k` with probability `initial[k]`, and a child of a node in
    /// state `j` with probability `transition[[j, k]]`. `initial` and each row must sum to 1.
    ///
    /// # Errors
    /// If there are no states, the sizes differ, a number is negative or not finite, or a sum is not 1.
    pub fn new(initial: Array1<f64>, transition: Array2<f64>) -> Result<Self, Error> {
        check_size("rows of the transition matrix", initial.len(), transition.nrows())?;
        Parameters { initial: initial.to_vec(), transition: transition.iter().copied().collect() }.try_into()
    }

    /// A model in which a child keeps its parent's state with probability `stay`, and otherwise draws
    /// one evenly, as a root does. It is a good start for [`Em`](crate::Em).
    ///
    /// # Errors
    /// If there are no states, or `stay` gives a transition no valid probability.
    pub fn sticky(states: usize, stay: f64) -> Result<Self, Error> {
        let even = 1.0 / states as f64;
        Self::new(Array1::from_elem(states, even), Array2::eye(states) * stay + (1.0 - stay) * even)
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.initial.len()
    }

    /// The distribution of a root's state.
    pub fn initial(&self) -> ArrayView1<'_, f64> {
        ArrayView1::from(&self.initial)
    }

    /// The distribution of a child's state, one row for each state of the parent.
    pub fn transition(&self) -> ArrayView2<'_, f64> {
        self.by_parent.view()
    }

    /// Draws a state for every node. The same seed gives the same states.
    pub fn sample(&self, tree: &Tree, seed: u64) -> Vec<usize> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut states = vec![0; tree.len()];
        for node in tree.top_down() {
            let weights = tree.parent(node).map_or(&self.initial[..], |p| self.by_parent.row(states[p]));
            let mut left = random.f64();
            for (state, weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
                states[node] = state;
                left -= weight;
                if left < 0.0 {
                    break;
                }
            }
        }
        states
    }

    /// The likelihoods stored row by row, if there is a row for each node and a column for each state.
    pub(crate) fn row_major<'a>(
        &self,
        tree: &Tree,
        likelihood: &'a ArrayRef2<f64>,
    ) -> Result<CowArray<'a, f64, Ix2>, Error> {
        check_size("rows of likelihoods", tree.len(), likelihood.nrows())?;
        check_size("columns of likelihoods", self.states(), likelihood.ncols())?;
        Ok(likelihood.as_standard_layout())
    }
}

impl TryFrom<Parameters> for Hmt {
    type Error = Error;

    fn try_from(Parameters { initial, transition }: Parameters) -> Result<Self, Error> {
        let states = initial.len();
        check_size("states", states.max(1), states)?;
        check_size("entries of the transition matrix", states * states, transition.len())?;
        for (what, values) in [("initial distribution", &initial), ("transition matrix", &transition)] {
            check_values(what, values, states)?;
            for (row, sum) in values.chunks(states).map(|row| row.iter().sum::<f64>()).enumerate() {
                if (sum - 1.0).abs() > SUM_TOLERANCE {
                    return Err(Error::Sum { what, row, sum });
                }
            }
        }
        Ok(Self {
            by_parent: Rows::square(states, |j, k| transition[j * states + k]),
            by_child: Rows::square(states, |k, j| transition[j * states + k]),
            log_by_parent: Rows::square(states, |j, k| transition[j * states + k].ln()),
            log_by_child: Rows::square(states, |k, j| transition[j * states + k].ln()),
            initial,
        })
    }
}

impl From<Hmt> for Parameters {
    fn from(model: Hmt) -> Self {
        Self { transition: model.transition().iter().copied().collect(), initial: model.initial }
    }
}
