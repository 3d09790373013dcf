//! The numbers by which statements of a date are weighed.

/// What a statement counts for, by where it is.
pub(super) mod source {
    pub const JSON_LD_ARTICLE: f32 = 10.0;
    pub const META_PUBLISHED: f32 = 9.5;
    pub const JSON_LD: f32 = 8.5;
    pub const UNDER_HEADLINE: f32 = 8.0;
    pub const CREATED: f32 = 7.0;
    pub const OVER_HEADLINE: f32 = 6.5;
    /// Beside a body that was found in the page's data.
    pub const FACT: f32 = 6.0;
    pub const META_UNSPECIFIED: f32 = 5.5;
    pub const SCRIPT_PUBLISHED: f32 = 4.8;
    pub const BODY_END: f32 = 4.5;
    pub const URL: f32 = 4.0;
    pub const FAR: f32 = 3.5;
    pub const SCRIPT_CREATED: f32 = 3.2;
    pub const MODIFIED: f32 = 1.0;
    /// The time of a change that the text states is worth little, but more than nothing.
    pub const MODIFIED_IN_TEXT: f32 = 0.8;
}

/// What is added for each thing that speaks for or against it.
pub(super) mod change {
    pub const ORIGINALLY: f32 = 8.0;
    /// A byline that is far from all declared times corrects them.
    pub const CORRECTS: f32 = 5.0;
    pub const LABEL_PUBLISHED: f32 = 1.5;
    pub const NAMED_DATE: f32 = 0.5;
    pub const CLOCK: f32 = 0.5;
    pub const ATTRIBUTE: f32 = 0.1;
    /// For each line from the headline, and for each e-fold of distance in the far parts.
    pub const PER_LINE: f32 = -0.1;
    pub const FAR_DISTANCE: f32 = -0.3;
    /// For each earlier claim of the same kind, and each earlier date in the line.
    pub const LATER_CLAIM: f32 = -0.3;
    pub const LATER_MENTION: f32 = -0.5;
    /// It is relative or has no year.
    pub const PARTIAL: f32 = -1.5;
    pub const BESIDE_LINK: f32 = -2.5;
    pub const CAPTION: f32 = -3.0;
    pub const NAMED_MODIFIED: f32 = -3.0;
    pub const LABEL_UPDATED: f32 = -4.0;
    pub const ELSEWHERE: f32 = -4.0;
    /// It opens a news agency's dispatch, or a paragraph with a clock.
    pub const DISPATCH: f32 = -5.5;
    /// It is in a sentence or a list of other stories, or has the label of something else.
    pub const DECOY: f32 = -10.0;
    /// The share of its weight that a statement lends to one of the same day from another source.
    pub const SUPPORT: f32 = 0.3;
}

/// The weights at which a statement is treated differently.
pub(super) mod level {
    /// Only a page's metadata weighs more.
    pub const DECLARED: f32 = 8.0;
    pub const BYLINE: f32 = 7.0;
    /// With one of this weight in hand, the far parts of the page are not searched.
    pub const CONVINCING: f32 = 5.0;
    /// Its clock is worth having.
    pub const TRUSTED: f32 = 3.0;
}

/// Sizes in bytes, distances in lines, and spans of time.
pub(super) mod limit {
    /// Statements past this many are a list of other stories.
    pub const STATEMENTS: usize = 100;
    pub const CLAIMS: usize = 3;
    pub const MENTIONS: usize = 3;
    pub const MARKS: usize = 16;
    pub const YEARS: std::ops::Range<i16> = 1971..2100;
    pub const WEB_YEARS: std::ops::Range<i16> = 1995..2100;
    /// A field this short is an id, not a spreadsheet's day.
    pub const ID: usize = 5;
    /// A longer line is a paragraph, and so much of it is read.
    pub const BYLINE: usize = 160;
    pub const LINE_START: usize = 240;
    /// A line with this many bytes beside its date may be a sentence.
    pub const WORDS: usize = 30;
    /// A label is in so many bytes before its date, or is a line of so many.
    pub const LABEL: usize = 26;
    pub const LABEL_LINE: usize = 20;
    /// "Updated" is the label unless "published" comes so far after it.
    pub const LABEL_GAP: usize = 10;
    /// A link of this size is a headline, and one of this size is in a list of them.
    pub const HEADLINE: u32 = 45;
    pub const LISTED_HEADLINE: u32 = 18;
    /// A line of at most this size may be one piece of a date.
    pub const PIECE: usize = 16;
    pub const PIECES: usize = 4;
    /// The largest frame whose names count as the line's own.
    pub const OWN_FRAME: usize = 2;
    /// The far search starts so far over the headline, reads so many lines, and reads links this near.
    pub const FAR_OVER: usize = 30;
    pub const FAR_LINES: usize = 3000;
    pub const FAR_LINKS: usize = 15;
    /// The body's start and end count as so many lines from the headline.
    pub const BODY_START: usize = 3;
    pub const BODY_END: usize = 10;
    /// Claims within one period are of one publication; times further apart are not one time in two zones.
    pub const SAME_PUBLICATION: i64 = 3 * 86_400;
    pub const ZONES_APART: u64 = 2 * 86_400;
}
