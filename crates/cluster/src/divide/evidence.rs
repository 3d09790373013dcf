//! How strongly marks speak for a group of pages being a class of its own.

use crate::mark::Channel;

/// Two groups are different classes from this [`two_sided`] score on.
pub(super) const ENOUGH: f32 = 0.95;

/// The most that wording, or position, can give. It is under [`ENOUGH`]: pages on one subject share words,
/// and pages of one month share a folder, without being a kind of page.
pub(super) const CAP: f32 = 0.6;

/// The marks that one group has and another lacks, summed by channel.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence([f32; 3]);

impl Evidence {
    /// Counts a mark whose share of pages is higher by `lead` in this group than in the other.
    #[inline]
    pub fn add(&mut self, channel: Channel, weight: f32, lead: f32) {
        let square = lead.max(0.0).powi(2);
        // The fourth power leaves only marks that split cleanly. Links are let off with the square, as a
        // crawl sees only some of them.
        self.0[channel as usize] +=
            weight * if channel == Channel::Position { square } else { square * square };
    }

    pub fn total(self) -> f32 {
        self.0[0] + self.0[1].min(CAP) + self.0[2].min(CAP)
    }
}

/// Each side needs marks of its own. What only one side has is an optional block, such as a table of
/// contents, and counts for little however large it is.
pub(super) fn two_sided(a: f32, b: f32) -> f32 {
    a.min(b) + 0.02 * a.max(b).min(20.0)
}
