//! What a tree answers with: places in its texts, and matches between a query and those.

use std::ops::Range;

/// A position in one of a tree's texts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The text's number, counted from 0 in order of addition.
    pub text: usize,
    /// The number of symbols before this position in that text.
    pub offset: usize,
}

/// A stretch of a query that occurs in a tree's texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match {
    /// Where it starts in the query.
    pub start: usize,
    /// Its length, which is 0 where even the first symbol is in no text.
    pub len: usize,
    /// Its first occurrence in the tree's texts. [`occurrences`](crate::SuffixTree::occurrences) lists the others.
    pub place: Place,
}

impl Match {
    /// The stretch in the query.
    #[inline]
    pub fn in_query(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The stretch in the text numbered `self.place.text`.
    #[inline]
    pub fn in_text(&self) -> Range<usize> {
        self.place.offset..self.place.offset + self.len
    }
}
