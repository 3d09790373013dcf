//! Lists of feeds, as feed readers export and import them.

use serde::Serialize;
use webmine_core::{Fetch, Page, Url, is_web};

use crate::Error;
use crate::xml::{Scanner, Shape, escape};

/// One feed in a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Subscription {
    /// The feed's address.
    pub url: Url,
    /// Its name; empty if it has none.
    pub title: String,
}

/// What an OPML file lists.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct List {
    /// The feeds of all folders, in order, each once.
    pub feeds: Vec<Subscription>,
    /// The titles of the feeds whose address is not one of HTTP or HTTPS.
    pub unusable: Vec<String>,
    #[serde(skip)]
    is_from_server: bool,
}

impl List {
    /// The feeds' addresses, for requesting through `fetch`. The user's own file names its hosts, so those are
    /// [allowed](Fetch::allow) even on a private network. A list that a server sent is not trusted so.
    pub fn follow(&self, fetch: &dyn Fetch) -> Vec<Url> {
        let urls: Vec<_> = self.feeds.iter().map(|feed| feed.url.clone()).collect();
        if !self.is_from_server {
            for url in &urls {
                fetch.allow(url);
            }
        }
        urls
    }
}

/// Reads an OPML file, well-formed or not.
///
/// # Errors
/// [`Error::NotOpml`] if its first element is not `<opml>`.
pub fn parse(page: &Page) -> Result<List, Error> {
    let text = page.text();
    let mut tags = Scanner::new(&text);
    if !tags.next().is_some_and(|root| root.is("opml")) {
        return Err(Error::NotOpml);
    }
    let mut list = List { is_from_server: page.url.is_some(), ..List::default() };
    let mut seen = foldhash::HashSet::default();
    for tag in tags.filter(|tag| tag.is("outline") && tag.shape != Shape::Close) {
        let Some(address) = tag.attribute("xmlUrl") else { continue };
        let title = tag.attribute("title").or_else(|| tag.attribute("text")).unwrap_or_default().into_owned();
        let address = match address.strip_prefix("feed:") {
            Some(rest) if rest.starts_with("//") => format!("http:{rest}"),
            Some(rest) => rest.to_owned(),
            None => address.to_string(),
        };
        match Url::options().base_url(page.url.as_ref()).parse(&address) {
            Ok(url) if is_web(&url) => {
                if seen.insert(url.clone()) {
                    list.feeds.push(Subscription { url, title });
                }
            }
            _ => list.unusable.push(title),
        }
    }
    Ok(list)
}

fn outline(feed: &Subscription) -> String {
    let name = escape(if feed.title.is_empty() { feed.url.as_str() } else { &feed.title });
    format!("<outline type=\"rss\" text=\"{name}\" xmlUrl=\"{}\"/>\n", escape(feed.url.as_str()))
}

/// An OPML file, in UTF-8, with those of `feeds` that it lacks added at its end. Its folders and all else stay.
///
/// # Errors
/// If the file is not OPML.
pub fn merge(file: &Page, feeds: &[Subscription]) -> Result<String, Error> {
    let (listed, text) = (parse(file)?.feeds, file.text());
    let new = feeds.iter().filter(|feed| listed.iter().all(|old| old.url != feed.url));
    let outlines: String = new.map(outline).collect();
    // The old declaration may name another encoding.
    let declaration = text.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    let text = declaration.map_or(&*text, |(_, rest)| rest).trim_start();
    let lower = text.to_ascii_lowercase();
    let (head, tail) = text.split_at(lower.rfind("</body").or(lower.rfind("</opml")).unwrap_or(text.len()));
    Ok(format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{head}{outlines}{tail}"))
}

/// Writes a list of feeds as OPML 2.0.
pub fn write(title: &str, feeds: &[Subscription]) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n\
         <head><title>{}</title></head>\n<body>\n{}</body>\n</opml>\n",
        escape(title),
        feeds.iter().map(outline).collect::<String>()
    )
}
