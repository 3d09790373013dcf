//! From a result's page to its article.

use webmine_core::{Article, Page, Sessions, Url, site_of};
use webmine_crawl::clean_with;
use webmine_density::Extractor;
use webmine_dom::{Document, Selector};

use crate::{Error, Record, json};

/// The document on a page of HTML, JSON or plain text. Its id is its canonical address, or else empty.
pub(crate) fn read(
    page: &Page,
    url: &Url,
    extractor: &Extractor,
    content: Option<&Selector>,
    sessions: &Sessions,
) -> Result<Record, Error> {
    let media = page.media_type().unwrap_or_else(|| "binary data".into());
    let mut record: Record = if let Some(object) = json::parse(page) {
        json::record(&object, url)
    } else if page.is_html() {
        let document = Document::from_page(page).map_err(|error| Error::unreadable(url, error))?;
        let extraction = extractor.extract_document(&document);
        // Some templates name the home page as every page's canonical address.
        let canonical = extraction.canonical.and_then(|canonical| Url::parse(&canonical).ok());
        let canonical = canonical
            .filter(|own| site_of(own) == site_of(url) && (own.path() != "/" || own.query().is_some()));
        let mut article = Article {
            id: canonical.map(|own| clean_with(&own, sessions).into()).unwrap_or_default(),
            ..extraction.article
        };
        if let Some(selector) = content {
            article.text = document.select(selector).map(|node| node.text()).collect::<Vec<_>>().join("\n");
        } else if article.text.is_empty() {
            // A record may be too short to pass for an article.
            article.text = document.body().map(|body| body.text()).unwrap_or_default();
        }
        article.into()
    } else if media.starts_with("text/") {
        Article { source: site_of(url).map(Into::into), ..Article::new("", page.text().trim()) }.into()
    } else {
        return Err(Error::unreadable(url, format_args!("{media} is neither HTML nor text")));
    };
    if record.text.is_empty() {
        return Err(Error::unreadable(url, "no text was found"));
    }
    record.article.url = Some(clean_with(url, sessions).into());
    Ok(record)
}

/// What a search engine is taken to have indexed.
pub(crate) fn searchable(article: &Article) -> String {
    format!("{}\n{}", article.title, article.text)
}
