//! A page as a reader sees it: lines of text inside nested frames.

mod code;
mod element;
mod hints;
mod names;
mod notation;
mod omissions;
mod pairs;
mod spacing;
mod token_map;
mod tokens;
mod visibility;
mod vocabulary;
mod walk;
mod writer;

use std::iter::successors;
use std::ops::Range;

pub(crate) use element::{Bulk, hints_of, is_hidden};
pub(crate) use hints::Hints;
pub(crate) use pairs::Marks;
pub(crate) use spacing::{has, head, position, tail, tidy};
pub(crate) use token_map::TokenMap;
pub(crate) use tokens::{mix, text_tokens};
use webmine_dom::{Node, NodeId, Tag};

/// The text between two block edges or line breaks.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// Its bytes in [`Layout::text`].
    pub span: Range<usize>,
    /// Its first text node.
    pub node: NodeId,
    /// The innermost frame around it.
    pub frame: usize,
    /// How many of its bytes are in links or buttons.
    pub linked: u32,
    pub links: u32,
    pub bold: u32,
    /// How many of its bytes are in italics or small print.
    pub quiet: u32,
    /// Bytes of source since the previous line ended.
    pub source: u32,
    /// Elements opened since the previous line ended.
    pub elements: u32,
    /// Pictures since the previous line ended.
    pub images: u32,
    pub after_break: bool,
    /// Whether it links to a place on this page.
    pub jumps: bool,
    /// The roles of inline elements that hold most of it.
    pub hints: Hints,
}

impl Line {
    pub fn len(&self) -> u32 {
        self.span.len() as u32
    }

    /// Its bytes outside links.
    pub fn plain(&self) -> u32 {
        self.len().saturating_sub(self.linked)
    }

    /// Whether it is a link to another page, with at most a mark beside it.
    pub fn is_link(&self) -> bool {
        self.links > 0 && self.plain() < 4 && !self.jumps
    }
}

/// A block element with text in it. Frames are in document order, and frame 0 is the whole page.
#[derive(Debug, Clone)]
pub(crate) struct Frame {
    pub node: NodeId,
    pub tag: Tag,
    pub parent: usize,
    pub depth: u32,
    pub lines: Range<usize>,
    /// The roles that its tag and names suggest.
    pub hints: Hints,
    /// The stems of its names, in [`Layout::tokens`].
    pub tokens: Range<usize>,
}

/// An inline element, and the bytes of [`Layout::text`] that it holds.
#[derive(Debug, Clone)]
pub(crate) struct Inline {
    pub node: NodeId,
    pub span: Range<usize>,
    pub hints: Hints,
}

/// Where a second layout departs from what the page shows at first. Both lists are sorted.
#[derive(Debug, Clone, Default)]
pub(crate) struct Amendments {
    /// Hidden elements to lay out.
    pub shown: Vec<NodeId>,
    /// Blocks to leave out.
    pub dropped: Vec<NodeId>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    pub text: String,
    pub lines: Vec<Line>,
    pub frames: Vec<Frame>,
    pub tokens: Vec<u32>,
    /// Links, in the order in which they end.
    pub anchors: Vec<Inline>,
    /// Inline elements that claim to hold a date or an author.
    pub marks: Vec<Inline>,
    pub images: Vec<NodeId>,
    /// The outermost elements that were left out as hidden.
    pub hidden: Vec<NodeId>,
    /// How many items of menus were left out.
    pub omitted: usize,
}

impl Layout {
    pub fn text_of(&self, line: usize) -> &str {
        &self.text[self.lines[line].span.clone()]
    }

    /// The text of some lines, with a line break between them.
    pub fn text_over(&self, lines: &Range<usize>) -> &str {
        if lines.is_empty() {
            ""
        } else {
            &self.text[self.lines[lines.start].span.start..self.lines[lines.end - 1].span.end]
        }
    }

    /// The innermost frame around a line.
    pub fn frame_of(&self, line: usize) -> &Frame {
        &self.frames[self.lines[line].frame]
    }

    /// The innermost frame around two lines.
    pub fn common_frame(&self, line: usize, other: usize) -> &Frame {
        self.around(line).find(|frame| frame.lines.contains(&other)).unwrap_or(&self.frames[0])
    }

    /// Whether two frames have the same tag, depth and first name, as the entries of a list do.
    pub fn are_alike(&self, frame: &Frame, other: &Frame) -> bool {
        let name = |frame: &Frame| self.tokens[frame.tokens.clone()].first();
        frame.tag == other.tag && frame.depth == other.depth && name(frame) == name(other)
    }

    /// The lines that start inside an element.
    pub fn lines_in(&self, node: Node) -> Range<usize> {
        let first_from = |index: usize| self.lines.partition_point(|line| line.node.index() < index);
        first_from(node.subtree().start)..first_from(node.subtree().end)
    }

    /// The links that start in a line.
    pub fn anchors_in(&self, line: usize) -> impl Iterator<Item = &Inline> {
        let span = &self.lines[line].span;
        let later = &self.anchors[self.anchors.partition_point(|anchor| anchor.span.end <= span.start)..];
        later.iter().take_while(|anchor| anchor.span.start < span.end)
    }

    /// The frames around a line, innermost first.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &Frame> + Clone {
        successors(Some(&self.frames[self.lines[line].frame]), |frame| {
            (frame.depth > 0).then(|| &self.frames[frame.parent])
        })
    }

    /// The roles of a line and of those frames around it that hold at most `lines` lines.
    pub fn hints_within(&self, line: usize, lines: usize) -> Hints {
        let small = self.around(line).take_while(|frame| frame.lines.len() <= lines);
        small.fold(self.lines[line].hints, |hints, frame| hints | frame.hints)
    }

    /// The roles of the frames around `line` that do not also hold `other`.
    pub fn hints_apart(&self, line: usize, other: usize) -> Hints {
        let apart = self.around(line).take_while(|frame| !frame.lines.contains(&other));
        apart.fold(self.lines[line].hints, |hints, frame| hints | frame.hints)
    }

    /// The level of the heading that a line is in.
    pub fn heading_level(&self, line: usize) -> Option<u8> {
        self.around(line)
            .take(3)
            .take_while(|frame| frame.lines.len() <= 3)
            .find_map(|frame| frame.tag.heading_level())
    }

    /// The line that holds a byte of the text.
    pub fn line_at(&self, byte: usize) -> usize {
        self.lines.partition_point(|line| line.span.start <= byte).saturating_sub(1)
    }

    /// The last line that starts at or before a node.
    pub fn line_of(&self, node: NodeId) -> Option<usize> {
        self.lines.partition_point(|line| line.node <= node).checked_sub(1)
    }

    /// Takes lines out. Frames that held only those are left empty.
    pub fn remove_lines(&mut self, cut: &Range<usize>) {
        self.lines.drain(cut.clone());
        let moved = |line: usize| line - (line.clamp(cut.start, cut.end) - cut.start);
        self.frames
            .iter_mut()
            .for_each(|frame| frame.lines = moved(frame.lines.start)..moved(frame.lines.end));
    }
}
