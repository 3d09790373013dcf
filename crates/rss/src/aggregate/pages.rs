//! Reading the page behind an entry.

use webmine_core::{Article, Fetch, Page, Url, site_of};
use webmine_density::PageKind;
use webmine_dom::{Document, LinkKind, Tag};

use super::{Aggregator, Failure};
use crate::Error;
use crate::feed::declared_feeds;

/// How many pages of one article are joined.
const MAX_PAGES: usize = 20;
/// How many feeds, and how many links to other sites, are kept from one page.
const MAX_LEADS: usize = 8;

/// An article read from its pages.
pub(super) struct Reading {
    pub(super) article: Article,
    pub(super) leads: Leads,
    /// Why a later page is missing from the article.
    pub(super) failure: Option<Failure>,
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
            PageKind::Error => return Err(Error::NotArticle("an error page".into())),
            // A feed vouches for a page that is merely short.
            _ => {}
        }
        let (first, mut failure) = (document.url().unwrap_or(url), None);
        let mut visited = vec![url.clone(), first.clone()];
        while let Some(next) = whole.next_page.take().and_then(|next| Url::parse(&next).ok())
            && next.host() == first.host()
            && !visited.contains(&next)
            && visited.len() <= MAX_PAGES
        {
            match get_html(fetch, &next)
                .and_then(|page| Ok(self.extractor.extract_document(&Document::from_page(&page)?)))
            {
                Ok(part) => whole.append(part),
                Err(error) => failure = Some(Failure::new(&next, error)),
            }
            visited.push(next);
        }
        Ok(Reading { article: whole.article, leads: Leads::of(&document), failure })
    }
}

/// A page, unless the address is that of a recording, a picture or the like.
pub(super) fn get_html(fetch: &dyn Fetch, url: &Url) -> Result<Page, Error> {
    let mut page = fetch.get(url)?;
    let media = page.content_type.as_deref().unwrap_or("text/html").to_ascii_lowercase();
    if !media.contains("html") && !media.starts_with("text/") {
        return Err(Error::NotArticle(format!("{media:?}")));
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

fn is_named_as_feed(url: &Url) -> bool {
    let path = url.path().trim_end_matches('/').to_ascii_lowercase();
    let is_xml = path.ends_with(".xml") && ["rss", "atom", "feed"].iter().any(|word| path.contains(word));
    is_xml || ["/feed", "/rss", "/atom", ".rss", ".atom"].iter().any(|end| path.ends_with(end))
}

/// Whether a feed is the one page's own, as that of a post's comments is.
fn is_below(feed: &Url, page: Option<&Url>) -> bool {
    page.is_some_and(|page| page.path().len() > 12 && feed.as_str().starts_with(page.as_str()))
}
