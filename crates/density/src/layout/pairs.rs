//! What each two neighbouring bytes of a text show, found a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32};

const LANES: usize = 32;

/// Some pairs of bytes, lane by lane.
#[derive(Clone, Copy)]
struct Pairs<S: Simd> {
    first: u8x32<S>,
    second: u8x32<S>,
    /// One bit for each lane that is inside the text.
    inside: u32,
}

impl<S: Simd> Pairs<S> {
    /// The pairs that start at `at` or later, of which there is one at least.
    #[inline(always)]
    fn at(simd: S, bytes: &[u8], at: usize) -> Self {
        let (rest, mut padded) = (&bytes[at..], [0; LANES + 1]);
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        Self {
            first: u8x32::from_slice(simd, &window[..LANES]),
            second: u8x32::from_slice(simd, &window[1..]),
            inside: u32::MAX >> (LANES + 1).saturating_sub(rest.len()),
        }
    }

    #[inline(always)]
    fn are(self, [first, second]: [u8; 2]) -> mask8x32<S> {
        self.first.simd_eq(first) & self.second.simd_eq(second)
    }

    #[inline(always)]
    fn bits(self, mask: mask8x32<S>) -> u32 {
        mask.to_bitmask() as u32 & self.inside
    }
}

#[inline(always)]
fn between<S: Simd>(bytes: u8x32<S>, least: u8, greatest: u8) -> mask8x32<S> {
    (bytes - least).simd_le(greatest - least)
}

fn starts(bytes: &[u8]) -> impl Iterator<Item = usize> + use<> {
    (0..bytes.len().saturating_sub(1).div_ceil(LANES)).map(|window| window * LANES)
}

/// The last two bytes of a character.
const fn ending(c: &str) -> [u8; 2] {
    *c.as_bytes().last_chunk().expect("the character is beyond ASCII")
}

/// Whether a text may have a soft hyphen, or white space other than single spaces.
pub(super) fn may_have_odd_space(text: &str) -> bool {
    const ODD: [[u8; 2]; 5] =
        [*b"  ", ending("\u{a0}"), ending("\u{ad}"), ending("\u{3000}"), ending("\u{2003}")];
    let bytes = text.as_bytes();
    dispatch!(Level::new(), simd => {
        let mut found = 0;
        for at in starts(bytes) {
            let pairs = Pairs::at(simd, bytes, at);
            let mut odd = pairs.first.simd_lt(b' ');
            for pair in ODD {
                odd |= pairs.are(pair);
            }
            found |= pairs.bits(odd);
        }
        found != 0
    })
}

/// How often a text has some kinds of character. Its last byte counts only as a digit, and its first not as one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub commas: u32,
    pub stops: u32,
    pub digits: u32,
    pub capitals: u32,
}

impl Marks {
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        dispatch!(Level::new(), simd => {
            let mut marks = Self::default();
            for at in starts(bytes) {
                let pairs = Pairs::at(simd, bytes, at);
                let commas = pairs.first.simd_eq(b',') | pairs.are(ending("，")) | pairs.are(ending("、"));
                marks.commas += pairs.bits(commas).count_ones();
                marks.stops += pairs.bits(pairs.are(*b". ") | pairs.are(ending("。"))).count_ones();
                marks.digits += pairs.bits(between(pairs.second, b'0', b'9')).count_ones();
                marks.capitals += pairs.bits(between(pairs.first, b'A', b'Z')).count_ones();
            }
            marks
        })
    }
}

/// One bit for each of at most 128 pairs whose second byte is no letter, or is a capital after a small letter.
pub(super) fn word_ends(bytes: &[u8]) -> u128 {
    dispatch!(Level::new(), simd => {
        let mut ends = 0;
        for at in starts(bytes) {
            let pairs = Pairs::at(simd, bytes, at);
            let is_hump = between(pairs.first, b'a', b'z') & between(pairs.second, b'A', b'Z');
            ends |= u128::from(pairs.bits(is_hump | !between(pairs.second | 0x20, b'a', b'z'))) << at;
        }
        ends
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn marks_are_those_of_a_plain_count(text in "[aZ7,. ，、。港]{0,70}") {
            let text = format!("x{text}x");
            let count = |parts: &[&str]| parts.iter().map(|part| text.matches(part).count() as u32).sum();
            let plain = Marks {
                commas: count(&[",", "，", "、"]),
                stops: count(&[". ", "。"]),
                digits: count(&["7"]),
                capitals: count(&["Z"]),
            };
            prop_assert_eq!(Marks::of(&text), plain);
        }

        #[test]
        fn an_odd_space_is_found_anywhere(before in "(a|港|a ){0,40}a", odd in "  |[\n\u{a0}\u{ad}\u{3000}]") {
            prop_assert!(!may_have_odd_space(&before));
            let text = before + &odd + "z";
            prop_assert!(may_have_odd_space(&text));
        }
    }
}
