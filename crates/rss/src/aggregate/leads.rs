//! The further feeds and sites that a page points to.

use webmine_core::{Url, site_of};
use webmine_dom::{Document, LinkKind, Tag};

use crate::feed::{declared_feeds, is_named_as_feed};

/// How many feeds, and how many links to other sites, are kept from one page.
const MAX_LEADS: usize = 8;
/// A link is in running text if one of this many elements around it is a paragraph.
const PARAGRAPH_DEPTH: usize = 3;
/// A shorter path is that of a section, whose feed is worth having, and not of one post.
const MIN_POST_PATH_BYTES: usize = 13;

/// Where a page points to further feeds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Leads {
    pub(super) feeds: Vec<Url>,
    /// The other sites that its running text links to.
    pub(super) links: Vec<Url>,
}

impl Leads {
    pub(super) fn of(document: &Document<'_>) -> Self {
        let mut leads = Self { feeds: declared_feeds(document).collect(), links: Vec::new() };
        let site = document.url().and_then(site_of);
        for link in document.links().into_iter().filter(|link| link.kind == LinkKind::Anchor) {
            let in_text = || {
                document.node(link.node).ancestors().take(PARAGRAPH_DEPTH).any(|node| node.tag() == Tag::P)
            };
            if is_named_as_feed(&link.url) {
                leads.feeds.push(link.url);
            } else if site_of(&link.url) != site && in_text() {
                leads.links.push(link.url);
            }
        }
        // Readers' comments are not news.
        leads.feeds.retain(|url| !url.path().contains("comments") && !is_below(url, document.url()));
        leads.feeds.truncate(MAX_LEADS);
        leads.links.truncate(MAX_LEADS);
        leads
    }
}

/// Whether a feed is the one page's own, as that of a post's comments is.
fn is_below(feed: &Url, page: Option<&Url>) -> bool {
    page.is_some_and(|page| {
        page.path().len() >= MIN_POST_PATH_BYTES && feed.as_str().starts_with(page.as_str())
    })
}
