//! A tracker's events, or its topics: which story has which id, and how ids outlive a regrouping.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

/// A partition of the stories into groups with ids.
#[derive(Debug, Clone, Default)]
pub(super) struct Layer {
    /// By story.
    ids: Vec<u64>,
    /// Ascending, and never empty.
    members: HashMap<u64, Vec<u32>>,
    pub highest_id: u64,
}

impl Layer {
    pub fn id_of(&self, story: u32) -> u64 {
        self.ids[story as usize]
    }

    pub fn members(&self, id: u64) -> &[u32] {
        self.members.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn new_id(&mut self) -> u64 {
        self.highest_id = self.highest_id.saturating_add(1);
        self.highest_id
    }

    /// Puts the next story in a group.
    pub fn push(&mut self, id: u64) {
        self.members.entry(id).or_default().push(self.ids.len() as u32);
        self.ids.push(id);
        self.highest_id = self.highest_id.max(id);
    }

    /// The id that each story of the groups in `scope` should have, now that `scope` is parted by `roots`.
    ///
    /// Each old group has an heir among the parts: the one with its first story or, if that was not regrouped, with most
    /// of it. A part takes the id of the oldest group that it is heir to, and the stories of those groups outside `scope`.
    pub fn reconcile(&mut self, scope: &[u32], roots: &[u32]) -> BTreeMap<u32, u64> {
        let part_of: HashMap<u32, u32> = scope.iter().copied().zip(roots.iter().copied()).collect();
        let by_age: BTreeMap<u32, u64> =
            scope.iter().map(|&story| self.id_of(story)).map(|id| (self.members(id)[0], id)).collect();
        let (mut id_of_part, mut ids) = (HashMap::default(), BTreeMap::new());
        for (first, old) in by_age {
            let members = self.members(old);
            let heir = part_of
                .get(&first)
                .copied()
                .unwrap_or_else(|| commonest(members.iter().filter_map(|story| part_of.get(story))));
            let id = *id_of_part.entry(heir).or_insert(old);
            ids.extend(members.iter().map(|&story| (story, id)));
        }
        for (&story, &part) in scope.iter().zip(roots) {
            ids.insert(story, *id_of_part.entry(part).or_insert_with(|| self.new_id()));
        }
        ids
    }

    /// Moves stories to other groups.
    pub fn reassign(&mut self, moves: impl Iterator<Item = (u32, u64)>) {
        let mut changed = Vec::new();
        for (story, id) in moves {
            let old = std::mem::replace(&mut self.ids[story as usize], id);
            if old != id {
                self.members.entry(id).or_default().push(story);
                changed.extend([old, id]);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for id in changed {
            let mut members = self.members.remove(&id).unwrap_or_default();
            members.retain(|&story| self.id_of(story) == id);
            members.sort_unstable();
            if !members.is_empty() {
                self.members.insert(id, members);
            }
        }
    }
}

/// The lowest of the values that occur most often.
fn commonest<'a>(values: impl Iterator<Item = &'a u32>) -> u32 {
    let mut counts = BTreeMap::<u32, usize>::new();
    for &value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map_or(0, |(value, _)| value)
}
