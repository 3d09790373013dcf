//! Which links and texts are one document.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use webmine_core::Article;
use webmine_zipf::DocumentId;

/// Under one canonical address, texts that start alike for this long are one document.
const OPENING_CHARS: usize = 100;
/// With fewer documents than this, no parameter has had the chance to show that it tells them apart.
const MIN_DOCUMENTS: usize = 5;

type Parameters = BTreeSet<String>;

/// The documents so far, by their links and their content.
///
/// When two links turn out to be one document, the parameters that they differ in are dropped from every
/// link, unless that would make one of two documents. So a rank or a token costs one fetch, and not one a link.
#[derive(Default)]
pub(crate) struct Known {
    /// By the link without `noise`; `None` for one that failed.
    by_link: HashMap<String, Option<DocumentId>>,
    by_content: HashMap<u64, DocumentId>,
    /// Every link as it was met, and each document's id.
    links: Vec<(String, DocumentId)>,
    ids: HashMap<DocumentId, String>,
    noise: Parameters,
    /// Sets of parameters that were found to tell documents apart.
    telling: HashSet<Parameters>,
}

impl Known {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// A link without the parameters that are known to say nothing.
    pub fn key(&self, link: &str) -> String {
        without(link, &self.noise)
    }

    /// Whether a link was followed, with success or without.
    pub fn has(&self, link: &str) -> bool {
        self.by_link.contains_key(&self.key(link))
    }

    pub fn get(&self, link: &str) -> Option<DocumentId> {
        *self.by_link.get(&self.key(link))?
    }

    pub fn id(&self, document: DocumentId) -> &str {
        &self.ids[&document]
    }

    /// The document that has this text, or this id and the same start.
    pub fn twin(&self, article: &Article) -> Option<DocumentId> {
        fingerprints(article).iter().find_map(|print| self.by_content.get(print).copied())
    }

    pub fn add(&mut self, article: &Article, document: DocumentId) {
        self.by_content.extend(fingerprints(article).map(|print| (print, document)));
        self.ids.insert(document, article.id.clone());
        self.link(&article.id, document);
    }

    pub fn fail(&mut self, link: &str) {
        self.by_link.insert(self.key(link), None);
    }

    /// Notes that a link leads to a document.
    pub fn link(&mut self, link: &str, document: DocumentId) {
        self.links.push((link.into(), document));
        self.by_link.insert(self.key(link), Some(document));
        let differing = differing(&self.key(link), &self.key(self.id(document)));
        if differing.is_empty() || self.len() < MIN_DOCUMENTS || self.telling.contains(&differing) {
            return;
        }
        let noise = &self.noise | &differing;
        let mut merged = HashMap::default();
        let agrees = |(link, document): &(String, DocumentId)| {
            *merged.entry(without(link, &noise)).or_insert(*document) == *document
        };
        if self.links.iter().all(agrees) {
            let failed = self.by_link.drain().filter(|(_, document)| document.is_none());
            let failed: Vec<_> = failed.map(|(link, _)| (without(&link, &noise), None)).collect();
            self.by_link.extend(failed);
            self.by_link.extend(merged.into_iter().map(|(link, document)| (link, Some(document))));
            self.noise = noise;
        } else {
            self.telling.insert(differing);
        }
    }
}

fn fingerprints(article: &Article) -> [u64; 2] {
    let opening: String = article.text.chars().take(OPENING_CHARS).collect();
    let state = FixedState::default();
    [state.hash_one((&article.title, &article.text)), state.hash_one((&article.id, &article.title, opening))]
}

/// A hash of a document's content, which names one that has no address.
pub(crate) fn content_id(article: &Article) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(article.text.as_bytes()))
}

fn name(pair: &str) -> &str {
    pair.split('=').next().unwrap_or_default()
}

fn split(link: &str) -> (&str, impl Iterator<Item = &str>) {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    (path, query.split('&').filter(|pair| !pair.is_empty()))
}

fn without(link: &str, noise: &Parameters) -> String {
    let (path, pairs) = split(link);
    let kept: Vec<_> = pairs.filter(|pair| !noise.contains(name(pair))).collect();
    if kept.is_empty() { path.into() } else { format!("{path}?{}", kept.join("&")) }
}

/// The parameters in which two links with one path differ.
fn differing(a: &str, b: &str) -> Parameters {
    let ((path, a), (other, b)) = (split(a), split(b));
    let (a, b): (BTreeSet<_>, BTreeSet<_>) = (a.collect(), b.collect());
    a.symmetric_difference(&b).filter(|_| path == other).map(|pair| name(pair).into()).collect()
}
