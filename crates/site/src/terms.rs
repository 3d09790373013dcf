//! From a page's text to vectors.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use webmine_learn::sparse::SparseVector;
use webmine_text::{Kind, is_han, is_stop_word, push_folded, tokens};

use crate::{Site, SitePage};

/// A word in the title or a main heading counts this many times.
const HEADING: f32 = 5.0;
/// Words also count by their first letters, which joins `banking` to `bankers` in any language with spaces.
const STEM: usize = 5;
const STEM_MARK: char = '*';
/// Anything longer, in bytes, is no word.
const LONGEST: usize = 40;
/// A new term must be on one site, and on one more for every so many sites, up to `MAX_MIN_FREQUENCY`.
const SITES_PER_STEP: u32 = 40;
const MAX_MIN_FREQUENCY: u32 = 3;
/// The terms of so many sites are in memory at once.
const BATCH: usize = 64;

/// Calls `visit` with each term: words and their stems, and Chinese characters alone and in pairs.
fn for_each_term(text: &str, folded: &mut String, mut visit: impl FnMut(&str)) {
    for piece in tokens(text).filter(|piece| matches!(piece.kind, Kind::Han | Kind::Word)) {
        folded.clear();
        push_folded(folded, piece.text);
        if piece.kind == Kind::Han {
            let mut previous = None;
            for (at, c) in folded.char_indices() {
                visit(&folded[at..at + c.len_utf8()]);
                if let Some(start) = previous.replace(at) {
                    visit(&folded[start..at + c.len_utf8()]);
                }
            }
        } else if folded.len() <= LONGEST {
            visit(folded);
            if let Some((at, c)) = folded.char_indices().nth(STEM - 1) {
                folded.truncate(at + c.len_utf8());
                folded.push(STEM_MARK);
                visit(folded);
            }
        }
    }
}

/// Whether a term means something to a reader by itself.
pub(crate) fn is_readable(term: &str) -> bool {
    term.chars().nth(1).is_some() && !term.ends_with(STEM_MARK) && !is_stop_word(term)
}

/// The terms by which a thesaurus's entries are recognised.
pub(crate) fn thesaurus_terms(entries: &[String]) -> Vec<String> {
    let mut terms = Vec::new();
    for entry in entries {
        let one_character = entry.trim().chars().nth(1).is_none();
        for_each_term(entry, &mut String::new(), |term| {
            if is_readable(term) || (one_character && term.starts_with(is_han)) {
                terms.push(term.to_owned());
            }
        });
    }
    terms
}

/// The terms that a model knows, numbered in the order that it learnt them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Vocabulary {
    stored: Stored,
    numbers: HashMap<String, u32>,
    idf: Vec<f32>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Stored {
    sites: u32,
    /// Each term, and how many of the sites hold it.
    terms: Vec<(String, u32)>,
}

/// The known terms of a page.
pub(crate) struct PageTerms {
    pub parent: Option<usize>,
    pub front: bool,
    pub counts: SparseVector,
    pub blocks: Vec<BlockTerms>,
}

pub(crate) struct BlockTerms {
    pub parent: Option<usize>,
    pub weight: f32,
    /// Each occurrence of a known term.
    pub known: Vec<u32>,
    /// The number of terms, known or not.
    pub length: usize,
}

impl Vocabulary {
    /// Counts these sites in. Their new terms are learnt if several sites hold them, and `required` in any case.
    pub fn learn(&mut self, sites: &[&Site], required: &[String]) {
        let mut frequencies = document_frequencies(sites);
        let mut stored = std::mem::take(&mut self.stored);
        stored.sites += sites.len() as u32;
        for (term, frequency) in &mut stored.terms {
            *frequency += frequencies.remove(term).unwrap_or(0);
        }

        let min_frequency = (1 + sites.len() as u32 / SITES_PER_STEP).min(MAX_MIN_FREQUENCY);
        let required: HashSet<&String> = required.iter().filter(|term| self.number(term).is_none()).collect();
        for &term in &required {
            frequencies.entry(term.clone()).or_default();
        }
        frequencies.retain(|term, frequency| *frequency >= min_frequency || required.contains(term));
        let known = stored.terms.len();
        stored.terms.extend(frequencies);
        stored.terms[known..].sort_unstable();
        *self = stored.into();
    }

    pub fn len(&self) -> usize {
        self.idf.len()
    }

    pub fn number(&self, term: &str) -> Option<u32> {
        self.numbers.get(term).copied()
    }

    pub fn term(&self, number: u32) -> &str {
        &self.stored.terms[number as usize].0
    }

    pub fn read(&self, page: &SitePage) -> PageTerms {
        let mut folded = String::new();
        let mut blocks = Vec::with_capacity(page.blocks.len());
        for block in &page.blocks {
            let weight = if block.heading { HEADING } else { 1.0 };
            let mut terms = BlockTerms { parent: block.parent, weight, known: Vec::new(), length: 0 };
            for_each_term(&block.text, &mut folded, |term| {
                terms.known.extend(self.number(term));
                terms.length += 1;
            });
            blocks.push(terms);
        }
        PageTerms { parent: page.parent, front: page.front, counts: count(&blocks), blocks }
    }

    /// The unit TF-IDF vector of these counts.
    pub fn weigh(&self, counts: &SparseVector) -> SparseVector {
        let mut vector = counts.clone();
        vector.weigh_tf_idf(&self.idf);
        vector
    }
}

pub(crate) fn count<'a>(blocks: impl IntoIterator<Item = &'a BlockTerms>) -> SparseVector {
    blocks.into_iter().flat_map(|block| block.known.iter().map(|&term| (term, block.weight))).collect()
}

/// How many of these sites have each term.
fn document_frequencies(sites: &[&Site]) -> HashMap<String, u32> {
    let mut frequencies = HashMap::default();
    for batch in sites.chunks(BATCH) {
        let terms: Vec<_> = batch.par_iter().map(|site| distinct_terms(site)).collect();
        for term in terms.into_iter().flatten() {
            *frequencies.entry(term).or_default() += 1;
        }
    }
    frequencies
}

fn distinct_terms(site: &Site) -> HashSet<String> {
    let (mut terms, mut folded) = (HashSet::default(), String::new());
    for block in site.pages.iter().flat_map(|page| &page.blocks) {
        for_each_term(&block.text, &mut folded, |term| {
            if !terms.contains(term) {
                terms.insert(term.to_owned());
            }
        });
    }
    terms
}

impl From<Stored> for Vocabulary {
    fn from(stored: Stored) -> Self {
        let idf = |frequency: u32| 1.0 + ((1.0 + stored.sites as f32) / (1.0 + frequency as f32)).ln();
        Self {
            numbers: stored.terms.iter().zip(0..).map(|((term, _), number)| (term.clone(), number)).collect(),
            idf: stored.terms.iter().map(|&(_, frequency)| idf(frequency)).collect(),
            stored,
        }
    }
}

impl From<Vocabulary> for Stored {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.stored
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_need_no_dictionary() {
        let mut terms = Vec::new();
        for_each_term("Banking in 2025: 銀行业", &mut String::new(), |term| terms.push(term.to_owned()));
        assert_eq!(terms, ["banking", "banki*", "in", "银", "行", "银行", "业", "行业"]);
        assert_eq!(
            thesaurus_terms(&["Rate of return".into(), "利率".into(), "税".into()]),
            ["rate", "return", "利率", "税"]
        );
    }
}
