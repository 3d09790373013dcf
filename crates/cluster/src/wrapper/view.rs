//! A page as the run of texts that a reader sees.

use std::cell::OnceCell;

use webmine_core::Zone;
use webmine_dom::{Document, Node, Tag};

/// Longer texts are not labels.
const LABEL_CHARS: usize = 40;
/// A label and its value are in one element no further up than this.
const LABEL_REACH: usize = 3;
/// A paragraph with this much text of its own is running text, whatever links and emphasis lie in it.
const RUNNING_BYTES: usize = 40;
/// A paragraph of an article is at least this long.
const PARAGRAPH_BYTES: usize = 60;
/// Classes that keep a text from the eye.
const HIDING: [&str; 6] =
    ["hidden", "screen-reader-text", "sr-only", "visually-hidden", "visuallyhidden", "a11y"];
/// How far up an element that hides a text is looked for. Higher ones are tabs and dialogues, which open.
const HIDING_REACH: usize = 3;
/// How many texts tell a page's language.
const LANGUAGE_TEXTS: usize = 200;

pub(super) struct View<'d> {
    pub document: &'d Document<'d>,
    /// In document order. A colon that stands alone is left out, so that a value still follows its label.
    pub texts: Vec<Text<'d>>,
    zone: OnceCell<Zone>,
}

pub(super) struct Text<'d> {
    pub node: Node<'d>,
    pub holder: Node<'d>,
    /// On one line, with single spaces.
    pub text: String,
}

impl<'d> View<'d> {
    pub fn new(document: &'d Document<'d>) -> Self {
        let (mut texts, mut nodes) = (Vec::new(), document.nodes());
        while let Some(node) = nodes.next() {
            if node.tag().is_opaque() {
                nodes.skip_subtree(node);
            } else if !node.is_blank()
                && let (Some(text), Some(holder)) = (node.as_text(), node.parent())
                && !bare(text).is_empty()
            {
                texts.push(Text { node, holder, text: one_line(text) });
            }
        }
        Self { document, texts, zone: OnceCell::new() }
    }

    pub fn with_zone(self, zone: Option<Zone>) -> Self {
        Self { zone: zone.map(OnceCell::from).unwrap_or_default(), ..self }
    }

    /// The zone of the page's times where they state none.
    pub fn zone(&self) -> Zone {
        let start =
            || self.texts.iter().take(LANGUAGE_TEXTS).map(|text| text.text.as_str()).collect::<String>();
        *self.zone.get_or_init(|| Zone::for_text(&start()))
    }

    /// Whether an element holds an article's paragraphs, which make one value together.
    pub fn is_body(&self, node: Node) -> bool {
        let is_paragraph = |child: &Node| {
            // Editors write paragraphs as bare `<div>`s too.
            let is_bare =
                child.tag() == Tag::Div && child.attr("class").is_none() && child.attr("id").is_none();
            let is_leaf = || {
                !child
                    .descendants()
                    .any(|node| node.tag() == Tag::A || node.tag().is_block() && node.tag() != Tag::Br)
            };
            (child.tag() == Tag::P || is_bare && is_leaf())
                && self.texts_in(*child).iter().map(|text| text.text.len()).sum::<usize>() >= PARAGRAPH_BYTES
        };
        // An article may have main headings of its own, but the page's first one is outside it.
        node.children().filter(is_paragraph).count() >= 2
            && !self.document.find(Tag::H1).is_some_and(|heading| node.contains(heading))
    }

    /// The label just before the text at `position`. One that is not plainly a label must stand close by.
    pub fn label_before(&self, position: usize) -> Option<&str> {
        let (before, text) = (self.texts[..position].last()?, &self.texts[position]);
        let is_close = || before.node.ancestors().take(LABEL_REACH).any(|node| node.contains(text.node));
        before.label().filter(|_| before.is_plainly_label() || before.looks_like_label() && is_close())
    }

    /// Whether an element is a heading, link or paragraph with markup in its text, which is one value.
    pub fn is_running_text(&self, node: Node) -> bool {
        let least = match node.tag() {
            Tag::P => RUNNING_BYTES,
            tag if tag == Tag::A || tag.heading_level().is_some() => 1,
            _ => return false,
        };
        let texts = self.texts_in(node);
        let own = texts.iter().filter(|text| text.holder == node && text.has_words());
        texts.len() > 1
            && own.map(|text| text.text.len()).sum::<usize>() >= least
            && !texts
                .iter()
                .any(|text| text.is_hidden() || ends_in_colon(&text.text) && text.label().is_some())
    }

    /// How many texts come before a node.
    pub fn position(&self, node: Node) -> usize {
        self.texts.partition_point(|text| text.node.id() < node.id())
    }

    /// The texts in and below a node.
    pub fn texts_in(&self, node: Node) -> &[Text<'d>] {
        let end = self.texts.partition_point(|text| text.node.id().index() < node.subtree().end);
        &self.texts[self.position(node)..end]
    }
}

