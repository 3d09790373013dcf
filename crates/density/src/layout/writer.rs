//! Sets text into lines and frames.

use std::borrow::Cow;

use webmine_dom::{Document, Node, NodeId, Tag};

use super::element::{Attributes, tag_hints};
use super::spacing::{push_words, trim};
use super::{Frame, Hints, Inline, Layout, Line, notation};

/// A link around more bytes than this is one that was never closed, or that wraps a whole body.
const LONGEST_LINK: usize = 700;

/// How text is set at some point of the walk.
#[derive(Default, Clone, Copy)]
pub(super) struct Style {
    pub linked: bool,
    pub jumps: bool,
    pub bold: bool,
    pub quiet: bool,
    pub preformatted: bool,
    /// Inside a long list of links.
    pub in_menu: bool,
}

/// A layout as far as it is written.
pub(super) struct Writer {
    pub layout: Layout,
    pub style: Style,
    pub frame: usize,
    /// The line being written; its span is empty until it has text.
    pub line: Line,
    /// Whether the line is an answer in a poll.
    pub is_choice: bool,
    space_due: bool,
    /// Where in the source the previous line ends, and this one so far.
    previous_source_end: usize,
    source_end: usize,
}

fn blank_line(node: NodeId, at: usize) -> Line {
    Line {
        span: at..at,
        node,
        frame: 0,
        linked: 0,
        links: 0,
        bold: 0,
        quiet: 0,
        source: 0,
        elements: 0,
        images: 0,
        after_break: false,
        jumps: false,
        hints: Hints::empty(),
    }
}

impl Writer {
    /// A writer inside the frame of the whole page.
    pub fn new(document: &Document) -> Self {
        let nodes = document.node_count();
        let mut writer = Self {
            layout: Layout {
                text: String::with_capacity(document.source().len() / 4),
                lines: Vec::with_capacity(nodes / 4),
                frames: Vec::with_capacity(nodes / 4),
                anchors: Vec::with_capacity(nodes / 6),
                images: Vec::with_capacity(nodes / 16),
                ..Layout::default()
            },
            style: Style::default(),
            frame: 0,
            line: blank_line(document.root().id(), 0),
            is_choice: false,
            space_due: false,
            previous_source_end: 0,
            source_end: 0,
        };
        writer.open_frame(document.root());
        writer
    }

    pub fn finish(mut self) -> Layout {
        self.end_line();
        self.layout.frames[0].lines.end = self.layout.lines.len();
        self.layout
    }

    /// Writes a formula or an exponent whole. Returns whether the element is one.
    #[inline]
    pub fn write_notation<'d>(&mut self, node: Node<'d>, attributes: &Attributes<'d>) -> bool {
        let is_script = matches!(node.tag(), Tag::Sup | Tag::Sub) && !self.space_due;
        let base = || self.layout.text.chars().next_back();
        let text = if is_script {
            base().and_then(|base| notation::raised_or_lowered(node, base)).map(Cow::Owned)
        } else {
            notation::formula(node, attributes)
        };
        let Some(text) = text else { return false };
        self.line.jumps |= is_script && node.find(Tag::A).is_some();
        self.text(node, &text);
        let last = node.descendants().filter_map(Node::as_text).last();
        self.space_due |= is_script && last.is_some_and(|text| text.ends_with(char::is_whitespace));
        true
    }

    #[inline]
    pub fn open_frame(&mut self, node: Node) {
        let (frames, lines) = (&mut self.layout.frames, self.layout.lines.len());
        let (parent, tag) = (std::mem::replace(&mut self.frame, frames.len()), node.tag());
        let depth = frames.get(parent).map_or(0, |parent| parent.depth + 1);
        frames.push(Frame {
            node: node.id(),
            tag,
            parent,
            depth,
            lines: lines..lines,
            hints: tag_hints(tag),
            tokens: 0..0,
        });
    }

    /// Ends the innermost frame. Returns its index, unless it has no text and is dropped.
    #[inline]
    pub fn close_frame(&mut self) -> Option<usize> {
        self.end_line();
        let index = self.frame;
        let frame = &mut self.layout.frames[index];
        self.frame = frame.parent;
        frame.lines.end = self.layout.lines.len();
        if frame.lines.is_empty() {
            self.layout.frames.pop();
            return None;
        }
        Some(index)
    }

    /// Notes an inline element that has just ended.
    #[inline]
    pub fn close_inline(&mut self, inline: Inline, is_anchor: bool) {
        if inline.span.len() * 2 >= self.line.span.len() && !self.line.span.is_empty() {
            self.line.hints |= inline.hints;
        }
        if inline.hints.intersects(Hints::AUTHOR | Hints::DATE) {
            self.layout.marks.push(inline.clone());
        }
        if is_anchor && inline.span.len() > LONGEST_LINK {
            let lines =
                self.layout.lines.iter_mut().rev().take_while(|line| line.span.end > inline.span.start);
            for line in lines.chain([&mut self.line]) {
                line.linked = 0;
            }
        } else if is_anchor {
            self.line.links += u32::from(!self.line.span.is_empty());
            self.layout.anchors.push(inline);
        }
    }

    /// Writes a node, if it is a text.
    #[inline]
    pub fn text_node(&mut self, node: Node) {
        if node.is_blank() && !self.style.preformatted {
            self.space_due = true;
        } else if let Some(text) = node.as_text() {
            self.text(node, text);
        }
    }

    pub fn text(&mut self, node: Node, text: &str) {
        let (out, line) = (&mut self.layout.text, &mut self.line);
        let words = match (self.style.preformatted, line.span.is_empty()) {
            (true, true) => text.trim_start_matches(['\n', '\r']),
            (true, false) => text,
            _ => trim(text),
        };
        if words.is_empty() {
            self.space_due |= !text.is_empty();
            return;
        }
        let before = out.len();
        if line.span.is_empty() {
            (line.node, line.frame) = (node.id(), self.frame);
        } else if self.space_due || words.as_ptr() != text.as_ptr() {
            out.push(' ');
        }
        if self.style.preformatted {
            out.extend(words.chars().map(|c| if c == '\u{a0}' { ' ' } else { c }));
        } else {
            push_words(out, words);
        }
        self.space_due = words.as_bytes().as_ptr_range().end != text.as_bytes().as_ptr_range().end;
        let added = (out.len() - before) as u32;
        line.span.end = out.len();
        line.linked += added * u32::from(self.style.linked);
        line.bold += added * u32::from(self.style.bold);
        line.quiet += added * u32::from(self.style.quiet);
        line.jumps |= self.style.jumps;
        self.source_end = node.span().end;
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.space_due = false;
        if self.line.span.is_empty() {
            self.line.after_break = false;
        } else {
            self.keep_line();
        }
    }

    fn keep_line(&mut self) {
        let text = &mut self.layout.text;
        if text.as_bytes().last().is_some_and(u8::is_ascii_whitespace) {
            text.truncate(self.line.span.start + text[self.line.span.start..].trim_end().len());
        }
        self.line.span.end = text.len();
        if !self.line.span.is_empty() {
            text.push('\n');
            if std::mem::take(&mut self.is_choice) {
                self.line.linked = self.line.len();
            }
            self.line.source = self.source_end.saturating_sub(self.previous_source_end) as u32;
            self.previous_source_end = self.source_end;
            let next = blank_line(self.line.node, text.len());
            self.layout.lines.push(std::mem::replace(&mut self.line, next));
        }
    }
}
