//! Finds the fields of a list's records.

use std::num::NonZeroUsize;

use foldhash::HashSet;
use webmine_dom::{Node, Tag};

use super::field::Field;
use super::names::{Names, is_plural, is_singular, suggest};
use super::propose::{is_next_item, varies};
use super::rule::{Css, Read, Rule};
use super::selectors::{names, tag};
use super::view::{Text, View, column_heading, elders, labelled_parts, picture_attribute};

const MAX_TEXTS: usize = 12;
/// Rules are drawn from this many records.
const TEACHERS: usize = 12;
const HEADING_BYTES: std::ops::RangeInclusive<usize> = 1..=40;

/// A record, and the page that it is on.
pub(super) type Item<'v, 'd> = (&'v View<'d>, Node<'d>);

/// A field that may be kept.
struct Column {
    field: Field,
    wishes: Vec<String>,
}

impl Column {
    fn new(rule: Rule, wishes: Vec<String>) -> Self {
        Self { field: Field { rule: vec![rule], ..Field::default() }, wishes }
    }

    fn values(&self, records: &[Item]) -> Vec<Vec<String>> {
        let value =
            |(view, record): &Item| self.field.find(view, *record, &[]).map(|found| found.value.to_string());
        records.iter().map(|record| value(record).into_iter().collect()).collect()
    }
}

/// The texts that differ between the records, then the item's link and its picture.
pub(super) fn fields(records: &[Item]) -> Vec<Field> {
    let teachers = || records.iter().step_by(records.len().div_ceil(TEACHERS).max(1));
    let texts = teachers().flat_map(|&(view, record)| {
        let shown = view.texts_in(record).iter().filter(|text| text.has_words() && !text.is_hidden());
        shown.take(2 * MAX_TEXTS).flat_map(move |text| text_columns(view, record, text, records))
    });
    let mut table = Table { records, ..Table::default() };
    table.take(texts, MAX_TEXTS);
    table.take(teachers().flat_map(|&(view, record)| links(view, record)), 1);
    table.take(teachers().filter_map(|&(view, record)| picture(view, record)), 1);
    table.fields
}

/// The fields that three in four of the records have.
pub(super) fn common<'a>(fields: &'a [Field], records: &[Item]) -> Vec<&'a Field> {
    let count = |field: &Field| {
        records.iter().filter(|(view, record)| field.find(view, *record, &[]).is_some()).count()
    };
    fields.iter().filter(|field| count(field) * 4 >= records.len() * 3).collect()
}

#[derive(Default)]
struct Table<'a, 'v, 'd> {
    records: &'a [Item<'v, 'd>],
    fields: Vec<Field>,
    values: Vec<Vec<Vec<String>>>,
    tried: HashSet<Rule>,
    names: Names,
}

impl Table<'_, '_, '_> {
    /// Keeps up to `most` of the columns that vary and say something new.
    fn take(&mut self, columns: impl Iterator<Item = Column>, most: usize) {
        let limit = self.fields.len() + most;
        for mut column in columns {
            if self.fields.len() == limit {
                break;
            }
            if !self.tried.insert(column.field.rule[0].clone()) {
                continue;
            }
            let shown = column.values(self.records);
            let is_known = |known: &Vec<Vec<String>>| {
                shown.iter().zip(known).all(|(new, old)| new.is_empty() || new == old)
            };
            if varies(&shown) && !self.values.iter().any(is_known) {
                uncut(&mut column.field, self.records);
                let (name, optional) = (self.names.claim(&column.wishes), shown.iter().any(Vec::is_empty));
                self.fields.push(Field { name, optional, ..column.field });
                self.values.push(shown);
            }
        }
    }
}

