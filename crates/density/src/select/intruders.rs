//! Blocks of good prose that are not the article: a consent panel, an offer, or the next story.

use webmine_dom::{NodeId, Tag};

use super::{Selection, is_dateline};
use crate::formulas::Formula;
use crate::layout::{Frame, Hints, head};
use crate::meta::Declared;

/// A panel has at most this many bytes.
const LARGEST_PANEL: usize = 3000;
/// A panel shows what it is in so many of its first lines.
const PANEL_OPENING: usize = 2;
/// A byline is within so many lines of its headline.
const BYLINE: usize = 4;

impl Selection {
    /// The blocks that took the model in.
    pub fn intruders(&self, declared: &Declared) -> Vec<NodeId> {
        let layout = &self.layout;
        let Some(headline) = self.headline else { return Vec::new() };
        let Some(first) = (headline + 1..layout.lines.len()).find(|&line| self.is_paragraph(line)) else {
            return Vec::new();
        };
        let mut found = self.later_stories(declared, headline, first);
        // Panels stand before the headline or after the rest of the body.
        let mut lines = &self.kept[..];
        while let Some(panel) = lines.last().and_then(|&line| self.panel_around(line, headline, first)) {
            found.push(panel.node);
            lines = &lines[..lines.partition_point(|&line| line < panel.lines.start)];
        }
        let opening = lines.first().filter(|&&line| line < headline);
        found.extend(
            opening.and_then(|&line| self.panel_around(line, headline, first)).map(|panel| panel.node),
        );
        found
    }

    /// `first` is the first paragraph under the headline.
    fn panel_around(&self, line: usize, headline: usize, first: usize) -> Option<&Frame> {
        let layout = &self.layout;
        let is_apart = |frame: &&Frame| {
            !frame.lines.contains(&headline)
                && !frame.lines.contains(&first)
                && layout.text_over(&frame.lines).len() <= LARGEST_PANEL
        };
        let body = self.container(first);
        let has_control = |frame: &&Frame| {
            let is_control = |line: usize| {
                layout.lines[line].linked * 2 > layout.lines[line].len()
                    || layout.lines[line].linked > 0 && layout.lines[line].len() < 80
            };
            frame.lines.len() > 1 && frame.lines.clone().any(is_control)
        };
        let panel = layout.around(line).take_while(is_apart).find(has_control)?;
        // A section that is set like the one before it goes on with the article.
        let is_section =
            layout.around(first).any(|frame| !frame.tokens.is_empty() && layout.are_alike(frame, panel))
                || (!body.tokens.is_empty() && self.container(line).tokens == body.tokens);
        // A frame may hold a story's free paragraphs as well as the offer.
        let kept = self.kept.iter().filter(|line| panel.lines.contains(line));
        let opening: Vec<&str> = kept.take(PANEL_OPENING).map(|&line| layout.text_of(line)).collect();
        let fits = |formula: Formula| {
            formula.fits(layout.text_over(&panel.lines))
                && opening.iter().any(|text| formula.is_mentioned_in(text))
                && !formula.is_mentioned_in(&self.title)
        };
        (!is_section && (fits(Formula::Consent) || fits(Formula::Offer))).then_some(panel)
    }

    /// The stories that an endless page holds after its own, each with a headline and a byline set like its own.
    fn later_stories(&self, declared: &Declared, headline: usize, first: usize) -> Vec<NodeId> {
        let layout = &self.layout;
        let (heading, story) = (layout.frame_of(headline), layout.common_frame(headline, first));
        let start = head(layout.text_of(headline), 24);
        let is_named =
            declared.title.contains(start) || declared.share_title.is_some_and(|title| title.contains(start));
        if !is_named || declared.linked.is_live || self.span().end <= story.lines.end {
            return Vec::new();
        }
        let has_byline = |line: usize| {
            (line.saturating_sub(1)..layout.lines.len().min(line + BYLINE)).any(|line| {
                is_dateline(layout.text_of(line))
                    || layout.hints_within(line, 1).intersects(Hints::AUTHOR | Hints::DATE)
            })
        };
        let is_headline = |frame: &&Frame| {
            frame.tag == heading.tag
                && frame.tokens == heading.tokens
                && (frame.tag == Tag::H1 || !frame.tokens.is_empty())
                && layout.text_over(&frame.lines) != layout.text_over(&heading.lines)
        };
        let later =
            &layout.frames[layout.frames.partition_point(|frame| frame.lines.start < story.lines.end)..];
        let stories = later.iter().filter(is_headline).filter_map(|title| {
            let apart = layout.around(title.lines.start).take_while(|frame| !frame.lines.contains(&headline));
            let other = apart.last().filter(|frame| frame.lines.len() > title.lines.len())?;
            (story.tag == Tag::Article || has_byline(title.lines.start)).then_some(other.node)
        });
        // The next story may have a lesser heading, and its text in a container like the body's.
        let body = self.container(first);
        let is_story = |frame: &&Frame| {
            frame.tag == Tag::Article
                && story.tag == Tag::Article
                && !body.tokens.is_empty()
                && layout.heading_level(frame.lines.start).is_some()
                && frame
                    .lines
                    .clone()
                    .any(|line| self.is_paragraph(line) && self.container(line).tokens == body.tokens)
        };
        stories.chain(later.iter().filter(is_story).map(|frame| frame.node)).collect()
    }
}
