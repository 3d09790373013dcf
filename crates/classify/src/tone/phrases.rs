//! Phrases with roles, and how they are found in a text.

use std::ops::Range;

use foldhash::HashMap;
use webmine_text::Kind;

use crate::text::{Unit, chain, for_each_unit};

/// Stands for the name of the subject that is asked about. It is a noncharacter, so texts do not hold it.
pub(super) const OWN: char = '\u{fdd0}';
/// Stands for the name of another subject.
pub(super) const OTHER: char = '\u{fdd1}';

/// The bits of the filter on how phrases open.
const OPENINGS: usize = 1 << 17;

/// The role of each phrase by its hash, and `None` for what is only the start of a phrase.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Phrases<R> {
    roles: HashMap<u64, Option<R>>,
    /// A bit for the hash of each phrase's first two units, or of its only one. Most units start no phrase, and need
    /// no other look.
    openings: Box<[u64; OPENINGS / 64]>,
    /// The role of a space between ideographs.
    space: R,
    /// The role of a line break.
    line_break: R,
}

/// A phrase found in a text.
#[derive(Debug, Clone)]
pub(super) struct Found<R> {
    pub role: R,
    pub bytes: Range<usize>,
    /// Where it lies, in steps of one for an ideograph and two for a word, so that distances suit both languages.
    pub steps: Range<usize>,
}

/// The phrases of a list, each with the name of its role. A line is a role, a colon and phrases.
pub(super) fn entries(
    list: &str,
) -> impl Iterator<Item = (&str, impl Iterator<Item = &str> + Clone)> + Clone {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines
        .map(|line| line.split_once(": ").unwrap_or((line, "")))
        .map(|(role, phrases)| (role, phrases.split(' ')))
}

impl<R: Copy> Phrases<R> {
    pub fn new(space: R, line_break: R) -> Self {
        Self { roles: HashMap::default(), openings: Box::new([0; _]), space, line_break }
    }

    /// The role of a phrase, to read or to set.
    pub fn role_mut(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Option<R> {
        let (mut hash, mut opening, mut units) = (0, 0, 0);
        for word in words {
            for_each_unit(word.as_ref(), usize::MAX, |unit| {
                hash = chain(hash, unit.hash);
                self.roles.entry(hash).or_insert(None);
                units += 1;
                if units <= 2 {
                    opening = opening_bit(hash);
                }
            });
        }
        self.openings[opening / 64] |= 1 << (opening % 64);
        self.roles.entry(hash).or_insert(None)
    }

    /// Adds the phrases that have no role yet. In them `_` is a space, and `+` marks a word that also stands for its
    /// regular forms, unless those are spelt out.
    pub fn add(&mut self, entries: &[(&str, R)]) {
        self.roles.reserve(2 * entries.len());
        for &(phrase, role) in entries {
            self.role_mut(phrase.split(['_', '+'])).get_or_insert(role);
        }
        for &(phrase, role) in entries {
            let Some((word, rest)) = phrase.split_once('+') else { continue };
            for form in inflections(word) {
                self.role_mut(form.split('_').chain(rest.split('_'))).get_or_insert(role);
            }
        }
    }

    /// Finds phrases from left to right, the longest at each place.
    pub fn find(&self, text: &str) -> Vec<Found<R>> {
        let mut units = Vec::with_capacity(text.len() / 2);
        for_each_unit(text, usize::MAX, |unit| units.push(unit));
        let width = |unit: &Unit| if unit.kind == Kind::Word { 2 } else { 1 };
        let is_name = |unit: &Unit| text[unit.range.clone()].starts_with([OWN, OTHER]);
        let (mut found, mut at, mut step) = (Vec::with_capacity(units.len() / 4), 0, 0);
        while let Some(first) = units.get(at) {
            if let Some(before) = units[..at].last().filter(|before| before.range.end < first.range.start) {
                let (bytes, steps) = (before.range.end..first.range.start, step..step);
                if text[bytes.clone()].contains('\n') {
                    found.push(Found { role: self.line_break, bytes, steps });
                } else if before.kind == Kind::Han && (first.kind == Kind::Han || is_name(first)) {
                    found.push(Found { role: self.space, bytes, steps });
                }
            }
            if !self.may_open(&units[at..]) {
                (at, step) = (at + 1, step + width(first));
                continue;
            }
            let (length, role) =
                self.longest(&units[at..]).map_or((1, None), |(length, role)| (length, Some(role)));
            let end = step + units[at..at + length].iter().map(width).sum::<usize>();
            let bytes = first.range.start..units[at + length - 1].range.end;
            found.extend(role.map(|role| Found { role, bytes, steps: step..end }));
            (at, step) = (at + length, end);
        }
        found
    }

    /// Whether `units`, of which there is at least one, may start with a phrase.
    #[inline]
    fn may_open(&self, units: &[Unit]) -> bool {
        let is_set = |hash: u64| self.openings[opening_bit(hash) / 64] >> (opening_bit(hash) % 64) & 1 == 1;
        let first = chain(0, units[0].hash);
        is_set(first) | units.get(1).is_some_and(|second| is_set(chain(first, second.hash)))
    }

    /// The length and role of the longest phrase that `units` start with.
    fn longest(&self, units: &[Unit]) -> Option<(usize, R)> {
        let (mut hash, mut longest) = (0, None);
        for (unit, length) in units.iter().zip(1..) {
            hash = chain(hash, unit.hash);
            let Some(role) = self.roles.get(&hash) else { break };
            longest = role.map(|role| (length, role)).or(longest);
        }
        longest
    }
}

#[inline]
fn opening_bit(hash: u64) -> usize {
    (hash >> (u64::BITS - OPENINGS.ilog2())) as usize
}

/// The regular forms of an English word that is marked with `+`. Some are not words, which does no harm.
fn inflections(word: &str) -> Vec<String> {
    let forms =
        |stem: &str, endings: &[&str]| endings.iter().map(|ending| format!("{stem}{ending}")).collect();
    let (stem, last) = word.split_at(word.floor_char_boundary(word.len().saturating_sub(1)));
    match last {
        "e" => forms(stem, &["es", "ed", "ing"]),
        "y" if !stem.ends_with(['a', 'e', 'o']) => forms(stem, &["ies", "ied", "ying"]),
        "s" | "x" | "h" | "o" => forms(word, &["s", "es", "ed", "ing"]),
        _ => forms(word, &["s", "ed", "ing", &format!("{last}ed"), &format!("{last}ing")]),
    }
}
