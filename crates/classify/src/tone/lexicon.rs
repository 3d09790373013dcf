//! The built-in tone phrases.

use std::sync::LazyLock;

use super::phrases::{Phrases, entries};

/// A list of phrases, and what its good ones are multiplied by.
struct List {
    text: &'static str,
    praise: f32,
}

/// In version 1, English praise counts for more than Chinese. Later models learn what it is worth.
const ENGLISH_PRAISE: f32 = 1.5;
/// Models of version 1 depend on every entry of these, so changes go into [`SECOND`].
const FIRST: [List; 2] = [
    List { text: include_str!("../../data/tone-zh.txt"), praise: 1.0 },
    List { text: include_str!("../../data/tone-en.txt"), praise: ENGLISH_PRAISE },
];
/// What overrides and adds to [`FIRST`].
const SECOND: [List; 2] = [
    List { text: include_str!("../../data/tone-zh-2.txt"), praise: 1.0 },
    List { text: include_str!("../../data/tone-en-2.txt"), praise: 1.0 },
];

pub(super) type Lexicon = Phrases<Role>;

/// The lexicon that models of version 1 read.
pub(super) static VERSION_1: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Phrases::new(Role::Pause, Role::Stop);
    lexicon.add(&parse(&FIRST));
    lexicon
});

/// The lexicon of this release.
pub(super) static CURRENT: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Phrases::new(Role::Pause, Role::Stop);
    lexicon.add(&parse(&SECOND));
    lexicon.add(&parse(&FIRST.map(|list| List { praise: 1.0, ..list })));
    lexicon
});

/// What a phrase does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Good (above 0) or bad in itself. With 0, it only hides the phrases inside it, as 不仅 hides 不.
    Polar(f32),
    /// As `Polar`, by the user's say.
    Custom(f32),
    /// Marks a notice, a meeting, a guide or an advertisement.
    Routine,
    /// Nothing in itself, but more of it is good (1) or bad (-1): profit, unemployment.
    Amount(f32),
    /// Bad in itself by this weight, and worse the more there is of it: losses, deaths.
    Burden(f32),
    /// Bad in itself by this weight, and nothing in its object is good any more: cancel, withdraw.
    Cancel(f32),
    /// Bad by this weight because an effort went wrong, so that no remedy before it makes it good: 不力, failed.
    Failure(f32),
    /// A rise (above 0) or a fall.
    Change(f32),
    /// Turns the next phrase round.
    Negation,
    /// Does away with something bad nearby: prevent, cure. Its weight is what it has alone.
    Remedy(f32),
    /// A remedy that also reaches all that is bad in a long object: ease, solve.
    Relief,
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
            Some(("burden", weight)) => Self::Burden(weight.parse().ok()?),
            Some(("cancel", weight)) => Self::Cancel(weight.parse().ok()?),
            Some(("failure", weight)) => Self::Failure(weight.parse().ok()?),
            Some(("change", size)) => Self::Change(size.parse().ok()?),
            Some(("remedy", weight)) => Self::Remedy(weight.parse().ok()?),
            Some(("degree", factor)) => Self::Degree(factor.parse().ok()?),
            _ => match name {
                "relief" => Self::Relief,
                "routine" => Self::Routine,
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

fn parse(lists: &[List]) -> Vec<(&'static str, Role)> {
    let mut parsed = Vec::new();
    for list in lists {
        for (name, phrases) in entries(list.text) {
            let role = match Role::parse(name).expect("the built-in lists name only known roles") {
                Role::Polar(weight) if weight > 0.0 => Role::Polar(list.praise * weight),
                role => role,
            };
            parsed.extend(phrases.map(|phrase| (phrase, role)));
        }
    }
    parsed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_phrase_has_two_roles_in_one_edition() {
        for lists in [FIRST, SECOND] {
            let mut roles = foldhash::HashMap::default();
            for (phrase, role) in parse(&lists) {
                assert!(!phrase.is_empty());
                assert_eq!(roles.insert(phrase.replace('+', ""), role), None, "{phrase}");
            }
        }
    }
}
