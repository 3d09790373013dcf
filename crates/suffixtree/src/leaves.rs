//! The leaves in depth-first order, so that those under a node are one slice.
//!
//! Only counting and listing need a node's children. Working them out afterwards keeps them off the
//! construction's hot path.

use std::ops::Range;

use crate::edges::{Edge, ROOT};

#[derive(Debug, Clone)]
pub(crate) struct Leaves {
    suffixes: Vec<u32>,
    /// Each inner node's part of `suffixes`.
    spans: Vec<Range<u32>>,
}

impl Leaves {
    pub(crate) fn new(nodes: usize, edges: &[Edge]) -> Self {
        const NONE: u32 = u32::MAX;
        // Each node's edges that are still to be walked, as a linked list.
        let mut first = vec![NONE; nodes];
        let next: Vec<u32> = (edges.iter().zip(0..))
            .map(|(edge, at)| std::mem::replace(&mut first[edge.parent as usize], at))
            .collect();

        let mut suffixes = Vec::with_capacity(edges.len() + 1 - nodes);
        let mut spans = vec![0..0; nodes];
        let mut path = vec![ROOT];
        while let Some(node) = path.last().map(|&node| node as usize) {
            let at = first[node] as usize;
            let Some(Edge { child, .. }) = edges.get(at) else {
                spans[node].end = suffixes.len() as u32;
                path.pop();
                continue;
            };
            first[node] = next[at];
            if child.is_leaf() {
                suffixes.push(child.index());
            } else {
                spans[child.index() as usize].start = suffixes.len() as u32;
                path.push(child.index());
            }
        }
        Self { suffixes, spans }
    }

    /// Where the suffixes under an inner node start.
    pub(crate) fn under(&self, node: u32) -> &[u32] {
        let span = &self.spans[node as usize];
        &self.suffixes[span.start as usize..span.end as usize]
    }

    pub(crate) fn heap_size(&self) -> usize {
        self.suffixes.capacity() * size_of::<u32>() + self.spans.capacity() * size_of::<Range<u32>>()
    }
}
