//! The lines of a layout that are the article: those that the model chooses, mended by rules for what
//! labelled pages show too seldom for it to learn.

mod entries;
mod folds;
mod intruders;
mod prune;
mod restore;

use std::ops::Range;

use webmine_core::{Time, Zone};
use webmine_dom::{Document, Tag};

use crate::Model;
use crate::body::Anchors;
use crate::layout::{Amendments, Frame, Hints, Layout};
use crate::meta::{Declared, Headlines};

/// Lines of at most this many bytes may be datelines, names and controls.
const SHORT: usize = 90;
/// A line with more bytes than this outside links is a paragraph.
const PARAGRAPH: u32 = 70;
/// A body that the model is sure of for fewer bytes than this may be only a teaser or a notice.
pub(crate) const SLIGHT: f32 = 600.0;
/// The chance that a line is given when a rule keeps it.
const RULED: f32 = 0.7;
/// The chances are a little too sure of themselves on unseen sites, so the bar is lowered by this factor.
const DOUBT: f32 = 0.92;
/// Parts of a page that no rule takes text from.
const FOREIGN: Hints = Hints::COMMENT.union(Hints::MENU).union(Hints::SIDE).union(Hints::FOOTER);

/// A layout and the lines of it that are the article.
pub(crate) struct Selection {
    pub layout: Layout,
    pub headline: Option<usize>,
    pub title: String,
    /// The body's lines, in order.
    pub kept: Vec<usize>,
    /// The chance that each line of the layout is body text.
    pub chances: Vec<f32>,
    /// Whether a rule found the attachments of a notice.
    pub has_attachments: bool,
}

impl Selection {
    /// Lays a document out and chooses its lines.
    pub fn new(document: &Document, amendments: &Amendments, declared: &Declared, model: &Model) -> Self {
        let layout = Layout::new(document, amendments);
        let headlines = Headlines::new(&layout, declared);
        let guess = headlines.line(None);
        let mut chances = model.judge(&layout, Anchors::new(&layout, declared, guess));
        if let Some(line) = guess {
            chances[line] = 0.0;
        }
        let kept = likely_lines(&layout, &chances);
        let (headline, title) = headlines.choose(&kept);
        let mut selection = Self { layout, headline, title, kept, chances, has_attachments: false };
        selection.drop_footer();
        selection.fill_gaps();
        selection.drop_repeats();
        selection.prune();
        selection.keep_entries(declared);
        selection.restore(document);
        selection
    }

    /// Lines that were chosen in some other way.
    pub fn of_lines(layout: Layout, declared: &Declared, mut kept: Vec<usize>) -> Self {
        let (headline, title) = Headlines::new(&layout, declared).choose(&[]);
        kept.retain(|&line| Some(line) > headline);
        Self {
            chances: vec![RULED; layout.lines.len()],
            layout,
            headline,
            title,
            kept,
            has_attachments: false,
        }
    }

    /// How many bytes of body text the model expects.
    pub fn mass(&self) -> f32 {
        self.kept.iter().map(|&line| self.layout.lines[line].len() as f32 * self.chances[line]).sum()
    }

    /// From the body's first line to its last.
    pub fn span(&self) -> Range<usize> {
        match (self.kept.first(), self.kept.last()) {
            (Some(&first), Some(last)) => first..last + 1,
            _ => self.headline.map_or(0..0, |line| line..line),
        }
    }

    /// Whether there is a headline, and a paragraph that the model is fairly sure of.
    pub fn is_story(&self) -> bool {
        let is_sure = |&line: &usize| self.chances[line] > 0.6 && self.layout.lines[line].plain() > 60;
        self.headline.is_some() && self.kept.iter().any(is_sure)
    }

    /// The body's first paragraph.
    pub fn opening(&self) -> Option<usize> {
        self.kept.iter().copied().find(|&line| Some(line) > self.headline && self.is_paragraph(line))
    }

    fn is_paragraph(&self, line: usize) -> bool {
        self.layout.lines[line].plain() > PARAGRAPH && !is_dateline(self.layout.text_of(line))
    }

    /// The frame that holds a paragraph and its neighbours.
    fn container(&self, line: usize) -> &Frame {
        let own = self.layout.frame_of(line);
        if own.lines.len() > 1 || own.tag != Tag::P { own } else { &self.layout.frames[own.parent] }
    }

    /// Whether a line is in a comment, a menu or the like that `anchor` is not in.
    fn is_foreign(&self, line: usize, anchor: usize) -> bool {
        self.layout.hints_apart(line, anchor).settled().intersects(FOREIGN)
    }

    fn keep(&mut self, mut lines: Vec<usize>) {
        lines.retain(|&line| Some(line) != self.headline);
        if lines.is_empty() {
            return;
        }
        for &line in &lines {
            self.chances[line] = self.chances[line].max(RULED);
        }
        self.kept.extend(lines);
        self.kept.sort_unstable();
        self.kept.dedup();
    }
}

fn is_dateline(text: &str) -> bool {
    text.len() <= SHORT
        && !text.ends_with(['.', '。'])
        && text.bytes().filter(u8::is_ascii_digit).count() > 4
        && Time::find(text, Zone::UTC).is_some()
}

fn likely_lines(layout: &Layout, chances: &[f32]) -> Vec<usize> {
    let bar = bar(layout, chances);
    (0..chances.len()).filter(|&line| chances[line] > bar).collect()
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
    (0..4).fold(0.0, refine) * DOUBT
}
