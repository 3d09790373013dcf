//! Searches that are compiled into the scanner's loop. Most texts, names and values end within one vector, where
//! a call to `memchr` would cost more than the search.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

const WIDTH: usize = 32;
const WHITE_SPACE: [u8; 5] = *b" \n\t\r\x0c";

/// A set of bytes to look for.
pub(super) trait Needles: Copy {
    /// One bit for each byte of `window`, set where it is in the set.
    fn positions<S: Simd>(self, simd: S, window: u8x32<S>) -> u32;
}

#[inline(always)]
fn equal_to_any<S: Simd, const N: usize>(simd: S, window: u8x32<S>, bytes: [u8; N]) -> mask8x32<S> {
    let mut found = window.simd_eq(u8x32::splat(simd, bytes[0]));
    for &byte in &bytes[1..] {
        found |= window.simd_eq(u8x32::splat(simd, byte));
    }
    found
}

impl<const N: usize> Needles for [u8; N] {
    #[inline(always)]
    fn positions<S: Simd>(self, simd: S, window: u8x32<S>) -> u32 {
        equal_to_any(simd, window, self).to_bitmask() as u32
    }
}

/// Every byte but ASCII white space.
#[derive(Clone, Copy)]
pub(super) struct NotWhiteSpace;

impl Needles for NotWhiteSpace {
    #[inline(always)]
    fn positions<S: Simd>(self, simd: S, window: u8x32<S>) -> u32 {
        !WHITE_SPACE.positions(simd, window)
    }
}

/// The bytes that end a tag's name.
#[derive(Clone, Copy)]
pub(super) struct EndOfTagName;

impl Needles for EndOfTagName {
    #[inline(always)]
    fn positions<S: Simd>(self, simd: S, window: u8x32<S>) -> u32 {
        (equal_to_any(simd, window, WHITE_SPACE) | equal_to_any(simd, window, *b"/>")).to_bitmask() as u32
    }
}

/// The bytes up to `Z`, except the hyphen. They include all that end an attribute's name or change in it.
#[derive(Clone, Copy)]
pub(super) struct NotLowerCase;

impl Needles for NotLowerCase {
    #[inline(always)]
    fn positions<S: Simd>(self, simd: S, window: u8x32<S>) -> u32 {
        (window.simd_le(u8x32::splat(simd, b'Z')) & !equal_to_any(simd, window, *b"-")).to_bitmask() as u32
    }
}

/// The offset of the first needle at or after `at`, or the length.
#[inline(always)]
pub(super) fn find<S: Simd>(simd: S, needles: impl Needles, bytes: &[u8], mut at: usize) -> usize {
    while let Some(window) = bytes.get(at..at + WIDTH) {
        let found = needles.positions(simd, u8x32::from_slice(simd, window));
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
    let found = needles.positions(simd, u8x32::from_slice(simd, &padded::<WIDTH>(bytes, at)));
    bytes.len().min(at + found.trailing_zeros() as usize)
}

/// The eight bytes from `at` on, with zeros after the end.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> [u8; 8] {
    match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(&word) => word,
        None => padded(bytes, at),
    }
}

/// The fewer than `N` bytes from `at` on, and then zeros.
#[cold]
#[inline(never)]
fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let (mut window, rest) = ([0; N], bytes.get(at..).unwrap_or_default());
    window[..rest.len()].copy_from_slice(rest);
    window
}
