//! What the pages of a class have in common.

use serde::{Deserialize, Serialize};

use super::evidence::{CAP, Evidence, two_sided};
use super::{SAMPLE, Site};
use crate::mark::{Channel, Kind, Mark, Marks};

/// The usual marks of a class, sorted.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Template {
    entries: Vec<Entry>,
    /// How many pages the shares were counted on.
    pages: f32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Entry {
    mark: Mark,
    weight: f32,
    share: f32,
}

impl Template {
    pub(super) fn new(site: &Site, pages: &[usize]) -> Self {
        let all = pages.len().min(SAMPLE) as f32;
        let entries = (site.count(pages).into_iter())
            .map(|count| Entry { mark: count.mark, weight: count.weight, share: count.pages / all })
            .filter(|entry| entry.share >= 0.08)
            .collect();
        Self { entries, pages: all }
    }

    /// The template for pages that come alone, with no links to them known.
    pub fn standalone(mut self) -> Self {
        self.entries.retain(|entry| entry.mark.kind() != Kind::InLink);
        self
    }

    /// The evidence that these are two classes.
    pub(super) fn contrast(&self, other: &Self) -> f32 {
        let (mut ours, mut theirs) = (Evidence::default(), Evidence::default());
        for (entry, their_share) in self.beside(other) {
            ours.add(entry.mark.channel(), entry.weight, entry.share - their_share);
            theirs.add(entry.mark.channel(), entry.weight, their_share - entry.share);
        }
        two_sided(ours.total(), theirs.total())
    }

    /// Whether a page sides with this class rather than the other, on the marks that tell them apart.
    pub fn beats(&self, other: &Self, has: impl Fn(Mark) -> bool) -> bool {
        let (mut votes, mut most) = ([0.0_f32; 3], [0.0_f32; 3]);
        for (entry, their_share) in self.beside(other) {
            let (lead, channel) = (entry.share - their_share, entry.mark.channel() as usize);
            if lead.abs() > 0.2 {
                let side = f32::from(has(entry.mark)) - (entry.share + their_share) / 2.0;
                votes[channel] += entry.weight * lead.powi(3) * side;
                most[channel] += entry.weight * lead.powi(4);
            }
        }
        let capped = |channel: usize| votes[channel] / (most[channel] / (2.0 * CAP)).max(1.0);
        votes[0] + capped(1) + capped(2) > 0.0
    }

    /// The weight of the marks that nine in ten of the class have and this page lacks.
    pub(super) fn oddness(&self, has: impl Fn(Mark) -> bool) -> f32 {
        self.entries
            .iter()
            .filter(|entry| entry.share >= 0.9 && !has(entry.mark))
            .map(|entry| entry.weight)
            .sum()
    }

    /// Whether a page was made from another template: it lacks half of the structure that the class always
    /// has, or lacks some and has its own instead. A `member` was itself counted in the shares.
    pub fn rejects(&self, marks: &Marks, member: bool) -> bool {
        let own = f32::from(member) / self.pages;
        let (mut core, mut missing) = (0.0, 0.0);
        for entry in self.entries.iter().filter(|entry| entry.mark.channel() == Channel::Structure) {
            if entry.share >= 0.97 * (1.0 - own) {
                core += entry.weight;
                missing += if marks.has(entry.mark) { 0.0 } else { entry.weight };
            }
        }
        let is_new = |mark: &Mark| {
            let place = self.entries.binary_search_by_key(mark, |entry| entry.mark);
            place.ok().is_none_or(|place| self.entries[place].share <= own)
        };
        let extra = || marks.structure().filter(is_new).map(|mark| mark.weight(0.0)).sum::<f32>();
        // What few pages all have may be chance, so more of it must be missing.
        let telling = (2.5 + 10.0 / self.pages).min(0.25 * core).max(2.0);
        missing > core / 2.0 || missing >= telling && extra() >= 1.5
    }

    /// Every mark of either template, with our share in the entry and theirs beside it.
    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Entry, f32)> {
        let (mut ours, mut theirs) = (self.entries.iter().peekable(), other.entries.iter().peekable());
        std::iter::from_fn(move || {
            let next = ours.peek().into_iter().chain(theirs.peek()).map(|entry| entry.mark).min()?;
            let (a, b) =
                (ours.next_if(|entry| entry.mark == next), theirs.next_if(|entry| entry.mark == next));
            let share = |entry: Option<&Entry>| entry.map_or(0.0, |entry| entry.share);
            Some((Entry { share: share(a), ..*a.or(b)? }, share(b)))
        })
    }
}
