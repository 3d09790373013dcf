//! The publication time: every statement of one is weighed, and statements of one day support each other.

use memchr::memmem;
use serde::Serialize;
use webmine_core::time::{Date, TimeMatch};
use webmine_core::{Time, Zone};

use super::declared::Claim;
use super::{Addresses, Scene};
use crate::layout::{Hints, head, position};

/// Where the publication time was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DateSource {
    /// schema.org's `datePublished`.
    JsonLd,
    /// A `<meta>` element.
    Meta,
    /// An attribute, such as `<time datetime>`.
    Attribute,
    /// The page's visible text.
    Text,
    /// The page's address.
    Url,
    /// Data in a script.
    Script,
    /// The page states only when it was last changed.
    Modified,
}

#[derive(Debug, Clone, Copy)]
struct Statement {
    time: Time,
    source: DateSource,
    weight: f32,
}

/// With a statement of this weight in hand, the far parts of the page are not searched.
const CONVINCING: f32 = 5.0;

/// Statements past this many are a list of other stories.
const MOST_STATEMENTS: usize = 100;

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

impl Scene<'_> {
    pub fn published(&self, addresses: &Addresses, zone: Zone) -> Option<(Time, DateSource)> {
        let language = self.declared.language.unwrap_or("en").to_ascii_lowercase().replace('_', "-");
        let month_first = (language != "en").then_some(language == "en-us");
        let mut search = Search { scene: self, zone, month_first, found: Vec::new() };
        search.declared();
        let mut urls = addresses.own().into_iter().chain(&addresses.canonical);
        search.found.extend(urls.find_map(|url| in_address(url.path())).map(|date| Statement {
            time: Time::on(date, zone),
            source: DateSource::Url,
            weight: 4.0,
        }));
        for line in self.byline_lines() {
            let is_closing = line + 2 >= self.body.end && line > self.body.start + 1;
            if is_closing
                && search.is_convinced()
                && !head(self.layout.text_of(line), 60).contains("riginally")
            {
                continue;
            }
            let distance = line.abs_diff(self.top()).min(line.abs_diff(self.body.start) + 3);
            let near = if line < self.top() { 6.5 } else { 8.0 - 0.1 * distance as f32 };
            search.line(line, if is_closing { 4.5 } else { near });
        }
        if !search.is_convinced() {
            search.scripts();
        }
        if !search.is_convinced() {
            let (top, lines) = (self.top(), self.layout.lines.len());
            for line in (top.saturating_sub(30)..lines).take(3000) {
                let distance = line.abs_diff(top).min(line.abs_diff(self.body.end) + 10);
                // Far from the headline, a date inside a link is another story's.
                if self.layout.lines[line].plain() > 0 || distance < 15 {
                    search.line(line, 3.5 - 0.3 * (1.0 + distance as f32).ln());
                }
            }
        }
        search.best().map(|best| (best.time, best.source))
    }
}

struct Search<'a> {
    scene: &'a Scene<'a>,
    zone: Zone,
    /// How to read 01/02/2024 where nothing else on the page settles it; bare `en` does not say.
    month_first: Option<bool>,
    found: Vec<Statement>,
}

