//! Lines that the model keeps and a reader would not: repeats, datelines, closing notices and links.

use foldhash::{HashSet, HashSetExt};
use webmine_dom::Tag;

use super::{SHORT, SLIGHT, Selection, is_dateline, likely_lines};
use crate::formulas::Formula;
use crate::layout::{Hints, head};

/// A line of more bytes than this is not said twice by chance.
const UNIQUE: usize = 100;
/// A closing notice starts among so many last lines.
const CLOSING: usize = 6;
/// The most bytes that follow the first line of a notice, and of an appeal.
const AFTER_NOTICE: usize = 900;
const AFTER_APPEAL: usize = 400;

impl Selection {
    /// Drops the headline, and a paragraph's second copy in a pull quote or a layout for another screen.
    pub(super) fn drop_repeats(&mut self) {
        let (layout, mut seen) = (&self.layout, HashSet::with_capacity(self.kept.len()));
        self.kept.retain(|&line| {
            let text = layout.text_of(line);
            let is_prose = text.len() > UNIQUE && !matches!(layout.frame_of(line).tag, Tag::Pre | Tag::Td);
            Some(line) != self.headline && text != self.title && (!is_prose || seen.insert(text))
        });
    }

    pub(super) fn prune(&mut self) {
        let Some(opening) = self.opening() else { return };
        self.drop_entries(opening);
        self.kept.retain(|&line| line >= opening || !is_dateline(self.layout.text_of(line)));
        self.drop_closing_notice(opening);
        self.drop_closing_links(opening);
    }

    /// Under a headline with next to no text, the site's footer is the best prose on the page. Without it the
    /// bar is set anew.
    pub(super) fn drop_footer(&mut self) {
        let Some(headline) = self.headline.filter(|_| self.mass() < SLIGHT) else { return };
        let layout = &self.layout;
        let is_footer = |line: &usize| layout.hints_apart(*line, headline).settled().contains(Hints::FOOTER);
        if self.kept.iter().any(is_footer) {
            for line in (0..layout.lines.len()).filter(is_footer) {
                self.chances[line] = 0.0;
            }
            self.kept = likely_lines(layout, &self.chances);
        }
    }

    /// A notice runs on to the end; so does whatever follows an appeal to follow the site or to subscribe.
    fn drop_closing_notice(&mut self, opening: usize) {
        let (layout, kept) = (&self.layout, &self.kept);
        let closing = kept.len().saturating_sub(CLOSING).max(kept.partition_point(|&line| line <= opening));
        let may_be_cut_short = self.mass() < 3.0 * SLIGHT;
        let is_end = |&at: &usize| {
            let text = layout.text_of(kept[at]);
            let rest: usize = kept[at + 1..].iter().map(|&line| layout.lines[line].span.len()).sum();
            let is_offer = || {
                may_be_cut_short
                    && !text.contains(['“', '"', '「'])
                    && Formula::Offer.fits(text)
                    && !Formula::Offer.is_mentioned_in(&self.title)
            };
            (rest < AFTER_NOTICE && is_notice(text))
                || (rest < AFTER_APPEAL && (is_appeal(text) || is_offer()))
        };
        if let Some(end) = (closing..kept.len()).find(is_end) {
            self.kept.truncate(end);
        }
    }

    /// Drops the links that close the body under a label such as "More stories", or that outweigh a brief.
    fn drop_closing_links(&mut self, opening: usize) {
        let layout = &self.layout;
        let is_link = |line: usize| {
            layout.lines[line].links > 0 && layout.lines[line].plain() * 4 < layout.lines[line].len()
        };
        let Some(&last) = self.kept.last() else { return };
        let Some(label) = (opening..=last).rfind(|&line| !is_link(line)) else { return };
        let text = layout.text_of(label);
        let has_links = layout.lines.len() > label + 1 && is_link(label + 1);
        let bytes = |lines: &[usize]| lines.iter().map(|&line| layout.lines[line].len()).sum::<u32>();
        let (before, links) = self.kept.split_at(self.kept.partition_point(|&line| line <= label));
        if has_links && text.len() < SHORT / 2 && Hints::RELATED.phrases_in(text) > 0 {
            self.kept.retain(|&line| line < label);
        } else if bytes(links) > bytes(before) && (bytes(before) as f32) < SLIGHT {
            self.kept.retain(|&line| line <= label);
        }
    }
}

/// A label such as 声明：, or a paragraph that opens with a legal formula and goes on with more. An article
/// on copyright seldom does both.
fn is_notice(text: &str) -> bool {
    let is_label = text.len() <= 15 && text.ends_with([':', '：']);
    Hints::NOTICE.phrases_in(head(text, 24)) > 0
        && (is_label || Hints::NOTICE.phrases_in(head(text, 300)) >= 3)
}

/// A Chinese call to follow, share or download. The model knows the English ones, but has seen few of these.
fn is_appeal(text: &str) -> bool {
    let addresses = || {
        ["你", "您", "请", "請", "欢迎", "歡迎", "立即", "扫", "掃"].iter().any(|word| text.contains(word))
    };
    text.len() < 400
        && !text.contains(['“', '「'])
        && addresses()
        && (Hints::SHARE | Hints::PROMOTION).phrases_in(text) >= 2
}
