//! Words that the dictionary lacks, found from their repeats across a collection.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use webmine_text::{Pos, Segmented, in_dictionary, is_han};

use crate::characters::{Class, is_single};
use crate::unknown::{TOGETHER, each_pair, is_fragment};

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
                if token.pos.is_name()
                    && !is_single(token.term)
                    && !in_dictionary(token.term)
                    && !is_fragment(&token, previous.as_ref())
                {
                    candidates.push(token.term.to_owned());
                }
            }
            previous = Some(token);
        }
        each_pair(
            text,
            |_| true,
            |_, left, right| {
                let single = if is_single(left.term) { left } else { right };
                let is_known_word = |token: &webmine_text::Token<'_>| {
                    token.stop
                        || token.pos == Pos::Numeral
                        || !is_single(token.term) && !token.pos.is_name() && in_dictionary(token.term)
                };
                let is_grammar =
                    Class::Function.starts(single.term) || single.pos == Pos::Verb || single.term == "讯";
                if !is_grammar && !is_known_word(left) && !is_known_word(right) {
                    candidates.push(format!("{} {}", left.term, right.term));
                }
            },
        );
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

    /// The folded words that at least so many texts have, in the order of their characters.
    pub fn words(&self, least_texts: u64) -> Vec<String> {
        let occurrences = |term: &str| self.tokens.get(term).map_or(0, |count| count.occurrences);
        let (mut words, mut pieces) = (BTreeSet::new(), HashSet::default());
        let (mut lefts, mut rights) = (HashMap::default(), HashMap::default());
        for (candidate, count) in self.candidates.iter().filter(|(_, count)| count.texts >= least_texts) {
            let Some((left, right)) = candidate.split_once(' ') else {
                words.insert(candidate.clone());
                continue;
            };
            // Over a half, so that a piece holds to one neighbour on each side.
            let holds = |piece: &str| count.occurrences as f32 >= TOGETHER * occurrences(piece) as f32;
            if holds(left) {
                rights.insert(left, right);
                pieces.insert(left);
            }
            if holds(right) {
                lefts.insert(right, left);
                pieces.insert(right);
            }
        }
        words.retain(|word| !pieces.contains(word.as_str()));
        let joined: BTreeSet<_> = pieces
            .iter()
            .map(|piece| {
                [lefts.get(piece), Some(piece), rights.get(piece)]
                    .into_iter()
                    .flatten()
                    .copied()
                    .collect::<String>()
            })
            .collect();
        let ends: HashSet<&str> = joined
            .iter()
            .flat_map(|word| word.char_indices().skip(1).flat_map(|(at, _)| [&word[..at], &word[at..]]))
            .collect();
        words.extend(joined.iter().filter(|word| !ends.contains(word.as_str())).cloned());
        words.into_iter().collect()
    }
}
