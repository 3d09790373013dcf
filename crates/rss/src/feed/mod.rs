//! Feeds in every format, read into one shape.

mod dates;
mod ids;
mod json;
mod listing;
mod markup;

use serde::Serialize;
use webmine_core::{Article, Page, Time, TimeError, Url, Zone, is_in_domain, site_of};

#[cfg(feature = "aggregate")]
pub(crate) use self::listing::declared_feeds;
use crate::{Error, Secrets, html, opml, public_name};

/// A feed, a sitemap or a listing page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Feed {
    /// The id of the page that it was read from, or if that is an address, its [`public_name`].
    pub id: String,
    /// The name that you give its outlet. It becomes the `source` of its articles.
    pub outlet: Option<String>,
    /// What it was written in.
    pub format: Format,
    /// Its title; empty if it has none.
    pub title: String,
    /// The site or section that it belongs to.
    pub site: Option<String>,
    /// The language that it declares.
    pub language: Option<String>,
    /// Its entries, in its own order.
    pub entries: Vec<Entry>,
    /// What could not be read.
    #[serde(skip)]
    pub flaws: Vec<Flaw>,
    #[serde(skip)]
    pub(crate) secrets: Secrets,
}

/// What a [`Feed`] was written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// RSS 0.9x, 1.0 or 2.0.
    Rss,
    /// Atom 0.3 or 1.0.
    Atom,
    /// JSON Feed.
    Json,
    /// A sitemap or news sitemap.
    Sitemap,
    /// A sitemap whose entries are further sitemaps.
    SitemapIndex,
    /// An HTML page, whose links to articles are the entries.
    Listing,
}

/// One item of a [`Feed`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its guid, or its link where that is missing or repeated. No two entries of a feed share one.
    pub id: String,
    /// Its headline as plain text; empty if it has none.
    pub title: String,
    /// Its link, made absolute if the feed's address or site is known.
    pub url: Option<String>,
    /// When it was published, or else updated.
    pub published: Option<Time>,
    /// When it was last changed, if the feed says.
    pub updated: Option<Time>,
    /// Its byline, or else the feed's.
    pub author: Option<String>,
    /// Its language, where it declares one of its own.
    pub language: Option<String>,
    /// The outlet that the feed credits for it.
    pub credit: Option<String>,
    /// Its categories and keywords.
    pub categories: Vec<String>,
    /// Its summary as the publisher's HTML, not sanitised.
    pub summary_html: String,
    /// Its full content likewise; empty if the feed does not carry it.
    pub content_html: String,
    /// The publisher gave its id.
    #[serde(skip)]
    pub(crate) has_guid: bool,
}

/// Damage that a [`Feed`] was read in spite of.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The document ends or breaks off early.
    #[error("cut short after {entries} entries")]
    Cut {
        /// How many entries were read.
        entries: usize,
    },
    /// Entries' times state a zone that is not known, and are read as if they stated none.
    #[error("unknown time zone {0:?}: set the time zone that it stands for")]
    Zone(String),
    /// An entry is undated, as its date cannot be read.
    #[error("entry {entry}: {error}")]
    Date {
        /// The entry, counted from 1.
        entry: usize,
        /// What is wrong with the date.
        error: TimeError,
    },
}

impl Entry {
    /// Its content or summary, whichever is longer, as text with one paragraph a line.
    pub fn text(&self) -> String {
        let longer = self.content_html.len() >= self.summary_html.len();
        html::paragraphs(if longer { &self.content_html } else { &self.summary_html })
    }
}

/// The limit on what every entry repeats: the feed's title, its language and the base of its links.
const MAX_SHARED_BYTES: usize = 1024;

/// Hosts on which each account is an outlet of its own, with their subdomains.
const PLATFORMS: [&str; 14] = [
    "baijiahao.baidu.com",
    "bilibili.com",
    "medium.com",
    "mp.weixin.qq.com",
    "substack.com",
    "t.me",
    "toutiao.com",
    "twitter.com",
    "weibo.cn",
    "weibo.com",
    "x.com",
    "xueqiu.com",
    "youtube.com",
    "zhihu.com",
];

