//! Denoising and pre-classification: what each block of a page says by itself.

use webmine_hmt::Tree;
use webmine_hmt::ndarray::{Array1, Array2, Axis};
use webmine_learn::linear::LinearModel;

use crate::blocks::contract;
use crate::linear::fullness;
use crate::terms::{BlockTerms, PageTerms, Vocabulary, count};
use crate::{Error, Part};

/// The share of the vocabulary that a learned thesaurus holds.
const THESAURUS_SHARE: f32 = 0.3;
/// A block is noise if a smaller share of its terms is in the thesaurus.
const LEAST_DENSITY: f32 = 0.02;
/// A page is noise if a larger share of its terms is in such blocks.
const MOST_NOISE: f32 = 0.9;
/// How much the evidence of a front page counts. A site's other pages repeat each other, and count far less.
const FRONT_WEIGHT: f32 = 3.0;
const INNER_WEIGHT: f32 = 0.5;

/// The text classifier, with the thesaurus that goes with it.
pub(crate) struct Preclassifier<'a> {
    pub vocabulary: &'a Vocabulary,
    pub linear: &'a LinearModel,
    /// Whether each term of the vocabulary is in the thesaurus.
    pub thesaurus: &'a [bool],
    pub parts: &'a [Part],
    /// Turns the classifier's scores into log-likelihoods.
    pub sharpness: f32,
}

/// A page's denoised tree of blocks.
pub(crate) struct Evidence {
    pub tree: Tree,
    /// The log-likelihood of each block under each class.
    pub logs: Array2<f64>,
}

/// The terms whose weights differ most between the classes.
pub(crate) fn learn_thesaurus(linear: &LinearModel, terms: usize) -> Vec<bool> {
    let spread = |weights: &[f32]| {
        weights.iter().copied().fold(f32::MIN, f32::max) - weights.iter().copied().fold(f32::MAX, f32::min)
    };
    let spreads: Vec<f32> = (0..terms as u32).map(|term| linear.weights(term).map_or(0.0, spread)).collect();
    let mut sorted = spreads.clone();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    let least = sorted.get((terms as f32 * THESAURUS_SHARE) as usize).copied().unwrap_or(0.0);
    spreads.iter().map(|&spread| spread >= least).collect()
}

impl Preclassifier<'_> {
    /// What a page says, or `None` if it is noise.
    pub fn evidence(&self, page: &PageTerms) -> Result<Option<Evidence>, Error> {
        let noise: Vec<bool> = page.blocks.iter().map(|block| self.is_noise(block)).collect();
        let all: usize = page.blocks.iter().map(|block| block.length).sum();
        let noisy: usize =
            page.blocks.iter().zip(&noise).map(|(block, &noise)| block.length * usize::from(noise)).sum();
        if self.parts.contains(&Part::PageDenoising) && noisy as f32 > MOST_NOISE * all as f32 {
            return Ok(None);
        }
        let keep = |at: usize| !(noise[at] && self.parts.contains(&Part::BlockDenoising));
        let counts =
            count(page.blocks.iter().enumerate().filter(|&(at, _)| keep(at)).map(|(_, block)| block));
        if counts.is_empty() {
            return Ok(None);
        }

        // A block gets its share of the page's score. Scoring it as a text of its own would let a menu's hundred
        // one-word blocks outvote the article.
        let nodes =
            contract(page.blocks.iter().enumerate().map(|(at, block)| (block.parent, at == 0 || keep(at))));
        let mut per_occurrence = self.vocabulary.weigh(&counts);
        per_occurrence.update(|term, value| value / counts.get(term));
        let biases: Array1<f64> = self.linear.biases().iter().copied().map(f64::from).collect();
        let occurrences: f32 = counts.iter().map(|(_, count)| count).sum();
        let mut logs = Array2::<f64>::zeros((nodes.len(), self.linear.classes()));
        for (&(at, _), mut row) in nodes.iter().zip(logs.outer_iter_mut()).filter(|(node, _)| keep(node.0)) {
            let block = &page.blocks[at];
            row.scaled_add(f64::from(block.weight * block.known.len() as f32 / occurrences), &biases);
            for &term in &block.known {
                let value = block.weight * per_occurrence.get(term);
                let weights = self.linear.weights(term).unwrap_or_default();
                for (sum, weight) in row.iter_mut().zip(weights) {
                    *sum += f64::from(value * weight);
                }
            }
        }
        let weight = if page.front { FRONT_WEIGHT } else { INNER_WEIGHT };
        logs *= f64::from(self.sharpness * weight * fullness(&counts));

        Ok(Some(if self.parts.contains(&Part::Dom) {
            Evidence { tree: Tree::new(nodes.iter().map(|&(_, parent)| parent))?, logs }
        } else {
            Evidence { tree: Tree::chain(1)?, logs: logs.sum_axis(Axis(0)).insert_axis(Axis(0)) }
        }))
    }

    fn is_noise(&self, block: &BlockTerms) -> bool {
        let hits = block.known.iter().filter(|&&term| self.thesaurus[term as usize]).count();
        (hits as f32) < LEAST_DENSITY * block.length as f32
    }
}
