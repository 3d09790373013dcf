//! Grouping one article at a time.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_core::Time;
use webmine_learn::file::Format;
use webmine_learn::sparse::SparseVector;

use super::batch::{self, Story};
use super::cluster::{Cluster, EVENT, Frequencies, Scope, TOPIC};
use super::index::{FILED_TERMS, Index};
use super::layer::Layer;
use crate::bilingual::translate;
use crate::profile::Language;
use crate::{Error, Profile};

const FORMAT: Format = Format::new("topic tracker", 2);
/// A new story is compared with this many earlier ones,
const NEIGHBOURS: usize = 16;
/// then with the events and topics of the nearest, this many of each,
const COMPARED: usize = 3;
/// and each of those is judged by this many of its stories.
const SAMPLE: usize = 8;
/// Stories of the other language that the next revision looks at.
const FOREIGN_NEIGHBOURS: usize = 4;
/// A revision regroups no more than the latest this many stories of an event, and about as many of a topic.
const REVISED_STORIES: usize = 300;

/// The event and topic that a [`Tracker`] gave an article. Each kind is numbered from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Placement {
    /// The happening.
    pub event: u64,
    /// The series of related events.
    pub topic: u64,
}

/// A story that [`Tracker::revise`] has placed anew. Its reprints go with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Which story, counting from 0 all that were added or restored, without reprints.
    pub story: usize,
    /// Where it was.
    pub from: Placement,
    /// Where it is now.
    pub to: Placement,
}

/// Places articles in events and topics as they arrive.
///
/// [`add`](Self::add) places an article at once. [`revise`](Self::revise), after each batch of them, merges and splits
/// what they touched and joins Chinese with English; nothing else changes a placement.
///
/// To carry on later, either [`save`](Self::save) it, or keep each story's profile, time and placement
/// yourself and hand them to [`restore`](Self::restore) in the same order.
#[derive(Debug, Clone, Default)]
pub struct Tracker {
    stories: Vec<Tracked>,
    frequencies: Frequencies,
    index: Index,
    foreign: ForeignIndex,
    events: Layer,
    topics: Layer,
    /// The stories added since the last revision, and their neighbours.
    unsettled: BTreeSet<u32>,
}

#[derive(Debug, Clone)]
struct Tracked {
    profile: Profile,
    published: Option<Time>,
}

#[derive(Serialize, Deserialize)]
struct SavedStory {
    profile: Profile,
    published: Option<Time>,
    placement: Placement,
}

/// The payload of a saved tracker. Version 1 has only the stories.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    stories: Vec<SavedStory>,
    unsettled: BTreeSet<u32>,
    highest_event: u64,
    highest_topic: u64,
}

