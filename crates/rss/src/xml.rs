//! A scanner for XML as publishers really write it.
//!
//! It finds tags and hands out an element's content as raw text, so a stray `<` or `&` in one field cannot
//! upset the next. It reads no DTD, so no entity is ever declared, expanded or fetched.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr2, memmem};
use webmine_dom::unescape_attribute;

const CDATA: &str = "<![CDATA[";
/// How many times a text may be read again on account of unclosed markup.
const MAX_RESCANS: usize = 16;
static CDATA_START: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(CDATA));
static CDATA_END: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("]]>"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Open,
    Close,
    Empty,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// With its prefix.
    name: &'a str,
    pub(crate) prefix: &'a str,
    pub(crate) local: &'a str,
    attributes: &'a str,
    pub(crate) shape: Shape,
}

impl<'a> Tag<'a> {
    pub(crate) fn is(&self, local: &str) -> bool {
        self.local.eq_ignore_ascii_case(local)
    }

    /// The local name in lower case, for matching.
    pub(crate) fn key(&self) -> Cow<'a, str> {
        let has_capitals = self.local.bytes().any(|b| b.is_ascii_uppercase());
        if has_capitals { self.local.to_ascii_lowercase().into() } else { self.local.into() }
    }

    /// An attribute's value, unless it is blank.
    pub(crate) fn attribute(&self, wanted: &str) -> Option<Cow<'a, str>> {
        let mut rest = self.attributes;
        if rest.len() <= wanted.len() {
            return None;
        }
        loop {
            let (name, after) = rest.split_once('=')?;
            let after = after.trim_start();
            let (value, after) = match after.chars().next()? {
                quote @ ('"' | '\'') => after[1..].split_once(quote).unwrap_or((&after[1..], "")),
                _ => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            if name.split_ascii_whitespace().next_back().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
            {
                return Some(unescape_attribute(value.trim())).filter(|value| !value.is_empty());
            }
            rest = after;
        }
    }
}

pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Local names of the elements that hold entries. An unclosed field never reaches past their tags.
    pub(crate) boundaries: &'static [&'static str],
    /// How many more bytes may be read twice on account of unclosed markup, which keeps time linear.
    rescan_budget: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0, boundaries: &[], rescan_budget: text.len() * MAX_RESCANS }
    }

    /// The content of the element that `tag` has just opened. If it is never closed, the text up to the
    /// next tag.
    pub(crate) fn content(&mut self, tag: &Tag<'a>) -> &'a str {
        if tag.shape != Shape::Open {
            return "";
        }
        let start = self.at;
        let mut first_tag = None;
        let mut end = self.text.len();
        while let Some((at, next)) = self.tag_within(tag.name) {
            if next.shape == Shape::Close && next.name.eq_ignore_ascii_case(tag.name) {
                return &self.text[start..at];
            }
            first_tag.get_or_insert(at);
            if self.boundaries.iter().any(|name| next.is(name))
                && (next.prefix.is_empty() || next.prefix == tag.prefix)
            {
                end = at;
                break;
            }
        }
        let content_end = first_tag.unwrap_or(end);
        // The tags inside are the next elements, so the scanner goes back to them.
        self.at = if self.spend_on_rescan(end - content_end) { content_end } else { end };
        &self.text[start..content_end]
    }

    /// Returns whether the budget allows reading this many bytes again.
    fn spend_on_rescan(&mut self, bytes: usize) -> bool {
        self.rescan_budget = self.rescan_budget.saturating_sub(bytes);
        self.rescan_budget > 0
    }

    /// The next tag and where it starts, inside the element called `within`.
    fn tag_within(&mut self, within: &str) -> Option<(usize, Tag<'a>)> {
        let bytes = self.text.as_bytes();
        loop {
            let start = self.at + memchr(b'<', &bytes[self.at..])?;
            self.at = start + 1;
            match &bytes[self.at..] {
                [b'!', b'[', ..] if bytes[start..].starts_with(CDATA.as_bytes()) => self.skip_cdata(within),
                [b'!', b'-', b'-', ..] if self.rescan_budget > 0 => self.skip_comment(within),
                _ => {
                    if let Some(tag) = self.tag() {
                        return Some((start, tag));
                    }
                }
            }
        }
    }

    /// Moves past a comment. One that a cut summary left open must not hide the entries after it, so it is taken as
    /// text.
    fn skip_comment(&mut self, within: &str) {
        let rest = &self.text.as_bytes()[self.at + "!--".len()..];
        let end = memmem::find(rest, b"-->");
        let comment = &rest[..end.unwrap_or(rest.len())];
        if end.is_some() && find_close(comment, within).is_none() {
            self.at += "!--".len() + comment.len() + "-->".len();
        } else {
            self.spend_on_rescan(comment.len());
        }
    }

    /// Moves past a CDATA section. One that was left open ends with its element.
    fn skip_cdata(&mut self, within: &str) {
        let rest = &self.text.as_bytes()[self.at..];
        let end = CDATA_END.find(rest);
        let section = &rest[..end.unwrap_or(rest.len())];
        // It was left open if it never ends, or if another starts before that.
        let open_part = match CDATA_START.find(section) {
            Some(next_start) => &section[..next_start],
            None if end.is_none() => section,
            None => &[],
        };
        self.at += match find_close(open_part, within) {
            Some(close) if self.spend_on_rescan(section.len()) => close,
            _ => section.len(),
        };
    }

    /// Reads the tag whose `<` was just passed, if it is one.
    fn tag(&mut self) -> Option<Tag<'a>> {
        let rest = &self.text[self.at..];
        let closing = rest.starts_with('/');
        let rest = &rest[usize::from(closing)..];
        let bytes = rest.as_bytes();
        if !bytes.first().is_some_and(|&b| b.is_ascii_alphabetic() || b == b'_') {
            return None;
        }
        let length = bytes.iter().position(|b| matches!(b, 0..=b' ' | b'/' | b'<' | b'>'))?;
        let end = length + tag_end(&bytes[length..])?;
        self.at += usize::from(closing) + end + 1;
        let (name, attributes) = (&rest[..length], &rest[length..end]);
        let (prefix, local) = match name.bytes().position(|b| b == b':') {
            Some(colon) => (&name[..colon], &name[colon + 1..]),
            None => ("", name),
        };
        let (shape, attributes) = match attributes.strip_suffix('/') {
            _ if closing => (Shape::Close, ""),
            Some(attributes) => (Shape::Empty, attributes),
            None => (Shape::Open, attributes),
        };
        Some(Tag { name, prefix, local, attributes, shape })
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Tag<'a>;

    fn next(&mut self) -> Option<Tag<'a>> {
        self.tag_within("").map(|(_, tag)| tag)
    }
}

