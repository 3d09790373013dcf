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

/// An open-addressed table from a name's [`pack`]ed bytes to its tag.
static TABLE: [(u64, Tag); 512] = {
    let mut table = [(0, Tag::Other); 512];
    let mut tag = 1;
    while tag < TAGS.len() {
        let key = pack(NAMES[tag].as_bytes());
        let mut at = slot(key);
        while table[at].0 != 0 {
            at = (at + 1) % table.len();
        }
        table[at] = (key, TAGS[tag]);
        tag += 1;
    }
    table
};

/// The last eight bytes of a name, in lower case.
const fn pack(name: &[u8]) -> u64 {
    let (mut key, mut at) = (0, 0);
    while at < name.len() {
        key = key << 8 | name[at].to_ascii_lowercase() as u64;
        at += 1;
    }
    key
}

const fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize
}

impl Tag {
    /// The tag with this name, in any letter case.
    pub fn from_name(name: &str) -> Self {
        Self::from_packed(pack(name.as_bytes()), name.as_bytes())
    }

    /// As [`from_name`](Self::from_name), for a scanner that packed the name while reading it.
    #[inline]
    pub(crate) fn from_packed(key: u64, name: &[u8]) -> Self {
        let mut at = slot(key);
        while TABLE[at].0 != key && TABLE[at].0 != 0 {
            at = (at + 1) % TABLE.len();
        }
        let tag = TABLE[at].1;
        let known = tag.name().as_bytes();
        let same = known.len() == name.len() && (name.len() <= 8 || known.eq_ignore_ascii_case(name));
        if same { tag } else { Self::Other }
    }

    /// The name in lower case; empty for [`Other`](Self::Other).
    #[inline]
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    #[inline]
    pub(crate) fn from_index(index: u8) -> Self {
        TAGS[usize::from(index)]
    }

    #[inline]
    pub(crate) fn atom(self) -> &'static LocalName {
        &ATOMS[self as usize]
    }

    /// Whether browsers start a new line or cell at it by default.
    #[inline]
    #[rustfmt::skip]
    pub fn is_block(self) -> bool {
        use Tag::*;
        matches!(
            self,
            Address | Article | Aside | Blockquote | Body | Br | Caption | Center | Dd | Details | Dialog
                | Dir | Div | Dl | Dt | Fieldset | Figcaption | Figure | Footer | Form | H1 | H2 | H3 | H4
                | H5 | H6 | Header | Hgroup | Hr | Html | Legend | Li | Listing | Main | Menu | Nav | Ol
                | Option | P | Pre | Section | Summary | Table | Tbody | Td | Tfoot | Th | Thead | Title
                | Tr | Ul | Xmp
        )
    }

    /// Whether what it holds is code, unparsed markup or a drawing, and not words to read.
    #[inline]
    pub fn is_opaque(self) -> bool {
        use Tag::*;
        matches!(self, Script | Style | Template | Noscript | Noframes | Noembed | Iframe | Svg)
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
        matches!(self, A | B | Big | Code | Em | Font | I | Nobr | S | Small | Strike | Strong | Tt | U)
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
        assert_eq!(Tag::from_name("clockquote"), Tag::Other);
    }
}
