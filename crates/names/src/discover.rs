//! Words that the dictionary lacks, found from their repeats across a collection.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use webmine_text::{Pos, Segmented, in_dictionary, is_han};

use crate::characters::{Class, is_single};
use crate::unknown::{TOGETHER, each_pair, is_fragment};

/// A word that the segmenter cuts apart, or only guesses at.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NewWord {
    /// The folded word.
    pub word: String,
    /// How many texts have it.
    pub texts: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Count {
    occurrences: u64,
    texts: u64,
}

/// Counts the pieces of unknown words in many texts. Counts from threads or machines [`merge`](Self::merge).
///
/// One text may name a thing once, and a headline cannot repeat anything. Give the [`words`](Self::words) to
/// `Segmenter::words`, and every stage sees them whole.
#[derive(Debug, Clone, Default)]
pub struct Discovery {
    /// Every Chinese word.
    tokens: HashMap<String, Count>,
    /// Pairs of pieces, with a space between them; and guessed words.
    candidates: HashMap<String, Count>,
}

fn add_all(counts: &mut HashMap<String, Count>, terms: &[impl AsRef<str>]) {
    let mut seen = HashSet::default();
    for term in terms.iter().map(AsRef::as_ref) {
        let texts = u64::from(seen.insert(term));
        match counts.get_mut(term) {
            Some(count) => *count = Count { occurrences: count.occurrences + 1, texts: count.texts + texts },
            None => _ = counts.insert(term.to_owned(), Count { occurrences: 1, texts }),
        }
    }
}

impl Discovery {
    /// Counts one more text.
    pub fn add(&mut self, text: &Segmented) {
        let (mut terms, mut candidates, mut previous) = (Vec::new(), Vec::new(), None);
        for token in text.tokens() {
            if token.term.starts_with(is_han) {
                terms.push(token.term);
                let may_be_word = !is_single(token.term) && token.pos != Pos::Numeral;
                if may_be_word && !in_dictionary(token.term) && !is_fragment(&token, previous.as_ref()) {
                    candidates.push(token.term.to_owned());
                }
            }
            previous = Some(token);
        }
        each_pair(text, |_, left, right| {
            let single = if is_single(left.term) { left } else { right };
            let is_known_word = |token: &webmine_text::Token<'_>| {
                token.stop || !is_single(token.term) && !token.pos.is_name() && in_dictionary(token.term)
            };
            let is_grammar =
                Class::Function.starts(single.term) || matches!(single.pos, Pos::Verb | Pos::Numeral);
            if !is_grammar && !is_known_word(left) && !is_known_word(right) {
                candidates.push(format!("{} {}", left.term, right.term));
            }
        });
        add_all(&mut self.tokens, &terms);
        add_all(&mut self.candidates, &candidates);
    }

    /// Adds the counts of other texts.
    pub fn merge(&mut self, other: Self) {
        for (mine, theirs) in [(&mut self.tokens, other.tokens), (&mut self.candidates, other.candidates)] {
            for (term, count) in theirs {
                let sum = mine.entry(term).or_default();
                sum.occurrences += count.occurrences;
                sum.texts += count.texts;
            }
        }
    }

    /// The words that at least so many texts have, the commonest first.
    pub fn words(&self, least_texts: u64) -> Vec<NewWord> {
        let occurrences = |term: &str| self.tokens.get(term).map_or(0, |count| count.occurrences);
        let (mut words, mut pieces) = (HashMap::<String, u64>::default(), HashSet::default());
        for (candidate, count) in self.candidates.iter().filter(|(_, count)| count.texts >= least_texts) {
            if let Some((left, right)) = candidate.split_once(' ') {
                let rarer = if occurrences(left) < occurrences(right) { left } else { right };
                if (count.occurrences as f32) < TOGETHER * occurrences(rarer) as f32 {
                    continue;
                }
                pieces.insert(rarer);
            }
            let texts = words.entry(candidate.replace(' ', "")).or_default();
            *texts = count.texts.max(*texts);
        }
        words.retain(|word, _| !pieces.contains(word.as_str()));
        let mut words: Vec<_> = words.into_iter().map(|(word, texts)| NewWord { word, texts }).collect();
        words.sort_unstable_by(|a, b| (Reverse(a.texts), &a.word).cmp(&(Reverse(b.texts), &b.word)));
        words
    }
}
