//! Carries out the tree builder's decisions in the arena.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, LocalName, QualName, local_name, ns};

use super::arena::Arena;
use super::attributes::redeem;
use crate::record::{Content, Span};
use crate::{Error, Kind, Namespace, Tag};

/// By [`Namespace`], with a spare so that any two bits index it.
static NAMESPACES: [html5ever::Namespace; 4] = [ns!(html), ns!(svg), ns!(mathml), ns!()];

/// The builder asks for names all the time, so a handle carries its own.
#[derive(Clone)]
pub(super) struct Handle {
    /// The node's id, and above it a byte each for its namespace, its tag, and whether it is a MathML annotation
    /// that holds HTML. As two words, a handle moves in registers.
    packed: u64,
    name: LocalName,
}

impl Handle {
    fn nameless(id: u32) -> Self {
        Self { packed: id.into(), name: local_name!("") }
    }

    #[inline]
    fn id(&self) -> u32 {
        self.packed as u32
    }
}

/// What the builder is not shown of the tag or comment that it is working on.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub tag: Tag,
    /// A tag's attributes or a comment's text.
    pub data: Span,
    pub source: Span,
}

/// A run of text. The builder cares only about white space, so it is shown a stand-in: `" "` for a blank
/// run, otherwise `"x"` or `" x"`, which it may split.
#[derive(Clone, Copy, Default)]
pub(super) struct Text {
    pub data: Span,
    pub source: Span,
    /// The bytes of white space at its start.
    pub lead: u32,
}

pub(super) struct Sink<'s> {
    pub arena: RefCell<Arena<'s>>,
    pub token: Cell<Token>,
    /// The last text: within a table, the builder holds it back until the next token.
    pub text: Cell<Text>,
    /// Whether that text is in the tree yet.
    pub placed: Cell<bool>,
    /// The builder is shown texts themselves, and no stand-ins.
    pub literal: Cell<bool>,
    /// The element whose name the builder asked for last.
    named: Cell<u64>,
}

impl<'s> Sink<'s> {
    pub fn new(arena: Arena<'s>, literal: bool) -> Self {
        let token = Token { tag: Tag::Other, data: Span::default(), source: Span::default() };
        Self {
            arena: arena.into(),
            token: token.into(),
            text: Cell::default(),
            placed: true.into(),
            literal: literal.into(),
            named: Cell::new(0),
        }
    }

    /// The id and tag of the element whose name the builder asked for last.
    #[inline]
    pub fn last_named(&self) -> (u32, Tag) {
        let packed = self.named.get();
        (packed as u32, Tag::from_index((packed >> 40) as u8))
    }

    #[inline]
    fn node(&self, arena: &mut Arena<'_>, child: NodeOrText<Handle>) -> u32 {
        let shown = match child {
            NodeOrText::AppendNode(handle) => return handle.id(),
            NodeOrText::AppendText(shown) => shown,
        };
        let Text { mut data, source, lead } = self.text.get();
        self.placed.set(true);
        match &*shown {
            _ if self.literal.get() => data = arena.keep(&shown),
            " " => data.end = data.start + lead,
            "x" => data.start += lead,
            _ => {}
        }
        arena.create(Content::new(Kind::Text, data, source))
    }
}

impl TreeSink for Sink<'_> {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn finish(self) {}

    #[inline]
    fn parse_error(&self, _: Cow<'static, str>) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn get_document(&self) -> Handle {
        Handle::nameless(0)
    }

    #[inline]
    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        self.named.set(target.packed);
        ExpandedName { ns: &NAMESPACES[(target.packed >> 32) as usize & 3], local: &target.name }
    }

    #[inline]
    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        x.id() == y.id()
    }

    /// The scanner sets the flag for duplicate attributes on tags with no ticket, which tells the
    /// token's own element from those that it implies.
    #[inline]
    fn create_element(&self, name: QualName, shown: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let arena = &mut *self.arena.borrow_mut();
        let Token { tag, data: written, source } = self.token.get();
        let own = flags.had_duplicate_attributes || name.ns != ns!(html);
        let data = if own { written } else { redeem(&shown).unwrap_or_default() };
        if data != written {
            arena.count_copy(data);
        }
        let content = if name.ns == ns!(html) && name.local == *tag.atom() {
            Content { tag, ..Content::new(Kind::Element, data, source) }
        } else {
            arena.element(&name, data, source)
        };
        if content.namespace != Namespace::Html {
            for respelled in
                shown.iter().map(|a| &*a.name.local).filter(|name| name.contains(char::is_uppercase))
            {
                let kept = arena.keep(respelled);
                let mut own = arena.attributes[data.range()].iter_mut();
                if let Some(attribute) =
                    own.find(|a| arena.strings.get(a.name).eq_ignore_ascii_case(respelled))
                {
                    attribute.name = kept;
                }
            }
        }
        let facts = content.namespace as u64
            | (content.tag as u64) << 8
            | u64::from(flags.mathml_annotation_xml_integration_point) << 16;
        Handle { packed: u64::from(arena.create(content)) | facts << 32, name: name.local }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        let Token { data, source, .. } = self.token.get();
        Handle::nameless(self.arena.borrow_mut().create(Content::new(Kind::Comment, data, source)))
    }

    /// HTML has no processing instructions: the scanner reads them as comments.
    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    #[inline]
    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        let arena = &mut *self.arena.borrow_mut();
        let child = self.node(arena, child);
        arena.append(parent.id(), child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let arena = &mut *self.arena.borrow_mut();
        let child = self.node(arena, child);
        arena.insert_before(sibling.id(), child);
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        if self.arena.borrow().parent(element.id()).is_some() {
            self.append_before_sibling(element, child);
        } else {
            self.append(previous, child);
        }
    }

    fn append_doctype_to_document(&self, name: StrTendril, _: StrTendril, _: StrTendril) {
        let arena = &mut *self.arena.borrow_mut();
        let name = arena.keep(&name);
        let doctype = arena.create(Content::new(Kind::Doctype, name, self.token.get().source));
        arena.append(0, doctype);
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        Handle::nameless(target.id())
    }

    fn add_attrs_if_missing(&self, target: &Handle, shown: Vec<Attribute>) {
        let arena = &mut *self.arena.borrow_mut();
        let (old, new) =
            (arena.content(target.id()).data.range(), redeem(&shown).unwrap_or_default().range());
        arena.steps += old.len() * new.len();
        let name = |index: usize| arena.strings.bytes(arena.attributes[index].name);
        let missing: Vec<_> = new.filter(|&a| old.clone().all(|b| name(a) != name(b))).collect();
        if old.len() + missing.len() > arena.limits.max_attributes {
            arena.refusal = Some(Error::TooManyAttributes(arena.limits.max_attributes));
        } else if !missing.is_empty() {
            let start = arena.attributes.len();
            old.chain(missing).for_each(|index| arena.attributes.push(arena.attributes[index]));
            arena.content(target.id()).data = Span::new(start, arena.attributes.len());
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.arena.borrow_mut().detach(target.id());
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        self.arena.borrow_mut().move_children(node.id(), new_parent.id());
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        handle.packed >> 48 != 0
    }
}
