//! Width, case and script folding, one character to one character.

use std::ops::Range;

const FIRST: usize = 0x3400;
const COUNT: usize = 0xA000 - FIRST;

/// The code of the character of three bytes at an offset.
#[inline]
const fn decode(bytes: &[u8], at: usize) -> u16 {
    (bytes[at] as u16 & 0x0F) << 12 | (bytes[at + 1] as u16 & 0x3F) << 6 | bytes[at + 2] as u16 & 0x3F
}

/// The simplified form of each ideograph, laid out by the compiler so that nothing is loaded at run time.
static SIMPLIFIED: [u16; COUNT] = {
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

/// A bit for each ideograph that [`SIMPLIFIED`] changes. Unlike that table, this stays in the cache.
static TRADITIONAL: [u64; 1 << 10] = {
    let (mut bits, mut code) = ([0; 1 << 10], FIRST);
    while code < FIRST + COUNT {
        bits[code / 64] |= ((SIMPLIFIED[code - FIRST] as usize != code) as u64) << (code % 64);
        code += 1;
    }
    bits
};

#[inline]
fn is_traditional(code: usize) -> bool {
    TRADITIONAL[code / 64] >> (code % 64) & 1 == 1
}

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
    } else if (FIRST..FIRST + COUNT).contains(&(c as usize)) && !is_traditional(c as usize) {
        c
    } else {
        fold_other(c)
    }
}

fn fold_other(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8).to_ascii_lowercase(),
        '\u{3400}'..='\u{9fff}' => char::from_u32(SIMPLIFIED[c as usize - FIRST].into()).unwrap_or(c),
        '\u{3000}' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => ' ',
        '“' | '”' | '「' | '」' => '"',
        '‘' | '’' | '『' | '』' => '\'',
        '\u{2010}' | '\u{2011}' => '-',
        '•' | '‧' | '・' => '·',
        '｡' => '。',
        '､' => '、',
        'ς' => 'σ',
        '\u{2012}'..='\u{206f}' | '\u{3001}'..='\u{33ff}' => c,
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
    if text.as_bytes().first().is_some_and(u8::is_ascii) && text.is_ascii() {
        buffer.push_str(text);
        return buffer[start..].make_ascii_lowercase();
    }
    // Most characters stay as they are, so they are copied in runs.
    let (mut copied, mut at) = (0, 0);
    loop {
        at += simplified_run(&text.as_bytes()[at..]);
        let Some(c) = text[at..].chars().next() else { break };
        let folded = fold_char(c);
        if folded != c {
            buffer.push_str(&text[copied..at]);
            buffer.push(folded);
            copied = at + c.len_utf8();
        }
        at += c.len_utf8();
    }
    buffer.push_str(&text[copied..]);
}

/// Whether a byte leads a character from U+4000 to U+9FFF. All of those are ideographs of three bytes, and nearly all
/// of a Chinese text is among them, so loops test this before they decode anything.
#[inline]
pub(crate) fn leads_common_han(byte: u8) -> bool {
    matches!(byte, 0xE4..=0xE9)
}

/// The length of the run of common ideographs, all simplified already, that some UTF-8 starts with.
#[inline]
fn simplified_run(bytes: &[u8]) -> usize {
    let is_simplified =
        |han: &&[u8; 3]| leads_common_han(han[0]) && !is_traditional(usize::from(decode(&han[..], 0)));
    3 * bytes.as_chunks().0.iter().take_while(is_simplified).count()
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
