//! Which elements a layout leaves out.

use webmine_dom::{Node, NodeId, Tag};

use super::element::{Attributes, is_sign};
use super::visibility::{Sheet, Visibility, is_noise};
use super::writer::Writer;
use super::{Amendments, code};

/// After this many bytes of a line, an element is inside running text.
const RUNNING_TEXT: u32 = 20;

pub(super) struct Omissions<'d> {
    amendments: &'d Amendments,
    /// Read when it is first needed.
    sheet: Option<Sheet<'d>>,
    /// The cell beside the latest gutter of line numbers.
    pub listing: Option<NodeId>,
    /// The outermost elements that were left out as hidden.
    pub hidden: Vec<NodeId>,
}

impl<'d> Omissions<'d> {
    pub fn new(amendments: &'d Amendments) -> Self {
        Self { amendments, sheet: None, listing: None, hidden: Vec::new() }
    }

    /// Whether an element's text is not for reading, or not where it stands.
    #[inline]
    pub fn is_left_out(&mut self, node: Node<'d>, attributes: &Attributes, written: &Writer) -> bool {
        let tag = node.tag();
        // A hidden <body> is always revealed by a script.
        if attributes.visibility == Visibility::Hidden
            && !matches!(tag, Tag::Html | Tag::Body)
            && self.amendments.shown.binary_search(&node.id()).is_err()
        {
            self.hidden.push(node.id());
            return true;
        }
        if written.style.preformatted {
            return code::is_furniture(node, attributes.class());
        }
        if !tag.is_block() {
            return attributes.href.is_some_and(|href| is_sign(node, href))
                || (attributes.visibility != Visibility::Hidden
                    && self.is_invisible(node, attributes, written));
        }
        if tag == Tag::P
            && attributes.visibility == Visibility::Shown
            && self.is_invisible(node, attributes, written)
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
    #[inline]
    fn is_invisible(&mut self, node: Node<'d>, attributes: &Attributes, written: &Writer) -> bool {
        let is_scrap = (node.subtree().len() == 2) & attributes.href.is_none() & (node.attrs().len() > 0);
        is_scrap && self.is_kept_from_sight(node, attributes, written)
    }

    fn is_kept_from_sight(&mut self, node: Node<'d>, attributes: &Attributes, written: &Writer) -> bool {
        let is_inside = written.line.plain() >= RUNNING_TEXT;
        let is_in_prose = || match node.tag() {
            Tag::P => written.layout.lines.last().is_some_and(|line| line.plain() > 3 * RUNNING_TEXT),
            _ => is_inside || written.layout.frames[written.frame].tag == Tag::P,
        };
        let (class, mut visibility) = (attributes.class(), attributes.visibility);
        if !class.is_empty() && is_in_prose() {
            visibility = visibility
                .max(self.sheet.get_or_insert_with(|| Sheet::of(node.document())).visibility(class));
        }
        let ends_line = || is_inside && node.next_sibling().is_none_or(|next| next.tag() == Tag::Br);
        match visibility {
            Visibility::Hidden | Visibility::Blank => true,
            Visibility::White if written.layout.text.ends_with(['。', '！', '？', '.']) && ends_line() => {
                true
            }
            _ => ends_line() && is_noise(node.raw_text()),
        }
    }
}
