//! Chooses a field's rules among the candidates, and the landmarks that a page must keep.

use foldhash::HashMap;
use webmine_dom::Node;

use super::candidates::Lesson;
use super::field::{Expect, Field};
use super::rule::{Css, Rule};
use super::selectors;
use super::view::{View, ink, same_label, shape};

/// Rules are drawn from this many examples; any further ones only judge them.
const TEACHERS: usize = 6;
/// The best rules on the examples, which are then tried on the other pages.
const FINALISTS: usize = 120;
const MAX_RULES: usize = 4;

/// What an example right is worth, in the units of a rule's trust.
const HIT: f32 = 2.5;
/// The trust of a rule that holds on to a name or a plain label.
const SURE_TRUST: f32 = 0.75;

/// What one page says about one field.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Told<'a> {
    Value(&'a str),
    /// The page has no such field.
    Absent,
    Nothing,
}

struct Candidate {
    rule: Rule,
    trust: f32,
    score: f32,
    /// What it gives on each page.
    values: Vec<Option<String>>,
}

/// Learns one field. A value that is not on its page becomes [`Told::Nothing`].
///
/// `values` are those of all fields. They are no labels, even where every example has the same.
pub(super) fn field(
    name: &str,
    many: bool,
    pages: &mut [Lesson],
    told: &mut [Told],
    values: &[&str],
) -> Option<Field> {
    let (mut candidates, mut numbers, mut teachers) = (Vec::new(), HashMap::default(), 0);
    for (page, said) in told.iter_mut().enumerate() {
        let Told::Value(value) = *said else { continue };
        let rules = if many { pages[page].list_candidates(value) } else { pages[page].candidates(value) };
        if rules.is_empty() {
            *said = Told::Nothing;
        } else if teachers < TEACHERS {
            teachers += 1;
            let is_value = |label: &str| values.iter().any(|value| same_label(value, label));
            let is_sound = |(rule, _): &&(Rule, f32)| !rule.label().is_some_and(is_value);
            for (rule, trust) in rules.iter().filter(is_sound).cloned() {
                numbers.entry(rule).or_insert_with_key(|rule| {
                    candidates.push(Candidate {
                        rule: rule.clone(),
                        trust,
                        score: trust,
                        values: vec![None; pages.len()],
                    });
                });
            }
        }
    }
    let examples: Vec<_> = told
        .iter()
        .filter_map(|said| if let Told::Value(value) = said { Some(*value) } else { None })
        .collect();
    let mut field = Field {
        name: name.into(),
        optional: told.contains(&Told::Absent),
        many,
        expect: if many { Expect::Text } else { expectation(&examples) },
        ..Field::default()
    };

    let (known, unknown): (Vec<_>, Vec<_>) = (0..pages.len()).partition(|&page| told[page] != Told::Nothing);
    let mut run = |candidates: &mut [Candidate], on: &[usize]| {
        for candidate in candidates {
            for &page in on {
                let value = pages[page].value(&candidate.rule, many);
                candidate.values[page] =
                    value.filter(|value| told[page] != Told::Nothing || field.admits(value));
            }
        }
    };
    run(&mut candidates, &known);
    for candidate in &mut candidates {
        candidate.score +=
            HIT * known.iter().map(|&page| verdict(&candidate.values[page], told[page])).sum::<f32>();
    }
    candidates.retain(|candidate| known.iter().any(|&page| is_hit(&candidate.values[page], told[page])));
    rank(&mut candidates);
    shortlist(&mut candidates);
    run(&mut candidates, &unknown);
    prefer_labels(&mut candidates, told);
    judge_unlabelled(&mut candidates, &unknown, &examples);
    rank(&mut candidates);

    let (rules, values) = choose(candidates, told);
    field.rule = rules;
    field.optional |= values.iter().any(Option::is_none);
    (!field.rule.is_empty()).then_some(field)
}

/// One example is too few to tell a number from a name such as `1984`.
fn expectation(examples: &[&str]) -> Expect {
    let all =
        |holds: fn([f32; 3]) -> bool| examples.len() > 1 && examples.iter().all(|value| holds(shape(value)));
    if all(|[digits, letters, _]| digits > 0.0 && letters == 0.0) {
        Expect::Number
    } else if all(|[digits, ..]| digits >= 0.3) {
        Expect::Digits
    } else {
        Expect::Text
    }
}

fn is_hit(value: &Option<String>, told: Told) -> bool {
    matches!((value, told), (Some(value), Told::Value(wanted)) if value == wanted || ink(value).eq(ink(wanted)))
}

/// Right, silent or wrong.
fn verdict(value: &Option<String>, told: Told) -> f32 {
    match value {
        _ if is_hit(value, told) => 1.0,
        Some(_) if told != Told::Nothing => -1.0,
        _ => 0.0,
    }
}

fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// Keeps the best, but only a few for each label and way of reading, so that the finalists differ.
fn shortlist(candidates: &mut Vec<Candidate>) {
    let mut seen: HashMap<_, usize> = HashMap::default();
    candidates.retain(|Candidate { rule, .. }| {
        let count = seen
            .entry((
                rule.label().map(str::to_owned),
                rule.read.clone(),
                rule.nth,
                rule.from.clone(),
                rule.split.clone(),
            ))
            .or_default();
        *count += 1;
        *count <= 16
    });
    candidates.truncate(FINALISTS);
}

