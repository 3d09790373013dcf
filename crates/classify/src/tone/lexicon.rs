//! The built-in phrases, and how they are found in a text.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use webmine_text::Kind;

use crate::text::{Unit, chain, for_each_unit};

/// Lines of a role, a colon and phrases, in which `_` stands for a space; and what good phrases are multiplied by.
/// English news is more sparing with praise than Chinese news, so there it means more.
const SOURCES: [(&str, f32); 2] =
    [(include_str!("../../data/tone-zh.txt"), 1.0), (include_str!("../../data/tone-en.txt"), 1.5)];

/// What a phrase does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Good (above 0) or bad in itself. With 0, it only hides the phrases inside it, as 不仅 hides 不.
    Polar(f32),
    /// Nothing in itself, but more of it is good (1) or bad (-1): profit, unemployment.
    Amount(f32),
    /// A rise (above 0) or a fall.
    Change(f32),
    /// Turns the next phrase round.
    Negation,
    /// Does away with something bad nearby: prevent, cure. Its weight is what it has alone.
    Remedy(f32),
    /// Scales the next phrase.
    Degree(f32),
    /// What follows outweighs what came before: but.
    Contrast,
    /// Its clause counts for less: although, if.
    Concession,
    /// Ends a clause.
    Pause,
    /// Ends a sentence.
    Stop,
}

impl Role {
    fn parse(name: &str) -> Option<Self> {
        Some(match name.split_once(' ') {
            Some(("amount", sign)) => Self::Amount(sign.parse().ok()?),
            Some(("change", size)) => Self::Change(size.parse().ok()?),
            Some(("remedy", weight)) => Self::Remedy(weight.parse().ok()?),
            Some(("degree", factor)) => Self::Degree(factor.parse().ok()?),
            _ => match name {
                "negation" => Self::Negation,
                "contrast" => Self::Contrast,
                "concession" => Self::Concession,
                "pause" => Self::Pause,
                "stop" => Self::Stop,
                weight => Self::Polar(weight.parse().ok()?),
            },
        })
    }
}

/// A phrase found in a text.
#[derive(Debug, Clone)]
pub(super) struct Found {
    pub role: Role,
    pub bytes: Range<usize>,
    /// Where it lies, in steps of one for an ideograph and two for a word, so that distances suit both languages.
    pub steps: Range<usize>,
}

/// The role of each phrase by its hash, and `None` for what is only the start of a phrase.
static PHRASES: LazyLock<HashMap<u64, Option<Role>>> = LazyLock::new(|| {
    let mut phrases = HashMap::default();
    phrases.reserve(1 << 14);
    let mut add = |phrase: &str, role: Role| {
        let mut hash = 0;
        for word in phrase.split('_') {
            for_each_unit(word, usize::MAX, |unit| {
                hash = chain(hash, unit.hash);
                phrases.entry(hash).or_insert(None);
            });
        }
        phrases.entry(hash).or_insert(None).get_or_insert(role);
    };
    // The first entry of a phrase stands, so a form that is spelt out overrides an inflected one.
    entries().for_each(|(phrase, role)| add(&phrase.replace('+', ""), role));
    for (phrase, role) in entries() {
        if let Some((word, rest)) = phrase.split_once('+') {
            inflections(word).iter().for_each(|form| add(&format!("{form}{rest}"), role));
        }
    }
    phrases
});

fn lines() -> impl Iterator<Item = (&'static str, f32)> {
    let lines = SOURCES.iter().flat_map(|&(source, praise)| source.lines().map(move |line| (line, praise)));
    lines.filter(|(line, _)| !line.starts_with('#'))
}

fn parse((line, praise): (&str, f32)) -> Option<(Role, &str)> {
    let (name, phrases) = line.split_once(": ")?;
    match Role::parse(name)? {
        Role::Polar(weight) if weight > 0.0 => Some((Role::Polar(praise * weight), phrases)),
        role => Some((role, phrases)),
    }
}

fn entries() -> impl Iterator<Item = (&'static str, Role)> {
    lines().filter_map(parse).flat_map(|(role, phrases)| phrases.split(' ').map(move |phrase| (phrase, role)))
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

/// Finds phrases from left to right, the longest at each place.
pub(super) fn find(text: &str) -> Vec<Found> {
    let mut units = Vec::with_capacity(text.len() / 3);
    for_each_unit(text, usize::MAX, |unit| units.push(unit));
    let width = |unit: &Unit| if unit.kind == Kind::Word { 2 } else { 1 };
    let (mut found, mut at, mut step) = (Vec::new(), 0, 0);
    while let Some(first) = units.get(at) {
        if let Some(before) = units[..at].last() {
            let gap = before.range.end..first.range.start;
            let role = if text[gap.clone()].contains('\n') { Role::Stop } else { Role::Pause };
            if !gap.is_empty() && (role == Role::Stop || [before.kind, first.kind] == [Kind::Han; 2]) {
                found.push(Found { role, bytes: gap, steps: step..step });
            }
        }
        let (length, role) = longest(&units[at..]).map_or((1, None), |(length, role)| (length, Some(role)));
        let end = step + units[at..at + length].iter().map(width).sum::<usize>();
        let bytes = first.range.start..units[at + length - 1].range.end;
        found.extend(role.map(|role| Found { role, bytes, steps: step..end }));
        (at, step) = (at + length, end);
    }
    found
}

/// The length and role of the longest phrase that `units` start with.
fn longest(units: &[Unit]) -> Option<(usize, Role)> {
    let (phrases, mut hash, mut longest) = (&*PHRASES, 0, None);
    for (unit, length) in units.iter().zip(1..) {
        hash = chain(hash, unit.hash);
        let Some(role) = phrases.get(&hash) else { break };
        longest = role.map(|role| (length, role)).or(longest);
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read_and_no_phrase_has_two_roles() {
        assert_eq!(lines().find(|&line| parse(line).is_none()), None);
        let mut roles = HashMap::default();
        for (phrase, role) in entries() {
            assert!(!phrase.is_empty());
            assert_eq!(roles.insert(phrase.replace('+', ""), role), None, "{phrase}");
        }
    }
}
