//! The queries of a form that has only lists to choose from.

use webmine_dom::{Node, Tag};

use super::controls::option_value;
use super::purpose::{letters_of, mentions};

/// Lists that do not choose documents.
const OTHER_LISTS: &[&str] = &[
    "sort", "order", "lang", "locale", "currency", "theme", "quantity", "qty", "perpage", "pagesize", "limit",
];
/// The values of an option that chooses everything.
const ANY: &[&str] = &["", "all", "any", "*", "-1"];
const MAX_CHOICES: usize = 10_000;

/// Every combination of the lists that must be chosen from, with each option of one other list at a time.
pub(super) fn choices(controls: &[Node<'_>]) -> Vec<String> {
    let mut required = vec![String::new()];
    let mut optional = Vec::new();
    for &select in controls.iter().filter(|control| control.tag() == Tag::Select) {
        let Some(name) = select.attr("name") else { continue };
        if mentions(&letters_of(name), OTHER_LISTS) {
            continue;
        }
        let options =
            select.descendants().filter(|node| node.tag() == Tag::Option && node.attr("disabled").is_none());
        let (any, values): (Vec<_>, Vec<_>) =
            options.map(option_value).partition(|value| ANY.contains(&&*value.to_lowercase()));
        let pairs: Vec<_> =
            values.iter().map(|value| format!("{}={}", escape(name), escape(value))).collect();
        if !any.is_empty() && select.attr("required").is_none() {
            optional.extend(pairs);
        } else if !pairs.is_empty() {
            required = combinations(&required, &pairs);
        }
    }
    let mut all = if optional.is_empty() { required } else { combinations(&required, &optional) };
    all.retain(|choice| !choice.is_empty());
    all
}

/// Only what would be misread is escaped, so that a choice can be shown as it is.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('&', "%26").replace('=', "%3D").replace('+', "%2B")
}

fn combinations(starts: &[String], pairs: &[String]) -> Vec<String> {
    let join = |start: &String, pair: &String| {
        if start.is_empty() { pair.clone() } else { format!("{start}&{pair}") }
    };
    starts
        .iter()
        .flat_map(|start| pairs.iter().map(move |pair| join(start, pair)))
        .take(MAX_CHOICES)
        .collect()
}
