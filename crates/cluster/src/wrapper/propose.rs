//! Finds, with no examples, the values that differ between the pages of a class.

use foldhash::{HashMap, HashSet};
use webmine_dom::{Node, Tag};

use super::selectors::field_name;
use super::view::{View, bare};
use crate::mark::{hash, hash_shape};

const MAX_FIELDS: usize = 24;

/// A field's name and its value on each page.
pub(super) type Proposal = (String, Vec<Option<String>>);

struct Slot {
    name: String,
    values: Vec<Option<String>>,
    /// Whether some page has it twice: then it belongs to a list or to running text.
    repeats: bool,
}

/// The places that most pages have once and that vary, in the order of the page.
pub(super) fn fields(pages: &[&View]) -> Vec<Proposal> {
    let mut holders: HashMap<&str, usize> = HashMap::default();
    for page in pages {
        for label in page.texts.iter().filter_map(|text| text.label()).collect::<HashSet<_>>() {
            *holders.entry(label).or_default() += 1;
        }
    }
    let is_template = |label: &&str| holders[label] >= pages.len().div_ceil(2).max(2);

    let (mut slots, mut numbers) = (Vec::new(), HashMap::default());
    for (page, view) in pages.iter().enumerate() {
        let mut note = |key: u64, name: &dyn Fn() -> String, value: String| {
            let number = *numbers.entry(key).or_insert_with(|| {
                slots.push(Slot { name: name(), values: vec![None; pages.len()], repeats: false });
                slots.len() - 1
            });
            let slot = &mut slots[number];
            slot.repeats |= slot.values[page].replace(value).is_some();
        };
        let bodies: Vec<_> = view.document.nodes().filter(|&node| is_body(view, node)).collect();
        for (i, text) in view.texts.iter().enumerate() {
            if let Some(body) = bodies.iter().find(|body| body.contains(text.node)) {
                if view.position(*body) == i {
                    note(!path(*body), &|| field_name(*body), body.text());
                }
                continue;
            }
            let before = view.texts[..i].last().filter(|before| before.looks_like_label());
            let inline = text.text.split_once([':', '：']).filter(|(label, value)| {
                label.chars().count() <= 12
                    && label.chars().all(|c| c.is_alphabetic() || c == ' ')
                    && !bare(value).is_empty()
            });
            match (before.and_then(|before| before.label()).filter(is_template), inline) {
                (Some(label), _) => note(hash(0, label), &|| label.into(), bare(&text.text).into()),
                (None, inline) => {
                    if let Some((label, value)) = inline.filter(|(label, _)| !label.is_empty()) {
                        note(hash(1, label), &|| label.trim().into(), value.trim().into());
                    }
                    note(path(text.holder), &|| field_name(text.holder), text.text.clone());
                }
            }
        }
    }

    let mut proposals: Vec<Proposal> = Vec::new();
    for Slot { name, values, .. } in slots.into_iter().filter(|slot| !slot.repeats) {
        // `<title>` and breadcrumbs repeat the heading; a label's text repeats the value that was cut from it.
        let within = |a: &[Option<String>], b: &[Option<String>]| {
            a.iter().zip(b).all(|(a, b)| {
                a.as_ref().is_none_or(|a| b.as_ref().is_some_and(|b| b.contains(a) && b.len() < a.len() + 60))
            })
        };
        if varies(&values) && !proposals.iter().any(|(_, known)| within(known, &values)) {
            proposals.retain(|(_, known)| !within(&values, known));
            proposals.push((name, values));
        }
    }
    proposals.truncate(MAX_FIELDS);
    name_apart(proposals.iter_mut().map(|(name, _)| name));
    proposals
}

/// Whether at least half have a value, and they are not all the same.
pub(super) fn varies(values: &[Option<String>]) -> bool {
    let distinct: HashSet<_> = values.iter().flatten().collect();
    values.iter().flatten().count() * 2 >= values.len() && distinct.len() > 1
}

/// Numbers the names that repeat.
pub(super) fn name_apart<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = HashSet::default();
    for name in names {
        let stem = name.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{stem}_{number}");
        }
    }
}

/// Whether an element holds an article's paragraphs, which make one value together.
fn is_body(view: &View, node: Node) -> bool {
    let length = |node| view.texts_in(node).iter().map(|text| text.text.len()).sum::<usize>();
    let paragraphs = || node.children().filter(|child| child.tag() == Tag::P && length(*child) >= 60);
    paragraphs().count() >= 2 && node.find(Tag::H1).is_none()
}

/// A hash of the tags and first classes from the root down.
fn path(node: Node) -> u64 {
    let steps = std::iter::once(node).chain(node.ancestors()).take_while(|node| node.tag() != Tag::Body);
    steps.fold(0, |path, step| hash_shape(hash(path, step.name()), step.classes().next().unwrap_or_default()))
}
