//! A position in text, with the small readers that dates are made of.

/// Readers move the cursor only when they succeed; callers copy it to try a longer form.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// Full-width digits and signs read as their ASCII twins.
fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => '-',
        _ => c,
    }
}

/// `str::contains`, for a set so short that a call costs more than the search.
#[inline]
fn is_among(c: char, set: &str) -> bool {
    if c.is_ascii() { set.bytes().any(|byte| byte == c as u8) } else { set.chars().any(|member| member == c) }
}

fn han_digit(c: char) -> Option<i64> {
    match c {
        ..='\u{ff}' => None,
        '○' | '零' => Some(0),
        _ => "〇一二三四五六七八九".chars().zip(0..).find(|(d, _)| *d == c).map(|(_, n)| n),
    }
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next().map(narrow)
    }

    #[inline]
    pub fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let byte = *self.text.as_bytes().get(self.at)?;
        if byte.is_ascii() {
            let c = Some(char::from(byte)).filter(|&c| wanted(c))?;
            self.at += 1;
            return Some(c);
        }
        let c = self.rest().chars().next().filter(|&c| wanted(narrow(c)))?;
        self.at += c.len_utf8();
        Some(narrow(c))
    }

    pub fn one_of(&mut self, set: &str) -> Option<char> {
        self.take_if(|c| is_among(c, set))
    }

    /// Runs `read` on a copy, and keeps its position only if it succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let value = read(&mut copy)?;
        *self = copy;
        Some(value)
    }

    /// Skips white space and any of `marks`.
    pub fn skip(&mut self, marks: &str) {
        while self.take_if(|c| c.is_whitespace() || is_among(c, marks)).is_some() {}
    }

    /// A whole run of digits and its length.
    pub fn digits(&mut self) -> Option<(i64, usize)> {
        let (mut value, mut count) = (0_i64, 0);
        while let Some(c) = self.take_if(|c| c.is_ascii_digit()) {
            value = value.saturating_mul(10).saturating_add(c as i64 - '0' as i64);
            count += 1;
        }
        (count > 0).then_some((value, count))
    }

    /// A whole run of `min` to `max` digits.
    pub fn number(&mut self, min: usize, max: usize) -> Option<i64> {
        self.attempt(|c| c.digits().filter(|(_, n)| (min..=max).contains(n)).map(|(value, _)| value))
    }

    /// A number in Han numerals: 二〇二四, 三十一, 廿五 or 一百一十四.
    pub fn han_number(&mut self) -> Option<i64> {
        let (start, mut hundreds, mut tens, mut units) = (self.at, 0, 0, 0);
        for c in self.rest().chars().take(5) {
            match c {
                '百' => (hundreds, units) = (units * 100, 0),
                '十' => (tens, units) = (units.max(1) * 10, 0),
                '廿' => tens = 20,
                _ => match han_digit(c) {
                    Some(digit) => units = units * 10 + digit,
                    None => break,
                },
            }
            self.at += c.len_utf8();
        }
        (self.at > start).then_some(hundreds + tens + units)
    }

    /// One or two digits, or Han numerals.
    pub fn small_number(&mut self) -> Option<i64> {
        self.number(1, 2).or_else(|| self.han_number())
    }

    /// Looks up the word of Latin letters here, in lower case.
    pub fn word<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.rest().chars().next().filter(|&c| is_latin(c))?;
        let mut lower = [0; 16];
        let (mut length, mut end) = (0, self.at);
        for c in self.rest().chars().take_while(|&c| is_latin(c)) {
            let small = if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next()? };
            small.encode_utf8(lower.get_mut(length..length + small.len_utf8())?);
            length += small.len_utf8();
            end += c.len_utf8();
        }
        let value = meaning(str::from_utf8(&lower[..length]).ok().filter(|word| !word.is_empty())?)?;
        self.at = end;
        Some(value)
    }

    /// The first of `phrases` that the text goes on with.
    pub fn phrase(&mut self, phrases: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest().as_bytes();
        // Nearly all differ in their first byte.
        let opens = |phrase: &[u8]| rest.first() == phrase.first() && rest.starts_with(phrase);
        let found = phrases.iter().find(|phrase| opens(phrase.as_bytes()))?;
        self.at += found.len();
        Some(found)
    }
}

pub(super) fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic() || (('\u{c0}'..'\u{250}').contains(&c) && c.is_alphabetic())
}
