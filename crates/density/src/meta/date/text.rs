//! The dates that a page shows.

use std::ops::Range;

use webmine_core::time::{Partial, TimeMatch};
use webmine_core::{Time, Zone};
use webmine_dom::{Node, Tag};

use super::search::{DateSource, Search, Statement};
use super::weights::{change, level, limit, source};
use crate::layout::{Hints, head, position, tail};
use crate::meta::Scene;

const UPDATED: &[&str] = &[
    "updat",
    "modifi",
    "edited",
    "review",
    "revis",
    "aktualis",
    "actualiz",
    "mis à jour",
    "更新",
    "修改",
    "修訂",
    "编辑于",
];
const PUBLISHED: &[&str] =
    &["publi", "posted", "veröffentlicht", "发布", "發布", "發佈", "发表", "發表", "时间", "時間", "日期"];
const DECOYS: &[&str] =
    &["today", "推荐", "今天", "今日", "注册", "註冊", "截止", "截至", "joined", "deadline", "expire"];

/// What follows the date of a dispatch: 新华社北京3月7日电.
const DISPATCH: [char; 4] = ['电', '電', '讯', '訊'];

/// What the words before a date and the names around it say: where it is from, and what to add to its weight.
fn labelled(before: &str, hints: Hints) -> (DateSource, f32) {
    let before =
        before[before.floor_char_boundary(before.len().saturating_sub(limit::LABEL))..].to_ascii_lowercase();
    let last = |words: &[&str]| {
        words.iter().filter(|_| before.len() > 3).filter_map(|word| position(&before, word)).max()
    };
    match (last(UPDATED), last(PUBLISHED)) {
        _ if last(DECOYS).is_some() => (DateSource::Text, change::DECOY),
        (Some(updated), published)
            if published.is_none_or(|published| published < updated + limit::LABEL_GAP) =>
        {
            (DateSource::Modified, change::LABEL_UPDATED)
        }
        _ if before.contains("originally") => (DateSource::Text, change::ORIGINALLY),
        (_, Some(_)) => (DateSource::Text, change::LABEL_PUBLISHED),
        _ if hints.intersects(Hints::MODIFIED) => (DateSource::Modified, change::NAMED_MODIFIED),
        _ => (DateSource::Text, if hints.intersects(Hints::DATE) { change::NAMED_DATE } else { 0.0 }),
    }
}

/// Whether a text may hold a year: 2025, 1998, 114年 or 114/03.
fn has_year(text: &str) -> bool {
    let is_minguo = |bytes: &[u8]| matches!(bytes, [b'1', b'0'..=b'2', b'0'..=b'9', b'/' | b'.' | b'-']);
    ["20", "19", "年"].iter().any(|year| text.contains(year))
        || (text.len() < limit::BYLINE && text.as_bytes().windows(4).any(is_minguo))
}

/// Whether the date at `span` is a part of a sentence.
fn is_in_sentence(text: &str, span: &Range<usize>) -> bool {
    let small_words = || text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count();
    text.len() > limit::BYLINE
        || text.ends_with(['。', '！', '”'])
        || text[span.end..].starts_with('，')
        || (text.len() - span.len() > limit::WORDS
            && small_words() >= if text.ends_with(['.', '?', '!']) { 4 } else { 8 })
}

