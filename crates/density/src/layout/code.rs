//! The markup that highlighters put around a listing's lines.

use webmine_dom::{Node, Tag};

/// How far into the cell beside a gutter its code must start, in nodes.
const REACH: usize = 12;
/// A gutter has at most this many nodes.
const MOST_NODES: usize = 10_000;

/// Whether an element inside a listing is a line number, a column of them, or a button.
pub(super) fn is_furniture(node: Node, class: &str) -> bool {
    const NAMES: [&str; 6] = ["lineno", "linenum", "line-num", "numbering", "gutter", "ln-num"];
    let is_named = || {
        matches!(class, "ln" | "lnt")
            || NAMES.iter().any(|name| class.contains(name))
            || node.attr("style").is_some_and(|style| style.contains("user-select"))
    };
    node.tag() == Tag::Button || (has_only_digits(node) && is_named()) || is_gutter(node)
}

/// Whether an element is a column of line numbers beside a listing.
#[inline]
pub(super) fn is_gutter(node: Node) -> bool {
    let is_placed = match node.tag() {
        Tag::Td | Tag::Pre => node.next_sibling().is_some(),
        Tag::Div | Tag::Ul => node.previous_sibling().is_some_and(|previous| previous.tag() == Tag::Pre),
        _ => false,
    };
    is_placed && has_only_digits(node) && is_beside_code(node)
}

fn is_beside_code(node: Node) -> bool {
    let is_named = |name: &str| node.attr("class").is_some_and(|class| class.contains(name));
    if node.tag() != Tag::Td {
        return is_named("line") || is_named("gutter");
    }
    let next =
        std::iter::successors(node.next_sibling(), |node| node.next_sibling()).find(|node| node.is_element());
    let holds =
        |tag: Tag| next.is_some_and(|cell| cell.descendants().take(REACH).any(|node| node.tag() == tag));
    let is_code = || next.and_then(|cell| cell.attr("class")).is_some_and(|class| class.contains("code"));
    holds(Tag::Pre)
        || (is_named("num") && is_code())
        || (holds(Tag::Code) && (is_named("gutter") || counts_up(node)))
}

fn has_only_digits(node: Node) -> bool {
    let bytes = || node.descendants().filter_map(Node::as_text).flat_map(str::bytes);
    node.subtree().len() <= MOST_NODES
        && bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
        && bytes().any(|byte| byte.is_ascii_digit())
}

fn counts_up(node: Node) -> bool {
    let mut numbers = node.descendants().filter_map(Node::as_text).flat_map(str::split_ascii_whitespace);
    numbers.next() == Some("1") && numbers.next() == Some("2")
}

/// Whether an inline element inside a listing is a line of its own, which only a style sheet sets apart.
pub(super) fn starts_line(node: Node, class: &str) -> bool {
    let is_line = node.tag() == Tag::Code
        || class.split_ascii_whitespace().any(|class| class == "line" || class.ends_with("-line"))
        || node.attr("style").is_some_and(|style| style.contains("block") || style.contains("flex"));
    is_line && node.previous_sibling().is_some_and(|previous| previous.tag() == node.tag())
}
