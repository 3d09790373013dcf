//! Training, at once or batch by batch.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use webmine_hmt::ndarray::Array1;
use webmine_learn::linear::{self, Example, Loss, fit_sharpness};

use crate::linear::Profile;
use crate::model::{FIXED_DEPTH, TextModel, TrainingSite, TrainingState, label_key};
use crate::multiscale::{self, Sampled, Trees, learn_thesaurus};
use crate::terms::{PageTerms, thesaurus_terms};
use crate::{Budget, Error, Method, Model, Part, Site};

/// The text model is also fitted without each of so many parts of the sites, to see how it does on new ones.
const FOLDS: usize = 4;
/// The share of a site's weight that goes to its front pages alone, since they are often all that is read.
const FRONT_SHARE: f32 = 0.25;
/// The largest entries of a site's vector that a model keeps.
const KEPT_TERMS: usize = 2000;
/// The text model's sharpness before any site is held out.
const USUAL_SHARPNESS: f32 = 5.0;
/// The number of held-out sites that a sharpness counts for before any is.
const PRIOR_SITES: usize = 5;
/// One batch of sites is never taken to say that a sharpness is wrong by a larger factor.
const MAX_SHARPNESS_FACTOR: f32 = 10.0;

/// Settings for training a [`Model`].
#[derive(Debug, Clone, Default)]
pub struct Trainer {
    method: Method,
    without: Vec<Part>,
    thesaurus: Option<Vec<String>>,
}

impl Trainer {
    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Switches a part of the method off.
    #[must_use]
    pub fn without(mut self, part: Part) -> Self {
        self.without.push(part);
        self
    }

    /// Denoises by these words and phrases, rather than by the terms that best tell the classes apart.
    #[must_use]
    pub fn thesaurus(self, entries: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { thesaurus: Some(entries.into_iter().map(Into::into).collect()), ..self }
    }

    /// Checks that the settings go together, as [`fit`](Self::fit) does; call it before a long crawl.
    ///
    /// # Errors
    /// If the method has no use for a setting, or the thesaurus holds no word.
    pub fn check(&self) -> Result<(), Error> {
        let unused = |setting| Err(Error::Unused { method: self.method, setting });
        if let Some(part) = self.without.iter().find(|part| !self.method.parts().contains(part)) {
            return unused(format!("part `{part}`"));
        }
        match &self.thesaurus {
            Some(_) if self.method.parts().is_empty() => unused("thesaurus".into()),
            Some(entries) if thesaurus_terms(entries).is_empty() => Err(Error::EmptyThesaurus),
            _ => Ok(()),
        }
    }

    /// Trains on sites and their labels, on rayon's threads. Labels that differ only in case, width or Chinese
    /// script are one, spelt as it first appears.
    ///
    /// # Errors
    /// As [`check`](Self::check), and if the sites have fewer than two labels or cannot be learnt from.
    pub fn fit(&self, sites: &[(impl Borrow<Site>, impl AsRef<str>)]) -> Result<Model, Error> {
        self.check()?;
        let labels: BTreeMap<String, &str> =
            sites.iter().rev().map(|(_, label)| (label_key(label.as_ref()), label.as_ref().trim())).collect();
        if labels.len() < 2 {
            return Err(Error::TooFewLabels(labels.len()));
        }
        let method = self.method;
        let has_trees = !method.parts().is_empty();
        let state = TrainingState {
            method,
            parts: method.parts().iter().copied().filter(|part| !self.without.contains(part)).collect(),
            given_thesaurus: thesaurus_terms(self.thesaurus.as_deref().unwrap_or_default()),
            vocabulary: Default::default(),
            sites: Vec::new(),
            neighbours: Default::default(),
            trees: has_trees.then(|| Trees::new(labels.len(), method == Method::ZeroOrder)).transpose()?,
            labels: labels.into_values().map(String::from).collect(),
            text_sharpness: USUAL_SHARPNESS,
            tree_sharpness: 1.0,
        };
        state.with(sites, Budget::default())
    }
}

impl Model {
    /// A model that has also learnt from these sites, without reading the earlier ones again.
    ///
    /// # Errors
    /// If a site has a label that the model lacks, or the sites cannot be learnt from.
    pub fn updated(&self, sites: &[(impl Borrow<Site>, impl AsRef<str>)]) -> Result<Self, Error> {
        self.state.clone().with(sites, self.budget)
    }
}

/// A new site, with a text model that has not seen it.
struct HeldOut<'a> {
    pages: &'a [PageTerms],
    class: usize,
    text: &'a TextModel,
}

impl TrainingState {
    fn with(self, sites: &[(impl Borrow<Site>, impl AsRef<str>)], budget: Budget) -> Result<Model, Error> {
        let classes = sites.iter().map(|(_, label)| self.class_of(label.as_ref()));
        let classes: Vec<usize> = classes.collect::<Result<_, _>>()?;
        self.learn(&sites.iter().map(|(site, _)| site.borrow()).collect::<Vec<_>>(), &classes, budget)
    }