impl<'a> Search<'a> {
    /// The dates in a line's attributes and text, which count for `weight` if nothing speaks for or against them.
    pub fn line(&mut self, index: usize, weight: f32) {
        let Scene { layout, document, .. } = *self.scene;
        let (line, text) = (&layout.lines[index], layout.text_of(index));
        let marks = &layout.marks[layout.marks.partition_point(|mark| mark.span.end <= line.span.start)..];
        let marks = &marks
            [..marks.iter().take(limit::MARKS).take_while(|mark| mark.span.end <= line.span.end).count()];
        // Once the page has declared a time, only a byline can say more.
        let is_declared = self.found.first().is_some_and(|first| first.weight > level::DECLARED);
        let start =
            if text.len() > limit::BYLINE && is_declared { "" } else { head(text, limit::LINE_START) };
        let start = if has_year(start) { start } else { "" };
        if marks.is_empty() && start.is_empty() {
            return;
        }
        let (hints, weight) =
            (layout.hints_within(index, limit::OWN_FRAME), weight + self.surroundings(index));
        let label_line = index.checked_sub(1).map(|previous| layout.text_of(previous));
        let label_line = label_line.filter(|previous| previous.len() < limit::LABEL_LINE).unwrap_or_default();
        let before = |at: usize| if at == 0 { label_line } else { &text[..at] };
        for mark in marks {
            let node = document.node(mark.node);
            if let Some(value) = ["datetime", "content", "title", "data-timestamp", "data-time"]
                .iter()
                .find_map(|name| node.attr(name))
            {
                let (source, change) =
                    labelled(before(mark.span.start.saturating_sub(line.span.start)), mark.hints);
                let source = if source == DateSource::Text { DateSource::Attribute } else { source };
                self.field(value, source, weight + change + change::ATTRIBUTE);
            }
        }
        for (rank, mention) in Time::mentions(start, self.zone).take(limit::MENTIONS).enumerate() {
            let after = text[mention.span.end..].trim_start();
            let (source, label) = match after {
                "修改" | "更新" => (DateSource::Modified, change::LABEL_UPDATED),
                _ => labelled(before(mention.span.start), hints),
            };
            let (is_bare, in_sentence) = (mention.time.is_bare_date(), is_in_sentence(text, &mention.span));
            let is_labelled = label >= change::LABEL_PUBLISHED || source == DateSource::Modified;
            let wording = match in_sentence {
                false => 0.0,
                true if !is_bare
                    && (is_labelled
                        || (mention.span.start == 0 && !after.starts_with(['，', ',', '许', '左']))
                        || text.len() > limit::BYLINE && !self.scene.body.contains(&index)) =>
                {
                    0.0
                }
                true if is_labelled || after.starts_with(DISPATCH) || !self.is_story_text(index) => {
                    change::DISPATCH
                }
                true => change::DECOY,
            };
            let is_beside_link = line.linked > limit::HEADLINE && line.linked * 2 > line.len();
            let Some(time) = self.reading(&mention) else { continue };
            let weight = weight
                + wording
                + if is_bare { 0.0 } else { change::CLOCK }
                + if is_beside_link { change::BESIDE_LINK } else { 0.0 }
                + change::LATER_MENTION * rank as f32;
            let least =
                if source == DateSource::Modified { weight.min(source::MODIFIED_IN_TEXT) } else { 0.0 };
            let weight = (weight + label).max(least);
            let is_byline = weight > level::BYLINE && (!in_sentence || label == change::ORIGINALLY);
            if is_byline && self.corrects(time) && self.found.len() < limit::STATEMENTS {
                self.corrections.push(self.found.len());
            }
            self.add(time, source, weight);
        }
    }

    /// Whether a line is one of the story's own sentences, whose dates are those of its events.
    fn is_story_text(&self, line: usize) -> bool {
        (self.scene.top()..self.scene.body.end).contains(&line)
    }

    /// What a line's place adds to the weight of its dates.
    fn surroundings(&self, line: usize) -> f32 {
        let layout = self.scene.layout;
        let is_caption = layout.hints_within(line, limit::OWN_FRAME).intersects(Hints::CAPTION);
        // An entry of a list of other stories is a long link and its date.
        let entry = layout
            .around(line)
            .take(3)
            .take_while(|frame| frame.lines.len() <= 3)
            .find(|frame| matches!(frame.tag, Tag::Li | Tag::Dd | Tag::Tr));
        let is_listed = entry.is_some_and(|entry| {
            let is_headline = |other: usize| {
                layout.anchors_in(other).filter_map(|link| layout.text.get(link.span.clone())).any(|text| {
                    let least = limit::LISTED_HEADLINE as usize * if text.is_ascii() { 2 } else { 1 };
                    text.len() >= least && Time::find(text, self.zone).is_none()
                })
            };
            // A row may also be a byline in a table that lays the page out.
            let mut neighbours = (entry.lines.start.saturating_sub(entry.lines.len())..layout.lines.len())
                .take(3 * entry.lines.len());
            let is_one_of_several = entry.tag != Tag::Tr
                || neighbours.any(|other| {
                    !entry.lines.contains(&other)
                        && Time::find(head(layout.text_of(other), limit::BYLINE), self.zone).is_some()
                });
            is_one_of_several
                && !entry.lines.contains(&self.scene.top())
                && entry.lines.clone().any(is_headline)
        });
        let signs = [
            (is_listed, change::DECOY),
            (is_caption, change::CAPTION),
            (self.scene.is_elsewhere(line), change::ELSEWHERE),
        ];
        signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum()
    }

    /// A date whose year, month and day are separate lines or elements, as on a calendar's leaf.
    pub fn pieces(&mut self, first: usize, weight: f32) {
        let layout = self.scene.layout;
        let lines = (first..layout.lines.len()).take(limit::PIECES).map(|line| layout.text_of(line));
        let from_elements = || {
            let texts =
                self.nodes_of(first).filter_map(Node::as_text).map(str::trim).filter(|text| !text.is_empty());
            (layout.lines[first].span.len() <= 2 * limit::PIECE)
                .then(|| joined(texts.collect(), self.zone))?
        };
        if let Some(time) = joined(lines.take_while(|text| text.len() <= limit::PIECE).collect(), self.zone)
            .or_else(from_elements)
        {
            self.add(time, DateSource::Text, weight + self.surroundings(first));
        }
    }

