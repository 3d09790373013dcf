//! What a profile notes of its article besides words: its language, and the grave facts that it leads with.

use super::marks::{ROLE_BITS, Role};
use crate::facts::{Fact, FactKind, Prominence};

/// Magnitudes are noted in tenths, after this many other traits.
const FIRST_MAGNITUDE: u32 = 16;
const TRAITS: u32 = FIRST_MAGNITUDE + 100;

/// A trait is stored as a mark that has its number in the place of a word's hash. Stored profiles hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trait {
    Chinese = 1,
    /// Written with spaces, as English is.
    Latin = 2,
    /// The title tells of an official step, such as a probe or a lawsuit.
    StepInTitle = 3,
    /// The title or the lead does.
    StepInLead = 4,
    /// The title tells of an accident or a disaster.
    HarmInTitle = 5,
    /// The title or the lead does.
    HarmInLead = 6,
    Untitled = 7,
}

impl Trait {
    pub fn mark(self) -> u32 {
        mark(self as u32)
    }
}

fn mark(number: u32) -> u32 {
    number * (ROLE_BITS + 1) + Role::Aside as u32
}

/// Whether a mark is a trait, and no word.
pub(crate) fn is_trait(mark: u32) -> bool {
    mark / (ROLE_BITS + 1) < TRAITS
}

/// The magnitude that a mark notes, in tenths.
pub(crate) fn magnitude(mark: u32) -> Option<u32> {
    (mark / (ROLE_BITS + 1)).checked_sub(FIRST_MAGNITUDE).filter(|_| is_trait(mark))
}

/// The marks for the facts of a title and a lead.
pub(super) fn of_facts(facts: &[Fact]) -> Vec<u32> {
    let mut marks = Vec::new();
    for fact in facts {
        let (in_title, in_lead) = match fact.kind {
            kind if kind.is_official() => (Trait::StepInTitle, Trait::StepInLead),
            kind if kind.is_physical() => (Trait::HarmInTitle, Trait::HarmInLead),
            _ => continue,
        };
        marks.push(in_lead.mark());
        if fact.prominence == Prominence::Title {
            marks.push(in_title.mark());
        }
        if let (FactKind::Magnitude, Some(magnitude)) = (fact.kind, fact.amount) {
            marks.push(mark(FIRST_MAGNITUDE + (10.0 * magnitude).round() as u32));
        }
    }
    marks
}
