//! What the two forests know about a line. Stored models refer to features by position, so a new one
//! goes at the end of [`Context`], and one whose meaning changes needs a new version of the format.
//!
//! Counts and bytes are on a logarithmic [`scale`], and parts of a whole are a [`share`].

use crate::layout::Hints;

/// One feature, or a group of them in a fixed order.
pub(super) trait Features: Copy {
    const WIDTH: usize;

    /// Fills `row`, which is `WIDTH` long.
    fn write(self, row: &mut [u8]);

    #[inline(always)]
    fn row<const WIDTH: usize>(self) -> [u8; WIDTH] {
        const { assert!(WIDTH == Self::WIDTH) };
        let mut row = [0; WIDTH];
        self.write(&mut row);
        row
    }
}

impl Features for u8 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn write(self, row: &mut [u8]) {
        row[0] = self;
    }
}

impl Features for bool {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn write(self, row: &mut [u8]) {
        row[0] = self.into();
    }
}

/// One feature for each modelled role, in the order of the roles' bits.
impl Features for Hints {
    const WIDTH: usize = Self::MODELLED;

    #[inline(always)]
    fn write(self, row: &mut [u8]) {
        row.copy_from_slice(&self.flags());
    }
}

/// A row that is already written.
impl<const N: usize> Features for [u8; N] {
    const WIDTH: usize = N;

    #[inline(always)]
    fn write(self, row: &mut [u8]) {
        row.copy_from_slice(&self);
    }
}

/// Declares groups of features once, so that names and positions cannot fall out of step.
macro_rules! features {
    ($($(#[$doc:meta])* struct $group:ident { $($(#[$note:meta])* $name:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $group { $($(#[$note])* pub $name: $kind),* }

        impl Features for $group {
            const WIDTH: usize = 0 $(+ <$kind>::WIDTH)*;

            #[inline(always)]
            fn write(self, mut row: &mut [u8]) {
                $(self.$name.write(row.split_off_mut(..<$kind>::WIDTH).unwrap_or_default());)*
            }
        }
    )*};
}

features! {
    /// What the first forest sees: a line, its frames and its place.
    struct Surveyed {
        size: Size,
        /// Bytes that read as sentences.
        prose: u8,
        links: u8,
        commas: u8,
        stops: u8,
        ending: u8,
        digit_share: u8,
        capital_share: u8,
        bold_share: u8,
        quiet_share: u8,
        /// Its text's share of its source.
        density: u8,
        elements: u8,
        images: u8,
        after_break: bool,
        jumps: bool,
        in_paragraph: bool,
        preformatted: bool,
        in_cell: bool,
        heading_size: u8,
        frame_lines: u8,
        list_depth: u8,
        table_depth: u8,
        figure_depth: u8,
        second_before: Size,
        before: Size,
        after: Size,
        second_after: Size,
        prose_before: u8,
        prose_after: u8,
        holder: Holder,
        second_holder: Holder,
        third_holder: Holder,
        /// Its kin are the lines with the same tags and names all the way up.
        kin_prose: u8,
        kin_lines: u8,
        kin_length: u8,
        kin_link_share: u8,
        repeats: u8,
        clutter_prose: u8,
        body_prose: u8,
        article_prose: u8,
        roles: Hints,
        in_clutter: bool,
        holder_is_body: bool,
        has_phrase: bool,
        inherited_names: Cued,
        own_names: Cued,
        holder_names: Cued,
        place_in_prose: u8,
        place_in_lines: u8,
        from_fullest_frame: u8,
        page_prose: u8,
        prose_share: u8,
        has_headline: bool,
        from_headline: u8,
        prose_from_headline: u8,
        linked_from_headline: u8,
        /// The common frame is the innermost that holds the headline too.
        common_prose: u8,
        common_lines: u8,
        depth_in_common: u8,
        headline_depth_in_common: u8,
        /// How near a "Comments" or "Related" heading before it is.
        after_closer: u8,
        story: u8,
        branch_prose: u8,
        prose_before_branch: u8,
        prose_before_holder: u8,
        titles_from_headline: u8,
        described: Described,
    }

    #[derive(Default)]
    struct Size {
        length: u8,
        link_share: u8,
    }

    /// A frame of several lines.
    #[derive(Default)]
    struct Holder {
        prose_share: u8,
        link_share: u8,
        lines: u8,
        mean_length: u8,
        held_prose: u8,
        dated_share: u8,
    }

    /// The learned log-odds of some names or words.
    struct Cued {
        least: u8,
        greatest: u8,
        sum: u8,
    }

    /// How a line lies to the one that the page's description starts with.
    #[derive(Default)]
    struct Described {
        distance: u8,
        common_lines: u8,
        depth_in_common: u8,
    }

    /// What the second forest sees. A line's mass is its bytes times its first chance.
    struct Context {
        surveyed: [u8; Surveyed::WIDTH],
        odds_second_before: u8,
        odds_before: u8,
        odds: u8,
        odds_after: u8,
        odds_second_after: u8,
        best_odds: u8,
        odds_under_best: u8,
        page_mass: u8,
        mass_share: u8,
        holder: Mass,
        second_holder: Mass,
        third_holder: Mass,
        chance_before: u8,
        chance_after: u8,
        share_before: u8,
        share_after: u8,
        mass_before: u8,
        mass_after: u8,
        kin: Mass,
        /// The innermost frames that hold most of the mass, and nearly all of it.
        in_core: bool,
        in_whole: bool,
        /// The chief lines are the kin with the most mass.
        from_first_chief: u8,
        from_last_chief: u8,
        depth_from_chief: u8,
        depth_from_core: u8,
        from_sure_before: u8,
        to_sure_after: u8,
        /// The opening is the first sure line after the headline.
        widest_gap: u8,
        mass_before_gap: u8,
        frames_from_opening: u8,
        from_opening: u8,
        chance_from_opening: u8,
        chance_around_opening: u8,
        formulas: u8,
        is_kin_of_opening: bool,
        phrases: Hints,
        words: Cued,
        least_word_before: u8,
        least_word_after: u8,
        repeated: u8,
        has_clutter: bool,
        clutter_before: bool,
        clutter_after: bool,
        least_word_of_heading: u8,
        from_heading: u8,
        odds_of_heading: u8,
        opens_with_bracket: bool,
        has_copyright_or_at: bool,
        has_bar: bool,
    }

    /// Some lines' mean chance, and their share of the page's mass.
    struct Mass {
        chance: u8,
        share: u8,
    }
}

const _: () =
    assert!(Surveyed::WIDTH == 114 && Context::WIDTH >= 188, "models of version 1 have these features");

/// A count on a scale of four steps to each doubling.
pub(super) fn scale(count: u32) -> u8 {
    (((count as f32 + 1.0).to_bits() >> 21) - (127 << 2)) as u8
}

/// A share from 0 to 32; only nothing is 0, and only the whole is 32.
#[inline]
pub(super) fn share(part: f32, whole: f32) -> u8 {
    let ratio = part / whole;
    let steps = 1.0 + if ratio < 1.0 { ratio } else { 1.0 } * 31.0;
    std::hint::select_unpredictable(part <= 0.0, 0, steps as u8)
}

/// A signed count, with 0 at 64.
pub(super) fn signed(count: isize) -> u8 {
    let size = scale(count.unsigned_abs() as u32).min(63);
    if count < 0 { 64 - size } else { 64 + size }
}
