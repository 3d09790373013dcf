//! Finding the words of the lexicon in a sentence.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Anchored, Input, MatchKind, StartKind};

use super::lexicon::{Cue, WORDS};

/// The cells of the filter on how words open.
const OPENINGS: usize = 1 << 14;
/// Stands for the second character of a word that has only one.
const ALONE: char = '\0';

/// A word of the lexicon in a sentence.
#[derive(Debug, Clone)]
pub(super) struct Hit {
    pub cue: Cue,
    pub range: Range<usize>,
}

struct Matcher {
    automaton: AhoCorasick,
    /// By pattern.
    cues: Vec<Cue>,
    /// Whether any word may open with a pair of characters. The automaton reads a byte at a time, so it is started
    /// only there.
    openings: Box<[bool; OPENINGS]>,
}

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| {
    let entries = WORDS.iter().flat_map(|&(cue, words)| words.split('|').map(move |word| (word, cue)));
    let (words, cues): (Vec<_>, _) = entries.unzip();
    let mut openings = Box::new([false; OPENINGS]);
    for word in &words {
        let mut chars = word.chars();
        openings[opening(chars.next().unwrap_or(ALONE), chars.next().unwrap_or(ALONE))] = true;
    }
    let automaton = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .start_kind(StartKind::Anchored)
        .build(words);
    let automaton = automaton.expect("a thousand short words are within the automaton's limits");
    Matcher { automaton, cues, openings }
});

#[inline]
fn opening(first: char, second: char) -> usize {
    // Fibonacci hashing.
    let hash = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash >> (u64::BITS - OPENINGS.ilog2())) as usize
}

/// The words of the lexicon in a folded text, in order and the longest at each place. An English one must be a whole
/// word.
pub(super) fn hits(text: &str) -> Vec<Hit> {
    let Matcher { automaton, cues, openings } = &*MATCHER;
    let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    let (mut hits, mut end) = (Vec::new(), 0);
    let mut chars = text.char_indices();
    let (mut before, mut current) = (ALONE, chars.next());
    while let Some((at, first)) = current {
        current = chars.next();
        let second = current.map_or(ALONE, |(_, second)| second);
        let is_inside_word = before.is_ascii_alphabetic() & first.is_ascii_alphabetic();
        before = first;
        let may_open = openings[opening(first, second)] | openings[opening(first, ALONE)];
        if may_open & !is_inside_word & (at >= end)
            && let Some(found) = automaton.find(Input::new(text).range(at..).anchored(Anchored::Yes))
        {
            end = found.end();
            if !(is_letter(end - 1) && is_letter(end)) {
                hits.push(Hit { cue: cues[found.pattern()], range: found.range() });
            }
        }
    }
    hits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn words() -> Vec<&'static str> {
        WORDS.iter().flat_map(|row| row.1.split('|')).collect()
    }

    /// Tries every word at every character.
    fn naive(text: &str) -> Vec<Range<usize>> {
        let is_inside_word = |at: usize| {
            text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
                && text[at..].starts_with(|c: char| c.is_ascii_alphabetic())
        };
        let (words, mut found, mut end) = (words(), Vec::new(), 0);
        for (at, _) in text.char_indices().filter(|&(at, _)| !is_inside_word(at)) {
            let longest =
                words.iter().filter(|word| text[at..].starts_with(**word)).map(|word| word.len()).max();
            if let Some(len) = longest.filter(|_| at >= end) {
                end = at + len;
                if !is_inside_word(end) {
                    found.push(at..end);
                }
            }
        }
        found
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_filter_loses_no_word(
            pieces in prop::collection::vec((prop::sample::select(words()), prop::sample::select(vec!["", " ", "s", "的"])), 0..8),
        ) {
            let text: String = pieces.into_iter().flat_map(<[&str; 2]>::from).collect();
            prop_assert_eq!(hits(&text).into_iter().map(|hit| hit.range).collect::<Vec<_>>(), naive(&text));
        }
    }
}
