//! Knowing when the tree builder would do nothing with a text but append it to its current node.
//!
//! That is so for most texts, and half of all nodes are texts. It needs an ordinary current node, and that no
//! formatting element waits to be reopened. None waits after the builder has placed a text there, nor after
//! tags that only opened or closed one element each. After any other tag, the next text goes to the builder.

use crate::Tag;

/// The id and tag of the builder's current node, if that is in HTML.
type Current = Option<(u32, Tag)>;

#[derive(Default)]
pub(super) struct Shortcut {
    current: Current,
    /// No formatting element waits to be reopened.
    settled: bool,
    /// The builder has seen words, and so will no longer replace the body by frames.
    seen_words: bool,
    /// After `</body>`, a text changes where comments go.
    body_ended: bool,
}

impl Shortcut {
    /// The parent of the next text, if the builder need not be asked.
    #[inline]
    pub fn place_for_text(&self) -> Option<u32> {
        let (id, tag) = self.current?;
        (self.settled && takes_text(tag)).then_some(id)
    }

    /// Notes that the builder was shown a text.
    pub fn after_text(&mut self, current: Current, has_words: bool) {
        let is_placed = current.is_some_and(|(_, tag)| takes_text(tag));
        self.seen_words |= has_words && is_placed;
        self.settled = is_placed && self.seen_words && !self.body_ended;
        self.current = current;
    }

    /// Notes a start tag, and the id and parent of the node that was made last.
    #[inline]
    pub fn after_start(&mut self, tag: Tag, current: Current, (newest, parent): (u32, Option<u32>)) {
        let closed_none = self.current.zip(current).is_some_and(|((before, _), (now, _))| {
            parent == Some(before) && (now == before || now == newest)
        });
        // A line end right after `<pre>` does not count, which is the builder's to know.
        self.settled &= !matches!(tag, Tag::Pre | Tag::Listing) && closed_none;
        self.current = current;
    }

    /// Notes an end tag.
    #[inline]
    pub fn after_end(&mut self, tag: Tag, current: Current) {
        use Tag::*;
        // Formatting that was open outside these may wait behind them. Unknown names cannot be told apart.
        let is_plain = !matches!(
            tag,
            Td | Th | Caption | Applet | Marquee | Object | Template | Other | Body | Html | Form
        );
        self.settled &= is_plain && self.current.is_some_and(|(_, open)| open == tag);
        self.body_ended |= matches!(tag, Body | Html);
        self.current = current;
    }
}

/// Whether texts in this element follow the plain rule for the body.
#[inline]
fn takes_text(tag: Tag) -> bool {
    use Tag::*;
    !matches!(
        tag,
        Html | Head | Noscript | Table | Tbody | Thead | Tfoot | Tr | Colgroup | Template | Frameset
    )
}