impl Tracker {
    /// A tracker that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Places an article.
    ///
    /// For a reprint, pass where its `original` is placed: it goes there, and teaches the tracker nothing.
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
        let neighbours = self.neighbours(profile);
        let story = Story { profile, published };
        let placement = match self.nearest(story, &neighbours, Scope::Event) {
            Some(nearest) => self.placed(nearest),
            None => {
                let topic =
                    self.nearest(story, &neighbours, Scope::Topic).map(|nearest| self.topics.id_of(nearest));
                Placement {
                    event: self.events.new_id(),
                    topic: topic.unwrap_or_else(|| self.topics.new_id()),
                }
            }
        };
        self.unsettled.extend(neighbours);
        self.unsettled.extend(self.foreign.neighbours(profile, &self.stories));
        self.unsettled.insert(self.stories.len() as u32);
        self.record(profile.clone(), published, placement);
        placement
    }

    /// Replays an earlier [`add`](Self::add) of an article that was no reprint, without searching.
    pub fn restore(&mut self, profile: &Profile, published: Option<Time>, placement: Placement) {
        self.frequencies.add(profile);
        self.record(profile.clone(), published, placement);
    }

    /// Regroups the topics that the articles added since the last call came near, as [`group`](crate::group) would, and
    /// returns the stories that moved, in order.
    ///
    /// Events that merge take the id of the oldest. Of an event that splits, the part with its first story keeps the id,
    /// and the others get ids that were never used. The same holds for topics.
    pub fn revise(&mut self) -> Vec<Move> {
        let mut scope = self.unsettled_stories();
        scope.sort_by_key(|&story| self.stories[story as usize].published.map_or(i64::MAX, Time::timestamp));
        let story = |&story: &u32| {
            let Tracked { profile, published } = &self.stories[story as usize];
            Story { profile, published: *published }
        };
        let roots = batch::roots(&scope.iter().map(story).collect::<Vec<_>>(), &self.frequencies);

        let events = self.events.reconcile(&scope, &roots.events);
        let mut topics = self.topics.reconcile(&scope, &roots.topics);
        // The older stories of a large event were not regrouped, and must stay in its topic.
        let topic_of_event: HashMap<_, _> =
            scope.iter().map(|story| (events[story], topics[story])).collect();
        topics.extend(events.iter().map(|(&story, event)| (story, topic_of_event[event])));

        let mut moves = Vec::new();
        for (&story, &topic) in &topics {
            let from = self.placed(story);
            let to = Placement { event: events.get(&story).copied().unwrap_or(from.event), topic };
            if to != from {
                moves.push(Move { story: story as usize, from, to });
            }
        }
        self.events.reassign(moves.iter().map(|moved| (moved.story as u32, moved.to.event)));
        self.topics.reassign(moves.iter().map(|moved| (moved.story as u32, moved.to.topic)));
        moves
    }

    /// Where a story is now. Stories are counted as in [`Move::story`].
    pub fn placement(&self, story: usize) -> Option<Placement> {
        (story < self.stories.len()).then(|| self.placed(story as u32))
    }

    /// Writes the tracker to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let story = |(story, tracked): (u32, &Tracked)| SavedStory {
            profile: tracked.profile.clone(),
            published: tracked.published,
            placement: self.placed(story),
        };
        let saved = Saved {
            stories: (0..).zip(&self.stories).map(story).collect(),
            unsettled: self.unsettled.clone(),
            highest_event: self.events.highest_id,
            highest_topic: self.topics.highest_id,
        };
        Ok(FORMAT.save(path, &saved)?)
    }

    /// Reads a tracker that places further articles exactly as the saved one would have.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another kind or from a newer release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let saved =
            FORMAT.load_or(path, |older| Ok(Saved { stories: older.decode()?, ..Saved::default() }))?;
        let mut tracker = Self { unsettled: saved.unsettled, ..Self::default() };
        tracker.unsettled.retain(|&story| (story as usize) < saved.stories.len());
        (tracker.events.highest_id, tracker.topics.highest_id) = (saved.highest_event, saved.highest_topic);
        for SavedStory { profile, published, placement } in saved.stories {
            tracker.frequencies.add(&profile);
            tracker.record(profile, published, placement);
        }
        Ok(tracker)
    }

    fn placed(&self, story: u32) -> Placement {
        Placement { event: self.events.id_of(story), topic: self.topics.id_of(story) }
    }

    fn record(&mut self, profile: Profile, published: Option<Time>, placement: Placement) {
        let mut leading = self.frequencies.weigh(&profile, Scope::Topic);
        leading.keep_largest(FILED_TERMS);
        self.index.insert(self.stories.len() as u32, &leading);
        self.foreign.note(&profile);
        self.events.push(placement.event);
        self.topics.push(placement.topic);
        self.stories.push(Tracked { profile, published });
    }

    /// The earlier stories that are alike enough to be of one topic with it, the most alike first.
    fn neighbours(&mut self, profile: &Profile) -> Vec<u32> {
        struct Neighbour {
            story: u32,
            cosine: f32,
        }
        let terms = self.frequencies.weigh(profile, Scope::Topic);
        let mut found = Vec::new();
        for story in self.index.candidates(&terms, NEIGHBOURS) {
            let cosine =
                terms.dot(&self.frequencies.weigh(&self.stories[story as usize].profile, Scope::Topic));
            if cosine >= TOPIC {
                found.push(Neighbour { story, cosine });
            }
        }
        found.sort_unstable_by(|a, b| b.cosine.total_cmp(&a.cosine).then(a.story.cmp(&b.story)));
        found.into_iter().map(|neighbour| neighbour.story).collect()
    }

    /// A story of the most alike event or topic, if any is alike enough.
    fn nearest(&self, story: Story<'_>, neighbours: &[u32], scope: Scope) -> Option<u32> {
        let (layer, least) = match scope {
            Scope::Event => (&self.events, EVENT),
            Scope::Topic => (&self.topics, TOPIC),
        };
        let probe = Cluster::new(story.profile, story.published, &self.frequencies, scope);
        let mut compared = Vec::new();
        let mut best = None;
        for &story in neighbours {
            let id = layer.id_of(story);
            if compared.len() < COMPARED && !compared.contains(&id) {
                compared.push(id);
                let likeness = probe.likeness(&self.sample(layer.members(id), scope), scope);
                if likeness >= least && best.is_none_or(|(most, _)| likeness > most) {
                    best = Some((likeness, story));
                }
            }
        }
        best.map(|(_, story)| story)
    }

    /// The cluster of an even sample of stories, with the latest among them.
    fn sample(&self, members: &[u32], scope: Scope) -> Cluster {
        let mut cluster = Cluster::default();
        for &story in members.iter().rev().step_by(members.len().div_ceil(SAMPLE).max(1)) {
            let Tracked { profile, published } = &self.stories[story as usize];
            cluster.absorb(&Cluster::new(profile, *published, &self.frequencies, scope));
        }
        cluster
    }

    /// The events of the unsettled stories, and the latest other events of their topics.
    fn unsettled_stories(&mut self) -> Vec<u32> {
        let mut scope = std::mem::take(&mut self.unsettled);
        let topics: BTreeSet<_> = scope.iter().map(|&story| self.topics.id_of(story)).collect();
        let latest = |members: &[u32]| members[members.len().saturating_sub(REVISED_STORIES)..].to_vec();
        scope.extend(topics.into_iter().flat_map(|topic| latest(self.topics.members(topic))));
        let events: BTreeSet<_> = scope.iter().map(|&story| self.events.id_of(story)).collect();
        scope.extend(events.into_iter().flat_map(|event| latest(self.events.members(event))));
        scope.into_iter().collect()
    }
}

