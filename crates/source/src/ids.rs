//! Ids that never repeat.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

/// Makes ids distinct: a repeat gets `#2`, `#3` and so on. It keeps a hash of each id, not the id.
#[derive(Debug, Default, Clone)]
pub struct Ids {
    uses: HashMap<[u8; 16], u32>,
}

impl Ids {
    /// `id` itself the first time, and `id#N` with the first free `N` after that.
    pub fn claim(&mut self, id: String) -> String {
        let mut count = self.count(&id);
        if count == 1 {
            return id;
        }
        loop {
            let numbered = format!("{id}#{count}");
            if self.count(&numbered) == 1 {
                return numbered;
            }
            count = self.count(&id);
        }
    }

    fn count(&mut self, id: &str) -> u32 {
        let uses = self.uses.entry(xxh3_128(id.as_bytes()).to_le_bytes()).or_default();
        *uses += 1;
        *uses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_id_never_meets_one_that_was_given() {
        let mut ids = Ids::default();
        let claimed = ["a", "a#2", "a", "a", "a#3"].map(|id| ids.claim(id.into()));
        assert_eq!(claimed, ["a", "a#2", "a#3", "a#4", "a#3#2"]);
    }
}
