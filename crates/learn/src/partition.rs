//! How well one grouping of items agrees with another.
//!
//! ```
//! use webmine_learn::partition::Agreement;
//!
//! let truth = ["list", "list", "article", "article"];
//! let found = [7, 7, 2, 2];
//! let agreement = Agreement::new(truth.into_iter().zip(found));
//! assert_eq!(agreement.f_measure(), 1.0);
//! assert_eq!(agreement.adjusted_rand_index(), 1.0);
//! assert_eq!(agreement.b_cubed().f1, 1.0);
//! ```

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

/// The table of true classes against found clusters, from which every measure is read.
///
/// Only which items share a label matters, not the labels. With no items, every measure is 1.
#[derive(Debug, Clone, Default)]
pub struct Agreement {
    /// Items by (class, cluster). Ordered, so that sums round the same way in every run.
    cells: BTreeMap<(usize, usize), usize>,
    classes: Vec<usize>,
    clusters: Vec<usize>,
    items: usize,
}

/// Precision, recall and their harmonic mean.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Scores {
    /// How much of what was put together belongs together.
    pub precision: f64,
    /// How much of what belongs together was put together.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
}

impl Scores {
    fn new(precision: f64, recall: f64) -> Self {
        let sum = precision + recall;
        Self { precision, recall, f1: if sum > 0.0 { 2.0 * precision * recall / sum } else { 0.0 } }
    }
}

impl Agreement {
    /// Tallies one `(true class, found cluster)` pair for each item.
    pub fn new<T: Hash + Eq, F: Hash + Eq>(items: impl IntoIterator<Item = (T, F)>) -> Self {
        let mut table = Self::default();
        let (mut classes, mut clusters) = (HashMap::new(), HashMap::new());
        for (class, cluster) in items {
            let class = tally(&mut classes, &mut table.classes, class);
            let cluster = tally(&mut clusters, &mut table.clusters, cluster);
            *table.cells.entry((class, cluster)).or_default() += 1;
            table.items += 1;
        }
        table
    }

    /// The number of true classes.
    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    /// The number of found clusters.
    pub fn clusters(&self) -> usize {
        self.clusters.len()
    }

    /// The F-measure of Zhao, Chen and Li (2010): each class's F1 against the cluster that suits it best,
    /// weighted by the class's size.
    pub fn f_measure(&self) -> f64 {
        let mut best = vec![0.0_f64; self.classes.len()];
        for (&(class, cluster), &both) in &self.cells {
            let f1 = 2.0 * both as f64 / (self.classes[class] + self.clusters[cluster]) as f64;
            best[class] = best[class].max(f1);
        }
        share(best.iter().zip(&self.classes).map(|(f1, &size)| f1 * size as f64).sum(), self.items as f64)
    }

    /// The adjusted Rand index: 1 for the same grouping, about 0 for agreement by chance.
    pub fn adjusted_rand_index(&self) -> f64 {
        let (both, truth, found) = self.pair_counts();
        let chance = truth * found / pairs([&self.items]).max(1.0);
        share(both - chance, (truth + found) / 2.0 - chance)
    }

    /// B-cubed: precision and recall of each item's cluster against its class, averaged over items.
    pub fn b_cubed(&self) -> Scores {
        let (mut precision, mut recall) = (0.0, 0.0);
        for (&(class, cluster), &both) in &self.cells {
            let square = (both as f64).powi(2);
            precision += square / self.clusters[cluster] as f64;
            recall += square / self.classes[class] as f64;
        }
        Scores::new(share(precision, self.items as f64), share(recall, self.items as f64))
    }

    /// Precision and recall over the pairs of items that share a group.
    pub fn pairwise(&self) -> Scores {
        let (both, truth, found) = self.pair_counts();
        Scores::new(share(both, found), share(both, truth))
    }

    /// Pairs that are together in both groupings, in the true one and in the found one.
    fn pair_counts(&self) -> (f64, f64, f64) {
        (pairs(self.cells.values()), pairs(&self.classes), pairs(&self.clusters))
    }
}

/// Counts one more item under `label` and returns the label's number.
fn tally<L: Hash + Eq>(numbers: &mut HashMap<L, usize>, sizes: &mut Vec<usize>, label: L) -> usize {
    let number = *numbers.entry(label).or_insert(sizes.len());
    if number == sizes.len() {
        sizes.push(0);
    }
    sizes[number] += 1;
    number
}

fn pairs<'a>(sizes: impl IntoIterator<Item = &'a usize>) -> f64 {
    sizes.into_iter().map(|&n| n as f64 * n.saturating_sub(1) as f64 / 2.0).sum()
}

/// Where there was nothing to get right, nothing was got wrong.
fn share(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 1.0 } else { part / whole }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_worked_case() {
        let table = Agreement::new("aaabbb".chars().zip("xxyyzz".chars()));
        assert!((table.f_measure() - 0.8).abs() < 1e-12);
        assert!((table.adjusted_rand_index() - 8.0 / 33.0).abs() < 1e-12);
        assert_eq!((table.classes(), table.clusters()), (2, 3));
    }

    #[test]
    fn equal_groupings_score_one_however_small() {
        for labels in ["", "a", "aa", "ab"] {
            let table = Agreement::new(labels.chars().zip(labels.bytes()));
            let all =
                [table.f_measure(), table.adjusted_rand_index(), table.b_cubed().f1, table.pairwise().f1];
            assert_eq!(all, [1.0; 4], "{labels:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn measures_match_their_definitions(items in prop::collection::vec((0..4_u8, 0..4_u8), 6..30)) {
            let count = |keep: &dyn Fn(&(u8, u8)) -> bool| items.iter().filter(|item| keep(item)).count() as f64;
            let (mut f, mut precision, mut recall) = (0.0, 0.0, 0.0);
            let mut together = [[0.0; 2]; 2];
            for (i, &(class, cluster)) in items.iter().enumerate() {
                let size = count(&|item| item.0 == class);
                let f1 = |k| 2.0 * count(&|item| *item == (class, k)) / (size + count(&|item| item.1 == k));
                f += (0..4).map(f1).fold(0.0, f64::max);
                precision += count(&|item| *item == (class, cluster)) / count(&|item| item.1 == cluster);
                recall += count(&|item| *item == (class, cluster)) / size;
                for other in &items[..i] {
                    together[usize::from(other.0 == class)][usize::from(other.1 == cluster)] += 1.0;
                }
            }
            let [[tn, fp], [fn_, tp]] = together;
            let ari = share(2.0 * (tp * tn - fn_ * fp), (tp + fn_) * (fn_ + tn) + (tp + fp) * (fp + tn));
            let (table, n) = (Agreement::new(items.iter().copied()), items.len() as f64);
            prop_assert!((table.f_measure() - f / n).abs() < 1e-9);
            prop_assert!((table.b_cubed().precision - precision / n).abs() < 1e-9);
            prop_assert!((table.b_cubed().recall - recall / n).abs() < 1e-9);
            prop_assert!((table.pairwise().recall - tp / (tp + fn_)).abs() < 1e-9);
            prop_assert!((table.adjusted_rand_index() - ari).abs() < 1e-9);
        }
    }
}