/// The `>` that ends a tag. One inside a quoted value does not, unless the quote is never closed.
fn tag_end(bytes: &[u8]) -> Option<usize> {
    if bytes.first() == Some(&b'>') {
        return Some(0);
    }
    let first = memchr2(b'<', b'>', bytes).filter(|&at| bytes[at] == b'>')?;
    let mut quote = None;
    for (at, &byte) in bytes.iter().enumerate() {
        match (byte, quote) {
            (b'>', None) => return Some(at),
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'<', _) => break,
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    Some(first)
}

fn find_close(bytes: &[u8], name: &str) -> Option<usize> {
    let closes = |&at: &usize| {
        bytes[at + 2..].strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b">"))
    };
    memmem::find_iter(bytes, b"</").find(closes)
}

/// Raw content as text: references resolved, CDATA unwrapped, trimmed. Child elements stay as markup.
pub(crate) fn text(raw: &str) -> Cow<'_, str> {
    let mut rest = raw.trim_ascii();
    if memchr::memchr3(b'<', b'&', b'\r', rest.as_bytes()).is_none() {
        return rest.trim().into();
    }
    let mut out = Cow::Borrowed("");
    while let Some(start) = CDATA_START.find(rest.as_bytes()) {
        out += unescape_attribute(&rest[..start]);
        rest = &rest[start + CDATA.len()..];
        let end = CDATA_END.find(rest.as_bytes()).unwrap_or(rest.len());
        out += &rest[..end];
        rest = rest.get(end + "]]>".len()..).unwrap_or("");
    }
    out += unescape_attribute(rest);
    // Some generators escape their own CDATA markers.
    if let Some(inner) = out.trim().strip_prefix(CDATA).and_then(|inner| inner.strip_suffix("]]>")) {
        return inner.trim().to_owned().into();
    }
    match out {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) if text.trim().len() < text.len() => text.trim().to_owned().into(),
        owned => owned,
    }
}

/// The text of the first element called `local` in raw content.
pub(crate) fn child<'a>(raw: &'a str, local: &str) -> Option<Cow<'a, str>> {
    let mut scanner = Scanner::new(raw);
    let tag = scanner.find(|tag| tag.shape == Shape::Open && tag.is(local))?;
    Some(text(scanner.content(&tag))).filter(|text| !text.is_empty())
}

/// `text` fit for an element or a quoted attribute. What XML cannot hold is left out.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'.. => out.push(c),
            _ => {}
        }
    }
    out
}
