//! Fields for what pages declare about themselves: JSON-LD, microdata and OpenGraph.

use foldhash::HashSet;
use serde_json::Value;
use webmine_dom::{Node, Tag};

use super::field::{Field, Type};
use super::json;
use super::names::{property_name, words};
use super::rule::{Css, Read, Rule};
use super::selectors::attribute;
use super::view::View;

const JSON_LD: &str = "script[type='application/ld+json']";
/// Entities that describe the site or the way to the page, and not what the page is about.
const FRAME_TYPES: [&str; 6] =
    ["BreadcrumbList", "ImageObject", "ItemList", "SiteNavigationElement", "WebPage", "WebSite"];
/// Properties that repeat the page's address or text, or describe a picture or another entity.
const SKIPPED: [&str; 13] = [
    "articleBody",
    "alt",
    "height",
    "isPartOf",
    "locale",
    "logo",
    "mainEntityOfPage",
    "position",
    "potentialAction",
    "review",
    "secure_url",
    "url",
    "width",
];
const NUMBERS: [&str; 7] =
    ["price", "low_price", "high_price", "rating", "rating_count", "review_count", "word_count"];
/// How many objects deep an entity is read.
const DEPTH: usize = 2;

/// A field for each property that a page declares, each with its wishes for a name.
pub(super) fn fields(pages: &[&View]) -> Vec<(Field, Vec<String>)> {
    let mut found = Vec::new();
    for node in pages.iter().flat_map(|page| page.document.nodes()) {
        if node.tag() == Tag::Script && node.attr("type") == Some("application/ld+json") {
            for entity in json::entities(&json::parse(node.raw_text())) {
                if let Some(kind) = json::types(entity).next().filter(|kind| !FRAME_TYPES.contains(kind)) {
                    walk(entity, &mut vec![kind], &mut found);
                }
            }
        } else {
            found.extend(declared(node));
        }
    }
    let mut seen = HashSet::default();
    let place = |field: &Field| (field.rule[0].select.clone(), field.rule[0].read.clone());
    let lists: HashSet<_> =
        found.iter().filter(|(field, _)| field.many).map(|(field, _)| place(field)).collect();
    found.retain(|(field, _)| field.many == lists.contains(&place(field)) && seen.insert(place(field)));
    found
}

fn walk<'a>(object: &'a Value, path: &mut Vec<&'a str>, found: &mut Vec<(Field, Vec<String>)>) {
    for (key, value) in object.as_object().into_iter().flatten() {
        if key.starts_with('@') || key.contains('.') || SKIPPED.contains(&key.as_str()) {
            continue;
        }
        path.push(key);
        match json::items(value).first() {
            Some(inner @ Value::Object(_)) if path.len() <= DEPTH => walk(inner, path, found),
            Some(Value::String(_) | Value::Number(_)) => {
                // `author.name` is the author.
                let property = if key == "name" && path.len() > 2 { path[1] } else { key };
                let wishes = vec![
                    property_name(property),
                    words(&path[1..].join(" ")).join("_"),
                    words(&path.join(" ")).join("_"),
                ];
                let many = json::items(value).len() > 1;
                found.extend(field(JSON_LD.into(), Read::Json(path.join(".")), many, wishes));
            }
            _ => {}
        }
        path.pop();
    }
}

/// OpenGraph, and the microdata that is not shown. What is shown becomes a field like any other text.
fn declared(node: Node) -> Option<(Field, Vec<String>)> {
    let value = ["content", "href"].into_iter().find(|name| node.attr(name).is_some())?;
    let (key, name) = ["property", "itemprop"].into_iter().find_map(|key| Some((key, node.attr(key)?)))?;
    let property = name.split_once(':').map_or(name, |(_, property)| property);
    if node.tag() == Tag::A || property.split(':').any(|part| SKIPPED.contains(&part)) {
        return None;
    }
    let wishes =
        vec![property_name(property), words(name).join("_"), words(&format!("item {name}")).join("_")];
    field(attribute(node, key, name), Read::Attribute(value.into()), property == "tag", wishes)
}

fn field(selector: String, read: Read, many: bool, mut wishes: Vec<String>) -> Option<(Field, Vec<String>)> {
    if wishes[0] == "date" {
        wishes.insert(1, "published".into());
    }
    let kind = match wishes[0].as_str() {
        "" => return None,
        "date" | "updated" => Type::Date,
        name if NUMBERS.contains(&name) => Type::Number,
        _ => Type::Text,
    };
    let rule = Rule {
        nth: (!many).then_some(std::num::NonZeroUsize::MIN),
        ..Rule::new(Css::try_from(selector).ok()?, read)
    };
    Some((Field { many, kind, rule: vec![rule], ..Field::default() }, wishes))
}
