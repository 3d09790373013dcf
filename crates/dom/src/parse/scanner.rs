//! The tokenizer: finds tags and texts with memchr and hands them to html5ever's tree builder.

use std::ops::Range;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, BufferQueue, TagKind, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use memchr::memchr2;

use super::arena::{Arena, Tree};
use super::attributes::{self, CLASSES, ENDS_TAG_NAME, FOLDED, Shown, fold_name};
use super::raw;
use super::references::Place;
use super::shortcut::Shortcut;
use super::sink::{Handle, Sink, Text, Token};
use crate::record::{Content, Span};
use crate::{Error, Kind, Limits, Tag};

/// The builder compares a formatting tag with each open one, which costs it this many plain steps.
const FORMATTING_STEPS: usize = 16;

type Builder<'s> = TreeBuilder<Handle, Sink<'s>>;

/// `literal` shows the builder each text itself instead of a stand-in, which is slower.
pub(super) fn parse(
    source: &str,
    limits: Limits,
    parse_noscript: bool,
    literal: bool,
) -> Result<Tree, Error> {
    let has_nul = memchr::memchr(0, source.as_bytes()).is_some();
    let options = TreeBuilderOpts { scripting_enabled: !parse_noscript, ..TreeBuilderOpts::default() };
    let mut scanner = Scanner {
        source,
        at: if source.starts_with('\u{feff}') { 3 } else { 0 },
        has_nul,
        seen_template: false,
        restart: false,
        pre_ends: None,
        shown: Shown::default(),
        shortcut: Shortcut::default(),
        stand_ins: ["x", " ", " x"].map(StrTendril::from_slice),
        builder: TreeBuilder::new(Sink::new(Arena::new(source, limits), literal || has_nul), options),
    };
    while scanner.at < source.len() {
        scanner.text();
        scanner.markup();
        scanner.builder.sink.arena.borrow_mut().check()?;
        if scanner.restart {
            return parse(source, limits, parse_noscript, true);
        }
    }
    let _ = scanner.send(tokenizer::EOFToken);
    scanner.builder.end();
    let mut arena = scanner.builder.sink.arena.into_inner();
    arena.check()?;
    Ok(arena.finish())
}

struct Scanner<'s> {
    source: &'s str,
    at: usize,
    has_nul: bool,
    seen_template: bool,
    /// Stand-ins have turned out not to do for this page.
    restart: bool,
    /// Where the last `<pre>` tag ends, as a line end right after it does not count.
    pre_ends: Option<usize>,
    shown: Shown,
    shortcut: Shortcut,
    stand_ins: [StrTendril; 3],
    builder: Builder<'s>,
}

