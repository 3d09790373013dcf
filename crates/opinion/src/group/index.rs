//! Finds the few clusters worth comparing with, at a cost that does not grow with their number.

use foldhash::HashMap;
use webmine_learn::sparse::SparseVector;

/// How many of its terms a cluster is filed under.
pub(super) const FILED_TERMS: usize = 20;
/// A term remembers at least this many of its latest postings, and at most twice as many.
const POSTINGS: usize = 48;

/// A slot that is filed under a term, with the term's weight there.
#[derive(Debug, Clone, Copy)]
struct Posting {
    slot: u32,
    weight: f32,
}

/// An inverted index that forgets. A rare term finds a story years back; a common one, only recent ones.
#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    postings: HashMap<u32, Vec<Posting>>,
    /// By slot; all zero between searches.
    scores: Vec<f32>,
}

impl Index {
    /// Files a slot under terms that it is not yet filed under.
    pub fn insert(&mut self, slot: u32, terms: &SparseVector) {
        self.scores.resize(self.scores.len().max(slot as usize + 1), 0.0);
        for (term, weight) in terms.iter() {
            let postings = self.postings.entry(term).or_default();
            if postings.len() == 2 * POSTINGS {
                postings.drain(..POSTINGS);
            }
            postings.push(Posting { slot, weight });
        }
    }

    /// The `count` slots that share the most weight with these terms; of equals, the latest.
    pub fn candidates(&mut self, terms: &SparseVector, count: usize) -> impl Iterator<Item = u32> + use<> {
        let mut lists = Vec::with_capacity(terms.len());
        lists.extend(terms.iter().filter_map(|(term, weight)| Some((self.postings.get(&term)?, weight))));
        // Each slot's score in the high half and its number in the low, since positive floats sort as their bits do.
        let mut found = vec![0u64; lists.iter().map(|(postings, _)| postings.len()).sum()];
        let mut distinct = 0;
        for (postings, weight) in lists {
            for posting in postings {
                let score = &mut self.scores[posting.slot as usize];
                found[distinct] = posting.slot.into();
                distinct += usize::from(*score == 0.0);
                *score += weight * posting.weight;
            }
        }
        found.truncate(distinct);
        for slot in &mut found {
            *slot |= u64::from(std::mem::take(&mut self.scores[*slot as usize]).to_bits()) << 32;
        }
        if found.len() > count {
            found.select_nth_unstable_by(count, |a, b| b.cmp(a));
        }
        found.into_iter().take(count).map(|candidate| candidate as u32)
    }
}
