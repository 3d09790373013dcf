//! A user's own words.

use foldhash::HashMap;
use jieba_rs::Jieba;

use crate::segmented::Entry;
use crate::{Pos, fold_str, is_han, with_single_spaces};

#[derive(Debug, Clone, Default)]
pub(crate) struct Dictionary {
    /// Words of ideographs alone, which jieba weighs against its own, with any frequency.
    han: Vec<(String, Option<usize>)>,
    /// Every word; and, with no part of speech, every beginning of one.
    prefixes: HashMap<String, Option<Pos>>,
}

impl Dictionary {
    /// Adds a line in jieba's form: a word, then perhaps a frequency, then perhaps a tag.
    pub fn add_line(&mut self, line: &str) {
        let fields: Vec<&str> = line.split_whitespace().collect();
        // A word with one capital belongs to the name: `华为 Mate`.
        let is_tag = |field: &str| {
            let in_lower_case = field.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
            in_lower_case || field.len() <= 4 && field.bytes().all(|b| b.is_ascii_uppercase())
        };
        let count = |field: &str| fold_str(field).parse::<u32>().ok().map(|n| n as usize);
        // After a Latin word, a lone number or short word is more likely a part of the name: `iPhone 15`, `Elon Musk`.
        let apart = |word: &str| word.ends_with(is_han) || line.contains('\t');
        let (word, frequency, tag) = match fields[..] {
            [ref word @ .., n, tag]
                if !word.is_empty()
                    && count(n).is_some()
                    && tag.is_ascii()
                    && (apart(word[word.len() - 1])
                        || is_tag(tag)
                            && Pos::from_tag(tag) != Pos::Unknown
                            && (tag.len() < 3 || tag == "eng")) =>
            {
                (word, count(n), Some(tag))
            }
            [.., last, n] if apart(last) && count(n).is_some() => {
                (&fields[..fields.len() - 1], count(n), None)
            }
            [.., last, tag] if apart(last) && is_tag(tag) => (&fields[..fields.len() - 1], None, Some(tag)),
            _ => (&fields[..], None, None),
        };
        let pos = match tag.map(fold_str).as_deref() {
            Some("org") => Pos::Organization,
            Some("loc") => Pos::Place,
            Some("per") => Pos::Person,
            Some(tag) if tag.len() < 3 || matches!(tag, "eng" | "nrt" | "nrfg") => Pos::from_tag(tag),
            // A label of the user's own, such as `brand`.
            _ => Pos::Name,
        };
        self.add(&word.join(" "), frequency, pos);
    }

    /// Adds a word. A frequency of 0 takes a word out of jieba's dictionary.
    pub fn add(&mut self, word: &str, frequency: Option<usize>, pos: Pos) {
        let word = with_single_spaces(&fold_str(word));
        if word.chars().all(is_han) {
            self.han.push((word.clone(), frequency));
        }
        if frequency != Some(0) {
            for (at, _) in word.char_indices().skip(1) {
                self.prefixes.entry(word[..at].to_owned()).or_default();
            }
            self.prefixes.insert(word, Some(pos));
        }
    }

    /// jieba's dictionary with these words in it.
    pub fn jieba(&self) -> Jieba {
        let mut jieba = Jieba::new();
        for (word, frequency) in &self.han {
            jieba.add_word(word, *frequency, Some("nz"));
        }
        jieba
    }

    /// Makes one token of each longest run of `entries[first..]` that spells a word, and gives it the word's class.
    pub fn join(&self, folded: &str, entries: &mut Vec<Entry>, first: usize) {
        if self.prefixes.is_empty() {
            return;
        }
        let (mut read, mut written) = (first, first);
        while read < entries.len() {
            let mut entry = entries[read].clone();
            let start = read;
            for (at, next) in entries.iter().enumerate().skip(start) {
                let Some(&found) = self.prefixes.get(&folded[entry.term.start..next.term.end]) else { break };
                if let Some(pos) = found {
                    (entry.range.end, entry.term.end, entry.pos, entry.stop) =
                        (next.range.end, next.term.end, pos, false);
                    read = at;
                }
            }
            entries[written] = entry;
            (read, written) = (read + 1, written + 1);
        }
        entries.truncate(written);
    }
}
