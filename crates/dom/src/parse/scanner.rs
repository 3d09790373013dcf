//! The tokenizer: finds tags, texts and comments, and hands them to tree construction.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use memchr::{memchr, memchr2};

use super::arena::{Arena, Tree};
use super::attributes::{self, TagEnd};
use super::builder::{TagToken, Token};
use super::construction::Construction;
use super::raw;
use super::references::Place;
use super::search::{EndOfTagName, NotWhiteSpace, find, word_at};
use super::shortcut::Contents;
use crate::record::{Content, Span};
use crate::{Error, Kind, Limits, Tag};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn parse(source: &str, limits: Limits, parse_noscript: bool) -> Result<Tree, Error> {
    let rest = &source.as_bytes()[memchr2(0, b'\r', source.as_bytes()).unwrap_or(source.len())..];
    let has_nul = memchr(0, rest).is_some();
    // Only the builder knows what becomes of a NUL.
    let mut literal = has_nul;
    loop {
        let tree = Construction::new(Arena::new(source, limits), parse_noscript, literal);
        let mut scanner = Scanner { source, has_nul, is_clean: rest.is_empty(), tree };
        dispatch!(Level::new(), simd => scanner.run(simd))?;
        if !scanner.tree.must_restart() {
            return scanner.tree.finish();
        }
        literal = true;
    }
}

/// Each method that reads takes the offset to start at, and returns the offset after what it read.
struct Scanner<'s> {
    source: &'s str,
    has_nul: bool,
    /// The source has neither NULs nor carriage returns.
    is_clean: bool,
    tree: Construction<'s>,
}

/// Whether a tag, comment or declaration starts here.
#[inline(always)]
fn opens_markup(bytes: &[u8]) -> bool {
    match bytes {
        [b'<', b'/', next, ..] => *next != b'>',
        [b'<', next, ..] => next.is_ascii_alphabetic() || matches!(next, b'!' | b'?'),
        _ => false,
    }
}

