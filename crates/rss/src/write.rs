//! Articles as a feed.

use webmine_core::time::DateTime;
use webmine_core::{Article, Time, Url};

use crate::html;
use crate::xml::escape;

const PROLOG: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// A feed to be written. Articles' text stays text in any reader.
///
/// ```
/// use webmine_core::Article;
/// use webmine_rss::Channel;
///
/// let xml = Channel::new("Harbour news").atom(&[Article::new("a1", "The ferry runs again.")]);
/// assert!(xml.contains("<title>Harbour news</title>"));
/// ```
#[derive(Debug, Clone)]
pub struct Channel {
    title: String,
    link: Option<Url>,
}

impl Channel {
    /// A feed of this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), link: None }
    }

    /// Sets the site that the feed belongs to.
    #[must_use]
    pub fn link(mut self, link: Url) -> Self {
        self.link = Some(link);
        self
    }

    /// The articles as RSS 2.0.
    pub fn rss(&self, articles: &[Article]) -> String {
        let mut xml = format!(
            "{PROLOG}<rss version=\"2.0\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\n<channel>\n"
        );
        // RSS demands a link.
        let site = || articles.iter().find_map(|article| Url::parse(web_link(article)?).ok()?.join("/").ok());
        let site = self.link.clone().or_else(site);
        let link = Some(site.as_ref().map_or("about:blank", Url::as_str));
        xml += &elements([("title", Some(&self.title)), ("link", link), ("description", Some(&self.title))]);
        for article in articles {
            let date = article.published.map(|time| {
                format!("{} {}", clock(time).strftime("%a, %d %b %Y %H:%M:%S"), offset(time, ""))
            });
            let fields = elements([
                ("title", Some(&rss_title(&article.title))),
                ("link", web_link(article)),
                ("pubDate", date.as_deref()),
                ("dc:creator", article.author.as_deref()),
                ("description", Some(&html::from_text(&article.text))),
            ]);
            xml += &format!(
                "<item>\n<guid isPermaLink=\"false\">{}</guid>\n{fields}</item>\n",
                escape(&article.id)
            );
        }
        xml + "</channel>\n</rss>\n"
    }

    /// The articles as Atom 1.0, which demands dates: an undated article is updated when the newest was.
    pub fn atom(&self, articles: &[Article]) -> String {
        let stamp = |time| format!("{}{}", clock(time), offset(time, ":"));
        let link = |url: Option<&str>| {
            url.map_or(String::new(), |url| format!("<link href=\"{}\"/>\n", escape(url)))
        };
        let newest =
            stamp(articles.iter().filter_map(|article| article.published).max().unwrap_or_else(Time::now));
        let mut xml = format!("{PROLOG}<feed xmlns=\"http://www.w3.org/2005/Atom\">\n");
        xml += &elements([
            ("id", Some(&iri(&self.title))),
            ("title", Some(&self.title)),
            ("updated", Some(&newest)),
        ]);
        xml += &link(self.link.as_ref().map(Url::as_str));
        xml += &author(Some(&self.title));
        for article in articles {
            let published = article.published.map(stamp);
            let fields = elements([
                ("id", Some(&iri(&article.id))),
                ("published", published.as_deref()),
                ("updated", Some(published.as_ref().unwrap_or(&newest))),
            ]);
            xml += &format!(
                "<entry>\n<title type=\"text\">{}</title>\n{fields}{}{}<content type=\"html\">{}</content>\n</entry>\n",
                escape(&article.title),
                link(web_link(article)),
                author(article.author.as_deref()),
                escape(&html::from_text(&article.text))
            );
        }
        xml + "</feed>\n"
    }
}

fn elements<const N: usize>(fields: [(&str, Option<&str>); N]) -> String {
    fields
        .into_iter()
        .filter_map(|(name, text)| Some(format!("<{name}>{}</{name}>\n", escape(text?))))
        .collect()
}

/// Readers take an RSS title that looks like HTML for HTML.
fn rss_title(title: &str) -> String {
    if title.contains('<') || webmine_dom::unescape(title) != title { escape(title) } else { title.into() }
}

fn author(name: Option<&str>) -> String {
    name.map_or(String::new(), |name| format!("<author><name>{}</name></author>\n", escape(name)))
}

fn web_link(article: &Article) -> Option<&str> {
    article.url.as_deref().filter(|url| crate::feed::is_web_address(url))
}

/// An id in the form that Atom demands.
fn iri(id: &str) -> String {
    let hashed = |_| format!("urn:webmine:{:016x}", xxhash_rust::xxh3::xxh3_64(id.as_bytes()));
    Url::parse(id).map_or_else(hashed, String::from)
}

/// Feeds have no bare dates, so one is written as its day's start.
fn clock(time: Time) -> DateTime {
    time.local().unwrap_or_else(|| time.date().into())
}

fn offset(time: Time, divider: &str) -> String {
    let minutes = time.offset().seconds() / 60;
    format!(
        "{}{:02}{divider}{:02}",
        if minutes < 0 { '-' } else { '+' },
        minutes.abs() / 60,
        minutes.abs() % 60
    )
}