/// The ways of reading one text of a record: by its label if it has one, and otherwise by its place.
fn text_columns<'d>(
    view: &View<'d>,
    record: Node<'d>,
    text: &Text<'d>,
    records: &[Item<'_, 'd>],
) -> Vec<Column> {
    let inside = text.node.ancestors().take_while(|&node| record.contains(node));
    let whole =
        inside.filter(|&node| view.is_running_text(node) || node != record && view.is_body(node)).last();
    let (holder, read) = whole.map_or((text.holder, Read::Own), |whole| (whole, Read::All));
    let Some(rule) = rule_for(record, holder, read) else { return Vec::new() };
    // A label is a text that other records have too.
    let is_shared = |label: &str| {
        let has =
            |(view, record): &&Item| view.texts_in(*record).iter().any(|text| text.text.contains(label));
        records.iter().filter(has).count() * 3 >= records.len().max(4)
    };
    let parts = labelled_parts(&text.text);
    if whole.is_none() && !parts.is_empty() && parts.iter().all(|(label, _)| is_shared(label)) {
        let with_colon = |label: &str| {
            format!("{label}{}", if text.text.contains(&format!("{label}：")) { '：' } else { ':' })
        };
        let column = |(i, (label, _)): (usize, &(&str, &str))| {
            let until = parts.get(i + 1).map(|(next, _)| with_colon(next));
            Column::new(Rule { from: Some(with_colon(label)), until, ..rule.clone() }, vec![(*label).into()])
        };
        return parts.iter().enumerate().map(column).collect();
    }
    let is_label = |text: &&Text| {
        record.contains(text.node) && text.looks_like_label() && text.label().is_some_and(is_shared)
    };
    if is_label(&text) {
        return Vec::new();
    }
    let label = view.texts[..view.position(text.node)].last().filter(is_label).and_then(Text::label);
    let heading = column_heading(holder).map(Node::text).filter(|name| HEADING_BYTES.contains(&name.len()));
    let found: Vec<Vec<_>> = records
        .iter()
        .map(|(view, record)| rule.matches(view, &rule.nodes(view, *record)).collect())
        .collect();
    let samples: Vec<_> = found.iter().flatten().map(|(_, value)| value.as_str()).collect();
    let mut wishes: Vec<_> = label.map(String::from).into_iter().chain(heading).collect();
    let counts: HashSet<_> = found.iter().map(Vec::len).filter(|&count| count > 0).collect();
    let is_alone = counts.iter().all(|&count| count == 1);
    let own = [text.text.as_str()];
    wishes.extend(suggest(holder, Some(record), if is_alone { &samples } else { &own[..] }));
    if wishes.is_empty() && text.holder.tag() == Tag::A {
        wishes.push("title".into());
    }

    let position = view.position(text.node);
    let is_item = view.texts[..position]
        .iter()
        .rfind(|text| text.has_words())
        .is_some_and(|last| is_next_item(last, text));
    let has_next = view.texts[position + 1..]
        .iter()
        .find(|text| text.has_words())
        .is_some_and(|next| is_next_item(text, next));
    let many = is_plural(&wishes) || counts.len() > 1 && (is_item || has_next) && !is_singular(&wishes);
    if many && is_item {
        return Vec::new();
    }
    let rule = match label {
        Some(label) => Rule { after: Some(label.into()), ..rule },
        None if many => rule,
        None => {
            let node = whole.unwrap_or(text.node);
            let Some(nth) =
                rule.matches(view, &rule.nodes(view, record)).position(|(found, _)| found == node)
            else {
                return Vec::new();
            };
            // Where records differ in how many they have, the second may be anything.
            if nth > 0 && counts.len() > 1 {
                return Vec::new();
            }
            Rule { nth: NonZeroUsize::new(nth + 1), ..rule }
        }
    };
    vec![Column { field: Field { many, rule: vec![rule], ..Field::default() }, wishes }]
}

/// A rule for an element of a record, by its own name, its column or its parent.
fn rule_for(record: Node, holder: Node, read: Read) -> Option<Rule> {
    let own = |node| {
        names(node)
            .into_iter()
            .find(|(name, trust)| *trust > 0.7 && !name.contains('#'))
            .map(|(name, _)| name)
    };
    let cell =
        |node: Node| (node.tag() == Tag::Td).then(|| format!("td:nth-child({})", elders(node).count() + 1));
    let step = |node| own(node).or_else(|| cell(node));
    let selector = step(holder).unwrap_or_else(|| match holder.parent().filter(|_| holder != record) {
        Some(parent) => format!("{} > {}", step(parent).unwrap_or_else(|| tag(parent)), tag(holder)),
        None => tag(holder),
    });
    Some(Rule::new(Css::try_from(selector).ok()?, read))
}

fn address_column(view: &View, record: Node, node: Node, attribute: &str, name: &str) -> Option<Column> {
    let rule = rule_for(record, node, Read::Link(attribute.into()))?;
    let nth = rule.matches(view, &rule.nodes(view, record)).position(|(found, _)| found == node)?;
    Some(Column::new(Rule { nth: NonZeroUsize::new(nth + 1), ..rule }, vec![name.into()]))
}

/// A record's links, the likeliest to be the item's own first: in or around a heading, around a picture, longest.
fn links(view: &View, record: Node) -> Vec<Column> {
    let leads_away = |node: &Node| {
        node.tag() == Tag::A
            && node
                .attr("href")
                .is_some_and(|href| !href.starts_with('#') && !href.starts_with("javascript:"))
    };
    let mut links: Vec<_> = std::iter::once(record).chain(record.descendants()).filter(leads_away).collect();
    links.sort_by_cached_key(|link| {
        let mut near = link.ancestors().take(2).chain(link.descendants());
        let is_title = near.any(|node| node.tag().heading_level().is_some());
        std::cmp::Reverse((is_title, link.find(Tag::Img).is_some(), link.text().len()))
    });
    links.into_iter().filter_map(|link| address_column(view, record, link, "href", "link")).collect()
}

fn picture(view: &View, record: Node) -> Option<Column> {
    let image = record.find(Tag::Img)?;
    address_column(view, record, image, picture_attribute(image)?, "image")
}

/// Where some of a field's texts are cut with an ellipsis and an attribute has them whole, reads that first.
fn uncut(field: &mut Field, records: &[Item]) {
    let whole = records.iter().filter(|_| !field.many).find_map(|&(view, record)| {
        let found = field.find(view, record, &[])?;
        let text = found.value.as_text()?;
        let start =
            text.strip_suffix('…').or_else(|| text.strip_suffix(".."))?.trim_end_matches(['.', '…', ' ']);
        let around = found.node.ancestors().take_while(|&node| record.contains(node));
        let mut attributes = around
            .chain(record.descendants())
            .flat_map(|node| ["title", "alt", "aria-label"].map(|name| (node, name)));
        let (node, name) = attributes.find(|(node, name)| {
            node.attr(name)
                .is_some_and(|value| value.trim().starts_with(start) && value.trim().len() > start.len())
        })?;
        rule_for(record, node, Read::Attribute(name.into()))
    });
    if let Some(rule) = whole {
        field.rule.insert(0, rule);
    }
}
