//! Placing each new article among the stored ones, at a cost that does not grow with the window.
//!
//! A reprint index and an event tracker are filled with the latest articles, and then with the few older ones
//! that share rare keys with each newcomer.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use webmine_core::Article;
use webmine_dedup::{Dedup, GroupId, Index};
use webmine_opinion::{Move, Placement, Profile, Tracker};

use super::context::Context;
use crate::span::DAY;
use crate::store::{ARTICLES_AT_ONCE, Placed, Store, StoreError, Stored, Texts};

/// How many of the latest articles are always loaded.
const RECENT: usize = 2000;
/// With this many loaded, the placer is built afresh.
const MAX_LOADED: usize = 20_000;
/// The store indexes an article under this many of its reprint keys, and of its weightiest terms.
const INDEXED_KEYS: usize = 48;
const INDEXED_TERMS: usize = 12;
/// A newcomer's neighbours are looked up by this many.
const QUERY_KEYS: usize = 400;
const QUERY_TERMS: usize = 20;
/// How many of the latest articles under each key are read.
const POSTINGS_PER_KEY: usize = 32;
/// How many articles are loaded as a newcomer's possible originals.
const ORIGINALS: usize = 16;
/// How many events are loaded as those that it may belong to, and how many of the latest articles of each.
const EVENTS: usize = 6;
const EVENT_ARTICLES: usize = 12;

/// Gives articles their story, event and topic. The ids of its index and its tracker last only as long as it does,
/// so the store names everything by the number of the article that founded it.
pub(super) struct Placer {
    /// The start of the window when it was made.
    window_start: i64,
    /// The articles that are in it, or are about to be.
    loaded: HashSet<i64>,
    /// It holds the whole window.
    is_complete: bool,
    index: Index,
    /// A stored article of each group of the index.
    samples: HashMap<GroupId, i64>,
    tracker: Tracker,
    /// The tracker's stories, as a set and in its order.
    stories: HashSet<i64>,
    story_numbers: Vec<i64>,
    events: IdMap,
    topics: IdMap,
}

/// The store's and the tracker's numbers for the same events, or topics.
#[derive(Default)]
struct IdMap {
    in_tracker: HashMap<i64, u64>,
    in_store: HashMap<u64, i64>,
    highest: u64,
}

impl IdMap {
    fn in_tracker(&mut self, stored: i64) -> u64 {
        let id = self.in_tracker.get(&stored).copied().unwrap_or(self.highest + 1);
        self.in_store(id, stored);
        id
    }

    /// The store's number for one of the tracker's, which is that of the `founder` if it is new.
    fn in_store(&mut self, id: u64, founder: i64) -> i64 {
        self.highest = self.highest.max(id);
        let stored = *self.in_store.entry(id).or_insert(founder);
        self.in_tracker.insert(stored, id);
        stored
    }
}

impl Placer {
    /// Places the `unplaced` articles, and learns what the `corrected` ones say now; those stay where they are.
    /// `kept` carries the placer from one transaction to the next.
    pub fn place_all(
        kept: &mut Option<Self>,
        context: Context<'_>,
        unplaced: &[i64],
        corrected: &[i64],
    ) -> Result<(), StoreError> {
        // It is taken out, so that if the transaction fails, what it has learned is dropped too.
        let mut placer = match kept.take() {
            Some(placer) if !placer.is_stale(context) => placer,
            _ => Self::load(context, unplaced)?,
        };
        placer.loaded.extend(unplaced);
        for stored in read_distinct(context.store, corrected)? {
            context.store.index_keys(stored.number, &indexed_keys(&context.config().reprints, &stored))?;
            placer.restore(stored);
        }
        placer.place_newcomers(context, read_distinct(context.store, unplaced)?)?;
        *kept = Some(placer);
        Ok(())
    }

    fn is_stale(&self, context: Context<'_>) -> bool {
        context.window_start() - self.window_start >= DAY || self.loaded.len() >= MAX_LOADED
    }

