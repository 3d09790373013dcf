//! Hidden text that a reader unfolds: the rest after "Read more", answers, tabs and slides.

use webmine_dom::{Document, Node, NodeId, Tag};

use super::{FOREIGN, SHORT, SLIGHT, Selection};
use crate::layout::{Bulk, Hints, hints_of};

/// A fold lies within so many lines after the body, or after the fold before it.
const REACH: usize = 6;
/// A fold has at least this many bytes of text.
const LEAST: usize = 24;
/// How many siblings away a fold's control or its visible twin may be.
const NEIGHBOURS: usize = 4;
/// What is hidden under these names is a dialog or a panel.
const NO_FOLD: Hints = Hints::CLUTTER.difference(Hints::RELATED).union(Hints::AUTHOR).union(Hints::CONTENTS);
const UNFOLDS: &[&str] = &[
    "read more",
    "show more",
    "see more",
    "continue reading",
    "keep reading",
    "full story",
    "full article",
    "read the rest",
    "expand",
    "展开",
    "展開",
    "全文",
    "余下",
    "剩余",
    "继续阅读",
    "繼續閱讀",
    "查看更多",
    "阅读更多",
    "閱讀更多",
    "显示更多",
];
const FOLDS: &[&str] = &["show less", "read less", "see less", "收起"];

impl Selection {
    /// The hidden elements in the article that a press would show, in order.
    pub fn folds(&self, document: &Document) -> Vec<NodeId> {
        let (layout, body) = (&self.layout, self.span());
        let Some(top) = self.headline.filter(|&line| line <= body.start).or(self.opening()) else {
            return Vec::new();
        };
        let first = self.opening().unwrap_or((top + 1).min(layout.lines.len() - 1));
        let mut story = layout.common_frame(top, first);
        if self.opening().is_none() || story.lines.len() == 1 {
            story = &layout.frames[story.parent];
        }
        let (story, is_slight) = (document.node(story.node), self.mass() < SLIGHT);
        let (mut folds, mut end) = (Vec::new(), body.end.max(top));
        for node in layout.hidden.iter().map(|&id| document.node(id)).filter(|&node| story.contains(node)) {
            let Some(before) = layout.line_of(node.id()).filter(|&line| line >= top && line < end + REACH)
            else {
                continue;
            };
            let bulk = Bulk::of(node);
            let is_text =
                bulk.plain >= LEAST && bulk.linked * 3 < bulk.plain && node.find(Tag::Input).is_none();
            let is_placeholder = || bulk.plain < SHORT && node.text().ends_with(['…']);
            if !is_text || is_placeholder() || !(is_slight || before >= body.start) {
                continue;
            }
            let around = node.ancestors().take_while(|&node| {
                node != story && !node.subtree().contains(&layout.lines[first].node.index())
            });
            let hints =
                around.take(2 * NEIGHBOURS).fold(hints_of(node), |hints, node| hints | hints_of(node));
            let is_caption = hints.intersects(Hints::CAPTION);
            if !hints.settled().intersects(NO_FOLD) && (is_slight || !is_caption) && is_fold(node) {
                folds.push(node.id());
                end = end.max(before + 1);
            }
        }
        folds
    }

    /// Keeps the sentences of folds that are now laid out and the headings over them, without their controls.
    pub fn keep_folds(&mut self, document: &Document, folds: &[NodeId]) {
        let layout = &self.layout;
        let mut found = Vec::new();
        for lines in folds.iter().map(|&id| layout.lines_in(document.node(id))) {
            let is_text = |&line: &usize| {
                let own = &layout.lines[line];
                own.plain() as usize >= LEAST
                    && own.linked * 2 < own.len()
                    && !layout.hints_within(line, 1).settled().intersects(FOREIGN)
            };
            let count = found.len();
            found.extend(lines.clone().filter(is_text));
            let is_question = |&line: &usize| {
                layout.heading_level(line).is_some()
                    || layout.frame_of(line).tag == Tag::Dt
                    || layout.text_of(line).ends_with(['?', '？'])
            };
            if found.len() > count {
                found.extend(lines.start.checked_sub(1).filter(is_question));
            }
        }
        self.keep(found);
        // The text before a fold is often a cut copy of what is inside it.
        let (layout, kept) = (&self.layout, self.kept.clone());
        self.kept.retain(|&line| {
            let text = layout.text_of(line);
            let stem = text.trim_end_matches(['…', '.', ' ']);
            let later = || kept[kept.partition_point(|&other| other <= line)..].iter().take(2 * NEIGHBOURS);
            let is_cut_copy =
                stem.len() > LEAST && later().any(|&other| layout.text_of(other).starts_with(stem));
            !is_cut_copy && !says(text, UNFOLDS) && !says(text, FOLDS)
        });
    }
}

/// Whether a short text has one of these phrases.
fn says(text: &str, phrases: &[&str]) -> bool {
    text.len() < SHORT / 2 && !text.ends_with('。') && {
        let text = text.to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }
}

/// Whether a hidden element is named as a fold, has a control beside it, or is one of a set whose first is shown.
fn is_fold(node: Node) -> bool {
    if hints_of(node).intersects(Hints::FOLD) || node.attr("aria-labelledby").is_some() {
        return true;
    }
    // The rest of a paragraph has its control beside the paragraph.
    let node = node
        .parent()
        .filter(|_| !node.tag().is_block() && node.next_sibling().is_none() && Bulk::of(node).plain > SHORT)
        .map_or(node, |parent| if parent.tag() == Tag::P { parent } else { node });
    let earlier = std::iter::successors(node.previous_sibling(), |node| node.previous_sibling())
        .filter(|node| node.is_element());
    let later = std::iter::successors(node.next_sibling(), |node| node.next_sibling())
        .filter(|node| node.is_element());
    let is_control = |other: Node| {
        let is_marked =
            |inner: Node| inner.attr("aria-expanded").is_some() || inner.attr("aria-controls").is_some();
        other.subtree().len() < 20
            && (is_marked(other) || other.descendants().any(is_marked) || says(&other.text(), UNFOLDS))
    };
    let is_question = |other: Node| {
        other.subtree().len() < 20 && (other.tag() == Tag::Dt || other.text().ends_with(['?', '？']))
    };
    let is_twin = |other: Node| {
        let name = |node: Node<'_>| node.classes().next().map(str::to_owned);
        other.tag() == node.tag()
            && (name(node).is_some() || matches!(node.tag(), Tag::Li | Tag::Figure))
            && (name(other) == name(node) || name(node).is_none())
    };
    let is_beside_control = earlier.clone().take(NEIGHBOURS).chain(later.take(NEIGHBOURS)).any(is_control);
    is_beside_control
        || earlier.clone().next().is_some_and(is_question)
        || earlier.take(NEIGHBOURS).any(is_twin)
}
