//! Gradient-boosted oblivious trees over byte features, for yes-or-no questions.
//!
//! Every node on one level of an oblivious tree asks the same question, so a tree is a few
//! comparisons and a table lookup with no branch, and many rows are judged at once.
//!
//! ```
//! use webmine_learn::boost::{Booster, Table};
//!
//! let mut table = Table::new(1);
//! (0..200).for_each(|value| table.push(&[value]));
//! let targets: Vec<f32> = (0..200).map(|value| f32::from(value > 80)).collect();
//! let forest = Booster::default().trees(30).fit(&table, &targets, &[1.0; 200]);
//! let odds = forest.log_odds(&table);
//! assert!(odds[10] < 0.0 && odds[150] > 0.0);
//! ```

use serde::{Deserialize, Serialize};

/// Rows that are judged together.
const LANES: usize = 32;
/// Rows whose sums are kept in registers together.
const SUMS: usize = 8;
/// Levels in a tree.
const DEPTH: usize = 6;
const LEAVES: usize = 1 << DEPTH;

/// Rows of byte features, stored so that one feature of neighbouring rows is contiguous.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    width: usize,
    rows: usize,
    lanes: Vec<[u8; LANES]>,
}

impl Table {
    /// An empty table of rows with `width` features, at least one.
    pub fn new(width: usize) -> Self {
        Self::with_capacity(width, 0)
    }

    /// An empty table with room for `rows`.
    pub fn with_capacity(width: usize, rows: usize) -> Self {
        Self { width: width.max(1), rows: 0, lanes: Vec::with_capacity(rows.div_ceil(LANES) * width) }
    }

    /// Adds a row. Features that it lacks are 0, and those beyond the table's width are ignored.
    pub fn push(&mut self, row: &[u8]) {
        let (start, lane) = (self.rows / LANES * self.width, self.rows % LANES);
        self.lanes.resize(start + self.width, [0; LANES]);
        for (column, &value) in self.lanes[start..].iter_mut().zip(row) {
            column[lane] = value;
        }
        self.rows += 1;
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether it has no row.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    fn get(&self, row: usize, feature: usize) -> u8 {
        self.lanes[row / LANES * self.width + feature][row % LANES]
    }
}

/// One level's question: is this feature above this value?
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Split {
    feature: u16,
    above: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Tree {
    splits: [Split; DEPTH],
    /// In two halves, as serde knows no longer arrays.
    leaves: [[f32; LEAVES / 2]; 2],
}

/// The leaf that each row of a group falls in.
#[inline]
fn leaves_of(splits: &[Split; DEPTH], group: &[[u8; LANES]]) -> [u8; LANES] {
    let mut leaves = [0_u8; LANES];
    for split in splits {
        let column = group.get(usize::from(split.feature)).unwrap_or(&[0; LANES]);
        for lane in 0..LANES {
            leaves[lane] = leaves[lane].wrapping_add(leaves[lane]) | u8::from(column[lane] > split.above);
        }
    }
    leaves
}

/// A trained ensemble.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    trees: Vec<Tree>,
}

impl Forest {
    /// Each row's log-odds of yes; [`sigmoid`] makes it a probability.
    pub fn log_odds(&self, table: &Table) -> Vec<f32> {
        let mut odds = Vec::with_capacity(table.rows.next_multiple_of(LANES));
        let mut leaves = Vec::with_capacity(self.trees.len());
        for group in table.lanes.chunks_exact(table.width) {
            leaves.clear();
            leaves.extend(self.trees.iter().map(|tree| leaves_of(&tree.splits, group)));
            for first in (0..LANES.min(table.rows - odds.len())).step_by(SUMS) {
                let mut sums = [0.0; SUMS];
                for (tree, leaves) in self.trees.iter().zip(&leaves) {
                    let values = tree.leaves.as_flattened();
                    for (sum, &leaf) in sums.iter_mut().zip(&leaves[first..first + SUMS]) {
                        *sum += values[usize::from(leaf) % LEAVES];
                    }
                }
                odds.extend(sums);
            }
        }
        odds.truncate(table.rows);
        odds
    }
}

/// The probability that these log-odds stand for.
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Settings for fitting a [`Forest`] under logistic loss. The same data gives the same forest.
#[derive(Debug, Clone, PartialEq)]
pub struct Booster {
    trees: usize,
    rate: f32,
    smoothing: f32,
    sample_rows: usize,
    sample_features: f32,
}

impl Default for Booster {
    fn default() -> Self {
        Self { trees: 100, rate: 0.15, smoothing: 1.0, sample_rows: 20_000, sample_features: 0.3 }
    }
}

/// Sums of the loss's first and second derivatives.
#[derive(Clone, Copy, Default)]
struct Slope(f32, f32);

impl Slope {
    fn add(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}

impl Booster {
    /// How many trees to grow (100).
    #[must_use]
    pub fn trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// The share of each tree's correction that is applied (0.15).
    #[must_use]
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// The L2 penalty on leaf values, in units of row weight (1).
    #[must_use]
    pub fn smoothing(self, smoothing: f32) -> Self {
        Self { smoothing: smoothing.max(1e-6), ..self }
    }

