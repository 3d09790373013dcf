//! Numbers in digits, in ideographs and in English words.

use std::ops::Range;

use webmine_text::{Kind, tokens};

/// A number in a folded text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Number {
    pub value: f64,
    pub range: Range<usize>,
    /// Whether it is only an order of size: "dozens", "数十".
    pub vague: bool,
}

impl Number {
    /// Whether it is as long as a year. A count of that size is written with a comma.
    pub fn has_four_digits(&self) -> bool {
        self.range.len() == 4
    }
}

/// "Dozens" and "数十" are taken as this many of their unit.
const SEVERAL: f64 = 2.0;
const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// What one word or ideograph does to a number.
#[derive(Debug, Clone, Copy)]
enum Part {
    /// Adds its value: "twenty", "三", "3.2".
    Digits(f64),
    /// Multiplies what came before: "hundred", "万".
    Scale(f64),
    /// Several of a scale.
    Vague(f64),
}

/// A part, and where it is in its text.
struct Piece {
    part: Part,
    range: Range<usize>,
}

fn english_part(word: &str) -> Option<Part> {
    if let Some(value) = UNITS.iter().position(|&unit| unit == word) {
        return Some(Part::Digits(value as f64));
    }
    if let Some(at) = TENS.iter().position(|&ten| ten == word) {
        return Some(Part::Digits(20.0 + 10.0 * at as f64));
    }
    let scale = match word.trim_end_matches('s') {
        "dozen" => 12.0,
        "hundred" => 1e2,
        "thousand" => 1e3,
        "million" => 1e6,
        "billion" => 1e9,
        _ => return None,
    };
    Some(if word.ends_with('s') { Part::Vague(scale) } else { Part::Scale(scale) })
}

fn chinese_part(c: char) -> Option<Part> {
    match c {
        '两' => Some(Part::Digits(2.0)),
        '十' => Some(Part::Scale(10.0)),
        '百' => Some(Part::Scale(1e2)),
        '千' => Some(Part::Scale(1e3)),
        '万' => Some(Part::Scale(1e4)),
        '亿' => Some(Part::Scale(1e8)),
        _ => "零一二三四五六七八九"
            .chars()
            .position(|digit| digit == c)
            .map(|value| Part::Digits(value as f64)),
    }
}

/// The pieces of numbers in a text, in order.
fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for token in tokens(text) {
        let whole = |part| Piece { part, range: token.range() };
        match token.kind {
            Kind::Number => {
                pieces.extend(token.text.replace(',', "").parse().ok().map(Part::Digits).map(whole))
            }
            Kind::Word => pieces.extend(english_part(token.text).map(whole)),
            Kind::Han => {
                for (at, c) in token.text.char_indices() {
                    let start = token.start + at;
                    let part = match chinese_part(c) {
                        Some(Part::Scale(scale)) if text[..start].ends_with(['数', '几']) => {
                            Part::Vague(scale)
                        }
                        Some(part) => part,
                        None => continue,
                    };
                    pieces.push(Piece { part, range: start..start + c.len_utf8() });
                }
            }
            Kind::Punctuation => {}
        }
    }
    pieces
}

/// Whether two pieces that follow each other in a text are of one number.
fn is_one_number(left: &Piece, right: &Piece, text: &str) -> bool {
    let is_spelled = |piece: &Piece| !text[piece.range.clone()].starts_with(|c: char| c.is_ascii_digit());
    let gap = &text[left.range.end..right.range.start];
    match (left.part, right.part) {
        // "30余万", "1.5 million".
        (_, Part::Scale(_)) => matches!(gap, "" | " " | "余" | "多"),
        // "十四", "two hundred and six".
        (Part::Scale(_), Part::Digits(_)) => {
            gap.is_empty() || (matches!(gap, " " | " and ") && is_spelled(right))
        }
        // "twenty-three", "一百零五".
        (Part::Digits(first), Part::Digits(_)) => {
            let is_tens_or_zero = first >= 20.0 || first == 0.0;
            is_tens_or_zero && matches!(gap, "" | " " | "-") && is_spelled(left) && is_spelled(right)
        }
        _ => false,
    }
}

/// The numbers of a folded text, in order.
pub(crate) fn numbers(text: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    for run in pieces(text).chunk_by(|left, right| is_one_number(left, right, text)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let value = value(run.iter().map(|piece| piece.part));
        if value.is_finite() {
            let vague = matches!(first.part, Part::Vague(_));
            numbers.push(Number { value, range: first.range.start..last.range.end, vague });
        }
    }
    numbers
}

fn value(parts: impl Iterator<Item = Part>) -> f64 {
    // The terms of a sum. A scale multiplies all the smaller terms just before it.
    let mut terms: Vec<f64> = Vec::new();
    for part in parts {
        match part {
            Part::Digits(value) => terms.push(value),
            Part::Vague(scale) => terms.push(SEVERAL * scale),
            Part::Scale(scale) => {
                let smaller_from = match terms.iter().rposition(|&term| term >= scale) {
                    Some(larger) if terms.len() > 1 => larger + 1,
                    _ => 0,
                };
                let factor: f64 = terms.drain(smaller_from..).sum();
                terms.push(if factor > 0.0 { (factor * scale).round() } else { scale });
            }
        }
    }
    terms.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_spelling() {
        let cases: [(&str, &[f64]); 11] = [
            ("3死5伤", &[3.0, 5.0]),
            ("十四人、二十三人、两人", &[14.0, 23.0, 2.0]),
            ("一百零五", &[105.0]),
            ("两万三千五百", &[23_500.0]),
            ("3.2万辆和30余万辆", &[32_000.0, 300_000.0]),
            ("数十人", &[20.0]),
            ("twenty-three of 1,400", &[23.0, 1400.0]),
            ("two hundred and six", &[206.0]),
            ("1.5 million", &[1.5e6]),
            ("a dozen, then dozens", &[12.0, 24.0]),
            ("20 five-year-olds", &[20.0, 5.0]),
        ];
        for (text, expected) in cases {
            assert_eq!(
                numbers(text).iter().map(|number| number.value).collect::<Vec<_>>(),
                expected,
                "{text}"
            );
        }
    }
}
