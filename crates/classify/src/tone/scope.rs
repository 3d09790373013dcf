//! Which parts of a sentence are about a subject, and how it stands to the other parties.

use std::ops::Range;
use std::sync::LazyLock;

use strum::{EnumCount, EnumString};

use super::phrases::{OTHER, OWN, Phrases, entries};

type Found = super::phrases::Found<Role>;

/// How many steps may lie between a source and the word that marks it as one.
const SOURCE_REACH: usize = 3;

/// What a phrase of `data/parties.txt` does, as that file describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Role {
    Own,
    Other,
    Harms,
    Helps,
    Beats,
    Trails,
    Compares,
    Passive,
    Agent,
    Object,
    Says,
    Cites,
    Channel,
    Parts,
    Cause,
    Joins,
    None,
}

static PARTIES: LazyLock<Phrases<Role>> = LazyLock::new(|| {
    let mut listed = Vec::new();
    for (name, phrases) in entries(include_str!("../../data/parties.txt")) {
        let role: Role = name.parse().expect("the built-in list names only known roles");
        listed.extend(phrases.map(|phrase| (phrase, role)));
    }
    let mut parties = Phrases::new(Role::Parts, Role::Parts);
    parties.add(&listed);
    *parties.role_mut([OWN.to_string()]) = Some(Role::Own);
    *parties.role_mut([OTHER.to_string()]) = Some(Role::Other);
    parties
});

/// What a stretch of a sentence is to the subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount)]
pub(super) enum Zone {
    /// Of its clause, and before its name.
    Before,
    /// Of its clause, and after its name.
    After,
    /// Of its clause, but after a later party's name.
    Shared,
    /// A later clause that names nobody, and so goes on about it.
    Following,
    /// A clause before anybody is named.
    Preceding,
    /// About another party.
    Others,
    /// What it says as a source, or carries as a channel.
    Said,
    /// What it does to another party.
    Done,
    /// What another party is, compared with it.
    Compared,
}

impl Zone {
    /// Whether the zone is of the subject's clause and about it.
    pub fn is_near(self) -> bool {
        matches!(self, Self::Before | Self::After | Self::Shared)
    }

    /// Whether the zone is about the subject.
    pub fn is_own(self) -> bool {
        self.is_near() || self == Self::Following
    }
}

/// How the subject stands to the rest of its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount)]
pub(super) enum Stance {
    Harmed,
    Helped,
    /// It harms a party that is named.
    Harms,
    /// It helps a party that is named.
    Helps,
    /// It comes before such a word with no other party, as in "X fined" and "X fines a driver".
    MayHarm,
    MayHelp,
    Wins,
    Loses,
    Yardstick,
    Source,
}

/// A sentence as one subject sees it.
#[derive(Debug, Default)]
pub(super) struct Scope {
    /// Where each zone starts, in order. It ends where the next one starts.
    zones: Vec<(usize, Zone)>,
    pub stances: Vec<Stance>,
    /// The bytes of the subject's names, with any others that are listed with them.
    pub names: Vec<Range<usize>>,
    /// Whether another party is named, apart from those in a list with the subject.
    pub has_others: bool,
}

impl Scope {
    /// Reads a sentence whose names are masked.
    pub fn new(masked: &str) -> Self {
        let mut found = join_lists(masked, PARTIES.find(masked));
        part_causes(&mut found);
        let mut scope =
            Self { has_others: found.iter().any(|found| found.role == Role::Other), ..Self::default() };
        // The zone of a clause that names nobody.
        let (mut carried, mut start) = (Zone::Preceding, 0);
        for clause in found.split_inclusive(|found| found.role == Role::Parts) {
            let end = clause
                .last()
                .filter(|last| last.role == Role::Parts)
                .map_or(masked.len(), |last| last.bytes.end);
            if let Some(own) = clause.iter().position(|found| found.role == Role::Own) {
                carried = scope.add_own_clause(masked, start..end, clause, own);
            } else {
                if clause.iter().any(|found| found.role == Role::Other) {
                    carried = Zone::Others;
                }
                scope.zones.push((start, carried));
                if carried == Zone::After {
                    carried = Zone::Following;
                }
            }
            start = end;
        }
        scope.zones.push((start, carried));
        scope.names =
            found.into_iter().filter(|found| found.role == Role::Own).map(|found| found.bytes).collect();
        scope
    }

    /// Adds the zones of a clause whose phrase number `own` is the subject, and returns the zone that it carries on.
    fn add_own_clause(&mut self, masked: &str, bytes: Range<usize>, clause: &[Found], own: usize) -> Zone {
        let name = &clause[own].bytes;
        let is_blank = |text: &str| !text.contains(char::is_alphabetic);
        // "Rates will fall: X" gives its source last.
        let is_signature = masked[..name.start].trim_end().ends_with(':') && is_blank(&masked[name.end..]);
        let stance = if is_signature { Some(Stance::Source) } else { stance(clause, own) };
        self.stances.extend(stance);
        let whole = match stance {
            Some(Stance::Source) => Some(Zone::Said),
            Some(Stance::Harms | Stance::Helps) => Some(Zone::Done),
            Some(Stance::Yardstick) => Some(Zone::Compared),
            _ => None,
        };
        if let Some(zone) = whole {
            if zone == Zone::Said {
                self.zones
                    .iter_mut()
                    .filter(|earlier| earlier.1 == Zone::Preceding)
                    .for_each(|earlier| earlier.1 = zone);
            }
            self.zones.push((bytes.start, zone));
            return zone;
        }
        let is_other = |found: &&Found| found.role == Role::Other;
        match clause[..own].iter().rfind(is_other) {
            Some(other) => self.zones.extend([(bytes.start, Zone::Others), (other.bytes.end, Zone::Before)]),
            None => self.zones.push((bytes.start, Zone::Before)),
        }
        self.zones.push((name.start, Zone::After));
        if let Some(other) = clause[own..].iter().find(is_other) {
            self.zones.push((other.bytes.start, Zone::Shared));
        }
        // "X: profit falls" goes on in the next clause.
        if is_blank(&masked[bytes]) { Zone::After } else { Zone::Following }
    }

