//! Finds the repeated records of list pages.

use foldhash::{HashMap, HashSet};
use webmine_crawl::is_in_frame;
use webmine_dom::{Node, Tag};

use super::columns::{self, Item};
use super::field::List;
use super::names::{Names, is_plural, own_name, suggest};
use super::propose::Bodies;
use super::rule::{Css, Read};
use super::selectors::{names, tag};
use super::view::View;

const MAX_LISTS: usize = 3;
const MAX_CANDIDATES: usize = 64;
/// A row of links or spans with no more text each than this is one field's values.
const TAG_BYTES: usize = 24;

/// Records of one page that are looked at.
const MAX_RECORDS: usize = 50;

/// The pages' main lists, largest first.
pub(super) fn lists(pages: &[&View], bodies: &Bodies) -> Vec<List> {
    let (mut runs, mut seen) = (Vec::new(), HashSet::default());
    for view in pages {
        let found = view
            .document
            .nodes()
            .filter_map(|parent| Some((run(view, parent, bodies)?, view.texts_in(parent).len())));
        runs.extend(found.filter(|(selector, _)| seen.insert(selector.clone())));
    }
    runs.sort_by_key(|&(_, texts)| std::cmp::Reverse(texts));
    let selectors = runs.into_iter().take(MAX_CANDIDATES).filter_map(|(text, _)| Css::try_from(text).ok());
    let mut rated: Vec<_> = selectors.filter_map(|select| rate(pages, select)).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));

    let least = rated.first().map_or(0.0, |best| best.0 / 5.0);
    let (mut lists, mut taken): (Vec<List>, Vec<Item>) = (Vec::new(), Vec::new());
    for (_, list, records) in rated.into_iter().filter(|rated| rated.0 >= least) {
        let overlap =
            |(a, x): &Item, (b, y): &Item| std::ptr::eq(*a, *b) && (x.contains(*y) || y.contains(*x));
        if lists.len() < MAX_LISTS
            && !records.iter().any(|record| taken.iter().any(|other| overlap(record, other)))
        {
            lists.push(list);
            taken.extend(records);
        }
    }
    let mut taken = Names::default();
    for list in &mut lists {
        list.name = taken.claim(std::slice::from_ref(&list.name));
    }
    lists
}

/// A selector for the children of `parent`, if three or more are alike.
fn run(view: &View, parent: Node, bodies: &Bodies) -> Option<String> {
    let is_record =
        |child: &Node| child.is_element() && !matches!(child.tag(), Tag::P | Tag::Td | Tag::Th | Tag::Option);
    let children: Vec<_> =
        parent.children().filter(is_record).filter(|&child| !view.texts_in(child).is_empty()).collect();
    let middle = *children.get(children.len() / 2).filter(|_| children.len() >= 3)?;
    let alike = || children.iter().filter(|child| child.name() == middle.name());
    let is_shared = |class: &&str| {
        alike().filter(|child| child.classes().any(|own| own == *class)).count() * 3 >= alike().count() * 2
    };
    let is_text = |node: Node| matches!(node.tag(), Tag::Pre | Tag::Code | Tag::P) || bodies.contains(node);
    if alike().count() < 3
        || is_in_frame(middle)
        || std::iter::once(parent).chain(parent.ancestors()).any(is_text)
    {
        return None;
    }
    let mut selector = match middle.classes().find(is_shared) {
        Some(class) => names(middle).into_iter().find(|(name, _)| name.ends_with(&format!(".{class}")))?.0,
        // Boxes that each have a class of their own are the parts of a page.
        None if middle.tag() == Tag::Div
            && alike().filter(|child| child.classes().next().is_some()).count() * 2 > alike().count() =>
        {
            return None;
        }
        None => tag(middle),
    };
    for ancestor in middle.ancestors().filter(|node| node.is_element()) {
        match names(ancestor).into_iter().find(|(_, trust)| *trust > 0.7) {
            Some((name, _)) => return Some(format!("{name} > {selector}")),
            None => selector = format!("{} > {selector}", tag(ancestor)),
        }
    }
    Some(selector)
}

/// How much varying text a list has, with its fields and records; none for menus and rare lists.
fn rate<'v, 'd>(pages: &[&'v View<'d>], select: Css) -> Option<(f32, List, Vec<Item<'v, 'd>>)> {
    let (mut records, mut spellings) = (Vec::new(), HashMap::<Vec<String>, usize>::default());
    for &view in pages {
        let found = view.document.select(&select.selector).filter(|&node| !view.texts_in(node).is_empty());
        let found: Vec<_> = found.take(MAX_RECORDS).collect();
        if !found.is_empty() {
            *spellings.entry(found.iter().map(|record| record.text()).collect()).or_default() += 1;
        }
        records.extend(found.into_iter().map(|node| (view, node)));
    }
    // A shop's collections share their products, but a menu is the same from first to last on most pages.
    let with_list: usize = spellings.values().sum();
    let is_menu = spellings.values().any(|&pages| pages > 1 && pages * 3 > with_list * 2);
    // Each section may have a menu of its own: a few words to a line, and the same on all its pages.
    let is_terse = spellings.keys().flatten().all(|text| text.len() <= TAG_BYTES);
    let is_menu = is_menu || is_terse && spellings.len() * 2 <= with_list;
    if records.is_empty() || with_list * 3 < pages.len() || is_menu || are_tags(&records) {
        return None;
    }
    let fields = columns::fields(&records);
    // Rows that start with the same few labels on every page are one page's fields, not records.
    let leads: HashSet<_> = records.iter().map(|(view, record)| &view.texts_in(*record)[0].text).collect();
    let labelled = records.iter().filter(|(view, record)| {
        view.texts_in(*record)[0].looks_like_label() && view.texts_in(*record)[0].holder.tag() != Tag::A
    });
    let is_facts = labelled.count() * 3 >= records.len() * 2 && leads.len() * 2 <= records.len();
    let is_table = records[0].1.children().filter(|child| child.tag() == Tag::Td).count() > 2;
    // Records have two parts in common, of which one is a text.
    let common = columns::common(&fields, &records);
    let has_text = common.iter().any(|field| !matches!(field.rule[0].read, Read::Link(_)));
    if common.len() < 2
        || !has_text
        || is_facts && !is_table && with_list > 1 && records.len() <= leads.len() * with_list
    {
        return None;
    }
    let distinct: HashSet<_> = spellings.keys().flatten().collect();
    let score =
        distinct.iter().map(|text| text.len().min(200) as f32).sum::<f32>() * (common.len() as f32).sqrt();
    let name = own_name(records[0].1).unwrap_or_else(|| "items".into());
    Some((score, List { name, optional: with_list < pages.len(), select, field: fields }, records))
}

/// Whether the records are single words, such as a post's tags.
fn are_tags(records: &[Item]) -> bool {
    let texts =
        || records.iter().flat_map(|(view, record)| view.texts_in(*record)).filter(|text| text.has_words());
    let Some(first) = texts().next().filter(|_| texts().count() <= records.len()) else { return false };
    let is_short = texts().map(|text| text.text.len()).sum::<usize>() <= TAG_BYTES * records.len();
    is_short && matches!(records[0].1.tag(), Tag::A | Tag::Span)
        || is_plural(&suggest(first.holder, None, &[]))
}
