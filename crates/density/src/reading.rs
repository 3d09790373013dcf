//! Chooses the body's lines, from what is visible or, failing that, from what a script would show.

use std::ops::Range;

use webmine_dom::{Document, Node, NodeId, Tag, unescape};

use crate::Model;
use crate::body::{Anchors, mend, prune};
use crate::layout::{Hints, Layout, hints_of, tidy};
use crate::meta::{Declared, Headlines};

/// A body that the model is sure of for fewer bytes than this may be only a teaser or a notice.
const SLIGHT: f32 = 600.0;

/// A layout and the lines of it that are the article.
pub(crate) struct Reading {
    pub layout: Layout,
    pub headline: Option<usize>,
    pub title: String,
    /// The body's lines in order, each with its chance.
    pub kept: Vec<(usize, f32)>,
}

impl Reading {
    pub fn new(document: &Document, declared: &Declared, model: &Model) -> Self {
        let visible = Self::of(Layout::new(document, &[]), declared, model);
        if visible.mass() >= SLIGHT {
            return visible;
        }
        let is_long = |id: &NodeId| unlinked_bytes(document.node(*id)) as f32 > 2.0 * visible.mass() + 100.0;
        let long: Vec<NodeId> = visible.layout.hidden.iter().copied().filter(is_long).collect();
        if long.is_empty() {
            return visible;
        }
        let revealed = Self::of(Layout::new(document, &long), declared, model);
        // A short article under its headline stands against any hidden text, unless that is marked as the body.
        let is_found = visible.headline.is_some()
            && visible
                .kept
                .iter()
                .any(|&(line, chance)| chance > 0.6 && visible.layout.lines[line].plain() > 60);
        let is_marked = long
            .iter()
            .any(|&id| hints_of(document.node(id)).intersection(Hints::BODY | Hints::CLUTTER) == Hints::BODY);
        if revealed.mass() > 2.0 * visible.mass() && (is_marked || !is_found) { revealed } else { visible }
    }

    fn of(layout: Layout, declared: &Declared, model: &Model) -> Self {
        let headlines = Headlines::new(&layout, declared);
        let guess = headlines.line(None);
        let mut chances = model.judge(&layout, Anchors::new(&layout, declared, guess));
        guess.into_iter().for_each(|line| chances[line] = 0.0);
        let bar = bar(&layout, &chances);
        let mut kept: Vec<_> = chances.iter().copied().enumerate().filter(|line| line.1 > bar).collect();
        mend(&layout, &chances, &mut kept);
        let headline = headlines.line(kept.first().map(|line| line.0));
        let title = headlines.text(headline);
        // Layouts for several screens, and pull quotes, say a paragraph twice.
        let mut seen = foldhash::HashSet::with_capacity_and_hasher(kept.len(), Default::default());
        kept.retain(|&(line, _)| {
            let text = layout.text_of(line);
            let is_prose = text.len() > 100
                && !matches!(layout.frames[layout.lines[line].frame].tag, Tag::Pre | Tag::Td);
            Some(line) != headline && text != title && (!is_prose || seen.insert(text))
        });
        drop(seen);
        prune(&layout, headline, &mut kept);
        Self { layout, headline, title, kept }
    }

    /// The published method's lines are chosen elsewhere; it needs only the headline and the body's place.
    pub fn around(document: &Document, declared: &Declared, nodes: impl Iterator<Item = NodeId>) -> Self {
        let layout = Layout::new(document, &[]);
        let mut kept: Vec<_> = nodes.filter_map(|node| Some((layout.line_of(node)?, 0.8))).collect();
        kept.dedup();
        let headlines = Headlines::new(&layout, declared);
        let headline = headlines.line(None);
        kept.retain(|line| Some(line.0) > headline);
        Self { title: headlines.text(headline), layout, headline, kept }
    }

    /// How many bytes of body text the model expects.
    pub fn mass(&self) -> f32 {
        self.kept.iter().map(|&(line, chance)| self.layout.lines[line].len() as f32 * chance).sum()
    }

    /// From the body's first line to its last.
    pub fn span(&self) -> Range<usize> {
        match (self.kept.first(), self.kept.last()) {
            (Some(first), Some(last)) => first.0..last.0 + 1,
            _ => self.headline.map_or(0..0, |line| line..line),
        }
    }

    /// The paragraphs that a page keeps for programs and for browsers without scripts, where it shows
    /// little or none of them.
    pub fn fallback(&self, declared: &Declared, model: &Model) -> Option<Vec<String>> {
        self.linked_body(declared).or_else(|| {
            let markup = declared.noscript.filter(|markup| self.mass() < 100.0 && markup.len() > 400)?;
            let document = Document::parse(markup).ok()?;
            let inner = Self::of(Layout::new(&document, &[]), declared, model);
            (inner.mass() > 300.0)
                .then(|| inner.kept.iter().map(|line| inner.layout.text_of(line.0).to_owned()).collect())
        })
    }

    fn linked_body(&self, declared: &Declared) -> Option<Vec<String>> {
        let enough = |bytes: usize| bytes as f32 > 3.0 * self.mass() + 40.0;
        let body = declared.linked.body_size();
        let body = enough(body).then(|| declared.linked.body())??;
        let body = if body.contains("&lt;/") { unescape(&body).into_owned() } else { body };
        let paragraphs: Vec<String> = if body.contains("</") || body.contains("<br") {
            let layout = Layout::new(&Document::parse(body).ok()?, &[]);
            (0..layout.lines.len()).map(|line| layout.text_of(line).to_owned()).collect()
        } else {
            unescape(&body).lines().map(tidy).filter(|line| !line.is_empty()).collect()
        };
        enough(paragraphs.iter().map(String::len).sum()).then_some(paragraphs)
    }
}

/// The chance above which keeping a line raises the expected F1: half of that F1 (Lipton, Elkan and
/// Naryanaswamy, 2014). So a page that the model is unsure of still gives its best text.
fn bar(layout: &Layout, chances: &[f32]) -> f32 {
    let lines = layout.lines.iter().zip(chances).filter(|line| *line.1 > 0.0);
    let lines: Vec<(f32, f32)> = lines.map(|(line, &chance)| (line.len() as f32, chance)).collect();
    let expected: f32 = lines.iter().map(|(bytes, chance)| bytes * chance).sum();
    let refine = |bar: f32, _| {
        let kept = lines.iter().filter(|line| line.1 > bar);
        let (right, all) =
            kept.fold((0.0, 0.0), |(right, all), (bytes, chance)| (right + bytes * chance, all + bytes));
        right / (all + expected).max(1.0)
    };
    // The chances are a little too sure of themselves on unseen sites.
    (0..4).fold(0.0, refine) * 0.92
}

fn unlinked_bytes(top: Node) -> usize {
    let (mut bytes, mut nodes) = (0, top.descendants());
    while let Some(node) = nodes.next() {
        if node.tag().is_opaque() || matches!(node.tag(), Tag::A | Tag::Select | Tag::Textarea) {
            nodes.skip_subtree(node);
        }
        bytes += node.as_text().map_or(0, |text| text.trim_ascii().len());
    }
    bytes
}
