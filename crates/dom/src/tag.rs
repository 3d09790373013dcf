//! Element names as small integers, so that code can `match` on them.

use html5ever::{LocalName, local_name};

macro_rules! tags {
    ($($variant:ident $name:tt),*) => {
        /// The name of an HTML element. Inside `<svg>` and `<math>` every name is [`Other`](Self::Other),
        /// so a drawing's `<title>` is never taken for the page's.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Tag {
            /// Any other element, or a node that is no element.
            Other,
            $(#[doc = concat!("`<", $name, ">`")] $variant),*
        }

        const TAGS: &[Tag] = &[Tag::Other, $(Tag::$variant),*];
        const NAMES: &[&str] = &["", $($name),*];
        static ATOMS: [LocalName; NAMES.len()] = [local_name!(""), $(local_name!($name)),*];
    };
}

tags! {
    A "a", Abbr "abbr", Address "address", Applet "applet", Area "area", Article "article",
    Aside "aside", Audio "audio", B "b", Base "base", Bdi "bdi", Bdo "bdo", Big "big",
    Blockquote "blockquote", Body "body", Br "br", Button "button", Canvas "canvas",
    Caption "caption", Center "center", Cite "cite", Code "code", Col "col", Colgroup "colgroup",
    Data "data", Datalist "datalist", Dd "dd", Del "del", Details "details", Dfn "dfn",
    Dialog "dialog", Dir "dir", Div "div", Dl "dl", Dt "dt", Em "em", Embed "embed",
    Fieldset "fieldset", Figcaption "figcaption", Figure "figure", Font "font", Footer "footer",
    Form "form", Frame "frame", Frameset "frameset", H1 "h1", H2 "h2", H3 "h3", H4 "h4", H5 "h5",
    H6 "h6", Head "head", Header "header", Hgroup "hgroup", Hr "hr", Html "html", I "i",
    Iframe "iframe", Img "img", Input "input", Ins "ins", Kbd "kbd", Label "label", Legend "legend",
    Li "li", Link "link", Listing "listing", Main "main", Map "map", Mark "mark", Marquee "marquee",
    Math "math", Menu "menu", Meta "meta", Nav "nav", Nobr "nobr", Noembed "noembed",
    Noframes "noframes", Noscript "noscript", Object "object", Ol "ol", Optgroup "optgroup",
    Option "option", P "p", Param "param", Picture "picture", Pre "pre", Q "q", Rp "rp", Rt "rt",
    Ruby "ruby", S "s", Samp "samp", Script "script", Section "section", Select "select",
    Small "small", Source "source", Span "span", Strike "strike", Strong "strong", Style "style",
    Sub "sub", Summary "summary", Sup "sup", Svg "svg", Table "table", Tbody "tbody", Td "td",
    Template "template", Textarea "textarea", Tfoot "tfoot", Th "th", Thead "thead", Time "time",
    Title "title", Tr "tr", Track "track", Tt "tt", U "u", Ul "ul", Var "var", Video "video",
    Wbr "wbr", Xmp "xmp"
}

/// Each tag's name as a [`key`].
static KEYS: [u64; TAGS.len()] = {
    let mut keys = [0; TAGS.len()];
    let mut tag = 1;
    while tag < TAGS.len() {
        let name = NAMES[tag].as_bytes();
        keys[tag] = key(first_word(name), name.len());
        tag += 1;
    }
    keys
};

/// An end tag from its slash on, for comparing eight bytes at once.
#[derive(Clone, Copy)]
struct EndTag {
    spelling: u64,
    mask: u64,
    length: usize,
}

static END_TAGS: [EndTag; TAGS.len()] = {
    let never = EndTag { spelling: 1, mask: 0, length: 0 };
    let mut tags = [never; TAGS.len()];
    let mut tag = 1;
    while tag < TAGS.len() {
        let length = NAMES[tag].len() + "/>".len();
        if length <= 8 {
            let spelling = b'/' as u64 | KEYS[tag] << 8 | (b'>' as u64) << (8 * (length - 1));
            tags[tag] = EndTag { spelling, mask: u64::MAX >> (8 * (8 - length)), length: "<".len() + length };
        }
        tag += 1;
    }
    tags
};

const SLOT_BITS: u32 = 10;

/// A perfect hash table from a name's [`key`] to its tag.
struct Names {
    multiplier: u64,
    tags: [Tag; 1 << SLOT_BITS],
}

static TABLE: Names = {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut table = Names { multiplier: GOLDEN_RATIO, tags: [Tag::Other; _] };
    let mut tag = 1;
    while tag < TAGS.len() {
        let slot = table.slot(KEYS[tag]);
        if matches!(table.tags[slot], Tag::Other) {
            table.tags[slot] = TAGS[tag];
            tag += 1;
        } else {
            table = Names { multiplier: table.multiplier.wrapping_mul(GOLDEN_RATIO), tags: [Tag::Other; _] };
            tag = 1;
        }
    }
    table
};

