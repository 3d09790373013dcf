//! Width, case and script folding, one character to one character.

use std::ops::Range;

const FIRST: usize = 0x3400;
const COUNT: usize = 0xA000 - FIRST;

/// The simplified form of each ideograph, laid out by the compiler so that nothing is loaded at run time.
static SIMPLIFIED: [u16; COUNT] = {
    const fn decode(bytes: &[u8], at: usize) -> u16 {
        (bytes[at] as u16 & 0x0F) << 12 | (bytes[at + 1] as u16 & 0x3F) << 6 | bytes[at + 2] as u16 & 0x3F
    }
    let mut table = [0; COUNT];
    let mut i = 0;
    while i < COUNT {
        table[i] = (FIRST + i) as u16;
        i += 1;
    }
    let lines = include_bytes!("../data/simplified.txt");
    let mut at = 0;
    while at < lines.len() {
        if lines[at].is_ascii() {
            at += 1;
        } else {
            table[decode(lines, at) as usize - FIRST] = decode(lines, at + 3);
            at += 6;
        }
    }
    table
};

/// Folds one character: lower case, half width, simplified script, plain quotes, hyphens and spaces.
///
/// Folding twice changes nothing more, and an ideograph keeps its length in bytes.
///
/// ```
/// assert_eq!(['Ａ', '臺', '，', '。'].map(webmine_text::fold_char), ['a', '台', ',', '。']);
/// ```
#[inline]
pub fn fold_char(c: char) -> char {
    if c.is_ascii() {
        c.to_ascii_lowercase()
    } else if let Some(&simple) = SIMPLIFIED.get((c as usize).wrapping_sub(FIRST)) {
        char::from_u32(simple.into()).unwrap_or(c)
    } else {
        fold_other(c)
    }
}

fn fold_other(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8).to_ascii_lowercase(),
        '\u{3000}' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => ' ',
        '“' | '”' | '「' | '」' => '"',
        '‘' | '’' | '『' | '』' => '\'',
        '\u{2010}' | '\u{2011}' => '-',
        '•' | '‧' | '・' => '·',
        '｡' => '。',
        '､' => '、',
        'ς' => 'σ',
        '\u{3001}'..='\u{33ff}' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Folds a text, forgetting where its characters were.
pub fn fold_str(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded
}

/// Appends the folded form of `text` to a buffer.
#[inline]
pub fn push_folded(buffer: &mut String, text: &str) {
    let start = buffer.len();
    if text.is_ascii() {
        buffer.push_str(text);
        return buffer[start..].make_ascii_lowercase();
    }
    // Most characters stay as they are, so they are copied in runs.
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        let folded = fold_char(c);
        if folded != c {
            buffer.push_str(&text[copied..at]);
            buffer.push(folded);
            copied = at + c.len_utf8();
        }
    }
    buffer.push_str(&text[copied..]);
}

/// Folds a text and remembers where each character came from.
///
/// ```
/// let text = "ＧＤＰ：臺灣";
/// let folded = webmine_text::fold(text);
/// assert_eq!(folded.as_str(), "gdp:台湾");
/// assert_eq!(&text[folded.original_range(4..10)], "臺灣");
/// ```
pub fn fold(text: &str) -> Folded {
    let mut folded = Folded { text: String::with_capacity(text.len()), anchors: Vec::new() };
    for (at, c) in text.char_indices() {
        let to = fold_char(c);
        folded.text.push(to);
        if to.len_utf8() != c.len_utf8() {
            folded.anchors.push((folded.text.len(), at + c.len_utf8()));
        }
    }
    folded
}

/// A folded text whose byte offsets lead back to the original.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Folded {
    text: String,
    /// The folded and the original offset after each character that changed its length.
    anchors: Vec<(usize, usize)>,
}

impl Folded {
    /// The folded text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The offset in the original of a character boundary of the folded text.
    pub fn original_offset(&self, offset: usize) -> usize {
        let passed = self.anchors.partition_point(|&(folded, _)| folded <= offset);
        let (folded, original) = self.anchors[..passed].last().copied().unwrap_or_default();
        original + (offset - folded)
    }

    /// The part of the original that a part of the folded text came from.
    pub fn original_range(&self, range: Range<usize>) -> Range<usize> {
        self.original_offset(range.start)..self.original_offset(range.end)
    }
}
