//! The distinct texts of an index, and the search among them.

use foldhash::HashMap;
use webmine_core::Article;

use super::postings::{Postings, Slot};
use crate::compare::Verifier;
use crate::holders::{Holder, Key, NEIGHBOURS, weight};
use crate::sketch::Sketch;
use crate::{Dedup, Subject};

#[derive(Debug, Clone)]
struct Text {
    /// Only the title, the time and the text.
    article: Article,
    holder: Option<Holder>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Texts {
    pub(super) dedup: Dedup,
    slots: Vec<Option<Text>>,
    free: Vec<Slot>,
    by_digest: HashMap<u64, Slot>,
    postings: Postings,
}

impl Texts {
    pub(super) fn new(dedup: Dedup) -> Self {
        Self { dedup, ..Self::default() }
    }

    pub(super) fn article(&self, slot: Slot) -> &Article {
        &self.slots[slot as usize].as_ref().expect("slots in use are filled").article
    }

    pub(super) fn identical(&self, sketch: &Sketch) -> Option<Slot> {
        self.by_digest.get(&sketch.holder.digest()).copied()
    }

    /// Whether a slot's text is this article's.
    pub(super) fn holds(&self, slot: Slot, article: &Article, sketch: Option<&Sketch>) -> bool {
        let stored = self.article(slot);
        (&stored.title, &stored.text) == (&article.title, &article.text)
            || sketch.is_some_and(|sketch| self.identical(sketch) == Some(slot))
    }

    pub(super) fn insert(&mut self, article: Article, sketch: Option<&Sketch>) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as Slot - 1
        });
        self.slots[slot as usize] = Some(Text { article, holder: sketch.map(|sketch| sketch.holder) });
        if let Some(sketch) = sketch {
            self.by_digest.insert(sketch.holder.digest(), slot);
            for &key in &sketch.keys {
                self.postings.insert(key, slot, |&other| *holder(&self.slots, other) < sketch.holder);
            }
        }
        slot
    }

    pub(super) fn remove(&mut self, slots: Vec<Slot>) {
        if slots.is_empty() {
            return;
        }
        slots.iter().for_each(|&slot| self.slots[slot as usize] = None);
        self.free.extend(slots);
        let keep = |slot: Slot| self.slots[slot as usize].is_some();
        self.by_digest.retain(|_, slot| keep(*slot));
        self.postings.retain(keep);
    }

    /// As [`remove`](Self::remove), in time that follows the text and not the index.
    pub(super) fn remove_one(&mut self, slot: Slot) {
        if let Some(sketch) = self.dedup.sketch(self.article(slot)) {
            self.by_digest.remove(&sketch.holder.digest());
            for &key in &sketch.keys {
                self.postings.remove(key, slot);
            }
        }
        self.slots[slot as usize] = None;
        self.free.push(slot);
    }

    /// The groups in which a stored text is a reprint of the article, ascending.
    pub(super) fn matches<G: Ord>(
        &self,
        article: &Article,
        sketch: &Sketch,
        group: impl Fn(Slot) -> G,
    ) -> Vec<G> {
        let mut votes = HashMap::<Slot, u32>::default();
        let mut own_boilerplate = Vec::new();
        for &key in &sketch.keys {
            let boilerplate = self.is_boilerplate(key, Some(&sketch.holder));
            own_boilerplate.extend(boilerplate.then_some(key));
            let holders = self.postings.get(key);
            let at = self.place(holders, &sketch.holder);
            for &slot in &holders[at.saturating_sub(NEIGHBOURS)..holders.len().min(at + NEIGHBOURS)] {
                if holder(&self.slots, slot).votes_with(&sketch.holder, holders.len() + 1, boilerplate) {
                    *votes.entry(slot).or_default() += 1;
                }
            }
        }
        let own_weight = weight(sketch.keys.len(), own_boilerplate.len());
        let subject = Subject { article, boilerplate: &own_boilerplate };

        let mut groups = Vec::new();
        for (slot, votes) in votes {
            // The other's weight is dear to find. The best that it could be for the pair rules out most.
            if !self.dedup.is_candidate(votes, own_weight, 0) || groups.contains(&group(slot)) {
                continue;
            }
            let article = self.article(slot);
            let mut keys = self.dedup.sketch(article).map_or(Vec::new(), |sketch| sketch.keys);
            let count = keys.len();
            keys.retain(|&key| {
                self.is_boilerplate(key, sketch.keys.binary_search(&key).ok().map(|_| &sketch.holder))
            });
            if self.dedup.is_candidate(votes, own_weight, weight(count, keys.len()))
                && Verifier::new(self.dedup)
                    .verify(subject, Subject { article, boilerplate: &keys })
                    .is_reprint()
            {
                groups.push(group(slot));
            }
        }
        groups.sort_unstable();
        groups
    }

    /// Judges a key as a batch would, with a newcomer in its place among the stored holders.
    fn is_boilerplate(&self, key: Key, newcomer: Option<&Holder>) -> bool {
        let holders = self.postings.get(key);
        let place = newcomer.map_or(holders.len(), |newcomer| self.place(holders, newcomer));
        self.dedup.is_boilerplate(holders.len() + usize::from(newcomer.is_some()), |at| match newcomer {
            Some(newcomer) if at == place => newcomer,
            _ => holder(&self.slots, holders[at - usize::from(at > place)]),
        })
    }

    fn place(&self, holders: &[Slot], newcomer: &Holder) -> usize {
        holders.partition_point(|&slot| holder(&self.slots, slot) < newcomer)
    }
}

fn holder(slots: &[Option<Text>], slot: Slot) -> &Holder {
    slots[slot as usize]
        .as_ref()
        .and_then(|text| text.holder.as_ref())
        .expect("only sketched texts hold keys")
}
