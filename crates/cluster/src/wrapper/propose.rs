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

    let name =
        |node: Node| field_name(std::iter::once(node).chain(node.parent())).unwrap_or_else(|| "text".into());

    let (mut slots, mut numbers) = (Vec::new(), HashMap::default());
    for (page, view) in pages.iter().enumerate() {
        let mut note = |key: u64, name: &dyn Fn() -> String, value: String| {
            let number = *numbers.entry(key).or_insert_with(|| {
                slots.push(Slot { name: name(), values: vec![None; pages.len()], repeats: false });
                slots.len() - 1
            });
            let slot = &mut slots[number];
            slot.repeats |= *slot.values[page].get_or_insert_with(|| value.clone()) != value;
        };
        let bodies: Vec<_> = view.document.nodes().filter(|&node| is_body(view, node)).collect();
        for (i, text) in view.texts.iter().enumerate() {
            if let Some(body) = bodies.iter().find(|body| body.contains(text.node)) {
                if view.position(*body) == i {
                    note(!path(*body), &|| name(*body), body.text());
                }
                continue;
            }
            let before = view.texts[..i].last().filter(|before| before.looks_like_label());
            let is_heading = text.holder.tag() == Tag::Title || text.holder.tag().heading_level().is_some();
            let inline = if is_heading { Vec::new() } else { labelled_parts(&text.text) };
            match before.and_then(|before| before.label()).filter(is_template) {
                _ if !inline.is_empty() => {
                    for (label, value) in inline {
                        note(hash(1, label), &|| label.into(), value.into());
                    }
                }
                Some(label) => note(hash(0, label), &|| label.into(), bare(&text.text).into()),
                None => note(path(text.holder), &|| name(text.holder), text.text.clone()),
            }
        }
    }

    let mut proposals: Vec<Proposal> = Vec::new();
    for Slot { name, values, .. } in slots.into_iter().filter(|slot| !slot.repeats) {
        if varies(&values) && !proposals.iter().any(|(_, known)| repeats(&values, known)) {
            proposals.retain(|(_, known)| !repeats(known, &values));
            proposals.push((name, values));
        }
        if proposals.len() == MAX_FIELDS {
            break;
        }
    }
    name_apart(proposals.iter_mut().map(|(name, _)| name));
    proposals
}

/// Whether one field is only another with fixed text around it, as `<title>` is the heading and the site's name.
fn repeats(longer: &[Option<String>], shorter: &[Option<String>]) -> bool {
    let pages = longer.iter().zip(shorter).filter_map(|(longer, shorter)| Some((longer.as_ref()?, shorter)));
    let mut frames = pages.map(|(longer, shorter)| longer.split_once(shorter.as_ref()?));
    frames.next().flatten().is_some_and(|first| frames.all(|frame| frame == Some(first)))
}

/// The labels and values of a text such as `Club price: $7` or `来源：日报 作者：王明`.
fn labelled_parts(text: &str) -> Vec<(&str, &str)> {
    let is_label = |label: &str| {
        (1..=16).contains(&label.chars().count()) && label.chars().all(|c| c.is_alphabetic() || c == ' ')
    };
    // Each label's start, its colon, and its value's start.
    let mut labels: Vec<[usize; 3]> = Vec::new();
    for (at, colon) in text.match_indices([':', '：']).take(16) {
        let start = if labels.is_empty() { 0 } else { text[..at].rfind(' ').map_or(0, |space| space + 1) };
        if is_label(&text[start..at]) && !text[at..].starts_with("://") {
            labels.push([start, at, at + colon.len()]);
        }
    }
    let ends = labels.iter().skip(1).map(|&[start, ..]| start).chain([text.len()]);
    let parts = labels
        .iter()
        .zip(ends)
        .map(|(&[start, colon, value], end)| (text[start..colon].trim(), text[value..end].trim()));
    parts.filter(|(_, value)| !value.is_empty()).collect()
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
