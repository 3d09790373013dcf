//! Rules for what labelled pages show too seldom for the model to learn, above all comments, teasers and
//! notices that outweigh a short article.

use std::ops::Range;

use webmine_core::{Time, Zone};
use webmine_dom::Tag;

use crate::layout::{Frame, Hints, Layout, head, text_tokens};

/// Lines of at most this many bytes may be datelines, names and controls.
const SHORT: usize = 90;

/// `kept` are the body's lines in order, each with its chance.
pub(crate) fn prune(layout: &Layout, headline: Option<usize>, kept: &mut Vec<(usize, f32)>) {
    let is_opening = |&(line, _): &(usize, f32)| {
        Some(line) > headline && layout.lines[line].plain() > 70 && !is_dateline(layout.text_of(line))
    };
    let Some(start) = kept.iter().position(is_opening) else { return };
    let opening = kept[start].0;
    if headline.is_some()
        && let Some(&(last, _)) = kept.last()
    {
        let lists = entry_lists(layout, opening, last);
        kept.retain(|(line, _)| {
            lists.get(lists.partition_point(|list| list.end <= *line)).is_none_or(|list| !list.contains(line))
        });
    }
    kept.retain(|&(line, _)| line >= opening || !is_dateline(layout.text_of(line)));
    // A notice runs on to the end; so does whatever follows an appeal to follow the site.
    let closing = kept.len().saturating_sub(6).max(kept.partition_point(|line| line.0 <= opening));
    let bytes_from = |at: usize| kept[at..].iter().map(|line| layout.lines[line.0].span.len()).sum::<usize>();
    let is_end = |&at: &usize| {
        let text = layout.text_of(kept[at].0);
        let rest = bytes_from(at + 1);
        (rest < 900 && is_notice(text)) || (rest < 400 && is_appeal(text))
    };
    if let Some(end) = (closing..kept.len()).find(is_end) {
        kept.truncate(end);
    }
}

fn is_dateline(text: &str) -> bool {
    text.len() <= SHORT
        && !text.ends_with(['.', '。'])
        && text.bytes().filter(u8::is_ascii_digit).count() > 4
        && Time::find(text, Zone::UTC).is_some()
}

fn phrases(text: &str, role: Hints) -> usize {
    let mut count = 0;
    text_tokens(text, |token| count += usize::from(Hints::of_phrase(token).intersects(role)));
    count
}

/// A label such as 声明：, or a paragraph that opens with a legal formula and goes on with more. An article
/// on copyright seldom does both.
fn is_notice(text: &str) -> bool {
    let is_label = text.len() <= 15 && text.ends_with([':', '：']);
    phrases(head(text, 24), Hints::NOTICE) > 0 && (is_label || phrases(head(text, 300), Hints::NOTICE) >= 3)
}

/// A Chinese call to follow, share or download. The model knows the English ones, but has seen few of these.
fn is_appeal(text: &str) -> bool {
    let addresses = || {
        ["你", "您", "请", "請", "欢迎", "歡迎", "立即", "扫", "掃"].iter().any(|word| text.contains(word))
    };
    text.len() < 400
        && !text.contains(['“', '「'])
        && addresses()
        && phrases(text, Hints::SHARE | Hints::PROMOTION) >= 2
}

/// Whether a line says when something was posted: `2025-05-01 09:11`, `3 days ago`, `5小时前`.
fn is_stamp(text: &str) -> bool {
    let has_clock = text
        .as_bytes()
        .windows(4)
        .any(|bytes| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']));
    let is_dated = || {
        [" ago", "天前", "时前", "時前", "钟前", "鐘前"].iter().any(|word| text.contains(word))
            || is_dateline(text)
    };
    text.len() <= SHORT && (has_clock || is_dated())
}

/// A comment has a name or a stamp before its text, and a teaser has a link.
fn is_entry(layout: &Layout, frame: &Frame) -> bool {
    let lines = &layout.lines[frame.lines.clone()];
    if !(2..=14).contains(&lines.len()) || frame.tag == Tag::Tr {
        return false;
    }
    let is_teaser = lines
        .iter()
        .take(2)
        .any(|line| line.linked > 20 && line.plain() < 4 && line.links > 0 && !line.jumps)
        && lines.iter().filter(|line| line.plain() > 60).count() <= 1;
    let is_signed = |line: usize| {
        let text = layout.text_of(line);
        is_stamp(text) || (text.len() < 30 && phrases(text, Hints::COMMENT) > 0)
    };
    // The posts of a live blog have stamps too, but also headings.
    let is_titled = || {
        frame.lines.clone().any(|line| {
            layout.heading_level(line).is_some_and(|level| level <= 3) && layout.lines[line].plain() > 20
        })
    };
    is_teaser
        || (frame.lines.clone().any(is_signed)
            && !is_titled()
            && lines.iter().any(|line| line.linked > 0 || line.span.len() < 50))
}

/// The runs of three or more entries that start after the container of the body's opening line and by `last`.
fn entry_lists(layout: &Layout, opening: usize, last: usize) -> Vec<Range<usize>> {
    let own = &layout.frames[layout.lines[opening].frame];
    let container = if own.lines.len() > 1 || own.tag != Tag::P { own } else { &layout.frames[own.parent] };
    let later =
        &layout.frames[layout.frames.partition_point(|frame| frame.lines.start < container.lines.end)..];
    let name = |frame: &Frame| (frame.tag, layout.tokens[frame.tokens.clone()].first());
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
            run.0.parent == frame.parent && name(run.0) == name(frame) && run.1.end + 2 >= frame.lines.start
        });
        let (start, count) = run.map_or((frame.lines.start, 1), |run| (run.1.start, run.2 + 1));
        runs.push((frame, start..frame.lines.end, count));
        if count >= 3 {
            while lists.pop_if(|list| list.start >= start).is_some() {}
            if lists.last().is_none_or(|list| list.end <= start) {
                lists.push(start..frame.lines.end);
            }
        }
    }
    lists
}

/// Puts back plain paragraphs and subheadings that lie between kept lines, beside a kept sibling.
pub(crate) fn mend(layout: &Layout, chances: &[f32], kept: &mut Vec<(usize, f32)>) {
    let frame = |line: usize| &layout.frames[layout.lines[line].frame];
    let are_siblings =
        |line: usize, other: usize| frame(other).tag == Tag::P && frame(line).parent == frame(other).parent;
    let is_plain = |line: usize| {
        let (own, text) = (&layout.lines[line], layout.text_of(line));
        own.linked + own.quiet == 0
            && own.images == 0
            && frame(line).tokens.is_empty()
            && phrases(head(text, 60), Hints::CLUTTER | Hints::CAPTION) == 0
    };
    let mut mended = Vec::new();
    for pair in kept.windows(2).filter(|pair| pair[0].0 + 1 < pair[1].0) {
        let (after, before) = (pair[0].0 + 1, pair[1].0 - 1);
        let ends_sentence = layout.lines[after].plain() > 40 && layout.text_of(after).ends_with(['.', '。']);
        if frame(after).tag == Tag::P && ends_sentence && are_siblings(after, after - 1) && is_plain(after) {
            mended.push(after);
        }
        if matches!(frame(before).tag, Tag::H2 | Tag::H3)
            && are_siblings(before, before + 1)
            && is_plain(before)
        {
            mended.push(before);
        }
    }
    kept.extend(mended.into_iter().map(|line| (line, chances[line])));
    kept.sort_by_key(|line| line.0);
}
