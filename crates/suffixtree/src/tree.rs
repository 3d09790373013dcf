//! The tree, and Ukkonen's online construction.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::edges::{Child, END, Edges, ROOT};
use crate::leaves::Leaves;
use crate::{Error, MAX_SYMBOLS, Match, Place, Symbol};

/// An inner node. It spells `text[start..start + depth]`, the first occurrence of that string.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node {
    pub(crate) start: u32,
    pub(crate) depth: u32,
    /// The node that spells the same without its first symbol.
    link: u32,
}

/// Where a string ends in the tree: at `node`, or `len - depth` symbols down `edge`. The default is the root.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Point {
    node: u32,
    depth: u32,
    edge: u32,
    /// Where the string first occurs.
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Point {
    #[inline]
    fn at_node(&self) -> bool {
        self.len == self.depth
    }
}

/// A suffix tree of one or more texts. No match runs from one text into the next.
///
/// Texts and queries are any iterator of symbols or of references to them: `text.chars()`, `b"bytes"`,
/// `&token_ids`.
///
/// # Cost
///
/// Building takes expected linear time whatever the alphabet. A text whose length is known beforehand (from
/// the iterator's size, or [`reserve`](Self::reserve)) takes 56 bytes a symbol; otherwise the buffers grow by
/// a quarter at a time, to at most 70. The first [`count`](Self::count) or [`occurrences`](Self::occurrences) after a change
/// numbers the leaves, in linear time and at most 12 more bytes a symbol. Nothing recurses.
///
/// # Failure
///
/// Only adding symbols can fail: see [`Error`].
#[derive(Debug, Clone)]
pub struct SuffixTree<S> {
    /// Every text's codes, each closed text followed by `END`.
    pub(crate) text: Vec<u32>,
    /// The position after each `END`.
    pub(crate) ends: Vec<u32>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Edges,
    /// The longest suffix of the open text that occurs earlier as well, and so has no leaf yet.
    pub(crate) active: Point,
    pub(crate) leaves: OnceLock<Leaves>,
    /// How many codes `edges` is sized for.
    room: usize,
    symbol: PhantomData<fn(S)>,
}

impl<S: Symbol> Default for SuffixTree<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Symbol> SuffixTree<S> {
    /// A tree of no text.
    pub fn new() -> Self {
        Self {
            text: Vec::new(),
            ends: Vec::new(),
            nodes: vec![Node::default()],
            edges: Edges::default(),
            active: Point::default(),
            leaves: OnceLock::new(),
            room: 0,
            symbol: PhantomData,
        }
    }

    /// The tree of one text, left open for more symbols.
    ///
    /// # Errors
    /// As [`extend`](Self::extend).
    pub fn from_text(text: impl IntoIterator<Item: Borrow<S>>) -> Result<Self, Error> {
        let mut tree = Self::new();
        tree.extend(text)?;
        Ok(tree)
    }

    /// Appends one symbol to the open text, in amortised constant time.
    ///
    /// # Errors
    /// As [`extend`](Self::extend).
    pub fn push(&mut self, symbol: S) -> Result<(), Error> {
        self.extend([symbol])
    }

    /// Appends symbols to the open text.
    ///
    /// # Errors
    /// If the tree is full, or a symbol has the reserved code. The symbols before that one stay.
    pub fn extend(&mut self, symbols: impl IntoIterator<Item: Borrow<S>>) -> Result<(), Error> {
        let symbols = symbols.into_iter();
        self.reserve(symbols.size_hint().0);
        self.leaves.take();
        for symbol in symbols {
            match symbol.borrow().code() {
                END => {
                    return Err(Error::ReservedSymbol { offset: self.place(self.text.len() as u32).offset });
                }
                code => self.append(code)?,
            }
        }
        Ok(())
    }

    /// Appends symbols to the open text, closes it and returns its number. Texts are numbered from 0.
    ///
    /// # Errors
    /// As [`extend`](Self::extend). The text is then left open.
    pub fn add_text(&mut self, text: impl IntoIterator<Item: Borrow<S>>) -> Result<usize, Error> {
        self.extend(text)?;
        self.append(END)?;
        self.ends.push(self.text.len() as u32);
        Ok(self.ends.len() - 1)
    }

    /// Makes room for that many more symbols and the end of their text.
    pub fn reserve(&mut self, symbols: usize) {
        let needed = self.text.len().saturating_add(symbols).saturating_add(1).min(MAX_SYMBOLS);
        if needed > self.room {
            self.room = needed.max(self.room + self.room / 4).min(MAX_SYMBOLS);
            self.text.reserve_exact(self.room - self.text.len());
            self.nodes.reserve_exact(self.room + 1 - self.nodes.len());
            self.edges.resize(self.room);
        }
    }

