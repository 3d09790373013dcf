//! Placing each new article among the recent ones.

use foldhash::HashMap;
use webmine_core::Time;
use webmine_dedup::{Dedup, GroupId, Index};
use webmine_opinion::{Placement, Tracker};

use crate::Record;
use crate::store::{Fault, Placed, Store};

/// The reprint index and event tracker over a window of the store, from which they are rebuilt. Their own
/// ids last only as long as they do, so the store names everything by the article that founded it.
pub(super) struct Memory {
    /// The start of the window.
    pub since: i64,
    index: Index,
    /// A stored article of each group of the index.
    samples: HashMap<GroupId, String>,
    tracker: Tracker,
    events: HashMap<u64, i64>,
    topics: HashMap<u64, i64>,
}

impl Memory {
    pub fn recall(store: &Store, since: i64, dedup: Dedup) -> Result<Self, Fault> {
        let (samples, events, topics) = Default::default();
        let mut memory =
            Self { since, index: Index::new(dedup), samples, tracker: Tracker::new(), events, topics };
        let mut stories = foldhash::HashSet::default();
        store.since(since, true, |stored| {
            let (Record { article, profile, .. }, Placed { story, event, topic }) =
                (stored.record, stored.placed);
            let group = memory.index.add(&article, stored.arrived).group;
            if stories.insert(story) {
                memory.tracker.restore(
                    &profile,
                    article.published,
                    Placement { event: event as u64, topic: topic as u64 },
                );
                memory.events.insert(event as u64, event);
                memory.topics.insert(topic as u64, topic);
            }
            memory.samples.entry(group).or_insert(article.id);
        })?;
        Ok(memory)
    }

    /// Places the article that will be stored as `number`. A reprint goes where its story is, and stories
    /// that it shows to be one are merged in the store.
    pub fn place(&mut self, store: &Store, record: &Record, number: i64, now: Time) -> Result<Placed, Fault> {
        let Record { article, profile, .. } = record;
        let added = self.index.add(article, now);
        let placed = |group| self.samples.get(group).map_or(Ok(None), |id| store.placed(id));
        if let Some(original) = placed(&added.group)? {
            for younger in &added.merged {
                placed(younger)?.map_or(Ok(()), |younger| store.merge(younger.story, original))?;
            }
            return Ok(original);
        }
        self.samples.insert(added.group, article.id.clone());
        let Placement { event, topic } = self.tracker.add(profile, article.published, None);
        let (event, topic) =
            (*self.events.entry(event).or_insert(number), *self.topics.entry(topic).or_insert(number));
        Ok(Placed { story: number, event, topic })
    }
}
