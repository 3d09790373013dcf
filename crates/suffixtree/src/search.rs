//! Questions about one pattern, and about the indexed texts themselves.

use std::borrow::Borrow;

use crate::edges::END;
use crate::leaves::Leaves;
use crate::tree::Point;
use crate::{Match, Place, SuffixTree, Symbol};

/// A string that occurs more than once in a tree's texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Repeat {
    /// Its first occurrence.
    pub place: Place,
    /// Its length.
    pub len: usize,
}

impl<S: Symbol> SuffixTree<S> {
    /// Whether some text has the pattern. The empty pattern is always there.
    pub fn contains(&self, pattern: impl IntoIterator<Item: Borrow<S>>) -> bool {
        self.walk(pattern).1
    }

    /// The longest beginning of `query` that some text has.
    #[inline]
    pub fn longest_prefix(&self, query: impl IntoIterator<Item: Borrow<S>>) -> Match {
        self.matched(0, self.walk(query).0)
    }

    /// How often the pattern occurs, overlaps included. The empty pattern occurs before each symbol and at
    /// the end of each closed text.
    ///
    /// With every text closed, the time follows the pattern's length, not the count.
    pub fn count(&self, pattern: impl IntoIterator<Item: Borrow<S>>) -> usize {
        let (point, true) = self.walk(pattern) else { return 0 };
        let suffixes = self.suffixes(&point);
        match self.active.len {
            0 => suffixes.len(),
            _ => suffixes.iter().map(|&suffix| self.echoes(suffix, point.len).count()).sum(),
        }
    }

    /// Everywhere that the pattern occurs, in order.
    pub fn occurrences(&self, pattern: impl IntoIterator<Item: Borrow<S>>) -> Vec<Place> {
        let (point, true) = self.walk(pattern) else { return Vec::new() };
        let starts = self.suffixes(&point).iter().flat_map(|&suffix| self.echoes(suffix, point.len));
        let mut places: Vec<_> = starts.map(|start| self.place(start)).collect();
        places.sort_unstable();
        places
    }

    /// The longest string that occurs twice, in one text or in two; the earliest, if several tie.
    pub fn longest_repeat(&self) -> Option<Repeat> {
        let repeats = self.nodes.iter().map(|node| (node.depth, node.start));
        let (len, start) = (repeats.chain([(self.active.len, self.active.start)]))
            .max_by_key(|&(len, start)| (len, std::cmp::Reverse(start)))?;
        (len > 0).then(|| Repeat { place: self.place(start), len: len as usize })
    }

    /// Follows a pattern from the root as far as it goes, and tells whether that was to its end.
    #[inline]
    fn walk(&self, pattern: impl IntoIterator<Item: Borrow<S>>) -> (Point, bool) {
        // Most walks end sooner, and need not ask where they are.
        const SHORT: u32 = 4;
        let mut point = Point::default();
        let mut codes = pattern.into_iter().map(|symbol| symbol.borrow().code());
        while point.len < SHORT || !self.below(point).is_leaf() {
            match codes.next() {
                Some(code) if self.step(&mut point, code) => {}
                stopped => return (point, stopped.is_none()),
            }
        }
        // On the edge to a leaf, the rest is a plain comparison.
        let mut text = self.text[(point.start + point.len) as usize..].iter();
        let whole = codes.all(|code| {
            let same = code != END && text.next() == Some(&code);
            point.len += u32::from(same);
            same
        });
        (point, whole)
    }

    /// The suffixes that begin with the point's string and have a leaf.
    fn suffixes<'a>(&'a self, point: &'a Point) -> &'a [u32] {
        let child = self.below(*point);
        if child.is_leaf() {
            return std::slice::from_ref(&point.start);
        }
        self.leaves.get_or_init(|| Leaves::new(self.nodes.len(), &self.edges.all)).under(child.index())
    }

    /// An occurrence, and those that it implies in the open text's last stretch. That stretch has no leaves
    /// yet because it repeats an earlier one, so whatever lies in the earlier one recurs at a fixed distance.
    fn echoes(&self, start: u32, len: u32) -> impl Iterator<Item = u32> {
        let earlier = self.active.start..self.active.start + self.active.len;
        let distance = self.text.len() as u32 - earlier.end;
        std::iter::successors(Some(start), move |&at| {
            (earlier.contains(&at) && at + len <= earlier.end).then_some(at + distance)
        })
    }
}
