//! The one method of grouping: for a whole collection, and for the part of a tracker's that has changed.

use webmine_core::Time;
use webmine_learn::sparse::SparseVector;

use super::bridge::{self, Side};
use super::cluster::{Cluster, EVENT, Frequencies, Scope, TOPIC};
use super::linkage::Forest;
use crate::bilingual::translate;
use crate::profile::Language;
use crate::{Gist, Profile};

/// An event's gist is made from its first this many stories.
const GIST_STORIES: usize = 16;
/// As for a story's own terms, the IDF of translated ones is raised to a power.
const TRANSLATED_IDF_POWER: f32 = 0.7;

/// An article that is no reprint.
#[derive(Debug, Clone, Copy)]
pub(super) struct Story<'a> {
    pub profile: &'a Profile,
    pub published: Option<Time>,
}

/// For each story, the index of the first story of its event and of its topic.
pub(super) struct Roots {
    pub events: Vec<u32>,
    pub topics: Vec<u32>,
}

/// Groups stories that are in order of time.
pub(super) fn roots(stories: &[Story<'_>], frequencies: &Frequencies) -> Roots {
    let new_forest = |scope| {
        Forest::new(
            stories
                .iter()
                .map(|story| Cluster::new(story.profile, story.published, frequencies, scope))
                .collect(),
        )
    };
    let mut forest = new_forest(Scope::Event);
    // Neighbours are sought again as clusters grow: those of a big event's articles all lie inside it.
    for least in [1.5 * EVENT, EVENT] {
        forest.link(Scope::Event, least);
    }
    let has = |language| stories.iter().any(|story| story.profile.language() == Some(language));
    if has(Language::Chinese) && has(Language::Latin) {
        join_languages(&mut forest, stories, frequencies);
    }
    let events = forest.all_roots();
    drop(forest);

    // Topics weigh words in another way, so the events are summed anew.
    let mut forest = new_forest(Scope::Topic);
    for (slot, &event) in (0..).zip(&events).filter(|(slot, event)| slot != *event) {
        forest.merge(event, slot);
    }
    for least in [2.0 * TOPIC, TOPIC, TOPIC] {
        forest.link(Scope::Topic, least);
    }
    Roots { events, topics: forest.all_roots() }
}

fn join_languages(forest: &mut Forest, stories: &[Story<'_>], frequencies: &Frequencies) {
    let roots = forest.all_roots();
    let mut order: Vec<usize> = (0..stories.len()).collect();
    order.sort_by_key(|&at| roots[at]);
    let events: Vec<_> = order.chunk_by(|&a, &b| roots[a] == roots[b]).collect();
    let english_terms = |members: &&[usize]| {
        let mut terms = SparseVector::new();
        for &at in members.iter().take(GIST_STORIES) {
            terms.add_scaled(&frequencies.weigh(stories[at].profile, Scope::Event), 1.0);
        }
        translate(&terms)
    };
    let terms: Vec<_> = events.iter().map(english_terms).collect();
    // Many Chinese words, each of them rare, may mean one English word that is common.
    let mut translated = Frequencies::default();
    for of_event in &terms {
        translated.add_terms(of_event.iter().map(|(term, _)| term));
    }
    let side = |(members, terms): (&[usize], SparseVector)| {
        let slot = roots[members[0]];
        let cluster = forest.cluster(slot);
        let gist = Gist::from_translated(translated.discount(terms, TRANSLATED_IDF_POWER));
        Some(Side { slot, chinese: cluster.language()? == Language::Chinese, gist, cluster })
    };
    let sides: Vec<_> = events.into_iter().zip(terms).filter_map(side).collect();
    for (a, b) in bridge::pairs(&sides) {
        forest.merge(a, b);
    }
}