    /// The zone of a byte.
    pub fn zone(&self, byte: usize) -> Zone {
        let next = self.zones.partition_point(|zone| zone.0 <= byte);
        self.zones[next.saturating_sub(1)].1
    }

    /// The stretches of the sentence whose zones are `wanted`.
    pub fn text(&self, masked: &str, wanted: impl Fn(Zone) -> bool) -> String {
        let ends = self.zones.iter().skip(1).map(|zone| zone.0).chain([masked.len()]);
        let stretches = self.zones.iter().zip(ends).filter(|(zone, _)| wanted(zone.1));
        stretches.map(|(zone, end)| &masked[zone.0..end]).collect()
    }
}

/// Makes a clause of its own of the cause in "X falls on weak sales", but not of the object in "X puts a ban on Y".
fn part_causes(found: &mut [Found]) {
    let mut has_party = false;
    for at in 0..found.len() {
        let party_follows = found.get(at + 1).is_some_and(|next| is_party(next) && touches(&found[at], next));
        if found[at].role == Role::Cause && has_party && !party_follows {
            found[at].role = Role::Parts;
        }
        has_party = found[at].role != Role::Parts && (has_party || is_party(&found[at]));
    }
}

fn is_party(found: &Found) -> bool {
    matches!(found.role, Role::Own | Role::Other)
}

fn touches(first: &Found, second: &Found) -> bool {
    first.steps.end == second.steps.start
}

/// Makes one party of names in a list, which is the subject if any of them is.
fn join_lists(masked: &str, all: Vec<Found>) -> Vec<Found> {
    // A full-width comma parts clauses, and never names.
    let joins = |found: &Found| found.role == Role::Joins || &masked[found.bytes.clone()] == ",";
    let mut joined = Vec::<Found>::with_capacity(all.len());
    for found in all {
        let first = match joined.as_slice() {
            _ if !is_party(&found) => None,
            [.., last] if is_party(last) && touches(last, &found) => Some(joined.len() - 1),
            [.., last, join]
                if is_party(last) && joins(join) && touches(last, join) && touches(join, &found) =>
            {
                Some(joined.len() - 2)
            }
            _ => None,
        };
        let Some(first) = first else {
            joined.push(found);
            continue;
        };
        joined.truncate(first + 1);
        let list = &mut joined[first];
        (list.bytes.end, list.steps.end) = (found.bytes.end, found.steps.end);
        if found.role == Role::Own {
            list.role = Role::Own;
        }
    }
    joined
}

/// The stance of the subject, which is phrase number `own` of its clause.
fn stance(clause: &[Found], own: usize) -> Option<Stance> {
    let name = &clause[own].steps;
    let before = clause[..own].last().filter(|before| name.start - before.steps.end <= SOURCE_REACH);
    let after = clause.get(own + 1).filter(|after| after.steps.start - name.end <= SOURCE_REACH);
    let (before, after) = (before.map(|found| found.role), after.map(|found| found.role));
    let is_channel =
        clause.get(own + 1).is_some_and(|next| next.role == Role::Channel && touches(&clause[own], next));
    if is_channel || before == Some(Role::Cites) || after == Some(Role::Says) {
        return Some(Stance::Source);
    }
    if before == Some(Role::Compares) {
        return Some(Stance::Yardstick);
    }
    let is_verb =
        |at: &usize| matches!(clause[*at].role, Role::Harms | Role::Helps | Role::Beats | Role::Trails);
    let verb = (0..clause.len()).filter(is_verb).min_by_key(|verb| verb.abs_diff(own))?;
    let has = |role: Role, phrases: &[Found]| phrases.iter().any(|found| found.role == role);
    let names_agent = clause.get(verb + 1).is_some_and(|next| next.role == Role::Agent);
    let acts = if own < verb {
        !(names_agent || before == Some(Role::Object) || has(Role::Passive, &clause[own..verb]))
    } else {
        names_agent
    };
    let has_other = has(Role::Other, clause);
    Some(match (clause[verb].role, acts) {
        (Role::Harms, false) => Stance::Harmed,
        (Role::Harms, true) if has_other => Stance::Harms,
        (Role::Harms, true) => Stance::MayHarm,
        (Role::Helps, false) => Stance::Helped,
        (Role::Helps, true) if has_other => Stance::Helps,
        (Role::Helps, true) => Stance::MayHelp,
        (Role::Beats, true) | (Role::Trails, false) => Stance::Wins,
        _ => Stance::Loses,
    })
}
