use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1};
use serde::{Deserialize, Serialize};

use crate::error::{check_index, check_size, check_values};
use crate::{Error, Hmt, Tree};

/// How often roots were in each state and edges in each pair of states, seen or expected.
///
/// Counts are all that fitting needs, and they merge: keep them to go on training later, or to join
/// the work of several threads or machines.
///
/// ```
/// use webmine_hmt::{Counts, Tree};
///
/// let mut counts = Counts::new(2);
/// counts.observe(&Tree::chain(5)?, &[0, 0, 0, 1, 1])?;
/// assert_eq!(counts.model(0.0)?.transition()[[0, 1]], 1.0 / 3.0);
/// # Ok::<(), webmine_hmt::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Counts {
    pub(crate) roots: Array1<f64>,
    pub(crate) edges: Array2<f64>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    roots: Vec<f64>,
    edges: Vec<f64>,
}

impl Counts {
    /// Nothing counted yet.
    pub fn new(states: usize) -> Self {
        Self { roots: Array1::zeros(states), edges: Array2::zeros((states, states)) }
    }

    /// The number of roots in each state.
    pub fn roots(&self) -> ArrayView1<'_, f64> {
        self.roots.view()
    }

    /// The number of edges, by the parent's state (rows) and the child's.
    pub fn edges(&self) -> ArrayView2<'_, f64> {
        self.edges.view()
    }

    /// Counts a tree whose states are all known.
    ///
    /// # Errors
    /// If there is not one state for each node, or one of them does not exist. Nothing is counted then.
    pub fn observe(&mut self, tree: &Tree, states: &[usize]) -> Result<(), Error> {
        check_size("states of nodes", tree.len(), states.len())?;
        states.iter().try_for_each(|&state| check_index("state", state, self.roots.len()))?;
        for (node, &state) in states.iter().enumerate() {
            match tree.parent(node) {
                Some(parent) => self.edges[[states[parent], state]] += 1.0,
                None => self.roots[state] += 1.0,
            }
        }
        Ok(())
    }

    /// Adds other counts to these.
    ///
    /// # Errors
    /// If they are for another number of states.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        check_size("states", self.roots.len(), other.roots.len())?;
        self.roots += &other.roots;
        self.edges += &other.edges;
        Ok(())
    }

    /// The likeliest model once `smoothing` is added to every count. A distribution that nothing was
    /// counted for is even.
    ///
    /// # Errors
    /// If `smoothing` is negative or not finite, or there are no states.
    pub fn model(&self, smoothing: f64) -> Result<Hmt, Error> {
        check_values("smoothing", &[smoothing], 1)?;
        let normalise = |mut row: ArrayViewMut1<f64>| {
            let (total, even) = (row.sum(), 1.0 / row.len() as f64);
            row.mapv_inplace(|count| if total > 0.0 { count / total } else { even });
        };
        let (mut initial, mut transition) = (&self.roots + smoothing, &self.edges + smoothing);
        normalise(initial.view_mut());
        transition.outer_iter_mut().for_each(normalise);
        Hmt::new(initial, transition)
    }
}

impl TryFrom<Stored> for Counts {
    type Error = Error;

    fn try_from(Stored { roots, edges }: Stored) -> Result<Self, Error> {
        let states = roots.len();
        check_size("counts of edges", states * states, edges.len())?;
        check_values("counts of roots", &roots, states)?;
        check_values("counts of edges", &edges, states)?;
        let edges = Array2::from_shape_fn((states, states), |(j, k)| edges[j * states + k]);
        Ok(Self { roots: roots.into(), edges })
    }
}

impl From<Counts> for Stored {
    fn from(counts: Counts) -> Self {
        Self { roots: counts.roots.to_vec(), edges: counts.edges.into_iter().collect() }
    }
}