    fn learn(mut self, sites: &[&Site], classes: &[usize], budget: Budget) -> Result<Model, Error> {
        let earlier = self.sites.len();
        self.vocabulary.learn(sites, &self.given_thesaurus);
        self.neighbours.learn(sites, classes);
        let read = |site: &&Site| site.pages.iter().map(|page| self.vocabulary.read(page)).collect();
        let terms: Vec<Vec<PageTerms>> = sites.par_iter().map(read).collect();
        let new = (sites, &terms, classes).into_par_iter();
        let new: Vec<_> = new.map(|(site, pages, &class)| self.summarise(site, pages, class)).collect();
        self.sites.extend(new);

        let dealt = self.order_for_folds(classes);
        let mut folds = vec![None; self.sites.len()];
        for (turn, &site) in dealt.iter().enumerate() {
            folds[earlier + site] = Some(turn % FOLDS);
        }
        // No site is in the fold numbered `FOLDS`, so the last model is fitted to them all.
        let fit = |fold| {
            let others = self.sites.iter().zip(&folds).filter(|&(_, &own)| own != Some(fold));
            self.fit_text(others.map(|(site, _)| site))
        };
        let mut models: Vec<_> = (0..=FOLDS).into_par_iter().map(fit).collect::<Result<_, _>>()?;
        let held_out = dealt.iter().enumerate().map(|(turn, &site)| HeldOut {
            pages: &terms[site],
            class: classes[site],
            text: &models[turn % FOLDS],
        });
        let held_out: Vec<_> = held_out.collect();

        let scores: Vec<_> =
            held_out.par_iter().map(|site| (self.scores_when_sure(site), site.class)).collect();
        self.text_sharpness = recalibrate(self.text_sharpness, earlier, &scores);
        if let Some(mut trees) = self.trees.take() {
            let scores = self.fit_trees(&mut trees, &held_out)?;
            self.tree_sharpness = recalibrate(self.tree_sharpness, earlier, &scores);
            self.trees = Some(trees);
        }
        Ok(Model { state: self, text: models.swap_remove(FOLDS), budget })
    }

    /// The new sites, whose classes these are, in the order that spreads each class over the folds. A class's only
    /// site is left out, so that every model knows every class.
    fn order_for_folds(&self, classes: &[usize]) -> Vec<usize> {
        let mut sizes = vec![0; self.labels.len()];
        for site in &self.sites {
            sizes[site.class] += 1;
        }
        let mut order: Vec<usize> = (0..classes.len()).filter(|&site| sizes[classes[site]] > 1).collect();
        order.sort_by_key(|&site| classes[site]);
        order
    }

    fn summarise(&self, site: &Site, pages: &[PageTerms], class: usize) -> TrainingSite {
        let vocabulary = &self.vocabulary;
        let mut whole = if self.method == Method::SuperKnn {
            let shallow = pages.iter().zip(&site.pages).filter(|(_, page)| page.depth <= FIXED_DEPTH);
            vocabulary.weigh(&Profile::of(shallow.map(|(terms, _)| terms), vocabulary).counts)
        } else {
            Profile::of(pages, vocabulary).vector(vocabulary)
        };
        let mut front = Profile::of(pages.iter().filter(|page| page.front), vocabulary).vector(vocabulary);
        whole.keep_largest(KEPT_TERMS);
        front.keep_largest(KEPT_TERMS);
        TrainingSite { class, whole, front }
    }

    fn fit_text<'a>(&self, sites: impl Iterator<Item = &'a TrainingSite>) -> Result<TextModel, Error> {
        let examples = sites.flat_map(|site| {
            let example = |vector, weight| Example::new(vector, site.class).weight(weight);
            [example(&site.whole, 1.0 - FRONT_SHARE), example(&site.front, FRONT_SHARE)]
        });
        let trainer = linear::Trainer::default().loss(Loss::Squared).balanced(true);
        let linear = trainer.fit(&examples.collect::<Vec<_>>())?;

        let mut thesaurus = vec![false; self.vocabulary.len()];
        if self.given_thesaurus.is_empty() {
            thesaurus = learn_thesaurus(&linear, thesaurus.len());
        }
        for term in self.given_thesaurus.iter().filter_map(|term| self.vocabulary.number(term)) {
            thesaurus[term as usize] = true;
        }
        Ok(TextModel { linear, thesaurus })
    }

    /// The scores at the page where the default method would stop.
    fn scores_when_sure(&self, site: &HeldOut) -> Vec<f32> {
        let mut profile = Profile::default();
        let mut latest = Vec::new();
        for page in site.pages {
            profile.add(page, &self.vocabulary);
            let (scores, is_sure) = profile.judge(&site.text.linear, &self.vocabulary);
            if is_sure {
                return scores;
            }
            latest = scores;
        }
        latest
    }

    /// The trees learn from a text model's view of sites that are new to it, as they will be in use. Returns the
    /// scores that they then give those sites.
    fn fit_trees(&self, trees: &mut Trees, held_out: &[HeldOut]) -> Result<Vec<(Vec<f32>, usize)>, Error> {
        let sample = |site: &HeldOut| {
            let preclassifier = self.preclassifier(site.text);
            let mut pages = Vec::new();
            for page in site.pages {
                pages.push(Sampled { parent: page.parent, evidence: preclassifier.evidence(page)? });
            }
            Ok((pages, site.class))
        };
        let sites: Vec<_> = held_out.par_iter().map(sample).collect::<Result<_, Error>>()?;
        trees.learn(&sites)?;
        let alone = Array1::zeros(self.labels.len());
        sites
            .par_iter()
            .map(|(pages, class)| {
                Ok((multiscale::scores(&trees.classify(pages, &alone, &self.parts)?.site), *class))
            })
            .collect()
    }
}

/// Moves a sharpness that rests on `earlier` sites towards the one that fits these.
fn recalibrate(sharpness: f32, earlier: usize, held_out: &[(Vec<f32>, usize)]) -> f32 {
    let share = held_out.len() as f32 / (held_out.len() + earlier + PRIOR_SITES) as f32;
    let factor = fit_sharpness(held_out) / sharpness;
    sharpness * factor.clamp(MAX_SHARPNESS_FACTOR.recip(), MAX_SHARPNESS_FACTOR).powf(share)
}
