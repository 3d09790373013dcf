//! The strings in a script and how they nest, read without running it.

use std::borrow::Cow;

use webmine_dom::unescape;

use crate::layout::{has, position};

/// Brackets nested deeper than this are not followed.
const MAX_DEPTH: usize = 64;
/// How many times over a string may hold the JSON of further strings.
const MAX_WRAPS: usize = 3;
/// A longer key is dropped, since it is copied for each of its values.
const LONGEST_KEY: usize = 100;

/// A string, or the values between two brackets.
#[derive(Debug, PartialEq)]
pub(super) enum Value<'s> {
    Text(Cow<'s, str>),
    Object(Vec<Member<'s>>),
    Array(Vec<Member<'s>>),
}

/// A value, and the name that it is given.
#[derive(Debug, PartialEq)]
pub(super) struct Member<'s> {
    pub key: Cow<'s, str>,
    pub value: Value<'s>,
}

impl<'s> Value<'s> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn members(&self) -> &[Member<'s>] {
        match self {
            Self::Text(_) => &[],
            Self::Object(members) | Self::Array(members) => members,
        }
    }

    fn into_owned(self) -> Value<'static> {
        let own = |members: Vec<Member>| {
            let own = |Member { key, value }: Member| Member {
                key: key.into_owned().into(),
                value: value.into_owned(),
            };
            members.into_iter().map(own).collect()
        };
        match self {
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Object(members) => Value::Object(own(members)),
            Self::Array(members) => Value::Array(own(members)),
        }
    }
}

/// The values in JavaScript or JSON. Round brackets and all other code are passed over.
pub(super) fn parse(source: &str) -> Value<'_> {
    if source.trim_start().starts_with('%')
        && let Some(decoded) = percent_decoded(source.trim())
    {
        return unwrap(decoded.into(), 0);
    }
    Value::Object(Reader { source, at: 0, wraps: 0 }.members(0))
}

/// A string as what it encodes: percent-encoded text, escaped markup or JSON.
pub(super) fn unwrap(mut text: Cow<'_, str>, wraps: usize) -> Value<'_> {
    if let Some(decoded) = percent_decoded(&text) {
        text = decoded.into();
    }
    if has(&text, "&") && text.contains("&lt;/") && !text.contains("</") {
        text = unescape(&text).into_owned().into();
    }
    // Some templates quote a string once more, and the script cuts the quotes off.
    if let Some(inner) = text.strip_prefix("&quot;").and_then(|text| text.strip_suffix("&quot;")) {
        text = inner.to_owned().into();
    }
    let start = text.trim_start();
    let is_json =
        start.starts_with(['{', '[']) && start.trim_start_matches(['{', '[', ' ', '\n']).starts_with('"');
    if is_json && wraps < MAX_WRAPS {
        return Value::Object(Reader { source: &text, at: 0, wraps: wraps + 1 }.members(0)).into_owned();
    }
    Value::Text(text)
}

/// The rows of a React server payload: each is an id, a colon, and a line of JSON or a text with its length.
pub(super) fn parse_rows(mut payload: &str) -> Value<'_> {
    let mut rows = Vec::new();
    while let Some((id, rest)) = payload.split_once(':') {
        let sized = rest.strip_prefix('T').and_then(|rest| rest.split_once(','));
        let text =
            sized.and_then(|(length, rest)| rest.split_at_checked(usize::from_str_radix(length, 16).ok()?));
        let (row, after) = text.or(rest.split_once('\n')).unwrap_or((rest, ""));
        rows.push(Member {
            key: id.into(),
            value: if text.is_some() { unwrap(row.into(), 1) } else { parse(row) },
        });
        payload = after;
    }
    Value::Object(rows)
}

/// What `encodeURIComponent` or `escape` was given, if a text is their work.
fn percent_decoded(text: &str) -> Option<String> {
    let first = memchr::memchr(b'%', text.as_bytes())?;
    let escapes = memchr::memchr_iter(b'%', &text.as_bytes()[first..]).count();
    if escapes * 30 < text.len().max(100) || text.contains([' ', '"']) || text.starts_with("http") {
        return None;
    }
    // `escape` writes %u4E2D for what lies beyond Latin-1.
    let text = if text.contains("%u") {
        unescaped(&text.replace("%u", "\\u")).into_owned().into()
    } else {
        Cow::Borrowed(text)
    };
    Some(percent_encoding::percent_decode_str(&text).decode_utf8_lossy().into_owned())
}

struct Reader<'s> {
    source: &'s str,
    at: usize,
    wraps: usize,
}

