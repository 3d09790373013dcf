//! Sorting articles into events and topics.

mod cluster;
mod index;
mod linkage;
mod subject;
mod tracker;

use foldhash::HashMap;
use serde::Serialize;
use webmine_core::Time;

use self::cluster::{Cluster, Frequencies, Scope};
use self::linkage::Forest;
pub use self::tracker::{Placement, Tracker};
use crate::Profile;

/// The least mean cosine within an event, and within a topic. docs/topics.md says what they were fitted on.
const EVENT: f32 = 0.19;
const TOPIC: f32 = 0.06;

/// An article, as [`group`] sees it.
#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    /// What it is about.
    pub profile: &'a Profile,
    /// When it was published.
    pub published: Option<Time>,
    /// Any number that an article shares with its reprints and with no other, such as the original's index.
    pub group: usize,
}

/// Each article's event and topic, named by the index of their earliest article (undated last, then by index).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Grouping {
    /// The happening that each article reports.
    pub events: Vec<usize>,
    /// The running story of each article. An event lies wholly within one topic.
    pub topics: Vec<usize>,
}

/// Sorts a whole collection into events and topics.
///
/// A story counts once however often it was reprinted, and its reprints go where it goes. Items of one time
/// are taken as they are given: sort them by `Article::order` for a result that no input order changes.
pub fn group(items: &[Item<'_>]) -> Grouping {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|&at| items[at].published.map_or(i64::MAX, Time::timestamp));

    let (mut originals, mut slots) = (Vec::new(), vec![0; items.len()]);
    let mut frequencies = Frequencies::default();
    let mut slot_of_group = HashMap::default();
    for at in order {
        slots[at] = *slot_of_group.entry(items[at].group).or_insert_with(|| {
            frequencies.add(items[at].profile);
            originals.push(at);
            originals.len() as u32 - 1
        });
    }
    let cluster = |&at: &usize| {
        let terms = frequencies.weigh(items[at].profile);
        let shared = terms.iter().filter(|term| term.holders > 1).map(|term| (term.term, term.weight));
        Cluster::new(shared.collect(), items[at].profile, items[at].published)
    };
    let mut forest = Forest::new(originals.iter().map(cluster).collect());
    drop((frequencies, slot_of_group));

    // Neighbours are sought again as clusters grow: those of a big event's articles all lie inside it.
    let mut level = |scope, steps: &[f32]| {
        steps.iter().for_each(|&least| forest.link(scope, least));
        slots.iter().map(|&slot| originals[forest.root(slot) as usize]).collect()
    };
    let events = level(Scope::Event, &[1.5 * EVENT, EVENT]);
    let topics = level(Scope::Topic, &[2.0 * TOPIC, TOPIC, TOPIC]);
    Grouping { events, topics }
}
