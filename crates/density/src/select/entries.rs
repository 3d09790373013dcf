//! Runs of like entries. Comments and teasers after the body go; the posts of a thread or a live blog and
//! the slides of a gallery stay.

use std::ops::Range;

use foldhash::HashSet;
use webmine_dom::Tag;

use super::{FOREIGN, SHORT, SLIGHT, Selection, is_dateline};
use crate::layout::{Frame, Hints, Layout, has};
use crate::meta::Declared;

/// So many like frames in a row are a list.
const LIST: usize = 3;
/// A gallery or a live blog starts within so many lines of the headline or the body.
const REACH: usize = 12;
/// A line of an entry with fewer bytes than this is a counter or a control.
const LABEL: u32 = 12;
const STOPS: [char; 8] = ['.', '!', '?', '。', '！', '？', '”', '"'];
const LIVE_TITLES: &[&str] = &[
    "live:",
    "– live",
    "- live",
    "live updates",
    "live blog",
    "as it happened",
    "直播",
    "实录",
    "實錄",
    "滚动",
];

impl Selection {
    /// Drops comments and teasers that outweigh a short article.
    pub(super) fn drop_entries(&mut self, opening: usize) {
        let Some(&last) = self.kept.last().filter(|_| self.headline.is_some()) else { return };
        let layout = &self.layout;
        let is_earlier_entry = |line: usize| {
            let mut over =
                layout.around(line).take(LIST).take_while(|frame| Some(frame.lines.end) <= self.headline);
            over.any(|frame| is_teaser(layout, frame))
        };
        self.kept.retain(|&line| line >= opening || !is_earlier_entry(line));
        let lists = entry_lists(&self.layout, self.container(opening), opening, last);
        self.kept.retain(|line| {
            lists.get(lists.partition_point(|list| list.end <= *line)).is_none_or(|list| !list.contains(line))
        });
    }

    pub(super) fn keep_entries(&mut self, declared: &Declared) {
        let Some(headline) = self.headline else { return };
        self.keep(self.thread(headline));
        self.keep(self.question(headline));
        let title = format!("{} {}", self.title, declared.title).to_ascii_lowercase();
        let says_live = declared.linked.is_live || LIVE_TITLES.iter().any(|word| has(&title, word));
        if says_live || self.mass() < 2.0 * SLIGHT {
            let lines = self.runs(headline).find_map(|run| {
                if self.is_live(&run, says_live) {
                    let mut texts = self.texts_of(&run);
                    texts.retain(|&line| !self.layout.hints_within(line, 2).intersects(Hints::CAPTION));
                    return Some(texts);
                }
                self.captions(&run)
            });
            self.keep(lines.unwrap_or_default());
        }
    }

    /// The posts of a thread whose short opening post the model passed over for the replies.
    fn thread(&self, headline: usize) -> Vec<usize> {
        let layout = &self.layout;
        let Some(reply) = self.opening() else { return Vec::new() };
        let text = self.container(reply);
        let is_post = |frame: &&Frame| {
            frame.tag == text.tag && frame.tokens == text.tokens && frame.lines.start > headline
        };
        let posts = || layout.frames.iter().filter(is_post).map(|frame| frame.lines.clone());
        if text.tokens.is_empty() || posts().next().is_none_or(|first| first.end > text.lines.start) {
            return Vec::new();
        }
        // Each post has a frame of its own with a time in it; the parts of an article do not.
        let first: Vec<Range<usize>> = posts().take(LIST).collect();
        let is_signed = |post: &Range<usize>| {
            let is_own = |frame: &&Frame| {
                first.iter().all(|other| other == post || !frame.lines.contains(&other.start))
            };
            let frame = layout.around(post.start).take_while(is_own).last();
            frame.is_some_and(|frame| {
                frame.lines.clone().any(|line| !post.contains(&line) && is_stamp(layout.text_of(line)))
            })
        };
        if first.len() < 2 || !first.iter().all(is_signed) {
            return Vec::new();
        }
        posts().flatten().filter(|&line| !layout.lines[line].is_link()).collect()
    }

    /// The same for an opening post that is set unlike its replies: the sentences between them and the headline.
    fn question(&self, headline: usize) -> Vec<usize> {
        let layout = &self.layout;
        let Some(reply) = self.opening().filter(|&line| line < headline + REACH) else {
            return Vec::new();
        };
        if !layout.hints_apart(reply, headline).contains(Hints::COMMENT) {
            return Vec::new();
        }
        let is_sentence = |&line: &usize| {
            layout.lines[line].plain() > LABEL
                && layout.text_of(line).ends_with(STOPS)
                && !self.is_foreign(line, headline)
        };
        (headline + 1..reply).filter(is_sentence).collect()
    }

