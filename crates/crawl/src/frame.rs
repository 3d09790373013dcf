//! The frame that a site puts around every page.

use webmine_dom::{Node, Tag};

const ROLES: [&str; 4] = ["navigation", "contentinfo", "banner", "complementary"];
/// Whole ids and classes: `card-footer` and `has-sidebar` are no part of the frame.
const NAMES: [&str; 12] = [
    "breadcrumb",
    "breadcrumbs",
    "footer",
    "menu",
    "nav",
    "navbar",
    "navigation",
    "pager",
    "pagination",
    "sidebar",
    "site-footer",
    "site-header",
];

/// Whether a node is in a menu, a sidebar, or the site's header or footer, as far as the markup says so.
pub fn is_in_frame(node: Node) -> bool {
    let mut is_in_footer = false;
    for outer in std::iter::once(node).chain(node.ancestors()) {
        let is_named =
            |name: &str| outer.classes().chain(outer.attr("id")).any(|own| own.eq_ignore_ascii_case(name));
        match outer.tag() {
            // An article has a footer of its own.
            Tag::Article | Tag::Main => return false,
            Tag::Body => break,
            Tag::Nav | Tag::Aside => return true,
            Tag::Footer => is_in_footer = true,
            Tag::Header if outer.find(Tag::Nav).is_some() => return true,
            _ if is_named("footer") => is_in_footer = true,
            _ if outer.attr("role").is_some_and(|role| ROLES.contains(&role)) => return true,
            // A wrapper around most of the page is named for what else it holds.
            _ if outer.subtree().len() * 10 > outer.document().node_count() * 9 => {}
            _ if NAMES.into_iter().any(is_named) => return true,
            _ => {}
        }
    }
    is_in_footer
}
