//! Which stored texts hold each key.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::holders::Key;

/// A stored text's number.
pub(super) type Slot = u32;

/// Most keys have one holder, and take nine bytes of `single`. Keys are cut to 32 bits for that: a chance
/// collision adds one stray vote to a pair, which needs many.
#[derive(Debug, Clone, Default)]
pub(super) struct Postings {
    single: HashMap<u32, Slot>,
    several: HashMap<u32, Vec<Slot>>,
}

impl Postings {
    pub(super) fn get(&self, key: Key) -> &[Slot] {
        let key = key as u32;
        let single = self.single.get(&key).map(std::slice::from_ref);
        single.or_else(|| self.several.get(&key).map(Vec::as_slice)).unwrap_or_default()
    }

    /// Adds a holder behind those that `is_earlier` accepts.
    pub(super) fn insert(&mut self, key: Key, slot: Slot, is_earlier: impl Fn(&Slot) -> bool) {
        let holders = match (self.several.entry(key as u32), self.single.entry(key as u32)) {
            (Entry::Occupied(several), _) => several.into_mut(),
            (Entry::Vacant(several), Entry::Occupied(single)) => several.insert(vec![single.remove()]),
            (Entry::Vacant(_), Entry::Vacant(single)) => {
                single.insert(slot);
                return;
            }
        };
        holders.insert(holders.partition_point(is_earlier), slot);
    }

    pub(super) fn remove(&mut self, key: Key, slot: Slot) {
        if self.single.get(&(key as u32)) == Some(&slot) {
            self.single.remove(&(key as u32));
        } else if let Entry::Occupied(mut holders) = self.several.entry(key as u32) {
            holders.get_mut().retain(|&holder| holder != slot);
            if holders.get().is_empty() {
                holders.remove();
            }
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(Slot) -> bool) {
        self.single.retain(|_, slot| keep(*slot));
        self.several.retain(|_, holders| {
            holders.retain(|&slot| keep(slot));
            !holders.is_empty()
        });
    }
}
