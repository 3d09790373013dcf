//! A form's fields and buttons, as a browser sees them.

use webmine_dom::{Document, Node, Tag};

const MAX_FORMS: usize = 200;

/// Finding a form's controls takes a pass over the page, so only the first forms are looked at.
pub(super) fn forms<'d>(page: &'d Document<'d>) -> impl Iterator<Item = Node<'d>> {
    page.nodes().filter(|node| node.tag() == Tag::Form).take(MAX_FORMS)
}

/// A form's enabled controls.
pub(super) fn controls(form: Node<'_>) -> Vec<Node<'_>> {
    // `<table><form><tr>` leaves the form empty, yet browsers give it the rest of the table.
    let is_between_rows =
        form.parent().is_some_and(|parent| matches!(parent.tag(), Tag::Table | Tag::Tbody | Tag::Tr));
    let mut range = form.subtree();
    if is_between_rows && let Some(table) = form.ancestors().find(|node| node.tag() == Tag::Table) {
        let later =
            table.descendants().find(|node| node.tag() == Tag::Form && node.id().index() >= range.end);
        range.end = later.map_or(table.subtree().end, |node| node.id().index());
    }
    let owns = |node: &Node<'_>| match node.attr("form") {
        Some(id) => form.attr("id") == Some(id),
        None => range.contains(&node.id().index()),
    };
    let is_control =
        |node: &Node<'_>| matches!(node.tag(), Tag::Input | Tag::Select | Tag::Textarea | Tag::Button);
    form.document()
        .nodes()
        .filter(is_control)
        .filter(owns)
        .filter(|node| node.attr("disabled").is_none())
        .collect()
}

pub(super) fn kind(control: Node<'_>) -> String {
    let stated = control.attr("type").map(str::trim).filter(|kind| !kind.is_empty());
    match control.tag() {
        Tag::Input => stated.unwrap_or("text"),
        Tag::Button => stated.unwrap_or("submit"),
        _ => control.name(),
    }
    .to_ascii_lowercase()
}

pub(super) fn is_text(control: Node<'_>) -> bool {
    matches!(&*kind(control), "text" | "search") && control.attr("name").is_some_and(|name| !name.is_empty())
}

pub(crate) fn is_submit(control: Node<'_>) -> bool {
    matches!(control.tag(), Tag::Input | Tag::Button) && matches!(&*kind(control), "submit" | "image")
}

pub(super) fn is_private(control: Node<'_>) -> bool {
    matches!(&*kind(control), "password" | "email" | "tel" | "file" | "textarea")
}

/// The values that a `<select>` sends untouched.
pub(super) fn chosen(select: Node<'_>) -> Vec<String> {
    let options = || select.descendants().filter(|node| node.tag() == Tag::Option);
    let mut chosen: Vec<_> = options().filter(|option| option.attr("selected").is_some()).collect();
    if select.attr("multiple").is_none() {
        chosen = chosen.pop().or_else(|| options().next()).into_iter().collect();
    }
    chosen.into_iter().map(option_value).collect()
}

pub(super) fn option_value(option: Node<'_>) -> String {
    option.attr("value").map_or_else(|| option.text(), Into::into)
}
