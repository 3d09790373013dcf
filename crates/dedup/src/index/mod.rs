//! Reprint groups for articles that arrive one at a time.

mod postings;
mod stored;
mod texts;

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_core::time::Offset;
use webmine_core::{Article, Time};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::postings::Slot;
use self::texts::Texts;
use crate::Dedup;
use crate::sketch::Sketch;

/// Names a group of an [`Index`] for good, whichever article turns out to be its first. Ids count up from 0
/// and are never used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(pub u64);

impl fmt::Display for GroupId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What became of an added article.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Added {
    /// The id that the index knows it by: its own, unless a different article has that.
    pub id: String,
    /// Its group.
    pub group: GroupId,
    /// Whether the article founded that group.
    pub new_group: bool,
    /// Younger groups that the article showed to be the same. Their ids are now aliases of `group`.
    pub merged: Vec<GroupId>,
}

#[derive(Debug, Clone)]
struct Group {
    /// The id and time of the first article, which still names the group once it has expired.
    first: Article,
    aliases: Vec<GroupId>,
    slots: Vec<Slot>,
}

/// The articles that have one stored text.
#[derive(Debug, Clone)]
struct Copies {
    /// Their group, or an alias of it.
    group: GroupId,
    /// Each one's id, and the time that its age counts from.
    articles: Vec<(String, i64)>,
}

/// An incremental index of articles in reprint groups.
///
/// It judges a pair as [`Dedup::group`] does, but by the boilerplate known when the second article arrives,
/// and it never splits a group again. It holds each distinct title and text, and under 3 KB beside a text of
/// 800 Han characters.
///
/// ```
/// use webmine_core::{Article, Time};
/// use webmine_dedup::Index;
///
/// let text = "The harbour reopened this morning after three days of fog kept every ferry at its berth.";
/// let dated = |id, time: &str| Article { published: time.parse().ok(), ..Article::new(id, text) };
/// let mut index = Index::default();
/// let group = index.add(&dated("copy", "2025-03-08"), Time::now()).group;
/// assert_eq!(index.add(&dated("original", "2025-03-07"), Time::now()).group, group);
/// assert_eq!(index.first(group), Some("original"));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Index {
    texts: Texts,
    copies: HashMap<Slot, Copies>,
    by_id: HashMap<String, Slot>,
    groups: BTreeMap<GroupId, Group>,
    aliases: HashMap<GroupId, GroupId>,
    next_group: u64,
}

impl Index {
    /// An empty index with these settings.
    pub fn new(dedup: Dedup) -> Self {
        Self { texts: Texts::new(dedup), ..Self::default() }
    }

    /// Adds an article that arrived at `now`. Its age counts from its publication, or from `now` if it is
    /// undated or dated later.
    ///
    /// Adding it again changes nothing. A different article under a known id, even an empty one, is added
    /// beside the first as `id#HASH`; to correct an article, [`replace`](Self::replace) it.
    pub fn add(&mut self, article: &Article, now: Time) -> Added {
        let sketch = self.texts.dedup.sketch(article);
        let mut id = article.id.clone();
        while let Some(&slot) = self.by_id.get(&id) {
            if self.texts.holds(slot, article, sketch.as_ref()) {
                return Added { id, group: self.group_at(slot), new_group: false, merged: Vec::new() };
            }
            let hash = xxh3_64_with_seed(article.text.as_bytes(), xxh3_64(article.title.as_bytes()));
            id = format!("{id}#{hash:016x}");
        }
        let mut merged = self.matches(article, sketch.as_ref());
        let new_group = merged.is_empty();
        let group = if new_group { GroupId(self.next_group) } else { merged.remove(0) };
        self.next_group += u64::from(new_group);

        let first = Article { id: id.clone(), published: article.published, ..Article::default() };
        self.absorb(group, Group { first, aliases: Vec::new(), slots: Vec::new() });
        for &id in &merged {
            if let Some(mut other) = self.groups.remove(&id) {
                other.aliases.push(id);
                self.absorb(group, other);
            }
        }
        let slot = sketch.as_ref().and_then(|sketch| self.texts.identical(sketch)).unwrap_or_else(|| {
            let Article { title, published, text, .. } = article;
            let kept = Article { title: title.clone(), published: *published, ..Article::new("", text) };
            self.store(group, kept, sketch.as_ref())
        });
        self.enrol(slot, id.clone(), article.published.map_or(now, |time| time.min(now)).timestamp());
        Added { id, group, new_group, merged }
    }

    /// Adds an article in place of the one with its id, if there is one.
    pub fn replace(&mut self, article: &Article, now: Time) -> Added {
        self.remove(&article.id);
        self.add(article, now)
    }

