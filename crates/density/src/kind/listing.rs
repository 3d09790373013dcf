//! Telling a page of teasers from a post, which may be as short as one.

use webmine_core::{Time, Zone};
use webmine_dom::{Node, Tag};

use super::Findings;
use crate::layout::{Frame, Hints, head};
use crate::meta::letters;
use crate::select::Selection;

/// A card's title is among its first so many lines, and a card lies within so many frames of its text.
const CARD_HEAD: usize = 4;
const CARD_DEPTH: usize = 12;
/// A listing has at most this share of its text outside cards, or this many bytes.
const INTRODUCTION_SHARE: f32 = 0.15;
const INTRODUCTION: f32 = 200.0;
/// One card of more bytes than this, on a page that claims to be an article, is that article.
const LONGEST_TEASER: f32 = 1000.0;
/// A title is the page's own if `<title>` has so many of its first bytes.
const TITLE_START: usize = 24;
/// A byline is within so many lines of its headline, and no other date is within so many.
const BYLINE: usize = 3;
const AROUND: usize = 8;
/// A byline has at most this many bytes, and a link in or beside it at most this many.
const BYLINE_BYTES: usize = 240;
const NAME_BYTES: usize = 24;
/// How many of the body's lines are looked at.
const SAMPLE: usize = 200;

impl Findings<'_> {
    /// Whether nearly all of the body lies in cards, each under a title that leads to another page.
    pub(super) fn is_teasers(&self, body: &Selection) -> bool {
        if self.scene.declared.linked.is_article {
            return false;
        }
        let layout = &body.layout;
        let (mut inside, mut outside, mut cards) = (0.0, 0.0, Vec::<&Frame>::new());
        for &line in body.kept.iter().take(SAMPLE) {
            let is_inside = cards.last().is_some_and(|card| card.lines.contains(&line)) || {
                let card = layout.around(line).take(CARD_DEPTH).find(|frame| self.is_card(frame));
                cards.extend(card);
                card.is_some()
            };
            *if is_inside { &mut inside } else { &mut outside } += layout.lines[line].len() as f32;
            // An article with linked sections, such as a list of the best boots, has an introduction.
            if inside == 0.0 && outside > INTRODUCTION {
                return false;
            }
        }
        let Some(&card) = cards.first() else { return false };
        let has_twin = || {
            layout.frames.iter().any(|other| {
                other.lines != card.lines && layout.are_alike(card, other) && self.is_card(other)
            })
        };
        let is_own_story = cards.len() == 1 && inside > LONGEST_TEASER && self.scene.declared.says_article;
        let is_under_heading = self.scene.headline.is_some_and(|line| line < card.lines.start);
        outside <= (INTRODUCTION_SHARE * inside).max(INTRODUCTION.min(inside))
            && !is_own_story
            && (has_twin()
                || cards
                    .iter()
                    .any(|card| (is_under_heading && card.tag == Tag::Article) || self.leads_on(card)))
    }

    /// Whether a frame opens with a title that is not the page's, and that leads to another page.
    fn is_card(&self, frame: &Frame) -> bool {
        let layout = self.scene.layout;
        let holds_own_headline =
            self.scene.headline.is_some_and(|line| frame.lines.contains(&line) && self.is_declared(line));
        if frame.lines.len() < 2 || frame.depth <= 2 || holds_own_headline {
            return false;
        }
        let is_title = |&line: &usize| {
            layout.heading_level(line).is_some()
                || layout.hints_within(line, 1).intersects(Hints::TITLE)
                || (line == frame.lines.start
                    && frame.lines.len() <= CARD_HEAD
                    && layout.lines[line].linked as usize > NAME_BYTES)
        };
        let Some(title) = frame.lines.clone().take(CARD_HEAD).find(is_title) else {
            return false;
        };
        let own = &layout.lines[title];
        // A card may be covered by an empty link, so that its title is none.
        let is_covered = || {
            let is_cover = |node: Node| {
                node.tag() == Tag::A
                    && node.first_child().is_none()
                    && node.attr("href").is_some_and(|href| !href.starts_with('#'))
            };
            self.scene.document.node(frame.node).children().any(is_cover)
        };
        ((own.linked > 0 && own.plain() < 4 && !own.jumps) || is_covered()) && !self.is_declared(title)
    }

    /// Whether a line is the title that the page declares, and not the site's name at the end of that.
    fn is_declared(&self, line: usize) -> bool {
        let (declared, start) = (self.scene.declared, head(self.scene.layout.text_of(line), TITLE_START));
        let holds = |title: &str| {
            title.contains(start) && (title.starts_with(start) || start.len() * 2 > TITLE_START)
        };
        holds(&declared.title) || declared.share_title.is_some_and(holds)
    }

    /// Whether a card ends in a link such as "Read more".
    fn leads_on(&self, card: &Frame) -> bool {
        const LABELS: [&str; 6] =
            ["readmore", "continuereading", "阅读全文", "閱讀全文", "阅读更多", "继续阅读"];
        let layout = self.scene.layout;
        let is_label = |line: usize| {
            layout.lines[line].is_link()
                && LABELS.contains(&letters(head(layout.text_of(line), 2 * NAME_BYTES)).as_str())
        };
        card.lines.clone().rev().take(CARD_HEAD).any(is_label)
    }

    /// Whether the page's own headline has one date by it. A list has one by each of its links.
    pub(super) fn has_dated_headline(&self) -> bool {
        let Some(headline) = self.scene.headline.filter(|_| self.is_dated) else { return false };
        let layout = self.scene.layout;
        if layout.heading_level(headline).is_none()
            && !layout.hints_within(headline, 1).intersects(Hints::TITLE)
        {
            return false;
        }
        let is_dated = |line: &usize| {
            let text = layout.text_of(*line);
            *line != headline && text.len() < BYLINE_BYTES && Time::find(text, Zone::UTC).is_some()
        };
        let mut dated =
            (headline.saturating_sub(BYLINE)..layout.lines.len().min(headline + AROUND)).filter(is_dated);
        let Some(first) = dated.next().filter(|line| line.abs_diff(headline) <= BYLINE) else { return false };
        let leads_away = |line: usize| {
            layout.anchors_in(line).any(|link| link.span.len() > NAME_BYTES)
                || (layout.lines[line].is_link() && layout.heading_level(line).is_some())
        };
        // The date and the headline are in a frame of their own, or side by side; a list's date is in its entry.
        let entry = layout.around(first).take_while(|frame| !frame.lines.contains(&headline)).last();
        let is_listed = entry.is_some_and(|entry| {
            entry
                .lines
                .clone()
                .take(AROUND)
                .any(|line| leads_away(line) || layout.heading_level(line).is_some())
        });
        self.scene.declared.linked.is_article || (!is_listed && dated.all(|line| line <= first + 1))
    }
}
