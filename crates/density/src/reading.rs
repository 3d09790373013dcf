//! Reads a page: what it shows, and then, only where that falls short, what it hides or holds as data.

use webmine_dom::{Document, NodeId};

use crate::Model;
use crate::body::threshold::Piece;
use crate::embedded::Embedded;
use crate::layout::{Amendments, Bulk, Hints, Layout, hints_of};
use crate::meta::Declared;
use crate::select::{SLIGHT, Selection};

/// Hidden text takes the place of the visible only if it has so many times its mass.
const OUTWEIGHS: f32 = 2.0;
/// Under this mass nothing is visible, and `<noscript>` is read.
const NOTHING: f32 = 100.0;

/// The page's own lines, and the body if it is somewhere else.
pub(crate) struct Reading {
    pub page: Selection,
    pub elsewhere: Option<Embedded>,
}

impl Reading {
    pub fn new(document: &Document, declared: &Declared, model: &Model) -> Self {
        let select = |amendments: &Amendments| Selection::new(document, amendments, declared, model);
        let mut amendments = Amendments::default();
        let mut page = select(&amendments);
        if page.mass() < SLIGHT {
            let shown = long_hidden_blocks(document, &page);
            let trial = Amendments { shown, dropped: Vec::new() };
            if let Some(revealed) = (!trial.shown.is_empty()).then(|| select(&trial))
                && is_hidden_body(document, &trial.shown, &page, &revealed)
            {
                (page, amendments) = (revealed, trial);
            }
        }
        let folds = page.folds(document);
        amendments.dropped = page.intruders(declared);
        if !folds.is_empty() || !amendments.dropped.is_empty() {
            amendments.shown.extend(&folds);
            amendments.shown.sort_unstable();
            amendments.dropped.sort_unstable();
            page = select(&amendments);
            if !folds.is_empty() {
                page.keep_folds(document, &folds);
            }
        }
        let elsewhere =
            Embedded::find(document, declared, &page).or_else(|| without_scripts(declared, &page, model));
        Self { page, elsewhere }
    }

    /// The published method chooses its text by itself, and needs only the headline and the body's place.
    pub fn around(document: &Document, declared: &Declared, pieces: &[Piece]) -> Self {
        let layout = Layout::new(document, &Amendments::default());
        let mut lines: Vec<usize> =
            pieces.iter().filter_map(|piece| layout.line_of(piece.node.id())).collect();
        lines.dedup();
        Self { page: Selection::of_lines(layout, declared, lines), elsewhere: None }
    }
}

fn long_hidden_blocks(document: &Document, visible: &Selection) -> Vec<NodeId> {
    let least = OUTWEIGHS * visible.mass() + NOTHING;
    let hidden = visible.layout.hidden.iter().map(|&id| document.node(id));
    hidden
        .filter(|&node| node.tag().is_block() && Bulk::of(node).plain as f32 > least)
        .map(|node| node.id())
        .collect()
}

/// A short article under its headline stands against any hidden text, unless that is marked as the body.
fn is_hidden_body(document: &Document, blocks: &[NodeId], visible: &Selection, revealed: &Selection) -> bool {
    let is_marked =
        |&id: &NodeId| hints_of(document.node(id)).settled() & (Hints::BODY | Hints::CLUTTER) == Hints::BODY;
    revealed.mass() > OUTWEIGHS * visible.mass() && (!visible.is_story() || blocks.iter().any(is_marked))
}

/// The article in the page that `<noscript>` holds.
fn without_scripts(declared: &Declared, visible: &Selection, model: &Model) -> Option<Embedded> {
    let markup =
        declared.noscript.filter(|markup| visible.mass() < NOTHING && markup.len() as f32 > SLIGHT / 2.0)?;
    let document = Document::parse(markup.to_owned()).ok()?;
    let inner = Selection::new(&document, &Amendments::default(), declared, model);
    (inner.mass() > SLIGHT / 2.0).then(|| Embedded::of_lines(document, inner.layout, inner.kept))
}
