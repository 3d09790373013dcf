//! Learned leanings of class names and words: how often what carries one is body text.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::features::Cued;
use crate::layout::TokenMap;

/// A token must be seen on this many sites before it counts, so that none stands for one site.
const MIN_SITES: usize = 6;

/// Hashed tokens and their leanings, from -15 (never body text) to 15.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(u32, i8)>", into = "Vec<(u32, i8)>")]
pub(super) struct Cues(TokenMap<i8>);

impl From<Vec<(u32, i8)>> for Cues {
    fn from(pairs: Vec<(u32, i8)>) -> Self {
        Self(pairs.into_iter().map(|(token, leaning)| (token, leaning.clamp(-15, 15))).collect())
    }
}

impl From<Cues> for Vec<(u32, i8)> {
    fn from(cues: Cues) -> Self {
        let mut pairs: Self = cues.0.entries().collect();
        pairs.sort_unstable();
        pairs
    }
}

/// The least, the greatest and the sum of some tokens' leanings.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Leaning {
    least: i8,
    greatest: i8,
    sum: i8,
}

impl Leaning {
    pub fn and(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            sum: self.sum.saturating_add(other.sum),
        }
    }

    pub fn features(self) -> Cued {
        Cued { least: (self.least + 15) as u8, greatest: self.greatest as u8, sum: (self.sum / 4 + 32) as u8 }
    }
}

impl Cues {
    #[inline]
    pub fn of(&self, token: u32) -> Leaning {
        let value = self.0.get(token);
        Leaning { least: value, greatest: value, sum: value }
    }

    /// Fits leanings to sightings of a token on a site, each with its share of body text. Each site has
    /// one vote, and votes are shrunk towards the mean.
    pub fn fit(sightings: impl Iterator<Item = (u32, u32, f32)>) -> Self {
        let mut votes = HashMap::<(u32, u32), (f32, f32)>::default();
        for (token, site, share) in sightings {
            let vote = votes.entry((token, site)).or_default();
            *vote = (vote.0 + share, vote.1 + 1.0);
        }
        let mut votes: Vec<_> =
            votes.into_iter().map(|(key, (sum, count))| (key, f64::from(sum / count))).collect();
        votes.sort_unstable_by_key(|vote| vote.0);
        let mean = (votes.iter().map(|vote| vote.1).sum::<f64>() / votes.len() as f64).clamp(0.02, 0.98);
        let log_odds = |share: f64| (share / (1.0 - share)).ln();
        let leaning = |votes: &[((u32, u32), f64)]| {
            let share =
                (votes.iter().map(|vote| vote.1).sum::<f64>() + 4.0 * mean) / (votes.len() + 4) as f64;
            (votes[0].0.0, ((log_odds(share) - log_odds(mean)) * 4.0).round() as i8)
        };
        let tokens = votes.chunk_by(|a, b| a.0.0 == b.0.0).filter(|votes| votes.len() >= MIN_SITES);
        tokens.map(leaning).filter(|(_, leaning)| leaning.unsigned_abs() >= 3).collect::<Vec<_>>().into()
    }
}
