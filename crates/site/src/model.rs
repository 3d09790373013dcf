//! A trained model, and how it reads a site.

use std::path::Path;

use serde::{Deserialize, Serialize};
use webmine_core::{Fetch, Url};
use webmine_hmt::ndarray::Array1;
use webmine_learn::file::{self, Format};
use webmine_learn::linear::{LinearModel, best_class, softmax};
use webmine_learn::sparse::SparseVector;
use webmine_text::fold_str;

use crate::crawl::Crawl;
use crate::linear::{Profile, runner_up};
use crate::multiscale::{Preclassifier, Pruner, Sampled, Trees, scores};
use crate::neighbours::Neighbours;
use crate::terms::{PageTerms, Vocabulary, is_readable};
use crate::{Budget, Error, Method, PageVerdict, Part, Site, Verdict, knn};

const FORMAT: Format = Format::new("site model", 1);
/// The paper's fixed depth: three levels, the home page's included.
pub(crate) const FIXED_DEPTH: usize = 2;
const EVIDENCE_TERMS: usize = 10;

/// Classifies sites. [`Trainer`](crate::Trainer) makes one.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) state: TrainingState,
    pub(crate) text: TextModel,
    pub(crate) budget: Budget,
}

/// What adds up from one batch of training sites to the next.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TrainingState {
    pub method: Method,
    pub parts: Vec<Part>,
    pub labels: Vec<String>,
    /// The terms of a given thesaurus; none if it is learned.
    pub given_thesaurus: Vec<String>,
    pub vocabulary: Vocabulary,
    pub sites: Vec<TrainingSite>,
    pub neighbours: Neighbours,
    /// Only for the methods that have trees.
    pub trees: Option<Trees>,
    /// Turns the text model's scores into log-likelihoods.
    pub text_sharpness: f32,
    /// Calibrates the trees' posterior.
    pub tree_sharpness: f32,
}

/// A training site, as far as retraining needs it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TrainingSite {
    pub class: usize,
    pub whole: SparseVector,
    pub front: SparseVector,
}

/// What is fitted anew to all training sites.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TextModel {
    pub linear: LinearModel,
    /// Whether each term is in the thesaurus.
    pub thesaurus: Vec<bool>,
}

/// The probabilities of the classes of a site, and of each page that counts.
struct Reading {
    site: Vec<f32>,
    pages: Vec<Option<Vec<f32>>>,
    /// The site's terms.
    vector: SparseVector,
    /// Whether labelled neighbours had a say.
    linked: bool,
}

/// What two spellings of one label have in common.
pub(crate) fn label_key(label: &str) -> String {
    fold_str(label.trim())
}

impl TrainingState {
    pub fn class_of(&self, label: &str) -> Result<usize, Error> {
        let key = label_key(label);
        let unknown = || Error::UnknownLabel { name: label.into(), known: self.labels.clone() };
        self.labels.iter().position(|known| label_key(known) == key).ok_or_else(unknown)
    }

    pub fn preclassifier<'a>(&'a self, text: &'a TextModel) -> Preclassifier<'a> {
        Preclassifier {
            vocabulary: &self.vocabulary,
            linear: &text.linear,
            thesaurus: &text.thesaurus,
            parts: &self.parts,
            sharpness: self.text_sharpness,
        }
    }
}

