//! The roles that a part of a page may play.

use bitflags::bitflags;

bitflags! {
    /// A set of roles that a part of a page may play.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Hints: u32 {
        const BODY = 1;
        const COMMENT = 1 << 1;
        const RELATED = 1 << 2;
        const MENU = 1 << 3;
        const FOOTER = 1 << 4;
        const SIDE = 1 << 5;
        const SHARE = 1 << 6;
        const PROMOTION = 1 << 7;
        const CAPTION = 1 << 8;
        const AUTHOR = 1 << 9;
        const DATE = 1 << 10;
        const NOTICE = 1 << 11;
        const SUMMARY = 1 << 12;
        const TITLE = 1 << 13;
        const HEADER = 1 << 14;
        const CONTROL = 1 << 15;
        const CONCEALED = 1 << 16;
        const TAGS = 1 << 17;
        const QUOTE = 1 << 18;
        const CONTENTS = 1 << 19;
        const MODIFIED = 1 << 20;
        const LOGO = 1 << 21;
        const FOOTNOTE = 1 << 22;
        const FOLD = 1 << 23;
        const LIVE = 1 << 24;
    }
}

impl Hints {
    /// The roles that the model sees are the first so many.
    pub const MODELLED: usize = 20;
    /// Parts that hold other stories' text, dates and names.
    pub const ELSEWHERE: Self = Self::COMMENT.union(Self::RELATED).union(Self::MENU).union(Self::SIDE);
    /// Parts that are seldom body text.
    pub const CLUTTER: Self = Self::ELSEWHERE
        .union(Self::FOOTER)
        .union(Self::SHARE)
        .union(Self::PROMOTION)
        .union(Self::NOTICE)
        .union(Self::CONTROL);

    /// The same roles, where a body is no footer. `content` and `contentinfo` have one stem, and so both roles.
    pub fn settled(self) -> Self {
        if self.contains(Self::BODY) { self - Self::FOOTER } else { self }
    }

    /// One 0 or 1 for each modelled role.
    pub fn flags(self) -> [u8; Self::MODELLED] {
        std::array::from_fn(|bit| (self.bits() >> bit & 1) as u8)
    }
}
