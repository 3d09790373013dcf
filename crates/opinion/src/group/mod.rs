//! Sorting articles into events and topics.

mod batch;
mod bridge;
mod cluster;
mod index;
mod layer;
mod linkage;
mod subject;
mod tracker;

use foldhash::HashMap;
use serde::Serialize;
use webmine_core::Time;

use self::batch::Story;
use self::cluster::Frequencies;
pub use self::tracker::{Move, Placement, Tracker};
use crate::Profile;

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
    let story = |&at: &usize| Story { profile: items[at].profile, published: items[at].published };
    let roots = batch::roots(&originals.iter().map(story).collect::<Vec<_>>(), &frequencies);
    let firsts = |roots: &[u32]| slots.iter().map(|&slot| originals[roots[slot as usize] as usize]).collect();
    Grouping { events: firsts(&roots.events), topics: firsts(&roots.topics) }
}
