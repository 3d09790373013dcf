use crate::Error;
use crate::error::check_index;

const NO_PARENT: u32 = u32::MAX;

/// The shape of a tree or a forest. Nodes are numbered from 0, in any order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tree {
    parents: Vec<u32>,
    /// The nodes breadth first: the roots, then the children of each node in turn.
    order: Vec<u32>,
    /// The children of `order[i]` are `order[first_child[i]..first_child[i + 1]]`.
    first_child: Vec<u32>,
}

impl Tree {
    /// Builds a forest from each node's parent; a root has none.
    ///
    /// # Errors
    /// If a parent does not exist, the parents form a cycle, or there are 2³² − 1 nodes or more.
    pub fn new(parents: impl IntoIterator<Item = Option<usize>>) -> Result<Self, Error> {
        let parents: Vec<Option<usize>> = parents.into_iter().collect();
        let len = parents.len();
        check_index("node", len, NO_PARENT as usize)?;

        // Siblings are linked in ascending order; the roots hang below an extra node, `len`.
        let mut eldest = vec![None; len + 1];
        let mut next = vec![None; len];
        for (node, &parent) in parents.iter().enumerate().rev() {
            parent.map_or(Ok(()), |parent| check_index("node", parent, len))?;
            next[node] = eldest[parent.unwrap_or(len)].replace(node as u32);
        }
        let children = |node: usize| std::iter::successors(eldest[node], |&child| next[child as usize]);

        let mut order = Vec::with_capacity(len);
        order.extend(children(len));
        let mut first_child = Vec::with_capacity(len + 1);
        while let Some(&node) = order.get(first_child.len()) {
            first_child.push(order.len() as u32);
            order.extend(children(node as usize));
        }
        first_child.push(order.len() as u32);
        if order.len() < len {
            order.sort_unstable();
            let node = order.iter().zip(0..).take_while(|&(&node, rank)| node == rank).count();
            return Err(Error::Cycle { node });
        }
        let parents = parents.iter().map(|parent| parent.map_or(NO_PARENT, |p| p as u32)).collect();
        Ok(Self { parents, order, first_child })
    }

    /// A sequence, on which the model is a hidden Markov model: node `i` is the parent of `i + 1`.
    ///
    /// # Errors
    /// If there are 2³² − 1 nodes or more.
    pub fn chain(len: usize) -> Result<Self, Error> {
        Self::new((0..len).map(|node| node.checked_sub(1)))
    }

    /// The number of nodes.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.parents.is_empty()
    }

    /// The parent of `node`, or `None` for a root or a node that is not in the tree.
    #[inline(always)]
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents.get(node).filter(|&&parent| parent != NO_PARENT).map(|&parent| parent as usize)
    }

    /// The nodes without a parent, in ascending order.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = usize> {
        self.top_down().take(self.first_child[0] as usize)
    }

    /// All nodes, each after its parent.
    pub fn top_down(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.order.iter().map(|&node| node as usize)
    }

    /// The node at a place in the breadth-first order.
    #[inline(always)]
    pub(crate) fn at(&self, place: usize) -> usize {
        self.order[place] as usize
    }

    /// The children of the node at a place.
    #[inline(always)]
    pub(crate) fn children_at(&self, place: usize) -> &[u32] {
        &self.order[self.first_child[place] as usize..self.first_child[place + 1] as usize]
    }

    /// Whether `count` places from `place` on exist, and none holds the parent of another.
    #[inline(always)]
    pub(crate) fn independent(&self, place: usize, count: usize) -> bool {
        self.first_child[place] as usize >= place + count
    }
}
