//! Tokens found without a dictionary.

use std::ops::Range;

use crate::fold::leads_common_han;
use crate::{fold_char, fold_str};

/// Whether a character belongs to a script written without spaces: an ideograph or kana.
#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}') || c >= '々' && is_rare_han(c)
}

#[inline]
fn is_rare_han(c: char) -> bool {
    matches!(c, '々' | '〇' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | 'ー'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether a character can be part of a word in a script written with spaces.
#[inline]
pub(crate) fn is_letter(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        '\u{2000}'..='\u{2bff}' | '\u{3000}'..='\u{9fff}' | '！'..='／' | '：'..='＠' => false,
        '\u{300}'..='\u{36f}' | '\u{ad}' => true,
        _ => !is_han(c) && c.is_alphanumeric(),
    }
}

#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    match c {
        '\u{3001}'..='\u{fefe}' | '\u{ff00}'.. | '!'..='~' => false,
        '\0'..=' ' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => true,
        _ => c.is_whitespace() || c.is_control(),
    }
}

/// The length of the run of ideographs that a text starts with.
#[inline]
fn han_run(text: &str) -> usize {
    let mut len = 0;
    loop {
        while text.as_bytes().get(len).is_some_and(|&byte| leads_common_han(byte)) {
            len += 3;
        }
        match text[len..].chars().next() {
            Some(rare) if is_han(rare) => len += rare.len_utf8(),
            _ => return len,
        }
    }
}

/// A text with one space for each run of white space, and none at its ends.
pub fn with_single_spaces(text: &str) -> String {
    let mut single = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !single.is_empty() {
            single.push(' ');
        }
        single.push_str(word);
    }
    single
}

/// What a [`Piece`] is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A whole run of ideographs.
    Han,
    /// Letters, perhaps with digits: `news`, `don't`, `5G`, `U.S.`, `AT&T`. A possessive `'s` is a word of its own.
    Word,
    /// Digits, with any decimal point or thousands separators.
    Number,
    /// One other visible character.
    Punctuation,
}

/// A token found by [`tokens`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece<'a> {
    /// The characters as they were written.
    pub text: &'a str,
    /// The byte offset of the first of them.
    pub start: usize,
    /// What they are.
    pub kind: Kind,
}

impl Piece<'_> {
    /// Where the piece lies in the text, in bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The folded form.
    pub fn term(&self) -> String {
        fold_str(self.text)
    }
}

/// Splits a text into runs of ideographs, words, numbers and punctuation, skipping white space.
///
/// ```
/// let pieces: Vec<_> = webmine_text::tokens("GDP增长5.2%, isn't it").map(|p| p.text).collect();
/// assert_eq!(pieces, ["GDP", "增长", "5.2", "%", ",", "isn't", "it"]);
/// ```
pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0 }
}

/// The iterator that [`tokens`] returns.
#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Piece<'a>;

    #[inline]
    fn next(&mut self) -> Option<Piece<'a>> {
        let mut chars = self.text[self.at..].chars();
        let (rest, first) = loop {
            let (rest, c) = (chars.as_str(), chars.next()?);
            if !is_blank(c) {
                break (rest, c);
            }
        };
        let start = self.text.len() - rest.len();
        let (len, kind) = if is_han(first) {
            (han_run(rest), Kind::Han)
        } else if is_letter(first) {
            word(rest)
        } else if is_apostrophe(first)
            && let Some(len) = possessive(rest).filter(|_| self.text[..start].ends_with(is_letter))
        {
            (len, Kind::Word)
        } else {
            (first.len_utf8(), Kind::Punctuation)
        };
        self.at = start + len;
        Some(Piece { text: &rest[..len], start, kind })
    }
}

#[inline]
fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘')
}

/// The length of a leading `'s`.
fn possessive(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(is_apostrophe)?.strip_prefix(['s', 'S'])?;
    (!rest.starts_with(is_letter)).then_some(text.len() - rest.len())
}

fn is_digit(c: char) -> bool {
    matches!(c, '0'..='9' | '０'..='９')
}

/// The length and kind of the word or number that `text` starts with.
fn word(text: &str) -> (usize, Kind) {
    let initials =
        text.as_bytes().chunks_exact(2).take_while(|p| p[0].is_ascii_alphabetic() && p[1] == b'.').count();
    if initials > 1 {
        return (2 * initials, Kind::Word);
    }
    // Most words and numbers are of ASCII, and end at a space or an ideograph.
    let (mut end, mut has_letter) = (0, false);
    while let Some(byte) = text.as_bytes().get(end).filter(|byte| byte.is_ascii_alphanumeric()) {
        (end, has_letter) = (end + 1, has_letter | byte.is_ascii_alphabetic());
    }
    if text.as_bytes().get(end).is_none_or(|&next| next == b' ' || leads_common_han(next)) {
        return (end, if has_letter { Kind::Word } else { Kind::Number });
    }
    loop {
        end += text[end..].find(|c| !is_letter(c)).unwrap_or(text.len() - end);
        let mut after = text[end..].chars();
        let Some(mark) = after.next() else { break };
        let (before, after) = (&text[..end], after.as_str());
        let joins = match fold_char(mark) {
            '.' => before.ends_with(is_digit) && after.starts_with(is_digit),
            // The full-width comma parts clauses, even between digits.
            ',' if mark == ',' => {
                before.ends_with(is_digit) && after.chars().take(4).take_while(|&c| is_digit(c)).count() == 3
            }
            '\'' => after.starts_with(is_letter) && possessive(&text[end..]).is_none(),
            '&' => after.starts_with(is_letter),
            _ => false,
        };
        if !joins {
            break;
        }
        end += mark.len_utf8();
    }
    let numeric = text[..end].chars().all(|c| is_digit(c) || matches!(c, '.' | ',' | '．'));
    (end, if numeric { Kind::Number } else { Kind::Word })
}
