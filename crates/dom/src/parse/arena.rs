//! The tree while it is being built.
//!
//! Nodes lie in the order of their making. Most are added at a cursor, and are final once it has left them. Only
//! the elements that the tree builder knows can gain children later or move: those are drafts.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use html5ever::{QualName, ns};

use super::references::{self, Place};
use crate::record::{Attribute, Content, Record, Span, Strings};
use crate::{Document, Error, Kind, Limits, Namespace, Tag};

/// The root is nobody's child or sibling, so its id also stands for "none".
const NONE: u32 = 0;
const DETACHED: u32 = u32::MAX;
/// In a record's `end`, marks the rest as an index into the drafts.
const DRAFT: u32 = 1 << 31;
/// Real pages have a node for every 20 to 200 bytes, and half as many attributes.
const BYTES_PER_NODE: usize = 20;
const MOST_NODES_RESERVED: usize = 1 << 13;

/// What it takes to append to an element.
#[derive(Clone, Copy, Default)]
struct Draft {
    last_child: u32,
    /// The greatest depth that it has had.
    depth: u32,
}

/// What is placed in the tree.
pub(crate) enum Child {
    Node(u32),
    Text(Content),
}

pub(crate) struct Arena<'s> {
    source: &'s str,
    pub strings: Strings<'s>,
    pub attributes: Vec<Attribute>,
    pub limits: Limits,
    /// An estimate of the tree builder's work so far.
    pub steps: usize,
    pub refusal: Option<Error>,
    /// The bytes of attributes that elements share with earlier ones.
    copied: usize,
    nodes: Vec<Record>,
    drafts: Vec<Draft>,
    /// The element that the cursor is in, and its state.
    current: u32,
    cursor: Draft,
    /// Texts that follow a text node directly, and are joined to it in the end. Until then they count as nodes.
    continuations: Vec<Continuation>,
}

struct Continuation {
    node: u32,
    data: Span,
}

/// A finished tree that has let go of its source, so that a document can own both.
pub(crate) struct Tree {
    extra: String,
    nodes: Vec<Record>,
    attributes: Vec<Attribute>,
}

impl Tree {
    pub fn with_source(self, source: Cow<'_, str>) -> Document<'_> {
        let Self { extra, nodes, attributes } = self;
        Document {
            id: String::new(),
            fetched: None,
            strings: Strings { source, extra },
            nodes,
            attributes,
            url: None,
            encoding: None,
            base: OnceLock::new(),
        }
    }
}

impl<'s> Arena<'s> {
    pub fn new(source: &'s str, limits: Limits) -> Self {
        let expected = (source.len() / BYTES_PER_NODE).min(MOST_NODES_RESERVED) + 8;
        let mut arena = Self {
            source,
            strings: Strings {
                source: Cow::Borrowed(source),
                extra: String::with_capacity(source.len() / 4),
            },
            attributes: Vec::with_capacity(expected),
            limits,
            steps: 0,
            refusal: None,
            copied: 0,
            nodes: Vec::with_capacity(expected),
            drafts: Vec::with_capacity(64),
            current: 0,
            cursor: Draft::default(),
            continuations: Vec::new(),
        };
        arena.create(Content::new(Kind::Document, Span::default(), Span::new(0, source.len())));
        arena
    }