impl Names {
    #[inline(always)]
    const fn slot(&self, key: u64) -> usize {
        (key.wrapping_mul(self.multiplier) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

/// Up to eight first bytes of a name, and then zeros.
const fn first_word(name: &[u8]) -> [u8; 8] {
    let (mut word, mut at) = ([0; 8], 0);
    while at < name.len() && at < word.len() {
        word[at] = name[at];
        at += 1;
    }
    word
}

/// The first `length` bytes of a word, at least one, with letters in lower case. No other byte becomes a letter, a
/// digit or zero.
#[inline(always)]
const fn key(word: [u8; 8], length: usize) -> u64 {
    let word = u64::from_le_bytes(word);
    let lower_case = word | (word >> 1 | !word << 1) & u64::from_le_bytes([0x20; 8]);
    lower_case & u64::MAX >> (8 * 8_usize.saturating_sub(length))
}

impl Tag {
    pub(crate) const ALL: &[Self] = TAGS;

    /// The tag with this name, in any letter case.
    pub fn from_name(name: &str) -> Self {
        if name.is_empty() {
            Self::Other
        } else {
            Self::from_word(first_word(name.as_bytes()), name.as_bytes())
        }
    }

    /// As [`from_name`](Self::from_name), for a scanner that has the eight bytes that start with the name.
    #[inline(always)]
    pub(crate) fn from_word(word: [u8; 8], name: &[u8]) -> Self {
        let key = key(word, name.len());
        let tag = TABLE.tags[TABLE.slot(key)];
        let same = KEYS[tag as usize] == key
            && (name.len() < word.len() || tag.name().as_bytes().eq_ignore_ascii_case(name));
        if same { tag } else { Self::Other }
    }

    /// The length of this element's end tag, if `word` is its usual spelling from the slash on.
    #[inline(always)]
    pub(crate) fn end_tag_in(self, word: [u8; 8]) -> Option<usize> {
        let EndTag { spelling, mask, length } = END_TAGS[self as usize];
        (u64::from_le_bytes(word) & mask == spelling).then_some(length)
    }

    /// The name in lower case; empty for [`Other`](Self::Other).
    #[inline]
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    #[inline]
    pub(crate) fn atom(self) -> &'static LocalName {
        &ATOMS[self as usize]
    }

    /// Whether browsers start a new line or cell at it by default.
    #[inline]
    pub fn is_block(self) -> bool {
        use Tag::*;
        #[rustfmt::skip]
        static BLOCKS: TagSet = TagSet::new(&[
            Address, Article, Aside, Blockquote, Body, Br, Caption, Center, Dd, Details, Dialog, Dir, Div, Dl, Dt,
            Fieldset, Figcaption, Figure, Footer, Form, H1, H2, H3, H4, H5, H6, Header, Hgroup, Hr, Html, Legend,
            Li, Listing, Main, Menu, Nav, Ol, Option, P, Pre, Section, Summary, Table, Tbody, Td, Tfoot, Th, Thead,
            Title, Tr, Ul, Xmp,
        ]);
        BLOCKS.contains(self)
    }

    /// Whether what it holds is code, unparsed markup or a drawing, and not words to read.
    #[inline]
    pub fn is_opaque(self) -> bool {
        use Tag::*;
        static OPAQUE: TagSet =
            TagSet::new(&[Script, Style, Template, Noscript, Noframes, Noembed, Iframe, Svg]);
        OPAQUE.contains(self)
    }

    /// 1 to 6 for a heading.
    #[inline]
    pub fn heading_level(self) -> Option<u8> {
        (Self::H1..=Self::H6).contains(&self).then(|| self as u8 - Self::H1 as u8 + 1)
    }

    /// Whether the tree builder reopens it after a block that cut it off.
    #[inline]
    pub(crate) fn is_formatting(self) -> bool {
        use Tag::*;
        static FORMATTING: TagSet =
            TagSet::new(&[A, B, Big, Code, Em, Font, I, Nobr, S, Small, Strike, Strong, Tt, U]);
        FORMATTING.contains(self)
    }
}

/// A set of tags. Asking it takes no branch, so in a pass over a page it is faster than a `match`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TagSet([bool; TAGS.len()]);

impl TagSet {
    /// The set of these tags.
    pub const fn new(mut tags: &[Tag]) -> Self {
        let mut members = [false; _];
        while let [tag, rest @ ..] = tags {
            members[*tag as usize] = true;
            tags = rest;
        }
        Self(members)
    }

    /// Whether a tag is in the set.
    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        self.0[tag as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_own_tag_only() {
        for &tag in TAGS {
            assert_eq!(Tag::from_name(&tag.name().to_uppercase()), tag);
            assert_eq!(Tag::from_name(&format!("x-{}", tag.name())), Tag::Other);
        }
        for name in ["blockquota", "blockquo", "textareas", "a\0", "h\x11", ""] {
            assert_eq!(Tag::from_name(name), Tag::Other, "{name:?}");
        }
    }
}
