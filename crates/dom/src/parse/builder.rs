//! html5ever's tree builder, which is shown only what tree construction depends on.

use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, BufferQueue, TagKind, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts};

use super::arena::Arena;
use super::attributes::Shown;
use super::shortcut::{Contents, Context, Element};
use super::sink::{Handle, Sink, Text, Withheld};
use crate::Tag;
use crate::record::{Content, Span};

/// A start or end tag.
#[derive(Clone, Copy)]
pub(super) struct TagToken {
    pub tag: Tag,
    /// The name as the source spells it.
    pub name: Span,
    pub attributes: Span,
    pub source: Span,
    pub self_closing: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Text(Content),
    Comment(Content),
    Doctype(Span),
    StartTag(TagToken),
    EndTag(TagToken),
    End,
}

pub(super) struct Builder<'s> {
    stock: TreeBuilder<Handle, Sink<'s>>,
    attributes: Shown,
    traced: Traced,
    /// Stand-ins for texts, or the shortcut, have turned out not to do for this page.
    pub must_restart: bool,
    seen_template: bool,
    /// After `</body>`, comments go elsewhere until a tag or a word takes the builder back.
    body_ended: bool,
    /// Where the last `<pre>` tag ends, as a line end right after it does not count.
    pre_ends: Option<u32>,
}

/// The elements that the builder holds, in the order in which it names them: the root, the open ones, the others.
#[derive(Default)]
struct Traced(RefCell<Vec<Element>>);

impl Tracer for Traced {
    type Handle = Handle;

    fn trace_handle(&self, handle: &Handle) {
        self.0.borrow_mut().push(handle.element);
    }
}

impl<'s> Builder<'s> {
    /// A `literal` builder allows no shortcut, and is shown each text itself instead of a stand-in.
    pub fn new(arena: Arena<'s>, parse_noscript: bool, literal: bool) -> Self {
        let options = TreeBuilderOpts { scripting_enabled: !parse_noscript, ..TreeBuilderOpts::default() };
        Self {
            stock: TreeBuilder::new(Sink::new(arena, literal), options),
            attributes: Shown::default(),
            traced: Traced::default(),
            must_restart: false,
            seen_template: false,
            body_ended: false,
            pre_ends: None,
        }
    }

