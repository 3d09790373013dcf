//! Where text that holds no tags ends: scripts, styles, titles and comments.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2};

/// Whether `bytes` starts with a tag's name, in any letter case, and the name ends there.
fn starts_with_name(bytes: &[u8], name: &[u8]) -> bool {
    bytes.get(name.len()).is_some_and(|&next| next.is_ascii_whitespace() || next == b'/' || next == b'>')
        && bytes[..name.len()].eq_ignore_ascii_case(name)
}

/// The offset of the end tag with this name, or the length.
pub(super) fn text_end(bytes: &[u8], name: &[u8]) -> usize {
    memchr_iter(b'<', bytes)
        .find(|&at| bytes.get(at + 1) == Some(&b'/') && starts_with_name(&bytes[at + 2..], name))
        .unwrap_or(bytes.len())
}

/// The offset of the tag that ends a script, or the length. Inside `<!--`, a `<script>` that the script
/// writes has an end tag of its own.
pub(super) fn script_end(bytes: &[u8]) -> usize {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Plain,
        Escaped,
        Nested,
    }
    let (mut state, mut from) = (State::Plain, 0);
    loop {
        let rest = &bytes[from..];
        let found = if state == State::Plain { memchr(b'<', rest) } else { memchr2(b'<', b'>', rest) };
        let Some(at) = found.map(|offset| from + offset) else { return bytes.len() };
        state = match (state, &bytes[at..]) {
            (_, [b'>', ..]) if bytes[..at].ends_with(b"--") => State::Plain,
            (State::Plain, [b'<', b'!', b'-', b'-', ..]) => State::Escaped,
            (State::Escaped, [b'<', name @ ..]) if starts_with_name(name, b"script") => State::Nested,
            (State::Nested, [b'<', b'/', name @ ..]) if starts_with_name(name, b"script") => State::Escaped,
            (_, [b'<', b'/', name @ ..]) if starts_with_name(name, b"script") => return at,
            _ => state,
        };
        from = at + 1;
    }
}

/// The text of the comment whose `<!--` ends at `start`, and the offset after the comment.
pub(super) fn comment(bytes: &[u8], start: usize) -> (Range<usize>, usize) {
    let rest = &bytes[start..];
    for at in memchr_iter(b'>', rest) {
        if let Some(text) = match &rest[..at] {
            [] | [b'-'] => Some(&[][..]),
            [text @ .., b'-', b'-'] | [text @ .., b'-', b'-', b'!'] => Some(text),
            _ => None,
        } {
            return (start..start + text.len(), start + at + 1);
        }
    }
    let text =
        [&b"--!"[..], b"--", b"-"].iter().find_map(|closing| rest.strip_suffix(*closing)).unwrap_or(rest);
    (start..start + text.len(), bytes.len())
}

/// The text from `start` up to `closing`, and the offset after that.
pub(super) fn until(bytes: &[u8], start: usize, closing: &[u8]) -> (Range<usize>, usize) {
    match memchr::memmem::find(&bytes[start..], closing) {
        Some(at) => (start..start + at, start + at + closing.len()),
        None => (start..bytes.len(), bytes.len()),
    }
}
