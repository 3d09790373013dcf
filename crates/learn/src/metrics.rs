//! How often a classifier is right: accuracy, F1 by class and the confusion matrix.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

/// Counts of each pair of true and predicted label. `Display` prints it as a table.
///
/// ```
/// use webmine_learn::metrics::Confusion;
///
/// let confusion: Confusion = [("sport", "sport"), ("cars", "sport"), ("cars", "cars")].into_iter().collect();
/// assert_eq!(confusion.count("cars", "sport"), 1);
/// assert_eq!(confusion.accuracy(), 2.0 / 3.0);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Confusion {
    by_truth: BTreeMap<String, BTreeMap<String, usize>>,
}

/// How well one class is recognised.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClassScore {
    /// The class.
    pub label: String,
    /// How many examples truly belong to it.
    pub support: usize,
    /// The share of its predictions that are right.
    pub precision: f64,
    /// The share of its examples that are found.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Confusion {
    /// A matrix with nothing counted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts one prediction.
    pub fn add(&mut self, truth: &str, predicted: &str) {
        self.add_many(truth, predicted, 1);
    }

    /// Adds the counts of another fold, thread or shard.
    pub fn merge(&mut self, other: &Self) {
        for (truth, row) in &other.by_truth {
            for (predicted, &count) in row {
                self.add_many(truth, predicted, count);
            }
        }
    }

    fn add_many(&mut self, truth: &str, predicted: &str, count: usize) {
        *self.by_truth.entry(truth.into()).or_default().entry(predicted.into()).or_default() += count;
    }

    /// How often `truth` was taken for `predicted`.
    pub fn count(&self, truth: &str, predicted: &str) -> usize {
        self.by_truth.get(truth).and_then(|row| row.get(predicted)).copied().unwrap_or(0)
    }

    /// The number of predictions counted.
    pub fn total(&self) -> usize {
        self.by_truth.values().flat_map(BTreeMap::values).sum()
    }

    /// The share of predictions that are right; 0 if there are none.
    pub fn accuracy(&self) -> f64 {
        share(self.by_truth.keys().map(|label| self.count(label, label)).sum(), self.total())
    }

    /// The scores of each true label, in alphabetical order.
    pub fn classes(&self) -> Vec<ClassScore> {
        let score = |(label, row): (&String, &BTreeMap<String, usize>)| {
            let right = self.count(label, label);
            let support = row.values().sum();
            let claimed = self.by_truth.values().filter_map(|row| row.get(label)).sum();
            ClassScore {
                label: label.clone(),
                support,
                precision: share(right, claimed),
                recall: share(right, support),
                f1: share(2 * right, support + claimed),
            }
        };
        self.by_truth.iter().map(score).collect()
    }

    /// The mean F1 of the true labels.
    pub fn macro_f1(&self) -> f64 {
        self.mean(|class| class.f1)
    }

    /// The mean recall of the true labels, also called balanced accuracy.
    pub fn mean_recall(&self) -> f64 {
        self.mean(|class| class.recall)
    }

    fn mean(&self, figure: impl Fn(&ClassScore) -> f64) -> f64 {
        self.classes().iter().map(figure).sum::<f64>() / self.by_truth.len().max(1) as f64
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// Collects pairs of true and predicted label.
impl<A: AsRef<str>, B: AsRef<str>> FromIterator<(A, B)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(pairs: I) -> Self {
        let mut confusion = Self::new();
        pairs.into_iter().for_each(|(truth, predicted)| confusion.add(truth.as_ref(), predicted.as_ref()));
        confusion
    }
}

impl fmt::Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (total, accuracy, macro_f1) = (self.total(), self.accuracy(), self.macro_f1());
        writeln!(f, "{total} examples, accuracy {accuracy:.4}, macro F1 {macro_f1:.4}")?;
        let predicted = self.by_truth.values().flat_map(BTreeMap::keys);
        let labels: BTreeSet<&String> = self.by_truth.keys().chain(predicted).collect();
        let width = total.max(labels.len()).to_string().len() + 1;
        // Labels come last and columns go by number, so that wide characters cannot skew the table.
        write!(f, "precision recall    F1 |")?;
        (1..=labels.len()).try_for_each(|column| write!(f, "{column:width$}"))?;
        write!(f, " | predicted across, true down")?;
        let classes = self.classes();
        for (number, label) in (1..).zip(&labels) {
            match classes.iter().find(|class| class.label == **label) {
                Some(class) => {
                    write!(f, "\n{:9.3} {:6.3} {:5.3} |", class.precision, class.recall, class.f1)?
                }
                None => write!(f, "\n{:22} |", "")?,
            }
            labels.iter().try_for_each(|predicted| write!(f, "{:width$}", self.count(label, predicted)))?;
            write!(f, " | {number} {label}")?;
        }
        Ok(())
    }
}

/// The expected calibration error of pairs of confidence and rightness: the mean gap between confidence and
/// accuracy over ten bands of confidence, each weighted by its size.
pub fn calibration_error(predictions: impl IntoIterator<Item = (f32, bool)>) -> f64 {
    let (mut gaps, mut total) = ([0.0f64; 10], 0usize);
    for (confidence, right) in predictions {
        gaps[((confidence * 10.0) as usize).min(9)] += f64::from(confidence) - f64::from(right);
        total += 1;
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / total.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_each_true_label() {
        let mut confusion: Confusion = [("a", "a"), ("a", "b"), ("b", "b")].into_iter().collect();
        confusion.merge(&[("b", "c"), ("b", "b")].into_iter().collect());
        assert_eq!(confusion.accuracy(), 0.6);
        let a = ClassScore { label: "a".into(), support: 2, precision: 1.0, recall: 0.5, f1: 2.0 / 3.0 };
        assert_eq!(confusion.classes()[0], a);
        assert_eq!(confusion.macro_f1(), 2.0 / 3.0);
        assert_eq!(confusion.mean_recall(), (0.5 + 2.0 / 3.0) / 2.0);
        assert!(confusion.to_string().contains("    0.667  0.667 0.667 | 0 2 1 | 2 b"));
    }

    #[test]
    fn nothing_counted_scores_zero() {
        assert_eq!((Confusion::new().accuracy(), Confusion::new().macro_f1()), (0.0, 0.0));
    }

    #[test]
    fn overconfidence_is_an_error() {
        assert_eq!(calibration_error([(0.5, true), (0.5, false)]), 0.0);
        assert_eq!(calibration_error([(1.0, true), (1.0, false)]), 0.5);
    }
}