impl<'s> Reader<'s> {
    /// The values up to the next closing bracket.
    fn members(&mut self, depth: usize) -> Vec<Member<'s>> {
        let bytes = self.source.as_bytes();
        let (mut members, mut key, mut word) = (Vec::<Member>::new(), Cow::Borrowed(""), "");
        // The last byte that was no white space.
        let mut previous = b';';
        while let Some(&byte) = bytes.get(self.at) {
            let start = self.at;
            self.at += 1;
            let mut value = None;
            match byte {
                _ if byte.is_ascii_whitespace() => continue,
                b'"' | b'\'' | b'`' => {
                    let text = unescaped(self.until(byte));
                    if bytes[self.at..].trim_ascii_start().starts_with(b":")
                        && matches!(previous, b'{' | b',' | b';')
                    {
                        key = if text.len() <= LONGEST_KEY { text } else { "".into() };
                    } else if previous == b'+'
                        && let Some(Member { value: Value::Text(earlier), .. }) = members.last_mut()
                    {
                        earlier.to_mut().push_str(&text);
                    } else {
                        value = Some(unwrap(text, self.wraps));
                    }
                }
                b'{' if depth < MAX_DEPTH => value = Some(Value::Object(self.members(depth + 1))),
                b'[' if depth < MAX_DEPTH => value = Some(Value::Array(self.members(depth + 1))),
                b'}' | b']' if depth > 0 => break,
                b':' | b'=' if is_word(previous) => key = word.into(),
                b',' | b';' => key = Cow::Borrowed(""),
                b'/' => self.skip_comment_or_pattern(previous),
                _ if is_word(byte) => {
                    self.at += bytes[self.at..].iter().take_while(|&&byte| is_word(byte)).count();
                    word = &self.source[start..self.at];
                    // Of numbers, only times are of use.
                    if matches!(word.len(), 10 | 13) && word.bytes().all(|byte| byte.is_ascii_digit()) {
                        value = Some(Value::Text(word.into()));
                    }
                }
                _ => {}
            }
            previous = byte;
            if let Some(value) = value.filter(|value| value.text().is_some() || !value.members().is_empty()) {
                members.push(Member { key: key.clone(), value });
            }
        }
        members
    }

    /// The text up to an unescaped `end`, which is passed. Only a template may go on over several lines.
    fn until(&mut self, end: u8) -> &'s str {
        let (bytes, start) = (self.source.as_bytes(), self.at);
        let line_end = if end == b'`' { end } else { b'\n' };
        while let Some(found) =
            bytes.get(self.at..).and_then(|rest| memchr::memchr3(end, b'\\', line_end, rest))
        {
            self.at += found + 1;
            if bytes[self.at - 1] != b'\\' {
                return &self.source[start..self.at - 1];
            }
            self.at += 1;
        }
        self.at = bytes.len();
        &self.source[start..]
    }

    /// Comments and regular expressions hold quotes that open no string.
    fn skip_comment_or_pattern(&mut self, previous: u8) {
        let rest = &self.source[self.at..];
        if rest.starts_with('/') {
            self.at += rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with('*') {
            self.at += rest.find("*/").map_or(rest.len(), |end| end + 2);
        } else if b"(,=:[!&|?;".contains(&previous) {
            self.until(b'/');
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// A string literal's text.
fn unescaped(mut literal: &str) -> Cow<'_, str> {
    if !has(literal, "\\") {
        return literal.into();
    }
    let mut text = String::with_capacity(literal.len());
    // The first half of a surrogate pair.
    let mut high = 0;
    while let Some(at) = position(literal, "\\") {
        text.push_str(&literal[..at]);
        let mut rest = literal[at + 1..].chars();
        let (letter, digits) = (rest.next(), rest.as_str());
        let (code, after) = match letter {
            Some('u') if digits.starts_with('{') => head_to(&digits[1..], '}'),
            Some('u') => digits.split_at_checked(4).unwrap_or(("", digits)),
            Some('x') => digits.split_at_checked(2).unwrap_or(("", digits)),
            _ => ("", digits),
        };
        match (u32::from_str_radix(code, 16), letter) {
            (Ok(unit @ 0xd800..0xdc00), _) => high = unit - 0xd800,
            (Ok(unit @ 0xdc00..0xe000), _) => {
                text.extend(char::from_u32(0x10000 + (high << 10) + unit - 0xdc00))
            }
            (Ok(unit), _) => text.extend(char::from_u32(unit)),
            (_, Some('n')) => text.push('\n'),
            (_, Some('t')) => text.push('\t'),
            (_, Some('r' | '\n') | None) => {}
            (_, Some(other)) => text.push(other),
        }
        literal = after;
    }
    (text + literal).into()
}

/// A code of at most six digits before `end`, and what follows `end`.
fn head_to(text: &str, end: char) -> (&str, &str) {
    text.char_indices()
        .take(7)
        .find(|(_, c)| *c == end)
        .map_or(("", text), |(at, _)| (&text[..at], &text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn strings(value: &Value, key: &str, out: &mut Vec<String>) {
        out.extend(value.text().map(|text| format!("{key}={text}")));
        value.members().iter().for_each(|member| strings(&member.value, &member.key, out));
    }

    #[test]
    fn strings_are_found_in_any_code() {
        for (source, want) in [
            (
                r#"// it's
"#
                .replace("\\n", "\n")
                    + r#"x.a = f('b\x0a' + "\u6e2f\ud83d\ude00"), t = 1749691800;"#,
                "a=b\n港😀 t=1749691800",
            ),
            (r#"s.replace(/['"]/g, c); d = {"k": [`v`]}"#.into(), "=v"),
            (r#"d = JSON.parse("{\"k\":\"&lt;p&gt;v&lt;/p&gt;\"}")"#.into(), "k=<p>v</p>"),
            ("%7B%22k%22%3A%22%E6%B8%AF%22%7D".into(), "k=港"),
        ] {
            let mut found = Vec::new();
            strings(&parse(&source), "", &mut found);
            assert_eq!(found.join(" "), want, "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_literal_reads_as_serde_json_wrote_it(text in "[a \"'\\\\\n\t/港😀\u{1}]{0,20}") {
            let json = serde_json::json!({"k": text}).to_string();
            let value = parse(&json);
            prop_assert_eq!(value.members()[0].value.members()[0].value.text(), Some(text.as_str()));
        }

        #[test]
        fn any_code_is_read(source in "([\"'`\\\\/*{}\\[\\]:=,+%\n港]|u|x|T3,|d8|00){0,30}") {
            let mut found = Vec::new();
            strings(&parse(&source), "", &mut found);
            strings(&parse_rows(&source), "", &mut found);
            prop_assert!(found.len() <= 2 * source.len());
        }
    }
}
