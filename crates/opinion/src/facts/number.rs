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

/// One piece of a number.
#[derive(Debug, Clone, Copy)]
enum Part {
    /// Adds its value: "twenty", "三", "3.2".
    Digits(f64),
    /// Multiplies what came before: "hundred", "万".
    Scale(f64),
    /// Several of a scale.
    Vague(f64),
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

/// The pieces of numbers in a text, with their places.
fn parts(text: &str) -> Vec<(Part, Range<usize>)> {
    let mut parts = Vec::new();
    for piece in tokens(text) {
        match piece.kind {
            Kind::Number => {
                let value = piece.text.replace(',', "").parse().ok();
                parts.extend(value.map(|value| (Part::Digits(value), piece.range())));
            }
            Kind::Word => parts.extend(english_part(piece.text).map(|part| (part, piece.range()))),
            Kind::Han => {
                for (at, c) in piece.text.char_indices() {
                    let start = piece.start + at;
                    let part = match chinese_part(c) {
                        Some(Part::Scale(scale)) if text[..start].ends_with(['数', '几']) => {
                            Part::Vague(scale)
                        }
                        Some(part) => part,
                        None => continue,
                    };
                    parts.push((part, start..start + c.len_utf8()));
                }
            }
            Kind::Punctuation => {}
        }
    }
    parts
}

/// The numbers of a folded text, in order.
pub(crate) fn numbers(text: &str) -> Vec<Number> {
    let continues = |(before, left): &(Part, Range<usize>), (after, right): &(Part, Range<usize>)| {
        let is_spelled =
            |range: &Range<usize>| !text[range.clone()].starts_with(|c: char| c.is_ascii_digit());
        let gap = &text[left.end..right.start];
        match (before, after) {
            (_, Part::Scale(_)) => matches!(gap, "" | " " | "余" | "多"),
            (Part::Scale(_), Part::Digits(_)) => {
                gap.is_empty() || matches!(gap, " " | " and ") && is_spelled(right)
            }
            (Part::Digits(tens), Part::Digits(_)) => {
                (*tens >= 20.0 || *tens == 0.0)
                    && matches!(gap, "" | " " | "-")
                    && is_spelled(left)
                    && is_spelled(right)
            }
            _ => false,
        }
    };
    let number = |parts: &[(Part, Range<usize>)]| Number {
        value: value(parts.iter().map(|part| part.0)),
        range: parts[0].1.start..parts[parts.len() - 1].1.end,
        vague: matches!(parts[0].0, Part::Vague(_)),
    };
    parts(text).chunk_by(continues).map(number).filter(|number| number.value.is_finite()).collect()
}

fn value(parts: impl Iterator<Item = Part>) -> f64 {
    // The terms of a sum. A scale multiplies all the smaller terms just before it.
    let mut terms: Vec<f64> = Vec::new();
    for part in parts {
        match part {
            Part::Digits(value) => terms.push(value),
            Part::Vague(scale) => terms.push(SEVERAL * scale),
            Part::Scale(scale) => {
                let larger = terms.iter().rposition(|&term| term >= scale).filter(|_| terms.len() > 1);
                let factor: f64 = terms.drain(larger.map_or(0, |at| at + 1)..).sum();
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
