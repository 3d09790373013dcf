//! The headline: the line that agrees with the declared titles, is set as a heading, and opens the body.

use webmine_core::{Time, Zone, is_chinese};
use webmine_dom::{Tag, unescape};

use super::Declared;
use super::letters::{Grams, letters, overlap};
use super::title::{LONGEST, strip_site};
use crate::layout::{Frame, Hints, Layout, has, head, position, tidy};

/// What each sign adds to a line's score as the headline.
mod weight {
    /// The least score of a line that is taken.
    pub const ENOUGH: f32 = 3.0;
    /// It opens a declared title: this much, and this much more as it covers the title.
    pub const OPENS_TITLE: f32 = 1.5;
    pub const COVERS_TITLE: f32 = 4.5;
    /// It lies further into a title, or only shares runs of letters with one.
    pub const INSIDE_TITLE: f32 = 5.0;
    pub const RESEMBLES_TITLE: f32 = 9.0;
    pub const H1: f32 = 3.5;
    pub const H2: f32 = 1.2;
    pub const LOWER_HEADING: f32 = 0.6;
    pub const BOLD: f32 = 0.4;
    pub const NAMED_TITLE: f32 = 0.8;
    pub const SITE_NAME: f32 = -5.0;
    pub const ELSEWHERE: f32 = -1.2;
    pub const LINK: f32 = -1.2;
    pub const FEW_LETTERS: f32 = -1.5;
    pub const NO_PARAGRAPH_SOON: f32 = -1.5;
    pub const INSIDE_BODY: f32 = -2.0;
    /// Just over the body it gains this, less this for each e-fold of distance.
    pub const OVER_BODY: f32 = 0.8;
    pub const DISTANCE: f32 = 0.35;
}

/// Sizes in bytes, and distances in lines.
mod limit {
    pub const SHORTEST: usize = 4;
    pub const FEW_LETTERS: usize = 13;
    pub const PARAGRAPH: u32 = 90;
    /// A paragraph follows a headline within so many lines.
    pub const SOON: usize = 25;
    /// A standfirst may put a headline so far into the body.
    pub const INTO_BODY: usize = 4;
    /// After so many candidates a line needs more than a class name to be one.
    pub const NAMED: usize = 8;
    /// The largest frames whose names count as the line's own, and as its surroundings.
    pub const OWN_FRAME: usize = 2;
    pub const SURROUNDINGS: usize = 12;
    pub const HEADING_LINES: usize = 3;
    /// A title for sharing that is longer than this is a headline by itself.
    pub const WHOLE_TITLE: usize = 25;
    /// An undeclared headline is so near the body, and of such a size.
    pub const NEAR_BODY: usize = 8;
    /// A subheading's number is in so many first bytes.
    pub const NUMBER: usize = 6;
    pub const UNDECLARED: std::ops::Range<usize> = 12..200;
    /// A title of more bytes or words than this is no site's or section's name.
    pub const NAME: usize = 42;
    pub const NAME_WORDS: usize = 5;
    /// A title with less than this share of its terms in the body is not about it; a line with this share is.
    pub const OFF_TOPIC: f32 = 0.34;
    pub const ON_TOPIC: f32 = 0.25;
}

/// A declared title, ready to compare.
struct Wording {
    whole: String,
    /// The length of the part that seems to be the headline.
    core: usize,
    grams: Grams,
}

impl Wording {
    /// From 0 to 6: how well a line's letters agree with it.
    fn agreement(&self, line: &str) -> f32 {
        let cover = (line.len() as f32 / self.core.max(1) as f32).min(1.0);
        match position(&self.whole, line) {
            Some(0) => weight::OPENS_TITLE + weight::COVERS_TITLE * cover,
            Some(_) => weight::INSIDE_TITLE * cover * cover,
            None => {
                weight::RESEMBLES_TITLE
                    * (self.grams.count(line) as f32 / (line.len() + self.core).max(line.len() * 2) as f32)
            }
        }
    }
}

struct Candidate {
    line: usize,
    score: f32,
    /// Whether a declared title holds it whole.
    is_declared: bool,
}

/// The lines that could be the headline.
pub(crate) struct Headlines<'a> {
    layout: &'a Layout,
    candidates: Vec<Candidate>,
    /// The best declared title, without the site's name.
    declared: String,
    /// The same title as it stands.
    whole: String,
    /// The title for sharing, without the site's name.
    shared: String,
    /// Whether the publisher keeps that title as the story's headline of record.
    is_of_record: bool,
}

