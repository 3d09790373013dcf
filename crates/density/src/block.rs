//! The article as typed blocks.

use std::ops::Range;

use serde::Serialize;
use webmine_dom::{Document, Tag};

use crate::Image;
use crate::grid::Grid;
use crate::layout::{Frame, Layout};
use crate::meta::Addresses;

/// A run of text and the links in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Text {
    /// The words.
    pub text: String,
    /// The links, in order and apart from each other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { text, links: Vec::new() }
    }
}

/// A link within a [`Text`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The bytes of the text that it covers.
    pub span: Range<usize>,
    /// Where it leads; relative only if the page's own address is unknown.
    pub url: String,
}

/// One part of an article's body.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Block {
    /// A paragraph, or a line that a `<br>` sets off.
    Paragraph(Text),
    /// A subheading.
    Heading {
        /// From 1 to 6.
        level: u8,
        /// Its words.
        #[serde(flatten)]
        text: Text,
    },
    /// An item of a list.
    Item {
        /// Whether the list is numbered.
        ordered: bool,
        /// How many lists are around its own.
        depth: u8,
        /// Its words.
        #[serde(flatten)]
        text: Text,
    },
    /// A quoted paragraph.
    Quote(Text),
    /// Preformatted text, its white space kept.
    Code(Text),
    /// A table of data. Tables that only lay a page out give paragraphs.
    Table {
        /// Each row's cells, empty ones included. A merged cell's text is in the first place that it covers.
        rows: Vec<Vec<Text>>,
    },
    /// A picture.
    Image(Image),
}

impl Block {
    /// Appends its plain text: nothing for a picture, and a table as lines of cells between tabs.
    pub(crate) fn write_plain(&self, out: &mut String) {
        let mut line = |cells: &[Text]| {
            for (index, cell) in cells.iter().enumerate() {
                out.extend((!out.is_empty()).then_some(if index == 0 { '\n' } else { '\t' }));
                out.push_str(&cell.text);
            }
        };
        match self {
            Self::Paragraph(text)
            | Self::Quote(text)
            | Self::Code(text)
            | Self::Heading { text, .. }
            | Self::Item { text, .. } => line(std::slice::from_ref(text)),
            Self::Table { rows } => rows.iter().for_each(|row| line(row)),
            Self::Image(_) => {}
        }
    }
}

/// The table of data that a line is in: one with rows of several cells, each of a few short lines.
pub(crate) fn data_table(layout: &Layout, line: usize) -> Option<&Frame> {
    let table = layout.around(line).take(6).find(|frame| frame.tag == Tag::Table)?;
    let inside = &layout.frames[layout.frames.partition_point(|frame| frame.node <= table.node)..];
    let (mut rows, mut cells) = (0, 0);
    for frame in inside.iter().take_while(|frame| frame.lines.start < table.lines.end) {
        match frame.tag {
            Tag::Tr => rows += 1,
            Tag::Td | Tag::Th if frame.lines.len() <= 4 => cells += 1,
            Tag::Td | Tag::Th | Tag::Table | Tag::H1 | Tag::H2 | Tag::Pre => return None,
            _ => {}
        }
    }
    (rows > 1 && cells * 2 > rows * 3).then_some(table)
}

/// Turns lines into blocks.
pub(crate) struct Composer<'a> {
    pub document: &'a Document<'a>,
    pub layout: &'a Layout,
    pub addresses: &'a Addresses<'a>,
}

