//! Comparing texts by their letters.

use crate::layout::head;

/// How much of a text is searched for a title's words.
const SAMPLE: usize = 3000;

/// A text's letters and digits, in lower case.
pub(crate) fn letters(text: &str) -> String {
    if text.is_ascii() {
        return ascii_letters(text);
    }
    let mut letters = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '0'..='9' | 'a'..='z' | 'A'..='Z' => letters.push(c.to_ascii_lowercase()),
            '\0'..='\x7f' | '\u{2000}'..='\u{206f}' | '\u{3000}'..='\u{3004}' | '\u{3008}'..='\u{3020}' => {}
            '\u{4e00}'..='\u{9fff}' => letters.push(c),
            '\u{ff01}'..='\u{ff5e}' => letters.extend(
                char::from_u32(c as u32 - 0xfee0)
                    .filter(char::is_ascii_alphanumeric)
                    .map(|c| c.to_ascii_lowercase()),
            ),
            _ if c.is_alphanumeric() => letters.extend(c.to_lowercase()),
            _ => {}
        }
    }
    letters
}

/// [`letters`] with no branch at the end of each word.
fn ascii_letters(text: &str) -> String {
    let (mut bytes, mut length) = (text.as_bytes().to_ascii_lowercase(), 0);
    for at in 0..bytes.len() {
        let byte = bytes[at];
        bytes[length] = byte;
        length += usize::from(byte.is_ascii_lowercase() | byte.is_ascii_digit());
    }
    bytes.truncate(length);
    String::from_utf8(bytes).unwrap_or_default()
}

/// The runs of four bytes in some texts, as a small Bloom filter that ignores ASCII case.
pub(super) struct Grams([u64; 128]);

impl Grams {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut bits = [0; 128];
        for gram in texts.into_iter().flat_map(|text| text.as_bytes().windows(4)) {
            bits[Self::bit(gram) / 64] |= 1 << (Self::bit(gram) % 64);
        }
        Self(bits)
    }

    fn bit(gram: &[u8]) -> usize {
        let gram = u32::from_le_bytes([gram[0], gram[1], gram[2], gram[3]]) | 0x2020_2020;
        (gram.wrapping_mul(0x9e37_79b1) >> 19) as usize
    }

    pub fn has(&self, gram: &[u8]) -> bool {
        self.0[Self::bit(gram) / 64] >> (Self::bit(gram) % 64) & 1 == 1
    }

    pub fn count(&self, text: &str) -> usize {
        text.as_bytes().windows(4).filter(|gram| self.has(gram)).count()
    }
}

/// The share of a title's terms that a text has. A term is two Han characters, or the start of a longer word.
pub(crate) fn overlap(title: &str, text: &str) -> f32 {
    const STEM: usize = 5;
    let (title, text) = (title.to_ascii_lowercase(), head(text, SAMPLE).to_ascii_lowercase());
    let is_han = |c: char| c >= '\u{3400}' && c.is_alphabetic();
    let words = title.split(|c: char| !c.is_alphabetic() || is_han(c)).filter(|word| word.len() > 3);
    let mut terms: Vec<&str> = words.map(|word| head(word, STEM)).collect();
    for ((at, first), second) in title.char_indices().zip(title.chars().skip(1)) {
        if is_han(first) && is_han(second) {
            terms.push(&title[at..at + first.len_utf8() + second.len_utf8()]);
        }
    }
    terms.iter().filter(|term| text.contains(**term)).count() as f32 / terms.len().max(1) as f32
}