    fn place_newcomers(
        &mut self,
        context: Context<'_>,
        mut newcomers: Vec<Stored>,
    ) -> Result<(), StoreError> {
        // The earliest goes first, so that it founds the event.
        newcomers.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        // All searches of the store's index come before all writes to it, since mixing them makes both slow.
        if !self.is_complete {
            for stored in &newcomers {
                self.load_neighbours(context, stored)?;
            }
        }
        let old_stories = self.story_numbers.len();
        for stored in &newcomers {
            let placed = self.place(context.store, stored)?;
            context.store.place(stored.number, placed)?;
        }
        self.revise(context.store, old_stories)?;
        newcomers.sort_by_key(|stored| stored.number);
        index_in_store(context, &newcomers)
    }

    /// Indexes the articles that version 1 stored, and those that a longer window has brought back.
    pub fn index_earlier_articles(context: Context<'_>) -> Result<(), StoreError> {
        const INDEXED_SINCE: &str = "filed since";
        let (store, window_start) = (context.store, context.window_start());
        let indexed_since = store.value(INDEXED_SINCE)?.unwrap_or(i64::MAX);
        if indexed_since <= window_start {
            return Ok(());
        }
        store.atomically(|| {
            for numbers in store.arrived(window_start..indexed_since)?.chunks(ARTICLES_AT_ONCE) {
                index_in_store(context, &store.articles(numbers.iter().copied())?)?;
            }
            store.set_value(INDEXED_SINCE, &window_start)
        })
    }

    /// A placer that knows the latest articles, other than the `unplaced`.
    fn load(context: Context<'_>, unplaced: &[i64]) -> Result<Self, StoreError> {
        let (store, window_start) = (context.store, context.window_start());
        let count = RECENT + unplaced.len();
        let mut placer = Self {
            window_start,
            loaded: unplaced.iter().copied().collect(),
            is_complete: !store.has_more_than(count, window_start)?,
            index: Index::new(context.config().reprints),
            samples: HashMap::default(),
            tracker: Tracker::new(),
            stories: HashSet::default(),
            story_numbers: Vec::new(),
            events: IdMap::default(),
            topics: IdMap::default(),
        };
        for stored in store.recent(window_start, count, Texts::With)? {
            if !placer.loaded.contains(&stored.number) {
                placer.restore(stored);
            }
        }
        Ok(placer)
    }

    /// Loads the articles that a newcomer may be a reprint of, and the events that it may belong to.
    fn load_neighbours(&mut self, context: Context<'_>, newcomer: &Stored) -> Result<(), StoreError> {
        let (store, record) = (context.store, &newcomer.record);
        let keys = reprint_keys(&context.config().reprints, &record.article, QUERY_KEYS);
        let mut numbers = best_matches(store, &keys, ORIGINALS)?;
        for number in best_matches(store, &term_keys(&record.profile, QUERY_TERMS), EVENTS)? {
            numbers.push(number);
            numbers.extend(store.in_same_event(number, EVENT_ARTICLES)?);
        }
        numbers.sort_unstable();
        for number in numbers {
            if !self.loaded.contains(&number)
                && let Some(stored) = store.article(number)?
                && stored.arrived.timestamp() >= self.window_start
            {
                self.restore(stored);
            }
        }
        Ok(())
    }

    /// Takes in an article that has its place already.
    fn restore(&mut self, stored: Stored) {
        let Placed { story, event, topic } = stored.placed;
        self.loaded.insert(stored.number);
        let group = self.index.replace(&stored.record.article, stored.arrived).group;
        self.samples.entry(group).or_insert(stored.number);
        if self.stories.insert(story) {
            self.story_numbers.push(story);
            let placement =
                Placement { event: self.events.in_tracker(event), topic: self.topics.in_tracker(topic) };
            self.tracker.restore(&stored.record.profile, stored.record.article.published, placement);
        }
    }

