//! Entropy-based pruning: the paper's (13).

use webmine_hmt::GrowingTree;

use super::{Evidence, TOLERANCE, Trees, likelihood};
use crate::Error;

/// Follows the site's class as pages arrive, and says which of them matter.
pub(crate) struct Pruner<'a> {
    trees: &'a Trees,
    tree: GrowingTree<'a>,
    /// For each page, the node that its children hang below and that node's depth.
    nodes: Vec<(usize, usize)>,
    depth: usize,
}

impl<'a> Pruner<'a> {
    pub fn new(trees: &'a Trees, home: Option<&Evidence>) -> Result<Self, Error> {
        let model = &trees.pages.model;
        let mut tree = GrowingTree::new(model, &vec![1.0; model.states()])?;
        if let Some(home) = home {
            let home = likelihood(trees.page_logs(home)?.view()).to_vec();
            if trees.flat {
                tree.add_leaf(0, &home)?;
            } else {
                tree = GrowingTree::new(model, &home)?;
            }
        }
        Ok(Self { trees, tree, nodes: vec![(0, 0)], depth: 0 })
    }

    /// Whether to keep the next page and follow its links. A page of noise, such as a menu, is passed through.
    pub fn keeps(&mut self, parent: usize, page: Option<&Evidence>) -> Result<bool, Error> {
        let (above, depth) = self.nodes[parent];
        let Some(page) = page else {
            self.nodes.push((above, depth));
            return Ok(true);
        };
        let before = self.tree.root().to_vec();
        let node = self.tree.add_leaf(above, &likelihood(self.trees.page_logs(page)?.view()).to_vec())?;
        self.nodes.push((if self.trees.flat { 0 } else { node }, depth + 1));

        let terms = before.iter().zip(self.tree.root()).filter(|&(&before, _)| before > 0.0);
        let divergence: f64 = terms.map(|(before, after)| before * (before / after).ln()).sum();
        let depth = self.depth.max(depth + 1);
        let keep = divergence >= depth as f64 * TOLERANCE;
        if keep {
            self.depth = depth;
        } else {
            self.tree.remove_last();
        }
        Ok(keep)
    }
}
