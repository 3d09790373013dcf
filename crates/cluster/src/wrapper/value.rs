//! What a wrapper gives.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

/// Up to here every whole number has an `f64` of its own.
const EXACT_INTEGERS: f64 = 9e15;

/// A field's value. It serialises as a string, a number or an array.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Text as the page has it, an address, or a time in RFC 3339.
    Text(String),
    /// The value of a field with `type = "number"`.
    Number(f64),
    /// The values of a field with `many = true`.
    List(Vec<Value>),
}

impl Value {
    /// The text, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// As in a table's cell: a list's values stand between semicolons.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
            Self::List(values) => {
                f.write_str(&values.iter().map(Self::to_string).collect::<Vec<_>>().join("; "))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < EXACT_INTEGERS => {
                serializer.serialize_i64(*number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::List(values) => serializer.collect_seq(values),
        }
    }
}

/// Named values in the wrapper's order. It serialises as a map.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record(pub(super) Vec<(String, Option<Value>)>);

impl Record {
    /// A field's value, if it has one and that is a text.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.value(name)?.as_text()
    }

    /// A field's value, if it has one.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(field, _)| *field == name)?.1
    }

    /// Every field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_ref()))
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// What a wrapper took from one page.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scraped {
    /// The fields. All are empty on a page that does not fit.
    pub fields: Record,
    /// The records of each list, by the list's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, Vec<Record>>,
    /// False for a page of another class, or one whose template has changed.
    pub fits: bool,
    /// The fields and lists that were not found, other than optional ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The landmarks and fields that were found, less those that were not: the higher, the better the fit.
    #[serde(skip)]
    pub(crate) support: isize,
}

impl Scraped {
    /// A field's value, if it has one and that is a text.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name)
    }
}

/// The first number in a text, however its digits are grouped: `¥1,299.00`, `1.299,00 €`, `1 299`, `1.2万`.
pub(super) fn number(text: &str) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let (before, mut rest) = text.split_at(start);
    // Each run of digits, with the mark before it.
    let mut groups = Vec::new();
    let mut mark = None;
    loop {
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        groups.push((mark, digits));
        rest = after;
        mark = rest.chars().next().filter(|c| matches!(c, '.' | ',' | ' ' | '\'' | '\u{a0}' | '\u{202f}'));
        let Some(mark) = mark else { break };
        let next = rest[mark.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
        if next == 0 || !matches!(mark, '.' | ',') && (next != 3 || digits.len() > 3) {
            break;
        }
        rest = &rest[mark.len_utf8()..];
    }
    let &(last_mark, last) = groups.last()?;
    let is_only = groups.iter().filter(|group| group.0 == last_mark).count() == 1;
    let is_grouping = groups.len() == 2 && last.len() == 3 && groups[0].1 != "0";
    let has_fraction = is_only && (last_mark == Some('.') || last_mark == Some(',') && !is_grouping);
    let whole: String =
        groups[..groups.len() - usize::from(has_fraction)].iter().map(|group| group.1).collect();
    let fraction = if has_fraction { last } else { "0" };
    let exponent = match rest.trim_start().chars().next() {
        Some('万' | '萬') => 4,
        Some('亿' | '億') => 8,
        _ => 0,
    };
    // In `A-12` the dash is no sign.
    let signed = before.trim_end_matches(['$', '¥', '￥', '€', '£']).strip_suffix(['-', '−']);
    let sign = if signed.is_some_and(|lead| !lead.ends_with(|c: char| c.is_ascii_alphanumeric())) {
        "-"
    } else {
        ""
    };
    format!("{sign}{whole}.{fraction}e{exponent}").parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_however_they_are_grouped() {
        for (text, want) in [
            ("¥1,299.50", Some(1299.5)),
            ("1.299,50 €", Some(1299.5)),
            ("1,299", Some(1299.0)),
            ("1.234.567", Some(1_234_567.0)),
            ("12,5 kg", Some(12.5)),
            ("0,125", Some(0.125)),
            ("1\u{a0}299 Kč", Some(1299.0)),
            ("4.5 out of 5.", Some(4.5)),
            ("2025 100", Some(2025.0)),
            ("阅读 1.2万", Some(12000.0)),
            ("-$3", Some(-3.0)),
            ("A-12", Some(12.0)),
            ("sold out", None),
        ] {
            assert_eq!(number(text), want, "{text}");
        }
    }
}
