//! What can be said of each line before any is judged: its text, its frames, and its place.

use foldhash::HashMap;
use webmine_dom::Tag;

use super::cues::{Cues, Leaning};
use super::{Anchors, Row, Totals, scale, share, signed};
use crate::layout::{Frame, Hints, Layout, Line, head, mix, text_tokens};

pub(super) const WIDTH: usize = 114;

/// Counts over one line's text.
#[derive(Clone, Copy, Default)]
pub(super) struct Wording {
    commas: u32,
    stops: u32,
    pub digits: u32,
    capitals: u32,
    /// 3 for a full stop, 2 for a colon, 1 for an ellipsis.
    ending: u8,
    /// The roles of a short line's phrases.
    phrases: Hints,
    /// Bytes that read as sentences.
    pub prose: f32,
}

impl Wording {
    fn of(layout: &Layout, index: usize) -> Self {
        let (line, text) = (&layout.lines[index], layout.text_of(index));
        if line.plain() == 0 {
            return Self::default();
        }
        let bytes = head(text, 255).as_bytes();
        let count = |test: fn(u8, u8) -> bool| {
            u32::from(
                bytes
                    .iter()
                    .zip(&bytes[1..])
                    .fold(0_u8, |count, (&a, &b)| count.wrapping_add(u8::from(test(a, b)))),
            )
        };
        let ending = match text
            .trim_end_matches(['"', '\'', '”', '’', '»', '“', '」', '』', ')', '）'])
            .chars()
            .next_back()
        {
            Some('…') => 1,
            Some('.') if text.ends_with("..") => 1,
            Some(':' | '：' | ';' | '；') => 2,
            Some('.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟') => 3,
            _ => 0,
        };
        let mut wording = Self {
            // The last two bytes of ， and 、, then of 。.
            commas: count(|a, b| (a == b',') | ((a == 0xbc) & (b == 0x8c)) | ((a == 0x80) & (b == 0x81))),
            stops: count(|a, b| ((a == b'.') & (b == b' ')) | ((a == 0x80) & (b == 0x82))),
            digits: count(|_, b| b.is_ascii_digit()),
            capitals: count(|a, _| a.is_ascii_uppercase()),
            ending,
            ..Self::default()
        };
        if text.len() <= 40 {
            text_tokens(text, |token| wording.phrases |= Hints::of_phrase(token));
        }
        let punctuated = wording.commas + wording.stops > 0 || ending == 3;
        let plain = line.plain() as f32;
        wording.prose =
            (plain - 25.0).max(0.0) * plain / line.len() as f32 * if punctuated { 1.0 } else { 0.3 };
        wording
    }
}

/// What a frame inherits, and what it holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// Roles of it and of the frames around it, up to those that hold the headline or most of the page.
    pub hints: Hints,
    leaning: Leaning,
    own_leaning: Leaning,
    /// The nearest frame, itself included, that holds several lines.
    pub holder: usize,
    /// The nearest frame with more lines than it has.
    pub outer: usize,
    /// The nearest frame, itself included, that holds the headline.
    with_headline: usize,
    /// The outermost frame around it, itself included, that does not hold the headline.
    branch: usize,
    /// The nearest frame, itself included, that holds the described line.
    with_described: usize,
    /// 1 inside the headline's `<article>`, 2 inside another.
    story: u8,
    /// The frames with the same tags and names all the way up share a number.
    pub path: usize,
    /// The most frames of several lines that share a path with it or with one around it.
    repeats: u32,
    /// The prose of the lines that it is the holder of, and half that of the holders just inside it.
    held: f32,
    /// The prose's share that the nearest cluttered frame holds, if there is one.
    clutter: u8,
    /// The prose's share that the nearest frame named as a body holds, and the nearest `<article>`.
    body: u8,
    article: u8,
    /// Whether it is inside a list, a table, a figure.
    inside: [u8; 3],
}

/// Sums over the lines or frames that share a path.
#[derive(Clone, Copy, Default)]
struct Kin {
    lines: u32,
    bytes: u32,
    linked: u32,
    prose: f32,
    holders: u32,
}

