//! The paper's search step: from seed sites, along outside links, to more sites on the topic.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use webmine_core::{Fetch, FetchError, Request, Response, Url, is_download};
use webmine_crawl::Address;

use crate::scope::home_of;
use crate::{Error, Model, Site, Verdict};

/// Settings of a search for new sites.
#[derive(Debug, Clone)]
pub struct Search {
    max_sites: usize,
    min_confidence: f32,
    topics: BTreeSet<String>,
}

impl Default for Search {
    fn default() -> Self {
        Self { max_sites: 50, min_confidence: 0.5, topics: BTreeSet::new() }
    }
}

impl Search {
    /// The most new sites to try, dead ones included (default 50). The model's budget limits each.
    #[must_use]
    pub fn max_sites(self, max_sites: usize) -> Self {
        Self { max_sites, ..self }
    }

    /// The confidence that a site needs to be on topic (default 0.5).
    #[must_use]
    pub fn min_confidence(self, min_confidence: f32) -> Self {
        Self { min_confidence, ..self }
    }

    /// Adds a label that is on topic (default: those that the model gives the seeds).
    #[must_use]
    pub fn topic(mut self, label: impl Into<String>) -> Self {
        self.topics.insert(label.into());
        self
    }

    /// Starts a search, which has yet to be given its seeds.
    ///
    /// # Errors
    /// If a [`topic`](Self::topic) is none of the model's labels.
    pub fn start<'a>(mut self, model: &'a Model, fetch: &'a dyn Fetch) -> Result<Discovery<'a>, Error> {
        self.topics =
            self.topics.iter().map(|topic| model.label(topic).map(String::from)).collect::<Result<_, _>>()?;
        Ok(Discovery {
            topics_from_seeds: self.topics.is_empty(),
            search: self,
            model,
            fetch,
            candidates: Vec::new(),
            numbers: HashMap::default(),
            queue: BinaryHeap::new(),
            visited: HashSet::default(),
            tally: Tally::default(),
        })
    }
}

/// A running search. It yields each new site that it tries: first those that the most on-topic sites link to.
///
/// Seeds and the model's training sites are not new. Only the links of seeds and on-topic sites are followed.
pub struct Discovery<'a> {
    search: Search,
    topics_from_seeds: bool,
    model: &'a Model,
    fetch: &'a dyn Fetch,
    /// In order of first sight.
    candidates: Vec<Candidate>,
    numbers: HashMap<Address, usize>,
    /// Candidates by their number of links. One that gains a link is entered again.
    queue: BinaryHeap<(usize, Reverse<usize>)>,
    visited: HashSet<Address>,
    tally: Tally,
}

#[derive(Clone)]
struct Candidate {
    home: Url,
    linked_from: Vec<Url>,
}

/// A site that a search tried.
#[derive(Debug)]
#[non_exhaustive]
pub struct Found {
    /// Its home page.
    pub url: Url,
    /// The home pages of the seeds and on-topic sites that link to it.
    pub linked_from: Vec<Url>,
    /// Its class, or why it has none.
    pub verdict: Result<Verdict, Error>,
    /// Whether its label is a topic of the search, with enough confidence.
    pub on_topic: bool,
}

/// How a search has gone so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The seeds that could be read.
    pub seeds: usize,
    /// The new sites tried.
    pub tried: usize,
    /// Those that are on topic.
    pub on_topic: usize,
}

impl Tally {
    /// New on-topic sites for each seed: the paper's (14).
    pub fn spotting_ratio(&self) -> f64 {
        self.on_topic as f64 / self.seeds.max(1) as f64
    }
}

impl std::fmt::Debug for Discovery<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Discovery")
            .field("search", &self.search)
            .field("tally", &self.tally)
            .finish_non_exhaustive()
    }
}

impl Discovery<'_> {
    /// Reads a seed site for its outside links, as far as the model's budget allows. A repeated seed counts once.
    ///
    /// # Errors
    /// If its home page cannot be read, or its label is needed and it cannot be [classified](Model::classify).
    pub fn seed(&mut self, home: &Url) -> Result<(), Error> {
        let fetch = Cached { fetch: self.fetch, answers: Default::default() };
        let site = Site::crawl(&fetch, home, self.model.budget)?;
        if self.topics_from_seeds {
            self.search.topics.insert(self.model.classify(&fetch, home)?.label);
        }
        if self.visited.insert(Address::scope(site.home())) {
            self.visited.insert(Address::scope(home));
            self.tally.seeds += 1;
            self.follow(&site);
        }
        Ok(())
    }

    /// The labels that are on topic.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        self.search.topics.iter().map(String::as_str)
    }

    /// The counts so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn follow(&mut self, site: &Site) {
        let is_known = |link: &Url| self.model.state.neighbours.holding(&Address::of(link)).next().is_some();
        for home in site.outside.iter().filter(|link| !is_download(link) && !is_known(link)).map(home_of) {
            let number = *self.numbers.entry(Address::scope(&home)).or_insert(self.candidates.len());
            if number == self.candidates.len() {
                self.candidates.push(Candidate { home, linked_from: Vec::new() });
            }
            let sources = &mut self.candidates[number].linked_from;
            if sources.last() != Some(site.home()) {
                sources.push(site.home().clone());
                self.queue.push((sources.len(), Reverse(number)));
            }
        }
    }
}

impl Iterator for Discovery<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        while self.tally.tried < self.search.max_sites {
            let (_, Reverse(number)) = self.queue.pop()?;
            let Candidate { home: mut url, linked_from } = self.candidates[number].clone();
            let asked = Address::scope(&url);
            if !self.visited.insert(asked.clone()) {
                continue;
            }
            self.tally.tried += 1;
            let mut on_topic = false;
            let verdict = match self.model.visit(self.fetch, &url) {
                Ok((verdict, site)) => {
                    url = site.home().clone();
                    let arrived = Address::scope(&url);
                    let is_known = self.model.state.neighbours.holding(&arrived).next().is_some();
                    if arrived != asked && (is_known || !self.visited.insert(arrived)) {
                        // Another name for a site that is not new.
                        continue;
                    }
                    on_topic = verdict.confidence >= self.search.min_confidence
                        && self.search.topics.contains(&verdict.label);
                    if on_topic {
                        self.tally.on_topic += 1;
                        self.follow(&site);
                    }
                    Ok(verdict)
                }
                Err(error) => Err(error),
            };
            return Some(Found { url, linked_from, verdict, on_topic });
        }
        None
    }
}

/// Asks for no address twice, so that a seed can be both crawled and classified.
struct Cached<'a> {
    fetch: &'a dyn Fetch,
    answers: Mutex<HashMap<Url, Result<Response, FetchError>>>,
}

impl Fetch for Cached<'_> {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.entry(request.url.clone()).or_insert_with(|| self.fetch.fetch(request)).clone()
    }
}