    /// Fits a forest to `targets` between 0 and 1. Rows without a target or a weight are ignored.
    pub fn fit(&self, table: &Table, targets: &[f32], weights: &[f32]) -> Forest {
        self.extend(Forest::default(), table, targets, weights)
    }

    /// As [`fit`](Self::fit), but adds trees that correct an existing forest.
    pub fn extend(&self, mut forest: Forest, table: &Table, targets: &[f32], weights: &[f32]) -> Forest {
        let mut random = fastrand::Rng::with_seed(1);
        let mut odds = forest.log_odds(table);
        let mut features: Vec<usize> = (0..table.width.min(1 << 16)).collect();
        let tried = ((table.width as f32 * self.sample_features) as usize).max(8).min(features.len());
        for _ in 0..self.trees {
            let slope = |((&odds, &target), &weight): ((&f32, &f32), &f32)| {
                let p = sigmoid(odds);
                Slope(weight * (target - p), weight * p * (1.0 - p))
            };
            let slopes: Vec<Slope> = odds.iter().zip(targets).zip(weights).map(slope).collect();
            random.shuffle(&mut features);
            let splits = self.choose_splits(table, &self.sample(&slopes, &mut random), &features[..tried]);

            let groups = table.lanes.chunks_exact(table.width);
            let leaves: Vec<[u8; LANES]> = groups.map(|group| leaves_of(&splits, group)).collect();
            let mut sums = [Slope::default(); LEAVES];
            for (&leaf, &slope) in leaves.as_flattened().iter().zip(&slopes) {
                sums[usize::from(leaf)].add(slope);
            }
            let values = sums.map(|sum| self.rate * (sum.0 / (sum.1 + self.smoothing)).clamp(-4.0, 4.0));
            for (odds, &leaf) in odds.iter_mut().zip(leaves.as_flattened()) {
                *odds += values[usize::from(leaf)];
            }
            let leaves = [0, LEAVES / 2].map(|half| std::array::from_fn(|leaf| values[half + leaf]));
            forest.trees.push(Tree { splits, leaves });
        }
        forest
    }

    /// Rows drawn in proportion to their slopes and scaled to stay unbiased: settled rows cost nothing.
    fn sample(&self, slopes: &[Slope], random: &mut fastrand::Rng) -> Vec<(usize, Slope)> {
        if slopes.len() <= self.sample_rows {
            return slopes.iter().copied().enumerate().collect();
        }
        let size = |slope: &Slope| slope.0.abs() + slope.1;
        let scale = self.sample_rows as f32 / slopes.iter().map(size).sum::<f32>();
        let draw = |(row, slope): (usize, &Slope)| {
            let chance = (size(slope) * scale).min(1.0);
            (random.f32() < chance).then(|| (row, Slope(slope.0 / chance, slope.1 / chance)))
        };
        slopes.iter().enumerate().filter_map(draw).collect()
    }