    #[inline(always)]
    pub fn arena(&mut self) -> &mut Arena<'s> {
        self.stock.sink.arena.get_mut()
    }

    pub fn into_arena(self) -> Arena<'s> {
        self.stock.sink.arena.into_inner()
    }

    fn send(&self, token: tokenizer::Token) -> TokenSinkResult<Handle> {
        self.stock.process_token(token, 1)
    }

    fn is_in_foreign_content(&self) -> bool {
        self.stock.adjusted_current_node_present_but_not_in_html_namespace()
    }

    /// Has the builder open an element that is in the tree already.
    pub fn catch_up(&mut self, id: u32) {
        let Content { tag, name, data, source, .. } = *self.arena().content(id);
        self.stock.sink.known = Some(id);
        let _ = self
            .tag(TagKind::StartTag, TagToken { tag, name, attributes: data, source, self_closing: false });
        self.stock.sink.known = None;
    }

    /// Has the builder place a token. Returns what follows it.
    pub fn show(&mut self, token: Token) -> Contents {
        match token {
            Token::StartTag(token) => return self.start_tag(token),
            Token::EndTag(token) => {
                let _ = self.tag(TagKind::EndTag, TagToken { attributes: Span::default(), ..token });
                self.body_ended |= matches!(token.tag, Tag::Body | Tag::Html);
            }
            Token::Text(text) if self.stock.sink.literal => self.literal_text(text),
            Token::Text(text) => self.text(text),
            Token::Comment(Content { data, source, .. }) => {
                self.stock.sink.token = Withheld { data, source };
                let _ = self.send(tokenizer::CommentToken(StrTendril::new()));
            }
            Token::Doctype(source) => self.doctype(source),
            Token::End => drop(self.send(tokenizer::EOFToken)),
        }
        Contents::Markup
    }

    /// Moves the arena's cursor to the builder's current node, and returns the context there after `token`.
    pub fn resume(&mut self, token: Token) -> Context {
        // The builder keeps its stack to itself, but has to ask for the current node's name to answer this.
        self.stock.sink.named.set(0);
        self.is_in_foreign_content();
        let current = self.stock.sink.named.get();
        self.arena().resume_in(current);

        let follows_pre = matches!(token, Token::StartTag(TagToken { tag: Tag::Pre | Tag::Listing, .. }));
        if self.stock.sink.literal || self.body_ended || follows_pre {
            return Context::CLOSED;
        }
        self.traced.0.get_mut().clear();
        self.stock.trace_handles(&self.traced);
        let elements = self.traced.0.get_mut();
        self.stock.sink.arena.get_mut().steps += elements.len();
        let depth = elements.iter().position(|element| element.id == current).unwrap_or(0);
        let (open, held) = elements[1..].split_at(depth);
        let context = Context::of_builder(open, held);
        // The builder holds a text between cells back until it is shown the next token.
        if matches!(token, Token::Text(_)) && context.is_between_cells() { Context::CLOSED } else { context }
    }

    fn start_tag(&mut self, token: TagToken) -> Contents {
        let result = self.tag(TagKind::StartTag, token);
        self.body_ended &= token.tag == Tag::Html || self.is_in_foreign_content();
        match token.tag {
            Tag::Pre | Tag::Listing => self.pre_ends = Some(token.source.end),
            Tag::Template => self.seen_template = true,
            // After these the builder keeps the white space between words and drops the words. Whether frames
            // replace the body also depends on every token before.
            Tag::Frameset => self.restart(),
            Tag::Col if self.seen_template => self.restart(),
            _ => {}
        }
        match result {
            TokenSinkResult::RawData(RawKind::Rcdata) => Contents::EscapableText,
            TokenSinkResult::RawData(RawKind::Rawtext) => Contents::RawText,
            TokenSinkResult::RawData(_) => Contents::Script,
            TokenSinkResult::Plaintext => Contents::Plaintext,
            _ => Contents::Markup,
        }
    }

    fn restart(&mut self) {
        self.must_restart = !self.stock.sink.literal;
    }

    fn tag(&mut self, kind: TagKind, token: TagToken) -> TokenSinkResult<Handle> {
        let TagToken { tag, name, attributes, source, self_closing } = token;
        let is_foreign = self.is_in_foreign_content();
        let arena = self.stock.sink.arena.get_mut();
        let name = match tag {
            Tag::Other => {
                let folded = arena.fold_name(name);
                arena.strings.get(folded).into()
            }
            known => known.atom().clone(),
        };
        let attrs = self.attributes.of(tag, is_foreign, attributes, arena);
        // See `Sink::new_element`.
        let had_duplicate_attributes = !tag.is_formatting();
        self.stock.sink.token = Withheld { data: attributes, source };
        self.send(tokenizer::TagToken(tokenizer::Tag {
            kind,
            name,
            self_closing,
            attrs,
            had_duplicate_attributes,
        }))
    }

    fn text(&mut self, Content { mut data, source, .. }: Content) {
        let strings = &self.stock.sink.arena.get_mut().strings;
        if self.pre_ends == Some(source.start) && strings.bytes(data).starts_with(b"\n") {
            data.start += 1;
        }
        let text = strings.bytes(data);
        let lead = text.len() - text.trim_ascii_start().len();
        let stand_in = match lead {
            _ if text.is_empty() => return,
            0 => "x",
            _ if lead == text.len() => " ",
            _ => " x",
        };
        self.stock.sink.text = Text { data, source, lead: lead as u32 };
        let _ = self.send(tokenizer::CharacterTokens(StrTendril::from_slice(stand_in)));
    }

    #[cold]
    fn literal_text(&mut self, Content { data, source, .. }: Content) {
        self.stock.sink.text = Text { source, ..Text::default() };
        let text = self.arena().strings.get(data).to_owned();
        for (index, piece) in text.split('\0').enumerate() {
            if index > 0 {
                let _ = self.send(tokenizer::NullCharacterToken);
            }
            let _ = self.send(tokenizer::CharacterTokens(StrTendril::from_slice(piece)));
            if let Err(refusal) = self.arena().check() {
                self.arena().refusal = Some(refusal);
                return;
            }
        }
    }

    /// Leaves a doctype, which is rare and intricate, to html5ever's own tokenizer.
    #[cold]
    fn doctype(&mut self, source: Span) {
        struct DoctypeOnly<'b, 's>(&'b TreeBuilder<Handle, Sink<'s>>);

        impl TokenSink for DoctypeOnly<'_, '_> {
            type Handle = Handle;

            fn process_token(&self, token: tokenizer::Token, line: u64) -> TokenSinkResult<Handle> {
                match token {
                    tokenizer::DoctypeToken(_) => self.0.process_token(token, line),
                    _ => TokenSinkResult::Continue,
                }
            }
        }

        // The builder ignores a doctype between cells, so that it takes the texts around it as one.
        if matches!(self.arena().current().tag, Tag::Table | Tag::Tbody | Tag::Thead | Tag::Tfoot | Tag::Tr) {
            self.restart();
        }
        self.stock.sink.token = Withheld { data: Span::default(), source };
        let input = BufferQueue::default();
        input.push_back(StrTendril::from_slice(self.arena().strings.get(source)));
        let tokenizer = Tokenizer::new(DoctypeOnly(&self.stock), Default::default());
        let _ = tokenizer.feed(&input);
        tokenizer.end();
    }
}
