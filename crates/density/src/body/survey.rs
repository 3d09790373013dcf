//! What can be said of each line before any is judged: its text, its frames, and its place.

use foldhash::HashMap;
use webmine_dom::Tag;

use super::cues::{Cues, Leaning};
use super::features::{Described, Features, Holder, Size, Surveyed, scale, share, signed};
use super::{Anchors, Totals};
use crate::layout::{Frame, Hints, Layout, Line, Marks, head, mix, text_tokens};

pub(super) const WIDTH: usize = Surveyed::WIDTH;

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
        let Marks { commas, stops, digits, capitals } = Marks::of(head(text, 255));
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
        let mut wording = Self { commas, stops, digits, capitals, ending, ..Self::default() };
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
                return Holder::default();
            }
            let (bytes, count) = (self.bytes.over(&frame.lines), frame.lines.len());
            Holder {
                prose_share: share(self.prose.over(&frame.lines), all_prose),
                link_share: share(linked.over(&frame.lines), bytes),
                lines: scale(count as u32),
                mean_length: scale((bytes / count as f32) as u32),
                held_prose: share(setting.held, most_held),
                dated_share: share(dated.over(&frame.lines), count as f32),
            }
        };
        let holders: Vec<Holder> = frames.iter().zip(&self.settings).map(of_holder).collect();
        let sizes: Vec<Size> = lines
            .iter()
            .map(|line| Size {
                length: scale(line.len()),
                link_share: share(line.linked as f32, line.len() as f32),
            })
            .collect();
        let near =
            |line: usize, step: isize| sizes.get(line.wrapping_add_signed(step)).copied().unwrap_or_default();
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
            let headline = self.anchors.headline.unwrap_or(0);
            let between = headline.min(index)..headline.max(index);
            if wording.phrases.intersects(Hints::COMMENT | Hints::RELATED)
                && index > headline
                && self.prose.over(&between) > 100.0
            {
                since_closer = Some(index);
            }
            let (common, branch) = (&frames[setting.with_headline], &frames[setting.branch].lines);
            let ahead = |start: usize| scale(self.prose.over(&(headline.min(start)..start)) as u32);
            let [list_depth, table_depth, figure_depth] = setting.inside;
            let features = Surveyed {
                size: sizes[index],
                prose: scale(wording.prose as u32),
                links: scale(line.links),
                commas: scale(wording.commas),
                stops: scale(wording.stops),
                ending: wording.ending,
                digit_share: share(wording.digits as f32, counted),
                capital_share: share(wording.capitals as f32, counted),
                bold_share: share(line.bold as f32, length),
                quiet_share: share(line.quiet as f32, length),
                density: share(length, line.source as f32),
                elements: scale(line.elements),
                images: scale(line.images),
                after_break: line.after_break,
                jumps: line.jumps,
                in_paragraph: tag == Tag::P,
                preformatted: tag == Tag::Pre,
                in_cell: matches!(tag, Tag::Td | Tag::Th),
                heading_size: tag.heading_level().map_or(0, |level| 7 - level),
                frame_lines: scale(frame.lines.len() as u32),
                list_depth,
                table_depth,
                figure_depth,
                second_before: near(index, -2),
                before: near(index, -1),
                after: near(index, 1),
                second_after: near(index, 2),
                prose_before: scale(self.prose.over(&earlier) as u32),
                prose_after: scale(self.prose.over(&later) as u32),
                holder: holders[own[0]],
                second_holder: holders[own[1]],
                third_holder: holders[own[2]],
                kin_prose: share(kin.prose, most_kin),
                kin_lines: scale(kin.lines),
                kin_length: scale(kin.bytes / kin.lines),
                kin_link_share: share(kin.linked as f32, kin.bytes as f32),
                repeats: scale(setting.repeats),
                clutter_prose: setting.clutter,
                body_prose: setting.body,
                article_prose: setting.article,
                roles: setting.hints | line.hints,
                in_clutter: setting.hints.intersects(Hints::CLUTTER),
                holder_is_body: frames[own[0]].hints.intersects(Hints::BODY),
                has_phrase: !wording.phrases.is_empty(),
                inherited_names: setting.leaning.features(),
                own_names: setting.own_leaning.features(),
                holder_names: self.settings[own[0]].own_leaning.features(),
                place_in_prose: share(self.prose.before(index), all_prose),
                place_in_lines: share(index as f32, lines.len() as f32),
                from_fullest_frame: signed(
                    index as isize - index.clamp(fullest.start, fullest.end.max(1) - 1) as isize,
                ),
                page_prose: scale(all_prose as u32),
                prose_share: share(wording.prose, all_prose),
                has_headline: self.anchors.headline.is_some(),
                from_headline: signed(index as isize - headline as isize),
                prose_from_headline: scale(self.prose.over(&between) as u32),
                linked_from_headline: scale(linked.over(&between) as u32),
                common_prose: share(self.prose.over(&common.lines), all_prose),
                common_lines: share(common.lines.len() as f32, lines.len() as f32),
                depth_in_common: scale(frame.depth - common.depth),
                headline_depth_in_common: scale(headline_depth - common.depth),
                after_closer: since_closer.map_or(0, |closer| 64 - scale((index - closer) as u32).min(63)),
                story: setting.story,
                branch_prose: share(self.prose.over(branch), all_prose),
                prose_before_branch: ahead(branch.start),
                prose_before_holder: ahead(frames[own[0]].lines.start),
                titles_from_headline: scale(titles.over(&between) as u32),
                described: self.anchors.described.map_or(Described::default(), |described| {
                    let common = &frames[setting.with_described];
                    Described {
                        distance: signed(index as isize - described as isize),
                        common_lines: share(common.lines.len() as f32, lines.len() as f32),
                        depth_in_common: 1 + scale(frame.depth - common.depth),
                    }
                }),
            };
            Some(features.row())
        };
        (0..lines.len()).map(describe).collect()
    }
}