/// Where a label gives every example, drops the rules that count. They would seem the better ones, by finding
/// a neighbour's value on each page that lacks the label.
fn prefer_labels(candidates: &mut Vec<Candidate>, told: &[Told]) {
    let is_anchored = |candidate: &Candidate| {
        let pages = || candidate.values.iter().zip(told);
        let others = || pages().filter(|(_, said)| **said == Told::Nothing);
        let is_common = others().filter(|(value, _)| value.is_some()).count() * 2 > others().count();
        candidate.rule.label().is_some()
            && !candidate.rule.is_positional()
            && (candidate.trust >= SURE_TRUST || is_common)
            && pages().all(|(value, &said)| !matches!(said, Told::Value(_)) || is_hit(value, said))
    };
    if candidates.iter().any(is_anchored) {
        candidates.retain(|candidate| !candidate.rule.is_positional());
    }
}

/// On pages with no answer given, a good rule finds values that resemble the examples, that other trusted
/// rules find too, and that are not the same everywhere.
fn judge_unlabelled(candidates: &mut [Candidate], pages: &[usize], examples: &[&str]) {
    // Rules that behave alike are one voice: the best of them, which comes first.
    let mut voices: Vec<(Vec<Option<String>>, f32)> = Vec::new();
    let top = candidates.first().map_or(0.0, |best| best.score);
    for candidate in candidates.iter() {
        if voices.iter().all(|(values, _)| *values != candidate.values) {
            voices.push((candidate.values.clone(), (candidate.score - top).exp()));
        }
    }
    let all: f32 = voices.iter().map(|(_, weight)| weight).sum();
    let examples: Vec<_> = examples.iter().map(|example| Make::of(example)).collect();
    // Many rules find the same value on a page, which is judged once.
    let mut worths: HashMap<(usize, &str), f32> = HashMap::default();
    for &page in pages {
        for value in voices.iter().filter_map(|(values, _)| values[page].as_deref()) {
            worths.entry((page, value)).or_insert_with(|| {
                let make = Make::of(value);
                let likeness = examples.iter().map(|example| make.likeness(example)).fold(0.0, f32::max);
                let agreeing = voices.iter().filter(|(values, _)| values[page].as_deref() == Some(value));
                3.0 * (likeness - 0.5) + agreeing.map(|(_, weight)| weight).sum::<f32>() / all
            });
        }
    }
    for candidate in candidates {
        let mut sum = 0.0;
        for &page in pages {
            if let Some(value) = &candidate.values[page] {
                sum += worths[&(page, value.as_str())];
            }
        }
        let mut found = candidate.values.iter().flatten();
        let first = found.next();
        let varies = found.any(|value| Some(value) != first);
        candidate.score += sum / pages.len().max(1) as f32 + if varies { 1.0 } else { 0.0 };
    }
}

/// What a value looks like.
struct Make {
    shape: [f32; 3],
    bytes: usize,
}

impl Make {
    fn of(value: &str) -> Self {
        Self { shape: shape(value), bytes: value.len() }
    }

    /// 1 for values of one shape and length, down to 0.
    fn likeness(&self, other: &Self) -> f32 {
        let overlap: f32 = self.shape.into_iter().zip(other.shape).map(|(a, b)| a.min(b)).sum();
        overlap * (self.bytes.min(other.bytes) as f32 / self.bytes.max(other.bytes) as f32).powf(0.3)
    }
}

/// The best rule, then those that can stand in where it finds nothing; and what they give together.
fn choose(candidates: Vec<Candidate>, told: &[Told]) -> (Vec<Rule>, Vec<Option<String>>) {
    let (mut rules, mut values): (Vec<Rule>, Vec<Option<String>>) = (Vec::new(), vec![None; told.len()]);
    let shown = told.iter().filter(|said| matches!(said, Told::Value(_))).count();
    for candidate in candidates {
        let pages =
            || candidate.values.iter().zip(&values).zip(told).map(|((new, old), &said)| (new, old, said));
        let gain: f32 =
            pages().filter(|(_, old, _)| old.is_none()).map(|(new, _, said)| verdict(new, said)).sum();
        // A spare rule must not go by position: with an optional row gone, it would give the next row.
        let is_spare = || {
            candidate.trust >= SURE_TRUST
                && candidate.rule.nth.is_none()
                && candidate.rule.within.is_none()
                && rules
                    .iter()
                    .all(|rule| rule.label() != candidate.rule.label() || rule.from != candidate.rule.from)
                && pages().filter(|(new, _, said)| is_hit(new, *said)).count() == shown
                && pages().all(|(new, old, said)| {
                    verdict(new, said) >= 0.0 && (new.is_none() || old.is_none() || new == old)
                })
        };
        if rules.len() < MAX_RULES && (rules.is_empty() || gain > 0.0 || is_spare()) {
            rules.push(candidate.rule);
            values.iter_mut().zip(candidate.values).for_each(|(old, new)| *old = old.take().or(new));
        }
    }
    (rules, values)
}

/// Named elements around and just after the values that all of these pages have.
pub(super) fn landmarks(nodes: &[Node], pages: &[&View]) -> Vec<Css> {
    let everywhere = |node: Node| {
        let mut names = selectors::names(node).into_iter().filter_map(|(name, _)| Css::try_from(name).ok());
        names.find(|css| pages.iter().all(|page| page.document.select(&css.selector).next().is_some()))
    };
    let mut landmarks = Vec::new();
    for &node in nodes {
        let around = std::iter::once(node).chain(node.ancestors()).filter_map(everywhere).take(2);
        let following =
            node.document().nodes().skip(node.id().index()).take(60).filter_map(everywhere).take(2);
        for landmark in around.chain(following) {
            if !landmarks.contains(&landmark) {
                landmarks.push(landmark);
            }
        }
    }
    landmarks
}
