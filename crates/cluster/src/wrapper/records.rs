//! Finds the repeated records of list pages.

use std::num::NonZeroUsize;

use foldhash::HashSet;
use webmine_dom::{Node, Tag};

use super::propose::{name_apart, varies};
use super::rule::{Css, Read, Rule};
use super::selectors::{field_name, names, tag};
use super::view::{View, column_heading, elders};
use super::{Expect, Field, List};

const MAX_LISTS: usize = 3;
const MAX_CANDIDATES: usize = 64;
const MAX_FIELDS: usize = 12;

/// Records of one page that are looked at.
const MAX_RECORDS: usize = 50;

type Found<'v, 'd> = (&'v View<'d>, Node<'d>);

/// The pages' main lists, largest first.
pub(super) fn lists(pages: &[&View]) -> Vec<List> {
    let (mut runs, mut seen) = (Vec::new(), HashSet::default());
    for view in pages.iter().take(3) {
        let found = view
            .document
            .nodes()
            .filter_map(|parent| Some((run(view, parent)?, view.texts_in(parent).len())));
        runs.extend(found.filter(|(selector, _)| seen.insert(selector.clone())));
    }
    runs.sort_by_key(|&(_, texts)| std::cmp::Reverse(texts));
    let selectors = runs.into_iter().take(MAX_CANDIDATES).filter_map(|(text, _)| Css::try_from(text).ok());
    let mut rated: Vec<_> = selectors.filter_map(|select| rate(pages, select)).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));

    let least = rated.first().map_or(0.0, |best| best.0 / 5.0);
    let (mut lists, mut taken): (Vec<List>, Vec<Found>) = (Vec::new(), Vec::new());
    for (_, list, records) in rated.into_iter().filter(|rated| rated.0 >= least) {
        let overlap =
            |(a, x): &Found, (b, y): &Found| std::ptr::eq(*a, *b) && (x.contains(*y) || y.contains(*x));
        if lists.len() < MAX_LISTS
            && !records.iter().any(|record| taken.iter().any(|other| overlap(record, other)))
        {
            lists.push(list);
            taken.extend(records);
        }
    }
    name_apart(lists.iter_mut().map(|list| &mut list.name));
    lists
}

/// A selector for the children of `parent`, if three or more are alike.
fn run(view: &View, parent: Node) -> Option<String> {
    let is_record =
        |child: &Node| child.is_element() && !matches!(child.tag(), Tag::P | Tag::Td | Tag::Th | Tag::Option);
    let children: Vec<_> =
        parent.children().filter(is_record).filter(|&child| !view.texts_in(child).is_empty()).collect();
    let middle = *children.get(children.len() / 2).filter(|_| children.len() >= 3)?;
    let alike = || children.iter().filter(|child| child.name() == middle.name());
    let is_shared = |class: &&str| {
        alike().filter(|child| child.classes().any(|own| own == *class)).count() * 3 >= alike().count() * 2
    };
    if alike().count() < 3 {
        return None;
    }
    let mut selector = match middle.classes().find(is_shared) {
        Some(class) => names(middle).into_iter().find(|(name, _)| name.ends_with(&format!(".{class}")))?.0,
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
fn rate<'v, 'd>(pages: &[&'v View<'d>], select: Css) -> Option<(f32, List, Vec<Found<'v, 'd>>)> {
    let (mut records, mut holders) = (Vec::new(), 0);
    for &view in pages {
        let (before, found) = (records.len(), view.document.select(&select.selector));
        records.extend(
            found.filter(|&node| !view.texts_in(node).is_empty()).take(MAX_RECORDS).map(|node| (view, node)),
        );
        holders += usize::from(records.len() > before);
    }
    let distinct: HashSet<_> = records.iter().map(|(_, record)| record.text()).collect();
    if holders * 2 < pages.len() || records.len() < 3 * holders || distinct.len() * 2 <= records.len() {
        return None;
    }

    let (mut fields, mut columns, mut tried): (Vec<Field>, Vec<Vec<_>>, _) =
        (Vec::new(), Vec::new(), HashSet::default());
    for (name, rule) in records.iter().take(6).flat_map(|&(view, record)| rules(view, record)) {
        if fields.len() < MAX_FIELDS && tried.insert(rule.clone()) {
            let value =
                |(view, record): &Found| rule.value(view, &rule.nodes(view, *record)).map(|(_, value)| value);
            let column: Vec<_> = records.iter().map(value).collect();
            if varies(&column) && !columns.contains(&column) {
                fields.push(Field {
                    name,
                    optional: column.contains(&None),
                    expect: Expect::Text,
                    rule: vec![rule],
                });
                columns.push(column);
            }
        }
    }
    // Rows that start with the same few labels on every page are one page's fields, not records.
    let leads: HashSet<_> = records.iter().map(|(view, record)| &view.texts_in(*record)[0].text).collect();
    let is_labelled = records.iter().all(|(view, record)| view.texts_in(*record)[0].looks_like_label());
    if fields.len() < 2 || is_labelled && fields.len() == 2 && leads.len() * 2 <= records.len() {
        return None;
    }
    name_apart(fields.iter_mut().map(|field| &mut field.name));
    let score =
        distinct.iter().map(|text| text.len().min(200) as f32).sum::<f32>() * (fields.len() as f32).sqrt();
    let name = field_name([records[0].1]).unwrap_or_else(|| "items".into());
    Some((score, List { name, optional: holders < pages.len(), select, field: fields }, records))
}

/// A named rule for each text of a record, and for its first link and picture.
fn rules(view: &View, record: Node) -> Vec<(String, Rule)> {
    let inside = || std::iter::once(record).chain(record.descendants());
    let first = |tag, name: &str, attribute: &str| {
        let node = inside().find(|node| node.tag() == tag && node.attr(attribute).is_some())?;
        Some((name.to_owned(), node, node, Read::Link(attribute.into())))
    };
    let texts = view.texts_in(record).iter().take(2 * MAX_FIELDS).map(|text| {
        let heading =
            column_heading(text.holder).map(Node::text).filter(|name| (1..=40).contains(&name.len()));
        let name =
            heading.or_else(|| field_name(text.node.ancestors().take_while(|&node| node != record).take(2)));
        let plain = if text.holder.tag() == Tag::A { "title" } else { "text" };
        (name.unwrap_or_else(|| plain.into()), text.node, text.holder, Read::Own)
    });
    let places = texts.chain(first(Tag::A, "link", "href")).chain(first(Tag::Img, "image", "src"));
    let rule = |(name, node, holder, read): (String, Node, Node, Read)| {
        let own = |node| {
            names(node)
                .into_iter()
                .find(|(name, trust)| *trust > 0.7 && !name.contains('#'))
                .map(|(name, _)| name)
        };
        let cell = |node: Node| {
            (node.tag() == Tag::Td).then(|| format!("td:nth-child({})", elders(node).count() + 1))
        };
        let step = |node| own(node).or_else(|| cell(node));
        let selector = step(holder).unwrap_or_else(|| match holder.parent().filter(|_| holder != record) {
            Some(parent) => format!("{} > {}", step(parent).unwrap_or_else(|| tag(parent)), tag(holder)),
            None => tag(holder),
        });
        let rule = Rule::new(Css::try_from(selector).ok()?, read);
        let nth = rule.matches(view, &rule.nodes(view, record)).position(|(found, _)| found == node)?;
        Some((name, Rule { nth: NonZeroUsize::new(nth + 1), ..rule }))
    };
    places.filter_map(rule).collect()
}
