//! The headline: the line that agrees with the declared titles, is set as a heading, and opens the body.

use std::ops::Range;

use webmine_core::is_chinese;
use webmine_dom::{Tag, unescape};

use super::Declared;
use crate::layout::{Frame, Hints, Layout, head, tidy};

/// The least score of a line that is taken for the headline.
const ENOUGH: f32 = 3.0;
const LONGEST: usize = 400;

/// A text's letters and digits, in lower case.
pub(crate) fn letters(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '0'..='9' | 'a'..='z' | 'A'..='Z' => letters.push(c.to_ascii_lowercase()),
            '\0'..='\x7f' => {}
            '\u{4e00}'..='\u{9fff}' => letters.push(c),
            '\u{ff01}'..='\u{ff5e}' => letters.extend(
                char::from_u32(c as u32 - 0xfee0)
                    .filter(char::is_ascii_alphanumeric)
                    .map(|c| c.to_ascii_lowercase()),
            ),
            _ if c.is_alphanumeric() => letters.extend(c.to_lowercase()),
            _ => {}
        }
    }
    letters
}

/// The runs of four bytes in some texts, as a small Bloom filter that ignores ASCII case.
struct Grams([u64; 128]);

impl Grams {
    fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut bits = [0; 128];
        for gram in texts.into_iter().flat_map(|text| text.as_bytes().windows(4)) {
            bits[Self::bit(gram) / 64] |= 1 << (Self::bit(gram) % 64);
        }
        Self(bits)
    }

    fn bit(gram: &[u8]) -> usize {
        let gram = u32::from_le_bytes([gram[0], gram[1], gram[2], gram[3]]) | 0x2020_2020;
        (gram.wrapping_mul(0x9e37_79b1) >> 19) as usize
    }

    fn has(&self, gram: &[u8]) -> bool {
        self.0[Self::bit(gram) / 64] >> (Self::bit(gram) % 64) & 1 == 1
    }

    fn count(&self, text: &str) -> usize {
        text.as_bytes().windows(4).filter(|gram| self.has(gram)).count()
    }
}

/// A title's parts, cut at the marks that set off a site's or a section's name.
fn parts(title: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let mut previous = ' ';
    for (at, c) in title.char_indices() {
        let next = title[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_mark = match c {
            '|' | '｜' => true,
            '_' => !(previous.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()),
            '-' | '－' => {
                previous == ' '
                    || next == '-'
                    || previous == '-'
                    || (!next.is_ascii_digit() && (previous > '\u{2e80}' || next > '\u{2e80}'))
            }
            '–' | '—' | '·' | '»' | '•' | '/' | '>' | '~' => previous == ' ' && next == ' ',
            _ => false,
        };
        if is_mark {
            parts.push(start..at);
            start = at + c.len_utf8();
        }
        previous = c;
    }
    parts.push(start..title.len());
    parts.retain(|part| !title[part.clone()].trim().is_empty());
    parts
}

/// A declared title without the names of its site and section.
fn strip_site<'t>(title: &'t str, site: &str) -> &'t str {
    let mut parts = parts(title);
    if parts.len() > 1 {
        parts.retain(|part| letters(&title[part.clone()]) != site);
    }
    // Names trail the headline far more often than they lead it.
    let worth = |index: usize| parts[index].len() * if index == 0 { 2 } else { 1 };
    let Some(chief) = (0..parts.len()).rev().max_by_key(|&index| worth(index)) else { return title };
    let is_kicker = chief == 1 && parts.len() > 2;
    title[parts[if is_kicker { 0 } else { chief }].start..parts[chief].end].trim()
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
        match self.whole.find(line) {
            Some(0) => 1.5 + 4.5 * cover,
            Some(_) => 5.0 * cover * cover,
            None => {
                9.0 * (self.grams.count(line) as f32 / (line.len() + self.core).max(line.len() * 2) as f32)
            }
        }
    }
}