    /// Whether the tree is still within its limits.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        if self.nodes.len() > self.limits.max_nodes {
            Err(Error::TooManyNodes(self.limits.max_nodes))
        } else if self.steps > self.limits.max_steps {
            Err(Error::TooManySteps(self.limits.max_steps))
        } else if self.refusal.is_some() {
            self.refusal.take().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    /// Counts attributes that one more element shares. That costs the tree nothing, but each reader of it pays.
    pub(super) fn count_copy(&mut self, attributes: Span) {
        let size = |attribute: &Attribute| attribute.name.range().len() + attribute.value.range().len();
        self.copied += self.attributes[attributes.range()].iter().map(size).sum::<usize>();
        if self.copied > self.limits.max_bytes {
            self.refusal = Some(Error::TooManyCopies(self.limits.max_bytes));
        }
    }

    /// Keeps a string that is not in the source.
    pub fn keep(&mut self, text: &str) -> Span {
        self.strings.add(|out| out.push_str(text))
    }

    /// Keeps what a range of the source stands for.
    #[inline(never)]
    pub(super) fn decode(&mut self, range: Range<usize>, place: Place) -> Span {
        let text = &self.source[range];
        self.strings.add(|out| references::decode(text, place, out))
    }

    /// A tag's or attribute's name as the tokenizer keeps it: in lower case, and without NULs.
    #[inline(never)]
    pub(super) fn fold_name(&mut self, name: Span) -> Span {
        if !self.strings.bytes(name).iter().any(|&byte| byte == 0 || byte.is_ascii_uppercase()) {
            return name;
        }
        let fold = |c: char| if c == '\0' { char::REPLACEMENT_CHARACTER } else { c.to_ascii_lowercase() };
        let written = &self.source[name.range()];
        self.strings.add(|out| out.extend(written.chars().map(fold)))
    }

    pub fn text(&self, data: Span, source: Span) -> Content {
        let is_blank = self.strings.bytes(data).iter().all(u8::is_ascii_whitespace);
        Content { is_blank, ..Content::new(Kind::Text, data, source) }
    }

    pub fn element(&mut self, name: &QualName, attributes: Span, source: Span) -> Content {
        let (namespace, tag) = match (&name.ns, Tag::from_name(&name.local)) {
            (&ns!(svg), tag) => (Namespace::Svg, if tag == Tag::Svg { tag } else { Tag::Other }),
            (&ns!(mathml), tag) => (Namespace::MathMl, if tag == Tag::Math { tag } else { Tag::Other }),
            (_, tag) => (Namespace::Html, tag),
        };
        let name = if tag == Tag::Other { self.keep(&name.local) } else { Span::default() };
        Content { tag, namespace, name, ..Content::new(Kind::Element, attributes, source) }
    }

    pub fn content(&mut self, id: u32) -> &mut Content {
        &mut self.nodes[id as usize].content
    }

    /// Joins a text to the node before its place, if that is a text too.
    #[inline(always)]
    fn continue_text(&mut self, node: u32, text: &Content) -> bool {
        let before = &mut self.nodes[node as usize].content;
        if before.kind != Kind::Text {
            return false;
        }
        before.source.end = text.source.end;
        before.is_blank &= text.is_blank;
        self.continuations.push(Continuation { node, data: text.data });
        if self.nodes.len() + self.continuations.len() > self.limits.max_nodes {
            self.refusal = Some(Error::TooManyNodes(self.limits.max_nodes));
        }
        true
    }

    fn refuse_if_deeper(&mut self, depth: u32) {
        if depth as usize > self.limits.max_depth {
            self.refusal = Some(Error::TooDeep(self.limits.max_depth));
        }
    }
}

/// The cursor.
impl Arena<'_> {
    pub(super) fn current(&self) -> &Content {
        &self.nodes[self.current as usize].content
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.cursor.depth as usize
    }

    #[inline(always)]
    pub(super) fn add(&mut self, content: Content) -> u32 {
        let id = self.nodes.len() as u32;
        self.nodes.push(Record {
            content,
            parent: self.current,
            previous: self.cursor.last_child,
            end: id + 1,
        });
        self.cursor.last_child = id;
        id
    }

    #[inline(always)]
    pub(super) fn add_text(&mut self, text: Content) {
        if !self.continue_text(self.cursor.last_child, &text) {
            self.add(text);
        }
    }

    /// Goes into the element just added.
    #[inline(always)]
    pub(super) fn enter(&mut self, id: u32) {
        self.current = id;
        self.cursor = Draft { last_child: NONE, depth: self.cursor.depth + 1 };
        self.refuse_if_deeper(self.cursor.depth);
    }

    /// Ends the element last entered.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        let end = self.nodes.len() as u32;
        let element = &mut self.nodes[self.current as usize];
        element.end = end;
        self.cursor = Draft { last_child: self.current, depth: self.cursor.depth - 1 };
        self.current = element.parent;
    }

    /// Makes drafts of the elements that the cursor has entered, so that the tree can be edited.
    pub(super) fn suspend(&mut self) {
        let (mut element, mut draft) = (self.current, self.cursor);
        while self.nodes[element as usize].end & DRAFT == 0 {
            self.make_draft(element, draft);
            draft = Draft { last_child: element, depth: draft.depth - 1 };
            element = self.nodes[element as usize].parent;
        }
        *self.draft(element) = draft;
    }

    /// Puts the cursor at the end of a draft.
    pub(super) fn resume_in(&mut self, element: u32) {
        (self.current, self.cursor) = (element, *self.draft(element));
    }
}

