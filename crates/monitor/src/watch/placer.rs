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

use super::raising::{Context, DAY};
use crate::store::{Fault, Placed, Stored, Texts};

/// How many of the latest articles are always in memory.
const RECENT: usize = 2000;
/// With this many it starts afresh.
const MAX_LOADED: usize = 20_000;
/// An article is filed under this many of its reprint keys, and of its weightiest terms.
const FILED_KEYS: usize = 48;
const FILED_TERMS: usize = 12;
/// A newcomer is sought by this many.
const SOUGHT_KEYS: usize = 400;
const SOUGHT_TERMS: usize = 20;
/// How many of a key's latest holders are asked for.
const HOLDERS: usize = 32;
/// How many articles are loaded as a newcomer's possible originals,
const ORIGINALS: usize = 16;
/// and how many events, each by this many of its latest articles.
const EVENTS: usize = 6;
const EVENT_ARTICLES: usize = 12;

/// Its own ids last only as long as it does, so the store names everything by the article that founded it.
pub(super) struct Memory {
    /// The start of the window when it was made.
    since: i64,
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
    events: Names,
    topics: Names,
}

/// The store's and the tracker's numbers for the same events, or topics.
#[derive(Default)]
struct Names {
    in_tracker: HashMap<i64, u64>,
    in_store: HashMap<u64, i64>,
    highest: u64,
}

impl Names {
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

impl Memory {
    /// Places the `unplaced` articles, the earliest first so that it founds the event, and learns what the
    /// `corrected` ones say now. Those stay where they are.
    pub fn place_all(
        memory: &mut Option<Self>,
        context: Context<'_>,
        unplaced: &[i64],
        corrected: &[i64],
    ) -> Result<(), Fault> {
        let store = context.store;
        let read = |numbers: &[i64]| {
            let distinct: BTreeSet<_> = numbers.iter().copied().collect();
            distinct
                .into_iter()
                .filter_map(|number| store.article(number).transpose())
                .collect::<Result<Vec<_>, _>>()
        };
        // If this fails, what the memory has learned in the transaction is dropped too.
        let mut own = match memory
            .take()
            .filter(|own| context.since() - own.since < DAY && own.loaded.len() < MAX_LOADED)
        {
            Some(own) => own,
            None => Self::recall(context, unplaced)?,
        };
        own.loaded.extend(unplaced);
        let dedup = context.pipeline.config().reprints;
        for stored in read(corrected)? {
            store.file(stored.number, &filed_keys(&dedup, &stored))?;
            own.restore(stored);
        }
        let mut newcomers = read(unplaced)?;
        newcomers.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        // Writing to the store's index between two searches of it would make both slow.
        for stored in newcomers.iter().filter(|_| !own.is_complete).collect::<Vec<_>>() {
            own.recall_neighbours(context, &dedup, stored)?;
        }
        let settled = own.story_numbers.len();
        for stored in &newcomers {
            let placed = own.place(context, stored)?;
            store.place(stored.number, placed)?;
        }
        own.revise(context, settled)?;
        newcomers.sort_by_key(|stored| stored.number);
        file(context, &newcomers)?;
        *memory = Some(own);
        Ok(())
    }

    /// Files the articles that version 1 stored, and those that a longer window has brought back.
    pub fn file_earlier_articles(context: Context<'_>) -> Result<(), Fault> {
        const CHUNK: usize = 1000;
        let store = context.store;
        let filed_since = store.value("filed since")?.unwrap_or(i64::MAX);
        if filed_since <= context.since() {
            return Ok(());
        }
        store.atomically(|| {
            for numbers in store.arrived(context.since()..filed_since)?.chunks(CHUNK) {
                let articles = numbers.iter().filter_map(|&number| store.article(number).transpose());
                file(context, &articles.collect::<Result<Vec<_>, _>>()?)?;
            }
            store.set_value("filed since", &context.since())
        })
    }

    fn recall(context: Context<'_>, unplaced: &[i64]) -> Result<Self, Fault> {
        let (store, since, count) = (context.store, context.since(), RECENT + unplaced.len());
        let (samples, stories, events, topics) = Default::default();
        let mut memory = Self {
            since,
            loaded: unplaced.iter().copied().collect(),
            is_complete: !store.has_more_than(count, since)?,
            index: Index::new(context.pipeline.config().reprints),
            tracker: Tracker::new(),
            samples,
            stories,
            story_numbers: Vec::new(),
            events,
            topics,
        };
        for stored in store.recent(since, count, Texts::With)? {
            if !memory.loaded.contains(&stored.number) {
                memory.restore(stored);
            }
        }
        Ok(memory)
    }

