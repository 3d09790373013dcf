//! Multiscale classification: hidden Markov trees over blocks and over pages, whose states are the classes.
//!
//! Evidence moves between the scales as logarithms of likelihoods, each known up to a constant.

mod evidence;
mod pruning;

use serde::{Deserialize, Serialize};
use webmine_hmt::ndarray::{Array1, Array2, ArrayView1, Axis};
use webmine_hmt::{Counts, Em, Hmt, Observed, Tree};

pub(crate) use self::evidence::{Evidence, Preclassifier, learn_thesaurus};
pub(crate) use self::pruning::Pruner;
use crate::blocks::contract;
use crate::{Error, Part};

/// The paper's Δ: EM's tolerance, and the least that a page must move the site's class to be kept.
const TOLERANCE: f64 = 1e-3;
/// Imagined edges that keep their class, for each class. They steady a model that has seen few sites.
const PRIOR_EDGES: usize = 10;
const SMOOTHING: f64 = 0.5;
const ITERATIONS: usize = 30;
const MIN_LIKELIHOOD: f64 = 1e-100;

/// The models of the two scales.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Trees {
    blocks: Scale,
    pages: Scale,
    /// The zero-order Markov tree: every page hangs below the site, and is seen to be in its likeliest class.
    flat: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Scale {
    model: Hmt,
    counts: Counts,
}

/// A page that was read.
pub(crate) struct Sampled {
    /// Its parent's place.
    pub parent: Option<usize>,
    /// None if the page is noise, or was pruned.
    pub evidence: Option<Evidence>,
}

/// The logarithms of the posteriors of a site and of its pages.
pub(crate) struct Classes {
    pub site: Array1<f64>,
    pub pages: Vec<Option<Array1<f64>>>,
}

/// The page tree once noise is out. Its first node stands for the site.
struct PageTree {
    tree: Tree,
    /// The page at each node, if it has evidence.
    pages: Vec<Option<usize>>,
    logs: Array2<f64>,
}

impl Scale {
    fn new(classes: usize) -> Result<Self, Error> {
        let (mut counts, chain) = (Counts::new(classes), Tree::chain(PRIOR_EDGES + 1)?);
        for class in 0..classes {
            counts.observe(&chain, &[class; PRIOR_EDGES + 1])?;
        }
        Ok(Self { model: counts.model(SMOOTHING)?, counts })
    }

    fn learn(&mut self, trees: &[Observed]) -> Result<(), Error> {
        let em = Em::default().tolerance(TOLERANCE).smoothing(SMOOTHING).max_iterations(ITERATIONS);
        let fit = em.update(&self.model, &self.counts, trees)?;
        // The text model already favours the large classes. A fitted prior at the root would count that twice.
        let even = Array1::from_elem(fit.model.states(), 1.0 / fit.model.states() as f64);
        *self = Self { model: Hmt::new(even, fit.model.transition().to_owned())?, counts: fit.counts };
        Ok(())
    }

    /// The logarithm of each node's posterior.
    fn infer(&self, tree: &Tree, logs: &Array2<f64>) -> Result<Array2<f64>, Error> {
        Ok(self.model.posteriors(tree, &likelihoods(logs))?.nodes().mapv(|p| p.max(f64::MIN_POSITIVE).ln()))
    }

    /// What a whole tree says about its root. The prior is even, so that is the posterior.
    fn summarise(&self, tree: &Tree, logs: &Array2<f64>) -> Result<Array1<f64>, Error> {
        Ok(self.infer(tree, logs)?.row(0).to_owned())
    }
}

impl Trees {
    pub fn new(classes: usize, flat: bool) -> Result<Self, Error> {
        Ok(Self { blocks: Scale::new(classes)?, pages: Scale::new(classes)?, flat })
    }

    pub fn has_classes(&self, classes: usize) -> bool {
        self.blocks.model.states() == classes && self.pages.model.states() == classes
    }

    /// Incremental EM on more sites. Only a site's class is known, and it labels the root of each tree.
    pub fn learn(&mut self, sites: &[(Vec<Sampled>, usize)]) -> Result<(), Error> {
        let labelled = |tree: &Tree, logs: &Array2<f64>, class| {
            Observed::new(tree.clone(), likelihoods(logs))?.label(0, class)
        };
        let mut trees = Vec::new();
        for (pages, class) in sites {
            for page in pages.iter().filter_map(|page| page.evidence.as_ref()) {
                trees.push(labelled(&page.tree, &page.logs, *class)?);
            }
        }
        self.blocks.learn(&trees)?;

        trees.clear();
        for (pages, class) in sites {
            let PageTree { tree, logs, .. } = self.page_tree(pages)?;
            trees.push(labelled(&tree, &logs, *class)?);
        }
        self.pages.learn(&trees)
    }

