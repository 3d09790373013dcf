//! How the phrases of a text bear on one another.

use std::ops::Range;

use super::lexicon::{Found, Role, find};
use crate::Text;

/// How many steps a degree word reaches forward.
const DEGREE_REACH: usize = 2;
/// How many steps may lie between a change and what changes.
const CHANGE_REACH: usize = 12;
/// How many steps may lie between a remedy and what it does away with.
const REMEDY_REACH: usize = 6;
/// How many steps a negation reaches forward: three ideographs, or one word.
const NEGATION_REACH: usize = 3;
/// The least weight of something bad that is done away with.
const REMEDIED: f32 = 0.5;
/// After this many steps a phrase counts half, as news leads with its point.
const HALF_LIFE: f32 = 100.0;
/// A body of more bytes than this is damped, so that it does not leave neutral by its length alone.
const SHORT_BODY: f32 = 400.0;

/// Walks the phrases of title and body that carry tone, each with its weight.
pub(super) fn weigh<'a>(text: Text<'a>, mut visit: impl FnMut(&'a str, f32)) {
    let has_both = !text.title.trim().is_empty() && !text.body.trim().is_empty();
    let damping = 1.0 + (text.body.len() as f32 / SHORT_BODY).max(1.0).ln();
    for (field, weight) in [(text.title, if has_both { 1.5 } else { 1.0 }), (text.body, damping.recip())] {
        for phrase in phrases(field) {
            let fading = 1.0 + phrase.steps.start as f32 / HALF_LIFE;
            visit(&field[phrase.bytes], weight * phrase.weight / fading);
        }
    }
}

/// A stretch of text that carries tone.
#[derive(Debug, Clone)]
struct Phrase {
    bytes: Range<usize>,
    steps: Range<usize>,
    weight: f32,
}

fn phrases(text: &str) -> Vec<Phrase> {
    let mut phrases = Vec::<Phrase>::new();
    for sentence in find(text).split(|found| found.role == Role::Stop) {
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
    let mut at = 0;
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
            let (bytes, steps) = (first.bytes.start..end.bytes.end, first.steps.start..end.steps.end);
            phrases.push(Phrase { bytes, steps, weight: stress * factor * weight });
        }
        at = last + 1;
    }
}

/// Whether a phrase can carry tone, alone or with another.
fn is_head(role: Role) -> bool {
    matches!(role, Role::Polar(_) | Role::Amount(_) | Role::Change(_) | Role::Remedy(_))
        && role != Role::Polar(0.0)
}

fn alone(role: Role) -> f32 {
    match role {
        Role::Polar(weight) | Role::Remedy(weight) => weight,
        // What rises or falls unnamed is more often something wanted.
        Role::Change(size) => 0.6 * size,
        _ => 0.0,
    }
}

/// The weight of two phrases that read as one, such as "losses narrow". `span` is the first and what lies between.
fn combine(first: &Found, second: &Found, span: &[Found]) -> Option<f32> {
    let distance = second.steps.start - first.steps.end;
    let (weight, reach) = match (first.role, second.role) {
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
