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
        while sample.is_sent(self.queue.peek()?.0.1) {
            self.queue.pop();
        }
        self.queue.peek().map(|first| first.0.1)
    }
}

/// The adaptive rule of Ntoulas, Zerfos and Cho (2005): the word that most of the fetched documents hold.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ntoulas;

impl Policy for Ntoulas {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        sample.unsent().rev().max_by_key(|&word| sample.holders(word))
    }
}

/// The rule of Wang, Su and Huang (2007): three queries give a sample and three known frequencies, and the
/// sample's words are then sent as [`rank`] orders them. When that list runs out, a new one is made.
#[derive(Debug, Clone, Default)]
pub struct Zipf {
    /// The best word last.
    list: Vec<WordId>,
}

impl Policy for Zipf {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        while self.list.pop_if(|word| sample.is_sent(*word)).is_some() {}
        let answered = || sample.queries().iter().filter(|query| query.1 > 0);
        if self.list.is_empty() && answered().count() >= 3 {
            let observe = |word| Observed { in_sample: sample.holders(word).into(), known: None };
            let mut words: Vec<_> = sample.words().map(observe).collect();
            answered().for_each(|&(word, returned)| words[word.index()].known = Some(returned as f64));
            self.list = match rank(&words) {
                Ok(ranked) => ranked.iter().rev().map(|&(at, _)| WordId(at as u32)).collect(),
                // Capped counts are level, and fit no curve. Any falling curve would give the sample's order.
                Err(_) => {
                    let mut list: Vec<_> = sample.words().rev().collect();
                    list.sort_by_key(|&word| sample.holders(word));
                    list
                }
            };
            self.list.retain(|&word| !sample.is_sent(word));
        }
        self.list.last().copied()
    }
}
