//! How the phrases of a text bear on one another.

use std::ops::Range;

use super::lexicon::Role;

type Found = super::phrases::Found<Role>;

/// How many steps a degree word reaches forward.
const DEGREE_REACH: usize = 2;
/// How many steps may lie between a change and what changes.
const CHANGE_REACH: usize = 12;
/// How many steps may lie between a burden and its change.
const BURDEN_REACH: usize = 6;
/// How many steps may lie between a remedy and what it does away with.
const REMEDY_REACH: usize = 6;
/// How many steps the object of a word that relieves or cancels may take.
const OBJECT_REACH: usize = 14;
/// How many steps a negation reaches forward: three ideographs, or one word.
const NEGATION_REACH: usize = 3;
/// The least weight of something bad that is done away with.
const REMEDIED: f32 = 0.5;
/// The weight of something bad whose relief is negated.
const UNRELIEVED: f32 = -2.0;

/// A stretch of text that carries tone.
#[derive(Debug, Clone)]
pub(super) struct Phrase {
    pub bytes: Range<usize>,
    pub steps: Range<usize>,
    pub weight: f32,
    pub kind: Kind,
}

/// Where a phrase has its tone from. Each kind is trusted to its own degree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A word of weight 1, or a rise or a fall of something unnamed.
    Mild,
    /// A word of weight 2.
    Plain,
    /// A word of weight 3.
    Strong,
    /// A rise or a fall of something good or bad.
    Change,
    /// A word that is negated or remedied.
    Reversed,
    /// An emoticon or an emoji.
    Emoticon,
    /// One of the user's words.
    Custom,
}

/// The phrases that carry tone, from all that the lexicon found in a text.
pub(super) fn phrases(found: &[Found]) -> Vec<Phrase> {
    let mut phrases = Vec::<Phrase>::new();
    for sentence in found.split(|found| found.role == Role::Stop) {
        let mut outweighed = phrases.len();
        let mut stress = 1.0;
        for part in sentence.split_inclusive(|found| matches!(found.role, Role::Pause | Role::Contrast)) {
            clause(part, stress, &mut phrases);
            if part.last().is_some_and(|found| found.role == Role::Contrast) {
                phrases[outweighed..].iter_mut().for_each(|phrase| phrase.weight *= 0.5);
                (outweighed, stress) = (phrases.len(), 1.3);
            }
        }
    }
    phrases
}

/// Adds the phrases of one clause.
fn clause(clause: &[Found], mut stress: f32, phrases: &mut Vec<Phrase>) {
    // The governor is the last word that relieves or cancels what follows it.
    let (mut at, mut governor) = (0, None::<&Found>);
    while let Some(found) = clause.get(at) {
        if found.role == Role::Concession {
            stress = 0.5;
        }
        let paired = clause[at + 1..].iter().take(4).zip(at + 1..).find(|(next, _)| is_head(next.role));
        let paired = paired.and_then(|(next, last)| Some((combine(found, next, &clause[at..last])?, last)));
        let (weight, last) = paired.unwrap_or((alone(found.role), at));
        if weight != 0.0 {
            let (factor, first) = modifiers(&clause[..=at], weight);
            let (first, end) = (&clause[first], &clause[last]);
            let mut phrase = Phrase {
                bytes: first.bytes.start..end.bytes.end,
                steps: first.steps.start..end.steps.end,
                weight: stress * factor * weight,
                kind: kind(found.role, (last > at).then_some(end.role), factor < 0.0),
            };
            let governed_by = governor.filter(|word| {
                found.steps.start - word.steps.end < OBJECT_REACH && !matches!(found.role, Role::Failure(_))
            });
            match governed_by {
                _ if phrase.weight < 0.0 && [found.role, end.role].contains(&Role::Relief) => {
                    phrase.weight = stress * UNRELIEVED;
                }
                Some(word) if (word.role == Role::Relief) == (phrase.weight < 0.0) => {
                    phrase.bytes.start = word.bytes.start;
                    phrase.weight = -stress * REMEDIED.copysign(phrase.weight);
                    phrase.kind = Kind::Reversed;
                }
                _ => {}
            }
            phrases.push(phrase);
        }
        if matches!(found.role, Role::Relief | Role::Cancel(_)) && modifiers(&clause[..=at], 1.0).0 > 0.0 {
            governor = Some(found);
        }
        at = last + 1;
    }
}