/// A page, measured.
pub(super) struct Survey<'a> {
    pub layout: &'a Layout,
    pub anchors: Anchors,
    pub wordings: Vec<Wording>,
    pub settings: Vec<Setting>,
    pub paths: usize,
    pub bytes: Totals,
    pub prose: Totals,
    /// Each line's features. A link among links, far from any prose, has none: it is not body text.
    pub rows: Vec<Option<[u8; WIDTH]>>,
}

impl<'a> Survey<'a> {
    pub fn new(layout: &'a Layout, anchors: Anchors, names: &Cues) -> Self {
        let wordings: Vec<_> = (0..layout.lines.len()).map(|line| Wording::of(layout, line)).collect();
        let mut survey = Self {
            layout,
            anchors,
            bytes: Totals::new(layout.lines.iter().map(|line| line.len() as f32)),
            prose: Totals::new(wordings.iter().map(|wording| wording.prose)),
            wordings,
            settings: Vec::with_capacity(layout.frames.len()),
            paths: 0,
            rows: Vec::new(),
        };
        survey.settle_frames(names);
        let kin = survey.gather();
        survey.rows = survey.describe(&kin);
        survey
    }

    fn settle_frames(&mut self, names: &Cues) {
        let layout = self.layout;
        let mut paths = HashMap::with_capacity_and_hasher(layout.frames.len() / 2, Default::default());
        for (index, frame) in layout.frames.iter().enumerate() {
            let parent = self.settings.get(frame.parent).copied().unwrap_or_default();
            let tokens = &layout.tokens[frame.tokens.clone()];
            let own_leaning = tokens.iter().fold(Leaning::default(), |sum, &token| sum.and(names.of(token)));
            let prose = share(self.prose.over(&frame.lines) + 1.0, self.prose.all() + 1.0);
            let has_headline = self.anchors.headline.is_some_and(|line| frame.lines.contains(&line));
            let is_wrapper = if self.anchors.headline.is_some() { has_headline } else { prose > 28 };
            // A heading such as "Comments" names the frame that it opens.
            let opener = frame.lines.clone().next().filter(|_| frame.lines.len() > 2);
            let announced = opener.map_or(Hints::empty(), |line| self.wordings[line].phrases);
            let hints =
                frame.hints | announced.intersection(Hints::COMMENT | Hints::RELATED | Hints::CONTENTS);
            let name = tokens.iter().take(3).fold(frame.tag as u32, |hash, &token| mix(hash, token));
            let fresh = paths.len();
            let inside =
                [matches!(frame.tag, Tag::Li | Tag::Dd), frame.tag == Tag::Table, frame.tag == Tag::Figure];
            self.settings.push(Setting {
                hints: if is_wrapper { Hints::empty() } else { parent.hints | hints },
                leaning: if is_wrapper { Leaning::default() } else { parent.leaning.and(own_leaning) },
                own_leaning,
                holder: if frame.lines.len() > 1 { index } else { parent.holder },
                outer: if layout.frames[frame.parent].lines == frame.lines {
                    parent.outer
                } else {
                    frame.parent
                },
                with_headline: if has_headline { index } else { parent.with_headline },
                branch: if parent.with_headline == frame.parent { index } else { parent.branch },
                with_described: if self.anchors.described.is_some_and(|line| frame.lines.contains(&line)) {
                    index
                } else {
                    parent.with_described
                },
                story: if frame.tag == Tag::Article { 2 - u8::from(has_headline) } else { parent.story },
                path: *paths.entry((parent.path as u32, name)).or_insert(fresh),
                clutter: if hints.intersects(Hints::CLUTTER) { prose } else { parent.clutter },
                body: if hints.intersects(Hints::BODY) && frame.lines.len() > 1 {
                    prose
                } else {
                    parent.body
                },
                article: if frame.tag == Tag::Article { prose } else { parent.article },
                inside: std::array::from_fn(|kind| {
                    parent.inside[kind].saturating_add(u8::from(inside[kind]))
                }),
                repeats: 0,
                held: 0.0,
            });
        }
        self.paths = paths.len();
    }

