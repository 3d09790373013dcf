//! Lines that the model drops and a reader wants: subheadings, listings, footnotes and attachments.

use foldhash::HashSet;
use webmine_dom::{Document, Node, Tag};

use super::{SLIGHT, Selection};
use crate::layout::{Hints, head};

/// A listing may lie so many lines beyond the body.
const LISTING_REACH: usize = 4;
/// Footnotes start within so many lines after the body, and attachments within so many.
const NOTES_REACH: usize = 12;
const ATTACHMENTS_REACH: usize = 8;
/// A footnote's mark, such as `[12]`, has at most this many bytes.
const MARK: usize = 6;
/// A footnote has at most this many lines.
const NOTE_LINES: usize = 4;
/// More notes than this are a bibliography.
const MOST_NOTES: usize = 30;
const DOCUMENTS: [&str; 14] =
    ["pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "wps", "et", "ofd", "odt", "csv", "zip", "rar"];
const ATTACHMENT_LABELS: [&str; 6] = ["附件", "相关附件", "相關附件", "附檔", "Attachment", "Enclosure"];

impl Selection {
    /// Puts back plain paragraphs and subheadings that lie between kept lines, beside a kept sibling.
    pub(super) fn fill_gaps(&mut self) {
        let layout = &self.layout;
        let frame = |line: usize| layout.frame_of(line);
        let are_siblings = |line: usize, other: usize| {
            frame(other).tag == Tag::P && frame(line).parent == frame(other).parent
        };
        let is_plain = |line: usize| {
            let own = &layout.lines[line];
            own.linked + own.quiet == 0
                && own.images == 0
                && frame(line).tokens.is_empty()
                && (Hints::CLUTTER | Hints::CAPTION).phrases_in(head(layout.text_of(line), 60)) == 0
        };
        let mut found = Vec::new();
        for pair in self.kept.windows(2).filter(|pair| pair[0] + 1 < pair[1]) {
            let (after, before) = (pair[0] + 1, pair[1] - 1);
            let ends_sentence =
                layout.lines[after].plain() > 40 && layout.text_of(after).ends_with(['.', '。']);
            if frame(after).tag == Tag::P
                && ends_sentence
                && are_siblings(after, after - 1)
                && is_plain(after)
            {
                found.push(after);
            }
            let is_heading =
                matches!(frame(before).tag, Tag::H2 | Tag::H3) && are_siblings(before, before + 1);
            let is_question = frame(before).tag == Tag::Summary
                && layout.frames[frame(before).parent].lines.contains(&pair[1]);
            if (is_heading && is_plain(before)) || is_question {
                found.push(before);
            }
        }
        self.keep(found);
    }

    pub(super) fn restore(&mut self, document: &Document) {
        self.keep(self.listings());
        self.keep(self.footnotes(document));
        self.keep(self.named_notes());
        let attachments = self.attachments(document);
        self.has_attachments = !attachments.is_empty();
        self.keep(attachments);
    }

    /// Listings in and beside the body. The text between them is terse and full of links, unlike the news
    /// that the model knows, so that is kept too.
    fn listings(&self) -> Vec<usize> {
        let (layout, body) = (&self.layout, self.span());
        let Some(anchor) = self.opening().or(self.headline).or(self.kept.first().copied()) else {
            return Vec::new();
        };
        let start = self
            .headline
            .filter(|&line| line < body.start)
            .map_or(body.start.saturating_sub(LISTING_REACH), |line| line + 1);
        let (mut listings, mut end) = (Vec::new(), body.end.max(start));
        let reach = if self.mass() < SLIGHT { 3 * LISTING_REACH } else { LISTING_REACH };
        for line in start..layout.lines.len() {
            if line >= end + reach {
                break;
            }
            if layout.frame_of(line).tag == Tag::Pre
                && !layout.lines[line].is_link()
                && !self.is_foreign(line, anchor)
            {
                listings.push(line);
                end = end.max(line + 1);
            }
        }
        let (Some(&first), Some(&last)) = (listings.first(), listings.last()) else { return listings };
        let column = &layout.common_frame(anchor.max(body.start).min(first), last).lines;
        let is_text = |&line: &usize| {
            let is_worded =
                matches!(layout.frame_of(line).tag, Tag::P | Tag::Li | Tag::Dt | Tag::Dd | Tag::Td | Tag::Th)
                    || layout.heading_level(line).is_some();
            let own = &layout.lines[line];
            let hints = layout.hints_apart(line, anchor).settled() - layout.hints_apart(first, anchor);
            is_worded
                && own.plain() * 3 > own.len()
                && !hints
                    .intersects(Hints::CLUTTER | Hints::CONTENTS | Hints::DATE | Hints::AUTHOR | Hints::TAGS)
        };
        let between =
            column.start.max(start).max(body.start.min(first.saturating_sub(1)))..column.end.min(end);
        listings.extend(between.filter(is_text));
        listings
    }

    /// The notes that marks in the body link to.
    fn footnotes(&self, document: &Document) -> Vec<usize> {
        let (layout, body) = (&self.layout, self.span());
        let marked =
            self.kept.iter().filter(|&&line| layout.lines[line].jumps && layout.lines[line].plain() > 0);
        let mut targets = HashSet::default();
        for &line in marked {
            let end = layout.lines.get(line + 1).map_or(document.node_count(), |next| next.node.index());
            let nodes = document
                .nodes()
                .skip(layout.lines[line].node.index())
                .take_while(|node| node.id().index() < end);
            let marks = nodes
                .filter(|node| node.tag() == Tag::A && node.subtree().len() < 8 && node.text().len() <= MARK);
            targets.extend(marks.filter_map(|node| node.attr("href")?.strip_prefix('#')));
        }
        let Some(first) = layout.lines.get(body.start).filter(|_| (1..=MOST_NOTES).contains(&targets.len()))
        else {
            return Vec::new();
        };
        let is_target =
            |node: &Node| node.attr("id").or(node.attr("name")).is_some_and(|name| targets.contains(name));
        let (mut notes, mut end) = (Vec::new(), body.end);
        for node in document.nodes().skip(first.node.index()).filter(is_target) {
            // The target is the note itself, or an anchor at its start.
            let holder = if node.tag().is_block() {
                Some(node)
            } else {
                node.ancestors().find(|node| node.tag().is_block())
            };
            let lines = holder.map_or(0..0, |holder| layout.lines_in(holder));
            if lines.start > end + NOTES_REACH {
                break;
            }
            if lines.len() <= NOTE_LINES
                && !layout
                    .hints_apart(lines.start.min(layout.lines.len() - 1), body.start)
                    .intersects(Hints::COMMENT)
            {
                end = end.max(lines.end);
                notes.extend(lines);
            }
        }
        notes
    }

    /// The notes in a block after the body that is named as theirs.
    fn named_notes(&self) -> Vec<usize> {
        let (layout, body) = (&self.layout, self.span());
        let mut after = (body.end..layout.lines.len()).take(if body.is_empty() { 0 } else { LISTING_REACH });
        let block = after.find_map(|line| {
            layout.around(line).take(NOTE_LINES).find(|frame| {
                frame.hints.contains(Hints::FOOTNOTE) && frame.tag != Tag::P && frame.tag != Tag::Li
            })
        });
        let block = block.filter(|block| block.lines.len() <= MOST_NOTES && block.lines.start > body.start);
        block
            .map_or(0..0, |block| block.lines.clone())
            .filter(|&line| matches!(layout.frame_of(line).tag, Tag::Li | Tag::P))
            .collect()
    }

    /// The files that a notice lists under its text, and their label.
    fn attachments(&self, document: &Document) -> Vec<usize> {
        let (layout, body) = (&self.layout, self.span());
        let Some(anchor) = self.headline.or(self.opening()) else { return Vec::new() };
        let is_file = |line: usize| {
            layout.anchors_in(line).any(|link| {
                let address = document.node(link.node).attr("href").unwrap_or_default();
                [address, layout.text.get(link.span.clone()).unwrap_or_default()]
                    .into_iter()
                    .any(names_document)
            })
        };
        let is_label = |line: usize| {
            let text = layout.text_of(line).trim_start_matches(['【', '[']);
            ATTACHMENT_LABELS.iter().any(|label| text.starts_with(label))
        };
        let is_next_item = |line: usize| {
            let (own, previous) = (layout.frame_of(line), layout.frame_of(line - 1));
            own.tag == Tag::Li && own.parent == previous.parent
        };
        let is_brief = self.mass() < SLIGHT;
        let (mut found, mut end, mut is_labelled) = (Vec::new(), body.end.max(anchor), false);
        let start =
            if is_brief { anchor + 1 } else { body.end.saturating_sub(ATTACHMENTS_REACH).max(anchor + 1) };
        for line in start..layout.lines.len() {
            if line >= end + ATTACHMENTS_REACH {
                break;
            }
            let has_link = layout.lines[line].links > 0;
            let follows_label = line > 0 && is_label(line - 1) && layout.lines[line - 1].links == 0;
            is_labelled = is_label(line)
                || follows_label
                || (is_labelled && has_link && (is_file(line) || is_next_item(line)));
            if has_link
                && (is_labelled || ((is_brief && is_file(line)) || names_document(layout.text_of(line))))
                && !self.is_foreign(line, anchor)
            {
                found.extend(follows_label.then(|| line - 1).into_iter().chain([line]));
                end = end.max(line + 1);
            }
        }
        found
    }
}

/// Whether an address or a link's text ends in the extension of an office document or an archive.
fn names_document(name: &str) -> bool {
    let path = name[..memchr::memchr2(b'?', b'#', name.as_bytes()).unwrap_or(name.len())].trim_end();
    memchr::memrchr(b'.', path.as_bytes())
        .is_some_and(|dot| DOCUMENTS.iter().any(|known| known.eq_ignore_ascii_case(&path[dot + 1..])))
}
