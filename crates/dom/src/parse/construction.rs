//! Tree construction: each token takes the [shortcut](super::shortcut) or goes to html5ever's tree builder.
//!
//! The builder is not told of an element that is opened and closed by the shortcut. When a token needs it, it is
//! first shown the start tags of the elements that are still open.

use super::arena::{Arena, Tree};
use super::attributes::respell_for_drawing;
use super::builder::{Builder, TagToken, Token};
use super::shortcut::{self, Contents, Context, Rule};
use crate::record::{Content, Span};
use crate::{Error, Kind, Namespace, Tag, TagSet};

/// The builder compares a formatting tag with each open one, which costs it this many plain steps.
const FORMATTING_STEPS: usize = 16;

/// The tags whose rule does not say everything.
static NEED_A_LOOK: TagSet = TagSet::new(&[Tag::Other, Tag::Svg, Tag::Noscript]);

/// An open element that the builder has not been shown.
struct Deferred {
    id: u32,
    tag: Tag,
    /// The context around it.
    outer: Context,
}

pub(super) struct Construction<'s> {
    builder: Builder<'s>,
    context: Context,
    deferred: Vec<Deferred>,
    parse_noscript: bool,
}

impl<'s> Construction<'s> {
    pub fn new(arena: Arena<'s>, parse_noscript: bool, literal: bool) -> Self {
        let builder = Builder::new(arena, parse_noscript, literal);
        Self { builder, context: Context::CLOSED, deferred: Vec::with_capacity(32), parse_noscript }
    }

    #[inline(always)]
    pub fn arena(&mut self) -> &mut Arena<'s> {
        self.builder.arena()
    }

    /// Whether the page must be parsed again, with every token and text shown to the builder.
    #[inline(always)]
    pub fn must_restart(&self) -> bool {
        self.builder.must_restart
    }

    pub fn is_in_foreign_content(&mut self) -> bool {
        self.arena().current().namespace != Namespace::Html
    }

    #[inline(always)]
    pub fn text(&mut self, text: Content) {
        if self.context.admits_text(text.is_blank) {
            self.arena().add_text(text);
        } else {
            self.show(Token::Text(text));
        }
    }

    pub fn comment(&mut self, comment: Content) {
        if self.context.admits_comment() {
            self.arena().add(comment);
        } else {
            self.show(Token::Comment(comment));
        }
    }

    /// Returns what follows the tag.
    #[inline(always)]
    pub fn start_tag(&mut self, token: TagToken) -> Contents {
        let tag = token.tag;
        self.count_steps(tag);
        let rule = Rule::of(tag);
        if !self.context.admits(rule) | NEED_A_LOOK.contains(tag) {
            return self.unusual_start_tag(token);
        }
        self.open(rule, element(token))
    }

    #[inline(never)]
    fn unusual_start_tag(&mut self, token: TagToken) -> Contents {
        let opened =
            if self.context.is_in_drawing() { self.open_in_drawing(token) } else { self.open_in_html(token) };
        opened.unwrap_or_else(|| self.show(Token::StartTag(token)))
    }

    fn open_in_html(&mut self, token: TagToken) -> Option<Contents> {
        let (tag, rule) = (token.tag, Rule::of(token.tag));
        let mut content = element(token);
        if self.context.admits(rule) {
            match tag {
                Tag::Svg => return self.open_shape(rule, content, token.self_closing),
                Tag::Noscript if self.parse_noscript => return None,
                Tag::Other => {
                    content.name = self.arena().fold_name(token.name);
                    if shortcut::is_special(self.arena().strings.get(content.name)) {
                        return None;
                    }
                }
                _ => {}
            }
        } else if tag == Tag::Tr && self.context.admits(Rule::of(Tag::Tbody)) {
            self.open(Rule::of(Tag::Tbody), Content { tag: Tag::Tbody, data: Span::default(), ..content });
        } else {
            self.deferred.last().filter(|open| shortcut::ends(tag, open.tag) && open.outer.admits(rule))?;
            self.close();
        }
        Some(self.open(rule, content))
    }

    fn open_in_drawing(&mut self, token: TagToken) -> Option<Contents> {
        let name = self.arena().fold_name(token.name);
        let rule = shortcut::rule_in_drawing(self.arena().strings.get(name))?;
        let content = match token.tag {
            Tag::Svg => element(token),
            _ => Content { tag: Tag::Other, name, ..element(token) },
        };
        self.open_shape(rule, content, token.self_closing)
    }

    fn open_shape(&mut self, rule: &Rule, content: Content, self_closing: bool) -> Option<Contents> {
        if !respell_for_drawing(content.data, self.arena()) {
            return None;
        }
        self.open(rule, Content { namespace: Namespace::Svg, ..content });
        if self_closing {
            self.close();
        }
        Some(Contents::Markup)
    }

    #[inline(always)]
    fn open(&mut self, rule: &Rule, content: Content) -> Contents {
        let id = self.arena().add(content);
        if rule.contents != Contents::Void {
            self.arena().enter(id);
            self.deferred.push(Deferred { id, tag: content.tag, outer: self.context });
            self.context = self.context.inside(rule);
        }
        rule.contents
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some(open) = self.deferred.pop() {
            self.context = open.outer;
            self.arena().leave();
        }
    }

    /// Closes the current node if the builder need not know, and `word` is its end tag from the slash on. Returns
    /// the length of the tag.
    #[inline(always)]
    pub fn expected_end_tag(&mut self, word: [u8; 8]) -> Option<usize> {
        let length = self.deferred.last()?.tag.end_tag_in(word)?;
        self.close();
        Some(length)
    }

    pub fn end_tag(&mut self, token: TagToken) {
        self.count_steps(token.tag);
        let arena = self.builder.arena();
        let (name, open_name) = (arena.strings.bytes(token.name), arena.strings.bytes(arena.current().name));
        match (&self.deferred[..], token.tag) {
            ([.., open], _) if open.tag == Tag::Other && name.eq_ignore_ascii_case(open_name) => self.close(),
            ([.., open], tag) if open.tag != Tag::Other && open.tag == tag => self.close(),
            ([.., outer, open], Tag::Table) if (outer.tag, open.tag) == (Tag::Table, Tag::Tbody) => {
                self.close();
                self.close();
            }
            _ => drop(self.show(Token::EndTag(token))),
        }
    }

    /// A tag counts as the builder's work even if it is not shown, as readers of the tree pay for depth too.
    #[inline(always)]
    fn count_steps(&mut self, tag: Tag) {
        let arena = self.arena();
        arena.steps += arena.depth() * if tag.is_formatting() { FORMATTING_STEPS } else { 1 };
    }

    /// Hands a token to the builder. Returns what follows it.
    #[inline(never)]
    pub fn show(&mut self, token: Token) -> Contents {
        self.arena().suspend();
        for open in self.deferred.drain(..) {
            self.builder.catch_up(open.id);
        }
        let contents = self.builder.show(token);
        self.context = self.builder.resume(token);
        contents
    }

    pub fn finish(mut self) -> Result<Tree, Error> {
        self.show(Token::End);
        let mut arena = self.builder.into_arena();
        arena.check()?;
        Ok(arena.finish())
    }
}

#[inline(always)]
fn element(token: TagToken) -> Content {
    Content { tag: token.tag, ..Content::new(Kind::Element, token.attributes, token.source) }
}