    fn gather(&mut self) -> Vec<Kin> {
        let mut kin = vec![Kin::default(); self.paths];
        for (line, wording) in self.layout.lines.iter().zip(&self.wordings) {
            let Setting { holder, path, hints, .. } = self.settings[line.frame];
            let prose =
                wording.prose * if hints.intersects(Hints::COMMENT | Hints::FOOTER) { 0.1 } else { 1.0 };
            let outer = self.settings[holder].outer;
            self.settings[holder].held += prose;
            self.settings[outer].held += prose / 2.0;
            let kin = &mut kin[path];
            *kin = Kin {
                lines: kin.lines + 1,
                bytes: kin.bytes + line.len(),
                linked: kin.linked + line.linked,
                prose: kin.prose + prose,
                ..*kin
            };
        }
        for (frame, setting) in self.layout.frames.iter().zip(&self.settings) {
            kin[setting.path].holders += u32::from(frame.lines.len() > 1);
        }
        for (index, frame) in self.layout.frames.iter().enumerate() {
            self.settings[index].repeats =
                self.settings[frame.parent].repeats.max(kin[self.settings[index].path].holders);
        }
        kin
    }

    /// A line's holder and the two frames of more lines around that.
    pub fn holders(&self, line: usize) -> [usize; 3] {
        let first = self.settings[self.layout.lines[line].frame].holder;
        let second = self.settings[first].outer;
        [first, second, self.settings[second].outer]
    }

