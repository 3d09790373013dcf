//! What one element's tag and attributes say about it.

use webmine_dom::{Node, Tag, TagSet};

use super::hints::Hints;
use super::spacing::has;
use super::tokens::name_tokens;
use super::visibility::{Visibility, is_only_spoken};

/// The attributes that layout depends on.
#[derive(Default, Clone, Copy)]
pub(super) struct Attributes<'d> {
    /// `class`, `id`, and `itemprop` or the like.
    pub names: [&'d str; 3],
    pub href: Option<&'d str>,
    /// The source of a formula that a script has set.
    pub tex: Option<&'d str>,
    pub visibility: Visibility,
}

impl<'d> Attributes<'d> {
    #[inline(always)]
    pub fn of(node: Node<'d>) -> Self {
        let mut found = Self::default();
        for attr in node.lazy_attrs() {
            match attr.name() {
                b"class" => found.names[0] = attr.value(),
                b"id" => found.names[1] = attr.value(),
                b"itemprop" | b"role" | b"rel" | b"data-testid" | b"data-component" => {
                    found.names[2] = attr.value()
                }
                b"href" => found.href = Some(attr.value()),
                b"data-tex" | b"data-latex" | b"data-formula" => found.tex = Some(attr.value()),
                b"hidden" if attr.value() != "until-found" => found.visibility = Visibility::Hidden,
                b"style" => found.visibility = found.visibility.max(Visibility::of_style(attr.value())),
                _ => {}
            }
        }
        if node.tag() == Tag::Span && is_only_spoken(found.class()) {
            found.visibility = Visibility::Hidden;
        }
        // React streams parts of a page under such ids, and moves each into view as it arrives.
        if found.names[1].starts_with("S:") {
            found.visibility = Visibility::Shown;
        }
        found
    }

    pub fn class(&self) -> &'d str {
        self.names[0]
    }
}

pub(crate) fn is_hidden(node: Node) -> bool {
    Attributes::of(node).visibility == Visibility::Hidden
}

/// The roles that an element's tag and names suggest.
pub(crate) fn hints_of(node: Node) -> Hints {
    let mut hints = tag_hints(node.tag());
    for names in Attributes::of(node).names {
        name_tokens(names, |token| hints |= Hints::of_name(token));
    }
    hints
}

pub(super) fn tag_hints(tag: Tag) -> Hints {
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

#[inline]
pub(super) fn shows_no_text(node: Node) -> bool {
    use Tag::*;
    static WORDLESS: TagSet =
        TagSet::new(&[Head, Title, Select, Datalist, Textarea, Video, Audio, Canvas, Rt, Rp]);
    match node.tag() {
        // Browsers show a declarative shadow root without any script.
        Template => node.attr("shadowrootmode").or(node.attr("shadowroot")).is_none(),
        tag => WORDLESS.contains(tag) | tag.is_opaque(),
    }
}

/// Whether a list has five links or more, with at most a date or a mark beside each.
pub(super) fn is_menu(list: Node) -> bool {
    let (mut links, mut words, mut nodes) = (0, 0, list.descendants());
    while let Some(node) = nodes.next() {
        if node.tag() == Tag::A || node.tag().is_opaque() {
            links += usize::from(node.tag() == Tag::A);
            nodes.skip_subtree(node);
        } else if node.is_text() & !node.is_blank() {
            words += 1;
            if node.as_text().unwrap_or_default().trim_ascii().len() > 20 || words > links + 2 {
                return false;
            }
        }
    }
    links >= 5
}

/// Whether a link to a place on the page is only a sign: a heading's permalink, or a footnote's way back.
pub(super) fn is_sign(link: Node, href: &str) -> bool {
    const SIGNS: [char; 9] = ['¶', '#', '§', '🔗', '⚓', '↩', '↑', '\u{fe0e}', '\u{fe0f}'];
    const LABELS: [&str; 4] = ["permalink", "anchor link", "link to this", "direct link"];
    if link.subtree().len() > 4 || !(href.starts_with('#') || link.raw_text().len() < 8 && has(href, "#")) {
        return false;
    }
    link.descendants().filter_map(Node::as_text).map(str::trim).all(|text| {
        let starts_with =
            |label: &&str| text.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label));
        text.chars().all(|c| SIGNS.contains(&c)) || LABELS.iter().any(starts_with)
    })
}

/// Bytes of text in and below an element.
#[derive(Default, Clone, Copy)]
pub(crate) struct Bulk {
    pub plain: usize,
    pub linked: usize,
}

impl Bulk {
    pub fn of(top: Node) -> Self {
        let (mut bulk, mut nodes, mut link_end) = (Self::default(), top.descendants(), 0);
        while let Some(node) = nodes.next() {
            let bytes = node.as_text().map_or(0, |text| text.trim_ascii().len());
            if shows_no_text(node) {
                nodes.skip_subtree(node);
            } else if node.id().index() < link_end {
                bulk.linked += bytes;
            } else if node.tag() == Tag::A {
                link_end = node.subtree().end;
            } else {
                bulk.plain += bytes;
            }
        }
        bulk
    }
}
