//! Values in the JSON that pages carry, JSON-LD above all.

use serde_json::Value;
use webmine_dom::unescape_attribute;

use super::view::one_line;

/// A script's JSON. Pages put line breaks into strings, and a semicolon at the end.
pub(super) fn parse(text: &str) -> Value {
    let text = text.replace(['\n', '\r', '\t'], " ");
    serde_json::from_str(text.trim().trim_end_matches(';')).unwrap_or_default()
}

/// The objects that the JSON describes: itself, or those of its array or its `@graph`.
pub(super) fn entities(json: &Value) -> Vec<&Value> {
    let described = |top| items(top).iter().flat_map(|item| item.get("@graph").map_or(items(item), items));
    described(json).collect()
}

/// An entity's types.
pub(super) fn types(entity: &Value) -> impl Iterator<Item = &str> {
    entity.get("@type").map_or(&[][..], items).iter().filter_map(Value::as_str)
}

/// An array's items, or any other value by itself.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The texts at a path such as `Product.offers.price`. Its first step is an entity's type or else a key, and
/// an array on the way stands for each of its items.
pub(super) fn at_path(json: &Value, path: &str) -> Vec<String> {
    let mut steps = path.split('.').peekable();
    let mut values = entities(json);
    let is_typed = |entity: &&Value, step: &str| types(entity).any(|own| own == step);
    if let Some(step) = steps.next_if(|step| values.iter().any(|entity| is_typed(entity, step))) {
        values.retain(|entity| is_typed(entity, step));
    }
    for step in steps {
        values = values.into_iter().filter_map(|value| value.get(step)).flat_map(items).collect();
    }
    let text = |value: &Value| match value {
        Value::String(text) => Some(one_line(&unescape_attribute(text))),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    };
    values.into_iter().filter_map(text).collect()
}
