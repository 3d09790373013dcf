//! A page as the run of texts that a reader sees.

use webmine_dom::{Document, Node, Tag};

/// Longer texts are not labels.
const LABEL_CHARS: usize = 40;

pub(super) struct View<'d> {
    pub document: &'d Document<'d>,
    /// In document order. A colon that stands alone is left out, so that a value still follows its label.
    pub texts: Vec<Text<'d>>,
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
            } else if let (Some(text), Some(holder)) = (node.as_text(), node.parent())
                && !bare(text).is_empty()
            {
                texts.push(Text { node, holder, text: one_line(text) });
            }
        }
        Self { document, texts }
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
        (label.chars().count() <= LABEL_CHARS && label.contains(char::is_alphabetic)).then_some(label)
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

pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.push_str(word);
    }
    line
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
        counts[if c.is_numeric() {
            0
        } else if c.is_alphabetic() {
            1
        } else {
            2
        }] += 1.0
    });
    let all: f32 = counts.iter().sum();
    counts.map(|count| count / all.max(1.0))
}