impl Feed {
    /// Reads a feed, a sitemap or a listing page, whichever `page` is.
    ///
    /// Times that state no zone are in `zone`; given none, they are at +08:00 if the feed is Chinese and
    /// in UTC if not. Damage costs only what it hides, and is listed in [`flaws`](Self::flaws).
    ///
    /// # Errors
    /// If the page is none of these, is OPML, or is a web page at what is plainly a feed's address.
    pub fn parse(page: &Page, zone: Option<Zone>) -> Result<Self, Error> {
        let text = page.decode();
        let (mut feed, dates) = if let Some(read) = json::read(&text.text) {
            read
        } else if let Some(read) = markup::read(&text.text, page.url.as_ref()) {
            read
        } else if let Ok(list) = opml::parse(page) {
            return Err(Error::ListOfFeeds(list));
        } else {
            listing::read(page)?
        };
        feed.id = public_name(&page.id);
        feed.secrets = Secrets::of(&page.id);
        if let Some(url) = &page.url {
            feed.secrets.add(url.as_str());
        }
        if feed.format == Format::Listing {
            let is_feeds_address =
                Url::parse(&page.id).is_ok_and(|url| is_named_as_feed(&url) || url.path().ends_with(".xml"));
            if is_feeds_address || listing::is_parked(&feed.title) {
                return Err(Error::PageForFeed);
            }
            feed.secrets.keep_announced();
        }
        feed.title = feed.secrets.hide(feed.title);
        feed.title.truncate(feed.title.floor_char_boundary(MAX_SHARED_BYTES));
        feed.language.take_if(|language| language.len() > MAX_SHARED_BYTES);
        feed.site.take_if(|site| site.len() > MAX_SHARED_BYTES);
        feed.resolve_links(page.url.as_ref());
        feed.read_dates(dates, zone);
        ids::settle(&mut feed.entries);
        Ok(feed)
    }

    /// The entries as articles, as far as the feed tells them.
    pub fn articles(&self) -> impl Iterator<Item = Article> {
        self.entries.iter().map(|entry| self.article(entry))
    }

    pub(crate) fn article(&self, entry: &Entry) -> Article {
        let mut article = Article {
            url: entry.url.as_deref().map(|link| self.secrets.hide_in_link(link)),
            title: self.secrets.hide(&entry.title),
            published: entry.published,
            author: entry.author.clone(),
            source: self.source_of(entry),
            credit: entry.credit.clone(),
            ..Article::new(self.secrets.hide_in_link(&entry.id), self.secrets.hide(entry.text()))
        };
        if article.is_chinese() {
            article.language = Some("zh".into());
        } else if let Some(tag) = entry.language.as_ref().or(self.language.as_ref()) {
            article.language = tag.split(['-', '_']).next().map(str::to_ascii_lowercase);
        }
        article
    }

    /// The outlet that the user named, or the account on a platform, or else the site of the entry's link.
    fn source_of(&self, entry: &Entry) -> Option<String> {
        if self.outlet.is_some() {
            return self.outlet.clone();
        }
        let url = Url::parse(entry.url.as_ref()?).ok()?;
        if !self.title.is_empty() && is_on_platform(&url) {
            return Some(self.title.clone());
        }
        site_of(&url).map(String::from)
    }

    fn new(format: Format) -> Self {
        Self {
            id: String::new(),
            outlet: None,
            format,
            title: String::new(),
            site: None,
            language: None,
            entries: Vec::new(),
            flaws: Vec::new(),
            secrets: Secrets::default(),
        }
    }

    /// Gives the feed's author to the entries that name none.
    fn set_default_author(&mut self, author: Option<String>) {
        let author = author.filter(|author| author.len() <= MAX_SHARED_BYTES);
        for entry in self.entries.iter_mut().filter(|entry| entry.author.is_none()) {
            entry.author.clone_from(&author);
        }
    }

    fn resolve_links(&mut self, address: Option<&Url>) {
        self.site = self.site.take().and_then(|site| resolve(&site, address));
        let site = self.site.as_ref().and_then(|site| Url::parse(site).ok());
        for entry in &mut self.entries {
            if let Some(link) = entry.url.as_ref().filter(|link| !is_web_address(link)) {
                entry.url = resolve(link, address.or(site.as_ref()));
            }
        }
    }
}

fn is_on_platform(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    PLATFORMS.iter().any(|platform| is_in_domain(host, platform))
}

/// Whether an address looks like a feed's.
pub(crate) fn is_named_as_feed(url: &Url) -> bool {
    let path = url.path().trim_end_matches('/').to_ascii_lowercase();
    let is_xml = path.ends_with(".xml") && ["rss", "atom", "feed"].iter().any(|word| path.contains(word));
    is_xml || ["/feed", "/rss", "/atom", ".rss", ".atom"].iter().any(|end| path.ends_with(end))
}

pub(crate) fn is_web_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// A link made absolute where there is a base. One that would run a script or open a local file is dropped.
fn resolve(link: &str, base: Option<&Url>) -> Option<String> {
    if is_web_address(link) {
        return Some(link.into());
    }
    match Url::options().base_url(base).parse(link) {
        Ok(url) if matches!(url.scheme(), "javascript" | "vbscript" | "data" | "file") => None,
        Ok(url) => Some(url.into()),
        Err(_) => Some(link.into()),
    }
}