impl Text<'_> {
    /// The text as a label, if it could be one.
    pub fn label(&self) -> Option<&str> {
        let label = bare(&self.text);
        (label.chars().count() <= LABEL_CHARS && label.contains(is_letter)).then_some(label)
    }

    /// Whether it is more than a separator.
    pub fn has_words(&self) -> bool {
        self.text.contains(|c: char| is_letter(c) || c.is_numeric())
    }

    pub fn is_hidden(&self) -> bool {
        is_hidden(self.holder)
    }

    /// Whether it can be nothing but a label: it ends in a colon, or is a term or a heading cell.
    pub fn is_plainly_label(&self) -> bool {
        self.label().is_some()
            && (ends_in_colon(&self.text) || matches!(self.holder.tag(), Tag::Th | Tag::Dt))
    }

    /// Whether it is set as labels are: before a colon, as a term or heading cell, or in bold.
    pub fn looks_like_label(&self) -> bool {
        let is_first_cell = |node: Node| node.tag() == Tag::Td && column(node) == 0;
        let named = |node: Node| node.classes().any(|class| class.to_ascii_lowercase().contains("label"));
        let near = || std::iter::once(self.holder).chain(self.holder.parent());
        ends_in_colon(&self.text)
            || near().any(|node| matches!(node.tag(), Tag::Th | Tag::Dt | Tag::Label | Tag::B | Tag::Strong))
            || near().any(|node| is_first_cell(node) || named(node))
    }
}

/// Whether an element's text is not for reading: it is hidden, or belongs to a control.
pub(super) fn is_hidden(holder: Node) -> bool {
    std::iter::once(holder).chain(holder.ancestors()).take(HIDING_REACH).any(|node| {
        matches!(node.tag(), Tag::Button | Tag::Option)
            || node.attr("hidden").is_some()
            || node.attr("style").is_some_and(|style| ink(style).collect::<String>().contains("display:none"))
            || node.classes().any(|class| HIDING.contains(&class))
    })
}

/// The attribute with a picture's address. A picture that loads late has a placeholder in `src`.
pub(super) fn picture_attribute(image: Node) -> Option<&'static str> {
    let is_address =
        |name: &&str| image.attr(name).is_some_and(|value| !value.is_empty() && !value.starts_with("data:"));
    ["data-src", "data-original", "src"].into_iter().find(is_address)
}

pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.push_str(word);
    }
    line
}

fn is_han(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

/// [`char::is_alphabetic`], without a search of Unicode's tables for the usual Han characters.
fn is_letter(c: char) -> bool {
    is_han(c) || c.is_alphabetic()
}

/// Without the spaces and colons around it.
pub(super) fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == ':' || c == '：')
}

pub(super) fn ends_in_colon(text: &str) -> bool {
    text.ends_with([':', '：'])
}

/// The characters that are not white space, by which values are compared.
pub(super) fn ink(text: &str) -> impl Iterator<Item = char> + Clone {
    text.chars().filter(|c| !c.is_whitespace())
}

/// Whether two labels are the same but for spaces, colons and letter case.
pub(super) fn same_label(a: &str, b: &str) -> bool {
    // Most differ in their first byte.
    if let ([first, ..], [other, ..]) = (a.as_bytes(), b.as_bytes())
        && first.is_ascii_alphanumeric()
        && other.is_ascii_alphanumeric()
        && !first.eq_ignore_ascii_case(other)
    {
        return false;
    }
    let letters = |text| ink(bare(text)).map(|c| c.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

/// The element siblings before a node, nearest first.
pub(super) fn elders(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.previous_sibling(), |node| node.previous_sibling())
        .filter(|node| node.is_element())
}

fn column(cell: Node) -> usize {
    elders(cell).count()
}

/// The cell of a table's first row that stands above this element.
pub(super) fn column_heading(node: Node<'_>) -> Option<Node<'_>> {
    let cell = std::iter::once(node).chain(node.ancestors()).find(|node| node.tag() == Tag::Td)?;
    let first = cell.ancestors().find(|node| node.tag() == Tag::Table)?.find(Tag::Tr)?;
    first.children().filter(|node| node.is_element() && !first.contains(cell)).nth(column(cell))
}

/// The shares of digits, letters and other characters.
pub(super) fn shape(value: &str) -> [f32; 3] {
    let mut counts = [0.0; 3];
    ink(value).for_each(|c| {
        counts[if !is_han(c) && c.is_numeric() {
            0
        } else if is_letter(c) {
            1
        } else {
            2
        }] += 1.0
    });
    let all: f32 = counts.iter().sum();
    counts.map(|count| count / all.max(1.0))
}

/// The labels and values of a text such as `Club price: $7` or `来源：日报 作者：王明`.
pub(super) fn labelled_parts(text: &str) -> Vec<(&str, &str)> {
    let is_label = |label: &str| {
        (1..=16).contains(&label.chars().count()) && label.chars().all(|c| is_letter(c) || c == ' ')
    };
    // Each label's start, its colon, and its value's start.
    let mut labels: Vec<[usize; 3]> = Vec::new();
    for (at, colon) in text.match_indices([':', '：']).take(16) {
        let start = if labels.is_empty() { 0 } else { text[..at].rfind(' ').map_or(0, |space| space + 1) };
        if is_label(&text[start..at]) && !text[at..].starts_with("://") {
            labels.push([start, at, at + colon.len()]);
        }
    }
    let ends = labels.iter().skip(1).map(|&[start, ..]| start).chain([text.len()]);
    let parts = labels
        .iter()
        .zip(ends)
        .map(|(&[start, colon, value], end)| (text[start..colon].trim(), text[value..end].trim()));
    parts.filter(|(_, value)| !value.is_empty()).collect()
}
