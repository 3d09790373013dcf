//! From counts of n-grams to the vectors that the learner sees.

use std::cmp::Reverse;

use foldhash::HashMap;
use webmine_learn::sparse::{SparseVector, sublinear};

use crate::features::{Gram, emphasis};
use crate::settings::{Prior, Settings};
use crate::table::Table;

/// What the built-in model's scores are scaled by. Larger ones learn no better, and take several times the passes.
pub(crate) const BACKGROUND: f32 = 0.3;
/// The rarity of an n-gram that every row holds.
const LEAST_RARITY: f32 = 2.0;
/// How many weights (n-grams times classes) a fit may always have...
const WEIGHTS: usize = 40_000_000;
/// ...and how many for each n-gram of each row, if that is more. Past both, the rarest n-grams are not learned.
const WEIGHTS_PER_COUNT: usize = 32;

/// A text to learn from.
pub(crate) struct Row {
    /// How often each key occurs.
    pub counts: SparseVector,
    /// Further features, as many for each row.
    pub cues: Vec<f32>,
    /// Each class's score under the model that is being corrected; empty if there is none.
    pub offsets: Vec<f32>,
    pub class: usize,
    /// Rows of one group are held out together.
    pub group: usize,
}

/// The group of a text with these counts. Copies share it, or a model would seem better than it is.
pub(crate) fn group_of(counts: &[(u32, f32)]) -> usize {
    counts.iter().fold(0, |sum, gram| sum ^ gram.0 as usize >> 3)
}

/// An n-gram that gets weights.
pub(crate) struct Learned {
    pub key: u32,
    pub rarity: f32,
}

/// The numbering of features: the n-grams, the background's classes, and then the cues.
pub(crate) struct Space {
    /// In order of appearance, which keeps the common ones together in the cache, and each row's rare ones too.
    pub grams: Vec<Learned>,
    /// How many different n-grams the rows have, learned or not.
    pub seen: usize,
    pub unseen_rarity: f32,
    pub prior: Prior,
    pub cues: usize,
}

/// An n-gram of the rows.
struct Seen {
    key: u32,
    /// How many rows hold it.
    frequency: u32,
    rarity: f32,
    /// Its feature, if it is learned.
    number: Option<u32>,
}

impl Space {
    /// The space of some rows, and their vectors in it. The rows are left without their counts.
    pub fn new(
        rows: &mut [Row],
        classes: usize,
        settings: &Settings,
        prior: Prior,
    ) -> (Self, Vec<SparseVector>) {
        let (mut places, mut seen) = (HashMap::<u32, u32>::default(), Vec::<Seen>::new());
        let mut placed = Vec::with_capacity(rows.iter().map(|row| row.counts.len()).sum());
        for row in &*rows {
            for &(key, _) in row.counts.entries() {
                let place = *places.entry(key).or_insert(seen.len() as u32);
                if place as usize == seen.len() {
                    seen.push(Seen { key, frequency: 0, rarity: 0.0, number: None });
                }
                placed.push(place);
            }
        }
        placed.iter().for_each(|&place| seen[place as usize].frequency += 1);

        let total = rows.len();
        let own_rarity = |frequency: u32| LEAST_RARITY + ((1 + total) as f32 / (1.0 + frequency as f32)).ln();
        let unseen_rarity = if let Prior::Base(base) = prior { base.unseen_rarity } else { own_rarity(1) };
        let mut grams = Vec::new();
        for place in worth_learning(&seen, settings, WEIGHTS.max(WEIGHTS_PER_COUNT * placed.len()) / classes)
        {
            seen[place].number = Some(grams.len() as u32);
            grams.push(Learned { key: seen[place].key, rarity: 0.0 });
        }
        for gram in &mut seen {
            gram.rarity = match (prior, gram.number) {
                // Weights can only be added to those of the base if both measure a text alike.
                (Prior::Base(base), _) => {
                    base.table.get(gram.key).map_or(unseen_rarity, |known| known.rarity())
                }
                (_, Some(_)) => own_rarity(gram.frequency),
                (_, None) => unseen_rarity,
            };
            if let Some(number) = gram.number {
                grams[number as usize].rarity = gram.rarity;
            }
        }
        let cues = rows.first().map_or(0, |row| row.cues.len());
        let space = Self { grams, seen: seen.len(), unseen_rarity, prior, cues };
        let mut rest = placed.as_slice();
        let vector = |row: &mut Row| {
            let places = rest.split_off(..row.counts.len()).unwrap_or_default();
            let grams = places.iter().map(|&place| &seen[place as usize]);
            space.vector(grams, &std::mem::take(&mut row.counts), &row.cues)
        };
        let vectors = rows.iter_mut().map(vector).collect();
        (space, vectors)
    }

    fn background(&self) -> Option<&'static Table> {
        if let Prior::Background(table) = self.prior { Some(table) } else { None }
    }

    pub fn topics(&self) -> usize {
        self.background().map_or(0, Table::classes)
    }

    pub fn first_cue(&self) -> u32 {
        (self.grams.len() + self.topics()) as u32
    }

    /// A row's unit TF-IDF vector, followed by its background scores and cues.
    fn vector<'a>(
        &self,
        grams: impl Iterator<Item = &'a Seen>,
        counts: &SparseVector,
        cues: &[f32],
    ) -> SparseVector {
        let mut entries = Vec::with_capacity(counts.len() + self.topics() + self.cues);
        let mut squares = 0.0;
        for (gram, &(key, count)) in grams.zip(counts.entries()) {
            let value = sublinear(count) * emphasis(key) * gram.rarity;
            squares += value * value;
            if let Some(number) = gram.number {
                entries.push((number, value));
            }
        }
        if let Some(table) = self.background() {
            let mut topics = table.padded_scores();
            table.add_grams(counts.entries(), 0.0, &mut topics);
            entries.extend(
                (self.grams.len() as u32..self.first_cue()).zip(topics.iter().map(|t| BACKGROUND * t)),
            );
        }
        let scale = f32::sqrt(squares).max(f32::MIN_POSITIVE).recip();
        entries.iter_mut().for_each(|entry| entry.1 *= scale);
        entries.extend((self.first_cue()..).zip(cues.iter().copied()));
        entries.into()
    }
}

/// The places, in order, of the n-grams that the settings allow; of more than `most`, the most frequent.
fn worth_learning(seen: &[Seen], settings: &Settings, most: usize) -> Vec<usize> {
    let allowed = |gram: &Seen| {
        (settings.title_length || !Gram::Length.is_kind_of(gram.key))
            && gram.frequency as usize >= settings.min_rows
    };
    let mut places: Vec<usize> = (0..seen.len()).filter(|&place| allowed(&seen[place])).collect();
    if places.len() > most {
        places.sort_by_key(|&place| Reverse(seen[place].frequency));
        places.truncate(most);
        places.sort_unstable();
    }
    places
}
