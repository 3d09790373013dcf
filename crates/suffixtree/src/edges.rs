//! All of a tree's edges in one flat hash table, keyed by parent and first symbol.
//!
//! A node of a Chinese text has anything from two to thousands of children. One table serves both at the
//! same cost, and allocates nothing per node.

/// The code that closes a text. It equals no symbol, not even itself.
pub(crate) const END: u32 = u32::MAX;

pub(crate) const ROOT: u32 = 0;

const NO_EDGE: u32 = u32::MAX;

/// The lower end of an edge: an inner node, or the leaf of a suffix. Leaves need no record of their own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    #[inline]
    pub(crate) fn inner(node: u32) -> Self {
        Self(node)
    }

    #[inline]
    pub(crate) fn leaf(suffix: u32) -> Self {
        Self(suffix | Self::LEAF)
    }

    #[inline]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// The node's number, or where the leaf's suffix starts.
    #[inline]
    pub(crate) fn index(self) -> u32 {
        self.0 & !Self::LEAF
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) parent: u32,
    symbol: u32,
    pub(crate) child: Child,
    /// The next edge in the same bucket.
    next: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Edges {
    buckets: Vec<u32>,
    pub(crate) all: Vec<Edge>,
}

impl Edges {
    #[inline]
    fn bucket(&self, parent: u32, symbol: u32) -> usize {
        let hash = (u64::from(parent) << 32 | u64::from(symbol)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The number of the edge, and where it leads.
    #[inline]
    pub(crate) fn find(&self, parent: u32, symbol: u32) -> Option<(u32, Child)> {
        let mut at = *self.buckets.get(self.bucket(parent, symbol))?;
        loop {
            let edge = self.all.get(at as usize)?;
            if edge.parent == parent && edge.symbol == symbol {
                return Some((at, edge.child));
            }
            at = edge.next;
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, parent: u32, symbol: u32, child: Child) {
        let next = self.enter(parent, symbol, self.all.len());
        self.all.push(Edge { parent, symbol, child, next });
    }

    /// Puts an edge at the head of its bucket and returns the former head. Edges that only close a text
    /// stay out: nothing may match them, and one node can have any number.
    #[inline]
    fn enter(&mut self, parent: u32, symbol: u32, edge: usize) -> u32 {
        if symbol == END {
            return NO_EDGE;
        }
        let bucket = self.bucket(parent, symbol);
        std::mem::replace(&mut self.buckets[bucket], edge as u32)
    }

    /// Makes room for the tree of that many symbols, which has at most two edges for each.
    pub(crate) fn resize(&mut self, symbols: usize) {
        self.all.reserve_exact(2 * symbols - self.all.len());
        self.buckets.clear();
        self.buckets.reserve_exact(2 * symbols);
        self.buckets.resize(2 * symbols, NO_EDGE);
        for at in 0..self.all.len() {
            let Edge { parent, symbol, .. } = self.all[at];
            self.all[at].next = self.enter(parent, symbol, at);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.clear();
        self.all.clear();
    }

    pub(crate) fn heap_size(&self) -> usize {
        self.buckets.capacity() * size_of::<u32>() + self.all.capacity() * size_of::<Edge>()
    }
}