impl Model {
    /// Reads a model from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (state, text): (TrainingState, TextModel) = FORMAT.load(&path)?;
        let classes = state.labels.len();
        let consistent = classes > 1
            && state.sites.iter().all(|site| site.class < classes)
            && state.neighbours.classes().all(|class| class < classes)
            && text.linear.classes() == classes
            && text.thesaurus.len() == state.vocabulary.len()
            && state.trees.as_ref().is_none_or(|trees| trees.has_classes(classes));
        if !consistent {
            return Err(file::Error::Damaged("its parts do not match".into()).at(path.as_ref()).into());
        }
        Ok(Self { state, text, budget: Budget::default() })
    }

    /// Writes the model to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &(&self.state, &self.text))?)
    }

    /// Sets how much of a site [`classify`](Self::classify) may read. It is not saved.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The labels, in sorted order.
    pub fn labels(&self) -> &[String] {
        &self.state.labels
    }

    /// The model's spelling of a label.
    ///
    /// # Errors
    /// [`Error::UnknownLabel`], which lists the labels that it has.
    pub fn label(&self, name: &str) -> Result<&str, Error> {
        Ok(&self.state.labels[self.state.class_of(name)?])
    }

    /// The method that it was trained for.
    pub fn method(&self) -> Method {
        self.state.method
    }

    /// Reads the site at `home` as far as the method needs to, and classifies it.
    ///
    /// # Errors
    /// If the home page cannot be read, or the pages have no word that the model can use.
    pub fn classify(&self, fetch: &dyn Fetch, home: &Url) -> Result<Verdict, Error> {
        Ok(self.visit(fetch, home)?.0)
    }

    /// The verdict, and the part of the site that was read for it.
    pub(crate) fn visit(&self, fetch: &dyn Fetch, home: &Url) -> Result<(Verdict, Site), Error> {
        let TrainingState { method, parts, trees, labels, .. } = &self.state;
        let stops_itself = *method == Method::Linear || parts.contains(&Part::Pruning);
        let budget =
            if stops_itself { self.budget } else { self.budget.depth(self.budget.depth.min(FIXED_DEPTH)) };
        let mut crawl = Crawl::start(fetch, home, budget)?;
        let reading = match trees {
            Some(trees) => self.read_trees(trees, &mut crawl)?,
            None if *method == Method::SuperKnn => self.read_super_page(&mut crawl),
            None => self.read_until_sure(&mut crawl),
        };
        let site = crawl.site;
        if reading.vector.is_empty() && !reading.linked {
            return Err(Error::NoKnownWords { pages_read: site.pages_read });
        }

        let best = |classes: &Vec<f32>| (labels[best_class(classes)].clone(), classes[best_class(classes)]);
        let pages = site.pages.iter().zip(&reading.pages).map(|(page, classes)| {
            let (label, confidence) = classes.as_ref().map(best).unzip();
            PageVerdict { url: page.url.clone(), depth: page.depth, label, confidence }
        });
        let (label, confidence) = best(&reading.site);
        let verdict = Verdict {
            label,
            confidence,
            pages_read: site.pages_read,
            bytes_read: site.bytes_read,
            evidence: self.evidence(&reading),
            pages: pages.collect(),
            failures: site.failures.clone(),
        };
        Ok((verdict, site))
    }

    fn read_until_sure(&self, crawl: &mut Crawl) -> Reading {
        let TrainingState { vocabulary, text_sharpness, .. } = &self.state;
        let probabilities = |mut scores: Vec<f32>| {
            softmax(&mut scores, *text_sharpness);
            scores
        };
        let (mut profile, mut pages) = (Profile::default(), Vec::new());
        loop {
            let page = vocabulary.read(crawl.newest());
            pages.push(self.page_vector(&page).map(|vector| probabilities(self.text.linear.scores(&vector))));
            profile.add(&page, vocabulary);
            let (scores, sure) = profile.judge(&self.text.linear, vocabulary);
            if sure || !crawl.advance(true) {
                return Reading {
                    site: probabilities(scores),
                    pages,
                    vector: profile.vector(vocabulary),
                    linked: false,
                };
            }
        }
    }

    fn read_super_page(&self, crawl: &mut Crawl) -> Reading {
        let TrainingState { vocabulary, sites, labels, .. } = &self.state;
        while crawl.advance(true) {}
        let pages: Vec<_> = crawl.site.pages.iter().map(|page| vocabulary.read(page)).collect();
        let vector = vocabulary.weigh(&Profile::of(&pages, vocabulary).counts);
        let vote = |vector: &SparseVector| knn::votes(sites, vector, labels.len());
        let pages = pages.iter().map(|page| self.page_vector(page).as_ref().map(vote)).collect();
        Reading { site: vote(&vector), pages, vector, linked: false }
    }

    fn read_trees(&self, trees: &Trees, crawl: &mut Crawl) -> Result<Reading, Error> {
        let TrainingState { vocabulary, parts, labels, neighbours, tree_sharpness, .. } = &self.state;
        let preclassifier = self.state.preclassifier(&self.text);
        let home = vocabulary.read(crawl.newest());
        let evidence = preclassifier.evidence(&home)?;
        let mut pruner = Pruner::new(trees, evidence.as_ref())?;
        let mut profile = Profile::default();
        if evidence.is_some() {
            profile.add(&home, vocabulary);
        }
        let mut sampled = vec![Sampled { parent: None, evidence }];
        let mut kept = true;
        while crawl.advance(kept) {
            let page = vocabulary.read(crawl.newest());
            let evidence = preclassifier.evidence(&page)?;
            kept = !parts.contains(&Part::Pruning)
                || pruner.keeps(page.parent.unwrap_or(0), evidence.as_ref())?;
            if kept && evidence.is_some() {
                profile.add(&page, vocabulary);
            }
            sampled.push(Sampled { parent: page.parent, evidence: if kept { evidence } else { None } });
        }

        let context = if parts.contains(&Part::Neighbours) {
            neighbours.context(&crawl.site, labels.len())
        } else {
            Array1::zeros(labels.len())
        };
        let classes = trees.classify(&sampled, &context, parts)?;
        let probabilities = |logs: &Array1<f64>| {
            let mut scores = scores(logs);
            softmax(&mut scores, *tree_sharpness);
            scores
        };
        Ok(Reading {
            site: probabilities(&classes.site),
            pages: classes.pages.iter().map(|page| page.as_ref().map(probabilities)).collect(),
            vector: profile.vector(vocabulary),
            linked: context.iter().any(|&log| log != 0.0),
        })
    }

    fn page_vector(&self, page: &PageTerms) -> Option<SparseVector> {
        (!page.counts.is_empty()).then(|| self.state.vocabulary.weigh(&page.counts))
    }

    fn evidence(&self, reading: &Reading) -> Vec<String> {
        let (best, second) = (best_class(&reading.site), runner_up(&reading.site));
        let mut terms = Vec::new();
        for (number, value) in reading.vector.iter() {
            let Some(weights) = self.text.linear.weights(number) else { continue };
            let term = self.state.vocabulary.term(number);
            let margin = value * (weights[best] - weights[second]);
            if margin > 0.0 {
                terms.push((term, margin));
            }
        }
        terms.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let readable = terms.into_iter().map(|(term, _)| term).filter(|term| is_readable(term));
        readable.take(EVIDENCE_TERMS).map(String::from).collect()
    }
}