/// The lines that could be the headline.
pub(crate) struct Headlines<'a> {
    layout: &'a Layout,
    /// Each with its score, and whether a declared title holds it whole.
    candidates: Vec<(usize, f32, bool)>,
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
        for (index, line) in
            layout.lines.iter().enumerate().filter(|(_, line)| (4..LONGEST).contains(&line.span.len()))
        {
            let (text, frame) = (layout.text_of(index), &layout.frames[line.frame]);
            let bytes = text.as_bytes();
            let echoes = (0..4).filter(|third| raw.has(&bytes[(bytes.len() - 4) * third / 3..])).count() >= 3;
            let is_h1 = |frame: &Frame| frame.tag == Tag::H1;
            let is_named = line.linked == 0
                && candidates.len() < 8
                && (frame.hints | line.hints).intersects(Hints::TITLE);
            if !(echoes || is_named || is_h1(frame) || is_h1(&layout.frames[frame.parent])) {
                continue;
            }
            let letters = letters(text);
            if letters.is_empty() {
                continue;
            }
            let hints = layout.hints_within(index, 2);
            let mut score = wordings.iter().map(|wording| wording.agreement(&letters)).fold(0.0, f32::max);
            score += match layout.heading_level(index) {
                Some(1) => 3.5,
                Some(2) => 1.2,
                Some(_) => 0.6,
                None => 0.4 * line.bold as f32 / line.len() as f32,
            };
            let soon = &layout.lines[index + 1..layout.lines.len().min(index + 25)];
            for (applies, change) in [
                (hints.intersects(Hints::TITLE), 0.8),
                (hints.intersects(Hints::LOGO) || letters == site, -5.0),
                (
                    layout
                        .hints_within(index, 12)
                        .intersects(Hints::ELSEWHERE | Hints::FOOTER | Hints::CAPTION),
                    -1.2,
                ),
                (line.linked * 2 > line.len(), -1.2),
                (letters.len() < 13, -1.5),
                (soon.iter().all(|line| line.plain() < 90), -1.5),
            ] {
                score += if applies { change } else { 0.0 };
            }
            candidates.push((
                index,
                score,
                wordings
                    .iter()
                    .any(|wording| wording.whole.contains(&letters) && letters.len() * 2 > wording.core),
            ));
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
        let ends_in_name = named.rsplit_once(" | ").is_some_and(|(start, end)| end.len() < start.len());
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
        let placed = |&(line, score, _): &(usize, f32, bool)| {
            let nearness = match body {
                Some(body) if line > body + 4 => -2.0,
                Some(body) => 0.8 - 0.35 * (1.0 + body.saturating_sub(line) as f32).ln(),
                None => 0.0,
            };
            (line, score + nearness)
        };
        let best = self.candidates.iter().rev().map(placed).max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 >= ENOUGH).map(|best| best.0)
    }

    /// The headline, given its line. Where the page's titles differ, two that agree outvote the third.
    pub fn text(self, line: Option<usize>) -> String {
        let Some(line) = line else { return self.declared };
        let is_declared =
            self.candidates.iter().any(|&(candidate, _, declared)| candidate == line && declared);
        let is_heading = |frame: &&Frame| frame.tag.heading_level().is_some() && frame.lines.len() <= 3;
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
        if follows_kicker(&shared) && shared.len() > 25 {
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

/// The last part of a `<title>` of several, which is usually the site's name.
pub(super) fn site_in_title<'t>(title: &'t str, headline: &str) -> Option<&'t str> {
    let parts = parts(head(title, LONGEST));
    let names = parts.iter().skip(1).rev().map(|part| title[part.clone()].trim());
    names.filter(|name| !headline.contains(name)).find(|name| name.len() <= 30)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declared_title_loses_its_sites_name() {
        for (title, want) in [
            ("Well-known ferry retires - Courier", "Well-known ferry retires"),
            ("Harbour Courier | Tides", "Tides"),
            ("1-6月港口吞吐量增长_财经频道_晨报网", "1-6月港口吞吐量增长"),
            ("观察｜老码头改建之后人气回升-晨报网", "观察｜老码头改建之后人气回升"),
        ] {
            assert_eq!(strip_site(title, "harbourcourier"), want);
        }
    }
}
