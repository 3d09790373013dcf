//! A whole query against the tree, in time linear in the query.

use std::borrow::Borrow;
use std::iter::Peekable;

use crate::tree::Point;
use crate::{Match, SuffixTree, Symbol};

/// The iterator of [`SuffixTree::matching_statistics`].
pub struct MatchingStatistics<'t, S, Q: Iterator> {
    tree: &'t SuffixTree<S>,
    query: Peekable<Q>,
    /// What has been read of the query from `start` on.
    point: Point,
    start: usize,
}

impl<S: Symbol, Q: Iterator<Item: Borrow<S>>> Iterator for MatchingStatistics<'_, S, Q> {
    type Item = Match;

    #[inline]
    fn next(&mut self) -> Option<Match> {
        let (tree, point) = (self.tree, &mut self.point);
        while self.query.next_if(|symbol| tree.step(point, Borrow::<S>::borrow(symbol).code())).is_some() {}
        let found = tree.matched(self.start, *point);
        if point.len == 0 {
            self.query.next()?;
        } else {
            tree.shorten(point);
        }
        self.start += 1;
        Some(found)
    }
}

impl<S: Symbol> SuffixTree<S> {
    /// For each position of the query in turn, the longest match that starts there. The query is read once,
    /// lazily, and is not stored.
    pub fn matching_statistics<Q>(&self, query: Q) -> MatchingStatistics<'_, S, Q::IntoIter>
    where
        Q: IntoIterator<Item: Borrow<S>>,
    {
        MatchingStatistics {
            tree: self,
            query: query.into_iter().peekable(),
            point: Point::default(),
            start: 0,
        }
    }

    /// The matches of at least `min_len` symbols that lie inside no longer match of the query, in order.
    /// They may overlap.
    pub fn maximal_matches(
        &self,
        query: impl IntoIterator<Item: Borrow<S>>,
        min_len: usize,
    ) -> impl Iterator<Item = Match> {
        let mut before = 0;
        self.matching_statistics(query).filter(move |found| {
            std::mem::replace(&mut before, found.len) <= found.len && found.len >= min_len.max(1)
        })
    }

    /// The longest string that the query shares with any text; the earliest in the query, if several tie.
    pub fn longest_common_substring(&self, query: impl IntoIterator<Item: Borrow<S>>) -> Option<Match> {
        let (mut point, mut best, mut end) = (Point::default(), Point::default(), 0);
        for (at, symbol) in query.into_iter().enumerate() {
            while !self.step(&mut point, symbol.borrow().code()) && point.len > 0 {
                self.shorten(&mut point);
            }
            if point.len > best.len {
                (best, end) = (point, at + 1);
            }
        }
        (best.len > 0).then(|| self.matched(end - best.len as usize, best))
    }
}