impl Scanner<'_> {
    #[inline]
    fn send(&self, token: tokenizer::Token) -> TokenSinkResult<Handle> {
        self.builder.process_token(token, 1)
    }

    /// Reads up to the next `<` that opens markup.
    #[inline]
    fn text(&mut self) {
        let bytes = self.source.as_bytes();
        let start = self.at;
        let (mut at, mut plain) = (start, true);
        let end = loop {
            match bytes[at..] {
                [] => break at,
                [b'<', b'/', b'>', ..] | [b'<', b'/'] => plain = false,
                [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!' | b'?', ..] => break at,
                [b'&' | b'\r', ..] => plain = false,
                _ => {}
            }
            let rest = &bytes[at + 1..];
            let next =
                if plain { raw::find_near([b'<', b'&', b'\r'], rest) } else { memchr::memchr(b'<', rest) };
            at += 1 + next.unwrap_or(rest.len());
        };
        self.at = end;
        if end > start {
            let data = match plain {
                true => Span::new(start, end),
                false => self.builder.sink.arena.borrow_mut().decode(self.source, start..end, Place::Data),
            };
            self.send_text(data, Span::new(start, end));
        }
    }

    #[inline]
    fn send_text(&mut self, data: Span, source: Span) {
        match self
            .shortcut
            .place_for_text()
            .filter(|_| data.start < data.end && !self.builder.sink.literal.get())
        {
            Some(parent) => {
                let arena = &mut *self.builder.sink.arena.borrow_mut();
                let text = arena.create(Content::new(Kind::Text, data, source));
                arena.append(parent, text);
            }
            None => self.show_text(data, source),
        }
    }

    #[inline(never)]
    fn show_text(&mut self, mut data: Span, source: Span) {
        let sink = &self.builder.sink;
        let arena = sink.arena.borrow();
        if sink.literal.get() {
            let text = arena.strings.get(data).to_owned();
            drop(arena);
            return self.send_literal(&text, source);
        }
        if self.pre_ends == Some(source.start as usize) && arena.strings.bytes(data).starts_with(b"\n") {
            data.start += 1;
        }
        let text = arena.strings.bytes(data);
        let lead = text.len() - text.trim_ascii_start().len();
        let stand_in = match lead {
            _ if text.is_empty() => return,
            0 => 0,
            _ if lead == text.len() => 1,
            _ => 2,
        };
        drop(arena);
        sink.text.set(Text { data, source, lead: lead as u32 });
        sink.placed.set(false);
        let _ = self.send(tokenizer::CharacterTokens(self.stand_ins[stand_in].clone()));
        self.shortcut.after_text(self.current(), stand_in != 1);
    }

    /// For the pages where a stand-in would not do: those with NULs, and those where the builder keeps
    /// the white space between words and drops the words.
    #[cold]
    fn send_literal(&self, text: &str, source: Span) {
        self.builder.sink.text.set(Text { source, ..Text::default() });
        for (index, piece) in text.split('\0').enumerate() {
            if index > 0 {
                let _ = self.send(tokenizer::NullCharacterToken);
            }
            let _ = self.send(tokenizer::CharacterTokens(StrTendril::from_slice(piece)));
            let arena = &mut *self.builder.sink.arena.borrow_mut();
            if let Err(refusal) = arena.check() {
                arena.refusal = Some(refusal);
                return;
            }
        }
    }

    /// Reads the tag, comment or declaration at which `text` stopped.
    #[inline]
    fn markup(&mut self) {
        let bytes = self.source.as_bytes();
        let at = self.at;
        let (text, end) = match &bytes[at..] {
            [_, b'a'..=b'z' | b'A'..=b'Z', ..] => return self.tag(TagKind::StartTag, at + 1),
            [_, b'/', b'a'..=b'z' | b'A'..=b'Z', ..] => return self.tag(TagKind::EndTag, at + 2),
            [_, b'!', b'-', b'-', ..] => raw::comment(bytes, at + 4),
            [_, b'!', rest @ ..]
                if rest.get(..7).is_some_and(|word| word.eq_ignore_ascii_case(b"doctype")) =>
            {
                return self.declaration(raw::until(bytes, at, b">").1);
            }
            [_, b'!', rest @ ..] if rest.starts_with(b"[CDATA[") && self.in_foreign_content() => {
                let (text, end) = raw::until(bytes, at + 9, b"]]>");
                let text = self.source[text].replace("\r\n", "\n").replace('\r', "\n");
                let data = self.builder.sink.arena.borrow_mut().keep(&text);
                self.at = end;
                return self.show_text(data, Span::new(at, end));
            }
            [_, b'?', ..] => raw::until(bytes, at + 1, b">"),
            [] => return,
            _ => raw::until(bytes, at + 2, b">"),
        };
        let data = self.raw(text, Place::Raw);
        self.builder.sink.token.set(Token { tag: Tag::Other, data, source: Span::new(at, end) });
        self.at = end;
        let _ = self.send(tokenizer::CommentToken(StrTendril::new()));
    }

    /// The id and tag of the builder's current node, unless that is foreign. The builder keeps its stack to
    /// itself, but has to ask the sink for that node's name to tell.
    #[inline]
    fn current(&self) -> Option<(u32, Tag)> {
        (!self.in_foreign_content()).then(|| self.builder.sink.last_named())
    }

    #[inline]
    fn in_foreign_content(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    /// Leaves a doctype, which is rare and intricate, to html5ever's own tokenizer.
    #[cold]
    fn declaration(&mut self, end: usize) {
        struct DoctypeOnly<'b, 's>(&'b Builder<'s>);

        impl TokenSink for DoctypeOnly<'_, '_> {
            type Handle = Handle;

            fn process_token(&self, token: tokenizer::Token, line: u64) -> TokenSinkResult<Handle> {
                match token {
                    tokenizer::DoctypeToken(_) => self.0.process_token(token, line),
                    _ => TokenSinkResult::Continue,
                }
            }
        }

        let sink = &self.builder.sink;
        // The builder ignores a doctype inside a table without placing the text that it holds back, so
        // two texts would wait at once.
        self.restart = !sink.placed.get() && !sink.literal.get() && sink.arena.borrow().depth > 1;
        sink.token.set(Token { tag: Tag::Other, data: Span::default(), source: Span::new(self.at, end) });
        let input = BufferQueue::default();
        input.push_back(StrTendril::from_slice(&self.source[self.at..end]));
        let stock = Tokenizer::new(DoctypeOnly(&self.builder), Default::default());
        let _ = stock.feed(&input);
        stock.end();
        self.at = end;
    }

    #[inline]
    fn tag(&mut self, kind: TagKind, start: usize) {
        let bytes = self.source.as_bytes();
        let (mut at, mut key) = (start, 0u64);
        // A tag that the source ends in is dropped.
        let opens = std::mem::replace(&mut self.at, bytes.len());
        loop {
            let Some(&byte) = bytes.get(at) else { return };
            let class = CLASSES[usize::from(byte)];
            if class & ENDS_TAG_NAME != 0 {
                break;
            }
            key = key << 8 | u64::from(byte | ((class & FOLDED) << 1));
            at += 1;
        }
        let tag = Tag::from_packed(key, &bytes[start..at]);
        let name = match tag {
            Tag::Other if bytes[start..at].iter().all(|&byte| CLASSES[usize::from(byte)] & FOLDED == 0) => {
                self.source[start..at].into()
            }
            Tag::Other => fold_name(&self.source[start..at]).collect::<String>().into(),
            known => known.atom().clone(),
        };
        let mut token = tag_token(kind, name);
        let (mut end, mut data) = (at + 1, Span::default());
        let sink = &self.builder.sink;
        {
            let arena = &mut *sink.arena.borrow_mut();
            arena.steps += arena.depth * if tag.is_formatting() { FORMATTING_STEPS } else { 1 };
            if bytes[at] != b'>' {
                let first = arena.attributes.len();
                let Some(closed) = attributes::scan(self.source, at, self.has_nul, arena) else { return };
                (end, token.self_closing) = closed;
                if kind == TagKind::StartTag {
                    data = Span::new(first, arena.attributes.len());
                    token.attrs = self.shown.of(
                        tag,
                        self.builder.adjusted_current_node_present_but_not_in_html_namespace(),
                        data,
                        arena,
                    );
                    token.had_duplicate_attributes = !tag.is_formatting();
                }
            }
        }
        sink.token.set(Token { tag, data, source: Span::new(opens, end) });
        self.at = end;
        let result = self.send(tokenizer::TagToken(token));
        let current = self.current();
        match kind {
            TagKind::StartTag => self.shortcut.after_start(tag, current, sink.arena.borrow().newest()),
            TagKind::EndTag => self.shortcut.after_end(tag, current),
        }
        match result {
            TokenSinkResult::RawData(RawKind::Rcdata) => {
                self.raw_text(tag, raw::text_end(&bytes[end..], &bytes[start..at]), Place::Text)
            }
            TokenSinkResult::RawData(RawKind::Rawtext) => {
                self.raw_text(tag, raw::text_end(&bytes[end..], &bytes[start..at]), Place::Raw)
            }
            TokenSinkResult::RawData(_) => self.raw_text(tag, raw::script_end(&bytes[end..]), Place::Raw),
            TokenSinkResult::Plaintext => {
                self.at = bytes.len();
                self.show_text(self.raw(end..bytes.len(), Place::Raw), Span::new(end, bytes.len()));
            }
            _ if kind == TagKind::EndTag => {}
            _ => match tag {
                Tag::Pre | Tag::Listing => self.pre_ends = Some(end),
                Tag::Template => self.seen_template = true,
                Tag::Frameset => sink.literal.set(true),
                Tag::Col if self.seen_template => sink.literal.set(true),
                _ => {}
            },
        }
    }

    /// Gives the element just opened its text, which the builder has no say in.
    fn raw_text(&mut self, tag: Tag, length: usize, place: Place) {
        let (start, end) = (self.at, self.at + length);
        let mut data = self.raw(start..end, place);
        let arena = &mut *self.builder.sink.arena.borrow_mut();
        if tag == Tag::Textarea && arena.strings.bytes(data).starts_with(b"\n") {
            data.start += 1;
        }
        if data.start < data.end {
            let (element, _) = arena.newest();
            let text = arena.create(Content::new(Kind::Text, data, Span::new(start, end)));
            arena.append(element, text);
        }
        self.at = end;
    }

    fn raw(&self, range: Range<usize>, place: Place) -> Span {
        let special = if place == Place::Raw { b'\r' } else { b'&' };
        if self.has_nul || memchr2(special, b'\r', &self.source.as_bytes()[range.clone()]).is_some() {
            self.builder.sink.arena.borrow_mut().decode(self.source, range, place)
        } else {
            Span::new(range.start, range.end)
        }
    }
}

#[inline]
fn tag_token(kind: TagKind, name: html5ever::LocalName) -> tokenizer::Tag {
    tokenizer::Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false }
}
