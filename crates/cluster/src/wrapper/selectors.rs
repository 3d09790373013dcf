//! CSS selectors that reach an element, and how likely each is to hold on other pages.

use webmine_dom::{Node, Tag};

use super::view::elders;

/// A selector's text, and its trust: about 1 for an element's own id, 0 for a bare tag, less for a position.
pub(super) type Trusted = (String, f32);

fn identifier(name: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = cssparser::serialize_identifier(name, &mut escaped);
    escaped
}

pub(super) fn tag(node: Node) -> String {
    identifier(node.name())
}

/// The selector for elements of this tag whose attribute has this value.
pub(super) fn attribute(node: Node, name: &str, value: &str) -> String {
    let mut quoted = String::new();
    let _ = cssparser::serialize_string(value, &mut quoted);
    format!("{}[{name}={quoted}]", tag(node))
}

/// The selectors that name the element itself, most trusted first.
pub(super) fn names(node: Node) -> Vec<Trusted> {
    let tag = tag(node);
    // Numbers in a name are often a row's or a record's.
    let doubt = |name: &str| if name.contains(|c: char| c.is_ascii_digit()) { 0.4 } else { 0.0 };
    let mut names: Vec<Trusted> = Vec::new();
    for key in ["itemprop", "property", "name"].into_iter().take(if node.tag() == Tag::Meta { 3 } else { 2 })
    {
        if let Some(value) = node.attr(key) {
            names.push((attribute(node, key, value), 1.1));
        }
    }
    if let Some(id) = node.attr("id").filter(|id| !id.is_empty()) {
        names.push((format!("{tag}#{}", identifier(id)), 1.0 - doubt(id)));
    }
    let classes = node.classes().take(3);
    names.extend(classes.map(|class| (format!("{tag}.{}", identifier(class)), 0.8 - doubt(class))));
    names.sort_by(|a, b| b.1.total_cmp(&a.1));
    names
}

/// Selectors for an element, from its own names to its exact place below a named ancestor.
pub(super) fn reaching(node: Node) -> Vec<Trusted> {
    let mut own = names(node);
    own.push((tag(node), if node.tag() == Tag::H1 { 0.8 } else { 0.0 }));
    if node.tag() == Tag::Td && elders(node).next().is_some() {
        own.push(("td:not(:first-child)".into(), 0.1));
    }
    let mut selectors = own.clone();
    let numbered = |node: Node| {
        let place = elders(node).filter(|elder| elder.name() == node.name()).count() + 1;
        format!("{}:nth-of-type({place})", tag(node))
    };
    let (mut between, mut exact, mut anchors) = (String::new(), numbered(node), 0.0);
    for (height, ancestor) in node.ancestors().filter(|node| node.is_element()).take(12).enumerate() {
        let mut anchor_names = names(ancestor);
        if ancestor.tag() == Tag::Body || ancestor.tag().heading_level().is_some() {
            anchor_names.push((tag(ancestor), if ancestor.tag() == Tag::H1 { 1.0 } else { 0.2 }));
        }
        for (anchor, trust) in anchor_names.iter().take(2) {
            let trust = trust * 0.5 - 0.1 * anchors - 0.02 * height as f32;
            for (name, own_trust) in &own {
                // A second name adds little to a good first one, and is one more thing that can change.
                let trust = own_trust + if *own_trust > 0.5 { -0.05 - 0.02 * anchors } else { trust };
                selectors.push((format!("{anchor} > {between}{name}"), trust));
                selectors.extend((height > 0).then(|| (format!("{anchor} {name}"), trust - 0.03)));
            }
            selectors.push((format!("{anchor} > {exact}"), trust - 0.9));
        }
        anchors += f32::from(!anchor_names.is_empty());
        if anchors == 3.0 {
            break;
        }
        between = format!("{} > {between}", tag(ancestor));
        exact = format!("{} > {exact}", numbered(ancestor));
    }
    selectors
}
