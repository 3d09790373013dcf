//! Giving each entry of a feed an id of its own.

use foldhash::{HashMap, HashMapExt, HashSet};
use webmine_core::Time;

use super::Entry;

/// Keeps the guids that are unique. Other entries go by their link, or else by a digest, so that an id depends on
/// its entry's position only as a last resort, and holds from poll to poll.
pub(super) fn settle(entries: &mut [Entry]) {
    for entry in &mut *entries {
        entry.has_guid = true;
    }
    for fallback in [link, link_and_digest] {
        let unusable = missing_or_repeated(entries);
        if unusable.is_empty() {
            return;
        }
        for index in unusable {
            entries[index].id = fallback(&entries[index]);
            entries[index].has_guid = false;
        }
    }
    let mut taken = HashSet::default();
    for (number, entry) in (1..).zip(entries) {
        while !taken.insert(entry.id.clone()) {
            entry.id = format!("{}#{number}", entry.id);
        }
    }
}

/// The positions of the entries whose id is empty or not theirs alone.
fn missing_or_repeated(entries: &[Entry]) -> Vec<usize> {
    let mut uses: HashMap<&str, usize> = HashMap::with_capacity(entries.len());
    for entry in entries {
        *uses.entry(&entry.id).or_default() += 1;
    }
    let is_unusable = |entry: &Entry| entry.id.is_empty() || uses[entry.id.as_str()] > 1;
    (0..entries.len()).filter(|&index| is_unusable(&entries[index])).collect()
}

fn link(entry: &Entry) -> String {
    entry.url.clone().unwrap_or_default()
}

fn link_and_digest(entry: &Entry) -> String {
    let text = if entry.title.is_empty() { &entry.summary_html } else { &entry.title };
    let facts = format!("{text} {}", entry.published.map_or(0, Time::timestamp));
    format!("{}#{:016x}", link(entry), xxhash_rust::xxh3::xxh3_64(facts.as_bytes()))
}