/// Finds stories of the other language by their translated terms. It files none until it has met both languages.
#[derive(Debug, Clone, Default)]
struct ForeignIndex {
    /// This and the next are by [`Language`].
    indexes: [Index; 2],
    met: [bool; 2],
    filed: usize,
}

impl ForeignIndex {
    fn note(&mut self, profile: &Profile) {
        if let Some(language) = profile.language() {
            self.met[language as usize] = true;
        }
    }

    fn neighbours(&mut self, profile: &Profile, stories: &[Tracked]) -> Vec<u32> {
        let other = match profile.language() {
            Some(Language::Chinese) => Language::Latin,
            Some(Language::Latin) => Language::Chinese,
            None => return Vec::new(),
        };
        if !self.met[other as usize] {
            return Vec::new();
        }
        for (story, Tracked { profile, .. }) in stories.iter().enumerate().skip(self.filed) {
            if let Some(language) = profile.language() {
                self.indexes[language as usize].insert(story as u32, &leading_translations(profile));
            }
        }
        self.filed = stories.len();
        self.indexes[other as usize].candidates(&leading_translations(profile), FOREIGN_NEIGHBOURS).collect()
    }
}

fn leading_translations(profile: &Profile) -> SparseVector {
    let mut terms = translate(&profile.vector());
    terms.keep_largest(2 * FILED_TERMS);
    terms.normalize();
    terms
}
