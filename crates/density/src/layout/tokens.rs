//! Class names and text as hashed tokens. Stored models hold these hashes, so they never change.

use super::pairs::word_ends;

const STEM: usize = 6;
/// How many bytes and how many classes of one attribute are read.
const LONGEST_NAMES: usize = 120;
const MOST_CLASSES: usize = 6;
/// Room to read a whole word at the end of the names.
const PADDING: usize = size_of::<u64>();
const TAG: u64 = u64::from_be_bytes(*b"\0\0\0\0\0tag");
const CATEGORY: u64 = u64::from_be_bytes(*b"\0\0catego");
const HAS: u64 = u64::from_be_bytes(*b"\0\0\0\0\0has");

fn add_letter(stem: u64, letter: u8) -> u64 {
    stem << 8 | u64::from(letter | 0x20)
}

fn stem_token(stem: u64) -> u32 {
    (stem.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The token of one word of a class name.
pub(super) fn name_token(word: &str) -> u32 {
    stem_token(word.bytes().take(STEM).fold(0, add_letter))
}

/// Mixes two hashes.
pub(crate) fn mix(first: u32, second: u32) -> u32 {
    stem_token(u64::from(first) << 32 ^ u64::from(first) ^ u64::from(second) << 7 ^ 0x5bd1)
}

/// The stems of the words in class names: `storyBody-main` gives `story`, `body` and `main`.
#[inline]
pub(crate) fn name_tokens(names: &str, mut emit: impl FnMut(u32)) {
    if names.is_empty() {
        return;
    }
    let length = names.len().min(LONGEST_NAMES);
    let mut padded = [b' '; 1 + LONGEST_NAMES + PADDING];
    padded[1..=length].copy_from_slice(&names.as_bytes()[..length]);
    let (mut ends, bytes) = (word_ends(&padded[..length + 2]), &padded[1..]);
    // Whether the rest of this class is passed over, and how many classes came before it.
    let (mut is_muted, mut classes) = (false, 0);
    let (mut start, mut opens_class) = (0, true);
    while ends != 0 && classes < MOST_CLASSES {
        let end = ends.trailing_zeros() as usize;
        ends &= ends - 1;
        let (letters, next) = (STEM.min(end - start), bytes[end]);
        let word = bytes[start..].first_chunk().map_or(0, |&word| u64::from_be_bytes(word));
        let stem = (word | u64::from_be_bytes([0x20; 8])) >> 8 >> (56 - 8 * letters);
        // Blogs put a post's subjects among its classes, and `md:flex` names no part of a page.
        let is_subject = (stem == TAG) | (stem == CATEGORY) | (stem == HAS);
        is_muted |= (next == b':') | (opens_class & (next == b'-') & is_subject);
        if letters > 1 && !is_muted {
            emit(stem_token(stem));
        }
        opens_class = next <= b' ';
        classes += usize::from(opens_class & (letters > 0));
        is_muted &= !opens_class;
        start = end + usize::from(!next.is_ascii_alphabetic());
    }
}

/// Words, pairs of words and pairs of Han characters; a pair comes after its second word.
pub(crate) fn text_tokens(text: &str, mut emit: impl FnMut(u32)) {
    let (mut previous, mut word) = (0, 0_u32);
    for c in text.chars().chain([' ']) {
        if c.is_ascii_alphabetic() || ('\u{c0}'..'\u{2000}').contains(&c) {
            word = (word ^ (c as u32 | 0x20)).wrapping_mul(0x0100_0193) | 1 << 31;
            continue;
        }
        if word != 0 {
            emit(word);
            if previous != 0 {
                emit(mix(previous, word));
            }
            (previous, word) = (word, 0);
        }
        if ('\u{3040}'..'\u{d7b0}').contains(&c) {
            if previous != 0 {
                emit(mix(previous, c as u32));
            }
            previous = c as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// One byte at a time.
    fn plain_name_tokens(names: &str, mut emit: impl FnMut(u32)) {
        let (mut stem, mut letters, mut after_small) = (0, 0, false);
        let (mut is_muted, mut classes) = (false, 0);
        let mut opens_class = true;
        for &byte in names.as_bytes().iter().take(120).chain(b" ") {
            let is_letter = byte.is_ascii_alphabetic();
            if !is_letter || (after_small && byte.is_ascii_uppercase()) {
                is_muted |=
                    byte == b':' || (opens_class && byte == b'-' && [TAG, CATEGORY, HAS].contains(&stem));
                if letters > 1 && !is_muted {
                    emit(stem_token(stem));
                }
                opens_class = byte <= b' ';
                classes += usize::from(opens_class && letters > 0);
                if classes == 6 {
                    break;
                }
                (stem, letters, is_muted) = (0, 0, is_muted && !opens_class);
            }
            if is_letter && letters < STEM {
                (stem, letters) = (add_letter(stem, byte), letters + 1);
            }
            after_small = byte.is_ascii_lowercase();
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn names_give_the_tokens_that_models_hold(names in "(tag|category|story|[azAZ@`{:_ 1港-]){0,70}") {
            let (mut fast, mut plain) = (Vec::new(), Vec::new());
            name_tokens(&names, |token| fast.push(token));
            plain_name_tokens(&names, |token| plain.push(token));
            prop_assert_eq!(fast, plain);
        }
    }
}
