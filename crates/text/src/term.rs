//! What is looked up once for each distinct term of a text.

use xxhash_rust::xxh3::xxh3_64;

use crate::is_han;

/// A 64-bit hash that stands for a folded term in the tables of every stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TermKey(pub(crate) u64);

impl TermKey {
    /// The key of a folded term.
    #[inline]
    pub fn of(term: &str) -> Self {
        Self(xxh3_64(term.as_bytes()))
    }

    /// The hash.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }
}

/// One of the distinct terms of a [`Segmented`](crate::Segmented) text. Two are equal if their keys are.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Term {
    /// Its index in [`Segmented::terms`](crate::Segmented::terms).
    pub id: usize,
    /// Its key, which is the same in every text.
    pub key: TermKey,
    /// How rare it is in the language at large: see [`idf`](crate::idf).
    pub idf: f32,
    /// How many tokens of the text it has.
    pub count: u32,
    /// How many characters it has.
    pub chars: u32,
    /// How many bytes it has.
    pub bytes: u32,
    /// Its first character.
    pub first: char,
    /// Its last character.
    pub last: char,
    /// Whether it starts with an ideograph.
    pub is_han: bool,
}

impl Term {
    #[inline]
    pub(crate) fn new(id: usize, key: TermKey, text: &str, count: u32) -> Self {
        let first = text.chars().next().unwrap_or_default();
        let last = text.chars().next_back().unwrap_or_default();
        let chars = count_chars(text);
        Self {
            id,
            key,
            idf: crate::idf::of_key(key),
            count,
            chars,
            bytes: text.len() as u32,
            first,
            last,
            is_han: is_han(first),
        }
    }
}

/// `chars().count()`, which is slow to start on a word.
#[inline]
fn count_chars(text: &str) -> u32 {
    let (mut count, mut at) = (0, 0);
    while let Some(&lead) = text.as_bytes().get(at) {
        at += lead.leading_ones().max(1) as usize;
        count += 1;
    }
    count
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Term {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::{Pos, Segmented, StopWords, idf, is_stop_word};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_token_knows_what_its_term_alone_would_tell(body in "((the|Fog|é|臺灣|的|𠀀|3.5|，|。) ?){0,30}") {
            let no_words = |_| None::<(&str, Pos)>;
            let text = Segmented::from_tokens("", &body, &StopWords::default(), no_words)?;
            for token in text.tokens() {
                let (info, chars) = (token.info, Vec::from_iter(token.term.chars()));
                prop_assert_eq!(text.term(token.term).map(|term| term.id), Some(info.id));
                prop_assert_eq!(info.count as usize, text.tokens().filter(|other| other.term == token.term).count());
                prop_assert_eq!((info.chars as usize, info.first, info.last), (chars.len(), chars[0], chars[chars.len() - 1]));
                prop_assert_eq!((info.idf, token.stop), (idf(token.term), token.is_word() && is_stop_word(token.term)));
            }
            prop_assert!(text.term("absent").is_none());
        }
    }
}