    fn describe(&self, kin: &[Kin]) -> Vec<Option<[u8; WIDTH]>> {
        let Layout { lines, frames, .. } = self.layout;
        let linked = Totals::new(lines.iter().map(|line| line.linked as f32));
        let dated = |(line, wording): (&Line, &Wording)| f32::from(wording.digits >= 4 && line.len() < 70);
        let dated = Totals::new(lines.iter().zip(&self.wordings).map(dated));
        // Headings that are links, or as large as a headline, open other stories.
        let is_title = |line: &Line| {
            frames[line.frame].tag.heading_level().is_some_and(|level| level == 1 || line.plain() < 4)
        };
        let titles = Totals::new(lines.iter().map(|line| f32::from(is_title(line))));
        let all_prose = self.prose.all();
        let (fullest, most_held) = self
            .settings
            .iter()
            .map(|setting| setting.held)
            .enumerate()
            .fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        let fullest = &frames[fullest].lines;
        let most_kin = kin.iter().map(|kin| kin.prose).fold(0.0, f32::max);
        let of_holder = |(frame, setting): (&Frame, &Setting)| {
            if frame.lines.len() < 2 {
                return [0; 6];
            }
            let (bytes, count) = (self.bytes.over(&frame.lines), frame.lines.len());
            [
                share(self.prose.over(&frame.lines), all_prose),
                share(linked.over(&frame.lines), bytes),
                scale(count as u32),
                scale((bytes / count as f32) as u32),
                share(setting.held, most_held),
                share(dated.over(&frame.lines), count as f32),
            ]
        };
        let holders: Vec<[u8; 6]> = frames.iter().zip(&self.settings).map(of_holder).collect();
        let brief: Vec<[u8; 2]> = lines
            .iter()
            .map(|line| [scale(line.len()), share(line.linked as f32, line.len() as f32)])
            .collect();
        let near =
            |line: usize, step: isize| brief.get(line.wrapping_add_signed(step)).copied().unwrap_or_default();
        let headline_depth = self.anchors.headline.map_or(0, |line| frames[lines[line].frame].depth);
        // Lines since a "Comments" or "Related" heading that follows some prose.
        let mut since_closer = None;

        let describe = |index: usize| {
            let (line, wording) = (&lines[index], &self.wordings[index]);
            let (frame, setting) = (&frames[line.frame], &self.settings[line.frame]);
            let (length, tag, kin) = (line.len() as f32, frame.tag, &kin[setting.path]);
            let counted = length.min(255.0);
            let (earlier, later) = (index.saturating_sub(6)..index, index + 1..lines.len().min(index + 7));
            let own = self.holders(index);
            let is_remote = self.settings[own[0]].held.max(self.settings[own[1]].held) < 0.3 * most_held;
            if line.plain() < 4
                && is_remote
                && self.prose.over(&(index.saturating_sub(2)..later.end.min(index + 3))) < 10.0
            {
                return None;
            }
            let mut row = Row::new();
            row.add(brief[index]);
            row.add([
                scale(wording.prose as u32),
                scale(line.links),
                scale(wording.commas),
                scale(wording.stops),
                wording.ending,
            ]);
            row.add([share(wording.digits as f32, counted), share(wording.capitals as f32, counted)]);
            row.add([share(line.bold as f32, length), share(line.quiet as f32, length)]);
            row.add([share(length, line.source as f32), scale(line.elements), scale(line.images)]);
            row.add(
                [
                    line.after_break,
                    line.jumps,
                    tag == Tag::P,
                    tag == Tag::Pre,
                    matches!(tag, Tag::Td | Tag::Th),
                ]
                .map(u8::from),
            );
            row.add([tag.heading_level().map_or(0, |level| 7 - level), scale(frame.lines.len() as u32)]);
            row.add(setting.inside);
            for step in [-2, -1, 1, 2] {
                row.add(near(index, step));
            }
            row.add([scale(self.prose.over(&earlier) as u32), scale(self.prose.over(&later) as u32)]);

            own.iter().for_each(|&holder| row.add(holders[holder]));
            row.add([
                share(kin.prose, most_kin),
                scale(kin.lines),
                scale(kin.bytes / kin.lines),
                share(kin.linked as f32, kin.bytes as f32),
            ]);
            row.add([scale(setting.repeats), setting.clutter, setting.body, setting.article]);
            row.add((setting.hints | line.hints).flags());
            row.add(
                [
                    setting.hints.intersects(Hints::CLUTTER),
                    frames[own[0]].hints.intersects(Hints::BODY),
                    wording.phrases != Hints::empty(),
                ]
                .map(u8::from),
            );
            row.add(setting.leaning.features());
            row.add(setting.own_leaning.features());
            row.add(self.settings[own[0]].own_leaning.features());

            let to_fullest = index as isize - index.clamp(fullest.start, fullest.end.max(1) - 1) as isize;
            row.add([
                share(self.prose.before(index), all_prose),
                share(index as f32, lines.len() as f32),
                signed(to_fullest),
            ]);
            row.add([scale(all_prose as u32), share(wording.prose, all_prose)]);
            let headline = self.anchors.headline.unwrap_or(0);
            let between = headline.min(index)..headline.max(index);
            let common = &frames[setting.with_headline];
            row.add([u8::from(self.anchors.headline.is_some()), signed(index as isize - headline as isize)]);
            row.add([scale(self.prose.over(&between) as u32), scale(linked.over(&between) as u32)]);
            row.add([
                share(self.prose.over(&common.lines), all_prose),
                share(common.lines.len() as f32, lines.len() as f32),
            ]);
            row.add([scale(frame.depth - common.depth), scale(headline_depth - common.depth)]);
            if wording.phrases.intersects(Hints::COMMENT | Hints::RELATED)
                && index > headline
                && self.prose.over(&between) > 100.0
            {
                since_closer = Some(index);
            }
            row.add([since_closer.map_or(0, |closer| 64 - scale((index - closer) as u32).min(63))]);
            let branch = &frames[setting.branch].lines;
            let ahead = |start: usize| scale(self.prose.over(&(headline.min(start)..start)) as u32);
            row.add([
                setting.story,
                share(self.prose.over(branch), all_prose),
                ahead(branch.start),
                ahead(frames[own[0]].lines.start),
            ]);
            row.add([scale(titles.over(&between) as u32)]);
            row.add(self.anchors.described.map_or([0; 3], |described| {
                let common = &frames[setting.with_described];
                [
                    signed(index as isize - described as isize),
                    share(common.lines.len() as f32, lines.len() as f32),
                    1 + scale(frame.depth - common.depth),
                ]
            }));
            Some(row.finish())
        };
        (0..lines.len()).map(describe).collect()
    }
}
