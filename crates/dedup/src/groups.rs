//! Reprint groups: the connected components of the verified pairs.

use std::borrow::Borrow;

use serde::Serialize;
use webmine_core::Article;

use crate::Subject;
use crate::holders::Key;

/// The reprint groups of a batch. Articles are known by their positions in it.
#[derive(Debug, Clone, Serialize)]
pub struct Groups {
    firsts: Vec<usize>,
    /// For each article its boilerplate keys, where known.
    #[serde(skip)]
    pub(crate) boilerplate: Vec<Vec<Key>>,
}

impl Groups {
    /// Joins the articles that pairs of positions link. Only ids and times are read, so texts may be left out.
    ///
    /// # Panics
    ///
    /// If a position is not in `articles`.
    pub fn from_pairs<A: Borrow<Article>>(
        articles: &[A],
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let mut sets = Sets::new(articles.len());
        pairs.into_iter().for_each(|(a, b)| sets.join(a, b));
        Self::from_sets(articles, sets)
    }

    pub(crate) fn from_sets<A: Borrow<Article>>(articles: &[A], mut sets: Sets) -> Self {
        let mut first: Vec<usize> = (0..articles.len()).collect();
        for (at, article) in articles.iter().enumerate() {
            let first = &mut first[sets.find(at)];
            if article.borrow().order() < articles[*first].borrow().order() {
                *first = at;
            }
        }
        Self { firsts: (0..articles.len()).map(|at| first[sets.find(at)]).collect(), boilerplate: Vec::new() }
    }

    /// For each article, the position of its group's first: the earliest, undated last, then by id. An article
    /// with no copies is its own first.
    pub fn firsts(&self) -> &[usize] {
        &self.firsts
    }

    /// Every group, single articles included: its first article, then the others by position.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut positions: Vec<usize> = (0..self.firsts.len()).collect();
        positions.sort_by_key(|&at| (self.firsts[at], at != self.firsts[at]));
        positions.chunk_by(|&a, &b| self.firsts[a] == self.firsts[b]).map(<[_]>::to_vec).collect()
    }

    /// The batch's article at a position, with the boilerplate that the batch showed it to have.
    ///
    /// # Panics
    ///
    /// If the position is not in `articles`.
    pub fn subject<'a, A: Borrow<Article>>(&'a self, articles: &'a [A], at: usize) -> Subject<'a> {
        Subject { article: articles[at].borrow(), boilerplate: self.boilerplate(at) }
    }

    /// The boilerplate keys of the article at a position.
    pub fn boilerplate(&self, at: usize) -> &[Key] {
        self.boilerplate.get(at).map_or(&[], Vec::as_slice)
    }
}

/// Disjoint sets of positions, each with its least as its root.
pub(crate) struct Sets(Vec<usize>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn find(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }

    pub(crate) fn joined(&mut self, a: usize, b: usize) -> bool {
        self.find(a) == self.find(b)
    }
}