    /// Forgets an article, and returns whether it was known. Its group goes with its last article.
    pub fn remove(&mut self, id: &str) -> bool {
        let Some(slot) = self.by_id.remove(id) else { return false };
        let group_id = self.group_at(slot);
        let (Some(copies), Some(group)) = (self.copies.get_mut(&slot), self.groups.get_mut(&group_id)) else {
            return true;
        };
        copies.articles.retain(|(other, _)| other != id);
        if copies.articles.is_empty() {
            self.copies.remove(&slot);
            self.texts.remove_one(slot);
            group.slots.retain(|&other| other != slot);
        }
        if group.slots.is_empty() {
            for alias in &group.aliases {
                self.aliases.remove(alias);
            }
            self.groups.remove(&group_id);
        } else if group.first.id == id {
            let members = group.slots.iter().flat_map(|slot| &self.copies[slot].articles);
            if let Some((id, since)) = members.min_by_key(|(id, since)| (since, id)) {
                group.first.id.clone_from(id);
                group.first.published = Time::from_timestamp(*since, Offset::UTC);
            }
        }
        true
    }

    /// The groups that an article would join, oldest first, without adding it.
    pub fn query(&self, article: &Article) -> Vec<GroupId> {
        self.matches(article, self.texts.dedup.sketch(article).as_ref())
    }

    /// Forgets the articles from before a time, and the groups that have no other. Returns how many articles.
    pub fn expire(&mut self, before: Time) -> usize {
        let (count, before) = (self.len(), before.timestamp());
        let emptied = self.copies.extract_if(|_, copies| {
            for (id, _) in copies.articles.extract_if(.., |(_, since)| *since < before) {
                self.by_id.remove(&id);
            }
            copies.articles.is_empty()
        });
        self.texts.remove(emptied.map(|(slot, _)| slot).collect());
        self.groups.retain(|_, group| {
            group.slots.retain(|slot| self.copies.contains_key(slot));
            !group.slots.is_empty()
        });
        self.aliases.retain(|_, group| self.groups.contains_key(group));
        count - self.len()
    }

    /// The group of the article with this id.
    pub fn group_of(&self, id: &str) -> Option<GroupId> {
        self.by_id.get(id).map(|&slot| self.group_at(slot))
    }

    /// The present id of a group that may have been merged; `None` once it has expired.
    pub fn resolve(&self, group: GroupId) -> Option<GroupId> {
        self.aliases.get(&group).copied().or(self.groups.contains_key(&group).then_some(group))
    }

    /// The id of a group's first article, even if that one has expired: the earliest, undated last, then by id.
    pub fn first(&self, group: GroupId) -> Option<&str> {
        self.group(group).map(|group| group.first.id.as_str())
    }

    /// The former ids of a group.
    pub fn aliases(&self, group: GroupId) -> &[GroupId] {
        self.group(group).map_or(&[], |group| &group.aliases)
    }

    /// The ids of a group's articles.
    pub fn members(&self, group: GroupId) -> impl Iterator<Item = &str> {
        let slots = self.group(group).into_iter().flat_map(|group| &group.slots);
        slots.flat_map(|slot| &self.copies[slot].articles).map(|(id, _)| id.as_str())
    }

    /// Every group, oldest first.
    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
        self.groups.keys().copied()
    }

    /// The number of articles.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Whether there is no article.
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    fn group(&self, group: GroupId) -> Option<&Group> {
        self.groups.get(&self.resolve(group)?)
    }

    fn group_at(&self, slot: Slot) -> GroupId {
        let group = self.copies[&slot].group;
        self.aliases.get(&group).copied().unwrap_or(group)
    }

    fn matches(&self, article: &Article, sketch: Option<&Sketch>) -> Vec<GroupId> {
        let Some(sketch) = sketch else { return Vec::new() };
        match self.texts.identical(sketch) {
            Some(slot) => vec![self.group_at(slot)],
            None => self.texts.matches(article, sketch, |slot| self.group_at(slot)),
        }
    }

    /// Makes `other` part of the group with this id, or that group if there is none yet.
    fn absorb(&mut self, id: GroupId, other: Group) {
        self.aliases.extend(other.aliases.iter().map(|&alias| (alias, id)));
        let Some(group) = self.groups.get_mut(&id) else {
            self.groups.insert(id, other);
            return;
        };
        if other.first.order() < group.first.order() {
            group.first = other.first;
        }
        group.aliases.extend(other.aliases);
        group.slots.extend(other.slots);
    }

    fn store(&mut self, group: GroupId, article: Article, sketch: Option<&Sketch>) -> Slot {
        let slot = self.texts.insert(article, sketch);
        self.copies.insert(slot, Copies { group, articles: Vec::with_capacity(1) });
        self.groups.entry(group).and_modify(|group| group.slots.push(slot));
        slot
    }

    fn enrol(&mut self, slot: Slot, id: String, since: i64) {
        self.by_id.insert(id.clone(), slot);
        self.copies.entry(slot).and_modify(|copies| copies.articles.push((id, since)));
    }
}