    /// The nodes from a line's first text to the next line's.
    fn nodes_of(&self, line: usize) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let Scene { layout, document, .. } = *self.scene;
        let end = layout.lines.get(line + 1).map_or(usize::MAX, |next| next.node.index());
        let nodes = document.nodes().skip(layout.lines[line].node.index() - 1);
        nodes.take_while(move |node| node.id().index() < end).take(limit::MARKS)
    }

    /// A byline's time that is relative or has no year.
    pub fn partial(&mut self, index: usize, weight: f32) {
        let Scene { layout, document, .. } = *self.scene;
        let text = layout.text_of(index);
        let Some(partial) = (text.len() < limit::BYLINE).then(|| Partial::find(text)).flatten() else {
            return;
        };
        let (span, surroundings) = (partial.span(), self.surroundings(index));
        if is_in_sentence(text, &span)
            || surroundings < 0.0
            || layout.heading_level(index).is_some()
            || layout.lines[index].linked > limit::HEADLINE
        {
            return;
        }
        let (source, label) =
            labelled(tail(&text[..span.start], limit::LABEL), layout.hints_within(index, limit::OWN_FRAME));
        // The whole time is often in a tooltip.
        let mut holders = self.nodes_of(index).filter_map(Node::parent);
        if let Some(time) = holders.find_map(|node| {
            Time::parse(node.attr("title").filter(|title| title.len() > limit::ID)?, self.zone).ok()
        }) {
            return self.add(
                time,
                if source == DateSource::Text { DateSource::Attribute } else { source },
                weight + label,
            );
        }
        let in_year = self.year.and_then(|year| partial.in_year(year, self.zone));
        match in_year.or_else(|| partial.before(document.fetched()?, self.zone)) {
            Some(time) => self.add(time, source, weight + label + change::PARTIAL),
            None => {
                self.is_relative |=
                    source == DateSource::Text && label >= 0.0 && index <= self.scene.body.start
            }
        }
    }

    /// Whether a byline's time is far from all that the page declares. Then it is not the modified time,
    /// nor the same time in another zone, and the declared one is usually that of an import.
    fn corrects(&self, time: Time) -> bool {
        let mut declared = self
            .found
            .iter()
            .filter(|other| !matches!(other.source, DateSource::Text | DateSource::Attribute));
        let strong = declared.clone().filter(|other| other.weight > level::DECLARED).count();
        let is_swapped = |other: Time| {
            (other.date().month(), other.date().day()) == (time.date().day(), time.date().month())
        };
        let is_earliest = declared.clone().all(|other| time < other.time);
        (strong == 1 || (strong > 1 && is_earliest))
            && declared.all(|other| {
                other.time.timestamp().abs_diff(time.timestamp()) > limit::ZONES_APART
                    && !is_swapped(other.time)
            })
    }

    /// Lets bylines correct the declared time, unless the page shows that time too.
    pub fn apply_corrections(&mut self) {
        let is_shown =
            |statement: &Statement| matches!(statement.source, DateSource::Text | DateSource::Attribute);
        let is_declared = |day| {
            self.found
                .iter()
                .any(|other| !is_shown(other) && other.weight > level::DECLARED && other.time.date() == day)
        };
        if !self
            .found
            .iter()
            .any(|other| is_shown(other) && other.weight > level::BYLINE && is_declared(other.time.date()))
        {
            for &index in &self.corrections {
                if let Some(statement) = self.found.get_mut(index) {
                    statement.weight += change::CORRECTS;
                }
            }
        }
    }

    fn reading(&self, mention: &TimeMatch) -> Option<Time> {
        let Some(month_first) = mention.month_first else { return Some(mention.time) };
        let is_stated = |time: &Time| self.found.iter().any(|statement| statement.time.date() == time.date());
        let by_custom = self.month_first.map(|is_custom| if is_custom { month_first } else { mention.time });
        [mention.time, month_first].into_iter().find(is_stated).or(by_custom)
    }
}

/// The date that some short pieces make together.
fn joined(mut pieces: Vec<&str>, zone: Zone) -> Option<Time> {
    let year_of = |piece: &str| {
        piece.trim_end_matches('年').parse().ok().filter(|year| limit::WEB_YEARS.contains(year))
    };
    let is_day = |piece: &str| piece.trim_end_matches('日').parse::<u8>().is_ok();
    match pieces[..] {
        [] | [_] => None,
        [day, month, ..] | [month, day, ..]
            if is_day(day) && month.len() > 5 && year_of(head(month, 4)).is_some() =>
        {
            let mark = month[4..]
                .chars()
                .next()
                .filter(char::is_ascii_punctuation)
                .map_or(String::new(), String::from);
            Time::parse(&format!("{month}{mark}{day}"), zone).ok()
        }
        _ => Time::find(&pieces.join(" "), zone)
            .filter(|_| pieces.iter().all(|piece| Time::find(piece, zone).is_none()))
            .or_else(|| {
                let year = year_of(pieces.remove(pieces.iter().position(|piece| year_of(piece).is_some())?))?;
                Partial::find(&pieces.join(" "))
                    .filter(|partial| partial.span().start == 0)?
                    .in_year(year, zone)
            }),
    }
}
