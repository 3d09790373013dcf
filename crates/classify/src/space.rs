//! From counts of n-grams to the vectors that the learner sees.

use foldhash::HashMap;
use webmine_learn::sparse::{SparseVector, sublinear};

use crate::features::{Gram, emphasis};
use crate::settings::Settings;
use crate::table::Table;

/// What the built-in model's scores are scaled by. Larger ones learn no better, and take several times the passes.
pub(crate) const BACKGROUND: f32 = 0.3;
/// The rarity of an n-gram that every row holds.
const LEAST_RARITY: f32 = 2.0;

/// A text to learn from.
pub(crate) struct Row {
    /// How often each key occurs.
    pub counts: SparseVector,
    /// Further features, as many for each row.
    pub cues: Vec<f32>,
    pub class: usize,
}

/// An n-gram of the rows.
pub(crate) struct Seen {
    pub key: u32,
    pub rarity: f32,
    /// If not, it counts as one that was never seen.
    pub learned: bool,
}

/// The numbering of features: the n-grams, the background's classes, and then the cues.
pub(crate) struct Space {
    /// In order of appearance, which keeps the common ones together in the cache, and each row's rare ones too.
    pub grams: Vec<Seen>,
    pub unseen_rarity: f32,
    pub background: Option<&'static Table>,
    pub cues: usize,
}

impl Space {
    /// The space of some rows, and their vectors in it.
    pub fn new(
        rows: Vec<Row>,
        settings: &Settings,
        background: Option<&'static Table>,
    ) -> (Self, Vec<SparseVector>) {
        let (mut numbers, mut holders) = (HashMap::<u32, u32>::default(), Vec::<(u32, u32)>::new());
        let mut numbered = Vec::with_capacity(rows.iter().map(|row| row.counts.len()).sum());
        for row in &rows {
            for &(key, _) in row.counts.entries() {
                let number = *numbers.entry(key).or_insert(holders.len() as u32);
                if number as usize == holders.len() {
                    holders.push((key, 0));
                }
                numbered.push(number);
            }
        }
        numbered.iter().for_each(|&number| holders[number as usize].1 += 1);
        let rarity = |held: u32| LEAST_RARITY + ((1 + rows.len()) as f32 / (1.0 + held as f32)).ln();
        let seen = |(key, held): (u32, u32)| {
            let wanted = settings.title_length || !Gram::Length.is_kind_of(key);
            let learned = wanted && held as usize >= settings.min_rows;
            Seen { key, rarity: rarity(if learned { held } else { 1 }), learned }
        };
        let space = Self {
            grams: holders.into_iter().map(seen).collect(),
            unseen_rarity: rarity(1),
            background,
            cues: rows.first().map_or(0, |row| row.cues.len()),
        };
        let mut rest = numbered.as_slice();
        let vector = |row: Row| space.vector(rest.split_off(..row.counts.len()).unwrap_or_default(), row);
        let vectors = rows.into_iter().map(vector).collect();
        (space, vectors)
    }

    pub fn topics(&self) -> usize {
        self.background.map_or(0, Table::classes)
    }

    pub fn first_cue(&self) -> u32 {
        (self.grams.len() + self.topics()) as u32
    }

    /// A row's unit TF-IDF vector, followed by its background scores and cues.
    fn vector(&self, numbers: &[u32], row: Row) -> SparseVector {
        let mut entries = Vec::with_capacity(numbers.len() + self.topics() + self.cues);
        let mut squares = 0.0;
        for (&number, &(key, count)) in numbers.iter().zip(row.counts.entries()) {
            let gram = &self.grams[number as usize];
            let value = sublinear(count) * emphasis(key) * gram.rarity;
            squares += value * value;
            if gram.learned {
                entries.push((number, value));
            }
        }
        if let Some(table) = self.background {
            let mut topics = table.padded_scores();
            table.add_grams(row.counts.entries(), 0.0, &mut topics);
            entries.extend(
                (self.grams.len() as u32..self.first_cue()).zip(topics.iter().map(|t| BACKGROUND * t)),
            );
        }
        let scale = f32::sqrt(squares).recip();
        entries.iter_mut().for_each(|entry| entry.1 *= scale);
        entries.extend((self.first_cue()..).zip(row.cues));
        entries.into()
    }
}
