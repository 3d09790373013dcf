//! The answers of search APIs.

use serde_json::Value;
use webmine_core::{Page, Request, Url, site_of};
use webmine_crawl::same_host;
use webmine_dom::Document;

use crate::Record;
use crate::listing::{Item, Listing};
use crate::record::{named, whole_text};

const LINKS: [&str; 9] =
    ["url", "link", "permalink", "href", "html_url", "web_url", "absolute_url", "uri", "path"];
const NEXT: [&str; 5] = ["next_url", "next_page_url", "nextpage", "next_page", "next"];
const TOTALS: [&str; 9] = [
    "total",
    "total_count",
    "totalcount",
    "total_results",
    "totalresults",
    "numfound",
    "nbhits",
    "filtered_table_rows_count",
    "count",
];
/// What results are called, and the arrays beside them that are none.
const RESULTS: [&str; 9] = ["results", "hits", "items", "docs", "rows", "records", "data", "list", "search"];
const ASIDES: [&str; 7] = ["facet", "aggregation", "suggest", "error", "column", "links", "filter"];
/// Values that belong to the search and not to the document.
const OF_THE_SEARCH: [&str; 7] =
    ["score", "_score", "rank", "position", "highlight", "highlights", "_highlightResult"];
/// Objects that only wrap a result's fields.
const ENVELOPES: [&str; 4] = ["_source", "attributes", "fields", "document"];
const DEPTH: usize = 3;

/// The page's JSON, if that is what it is. Some servers call it HTML or plain text.
pub(crate) fn parse(page: &Page) -> Option<Value> {
    let bytes = page.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&page.bytes).trim_ascii_start();
    if matches!(bytes.first(), Some(b'{' | b'[')) {
        serde_json::from_str(page.text().trim()).ok()
    } else {
        None
    }
}

/// The results in an answer from `url`; `None` if it has no array of objects.
pub(crate) fn listing(answer: &Value, url: &Url) -> Option<Listing> {
    let mut arrays = Vec::new();
    find_arrays(answer, "results", DEPTH, &mut arrays);
    let (_, results) =
        arrays.into_iter().max_by_key(|(name, items)| (RESULTS.contains(name), items.len()))?;
    let columns = answer.get("columns").and_then(Value::as_array);
    let item = |result: &Value| {
        let mut fields = Vec::new();
        match (result, columns) {
            (Value::Array(cells), Some(columns)) => {
                for (column, cell) in columns.iter().zip(cells) {
                    flatten(cell, column.as_str().unwrap_or_default(), DEPTH, &mut fields);
                }
            }
            _ => flatten(result, "", DEPTH, &mut fields),
        }
        match named(&fields, &LINKS)
            .filter(|link| link.contains(['/', '?']))
            .and_then(|link| url.join(link).ok())
        {
            Some(link) if site_of(&link) == site_of(url) && whole_text(&fields).is_none() => Item::Link(link),
            link => Item::Inline(
                Record::of_fields(fields, url).into(),
                link.filter(|link| site_of(link) == site_of(url)),
            ),
        }
    };
    let next = beside(answer, &NEXT, &|value| {
        value
            .get("href")
            .unwrap_or(value)
            .as_str()
            .filter(|link| link.contains(['/', '?']))
            .and_then(|link| url.join(link).ok())
    });
    let total =
        beside(answer, &TOTALS, &|value| usize::try_from(value.get("value").unwrap_or(value).as_u64()?).ok());
    let next = next.filter(|next| same_host(next, url)).map(Request::get);
    Some(Listing { items: results.iter().map(item).collect(), next, total })
}

/// A document that came as one JSON object.
pub(crate) fn record(object: &Value, url: &Url) -> Record {
    let mut fields = Vec::new();
    flatten(object, "", DEPTH, &mut fields);
    Record::of_fields(fields, url)
}

fn find_arrays<'a>(value: &'a Value, name: &'a str, depth: usize, found: &mut Vec<(&'a str, &'a [Value])>) {
    match value {
        Value::Array(items) if items.iter().all(|item| item.is_object() || item.is_array()) => {
            found.push((name, items))
        }
        Value::Object(object) if depth > 0 => {
            for (name, inner) in
                object.iter().filter(|(name, _)| !ASIDES.iter().any(|aside| name.contains(aside)))
            {
                find_arrays(inner, name, depth - 1, found);
            }
        }
        _ => {}
    }
}

/// The first usable value under one of `names`, in the answer or in an object directly inside it.
fn beside<T>(answer: &Value, names: &[&str], read: &dyn Fn(&Value) -> Option<T>) -> Option<T> {
    let top = answer.as_object()?;
    let objects = || std::iter::once(top).chain(top.values().filter_map(Value::as_object));
    let values = |name| objects().flatten().filter(move |(key, _)| key.eq_ignore_ascii_case(name));
    names.iter().flat_map(|name| values(name)).find_map(|(_, value)| read(value))
}

/// Adds a value's texts, named by their paths.
fn flatten(value: &Value, name: &str, depth: usize, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(object) if depth > 0 => {
            for (key, inner) in object.iter().filter(|(key, _)| !OF_THE_SEARCH.contains(&key.as_str())) {
                let path = if name.is_empty() || ENVELOPES.contains(&name) {
                    key.clone()
                } else {
                    format!("{name}.{key}")
                };
                flatten(inner, &path, depth - 1, fields);
            }
        }
        Value::Array(items) => {
            fields.push((name.into(), items.iter().filter_map(text).collect::<Vec<_>>().join("; ")))
        }
        _ => fields.extend(text(value).map(|text| (name.into(), text))),
    }
}

/// A plain value as text, without the markup that marks a query's words or sets a body.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if text.contains("</") => {
            Some(Document::parse(text.as_str()).ok()?.body()?.text())
        }
        Value::String(text) => Some(text.trim().into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
