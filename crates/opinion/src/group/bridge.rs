//! Pairs each Chinese event with the English one that reports the same happening.

use super::cluster::Cluster;
use super::index::Index;
use crate::Gist;

/// How many of its terms an event is filed and sought under, and how many events of the other language it is compared with.
const FILED_TERMS: usize = 48;
const CANDIDATES: usize = 12;
/// A pair must be more alike than each side is to its next best by this much (Artetxe and Schwenk's margin). Where
/// much is written on one theme, everything on it is somewhat alike.
const MARGIN: f32 = 0.14;
/// Two heads tell a happening in much the same words. A text with no title may be any part of a report, and has less.
const UNTITLED_MARGIN: f32 = 0.06;
const RIVALS: usize = 3;
/// What a rival counts at least, so that a small collection is no laxer than a large one.
const BACKGROUND: f32 = 0.12;
/// A pair this alike needs no margin: its rivals are parts of the same story.
const SURE: f32 = 0.5;

/// An event in one language.
pub(super) struct Side<'a> {
    pub slot: u32,
    pub chinese: bool,
    pub gist: Gist,
    pub cluster: &'a Cluster,
}

/// The best matches of an event in the other language.
#[derive(Clone, Default)]
struct Matches {
    best: Option<usize>,
    /// Descending.
    scores: [f32; 1 + RIVALS],
}

impl Matches {
    fn offer(&mut self, other: usize, score: f32) {
        let Some(rank) = self.scores.iter().position(|&known| score > known) else { return };
        self.scores[rank..].rotate_right(1);
        self.scores[rank] = score;
        if rank == 0 {
            self.best = Some(other);
        }
    }

    fn background(&self) -> f32 {
        self.scores[1..].iter().map(|score| score.max(BACKGROUND)).sum::<f32>() / RIVALS as f32
    }
}

/// The slots of the events that are each other's best match, and clearly so. `sides` are in order of time.
pub(super) fn pairs(sides: &[Side<'_>]) -> Vec<(u32, u32)> {
    let mut matches = vec![Matches::default(); sides.len()];
    let mut indexes = [Index::default(), Index::default()];
    for (at, side) in sides.iter().enumerate() {
        let mut terms = side.gist.terms().clone();
        terms.keep_largest(FILED_TERMS);
        for earlier in indexes[usize::from(!side.chinese)].candidates(&terms, CANDIDATES) {
            let other = &sides[earlier as usize];
            if !side.cluster.conflicts_across_languages(other.cluster) {
                let score =
                    side.gist.likeness(&other.gist) * side.cluster.nearness(other.cluster).unwrap_or(1.0);
                matches[at].offer(earlier as usize, score);
                matches[earlier as usize].offer(at, score);
            }
        }
        indexes[usize::from(side.chinese)].insert(at as u32, &terms);
    }
    let pair = |(at, ours): (usize, &Matches)| {
        let other = ours.best.filter(|&other| other > at && matches[other].best == Some(at))?;
        let is_untitled = sides[at].cluster.is_untitled() || sides[other].cluster.is_untitled();
        let margin = if is_untitled { UNTITLED_MARGIN } else { MARGIN };
        let bar = margin + (ours.background() + matches[other].background()) / 2.0;
        (ours.scores[0] >= bar.min(SURE)).then_some((sides[at].slot, sides[other].slot))
    };
    matches.iter().enumerate().filter_map(pair).collect()
}
