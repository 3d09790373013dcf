//! Where a text names a subject, and how much of the text that makes.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use webmine_text::Segmented;

use crate::dateline::Dateline;

/// So many sentences open a body, after any dateline.
const LEAD_SENTENCES: u32 = 2;
/// A text that names a subject in this share of its sentences, and at least [`RECURRING`] times, is about it.
const SHARE_OF_SENTENCES: f32 = 0.2;
const RECURRING: usize = 3;

/// Where a text names a subject.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The indices of the tokens that hold it.
    pub tokens: Range<usize>,
    /// Its bytes in the title or the body as written.
    pub range: Range<usize>,
    /// The number of its sentence: 0 for the title, and from 1 in the body.
    pub sentence: u32,
}

impl Occurrence {
    /// Whether it is in the title.
    pub fn in_title(&self) -> bool {
        self.sentence == 0
    }
}

/// How much of a text a subject takes up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    /// The text names it on the way to something else.
    Passing,
    /// The text is about it.
    About,
}

impl Prominence {
    /// Judges a subject by its occurrences; `None` if there are none.
    ///
    /// A text is about a subject that its title names; that its lead names, if the subject comes back or the text is
    /// no more than a lead; or that a fifth of its sentences name, three times at least.
    pub fn of(text: &Segmented, occurrences: &[Occurrence]) -> Option<Self> {
        let first = occurrences.first()?;
        if first.in_title() {
            return Some(Self::About);
        }
        let sentences = text.tokens().next_back().map_or(0, |last| last.sentence);
        let start = Dateline::find(text.body()).map_or(0, |dateline| dateline.range.end);
        let opening = text.body_tokens().find(|token| token.start >= start).map_or(1, |token| token.sentence);
        let naming = occurrences.chunk_by(|a, b| a.sentence == b.sentence).count();
        let leads = first.sentence < opening + LEAD_SENTENCES;
        let is_brief = text.title().is_empty() && sentences < opening + LEAD_SENTENCES;
        let recurs = naming >= RECURRING && naming as f32 >= SHARE_OF_SENTENCES * sentences as f32;
        let returns = leads
            && naming > 1
            && (naming >= RECURRING || naming as f32 >= SHARE_OF_SENTENCES * sentences as f32);
        Some(if is_brief || recurs || returns { Self::About } else { Self::Passing })
    }
}

/// The token that holds a byte of the text's folded form.
fn token_at(text: &Segmented, offset: usize) -> usize {
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = low.midpoint(high);
        if text.phrase(0..middle + 1).len() <= offset { low = middle + 1 } else { high = middle }
    }
    low
}

/// The occurrence at some bytes of the text's folded form, unless it runs over the end of a sentence.
pub(super) fn locate(text: &Segmented, folded: &Range<usize>) -> Option<Occurrence> {
    let tokens = token_at(text, folded.start)..token_at(text, folded.end - 1) + 1;
    let (first, last) = (text.get(tokens.start)?, text.get(tokens.end - 1)?);
    let end_of = |at: usize| text.phrase(0..at + 1).len();
    // Folding keeps the number of characters, so the ends are found by counting those that are left over.
    let before = first.term[..folded.start + first.term.len() - end_of(tokens.start)].chars().count();
    let after = last.term[last.term.len() + folded.end - end_of(tokens.end - 1)..].chars().count();
    let start = first.start + text.surface(&first).chars().take(before).map(char::len_utf8).sum::<usize>();
    let end = last.end - text.surface(&last).chars().rev().take(after).map(char::len_utf8).sum::<usize>();
    (first.sentence == last.sentence).then_some(Occurrence {
        tokens,
        range: start..end,
        sentence: first.sentence,
    })
}