    fn choose_splits(&self, table: &Table, sample: &[(usize, Slope)], features: &[usize]) -> [Split; DEPTH] {
        let column = |&feature: &usize| {
            let values: Vec<u8> = sample.iter().map(|&(row, _)| table.get(row, feature)).collect();
            (feature, usize::from(values.iter().copied().max().unwrap_or(0)) + 1, values)
        };
        let columns: Vec<_> = features.iter().map(column).collect();
        let mut nodes = vec![0_u8; sample.len()];
        let mut histogram = Vec::new();
        std::array::from_fn(|level| {
            let mut best = (f32::MIN, 0, 0);
            for (index, (_, bins, values)) in columns.iter().enumerate() {
                histogram.clear();
                histogram.resize(bins << level, Slope::default());
                for ((&node, &value), &(_, slope)) in nodes.iter().zip(values).zip(sample) {
                    histogram[usize::from(node) * bins + usize::from(value)].add(slope);
                }
                for (above, gain) in self.gains(&histogram, *bins).into_iter().enumerate() {
                    if gain > best.0 {
                        best = (gain, index, above as u8);
                    }
                }
            }
            let ((feature, _, values), above) = (&columns[best.1], best.2);
            for (node, &value) in nodes.iter_mut().zip(values) {
                *node = *node * 2 + u8::from(value > above);
            }
            Split { feature: *feature as u16, above }
        })
    }

    /// For each value, how far splitting every node above it would lower the loss, up to a constant.
    fn gains(&self, histogram: &[Slope], bins: usize) -> Vec<f32> {
        let worth = |sum: Slope| sum.0 * sum.0 / (sum.1 + self.smoothing);
        let mut gains = vec![0.0; bins];
        for node in histogram.chunks_exact(bins) {
            let (mut total, mut left) = (Slope::default(), Slope::default());
            node.iter().for_each(|&bin| total.add(bin));
            for (gain, &bin) in gains.iter_mut().zip(node) {
                left.add(bin);
                *gain += worth(left) + worth(Slope(total.0 - left.0, (total.1 - left.1).max(0.0)));
            }
        }
        gains
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_rows(count: usize) -> (Vec<[u8; 3]>, Table) {
        let mut random = fastrand::Rng::with_seed(count as u64);
        let rows: Vec<[u8; 3]> = (0..count).map(|_| [(); 3].map(|()| random.u8(..))).collect();
        let mut table = Table::new(3);
        rows.iter().for_each(|row| table.push(row));
        (rows, table)
    }

    #[test]
    fn learns_an_interaction_and_scores_as_a_plain_walk_does() {
        let truth = |row: &[u8; 3]| (row[0] > 60) != (row[2] > 170);
        let (rows, table) = random_rows(2000);
        let targets: Vec<f32> = rows.iter().map(|row| f32::from(truth(row))).collect();
        let booster = Booster { sample_rows: 500, ..Booster::default().trees(30) };
        let forest = booster.fit(&table, &targets, &vec![1.0; rows.len()]);
        assert_eq!(forest, booster.fit(&table, &targets, &vec![1.0; rows.len()]));

        let (unseen, table) = random_rows(333);
        let odds = forest.log_odds(&table);
        assert!(unseen.iter().zip(&odds).filter(|(row, odds)| truth(row) != (**odds > 0.0)).count() < 8);
        let walk = |row: &[u8; 3], tree: &Tree| {
            let turn = |split: &Split| usize::from(row[usize::from(split.feature)] > split.above);
            tree.leaves.as_flattened()[tree.splits.iter().fold(0, |leaf, split| leaf * 2 + turn(split))]
        };
        let plain = unseen.iter().map(|row| forest.trees.iter().map(|tree| walk(row, tree)).sum::<f32>());
        assert_eq!(odds, plain.collect::<Vec<_>>());
    }

    #[test]
    fn no_rows_give_even_odds() {
        let forest = Booster::default().trees(2).fit(&Table::new(3), &[], &[]);
        assert_eq!(forest.log_odds(&random_rows(2).1), [0.0, 0.0]);
    }
}