impl<'a> Headlines<'a> {
    pub fn new(layout: &'a Layout, declared: &Declared) -> Self {
        let site = letters(declared.site_name.or(declared.linked.publisher.as_deref()).unwrap_or_default());
        let titles = [declared.linked.headline.as_deref(), declared.share_title, Some(&declared.title)];
        let mut titles: Vec<&str> = titles
            .into_iter()
            .flatten()
            .map(|title| head(title, LONGEST))
            .filter(|title| !title.is_empty())
            .collect();
        titles.dedup();
        let wording = |title: &&str| {
            let whole = letters(title);
            Wording {
                core: letters(strip_site(title, &site)).len(),
                grams: Grams::of([whole.as_str()]),
                whole,
            }
        };
        let wordings: Vec<_> = titles.iter().map(wording).filter(|wording| wording.whole != site).collect();
        let raw = Grams::of(titles.iter().copied());

        let mut candidates = Vec::new();
        for (index, line) in layout
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| (limit::SHORTEST..LONGEST).contains(&line.span.len()))
        {
            let (text, frame) = (layout.text_of(index), &layout.frames[line.frame]);
            let bytes = text.as_bytes();
            let echoes = (0..4).filter(|third| raw.has(&bytes[(bytes.len() - 4) * third / 3..])).count() >= 3;
            let is_h1 = |frame: &Frame| frame.tag == Tag::H1;
            let is_named = line.linked == 0
                && candidates.len() < limit::NAMED
                && (frame.hints | line.hints).intersects(Hints::TITLE);
            if !(echoes || is_named || is_h1(frame) || is_h1(&layout.frames[frame.parent])) {
                continue;
            }
            let letters = letters(text);
            if letters.is_empty() {
                continue;
            }
            let hints = layout.hints_within(index, limit::OWN_FRAME);
            let mut score = wordings.iter().map(|wording| wording.agreement(&letters)).fold(0.0, f32::max);
            score += match layout.heading_level(index) {
                Some(1) => weight::H1,
                Some(2) => weight::H2,
                Some(_) => weight::LOWER_HEADING,
                None => weight::BOLD * line.bold as f32 / line.len() as f32,
            };
            let soon = &layout.lines[index + 1..layout.lines.len().min(index + limit::SOON)];
            for (applies, change) in [
                (hints.intersects(Hints::TITLE), weight::NAMED_TITLE),
                (hints.intersects(Hints::LOGO) || letters == site, weight::SITE_NAME),
                (
                    layout
                        .hints_within(index, limit::SURROUNDINGS)
                        .intersects(Hints::ELSEWHERE | Hints::FOOTER | Hints::CAPTION),
                    weight::ELSEWHERE,
                ),
                (line.linked * 2 > line.len(), weight::LINK),
                (letters.len() < limit::FEW_LETTERS && !titles.is_empty(), weight::FEW_LETTERS),
                (soon.iter().all(|line| line.plain() < limit::PARAGRAPH), weight::NO_PARAGRAPH_SOON),
            ] {
                score += if applies { change } else { 0.0 };
            }
            let holds = |wording: &Wording| has(&wording.whole, &letters) && letters.len() * 2 > wording.core;
            candidates.push(Candidate { line: index, score, is_declared: wordings.iter().any(holds) });
        }
        let named = titles
            .iter()
            .find(|title| letters(title) != site)
            .or(titles.first())
            .copied()
            .unwrap_or_default();
        let is_linked = declared.linked.headline.as_deref() == Some(named);
        let is_of_record =
            is_linked && declared.linked.is_news && !is_chinese(named) && !named.ends_with(['…', '.']);
        let clean = |title: &str| tidy(&unescape(strip_site(head(title, LONGEST), &site)));
        // A headline of record has no site's name, unless it was copied from `<title>`.
        let ends_in_name =
            has(named, "|") && named.rsplit_once(" | ").is_some_and(|(start, end)| end.len() < start.len());
        let is_clean = is_linked
            && named != declared.title
            && !ends_in_name
            && (site.is_empty() || !letters(named).ends_with(&site));
        let (whole, shared) = (tidy(&unescape(named)), declared.share_title.map(clean).unwrap_or_default());
        Self {
            layout,
            candidates,
            declared: if is_clean { whole.clone() } else { clean(named) },
            whole,
            shared,
            is_of_record,
        }
    }

    /// The headline's line. Once the body's first line is known, nearness to it counts.
    pub fn line(&self, body: Option<usize>) -> Option<usize> {
        let placed = |&Candidate { line, score, .. }: &Candidate| {
            let nearness = match body {
                Some(body) if line > body + limit::INTO_BODY => weight::INSIDE_BODY,
                Some(body) => {
                    weight::OVER_BODY - weight::DISTANCE * (1.0 + body.saturating_sub(line) as f32).ln()
                }
                None => 0.0,
            };
            (line, score + nearness)
        };
        let best = self.candidates.iter().rev().map(placed).max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 >= weight::ENOUGH).map(|best| best.0)
    }

    /// The headline's line and its text, given the body's lines.
    pub fn choose(self, body: &[usize]) -> (Option<usize>, String) {
        let line = self.line(body.first().copied());
        match self.under_site_name(line, body).or_else(|| self.undeclared(line, body)) {
            Some(line) => (Some(line), self.layout.text_of(line).to_owned()),
            None => (line, self.text(line)),
        }
    }

    /// The heading that opens the title, where the chosen line is only the site's name at the title's end.
    fn under_site_name(&self, chosen: Option<usize>, body: &[usize]) -> Option<usize> {
        let (layout, chosen) = (self.layout, chosen?);
        let start = self.whole.strip_suffix(layout.text_of(chosen)).filter(|start| !start.is_empty())?;
        let headline = strip_site(start, "");
        let mut later = chosen + 1..layout.lines.len().min(body.first()? + limit::INTO_BODY);
        later.find(|&line| layout.text_of(line) == headline && layout.heading_level(line).is_some())
    }

    /// The heading just over the body, on a page whose titles name only its site or its section.
    fn undeclared(&self, chosen: Option<usize>, body: &[usize]) -> Option<usize> {
        let layout = self.layout;
        let name = chosen.map_or(self.declared.as_str(), |line| layout.text_of(line));
        let is_site = || chosen.is_none() || letters(&self.whole).contains(&letters(name));
        if name.len() > limit::NAME || name.split(' ').count() > limit::NAME_WORDS || !is_site() {
            return None;
        }
        let opening = body.iter().copied().find(|&line| {
            layout.lines[line].plain() > limit::PARAGRAPH * 2 / 3 && layout.heading_level(line).is_none()
        })?;
        let text = layout.text_over(&(opening..body.last()? + 1));
        let is_over_body = chosen.is_some_and(|line| {
            line + limit::NEAR_BODY / 2 > opening && layout.heading_level(line).is_some()
        });
        let has_text_between =
            chosen.is_some_and(|line| (line + 1..opening).any(|line| layout.text_of(line).ends_with('。')));
        if is_over_body || has_text_between || overlap(name, text) >= limit::OFF_TOPIC {
            return None;
        }
        let score = |line: usize| {
            let (own, words) = (&layout.lines[line], layout.text_of(line));
            let prominence = match layout.heading_level(line) {
                Some(level) => 2.0 - 0.1 * f32::from(level),
                None if own.bold == own.len() || layout.hints_within(line, 1).intersects(Hints::TITLE) => 1.0,
                None if chosen.is_none() => 0.0,
                None => return None,
            };
            let is_worded = limit::UNDECLARED.contains(&words.len())
                && own.linked == 0
                && !head(words, limit::NUMBER).contains(['.', '、'])
                && !words.ends_with(['。', '.', '：', ':'])
                && Time::find(words, Zone::UTC).is_none()
                && (Hints::MENU | Hints::DATE | Hints::AUTHOR).phrases_in(words) == 0
                && !layout.hints_apart(line, opening).intersects(Hints::ELSEWHERE | Hints::CAPTION);
            let topic = if is_worded { overlap(words, text) } else { 0.0 };
            // A line in plain type must be plainly about the body.
            (topic >= limit::ON_TOPIC * if prominence > 0.0 { 1.0 } else { 2.0 })
                .then_some((line, prominence + topic))
        };
        let near = opening.saturating_sub(limit::NEAR_BODY).max(chosen.map_or(0, |line| line + 1))..opening;
        near.rev().filter_map(score).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }

    /// The headline, given its line. Where the page's titles differ, two that agree outvote the third.
    fn text(self, line: Option<usize>) -> String {
        let Some(line) = line else { return self.declared };
        let is_declared =
            self.candidates.iter().any(|candidate| candidate.line == line && candidate.is_declared);
        let is_heading =
            |frame: &&Frame| frame.tag.heading_level().is_some() && frame.lines.len() <= limit::HEADING_LINES;
        let lines = self
            .layout
            .around(line)
            .take(3)
            .find(is_heading)
            .map_or(line..line + 1, |frame| frame.lines.clone());
        let [declared, whole, shared] =
            [&self.declared, &self.whole, &self.shared].map(|title| letters(title));
        let belongs = |&other: &usize| {
            other == line || !is_declared || declared.contains(&letters(self.layout.text_of(other)))
        };
        let text = lines.filter(belongs).map(|line| self.layout.text_of(line)).collect::<Vec<_>>().join(" ");
        let shown = letters(&text);

        // A heading often also holds a kicker before the headline, or a counter or an edit link after it.
        let follows_kicker = |title: &str| {
            shown.len() > title.len()
                && shown.ends_with(title)
                && title.len() * 2 > shown.len()
                && !is_chinese(&text)
        };
        let is_tail = |tail: &str| tail.starts_with('[') || tail.bytes().all(|byte| byte.is_ascii_digit());
        if follows_kicker(&shared) && shared.len() > limit::WHOLE_TITLE {
            self.shared
        } else if shown == whole || shown == shared || declared.is_empty() {
            text
        } else if self.is_of_record
            || (!is_declared
                && (follows_kicker(&declared) || text.strip_prefix(&self.declared).is_some_and(is_tail)))
        {
            self.declared
        } else {
            text
        }
    }
}