impl Search<'_> {
    fn add(&mut self, time: Time, source: DateSource, weight: f32) {
        if weight > 0.0 && self.found.len() < MOST_STATEMENTS && (1971..2100).contains(&time.date().year()) {
            self.found.push(Statement { time, source, weight });
        }
    }

    fn is_convinced(&self) -> bool {
        self.found.iter().any(|statement| statement.weight >= CONVINCING)
    }

    fn field(&mut self, text: &str, source: DateSource, weight: f32) {
        // A short number here is an id, not a spreadsheet's day.
        if let Some(time) = Time::parse(text, self.zone)
            .ok()
            .filter(|_| text.len() > 5)
            .or_else(|| Time::find(text, self.zone))
        {
            self.add(time, source, weight);
        }
    }

    fn declared(&mut self) {
        let declared = self.scene.declared;
        if let Some(text) = &declared.linked.published {
            self.field(text, DateSource::JsonLd, if declared.linked.is_article { 10.0 } else { 8.5 });
        }
        if let Some(text) = &declared.linked.modified {
            self.field(text, DateSource::Modified, 1.0);
        }

        for (claim, source, weight) in [
            (Claim::Published, DateSource::Meta, 9.5),
            (Claim::Unspecified, DateSource::Meta, 5.5),
            (Claim::Modified, DateSource::Modified, 1.0),
        ] {
            let start = self.found.len();
            for (_, text) in declared.times.iter().filter(|time| time.0 == claim).take(3) {
                self.field(text, source, weight);
            }
            // Where such claims differ, the later ones are of republications.
            self.found[start..].sort_by_key(|statement| statement.time.timestamp() / (3 * 86_400));
            (0..)
                .zip(&mut self.found[start..])
                .for_each(|(rank, statement): (u8, _)| statement.weight -= f32::from(rank) * 0.3);
        }
    }

    /// The dates in a line's attributes and text, which count for `weight` if nothing speaks for or against them.
    fn line(&mut self, index: usize, weight: f32) {
        let Scene { layout, document, .. } = *self.scene;
        let (line, text) = (&layout.lines[index], layout.text_of(index));
        let marks = &layout.marks[layout.marks.partition_point(|mark| mark.span.end <= line.span.start)..];
        let marks = &marks[..marks.iter().take(16).take_while(|mark| mark.span.end <= line.span.end).count()];
        // Once the page has declared a time, only a byline can say more.
        let start = if text.len() > 160 && self.found.first().is_some_and(|first| first.weight > 8.0) {
            ""
        } else {
            head(text, 240)
        };
        let start = if ["20", "19", "年"].iter().any(|year| start.contains(year)) { start } else { "" };
        if marks.is_empty() && start.is_empty() {
            return;
        }
        let hints = layout.hints_within(index, 2);
        let weight = weight
            - if self.scene.is_elsewhere(index) { 4.0 } else { 0.0 }
            - if hints.intersects(Hints::CAPTION) { 3.0 } else { 0.0 };
        let labelled = |before: &str, hints: Hints| {
            let before = before[before.floor_char_boundary(before.len().saturating_sub(26))..].to_lowercase();
            let last = |words: &[&str]| {
                words.iter().filter(|_| before.len() > 3).filter_map(|word| position(&before, word)).max()
            };
            match (last(UPDATED), last(PUBLISHED)) {
                _ if last(DECOYS).is_some() => (DateSource::Text, -10.0),
                (Some(updated), published) if published.is_none_or(|published| published < updated + 10) => {
                    (DateSource::Modified, -4.0)
                }
                _ if before.contains("originally") => (DateSource::Text, 8.0),
                (_, Some(_)) => (DateSource::Text, 1.5),
                _ if hints.intersects(Hints::MODIFIED) => (DateSource::Modified, -3.0),
                _ => (DateSource::Text, if hints.intersects(Hints::DATE) { 0.5 } else { 0.0 }),
            }
        };
        let label_line = index
            .checked_sub(1)
            .map(|previous| layout.text_of(previous))
            .filter(|previous| previous.len() < 20)
            .unwrap_or_default();
        let before = |at: usize| if at == 0 { label_line } else { &text[..at] };
        for mark in marks {
            let node = document.node(mark.node);
            if let Some(value) = ["datetime", "content", "title"].iter().find_map(|name| node.attr(name)) {
                let (source, change) =
                    labelled(before(mark.span.start.saturating_sub(line.span.start)), mark.hints);
                let source = if source == DateSource::Text { DateSource::Attribute } else { source };
                self.field(value, source, weight + change + 0.1);
            }
        }
        for (rank, mention) in Time::mentions(start, self.zone).take(3).enumerate() {
            let (source, change) = match text[mention.span.end..].trim_start() {
                "修改" | "更新" => (DateSource::Modified, -4.0),
                _ => labelled(before(mention.span.start), hints),
            };
            // A date in a sentence or in a link to another story is seldom the article's own.
            let in_sentence = text.len() > 160
                || text.ends_with(['。', '！', '”'])
                || text[mention.span.end..].starts_with('，');
            let wordy = if mention.time.is_bare_date() && in_sentence { 5.5 } else { 0.0 };
            let teaser = if line.linked > 45 && line.linked * 2 > line.len() { 2.5 } else { 0.0 };
            let clock = if mention.time.is_bare_date() { 0.0 } else { 0.5 };
            let Some(time) = self.reading(&mention) else { continue };
            let weight = weight + clock - wordy - teaser - 0.5 * rank as f32;
            // The time of a change is worth little, but more than nothing.
            let weight =
                (weight + change).max(if source == DateSource::Modified { weight.min(0.8) } else { 0.0 });
            self.add(time, source, weight + if weight > 7.0 && self.corrects(time) { 5.0 } else { 0.0 });
        }
    }

    /// Whether a byline's time is far from all that the page declares. Then it is not the modified time,
    /// nor the same time in another zone, and the declared one is usually that of an import.
    fn corrects(&self, time: Time) -> bool {
        let mut declared = self
            .found
            .iter()
            .filter(|other| !matches!(other.source, DateSource::Text | DateSource::Attribute));
        let strong = declared.clone().filter(|other| other.weight > 8.0).count();
        let is_earliest = declared.clone().all(|other| time < other.time);
        (strong == 1 || (strong > 1 && is_earliest))
            && declared.all(|other| other.time.timestamp().abs_diff(time.timestamp()) > 2 * 86_400)
    }

    fn reading(&self, mention: &TimeMatch) -> Option<Time> {
        let Some(month_first) = mention.month_first else { return Some(mention.time) };
        let is_stated = |time: &Time| self.found.iter().any(|statement| statement.time.date() == time.date());
        let by_custom = self.month_first.map(|is_custom| if is_custom { month_first } else { mention.time });
        [mention.time, month_first].into_iter().find(is_stated).or(by_custom)
    }

    /// Looks for `publishTime: "…"` and the like, on pages that a script fills in.
    fn scripts(&mut self) {
        let finder = memmem::Finder::new("ub");
        let keys = ["ublish", "ubtime", "ubTime", "ubdate", "ubDate", "ub_time", "ub_date"];
        for script in &self.scene.declared.scripts {
            for rest in finder
                .find_iter(script.as_bytes())
                .map(|at| &script[at..])
                .filter(|rest| keys.iter().any(|key| rest.starts_with(key)))
            {
                let value = head(rest, 70).trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
                let value = value
                    .trim_start_matches(['"', '\'', ':', '=', ' ', '\\'])
                    .split(['"', '\'', ',', ';', '}', '\\'])
                    .next();
                let count = self.found.len();
                self.field(value.unwrap_or_default(), DateSource::Script, 4.8);
                if self.found.len() > count {
                    return;
                }
            }
        }
    }

    /// The fullest statement of the day with the most support.
    fn best(&self) -> Option<Statement> {
        let on_day = |day: Date| self.found.iter().filter(move |other| other.time.date() == day);
        let support = |statement: &&Statement| {
            let others = on_day(statement.time.date())
                .filter(|other| other.source != statement.source && other.source != DateSource::Modified);
            statement.weight + 0.3 * others.map(|other| other.weight).fold(0.0, f32::max)
        };
        let chosen = self.found.iter().rev().max_by(|a, b| support(a).total_cmp(&support(b)))?;
        let fullness = |statement: &&Statement| {
            let is_own = statement.source != DateSource::Modified || chosen.source == DateSource::Modified;
            // Chinese sites often stamp Beijing time as UTC; the visible clock is then the one to trust.
            let mislabelled = self.zone == Zone::CHINA
                && on_day(chosen.time.date()).any(|other| {
                    other.source == DateSource::Text
                        && statement.time.offset().is_zero()
                        && other.time.local().map(|at| (at.hour(), at.minute()))
                            == statement.time.local().map(|at| (at.hour(), at.minute()))
                });
            (
                is_own,
                !statement.time.is_bare_date() && statement.weight > 3.0,
                !mislabelled,
                (statement.weight * 10.0) as i32,
            )
        };
        on_day(chosen.time.date()).rev().max_by_key(fullness).copied()
    }
}

/// The day in `/2025/03/07/`, `/2025-03/07/`, `/2025/0307/` or `/t20250307_1.html`.
fn in_address(path: &str) -> Option<Date> {
    let numbers: Vec<&str> =
        head(path, 400).split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).collect();
    let day = |digits: &str| {
        Time::parse(digits, Zone::UTC).ok().map(Time::date).filter(|date| (1995..2100).contains(&date.year()))
    };
    (0..numbers.len()).find_map(|at| match numbers[at..] {
        [whole, ..] if whole.len() == 8 => day(whole),
        [first, second, ..] if matches!((first.len(), second.len()), (4, 4) | (6, 2)) => {
            day(&format!("{first}{second}"))
        }
        [year, month, date, ..] if year.len() == 4 => day(&format!("{year}-{month}-{date}")),
        _ => None,
    })
}
