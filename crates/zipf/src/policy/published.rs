//! The published policies.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use webmine_text::{fold_str, idf};

use crate::{Observed, Policy, Sample, WordId, rank};

/// Generic frequency: the known word that is commonest in the language at large.
#[derive(Debug, Clone, Default)]
pub struct Generic {
    /// By the bits of the IDF, which order as it does, since it is positive.
    queue: BinaryHeap<Reverse<(u32, WordId)>>,
    queued: usize,
}

impl Policy for Generic {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        let entry = |word| Reverse((idf(&fold_str(sample.spelling(word))).to_bits(), word));
        self.queue.extend((self.queued..sample.words().len()).map(|at| entry(WordId(at as u32))));
        self.queued = sample.words().len();
        while let Some(&Reverse((_, word))) = self.queue.peek() {
            if !sample.is_sent(word) {
                return Some(word);
            }
            self.queue.pop();
        }
        None
    }
}

/// The adaptive rule of Ntoulas, Zerfos and Cho (2005): the word that most of the fetched documents hold.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ntoulas;

impl Policy for Ntoulas {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        sample.unsent().rev().max_by_key(|&word| sample.document_frequency(word))
    }
}

/// So many answered queries give [`Zipf`] its sample.
const SAMPLE_QUERIES: usize = 3;
/// The ranks in the sample of the words whose counts the curve is fitted to.
const PROBED_RANKS: [usize; 7] = [1, 2, 4, 8, 16, 32, 64];

/// The rule of Wang, Su and Huang (2007). Three queries give a sample. A list of its words, from common to
/// rare, is sent for the site's counts of hits. A [`Curve`](crate::Curve) through those estimates the other
/// words' counts, and the words are sent as [`rank`] orders them. When they run out, they are ranked anew.
#[derive(Debug, Clone, Default)]
pub struct Zipf {
    /// The words in the order of the sample that the first queries gave.
    by_sample: Vec<WordId>,
    /// The best word last.
    list: Vec<WordId>,
}

impl Policy for Zipf {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        if sample.queries().iter().filter(|&&(_, returned)| returned > 0).count() < SAMPLE_QUERIES {
            return None;
        }
        if self.by_sample.is_empty() {
            self.by_sample = by_frequency(sample);
        }
        let mut probes = PROBED_RANKS.iter().filter_map(|rank| self.by_sample.get(rank - 1));
        if let Some(&probe) = probes.find(|&&word| !sample.is_sent(word)) {
            return Some(probe);
        }
        while self.list.pop_if(|word| sample.is_sent(*word)).is_some() {}
        if self.list.is_empty() {
            self.list = ranked(sample).into_iter().rev().filter(|&word| !sample.is_sent(word)).collect();
        }
        self.list.last().copied()
    }
}

fn by_frequency(sample: &Sample) -> Vec<WordId> {
    let mut words: Vec<_> = sample.words().collect();
    words.sort_by_key(|&word| Reverse(sample.document_frequency(word)));
    words
}

/// Every word, by its known or estimated number of hits.
fn ranked(sample: &Sample) -> Vec<WordId> {
    let observe = |word| Observed { in_sample: sample.document_frequency(word).into(), known: None };
    let mut words: Vec<_> = sample.words().map(observe).collect();
    for &(word, returned) in sample.queries() {
        // Where the site states no count, a list that its cap has not cut is one.
        let is_whole = sample.cap().is_none_or(|cap| returned < cap);
        let hits = sample.stated(word).or(is_whole.then_some(returned));
        words[word.index()].known = hits.filter(|&hits| hits > 0).map(|hits| hits as f64);
    }
    match rank(&words) {
        Ok(ranked) => ranked.iter().map(|&(at, _)| WordId(at as u32)).collect(),
        // Too few counts fit no curve. Any falling curve would give the sample's order.
        Err(_) => by_frequency(sample),
    }
}