    /// The runs of like sibling frames that start soon after the headline or the body.
    fn runs(&self, headline: usize) -> impl Iterator<Item = Vec<&Frame>> {
        let (layout, limit) = (&self.layout, self.span().end.max(headline) + REACH);
        let frames = &layout.frames;
        let after = move |frame: &Frame| frames.partition_point(|other| other.lines.start < frame.lines.end);
        let next = move |frame: &&Frame| {
            // A frame of one line, such as an advertisement, may stand between two entries.
            let first = frames.get(after(frame))?;
            let second = frames.get(after(first)).filter(|_| first.lines.len() == 1);
            std::iter::once(first)
                .chain(second)
                .find(|other| other.parent == frame.parent && layout.are_alike(frame, other))
        };
        let mut seen = HashSet::default();
        let near = frames[frames.partition_point(|frame| frame.lines.start <= headline)..].iter();
        near.take_while(move |frame| frame.lines.start < limit).filter_map(move |frame| {
            if seen.contains(&frame.node) || matches!(frame.tag, Tag::P | Tag::Tr | Tag::Td) {
                return None;
            }
            let run: Vec<&Frame> = std::iter::successors(Some(frame), next).collect();
            if run.len() < LIST {
                return None;
            }
            seen.extend(run.iter().map(|frame| frame.node));
            (!layout.hints_apart(frame.lines.start, headline).settled().intersects(FOREIGN)).then_some(run)
        })
    }

    /// The lines of entries that are their text, and not a time, a name or a control.
    fn texts_of(&self, run: &[&Frame]) -> Vec<usize> {
        let layout = &self.layout;
        let is_text = |&line: &usize| {
            let (own, text) = (&layout.lines[line], layout.text_of(line));
            let is_sentence = text.ends_with(STOPS);
            let is_worded = own.plain() >= 3 * LABEL && !is_stamp(text);
            own.plain() * 2 > own.len()
                && own.plain() >= LABEL
                && (is_sentence || is_worded || layout.heading_level(line).is_some())
        };
        run.iter().flat_map(|frame| frame.lines.clone()).filter(is_text).collect()
    }

    /// Whether entries are a reporter's timed posts. Readers' comments are timed too, but each has another name.
    fn is_live(&self, run: &[&Frame], says_live: bool) -> bool {
        let layout = &self.layout;
        let stamp = |frame: &&Frame| frame.lines.clone().take(3).find(|&line| is_timed(layout.text_of(line)));
        let is_comment = |frame: &&Frame| {
            frame.lines.clone().any(|line| {
                layout.lines[line].len() < 30 && Hints::COMMENT.phrases_in(layout.text_of(line)) > 0
            })
        };
        let is_teaser = |frame: &&Frame| {
            frame.lines.clone().any(|line| layout.lines[line].is_link() && layout.lines[line].len() > 30)
        };
        let is_most = |count: usize| count * 2 > run.len();
        if run.iter().all(|frame| frame.lines.len() == 1 && !says_live)
            || is_most(run.iter().filter(|frame| is_teaser(frame)).count())
            || !is_most(run.iter().filter_map(stamp).count())
            || is_most(run.iter().filter(|frame| is_comment(frame)).count())
        {
            return false;
        }
        let is_named =
            layout.around(run[0].lines.start).take(5).any(|frame| frame.hints.intersects(Hints::LIVE));
        let heading = |frame: &&Frame| {
            let lines = frame.lines.start..stamp(frame).map_or(frame.lines.start, |line| line + 1);
            let words = layout.text_over(&lines).split_whitespace();
            let words = words
                .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit() || ":+'’′".contains(c)));
            words
                .filter(|word| !["am", "pm"].iter().any(|half| word.eq_ignore_ascii_case(half)))
                .collect::<String>()
        };
        let opens_with_text = |frame: &&Frame| {
            stamp(frame).is_some_and(|line| {
                line + 1 < frame.lines.end
                    && layout.lines[line + 1].plain() > LABEL
                    && layout.text_of(line + 1).ends_with(STOPS)
            })
        };
        says_live
            || is_named
            || (run.iter().all(|frame| heading(frame) == heading(&run[0]))
                && is_most(run.iter().filter(|frame| opens_with_text(frame)).count()))
    }

    /// The entries' text, if they are pictures whose captions are most of the story.
    fn captions(&self, run: &[&Frame]) -> Option<Vec<usize>> {
        let layout = &self.layout;
        let is_slide = |frame: &&&Frame| {
            let lines = &layout.lines[frame.lines.clone()];
            lines.len() <= 5
                && lines.iter().any(|line| line.images > 0)
                && lines.iter().all(|line| line.linked < 2 * LABEL)
        };
        let is_related = layout
            .hints_apart(run[0].lines.start, self.headline.unwrap_or(0))
            .intersects(Hints::RELATED | Hints::AUTHOR);
        if is_related || run.iter().filter(is_slide).count() * 3 <= run.len() * 2 {
            return None;
        }
        let texts = self.texts_of(run);
        let bytes = |lines: &[usize]| lines.iter().map(|&line| layout.lines[line].len()).sum::<u32>();
        let others: Vec<usize> =
            self.kept.iter().copied().filter(|line| texts.binary_search(line).is_err()).collect();
        (bytes(&texts) > bytes(&others)).then_some(texts)
    }
}

