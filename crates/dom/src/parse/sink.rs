//! Carries out the tree builder's decisions in the arena.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, LocalName, QualName, local_name, ns};

use super::arena::{Arena, Child};
use super::attributes::redeem;
use super::shortcut::Element;
use crate::record::{Content, Span};
use crate::{Error, Kind, Namespace, Tag};

/// By [`Namespace`].
static NAMESPACES: [html5ever::Namespace; 3] = [ns!(html), ns!(svg), ns!(mathml)];

/// The builder asks for names all the time, so a handle carries its own.
#[derive(Clone)]
pub(super) struct Handle {
    pub element: Element,
    name: LocalName,
}

impl Handle {
    fn nameless(id: u32) -> Self {
        let element = Element { id, tag: Tag::Other, namespace: Namespace::Html, holds_html: false };
        Self { element, name: local_name!("") }
    }

    #[inline]
    fn id(&self) -> u32 {
        self.element.id
    }
}

/// What the builder is not shown of the tag or comment that it is working on.
#[derive(Clone, Copy, Default)]
pub(super) struct Withheld {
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
    pub token: Withheld,
    /// The last text: within a table, the builder holds it back until the next token.
    pub text: Text,
    /// The builder is shown texts themselves, and no stand-ins.
    pub literal: bool,
    /// The element that the builder is about to create, if it is in the tree already.
    pub known: Option<u32>,
    /// The element whose name the builder asked for last.
    pub named: Cell<u32>,
}

impl<'s> Sink<'s> {
    pub fn new(arena: Arena<'s>, literal: bool) -> Self {
        Self {
            arena: arena.into(),
            token: Withheld::default(),
            text: Text::default(),
            literal,
            known: None,
            named: Cell::new(0),
        }
    }

    fn child(&self, arena: &mut Arena<'_>, child: NodeOrText<Handle>) -> Child {
        let shown = match child {
            NodeOrText::AppendNode(handle) => return Child::Node(handle.id()),
            NodeOrText::AppendText(shown) => shown,
        };
        let Text { mut data, source, lead } = self.text;
        match &*shown {
            _ if self.literal => data = arena.keep(&shown),
            " " => data.end = data.start + lead,
            "x" => data.start += lead,
            _ => {}
        }
        Child::Text(arena.text(data, source))
    }

    /// Tags with no ticket come with the flag for duplicate attributes set, which tells the token's own element
    /// from those that it implies.
    fn new_element(&self, name: &QualName, shown: &[Attribute], flags: &ElementFlags) -> u32 {
        let arena = &mut *self.arena.borrow_mut();
        let Withheld { data: written, source } = self.token;
        let own = flags.had_duplicate_attributes || name.ns != ns!(html);
        let data = if own { written } else { redeem(shown).unwrap_or_default() };
        if data != written {
            arena.count_copy(data);
        }
        if name.ns != ns!(html) {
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
        let content = arena.element(name, data, source);
        arena.create(content)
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
        self.named.set(target.id());
        ExpandedName { ns: &NAMESPACES[target.element.namespace as usize], local: &target.name }
    }

    #[inline]
    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        x.id() == y.id()
    }

    fn create_element(&self, name: QualName, shown: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let id = self.known.unwrap_or_else(|| self.new_element(&name, &shown, &flags));
        let Content { tag, namespace, .. } = *self.arena.borrow_mut().content(id);
        let holds_html = match namespace {
            Namespace::Svg => matches!(&*name.local, "foreignObject" | "desc" | "title"),
            _ => flags.mathml_annotation_xml_integration_point,
        };
        Handle { element: Element { id, tag, namespace, holds_html }, name: name.local }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        let Withheld { data, source } = self.token;
        Handle::nameless(self.arena.borrow_mut().create(Content::new(Kind::Comment, data, source)))
    }

    /// HTML has no processing instructions: the scanner reads them as comments.
    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    #[inline]
    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        if self.known.is_none() {
            let arena = &mut *self.arena.borrow_mut();
            let child = self.child(arena, child);
            arena.append(parent.id(), child);
        }
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let arena = &mut *self.arena.borrow_mut();
        let child = self.child(arena, child);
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
        let doctype = arena.create(Content::new(Kind::Doctype, name, self.token.source));
        arena.append(0, Child::Node(doctype));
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
        handle.element.holds_html
    }
}