    /// Loads the articles that a newcomer may be a reprint of, and the events that it may belong to.
    fn recall_neighbours(
        &mut self,
        context: Context<'_>,
        dedup: &Dedup,
        newcomer: &Stored,
    ) -> Result<(), Fault> {
        let store = context.store;
        let best = |keys: Vec<String>, count| {
            let mut scores: HashMap<i64, f32> = HashMap::default();
            for key in keys {
                let holders = store.filed_under(&key, HOLDERS)?;
                let rarity = (holders.len() as f32).sqrt().recip();
                holders.into_iter().for_each(|holder| *scores.entry(holder).or_default() += rarity);
            }
            let mut ranked: Vec<_> = scores.into_iter().collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            Ok::<Vec<_>, Fault>(ranked.into_iter().take(count).map(|(number, _)| number).collect())
        };
        let mut numbers = best(reprint_keys(dedup, &newcomer.record.article, SOUGHT_KEYS), ORIGINALS)?;
        for number in best(term_keys(&newcomer.record.profile, SOUGHT_TERMS), EVENTS)? {
            numbers.push(number);
            numbers.extend(store.fellows(number, EVENT_ARTICLES)?);
        }
        numbers.sort_unstable();
        for number in numbers {
            if !self.loaded.contains(&number)
                && let Some(stored) =
                    store.article(number)?.filter(|stored| stored.arrived.timestamp() >= self.since)
            {
                self.restore(stored);
            }
        }
        Ok(())
    }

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

    /// Merges and splits the events and topics that the newcomers touched. They follow the first `settled` stories.
    fn revise(&mut self, context: Context<'_>, settled: usize) -> Result<(), Fault> {
        let moves = self.tracker.revise();
        if moves.is_empty() {
            return Ok(());
        }
        let remaining: HashSet<_> =
            (0..).map_while(|story| self.tracker.placement(story)).map(|placement| placement.event).collect();
        let mut whole_events = BTreeMap::new();
        for Move { story, from, to, .. } in moves {
            let number = self.story_numbers[story];
            let (event, topic) =
                (self.events.in_store(to.event, number), self.topics.in_store(to.topic, number));
            let placed = Placed { story: number, event, topic };
            if story < settled {
                context.store.merge(number, placed)?;
            } else {
                context.store.move_untold(placed)?;
            }
            if from.event == to.event || !remaining.contains(&from.event) {
                whole_events.insert(self.events.in_store(from.event, number), placed);
            }
        }
        // Those of their articles that are not in memory go too.
        whole_events.into_iter().try_for_each(|(old, to)| context.store.move_event(old, to.event, to.topic))
    }

    /// A reprint goes where its story is, and stories that it shows to be one are merged in the store.
    fn place(&mut self, context: Context<'_>, stored: &Stored) -> Result<Placed, Fault> {
        let (store, number) = (context.store, stored.number);
        let added = self.index.replace(&stored.record.article, stored.arrived);
        let placed = |group| self.samples.get(group).map_or(Ok(None), |&sample| store.placed(sample));
        if let Some(original) = placed(&added.group)? {
            for younger in &added.merged {
                placed(younger)?.map_or(Ok(()), |younger| store.merge(younger.story, original))?;
            }
            return Ok(original);
        }
        self.samples.insert(added.group, number);
        self.stories.insert(number);
        self.story_numbers.push(number);
        let Placement { event, topic } =
            self.tracker.add(&stored.record.profile, stored.record.article.published, None);
        Ok(Placed {
            story: number,
            event: self.events.in_store(event, number),
            topic: self.topics.in_store(topic, number),
        })
    }
}

fn file(context: Context<'_>, articles: &[Stored]) -> Result<(), Fault> {
    let dedup = context.pipeline.config().reprints;
    let keys: Vec<_> = articles.par_iter().map(|stored| filed_keys(&dedup, stored)).collect();
    articles.iter().zip(keys).try_for_each(|(stored, keys)| context.store.file(stored.number, &keys))
}

fn filed_keys(dedup: &Dedup, stored: &Stored) -> Vec<String> {
    [reprint_keys(dedup, &stored.record.article, FILED_KEYS), term_keys(&stored.record.profile, FILED_TERMS)]
        .concat()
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
