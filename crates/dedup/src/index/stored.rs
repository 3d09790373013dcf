//! An index as a file. It holds texts and groups but no hashes, so a later release may hash otherwise.

use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use webmine_core::{Article, Time};
use webmine_learn::file::{self, Format};

use super::{Group, GroupId, Index};
use crate::{Dedup, Error, Method};

const FORMAT: Format = Format::new("reprint index", 1);

/// `S` is `&str` for writing and `String` for reading.
#[derive(Serialize, Deserialize)]
struct Stored<S> {
    method: Method,
    min_shorter: f32,
    min_longer: f32,
    max_days: Option<u32>,
    next_group: u64,
    groups: Vec<StoredGroup<S>>,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup<S> {
    id: GroupId,
    aliases: Vec<GroupId>,
    first: (S, Option<Time>),
    texts: Vec<StoredText<S>>,
}

#[derive(Serialize, Deserialize)]
struct StoredText<S> {
    title: S,
    published: Option<Time>,
    text: S,
    articles: Vec<(S, i64)>,
}

impl Stored<String> {
    /// Whether each group and each article has an id of its own, and new groups will too.
    fn has_sound_ids(&self) -> bool {
        let (mut groups, mut articles) = (HashSet::default(), HashSet::default());
        let mut names = self.groups.iter().flat_map(|group| group.aliases.iter().chain([&group.id]));
        let mut members = self.groups.iter().flat_map(|group| &group.texts).flat_map(|text| &text.articles);
        self.next_group < u64::MAX / 2
            && names.all(|id| id.0 < self.next_group && groups.insert(id))
            && members.all(|(id, _)| articles.insert(id))
    }
}

impl Index {
    /// Writes the index, with its settings, all at once or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.stored())?)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, holds something else or is of a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::restore(FORMAT.load(&path)?).map_err(|error| error.at(path.as_ref()))?)
    }

    /// The bytes that [`save`](Self::save) would write, for keeping in a database.
    ///
    /// # Errors
    /// If the index cannot be serialised.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.encode(&self.stored())?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// If they are damaged, hold something else or are of a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::restore(FORMAT.decode(bytes)?)?)
    }

    fn stored(&self) -> Stored<&str> {
        let text = |slot: &_| {
            let Article { title, published, text, .. } = self.texts.article(*slot);
            let articles =
                self.copies[slot].articles.iter().map(|(id, since)| (id.as_str(), *since)).collect();
            StoredText { title: title.as_str(), published: *published, text, articles }
        };
        let groups = self.groups.iter().map(|(&id, group)| StoredGroup {
            id,
            aliases: group.aliases.clone(),
            first: (group.first.id.as_str(), group.first.published),
            texts: group.slots.iter().map(text).collect(),
        });
        let Dedup { method, min_shorter, min_longer, max_days } = self.texts.dedup;
        Stored {
            method,
            min_shorter,
            min_longer,
            max_days,
            next_group: self.next_group,
            groups: groups.collect(),
        }
    }

    fn restore(stored: Stored<String>) -> Result<Self, file::Error> {
        if !stored.has_sound_ids() {
            return Err(file::Error::Damaged("its ids repeat or are out of range".into()));
        }
        let Stored { method, min_shorter, min_longer, max_days, next_group, groups } = stored;
        let dedup = Dedup { method, min_shorter, min_longer, max_days };
        let mut index = Self { next_group, ..Self::new(dedup) };
        for StoredGroup { id: group, aliases, first: (id, published), texts } in groups {
            index.absorb(
                group,
                Group { first: Article { id, published, ..Article::default() }, aliases, slots: Vec::new() },
            );
            for StoredText { title, published, text, articles } in texts {
                let article = Article { title, published, text, ..Article::default() };
                let sketch = dedup.sketch(&article);
                let slot = index.store(group, article, sketch.as_ref());
                articles.into_iter().for_each(|(id, since)| index.enrol(slot, id, since));
            }
        }
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_that_disagree_are_refused() {
        let mut index = Index::default();
        for id in ["a", "b"] {
            index.add(&Article::new(id, ""), "2025-03-07".parse().unwrap());
        }
        let faults: [fn(&mut Stored<&str>); 5] = [
            |stored| stored.next_group = 1,
            |stored| stored.next_group = u64::MAX,
            |stored| stored.groups[1].id = GroupId(0),
            |stored| stored.groups[1].aliases.push(GroupId(0)),
            |stored| stored.groups[1].texts[0].articles[0].0 = "a",
        ];
        assert_eq!(Index::from_bytes(&index.to_bytes().unwrap()).unwrap().len(), 2);
        for fault in faults {
            let mut stored = index.stored();
            fault(&mut stored);
            let error = Index::from_bytes(&FORMAT.encode(&stored).unwrap()).unwrap_err();
            assert!(matches!(error, Error::File(file::Error::Damaged(_))));
        }
    }
}
