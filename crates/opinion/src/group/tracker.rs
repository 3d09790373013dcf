//! Grouping one article at a time.

use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_core::Time;
use webmine_learn::file::Format;
use webmine_learn::sparse::SparseVector;

use super::cluster::{Cluster, Frequencies, Scope, Weighted};
use super::index::{FILED_TERMS, Index};
use super::{EVENT, TOPIC};
use crate::{Error, Profile};

const FORMAT: Format = Format::new("topic tracker", 1);

/// The event and topic that a [`Tracker`] gave an article. Each kind is numbered from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Placement {
    /// The happening.
    pub event: u64,
    /// The running story.
    pub topic: u64,
}

/// Places articles in events and topics as they arrive. A placement is never revised, so ids are stable.
///
/// To carry on later, either [`save`](Self::save) it, or keep each story's profile, time and placement
/// yourself and hand them to [`restore`](Self::restore) in the same order.
#[derive(Debug, Clone, Default)]
pub struct Tracker {
    stories: Vec<(Profile, Option<Time>, Placement)>,
    frequencies: Frequencies,
    events: Layer,
    topics: Layer,
    topic_of_event: HashMap<u64, u64>,
}

impl Tracker {
    /// A tracker that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Places an article.
    ///
    /// For a reprint, pass where its `original` was placed: it goes there, and teaches the tracker nothing.
    pub fn add(
        &mut self,
        profile: &Profile,
        published: Option<Time>,
        original: Option<Placement>,
    ) -> Placement {
        if let Some(placement) = original {
            return placement;
        }
        self.frequencies.add(profile);
        let terms = self.frequencies.weigh(profile);
        let probe = probe(&terms, profile, published);
        let leading = probe.leading_terms(2 * FILED_TERMS);
        let event = self.events.nearest(&probe, &leading, Scope::Event, EVENT);
        let topic = match self.topic_of_event.get(&event) {
            Some(&topic) => topic,
            None => self.topics.nearest(&probe, &leading, Scope::Topic, TOPIC),
        };
        let placement = Placement { event, topic };
        self.record(profile, &terms, published, placement);
        placement
    }

    /// Replays an earlier [`add`](Self::add) of an article that was no reprint, without searching.
    pub fn restore(&mut self, profile: &Profile, published: Option<Time>, placement: Placement) {
        self.frequencies.add(profile);
        self.record(profile, &self.frequencies.weigh(profile), published, placement);
    }

    /// Writes the tracker to a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.stories)?)
    }

    /// Reads a tracker that places further articles exactly as the saved one would have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut tracker = Self::new();
        for (profile, published, placement) in FORMAT.load::<Vec<(Profile, _, _)>>(path)? {
            tracker.restore(&profile, published, placement);
        }
        Ok(tracker)
    }

    fn record(&mut self, profile: &Profile, terms: &[Weighted], published: Option<Time>, at: Placement) {
        let article =
            Cluster::new(terms.iter().map(|t| (t.term, t.weight / t.rarity)).collect(), profile, published);
        let mut leading: SparseVector = terms.iter().map(|t| (t.term, t.weight)).collect();
        leading.keep_largest(FILED_TERMS);
        let probe = probe(terms, profile, published);
        self.events.join(at.event, &article, &probe, &leading);
        self.topics.join(at.topic, &article, &probe, &leading);
        self.topic_of_event.insert(at.event, at.topic);
        self.stories.push((profile.clone(), published, at));
    }
}

/// Clusters hold weights without rarity and a probe has it twice, so both sides get today's rarity.
fn probe(terms: &[Weighted], profile: &Profile, published: Option<Time>) -> Cluster {
    Cluster::new(terms.iter().map(|t| (t.term, t.weight * t.rarity)).collect(), profile, published)
}

/// All the events, or all the topics.
#[derive(Debug, Clone, Default)]
struct Layer {
    clusters: Vec<(u64, Cluster)>,
    slots: HashMap<u64, u32>,
    highest_id: u64,
    index: Index,
}

impl Layer {
    /// The id of the most alike cluster, or an unused id if none is alike enough.
    fn nearest(&mut self, probe: &Cluster, leading: &SparseVector, scope: Scope, least: f32) -> u64 {
        let compare = |slot: u32| {
            let (id, cluster) = &self.clusters[slot as usize];
            (probe.likeness(cluster, scope), *id)
        };
        let best = self
            .index
            .candidates(leading)
            .map(compare)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.filter(|best| best.0 >= least).map_or(self.highest_id.saturating_add(1), |best| best.1)
    }

    fn join(&mut self, id: u64, article: &Cluster, probe: &Cluster, leading: &SparseVector) {
        let slot = *self.slots.entry(id).or_insert_with(|| {
            self.clusters.push((id, Cluster::default()));
            self.clusters.len() as u32 - 1
        });
        self.highest_id = self.highest_id.max(id);
        let cluster = &mut self.clusters[slot as usize].1;
        cluster.absorb(article, cluster.dot(probe));
        self.index.refresh(slot, leading);
    }
}
