//! Reading the page behind an entry.

use webmine_core::{Article, Fetch, FetchError, Page, Url};
use webmine_density::PageKind;
use webmine_dom::Document;

use super::Aggregator;
use super::leads::Leads;
use crate::Error;

/// An article read from its pages.
pub(super) struct Reading {
    pub(super) article: Article,
    pub(super) leads: Leads,
    /// Why a later page is missing from the article.
    pub(super) error: Option<Error>,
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
