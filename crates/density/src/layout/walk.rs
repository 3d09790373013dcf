//! The one pass over the tree that makes a [`Layout`].

use webmine_dom::{Document, Node, Tag, TagSet};

use super::element::{Attributes, is_menu, shows_no_text, tag_hints};
use super::names::Names;
use super::omissions::Omissions;
use super::writer::{Style, Writer};
use super::{Amendments, Hints, Inline, Layout, code, notation};

/// The elements that are not gone into and still leave a trace.
static EMPTY_YET_SEEN: TagSet = TagSet::new(&[Tag::Br, Tag::Hr, Tag::Input, Tag::Img, Tag::Script]);

/// An element that has started and not ended.
struct Open<'d> {
    node: Node<'d>,
    names: [&'d str; 3],
    /// The style outside it.
    outer: Style,
    /// The length of the text when it started.
    start: usize,
    is_anchor: bool,
}

struct Walk<'d> {
    writer: Writer,
    omissions: Omissions<'d>,
    names: Names,
    open: Vec<Open<'d>>,
}

impl Layout {
    /// Lays a document out. Hidden elements are left out.
    pub fn new(document: &Document, amendments: &Amendments) -> Self {
        let mut walk = Walk {
            writer: Writer::new(document),
            omissions: Omissions::new(amendments),
            names: Names::for_nodes(document.node_count()),
            open: Vec::with_capacity(32),
        };
        let mut nodes = document.nodes();
        while let Some(node) = nodes.next() {
            if !node.is_element() {
                walk.writer.text_node(node);
            } else if walk.open(node) {
                continue;
            }
            nodes.skip_subtree(node);
            while let Some(open) = walk.open.pop_if(|open| open.node.subtree().end == node.subtree().end) {
                walk.close(&open);
            }
        }
        Self { tokens: walk.names.tokens, hidden: walk.omissions.hidden, ..walk.writer.finish() }
    }
}

fn write_empty(node: Node, out: &mut Writer) {
    match node.tag() {
        Tag::Br if out.style.preformatted => out.text(node, "\n"),
        Tag::Br | Tag::Hr => {
            out.end_line();
            out.line.after_break = node.tag() == Tag::Br;
        }
        Tag::Input => {
            out.is_choice |= node.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("radio"))
        }
        Tag::Img
            if !out.style.linked
                && let Some(tex) = notation::pictured_formula(node) =>
        {
            out.text(node, tex)
        }
        Tag::Img => {
            out.line.images += 1;
            out.layout.images.push(node.id());
        }
        _ => out.text(node, notation::scripted_formula(node).unwrap_or_default()),
    }
}

impl<'d> Walk<'d> {
    /// Returns whether to go into the element.
    fn open(&mut self, node: Node<'d>) -> bool {
        let (tag, out) = (node.tag(), &mut self.writer);
        out.line.elements += 1;
        if EMPTY_YET_SEEN.contains(tag) {
            write_empty(node, out);
            return false;
        }
        if node.first_child().is_none() {
            if tag.is_block() {
                out.end_line();
            }
            return false;
        }
        if shows_no_text(node) {
            return false;
        }
        // Menus are most of a page. Two items of each say as much as all of them.
        if out.style.in_menu
            && tag == Tag::Li
            && out.layout.lines.len() >= out.layout.frames[out.frame].lines.start + 2
        {
            out.layout.omitted += 1;
            return false;
        }
        let attributes = Attributes::of(node);
        if self.omissions.is_left_out(node, &attributes, out) || out.write_notation(node, &attributes) {
            return false;
        }
        if !out.style.preformatted && tag.is_block() {
            out.end_line();
            out.open_frame(node);
        } else if out.style.preformatted
            && (tag.is_block() || code::starts_line(node, attributes.class()))
            && !out.layout.text.ends_with('\n')
        {
            out.text(node, "\n");
        }
        let href = attributes.href.filter(|_| tag == Tag::A);
        let (outer, start) = (out.style, out.layout.text.len());
        self.open.push(Open { node, names: attributes.names, outer, start, is_anchor: href.is_some() });
        match tag {
            // An accordion's question is a heading, though it can be pressed.
            Tag::Button if node.parent().is_some_and(|parent| parent.tag().heading_level().is_some()) => {}
            Tag::A | Tag::Button if href.is_some() || tag == Tag::Button => {
                out.style.linked = true;
                out.style.jumps = href.is_some_and(|href| href.len() > 1 && href.starts_with('#'));
            }
            Tag::Ul if !out.style.in_menu => {
                let follows_prose = out.layout.lines.iter().rev().take(3).any(|line| line.plain() > 70);
                let is_in_article = || self.open.iter().any(|open| open.node.tag() == Tag::Article);
                out.style.in_menu = !follows_prose && !is_in_article() && is_menu(node);
            }
            Tag::B | Tag::Strong => out.style.bold = true,
            Tag::I | Tag::Em | Tag::Small | Tag::Cite => out.style.quiet = true,
            Tag::Pre | Tag::Listing | Tag::Xmp => out.style.preformatted = true,
            Tag::Td
                if self.omissions.listing == Some(node.id())
                    && !out.style.preformatted
                    && node.find(Tag::Pre).is_none() =>
            {
                out.style.preformatted = true;
                out.layout.frames[out.frame].tag = Tag::Pre;
            }
            _ => {}
        }
        true
    }

    fn close(&mut self, open: &Open) {
        let (tag, out) = (open.node.tag(), &mut self.writer);
        out.style = open.outer;
        if out.style.preformatted {
            return;
        }
        if tag.is_block() {
            let Some(index) = out.close_frame() else { return };
            let frame = &mut out.layout.frames[index];
            // Menus have most of a page's names, and their links tell all.
            let is_menu_item = frame.tag == Tag::Li
                && out.layout.lines[frame.lines.clone()].iter().take(4).all(|line| line.plain() == 0);
            if !matches!(frame.tag, Tag::Html | Tag::Body) && !is_menu_item {
                let named = self.names.read(open.names);
                (frame.hints, frame.tokens) = (frame.hints | named.hints, named.tokens);
            }
        } else if open.start < out.layout.text.len() {
            // The names of links and of what is in them are many, and say little.
            let names = if open.is_anchor { ["", "", open.names[2]] } else { open.names };
            let named = if out.style.linked { Hints::empty() } else { self.names.read(names).hints };
            let span = open.start..out.layout.text.len();
            out.close_inline(
                Inline { node: open.node.id(), span, hints: tag_hints(tag) | named },
                open.is_anchor,
            );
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