    /// What a page says to the page tree.
    fn page_logs(&self, page: &Evidence) -> Result<Array1<f64>, Error> {
        let logs = self.blocks.summarise(&page.tree, &page.logs)?;
        let top = highest(logs.view());
        Ok(if self.flat { logs.mapv(|log| if log < top { f64::NEG_INFINITY } else { 0.0 }) } else { logs })
    }

    fn page_tree(&self, sampled: &[Sampled]) -> Result<PageTree, Error> {
        let with_evidence = |at: usize| sampled[at].evidence.is_some().then_some(at);
        let (parents, pages): (Vec<_>, Vec<_>) = if self.flat {
            let below = (0..sampled.len()).filter_map(with_evidence).map(|at| (Some(0), Some(at)));
            [(None, None)].into_iter().chain(below).unzip()
        } else {
            let is_kept = |page: &Sampled| page.parent.is_none() || page.evidence.is_some();
            let nodes = contract(sampled.iter().map(|page| (page.parent, is_kept(page))));
            nodes.into_iter().map(|(at, parent)| (parent, with_evidence(at))).unzip()
        };
        let mut logs = Array2::zeros((pages.len(), self.pages.model.states()));
        for (page, mut row) in pages.iter().zip(logs.outer_iter_mut()) {
            if let Some(evidence) = page.and_then(|at| sampled[at].evidence.as_ref()) {
                row.assign(&self.page_logs(evidence)?);
            }
        }
        Ok(PageTree { tree: Tree::new(parents)?, pages, logs })
    }

    /// The paper's steps 2 to 4. `neighbours` is the log-likelihood of the site's neighbours.
    pub fn classify(
        &self,
        sampled: &[Sampled],
        neighbours: &Array1<f64>,
        parts: &[Part],
    ) -> Result<Classes, Error> {
        // Fine to coarse.
        let PageTree { tree, pages, mut logs } = self.page_tree(sampled)?;
        let mut posteriors = self.pages.infer(&tree, &logs)?;
        let mut site = &posteriors.row(0) + neighbours;

        if parts.contains(&Part::Fusion) {
            // Coarse to fine: (8) with (11), less what each page itself told the site.
            let share = 1.0 / pages.len() as f64;
            for (node, page) in pages.iter().enumerate() {
                let Some(evidence) = page.and_then(|at| sampled[at].evidence.as_ref()) else { continue };
                let context = self.context(&site, logs.row(node), node == 0);
                posteriors.row_mut(node).assign(&(&logs.row(node) + &context));
                // The blocks share their context, or the second pass would count it once for each of them.
                let fused = &evidence.logs + &(context * share / evidence.tree.len() as f64);
                logs.row_mut(node).assign(&self.blocks.summarise(&evidence.tree, &fused)?);
            }
            if parts.contains(&Part::Reclassification) {
                posteriors = self.pages.infer(&tree, &logs)?;
                site = &posteriors.row(0) + neighbours;
            }
        }
        let mut classes = Classes { site, pages: vec![None; sampled.len()] };
        for (page, posterior) in pages.iter().zip(posteriors.outer_iter()) {
            if let Some(at) = *page {
                classes.pages[at] = Some(posterior.to_owned());
            }
        }
        Ok(classes)
    }

    /// What the rest of the site expects of a page, as logarithms.
    fn context(&self, site: &Array1<f64>, page: ArrayView1<f64>, is_home: bool) -> Array1<f64> {
        if is_home {
            return site - &page;
        }
        let transition = self.pages.model.transition();
        let others = site - &transition.dot(&likelihood(page)).ln();
        likelihood(others.view()).dot(&transition).ln()
    }
}

/// A posterior's logarithms as scores to calibrate. Pages are not independent, so odds grow far faster than
/// accuracy does; damped, they keep their order, and one factor fits both large and small sites.
pub(crate) fn scores(logs: &Array1<f64>) -> Vec<f32> {
    let top = highest(logs.view());
    logs.iter().map(|log| -(top - log).ln_1p() as f32).collect()
}

fn highest(logs: ArrayView1<f64>) -> f64 {
    logs.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// Likelihoods from their logarithms, scaled so that the highest is 1. None is 0, so any label stays possible.
fn likelihood(logs: ArrayView1<f64>) -> Array1<f64> {
    let top = highest(logs);
    logs.mapv(|log| (log - top).exp().max(MIN_LIKELIHOOD))
}

fn likelihoods(logs: &Array2<f64>) -> Array2<f64> {
    let mut all = logs.clone();
    for mut row in all.axis_iter_mut(Axis(0)) {
        let values = likelihood(row.view());
        row.assign(&values);
    }
    all
}