impl Scanner<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) -> Result<(), Error> {
        let bytes = self.source.as_bytes();
        let mut at = if self.source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        while at < bytes.len() {
            if bytes[at] != b'<' {
                at = self.text(simd, bytes, at);
            }
            if bytes.get(at + 1) == Some(&b'/')
                && let Some(length) = self.tree.expected_end_tag(word_at(bytes, at + 1))
            {
                at += length;
                continue;
            }
            at = match bytes[at..] {
                [_, letter, ..] if letter.is_ascii_alphabetic() => self.start_tag(simd, bytes, at),
                [_, b'/', letter, ..] if letter.is_ascii_alphabetic() => self.end_tag(simd, bytes, at),
                _ => self.other_markup(at),
            };
            self.tree.arena().check()?;
            if self.tree.must_restart() {
                break;
            }
        }
        Ok(())
    }

    /// Reads up to the next `<` that opens markup.
    #[inline(always)]
    fn text<S: Simd>(&mut self, simd: S, bytes: &[u8], start: usize) -> usize {
        // A line end in two bytes needs no copy if it opens the text.
        let first = start + usize::from(bytes[start..].starts_with(b"\r\n"));
        let end = find(simd, [b'<', b'&', b'\r'], bytes, first);
        if !opens_markup(&bytes[end..]) {
            return self.escaped_text(start, end);
        }
        let is_blank = find(simd, NotWhiteSpace, bytes, first) == end;
        self.tree.text(Content {
            is_blank,
            ..Content::new(Kind::Text, Span::new(first, end), Span::new(start, end))
        });
        end
    }

    /// As `text`, for one that needs decoding from `end` on.
    #[inline(never)]
    fn escaped_text(&mut self, start: usize, mut end: usize) -> usize {
        let bytes = self.source.as_bytes();
        while end < bytes.len() && !opens_markup(&bytes[end..]) {
            end = memchr(b'<', &bytes[end + 1..]).map_or(bytes.len(), |offset| end + 1 + offset);
        }
        let data = self.tree.arena().decode(start..end, Place::Data);
        if data.start < data.end {
            let text = self.tree.arena().text(data, Span::new(start, end));
            self.tree.text(text);
        }
        end
    }

    #[inline(always)]
    fn start_tag<S: Simd>(&mut self, simd: S, bytes: &[u8], at: usize) -> usize {
        let Some(token) = self.tag(simd, bytes, at, at + 1) else { return bytes.len() };
        match self.tree.start_tag(token) {
            Contents::Markup | Contents::Void => token.source.end as usize,
            contents => self.raw_text(token, contents),
        }
    }

    #[inline(always)]
    fn end_tag<S: Simd>(&mut self, simd: S, bytes: &[u8], at: usize) -> usize {
        let Some(token) = self.tag(simd, bytes, at, at + 2) else { return bytes.len() };
        self.tree.end_tag(token);
        token.source.end as usize
    }

    /// Reads the tag at `start`, whose name is at `name`. One that the source ends in is dropped.
    #[inline(always)]
    fn tag<S: Simd>(&mut self, simd: S, bytes: &[u8], start: usize, name: usize) -> Option<TagToken> {
        let at = find(simd, EndOfTagName, bytes, name);
        let tag = Tag::from_word(word_at(bytes, name), &bytes[name..at]);
        let (mut end, mut attributes) = (TagEnd { offset: at + 1, self_closing: false }, Span::default());
        if *bytes.get(at)? != b'>' {
            let arena = self.tree.arena();
            let first = arena.attributes.len();
            end = attributes::scan(simd, bytes, at, self.has_nul, arena)?;
            attributes = Span::new(first, arena.attributes.len());
        }
        let source = Span::new(start, end.offset);
        Some(TagToken { tag, name: Span::new(name, at), attributes, source, self_closing: end.self_closing })
    }

    /// Reads what starts with `<` and is no tag: a comment, a declaration or text.
    #[inline(never)]
    fn other_markup(&mut self, at: usize) -> usize {
        let bytes = self.source.as_bytes();
        let (text, end) = match &bytes[at..] {
            rest if !opens_markup(rest) => return self.escaped_text(at, at),
            [_, b'!', b'-', b'-', ..] => raw::comment(bytes, at + 4),
            [_, b'!', rest @ ..]
                if rest.get(..7).is_some_and(|word| word.eq_ignore_ascii_case(b"doctype")) =>
            {
                let (_, end) = raw::until(bytes, at, b">");
                self.tree.show(Token::Doctype(Span::new(at, end)));
                return end;
            }
            [_, b'!', rest @ ..] if rest.starts_with(b"[CDATA[") && self.tree.is_in_foreign_content() => {
                let (text, end) = raw::until(bytes, at + 9, b"]]>");
                let text = self.source[text].replace("\r\n", "\n").replace('\r', "\n");
                let data = self.tree.arena().keep(&text);
                let text = self.tree.arena().text(data, Span::new(at, end));
                self.tree.show(Token::Text(text));
                return end;
            }
            [_, b'?', ..] => raw::until(bytes, at + 1, b">"),
            _ => raw::until(bytes, at + 2, b">"),
        };
        let data = self.raw(text, Place::Raw);
        self.tree.comment(Content::new(Kind::Comment, data, Span::new(at, end)));
        end
    }

    /// Reads the text of the element that `token` has just opened, in which there are no tags.
    #[inline(never)]
    fn raw_text(&mut self, token: TagToken, contents: Contents) -> usize {
        let start = token.source.end as usize;
        let (rest, name) = (&self.source.as_bytes()[start..], &self.source.as_bytes()[token.name.range()]);
        let (length, place) = match contents {
            Contents::Script => (raw::script_end(rest), Place::Raw),
            Contents::EscapableText => (raw::text_end(rest, name), Place::Text),
            Contents::Plaintext => (rest.len(), Place::Raw),
            _ => (raw::text_end(rest, name), Place::Raw),
        };
        let mut data = self.raw(start..start + length, place);
        let arena = self.tree.arena();
        if token.tag == Tag::Textarea && arena.strings.bytes(data).starts_with(b"\n") {
            data.start += 1;
        }
        let text = arena.text(data, Span::new(start, start + length));
        if contents == Contents::Plaintext {
            self.tree.show(Token::Text(text));
        } else if data.start < data.end {
            arena.add(text);
        }
        start + length
    }

    fn raw(&mut self, range: Range<usize>, place: Place) -> Span {
        let bytes = &self.source.as_bytes()[range.clone()];
        let is_plain = match place {
            Place::Raw => self.is_clean || memchr2(0, b'\r', bytes).is_none(),
            _ => memchr::memchr3(0, b'\r', b'&', bytes).is_none(),
        };
        if is_plain { Span::new(range.start, range.end) } else { self.tree.arena().decode(range, place) }
    }
}
