//! JSON Feed 1.0 and 1.1.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::dates::{DateKind, Dates, WrittenDate};
use super::{Entry, Feed, Flaw, Format};
use crate::html;

/// The feed and its entries' dates; `None` if the text is not a JSON Feed.
pub(super) fn read(text: &str) -> Option<(Feed, Vec<Dates<'static>>)> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut parts = Parts { head: Map::new(), feed: Feed::new(Format::Json), dates: Vec::new() };
    let whole = serde_json::Deserializer::from_str(text).deserialize_map(&mut parts).is_ok();
    let Parts { head, mut feed, dates } = parts;
    let head = Value::Object(head);
    if feed.entries.is_empty() && !field(&head, "version").is_some_and(|version| version.contains("jsonfeed"))
    {
        return None;
    }
    feed.title = html::one_line(&field(&head, "title").unwrap_or_default());
    feed.site = field(&head, "home_page_url");
    feed.language = field(&head, "language");
    feed.set_default_author(author(&head));
    if !whole {
        feed.flaws.push(Flaw::Cut { entries: feed.entries.len() });
    }
    Some((feed, dates))
}

fn field(object: &Value, name: &str) -> Option<String> {
    match &object[name] {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn author(object: &Value) -> Option<String> {
    field(&object["authors"][0], "name").or_else(|| field(&object["author"], "name"))
}

fn entry(item: &Value) -> Entry {
    let get = |name| field(item, name);
    let as_html = |name| get(name).map(|text| html::from_text(&text));
    Entry {
        id: get("id").unwrap_or_default(),
        title: html::one_line(&get("title").unwrap_or_default()),
        url: get("url").or_else(|| get("external_url")),
        author: author(item),
        language: get("language"),
        categories: item["tags"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(String::from)
            .collect(),
        summary_html: as_html("summary").unwrap_or_default(),
        content_html: get("content_html").or_else(|| as_html("content_text")).unwrap_or_default(),
        ..Entry::default()
    }
}

fn dates(item: &Value) -> Dates<'static> {
    let mut dates = Dates::new();
    for (kind, name) in [(DateKind::Published, "date_published"), (DateKind::Updated, "date_modified")] {
        if let Some(text) = field(item, name) {
            dates.push(WrittenDate { kind, text: text.into() });
        }
    }
    dates
}

/// Keeps each item as it is read, so that a cut loses only what follows it.
struct Parts {
    head: Map<String, Value>,
    feed: Feed,
    dates: Vec<Dates<'static>>,
}

impl<'de> Visitor<'de> for &mut Parts {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a feed or its items")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if name == "items" {
                map.next_value_seed(&mut *self)?;
            } else {
                self.head.insert(name, map.next_value()?);
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Value>()? {
            if item.as_object().is_some_and(|fields| !fields.is_empty()) {
                self.dates.push(dates(&item));
                self.feed.entries.push(entry(&item));
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Parts {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, items: D) -> Result<(), D::Error> {
        items.deserialize_seq(self)
    }
}