    /// Forgets every text and keeps the buffers. The next text costs only what its own length asks for.
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.nodes.truncate(1);
        self.edges.clear();
        self.active = Point::default();
        self.leaves.take();
        self.room = 0;
    }

    /// The number of symbols in all texts.
    pub fn len(&self) -> usize {
        self.text.len() - self.ends.len()
    }

    /// Whether the tree holds no symbol.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that the tree has allocated.
    pub fn heap_size(&self) -> usize {
        (self.text.capacity() + self.ends.capacity()) * size_of::<u32>()
            + self.nodes.capacity() * size_of::<Node>()
            + self.edges.heap_size()
            + self.leaves.get().map_or(0, Leaves::heap_size)
    }

    /// One phase of Ukkonen's algorithm: gives a leaf to each suffix that `code` makes unique.
    #[inline]
    fn append(&mut self, code: u32) -> Result<(), Error> {
        let position = self.text.len() as u32;
        if self.text.len() == self.room {
            if self.room == MAX_SYMBOLS {
                return Err(Error::Full);
            }
            self.reserve(1);
        }
        self.text.push(code);
        let mut point = self.active;
        // The node made by the last split, whose suffix link is the next node that we stand on.
        let mut unlinked = None;
        loop {
            if point.at_node()
                && let Some(node) = unlinked.take()
            {
                self.nodes[node as usize].link = point.node;
            }
            if self.step(&mut point, code) {
                break;
            }
            let mut parent = point.node;
            if !point.at_node() {
                parent = self.split(point);
                if let Some(node) = unlinked.replace(parent) {
                    self.nodes[node as usize].link = parent;
                }
            }
            self.edges.add(parent, code, Child::leaf(position - point.len));
            if point.len == 0 {
                break;
            }
            self.shorten(&mut point);
        }
        self.active = point;
        Ok(())
    }

    /// Puts a node at a point inside an edge.
    #[inline]
    fn split(&mut self, point: Point) -> u32 {
        let node = self.nodes.len() as u32;
        self.nodes.push(Node { start: point.start, depth: point.len, link: ROOT });
        let below = std::mem::replace(&mut self.edges.all[point.edge as usize].child, Child::inner(node));
        self.edges.add(node, self.text[(point.start + point.len) as usize], below);
        node
    }

    /// Moves the point over one more symbol, if the tree has that string.
    #[inline(always)]
    pub(crate) fn step(&self, point: &mut Point, code: u32) -> bool {
        let child = if point.at_node() {
            let Some((edge, child)) = self.edges.find(point.node, code) else { return false };
            point.edge = edge;
            child
        } else if code != END && self.text.get((point.start + point.len) as usize) == Some(&code) {
            self.edges.all[point.edge as usize].child
        } else {
            return false;
        };
        point.len += 1;
        self.descend(point, child);
        true
    }

    /// Notes that the point lies on the edge to `child`, and moves to that node if the string reaches it.
    #[inline(always)]
    fn descend(&self, point: &mut Point, child: Child) -> bool {
        if child.is_leaf() {
            point.start = child.index();
            return false;
        }
        let node = self.nodes[child.index() as usize];
        point.start = node.start;
        let reached = node.depth <= point.len;
        if reached {
            (point.node, point.depth) = (child.index(), node.depth);
        }
        reached
    }

    /// Drops the first symbol of a point's string, which must have one: follows the suffix link, then skips
    /// down by whole edges, as the rest is known to be there.
    #[inline(always)]
    pub(crate) fn shorten(&self, point: &mut Point) {
        if point.len == 1 {
            *point = Point::default();
            return;
        }
        let rest = point.start + 1;
        point.len -= 1;
        point.node = self.nodes[point.node as usize].link;
        Node { start: point.start, depth: point.depth, .. } = self.nodes[point.node as usize];
        while !point.at_node()
            && let Some((edge, child)) = self.edges.find(point.node, self.text[(rest + point.depth) as usize])
        {
            point.edge = edge;
            if !self.descend(point, child) {
                break;
            }
        }
    }

    /// A position among all codes as one in its text.
    #[inline]
    pub(crate) fn place(&self, position: u32) -> Place {
        let text = self.ends.partition_point(|&end| end <= position);
        let start = text.checked_sub(1).map_or(0, |before| self.ends[before]);
        Place { text, offset: (position - start) as usize }
    }

    /// The match of a point's string, which begins at `start` in its query.
    #[inline]
    pub(crate) fn matched(&self, start: usize, point: Point) -> Match {
        Match { start, len: point.len as usize, place: self.place(point.start) }
    }

    /// The highest node or leaf whose string begins with the point's.
    #[inline]
    pub(crate) fn below(&self, point: Point) -> Child {
        if point.at_node() { Child::inner(point.node) } else { self.edges.all[point.edge as usize].child }
    }
}