/// The kind of a phrase with one head or two, which a word before it may have reversed.
fn kind(first: Role, second: Option<Role>, is_reversed: bool) -> Kind {
    let is_word = |role| !matches!(role, Role::Change(_));
    match (first, second) {
        (Role::Custom(_), _) | (_, Some(Role::Custom(_))) => Kind::Custom,
        _ if is_reversed => Kind::Reversed,
        (Role::Remedy(_) | Role::Relief, Some(_)) | (_, Some(Role::Remedy(_) | Role::Relief)) => {
            Kind::Reversed
        }
        (_, Some(_)) => Kind::Change,
        (first, None) if is_word(first) && alone(first).abs() >= 3.0 => Kind::Strong,
        (first, None) if is_word(first) && alone(first).abs() >= 2.0 => Kind::Plain,
        _ => Kind::Mild,
    }
}

/// The role by which a phrase acts on its neighbour.
fn plain(role: Role) -> Role {
    match role {
        Role::Custom(weight) | Role::Burden(weight) | Role::Cancel(weight) => Role::Polar(weight),
        Role::Relief => Role::Remedy(0.0),
        role => role,
    }
}

/// Whether a phrase can carry tone, alone or with another.
fn is_head(role: Role) -> bool {
    let role = plain(role);
    matches!(role, Role::Polar(_) | Role::Amount(_) | Role::Change(_) | Role::Remedy(_) | Role::Failure(_))
        && role != Role::Polar(0.0)
}

fn alone(role: Role) -> f32 {
    match plain(role) {
        Role::Polar(weight) | Role::Remedy(weight) | Role::Failure(weight) => weight,
        // What rises or falls unnamed is more often something wanted.
        Role::Change(size) => 0.6 * size,
        _ => 0.0,
    }
}

/// The weight of two phrases that read as one, such as "losses narrow". `span` is the first and what lies between.
fn combine(first: &Found, second: &Found, span: &[Found]) -> Option<f32> {
    let distance = second.steps.start - first.steps.end;
    let (weight, reach) = match (plain(first.role), plain(second.role)) {
        (_, Role::Change(size)) if matches!(first.role, Role::Burden(_)) => (-size, BURDEN_REACH),
        (Role::Amount(sign), Role::Change(size)) | (Role::Change(size), Role::Amount(sign)) => {
            (sign * size, CHANGE_REACH)
        }
        (Role::Polar(weight), Role::Change(size)) | (Role::Change(size), Role::Polar(weight))
            if weight != 0.0 =>
        {
            (weight.signum() * size, DEGREE_REACH)
        }
        (Role::Remedy(own), Role::Polar(weight)) if weight < 0.0 => (own.max(REMEDIED), REMEDY_REACH),
        (Role::Polar(weight), Role::Remedy(own)) if weight < 0.0 => (own.max(REMEDIED), DEGREE_REACH),
        _ => return None,
    };
    let factor: f32 = span[1..].iter().map(|between| factor(between.role, weight)).product();
    (distance <= reach).then_some(factor * weight)
}

/// What a modifier multiplies a weight by. "Not good" is bad, but "not bad" is only a little good.
fn factor(role: Role, weight: f32) -> f32 {
    match role {
        Role::Degree(factor) => factor,
        Role::Negation if weight > 0.0 => -0.9,
        Role::Negation => -0.3,
        _ => 1.0,
    }
}

/// The joint factor of the few negations and degree words just before the last of `clause`, and where they start.
fn modifiers(clause: &[Found], weight: f32) -> (f32, usize) {
    let (mut product, mut first) = (1.0, clause.len() - 1);
    for (at, found) in clause.iter().enumerate().rev().skip(1).take(3) {
        let reach = match found.role {
            Role::Negation => NEGATION_REACH,
            Role::Degree(_) => DEGREE_REACH,
            _ => break,
        };
        if clause[first].steps.start - found.steps.end > reach {
            break;
        }
        (product, first) = (product * factor(found.role, product * weight), at);
    }
    (product, first)
}
