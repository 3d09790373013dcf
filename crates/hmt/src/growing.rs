use crate::error::{check_index, check_size, check_values};
use crate::logspace::{Crossing, level, root_posterior};
use crate::{Error, Hmt};

/// A change in a message's logarithms below this is rounding, and is not passed on.
const UNCHANGED: f64 = 1e-13;

/// A tree that grows leaf by leaf, with the root's posterior kept current.
///
/// A new leaf costs O(K²) for each of its ancestors, up to the first whose message it no longer changes.
///
/// ```
/// use webmine_hmt::{GrowingTree, Hmt};
///
/// let model = Hmt::sticky(2, 0.8)?;
/// let mut tree = GrowingTree::new(&model, &[0.5, 0.5])?;
/// tree.add_leaf(0, &[0.9, 0.1])?;
/// assert!(tree.root()[0] > 0.8);
/// # Ok::<(), webmine_hmt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct GrowingTree<'a> {
    model: &'a Hmt,
    parents: Vec<usize>,
    /// For each node and state, the likelihood times the children's messages.
    beliefs: Vec<LogProduct>,
    /// For each node and state, the logarithm of the message that its parent's belief holds.
    messages: Vec<f64>,
    root: Vec<f64>,
    scratch: [Vec<f64>; 2],
    crossing: Crossing<'a>,
}

/// A product that factors can be taken out of again, zeros included.
#[derive(Debug, Clone, Copy, Default)]
struct LogProduct {
    log: f64,
    zeros: i32,
}

impl LogProduct {
    fn multiply(&mut self, log: f64, power: i32) {
        if log == f64::NEG_INFINITY {
            self.zeros += power;
        } else {
            self.log += log * f64::from(power);
        }
    }
}

impl<'a> GrowingTree<'a> {
    /// A tree of one node, number 0, with these likelihoods.
    ///
    /// # Errors
    /// If there is not one finite, non-negative likelihood for each state, or no state explains them.
    pub fn new(model: &'a Hmt, likelihood: &[f64]) -> Result<Self, Error> {
        let row = vec![0.0; model.states()];
        let scratch = [row.clone(), row.clone()];
        let mut tree = Self {
            model,
            parents: vec![],
            beliefs: vec![],
            messages: vec![],
            root: row,
            scratch,
            crossing: Crossing::new(model),
        };
        tree.push(0, likelihood)?;
        tree.propagate(0)?;
        Ok(tree)
    }

    /// The distribution of the root's state, given every node so far.
    pub fn root(&self) -> &[f64] {
        &self.root
    }

    /// Adds a child to `parent`, and returns its number. After an error the tree is as it was.
    ///
    /// # Errors
    /// If there is no such parent, or as for [`new`](Self::new).
    pub fn add_leaf(&mut self, parent: usize, likelihood: &[f64]) -> Result<usize, Error> {
        let leaf = self.parents.len();
        check_index("node", parent, leaf)?;
        self.push(parent, likelihood)?;
        self.propagate(leaf).inspect_err(|_| self.remove_last())?;
        Ok(leaf)
    }

    /// Takes the newest node out again, unless it is the root.
    pub fn remove_last(&mut self) {
        let (leaf, states) = (self.parents.len() - 1, self.model.states());
        if leaf > 0 {
            // Taking evidence away cannot make the rest impossible.
            self.scratch[1].fill(0.0);
            self.send(leaf);
            let restored = self.propagate(self.parents[leaf]);
            debug_assert!(restored.is_ok());
            self.parents.pop();
            self.beliefs.truncate(leaf * states);
            self.messages.truncate(leaf * states);
        }
    }

    fn push(&mut self, parent: usize, likelihood: &[f64]) -> Result<(), Error> {
        check_size("likelihoods", self.model.states(), likelihood.len())?;
        check_values("likelihoods", likelihood, likelihood.len())?;
        self.parents.push(parent);
        for value in likelihood {
            let mut belief = LogProduct::default();
            belief.multiply(value.ln(), 1);
            self.beliefs.push(belief);
            self.messages.push(0.0);
        }
        Ok(())
    }

    /// Passes a change in the belief of `node` on towards the root.
    fn propagate(&mut self, mut node: usize) -> Result<(), Error> {
        let states = self.model.states();
        loop {
            let [belief, out] = &mut self.scratch;
            for (log, product) in belief.iter_mut().zip(&self.beliefs[node * states..]) {
                *log = if product.zeros > 0 { f64::NEG_INFINITY } else { product.log };
            }
            level(belief, node)?;
            if node == 0 {
                root_posterior(self.model, belief, out, 0)?;
                self.root.copy_from_slice(out);
                return Ok(());
            }
            self.crossing.message(belief, out);
            level(out, self.parents[node])?;
            let same = |(new, old): (&f64, &f64)| new == old || (new - old).abs() < UNCHANGED;
            if out.iter().zip(&self.messages[node * states..]).all(same) {
                return Ok(());
            }
            self.send(node);
            node = self.parents[node];
        }
    }

    /// Replaces the message of `node` in its parent's belief with the one in the scratch space.
    fn send(&mut self, node: usize) {
        let states = self.model.states();
        let above = self.beliefs[self.parents[node] * states..].iter_mut();
        for ((belief, old), &new) in above.zip(&mut self.messages[node * states..]).zip(&self.scratch[1]) {
            belief.multiply(std::mem::replace(old, new), -1);
            belief.multiply(new, 1);
        }
    }
}
