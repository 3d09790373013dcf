//! The one pass over the tree that makes a [`Layout`].

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use webmine_dom::{Document, Edge, Node, NodeId, Tag};

use super::hints::name_tokens;
use super::{Frame, Hints, Inline, Layout, Line};

/// A link around more bytes than this is one that was never closed, or that wraps a whole body.
const LONGEST_LINK: usize = 700;

/// The attributes that layout depends on.
#[derive(Default, Clone, Copy)]
struct Attributes<'d> {
    /// `class`, `id`, and `itemprop` or the like.
    names: [&'d str; 3],
    href: Option<&'d str>,
    hidden: bool,
}

impl<'d> Attributes<'d> {
    fn of(node: Node<'d>) -> Self {
        let mut found = Self::default();
        for (name, value) in node.attrs() {
            match name {
                "class" => {
                    found.names[0] = value;
                    found.hidden |= node.tag() == Tag::Span && is_only_spoken(value);
                }
                "id" => found.names[1] = value,
                "itemprop" | "role" | "rel" | "data-testid" | "data-component" => found.names[2] = value,
                "href" => found.href = Some(value),
                "hidden" => found.hidden |= value != "until-found",
                "style" => found.hidden |= hides(value),
                _ => {}
            }
        }
        // React streams parts of a page under such ids, and moves each into view as it arrives.
        found.hidden &= !found.names[1].starts_with("S:");
        found
    }
}

pub(crate) fn is_hidden(node: Node) -> bool {
    Attributes::of(node).hidden
}

/// The roles that an element's tag and names suggest.
pub(crate) fn hints_of(node: Node) -> Hints {
    let mut hints = tag_hints(node.tag());
    Attributes::of(node)
        .names
        .iter()
        .for_each(|names| name_tokens(names, |token| hints |= Hints::of_name(token)));
    hints
}

/// Whether the classes are the customary ones of text for screen readers alone.
fn is_only_spoken(classes: &str) -> bool {
    matches!(classes, "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text")
}

fn hides(style: &str) -> bool {
    let bytes = &style.as_bytes()[..style.len().min(2048)];
    memchr::memchr_iter(b':', bytes).any(|colon| {
        let named = |name: &[u8]| {
            let before = bytes[..colon].trim_ascii_end();
            let start = before.len().saturating_sub(name.len());
            before[start..].eq_ignore_ascii_case(name) && (start == 0 || before[start - 1] != b'-')
        };
        let value = bytes[colon + 1..].trim_ascii_start();
        let is = |word: &[u8]| value.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        (is(b"none") && named(b"display")) || (is(b"hidden") && named(b"visibility"))
    })
}

/// Appends a text that neither starts nor ends with white space, with each run of it as one space.
pub(super) fn push_words(out: &mut String, text: &str) {
    let bytes = text.as_bytes();
    // These pairs are in every odd space and in few other characters. The fold has no branch, so it vectorises.
    let odd = |(&a, &b): (&u8, &u8)| {
        (a < b' ')
            | ((a == b' ') & (b == b' '))
            | ((a == 0xc2) & (b == 0xa0))
            | ((a == 0x80) & ((b == 0x80) | (b == 0x83)))
    };
    if !bytes.iter().zip(bytes.iter().skip(1)).fold(false, |any, pair| any | odd(pair)) {
        return out.push_str(text);
    }
    for (index, word) in text.split_whitespace().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        out.push_str(word);
    }
}

fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    // The first and last bytes of the spaces outside ASCII.
    match text.as_bytes() {
        [0xc2 | 0xe2 | 0xe3 | 0xef, ..] | [.., 0x80..=0x8b | 0xa0 | 0xbf] => {
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
        }
        _ => text,
    }
}

fn tag_hints(tag: Tag) -> Hints {
    match tag {
        Tag::Article | Tag::Main => Hints::BODY,
        Tag::Nav | Tag::Menu => Hints::MENU,
        Tag::Aside => Hints::SIDE,
        Tag::Footer => Hints::FOOTER,
        Tag::Header => Hints::HEADER,
        Tag::Figure | Tag::Figcaption => Hints::CAPTION,
        Tag::Form | Tag::Dialog | Tag::Fieldset | Tag::Label | Tag::Button => Hints::CONTROL,
        Tag::Blockquote => Hints::QUOTE,
        Tag::Address => Hints::AUTHOR,
        Tag::Time => Hints::DATE,
        _ => Hints::empty(),
    }
}

