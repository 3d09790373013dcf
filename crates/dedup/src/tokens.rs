//! A text as a sequence of numbers, blind to width, case, script, spacing and punctuation.

use std::ops::Range;
use std::str::Chars;

use webmine_text::{fold_char, is_han};

/// A Han character's folded code point, or a hash of a word or number, marked as such in its top bits.
pub(crate) type Token = u32;

const WORD: Token = 0b100 << 29;
const SMALL_WORD: Token = 0b101 << 29;
pub(crate) const NUMBER: Token = 0b110 << 29;

/// Whether this is a word of three letters or fewer, which most English function words are.
#[inline]
pub(crate) fn is_small_word(token: Token) -> bool {
    (SMALL_WORD..NUMBER).contains(&token)
}

#[inline]
pub(crate) fn is_number(token: Token) -> bool {
    token >= NUMBER
}

/// A token's length in *units*: a Han character is one, a word or number two. That makes every length in
/// this crate mean about as much text in Chinese as in English.
#[inline]
pub(crate) fn units(token: Token) -> u32 {
    1 + (token >> 31)
}

/// The length of a text in units.
#[inline]
pub(crate) fn length(tokens: &[Token]) -> u32 {
    tokens.iter().map(|&token| units(token)).sum()
}

/// Spreads a number's bits. Fixed, so that every machine makes the same keys.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

pub(crate) fn hash(seed: u64, tokens: impl IntoIterator<Item = Token>) -> u64 {
    tokens.into_iter().fold(seed, |hash, token| mix(hash ^ u64::from(token)))
}

/// Only this many bytes of a text are read, so that lengths and weights fit in 32 bits.
const MAX_BYTES: usize = 1 << 27;

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len().min(MAX_BYTES) * 2 / 5);
    scan(text, |token, _| tokens.push(token));
    tokens
}

/// The bytes of the text that each token came from.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    scan(text, |_, span| spans.push(span));
    spans
}

#[inline]
fn scan(text: &str, mut emit: impl FnMut(Token, Range<usize>)) {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mut rest = text.chars();
    loop {
        let start = text.len() - rest.as_str().len();
        let first = match rest.next() {
            // The commonest characters of both languages, ahead of the general case.
            Some(han @ '\u{4e00}'..='\u{9fff}') => {
                emit(fold_char(han).into(), start..start + 3);
                continue;
            }
            Some(' ' | '，' | '\u{3000}'..='\u{3002}') => continue,
            Some(other) => fold_char(other),
            None => return,
        };
        let token = if !first.is_ascii() && is_han(first) {
            first.into()
        } else if first.is_ascii_digit() {
            NUMBER | run(first, &mut rest, next_digit).0
        } else if is_letter(first) {
            let (hash, letters) =
                run(first, &mut rest, |rest| rest.next().map(fold_char).filter(|&c| is_letter(c)));
            hash | if letters <= 3 { SMALL_WORD } else { WORD }
        } else {
            continue;
        };
        emit(token, start..text.len() - rest.as_str().len());
    }
}

/// Hashes `first` and what `next` goes on to accept, to 29 bits, and counts them.
#[inline]
fn run(first: char, rest: &mut Chars<'_>, next: impl Fn(&mut Chars<'_>) -> Option<char>) -> (Token, usize) {
    let (mut hash, mut count) = (u64::from(first), 1);
    let mut ahead = rest.clone();
    while let Some(c) = next(&mut ahead) {
        hash = hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(c);
        count += 1;
        *rest = ahead.clone();
    }
    ((mix(hash) >> 35) as Token, count)
}

/// The next character of a number: a digit, or a point before one. Commas between digits are skipped.
#[inline]
fn next_digit(rest: &mut Chars<'_>) -> Option<char> {
    match rest.next().map(fold_char)? {
        ',' => rest.next().map(fold_char).filter(char::is_ascii_digit),
        '.' => rest.clone().next().map(fold_char).filter(char::is_ascii_digit).map(|_| '.'),
        c => c.is_ascii_digit().then_some(c),
    }
}

#[inline]
fn is_letter(folded: char) -> bool {
    match folded {
        '\0'..='\x7f' => folded.is_ascii_lowercase(),
        '\u{2000}'..='\u{9fff}' => false,
        _ => !is_han(folded) && folded.is_alphabetic(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter_but_figures_do() {
        assert_eq!(tokens("臺灣ＧＤＰ增長１，２００．５億。"), tokens("台湾 gdp 增长1200.5亿"));
        assert_ne!(tokens("1.5"), tokens("15"));
    }

    #[test]
    fn spans_point_at_the_original() {
        let text = "Café, 3.5％ 臺灣 in 2020.";
        let pieces: Vec<_> = spans(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(pieces, ["Café", "3.5", "臺", "灣", "in", "2020"]);
    }
}
