//! Times in a page's scripts, on pages that a script fills in.

use std::sync::LazyLock;

use memchr::memmem;

use super::search::{DateSource, Search};
use super::weights::source;
use crate::layout::{head, tail};

/// A key and its value are within so many bytes.
const REACH: usize = 80;
/// A part of each key that may name the time of publication, without the letter whose case varies.
static CLUES: LazyLock<[memmem::Finder; 4]> =
    LazyLock::new(|| ["ub", "reate", "ct =", "ct="].map(memmem::Finder::new));

/// What the time under a key counts for, if it is that of publication or creation.
fn weight_of(key: &str) -> Option<f32> {
    let has = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
    if has(&["publish", "pubtime", "pubdate", "pub_time", "pub_date", "pub_ts"]) {
        Some(source::SCRIPT_PUBLISHED)
    } else {
        (key == "ct" || has(&["create_time", "createtime", "created"])).then_some(source::SCRIPT_CREATED)
    }
}

impl Search<'_> {
    /// The times beside a body that was found in the page's data.
    pub fn facts(&mut self) {
        for &(key, value) in &self.scene.facts {
            let has = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
            if has(&["modif", "update"]) {
                self.field(value, DateSource::Modified, source::MODIFIED);
            } else if has(&["time", "date", "publish", "create"])
                && !has(&["expire", "now", "server", "current", "end"])
            {
                self.field(
                    value,
                    DateSource::Script,
                    source::FACT + weight_of(key).unwrap_or(0.0) / source::FACT,
                );
            }
        }
    }

    /// Looks for `publishTime: "…"`, `create_time = 1749691800` and the like.
    pub fn scripts(&mut self) {
        let is_key = |c: char| c.is_ascii_alphabetic() || c == '_';
        for finder in &*CLUES {
            for script in &self.scene.declared.scripts {
                for at in finder.find_iter(script.as_bytes()) {
                    // Most are words such as `submit` and `createElement`.
                    if (script[at..].starts_with("ub") && !script[..at].ends_with(['p', 'P']))
                        || script[at..].starts_with("reateE")
                    {
                        continue;
                    }
                    let before = tail(&script[..at], REACH);
                    let pair =
                        head(&script[at - (before.len() - before.trim_end_matches(is_key).len())..], REACH);
                    let (key, value) = pair.split_at(pair.find(|c| !is_key(c)).unwrap_or(pair.len()));
                    let Some(weight) = weight_of(&key.to_ascii_lowercase()) else { continue };
                    let value = value.trim_start_matches(['"', '\'', ':', '=', ' ', '\\']);
                    // The value may be the argument of a call.
                    let value = value
                        .trim_start_matches(is_key)
                        .strip_prefix('(')
                        .map_or(value, |value| value.trim_start_matches(['"', '\'']));
                    let count = self.found.len();
                    self.field(
                        value
                            .split(['"', '\'', ',', ';', '}', '\\', ')', '*', '\n'])
                            .next()
                            .unwrap_or_default(),
                        DateSource::Script,
                        weight,
                    );
                    if self.found.len() > count {
                        return;
                    }
                }
            }
        }
    }
}