fn shows_no_text(tag: Tag) -> bool {
    use Tag::*;
    tag.is_opaque()
        || matches!(tag, Head | Title | Select | Datalist | Textarea | Video | Audio | Canvas | Rt | Rp)
}

/// Whether a list has five links or more, with at most a date or a mark beside each.
fn is_menu(list: Node) -> bool {
    let (mut links, mut words, mut nodes) = (0, 0, list.descendants());
    while let Some(node) = nodes.next() {
        if node.tag() == Tag::A || node.tag().is_opaque() {
            links += usize::from(node.tag() == Tag::A);
            nodes.skip_subtree(node);
        } else if let Some(text) = node.as_text().map(str::trim_ascii).filter(|text| !text.is_empty()) {
            words += 1;
            if text.len() > 20 || words > links + 2 {
                return false;
            }
        }
    }
    links >= 5
}

/// How text is set at some point of the walk.
#[derive(Default, Clone, Copy)]
struct Style {
    linked: bool,
    jumps: bool,
    bold: bool,
    quiet: bool,
    preformatted: bool,
    /// Inside a long list of links.
    in_menu: bool,
}

/// An element that has started and not ended.
struct Open<'d> {
    names: [&'d str; 3],
    /// The style outside it.
    outer: Style,
    /// The length of the text when it started.
    start: usize,
    is_anchor: bool,
    is_article: bool,
}

struct Builder<'d> {
    layout: Layout,
    open: Vec<Open<'d>>,
    style: Style,
    frame: usize,
    /// The line being written; its span is empty until it has text.
    line: Line,
    space_due: bool,
    /// Whether the line is an answer in a poll.
    is_choice: bool,
    /// Where in the source the previous line, and this one so far, end.
    source_ends: (usize, usize),
    /// The roles and tokens of the names met so far: a page uses the same few again and again.
    names: HashMap<u64, (Hints, Range<usize>)>,
}

impl Layout {
    /// Lays a document out. Hidden elements are left out, but for the sorted `revealed`.
    pub fn new(document: &Document, revealed: &[NodeId]) -> Self {
        let root = document.root();
        let nodes = document.node_count();
        let mut builder = Builder {
            layout: Layout {
                text: String::with_capacity(document.source().len() / 6),
                lines: Vec::with_capacity(nodes / 5),
                frames: Vec::with_capacity(nodes / 4),
                tokens: Vec::with_capacity(nodes / 2),
                ..Layout::default()
            },
            open: Vec::with_capacity(32),
            style: Style::default(),
            frame: 0,
            line: blank_line(root.id(), 0),
            space_due: false,
            is_choice: false,
            source_ends: (0, 0),
            names: HashMap::with_capacity_and_hasher(nodes / 12, Default::default()),
        };
        builder.open_frame(root);
        let mut walk = root.walk();
        while let Some(edge) = walk.next() {
            match edge {
                Edge::Open(node) if node.is_element() => {
                    if !builder.open(node, revealed) {
                        walk.skip_children();
                        walk.next();
                    }
                }
                Edge::Open(node) => node.as_text().into_iter().for_each(|text| builder.text(node, text)),
                Edge::Close(node) => builder.close(node),
            }
        }
        builder.end_line();
        builder.layout.frames[0].lines.end = builder.layout.lines.len();
        builder.layout
    }
}

fn blank_line(node: NodeId, at: usize) -> Line {
    Line {
        span: at..at,
        node,
        frame: 0,
        linked: 0,
        links: 0,
        bold: 0,
        quiet: 0,
        source: 0,
        elements: 0,
        images: 0,
        after_break: false,
        jumps: false,
        hints: Hints::empty(),
    }
}

