//! The facts around the body: what the page declares, weighed against what it shows.

mod byline;
mod date;
mod declared;
mod headline;
mod json_ld;
mod language;
mod letters;
mod links;
mod names;
mod title;

use std::ops::Range;

pub use date::DateSource;
pub(crate) use declared::Declared;
pub(crate) use headline::Headlines;
pub(crate) use language::language;
pub(crate) use letters::{letters, overlap};
pub(crate) use links::Addresses;
pub use links::Image;
use webmine_dom::Document;

use crate::layout::{Hints, Layout};

/// A byline after a standfirst is within so many lines of the headline, each of fewer bytes than this.
const STANDFIRST_BYLINE: usize = 10;
const LONGEST_PIECE: u32 = 40;

/// A page whose headline and body have been found.
pub(crate) struct Scene<'a> {
    pub document: &'a Document<'a>,
    pub declared: &'a Declared<'a>,
    pub layout: &'a Layout,
    pub headline: Option<usize>,
    /// From the first line of the body to its last.
    pub body: Range<usize>,
    /// The keys and values beside a body that was found in the page's data.
    pub facts: Vec<(&'a str, &'a str)>,
}

impl Scene<'_> {
    /// The line that the article opens with.
    fn top(&self) -> usize {
        self.headline.unwrap_or(self.body.start)
    }

    /// Whether a line belongs to a menu, a comment or another story's teaser.
    fn is_elsewhere(&self, line: usize) -> bool {
        [self.top(), self.body.start]
            .iter()
            .all(|&anchor| self.layout.hints_apart(line, anchor).intersects(Hints::ELSEWHERE))
    }

    /// The lines where bylines are, likeliest first: under the headline, at the body's start, over the
    /// headline, and around the body's end.
    fn byline_lines(&self) -> impl Iterator<Item = usize> {
        let (top, body) = (self.top(), &self.body);
        let under = top..body.start.clamp(top, top + 20) + 2;
        let opening = body.start.saturating_sub(10).max(under.end)..body.start + 2;
        let over = (top.saturating_sub(4)..top).rev();
        let closing = body.end.saturating_sub(2).max(opening.end)..body.end + 6;
        // A standfirst that is kept as the body's first line puts the byline inside the body.
        let inside = under.end.max(opening.end)..(top + STANDFIRST_BYLINE).min(closing.start);
        let inside =
            inside.filter(|&line| self.layout.lines.get(line).is_some_and(|line| line.len() < LONGEST_PIECE));
        let lines = under.chain(opening).chain(over).chain(closing).chain(inside);
        lines.filter(|&line| line < self.layout.lines.len() && Some(line) != self.headline)
    }
}
