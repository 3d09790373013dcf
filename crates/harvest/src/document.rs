//! From a result's page to its article.

use webmine_core::{Article, Page, Url, site_of, without_credentials};
use webmine_density::Extractor;
use webmine_dom::{Document, Selector};

use crate::Error;

/// The article on a page of HTML or plain text. The caller sets its id.
pub(crate) fn read(
    page: &Page,
    url: &Url,
    extractor: &Extractor,
    content: Option<&Selector>,
) -> Result<Article, Error> {
    let stated = page.content_type.as_deref().unwrap_or("text/html");
    let kind = stated.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let mut article = if kind.contains("html") {
        let document = Document::from_page(page).map_err(|error| Error::unreadable(url, error))?;
        let mut article = extractor.extract_document(&document).article;
        if let Some(selector) = content {
            article.text = document.select(selector).map(|node| node.text()).collect::<Vec<_>>().join("\n");
        } else if article.text.is_empty() {
            // A record may be too short to pass for an article.
            article.text = document.body().map(|body| body.text()).unwrap_or_default();
        }
        article
    } else if kind.starts_with("text/") {
        Article { source: site_of(url).map(Into::into), ..Article::new("", page.text().trim()) }
    } else {
        return Err(Error::unreadable(url, format_args!("{kind} is neither HTML nor text")));
    };
    if article.text.is_empty() {
        return Err(Error::unreadable(url, "no text was found"));
    }
    article.url = Some(without_credentials(url).into());
    Ok(article)
}

/// What a search engine is taken to have indexed.
pub(crate) fn searchable(article: &Article) -> String {
    format!("{}\n{}", article.title, article.text)
}
