//! Reading the page behind an entry.

use webmine_core::{Article, Fetch, FetchError, Page, Url, site_of};
use webmine_density::PageKind;
use webmine_dom::{Document, LinkKind, Tag};

use super::Aggregator;
use crate::Error;
use crate::feed::{declared_feeds, is_named_as_feed};

/// How many feeds, and how many links to other sites, are kept from one page.
const MAX_LEADS: usize = 8;

/// An article read from its pages.
pub(super) struct Reading {
    pub(super) article: Article,
    pub(super) leads: Leads,
    /// Why a later page is missing from the article.
    pub(super) error: Option<Error>,
}

/// Where a page points to further feeds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Leads {
    pub(super) feeds: Vec<Url>,
    /// The other sites that its running text links to.
    pub(super) links: Vec<Url>,
}

impl Aggregator {
    /// Fetches and extracts an article, and joins its further pages to it.
    pub(super) fn read_pages(&self, fetch: &dyn Fetch, url: &Url) -> Result<Reading, Error> {
        let page = get_html(fetch, url)?;
        let document = Document::from_page(&page)?;
        let mut whole = self.extractor.extract_document(&document);
        match whole.kind {
            PageKind::Index => return Err(Error::NotArticle("an index".into())),
            PageKind::LoginWall => return Err(Error::NotArticle("a login wall".into())),
            PageKind::Error => return Err(Error::ErrorPage),
            // A feed vouches for a page that is merely short.
            _ => {}
        }
        let error = match self.extractor.join_pages(&mut whole, fetch) {
            Err(webmine_density::Error::NextPage { cause, .. }) => Some(Error::NextPage(cause)),
            Err(other) => Some(Error::NextPage(FetchError::Refused(other.to_string()))),
            Ok(()) => None,
        };
        Ok(Reading { article: whole.article, leads: Leads::of(&document), error })
    }
}

/// A page, unless the address is that of a recording, a picture or the like.
pub(super) fn get_html(fetch: &dyn Fetch, url: &Url) -> Result<Page, Error> {
    let mut page = fetch.get(url)?;
    if !page.is_html() {
        return Err(Error::NotArticle(format!("{:?}", page.media_type().unwrap_or_default())));
    }
    page.url.get_or_insert_with(|| url.clone());
    Ok(page)
}

impl Leads {
    pub(super) fn of(document: &Document<'_>) -> Self {
        let mut leads = Self { feeds: declared_feeds(document).collect(), links: Vec::new() };
        let site = document.url().and_then(site_of);
        for link in document.links().into_iter().filter(|link| link.kind == LinkKind::Anchor) {
            let in_text = || document.node(link.node).ancestors().take(3).any(|node| node.tag() == Tag::P);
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
    page.is_some_and(|page| page.path().len() > 12 && feed.as_str().starts_with(page.as_str()))
}
