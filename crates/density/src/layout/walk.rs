//! The one pass over the tree that makes a [`Layout`].

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use webmine_dom::{Document, Edge, Node, NodeId, Tag};

use super::element::{Attributes, is_menu, is_sign, shows_no_text, tag_hints};
use super::spacing::{push_words, trim};
use super::tokens::name_tokens;
use super::visibility::{Sheet, Visibility, is_noise};
use super::{Amendments, Frame, Hints, Inline, Layout, Line, code, notation};

/// A link around more bytes than this is one that was never closed, or that wraps a whole body.
const LONGEST_LINK: usize = 700;
/// After this many bytes of a line, an element is inside running text.
const RUNNING_TEXT: u32 = 20;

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
    amendments: &'d Amendments,
    /// Read when it is first needed.
    sheet: Option<Sheet<'d>>,
    /// The cell beside the latest gutter of line numbers.
    listing: Option<NodeId>,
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
    /// Lays a document out. Hidden elements are left out.
    pub fn new(document: &Document, amendments: &Amendments) -> Self {
        let root = document.root();
        let nodes = document.node_count();
        let mut builder = Builder {
            amendments,
            sheet: None,
            listing: None,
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
                    if !builder.open(node) {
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
    fn open(&mut self, node: Node<'d>) -> bool {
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
            Tag::Img => match (!self.style.linked).then(|| notation::pictured_formula(node)).flatten() {
                Some(tex) => self.text(node, tex),
                None => {
                    self.line.images += 1;
                    self.layout.images.push(node.id());
                }
            },
            Tag::Script => self.text(node, notation::scripted_formula(node).unwrap_or_default()),
            _ if tag.is_block() && node.first_child().is_none() => self.end_line(),
            _ => {}
        }
        if node.first_child().is_none() || shows_no_text(node) {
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
        if self.is_left_out(node, &attributes) || self.write_notation(node, &attributes) {
            return false;
        }
        if !self.style.preformatted && tag.is_block() {
            self.end_line();
            self.open_frame(node);
        } else if self.style.preformatted
            && (tag.is_block() || code::starts_line(node, attributes.class()))
            && !self.layout.text.ends_with('\n')
        {
            self.text(node, "\n");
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
            // An accordion's question is a heading, though it can be pressed.
            Tag::Button if node.parent().is_some_and(|parent| parent.tag().heading_level().is_some()) => {}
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
            Tag::Td
                if self.listing == Some(node.id())
                    && !self.style.preformatted
                    && node.find(Tag::Pre).is_none() =>
            {
                self.style.preformatted = true;
                self.layout.frames[self.frame].tag = Tag::Pre;
            }
            _ => {}
        }
        true
    }

    /// Whether an element's text is not for reading, or not where it stands.
    #[inline]
    fn is_left_out(&mut self, node: Node<'d>, attributes: &Attributes) -> bool {
        let tag = node.tag();
        // A hidden <body> is always revealed by a script.
        if attributes.visibility == Visibility::Hidden
            && !matches!(tag, Tag::Html | Tag::Body)
            && self.amendments.shown.binary_search(&node.id()).is_err()
        {
            self.layout.hidden.push(node.id());
            return true;
        }
        if self.style.preformatted {
            return code::is_furniture(node, attributes.class());
        }
        if !tag.is_block() {
            return attributes.href.is_some_and(|href| is_sign(node, href))
                || (attributes.visibility != Visibility::Hidden && self.is_invisible(node, attributes));
        }
        if tag == Tag::P && attributes.visibility == Visibility::Shown && self.is_invisible(node, attributes)
        {
            return true;
        }
        if code::is_gutter(node) {
            let mut later = std::iter::successors(node.next_sibling(), |node| node.next_sibling());
            self.listing = later.find(|node| node.is_element()).map(Node::id);
            return true;
        }
        !self.amendments.dropped.is_empty() && self.amendments.dropped.binary_search(&node.id()).is_ok()
    }

    /// Whether an element is a scrap that is slipped into running text and kept from sight.
    fn is_invisible(&mut self, node: Node<'d>, attributes: &Attributes) -> bool {
        if node.subtree().len() != 2 || attributes.href.is_some() || node.attrs().len() == 0 {
            return false;
        }
        let is_inside = self.line.plain() >= RUNNING_TEXT;
        let is_in_prose = || match node.tag() {
            Tag::P => self.layout.lines.last().is_some_and(|line| line.plain() > 3 * RUNNING_TEXT),
            _ => is_inside || self.layout.frames[self.frame].tag == Tag::P,
        };
        let (class, mut visibility) = (attributes.class(), attributes.visibility);
        if !class.is_empty() && is_in_prose() {
            visibility = visibility
                .max(self.sheet.get_or_insert_with(|| Sheet::of(node.document())).visibility(class));
        }
        let ends_line = || is_inside && node.next_sibling().is_none_or(|next| next.tag() == Tag::Br);
        match visibility {
            Visibility::Hidden | Visibility::Blank => true,
            Visibility::White if self.layout.text.ends_with(['。', '！', '？', '.']) && ends_line() => {
                true
            }
            _ => ends_line() && is_noise(node.raw_text()),
        }
    }

    /// Writes a formula or an exponent whole. Returns whether the element is one.
    #[inline]
    fn write_notation(&mut self, node: Node<'d>, attributes: &Attributes<'d>) -> bool {
        let is_script = matches!(node.tag(), Tag::Sup | Tag::Sub) && !self.space_due;
        let base = || self.layout.text.chars().next_back();
        let text = if is_script {
            base().and_then(|base| notation::raised_or_lowered(node, base)).map(Cow::Owned)
        } else {
            notation::formula(node, attributes)
        };
        let Some(text) = text else { return false };
        self.line.jumps |= is_script && node.find(Tag::A).is_some();
        self.text(node, &text);
        let last = node.descendants().filter_map(Node::as_text).last();
        self.space_due |= is_script && last.is_some_and(|text| text.ends_with(char::is_whitespace));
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
            out.extend(words.chars().map(|c| if c == '\u{a0}' { ' ' } else { c }));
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
            (
                "<h2>Tides<a href=#tides> <i>¶</i></a></h2><p>wind&shy;fall <a href=#n1>1</a>",
                &["Tides", "windfall 1"],
            ),
            (
                "a<b style='position:absolute; left: -10000px'>b</b><span class='icon sr-only'>c</span>",
                &["a"],
            ),
            ("<x-y><template shadowrootmode=open><p>a</template></x-y><template><p>b</template>", &["a"]),
            // Noise, by a rule of the page, by its own style, and by its look.
            (
                "<style>i.q,.r{display:none}</style>the tide turned at noon<i class=q>stolen</i>.",
                &["the tide turned at noon."],
            ),
            (
                "<style>@media print{.p{top:0}.q{display:none}}</style>the tide turned at <i class=q>noon</i>",
                &["the tide turned at noon"],
            ),
            (
                "the tide turned at noon<i style='font-size:0'>stolen</i><i style='font-size:0.9em'>.</i>",
                &["the tide turned at noon."],
            ),
            ("the tide turned at noon<font class=j>3 a% Q) z9 w</font><br>", &["the tide turned at noon"]),
            // Exponents and formulas.
            (
                "10<sup>-4</sup> m<sup>2</sup> 2<sup>k+1</sup> 4<sup>th</sup> CO<sub>2</sub>",
                &["10⁻⁴ m² 2^(k+1) 4th CO2"],
            ),
            ("so <math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>.", &["so a/(b^2)."]),
            (
                "<span class=katex><span><math><mi>π</mi><annotation encoding=application/x-tex>\\pi</annotation></math></span><span>π</span></span>",
                &["\\pi"],
            ),
            (
                "a <span class=MathJax_Preview>x2</span><span class=MathJax>x2</span><script type=math/tex>x^2</script>",
                &["a x^2"],
            ),
            ("a <img class=latex alt=x+y src=f.png> b <img alt=Boats src=b.png>", &["a x+y b"]),
            // Listings.
            ("<pre><code>a&nbsp;b</code><code>c</code><button>Copy</button></pre>", &["a b\nc"]),
            ("<pre><span class=linenos>1</span>x = <span class=number>2</span></pre>", &["x = 2"]),
            ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", &["a\nb"]),
            (
                "<table><tr><td><div>1</div><div>2</div><td><div><code>a</code></div><div><code>b</code></div></table>",
                &["a\nb"],
            ),
            ("<table><tr><td>1<td><code>a</code></table>", &["1", "a"]),
        ] {
            let layout = Layout::new(&Document::parse(html).unwrap(), &Amendments::default());
            assert_eq!((0..layout.lines.len()).map(|line| layout.text_of(line)).collect::<Vec<_>>(), want);
        }
    }
}