/// Edits, while the cursor is suspended. A parent is always a draft.
impl Arena<'_> {
    /// Makes a node that is not yet in the tree.
    pub fn create(&mut self, content: Content) -> u32 {
        let id = self.nodes.len() as u32;
        self.nodes.push(Record { content, parent: DETACHED, previous: NONE, end: id + 1 });
        if matches!(content.kind, Kind::Element | Kind::Document) {
            self.make_draft(id, Draft::default());
        }
        id
    }

    fn make_draft(&mut self, element: u32, draft: Draft) {
        self.nodes[element as usize].end = DRAFT | self.drafts.len() as u32;
        self.drafts.push(draft);
    }

    fn draft(&mut self, element: u32) -> &mut Draft {
        &mut self.drafts[(self.nodes[element as usize].end & !DRAFT) as usize]
    }

    pub fn parent(&self, id: u32) -> Option<u32> {
        Some(self.nodes[id as usize].parent).filter(|&parent| parent != DETACHED)
    }

    pub fn append(&mut self, parent: u32, child: Child) {
        let previous = self.draft(parent).last_child;
        if let Some(id) = self.link(parent, previous, child) {
            self.draft(parent).last_child = id;
        }
    }

    pub fn insert_before(&mut self, next: u32, child: Child) {
        if let Child::Node(id) = child {
            self.detach(id);
        }
        if let Some(parent) = self.parent(next)
            && let Some(id) = self.link(parent, self.nodes[next as usize].previous, child)
        {
            self.nodes[next as usize].previous = id;
        }
    }

    /// Puts a child after `previous`. Returns its id, unless it is a text that became part of that node.
    fn link(&mut self, parent: u32, previous: u32, child: Child) -> Option<u32> {
        let id = match child {
            Child::Text(text) if self.continue_text(previous, &text) => return None,
            Child::Text(text) => self.create(text),
            Child::Node(id) => id,
        };
        let node = &mut self.nodes[id as usize];
        (node.parent, node.previous) = (parent, previous);
        if node.end & DRAFT != 0 {
            let depth = self.draft(id).depth.max(self.draft(parent).depth + 1);
            self.draft(id).depth = depth;
            self.refuse_if_deeper(depth);
        }
        Some(id)
    }

    pub fn detach(&mut self, id: u32) {
        let Some(parent) = self.parent(id) else { return };
        let previous = self.nodes[id as usize].previous;
        self.nodes[id as usize].parent = DETACHED;
        let mut later = self.draft(parent).last_child;
        if later == id {
            self.draft(parent).last_child = previous;
            return;
        }
        while self.nodes[later as usize].previous != id {
            later = self.nodes[later as usize].previous;
            self.steps += 1;
        }
        self.nodes[later as usize].previous = previous;
    }

    pub fn move_children(&mut self, from: u32, to: u32) {
        let mut children = Vec::new();
        self.push_children(from, &mut children);
        self.draft(from).last_child = NONE;
        self.steps += 4 * children.len();
        for child in children.into_iter().rev() {
            self.append(to, Child::Node(child));
        }
    }

    /// Pushes a draft's children, the last one first.
    fn push_children(&mut self, element: u32, stack: &mut Vec<u32>) {
        let mut child = self.draft(element).last_child;
        while child != NONE {
            stack.push(child);
            child = self.nodes[child as usize].previous;
        }
    }
}

/// A draft, or a node with all below it, and its links in the finished tree.
struct Piece {
    old: Range<u32>,
    id: u32,
    parent: u32,
    previous: u32,
    end: u32,
}

/// The end.
impl Arena<'_> {
    /// Lays the attached nodes out in document order. Those that are in their place already stay there.
    pub fn finish(mut self) -> Tree {
        self.continuations.sort_by_key(|continuation| continuation.node);
        for &Continuation { node, data } in &self.continuations {
            let text = &mut self.nodes[node as usize].content;
            text.data = self.strings.join(text.data, data);
        }
        let pieces = self.pieces();
        let settled = pieces.iter().take_while(|piece| piece.id == piece.old.start).count();
        let boundary = pieces[settled - 1].old.end;
        let moved = self.nodes.split_off(boundary as usize);
        for Piece { old, id, .. } in &pieces[settled..] {
            let shift = |link: u32| link.wrapping_sub(old.start).wrapping_add(*id);
            let records = &moved[(old.start - boundary) as usize..(old.end - boundary) as usize];
            self.nodes.extend(records.iter().map(|record| Record {
                content: record.content,
                parent: shift(record.parent),
                previous: if record.previous == NONE { NONE } else { shift(record.previous) },
                end: shift(record.end),
            }));
        }
        for Piece { id, parent, previous, end, .. } in pieces {
            let top = &mut self.nodes[id as usize];
            (top.parent, top.previous, top.end) = (parent, previous, end);
        }
        Tree { extra: self.strings.extra, nodes: self.nodes, attributes: self.attributes }
    }

    /// The pieces of the tree, in document order.
    fn pieces(&mut self) -> Vec<Piece> {
        /// A draft's piece, and the height of the stack without its children.
        struct Open {
            piece: usize,
            height: usize,
        }
        let (mut pieces, mut open) = (Vec::<Piece>::with_capacity(4 * self.drafts.len()), Vec::<Open>::new());
        let (mut stack, mut next, mut previous) = (vec![0], 0, NONE);
        while let Some(old) = stack.pop() {
            let (id, end) = (next, self.nodes[old as usize].end);
            let is_draft = end & DRAFT != 0;
            let length = if is_draft { 1 } else { end - old };
            let parent = open.last().map_or(0, |parent| pieces[parent.piece].id);
            next += length;
            pieces.push(Piece { old: old..old + length, id, parent, previous, end: next });
            previous = id;
            if is_draft {
                open.push(Open { piece: pieces.len() - 1, height: stack.len() });
                self.push_children(old, &mut stack);
                previous = NONE;
            }
            while let Some(ended) = open.pop_if(|open| open.height == stack.len()) {
                pieces[ended.piece].end = next;
                previous = pieces[ended.piece].id;
            }
        }
        pieces
    }
}