/// Whether a line is a stamp, or opens with a minute of play such as `74'`.
fn is_timed(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '+').trim_start();
    is_stamp(text)
        || (unit.len() < text.len() && (unit.starts_with(['\'', '’', '′', '分']) || unit.starts_with("min")))
}

/// Whether a line says when something was posted: `2025-05-01 09:11`, `3 days ago`, `5小时前`.
fn is_stamp(text: &str) -> bool {
    if text.len() > SHORT {
        return false;
    }
    let has_clock = text
        .as_bytes()
        .windows(4)
        .any(|bytes| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']));
    let is_dated = || {
        [" ago", "天前", "时前", "時前", "钟前", "鐘前"].iter().any(|word| has(text, word))
            || is_dateline(text)
    };
    has_clock || is_dated()
}

/// A teaser is a linked title and at most one paragraph.
fn is_teaser(layout: &Layout, frame: &Frame) -> bool {
    let lines = &layout.lines[frame.lines.clone()];
    lines.iter().take(2).any(|line| line.linked > 20 && line.is_link())
        && lines.iter().filter(|line| line.plain() > 60).count() <= 1
}

/// A comment has a name or a stamp before its text, and a teaser has a link.
fn is_entry(layout: &Layout, frame: &Frame) -> bool {
    let lines = &layout.lines[frame.lines.clone()];
    if !(2..=14).contains(&lines.len()) || frame.tag == Tag::Tr {
        return false;
    }
    let is_signed = |line: usize| {
        let text = layout.text_of(line);
        is_stamp(text) || (text.len() < 30 && Hints::COMMENT.phrases_in(text) > 0)
    };
    // The posts of a live blog have stamps too, but also headings.
    let is_titled = || {
        frame.lines.clone().any(|line| {
            layout.heading_level(line).is_some_and(|level| level <= 3) && layout.lines[line].plain() > 20
        })
    };
    is_teaser(layout, frame)
        || (frame.lines.clone().any(is_signed)
            && !is_titled()
            && lines.iter().any(|line| line.linked > 0 || line.span.len() < 50))
}

/// The runs of three or more entries that start after the container of the body's opening line and by `last`.
fn entry_lists(layout: &Layout, container: &Frame, opening: usize, last: usize) -> Vec<Range<usize>> {
    let own = &layout.frames[layout.lines[opening].frame];
    let later =
        &layout.frames[layout.frames.partition_point(|frame| frame.lines.start < container.lines.end)..];
    let mut lists: Vec<Range<usize>> = Vec::new();
    // The run so far under each frame that is open: its latest entry, its lines and its count of entries.
    let mut runs: Vec<(&Frame, Range<usize>, usize)> = Vec::new();
    for frame in later
        .iter()
        .take_while(|frame| frame.lines.start <= last + 30)
        .filter(|_| container.lines.end <= last)
    {
        while runs.pop_if(|run| run.0.depth > frame.depth).is_some() {}
        // A body that goes on in another container keeps its class names.
        let is_like = |other: &Frame| {
            !other.tokens.is_empty() && (other.tokens == own.tokens || other.tokens == container.tokens)
        };
        if !is_entry(layout, frame)
            || frame.lines.clone().any(|line| layout.around(line).take(2).any(is_like))
        {
            continue;
        }
        let run = runs.pop_if(|run| run.0.depth == frame.depth).filter(|run| {
            run.0.parent == frame.parent
                && layout.are_alike(run.0, frame)
                && run.1.end + 2 >= frame.lines.start
        });
        let (start, count) = run.map_or((frame.lines.start, 1), |run| (run.1.start, run.2 + 1));
        runs.push((frame, start..frame.lines.end, count));
        if count >= LIST {
            while lists.pop_if(|list| list.start >= start).is_some() {}
            if lists.last().is_none_or(|list| list.end <= start) {
                lists.push(start..frame.lines.end);
            }
        }
    }
    lists
}