impl Composer<'_> {
    /// The blocks of the sorted `lines`, with each picture before the line that it names.
    pub fn compose(&self, lines: &[usize], images: Vec<(usize, Image)>) -> Vec<Block> {
        let mut blocks = Vec::with_capacity(lines.len() + images.len());
        let mut images = images.into_iter().peekable();
        let (mut done, mut plain_table) = (0, None);
        let body = lines.first().map_or(0, |first| *first)..lines.last().map_or(0, |last| last + 1);
        for &line in lines {
            if line < done {
                continue;
            }
            blocks.extend(
                std::iter::from_fn(|| images.next_if(|image| image.0 <= line))
                    .map(|image| Block::Image(image.1)),
            );
            let table = self
                .layout
                .around(line)
                .take(6)
                .find(|frame| frame.tag == Tag::Table)
                .map(|frame| frame.node);
            match table.filter(|_| table != plain_table).and_then(|_| data_table(self.layout, line)) {
                // A table that the body only brushes is a frame around the page.
                Some(table)
                    if lines.partition_point(|&kept| kept < table.lines.end)
                        - lines.partition_point(|&kept| kept < line)
                        > table.lines.len() / 2 =>
                {
                    blocks.extend(self.table(table));
                    done = table.lines.end;
                }
                _ => {
                    plain_table = table;
                    blocks.push(self.block(line, &body));
                }
            }
        }
        blocks.extend(images.map(|image| Block::Image(image.1)));
        blocks
    }

    fn block(&self, line: usize, body: &Range<usize>) -> Block {
        let (layout, text) = (self.layout, self.text(line..line + 1));
        // A list item or quotation around the whole body is the page's layout.
        let within = layout.around(line).take(12).take_while(|frame| {
            body.len() == 1 || frame.lines.start > body.start || frame.lines.end < body.end
        });
        let item = within.clone().find(|frame| frame.tag == Tag::Li).filter(|item| item.lines.start == line);
        match (layout.frames[layout.lines[line].frame].tag, layout.heading_level(line), item) {
            (Tag::Pre | Tag::Listing | Tag::Xmp, ..) => Block::Code(text),
            (_, Some(level), _) => Block::Heading { level, text },
            (.., Some(item)) => {
                let depth = within.filter(|frame| frame.tag == Tag::Li).count() as u8 - 1;
                Block::Item { ordered: layout.frames[item.parent].tag == Tag::Ol, depth, text }
            }
            _ if within.clone().any(|frame| frame.tag == Tag::Blockquote) => Block::Quote(text),
            _ => Block::Paragraph(text),
        }
    }

    /// A table, after its caption if it has one.
    fn table(&self, table: &Frame) -> Vec<Block> {
        let frames = &self.layout.frames;
        let lines_of = |node: webmine_dom::Node| {
            frames
                .binary_search_by_key(&node.id(), |frame| frame.node)
                .ok()
                .map(|at| frames[at].lines.clone())
        };
        let (mut blocks, mut rows, mut grid) = (Vec::new(), Vec::new(), Grid::default());
        for node in self.document.node(table.node).descendants() {
            match node.tag() {
                Tag::Caption => blocks.extend(lines_of(node).map(|lines| Block::Paragraph(self.text(lines)))),
                Tag::Thead | Tag::Tbody | Tag::Tfoot => grid.start_section(),
                Tag::Tr => {
                    let text = |cell: Option<_>| {
                        cell.and_then(lines_of).map(|lines| self.text(lines)).unwrap_or_default()
                    };
                    let row = grid.place(node);
                    if lines_of(node).is_some() {
                        rows.push(row.into_iter().map(text).collect());
                    }
                }
                _ => {}
            }
        }
        blocks.push(Block::Table { rows });
        blocks
    }

    /// Some lines as one text.
    fn text(&self, lines: Range<usize>) -> Text {
        let layout = self.layout;
        let span = layout.lines[lines.start].span.start..layout.lines[lines.end - 1].span.end;
        let words = &layout.text[span.clone()];
        let mut text = Text::from(if lines.len() > 1 { words.replace('\n', " ") } else { words.to_owned() });
        if layout.lines[lines].iter().all(|line| line.linked == 0) {
            return text;
        }
        let anchors =
            &layout.anchors[layout.anchors.partition_point(|anchor| anchor.span.end <= span.start)..];
        for anchor in anchors.iter().take_while(|anchor| anchor.span.start < span.end) {
            let end = anchor.span.end.min(span.end) - span.start;
            let start = anchor
                .span
                .start
                .saturating_sub(span.start)
                .max(text.links.last().map_or(0, |link| link.span.end));
            let length = words.get(start..end).map_or(0, |words| words.trim_start().len());
            let url =
                self.document.node(anchor.node).attr("href").and_then(|href| self.addresses.resolve(href));
            text.links.extend(url.filter(|_| length > 0).map(|url| Link { span: end - length..end, url }));
        }
        text
    }
}
