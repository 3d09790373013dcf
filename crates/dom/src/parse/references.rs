//! Character references and line ends, as the HTML tokenizer resolves them.

use std::borrow::Cow;

use html5ever::data::{C1_REPLACEMENTS, NAMED_ENTITIES};

/// The longest name that needs no semicolon, such as `middot`.
const LONGEST_BARE_NAME: usize = 6;

/// Where a string stands, which decides what in it is special.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Between tags, where `</>` vanishes and the tree builder judges NULs.
    Data,
    /// In `<title>` or `<textarea>`.
    Text,
    /// In a value, where `&copy=1` is not a reference.
    Attribute,
    /// In a script, style or comment, where there are no references.
    Raw,
}

/// Resolves HTML's character references in a text.
pub fn unescape(text: &str) -> Cow<'_, str> {
    unescape_in(text, Place::Text)
}

/// Resolves character references as in an attribute, where a URL's `&copy=1` stays as it is.
pub fn unescape_attribute(text: &str) -> Cow<'_, str> {
    unescape_in(text, Place::Attribute)
}

fn unescape_in(text: &str, place: Place) -> Cow<'_, str> {
    if memchr::memchr3(b'&', b'\r', 0, text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    decode(text, place, &mut out);
    Cow::Owned(out)
}

/// Appends what the source text stands for.
pub(super) fn decode(mut text: &str, place: Place, out: &mut String) {
    let [first, second] = match place {
        Place::Data => [b'&', b'<'],
        Place::Text | Place::Attribute => [b'&', 0],
        Place::Raw => [0, 0],
    };
    while let Some(at) = memchr::memchr3(first, second, b'\r', text.as_bytes()) {
        out.push_str(&text[..at]);
        let rest = &text[at + 1..];
        let used = match text.as_bytes()[at] {
            b'&' => reference(rest, place, out).unwrap_or_else(|| {
                out.push('&');
                0
            }),
            b'<' if rest.starts_with("/>") => 2,
            b'\r' if rest.starts_with('\n') => 0,
            byte => {
                out.push(match byte {
                    b'<' => '<',
                    b'\r' => '\n',
                    _ => char::REPLACEMENT_CHARACTER,
                });
                0
            }
        };
        text = &rest[used..];
    }
    out.push_str(text);
}

/// Appends the reference that follows an `&`, and returns its length.
fn reference(text: &str, place: Place, out: &mut String) -> Option<usize> {
    let (common, length) = match text.as_bytes() {
        [b'a', b'm', b'p', b';', ..] => ('&', 4),
        [b'q', b'u', b'o', b't', b';', ..] => ('"', 5),
        [b'n', b'b', b's', b'p', b';', ..] => ('\u{a0}', 5),
        [b'l', b't', b';', ..] => ('<', 3),
        [b'g', b't', b';', ..] => ('>', 3),
        [b'#', b'x' | b'X', ..] => numeric(text, 2, 16)?,
        [b'#', ..] => numeric(text, 1, 10)?,
        _ => return named(text, place, out),
    };
    out.push(common);
    Some(length)
}

fn numeric(text: &str, start: usize, radix: u32) -> Option<(char, usize)> {
    let digits = text.bytes().skip(start).map_while(|byte| char::from(byte).to_digit(radix));
    let (code, end) = digits.fold((0u32, start), |(code, end), digit| {
        (code.saturating_mul(radix).saturating_add(digit), end + 1)
    });
    let character = match code {
        0 => None,
        0x80..=0x9f => C1_REPLACEMENTS[code as usize - 0x80].or(char::from_u32(code)),
        _ => char::from_u32(code),
    };
    let length = end + usize::from(text[end..].starts_with(';'));
    (end > start).then_some((character.unwrap_or(char::REPLACEMENT_CHARACTER), length))
}

fn named(text: &str, place: Place, out: &mut String) -> Option<usize> {
    let bytes = text.as_bytes();
    let run = bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let closed = (bytes.get(run) == Some(&b';')).then_some(run + 1);
    let may_end =
        |&length: &usize| place != Place::Attribute || (length == run && bytes.get(run) != Some(&b'='));
    let bare = (2..=run.min(LONGEST_BARE_NAME)).rev().filter(may_end);
    closed.into_iter().chain(bare).find_map(|length| {
        // The table also holds every prefix of a name, with no character.
        let &(first, second) = NAMED_ENTITIES.get(&text[..length]).filter(|codes| codes.0 != 0)?;
        out.extend([first, second].into_iter().filter(|&code| code != 0).filter_map(char::from_u32));
        Some(length)
    })
}