impl<'d> Builder<'d> {
    /// Returns whether to go into the element.
    fn open(&mut self, node: Node<'d>, revealed: &[NodeId]) -> bool {
        let tag = node.tag();
        self.line.elements += 1;
        match tag {
            Tag::Br if self.style.preformatted => self.text(node, "\n"),
            Tag::Br | Tag::Hr => {
                self.end_line();
                self.line.after_break = tag == Tag::Br;
            }
            Tag::Input => {
                self.is_choice |= node.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("radio"))
            }
            Tag::Img => {
                self.line.images += 1;
                self.layout.images.push(node.id());
            }
            _ if tag.is_block() && node.first_child().is_none() => self.end_line(),
            _ => {}
        }
        if node.first_child().is_none()
            || shows_no_text(tag)
            || (tag == Tag::Other && node.name().starts_with("annotation"))
        {
            return false;
        }
        // Menus are most of a page. Two items of each say as much as all of them.
        if self.style.in_menu
            && tag == Tag::Li
            && self.layout.lines.len() >= self.layout.frames[self.frame].lines.start + 2
        {
            self.layout.omitted += 1;
            return false;
        }
        let attributes = Attributes::of(node);
        // A hidden <body> is always revealed by a script.
        if attributes.hidden
            && !matches!(tag, Tag::Html | Tag::Body)
            && revealed.binary_search(&node.id()).is_err()
        {
            self.layout.hidden.extend(tag.is_block().then(|| node.id()));
            return false;
        }
        if tag.is_block() {
            if !self.style.preformatted {
                self.end_line();
                self.open_frame(node);
            } else if !self.layout.text.ends_with('\n') {
                self.text(node, "\n");
            }
        }
        let href = attributes.href.filter(|_| tag == Tag::A);
        let (outer, start) = (self.style, self.layout.text.len());
        self.open.push(Open {
            names: attributes.names,
            outer,
            start,
            is_anchor: href.is_some(),
            is_article: tag == Tag::Article,
        });
        match tag {
            Tag::A | Tag::Button if href.is_some() || tag == Tag::Button => {
                self.style.linked = true;
                self.style.jumps = href.is_some_and(|href| href.len() > 1 && href.starts_with('#'));
            }
            Tag::Ul if !self.style.in_menu => {
                let follows_prose = self.layout.lines.iter().rev().take(3).any(|line| line.plain() > 70);
                let is_in_article = || self.open.iter().any(|open| open.is_article);
                self.style.in_menu = !follows_prose && !is_in_article() && is_menu(node);
            }
            Tag::B | Tag::Strong => self.style.bold = true,
            Tag::I | Tag::Em | Tag::Small | Tag::Cite => self.style.quiet = true,
            Tag::Pre | Tag::Listing | Tag::Xmp => self.style.preformatted = true,
            _ => {}
        }
        true
    }

    fn open_frame(&mut self, node: Node) {
        let (frames, lines) = (&mut self.layout.frames, self.layout.lines.len());
        let (parent, tag) = (std::mem::replace(&mut self.frame, frames.len()), node.tag());
        let depth = frames.get(parent).map_or(0, |parent| parent.depth + 1);
        frames.push(Frame {
            node: node.id(),
            tag,
            parent,
            depth,
            lines: lines..lines,
            hints: tag_hints(tag),
            tokens: 0..0,
        });
    }

    fn close(&mut self, node: Node) {
        let Some(open) = self.open.pop() else { return };
        self.style = open.outer;
        let span = open.start..self.layout.text.len();
        if node.tag().is_block() && !self.style.preformatted {
            self.close_frame(&open);
        } else if !span.is_empty() && !self.style.preformatted {
            // The names of links and of what is in them are many, and say little.
            let names = if open.is_anchor { ["", "", open.names[2]] } else { open.names };
            let hints = tag_hints(node.tag())
                | if self.style.linked { Hints::empty() } else { self.read_names(names).0 };
            let inline = Inline { node: node.id(), span, hints };
            if inline.span.len() * 2 >= self.line.span.len() && !self.line.span.is_empty() {
                self.line.hints |= hints;
            }
            if hints.intersects(Hints::AUTHOR | Hints::DATE) {
                self.layout.marks.push(inline.clone());
            }
            if open.is_anchor && inline.span.len() > LONGEST_LINK {
                let lines =
                    self.layout.lines.iter_mut().rev().take_while(|line| line.span.end > inline.span.start);
                lines.chain([&mut self.line]).for_each(|line| line.linked = 0);
            } else if open.is_anchor {
                self.line.links += u32::from(!self.line.span.is_empty());
                self.layout.anchors.push(inline);
            }
        }
    }

    fn close_frame(&mut self, open: &Open) {
        self.end_line();
        let index = self.frame;
        let frame = &mut self.layout.frames[index];
        self.frame = frame.parent;
        frame.lines.end = self.layout.lines.len();
        // Menus have most of a page's names, and their links tell all.
        let is_menu_item = frame.tag == Tag::Li
            && self.layout.lines[frame.lines.clone()].iter().take(4).all(|line| line.plain() == 0);
        if frame.lines.is_empty() {
            self.layout.frames.pop();
        } else if !matches!(frame.tag, Tag::Html | Tag::Body) && !is_menu_item {
            let (hints, tokens) = self.read_names(open.names);
            let frame = &mut self.layout.frames[index];
            (frame.hints, frame.tokens) = (frame.hints | hints, tokens);
        }
    }

    #[inline]
    fn read_names(&mut self, names: [&str; 3]) -> (Hints, Range<usize>) {
        if names.iter().all(|names| names.is_empty()) {
            return (Hints::empty(), 0..0);
        }
        let tokens = &mut self.layout.tokens;
        let read = || {
            let start = tokens.len();
            names.iter().for_each(|names| name_tokens(names, |token| tokens.push(token)));
            (
                tokens[start..].iter().fold(Hints::empty(), |hints, &token| hints | Hints::of_name(token)),
                start..tokens.len(),
            )
        };
        self.names.entry(FixedState::default().hash_one(names)).or_insert_with(read).clone()
    }

    fn text(&mut self, node: Node, text: &str) {
        let (out, line) = (&mut self.layout.text, &mut self.line);
        let words = match (self.style.preformatted, line.span.is_empty()) {
            (true, true) => text.trim_start_matches(['\n', '\r']),
            (true, false) => text,
            _ => trim(text),
        };
        if words.is_empty() {
            self.space_due |= !text.is_empty();
            return;
        }
        let before = out.len();
        if line.span.is_empty() {
            (line.node, line.frame) = (node.id(), self.frame);
        } else if self.space_due || words.as_ptr() != text.as_ptr() {
            out.push(' ');
        }
        if self.style.preformatted {
            out.push_str(words);
        } else {
            push_words(out, words);
        }
        self.space_due = words.as_bytes().as_ptr_range().end != text.as_bytes().as_ptr_range().end;
        let added = (out.len() - before) as u32;
        line.span.end = out.len();
        line.linked += added * u32::from(self.style.linked);
        line.bold += added * u32::from(self.style.bold);
        line.quiet += added * u32::from(self.style.quiet);
        line.jumps |= self.style.jumps;
        self.source_ends.1 = node.span().end;
    }

    fn end_line(&mut self) {
        self.line.after_break &= !self.line.span.is_empty();
        self.space_due = false;
        if self.line.span.is_empty() {
            return;
        }
        let text = &mut self.layout.text;
        if text.as_bytes().last().is_some_and(u8::is_ascii_whitespace) {
            text.truncate(self.line.span.start + text[self.line.span.start..].trim_end().len());
        }
        self.line.span.end = text.len();
        if !self.line.span.is_empty() {
            text.push('\n');
            if std::mem::take(&mut self.is_choice) {
                self.line.linked = self.line.len();
            }
            self.line.source = self.source_ends.1.saturating_sub(self.source_ends.0) as u32;
            self.source_ends.0 = self.source_ends.1;
            let next = blank_line(self.line.node, text.len());
            self.layout.lines.push(std::mem::replace(&mut self.line, next));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_what_a_browser_shows() {
        for (html, want) in [
            ("<p> a <b>b</b>c\n d&nbsp; e<br>\u{3000}f</p>g<div></div>h", &["a bc d e", "f", "g", "h"][..]),
            ("a<i style='color:red;DISPLAY : none'>b</i><p hidden>c</p><script>d</script>e", &["ae"]),
            ("<p style='backface-visibility:hidden'>a<ruby>b<rt>c</rt></ruby>", &["ab"]),
            ("<pre>\n  a<br><b>b</b>\n<div>c</div>\n</pre>", &["  a\nb\nc"]),
        ] {
            let layout = Layout::new(&Document::parse(html).unwrap(), &[]);
            assert_eq!((0..layout.lines.len()).map(|line| layout.text_of(line)).collect::<Vec<_>>(), want);
        }
    }
}