    /// Merges and splits the events and topics that the newcomers touched. The tracker's first `old_stories` were
    /// there before them.
    fn revise(&mut self, store: &Store, old_stories: usize) -> Result<(), StoreError> {
        let moves = self.tracker.revise();
        if moves.is_empty() {
            return Ok(());
        }
        let placements = (0..).map_while(|story| self.tracker.placement(story));
        let remaining_events: HashSet<_> = placements.map(|placement| placement.event).collect();
        let mut moved_whole = BTreeMap::new();
        for Move { story, from, to, .. } in moves {
            let number = self.story_numbers[story];
            let placed = self.in_store(number, to);
            if story < old_stories {
                store.merge(number, placed)?;
            } else {
                store.move_untold(placed)?;
            }
            if from.event == to.event || !remaining_events.contains(&from.event) {
                moved_whole.insert(self.events.in_store(from.event, number), placed);
            }
        }
        // Those of their articles that are not loaded go too.
        for (old_event, to) in moved_whole {
            store.move_event(old_event, to.event, to.topic)?;
        }
        Ok(())
    }

    /// A reprint goes where its story is, and stories that it shows to be one are merged in the store.
    fn place(&mut self, store: &Store, stored: &Stored) -> Result<Placed, StoreError> {
        let added = self.index.replace(&stored.record.article, stored.arrived);
        if let Some(original) = self.place_of_group(store, added.group)? {
            for &group in &added.merged {
                if let Some(younger) = self.place_of_group(store, group)? {
                    store.merge(younger.story, original)?;
                }
            }
            return Ok(original);
        }
        self.samples.insert(added.group, stored.number);
        self.stories.insert(stored.number);
        self.story_numbers.push(stored.number);
        let placement = self.tracker.add(&stored.record.profile, stored.record.article.published, None);
        Ok(self.in_store(stored.number, placement))
    }

    fn place_of_group(&self, store: &Store, group: GroupId) -> Result<Option<Placed>, StoreError> {
        match self.samples.get(&group) {
            Some(&sample) => store.placed(sample),
            None => Ok(None),
        }
    }

    /// A story's place in the tracker, in the store's numbers.
    fn in_store(&mut self, story: i64, Placement { event, topic }: Placement) -> Placed {
        Placed { story, event: self.events.in_store(event, story), topic: self.topics.in_store(topic, story) }
    }
}

fn read_distinct(store: &Store, numbers: &[i64]) -> Result<Vec<Stored>, StoreError> {
    store.articles(numbers.iter().copied().collect::<BTreeSet<_>>())
}

/// The `count` stored articles that share most keys, a rare key counting for more. Of equals, the latest.
fn best_matches(store: &Store, keys: &[String], count: usize) -> Result<Vec<i64>, StoreError> {
    let mut scores: HashMap<i64, f32> = HashMap::default();
    for key in keys {
        let postings = store.postings(key, POSTINGS_PER_KEY)?;
        let document_frequency = postings.len() as f32;
        for number in postings {
            *scores.entry(number).or_default() += 1.0 / document_frequency.sqrt();
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by(|(a, a_score), (b, b_score)| b_score.total_cmp(a_score).then(b.cmp(a)));
    Ok(ranked.into_iter().take(count).map(|(number, _)| number).collect())
}

fn index_in_store(context: Context<'_>, articles: &[Stored]) -> Result<(), StoreError> {
    let dedup = context.config().reprints;
    let keys: Vec<_> = articles.par_iter().map(|stored| indexed_keys(&dedup, stored)).collect();
    for (stored, keys) in articles.iter().zip(keys) {
        context.store.index_keys(stored.number, &keys)?;
    }
    Ok(())
}

fn indexed_keys(dedup: &Dedup, stored: &Stored) -> Vec<String> {
    let mut keys = reprint_keys(dedup, &stored.record.article, INDEXED_KEYS);
    keys.extend(term_keys(&stored.record.profile, INDEXED_TERMS));
    keys
}

/// The digest of the whole text, and its lowest keys, which are a sample that a cut copy shares.
fn reprint_keys(dedup: &Dedup, article: &Article, count: usize) -> Vec<String> {
    let Some(sketch) = dedup.sketch(article) else { return Vec::new() };
    let keys = sketch.keys.into_iter().take(count).chain([sketch.holder.digest()]);
    keys.map(|key| format!("k{:x}", key as u32)).collect()
}

fn term_keys(profile: &Profile, count: usize) -> Vec<String> {
    profile.search_terms(count).into_iter().map(|term| format!("t{term:x}")).collect()
}
