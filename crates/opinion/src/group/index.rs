//! Finds the few clusters worth comparing with, at a cost that does not grow with their number.

use foldhash::HashMap;
use webmine_learn::sparse::SparseVector;

/// How many of its terms a cluster is filed under.
pub(super) const FILED_TERMS: usize = 20;
/// A term remembers at least this many of its latest holders, and at most twice as many.
const HOLDERS: usize = 48;

/// An inverted index that forgets. A rare term finds a story years back; a common one, only recent ones.
#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    holders: HashMap<u32, Vec<(u32, f32)>>,
    /// By slot; all zero between searches.
    scores: Vec<f32>,
}

impl Index {
    /// Files a slot under terms that it is not yet filed under.
    pub fn insert(&mut self, slot: u32, terms: &SparseVector) {
        self.scores.resize(self.scores.len().max(slot as usize + 1), 0.0);
        for (term, weight) in terms.iter() {
            let holders = self.holders.entry(term).or_default();
            if holders.len() == 2 * HOLDERS {
                holders.drain(..HOLDERS);
            }
            holders.push((slot, weight));
        }
    }

    /// The `count` slots that share the most weight with these terms.
    pub fn candidates(&mut self, terms: &SparseVector, count: usize) -> impl Iterator<Item = u32> + use<> {
        let lists: Vec<_> =
            terms.iter().filter_map(|(term, weight)| Some((self.holders.get(&term)?, weight))).collect();
        let mut found = Vec::with_capacity(lists.iter().map(|list| list.0.len()).sum());
        for (holders, weight) in lists {
            for &(slot, theirs) in holders {
                let score = &mut self.scores[slot as usize];
                if *score == 0.0 {
                    found.push((slot, 0.0));
                }
                *score += weight * theirs;
            }
        }
        for (slot, score) in &mut found {
            *score = std::mem::take(&mut self.scores[*slot as usize]);
        }
        if found.len() > count {
            found.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        }
        found.into_iter().take(count).map(|candidate| candidate.0)
    }
}
