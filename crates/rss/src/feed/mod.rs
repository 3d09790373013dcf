//! Feeds in every format, read into one shape.

mod json;
mod listing;
mod markup;

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::Serialize;
use webmine_core::{Article, Page, Time, TimeError, Url, Zone, is_chinese, site_of};

pub(crate) use self::listing::declared_feeds;
use crate::{Error, html, opml};

/// A feed, a sitemap or a listing page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Feed {
    /// The id of the page that it was read from.
    pub id: String,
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
    /// Its byline.
    pub author: Option<String>,
    /// The outlet that the feed credits for it.
    pub credit: Option<String>,
    /// Its categories and keywords.
    pub categories: Vec<String>,
    /// Its summary as the publisher's HTML, not sanitised.
    pub summary_html: String,
    /// Its full content likewise; empty if the feed does not carry it.
    pub content_html: String,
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

/// An entry's dates as written, each with its rank: the lowest that can be read counts.
type Dates<'a> = Vec<(u8, Cow<'a, str>)>;

impl Feed {
    /// Reads a feed, a sitemap or a listing page, whichever `page` is.
    ///
    /// Times that state no zone are in `zone`; given none, they are at +08:00 if the feed is Chinese and
    /// in UTC if not. Damage costs only what it hides, and is listed in [`flaws`](Self::flaws).
    pub fn parse(page: &Page, zone: Option<Zone>) -> Result<Self, Error> {
        let text = page.decode();
        let read = json::read(&text.text).or_else(|| markup::read(&text.text, page.url.as_ref()));
        let other =
            || opml::parse(page).map_or_else(|_| listing::read(page), |list| Err(Error::ListOfFeeds(list)));
        let (mut feed, dates) = read.map_or_else(other, Ok)?;
        feed.id.clone_from(&page.id);
        feed.title.truncate(feed.title.floor_char_boundary(MAX_SHARED_BYTES));
        feed.language.take_if(|language| language.len() > MAX_SHARED_BYTES);
        feed.site.take_if(|site| site.len() > MAX_SHARED_BYTES);
        feed.resolve_links(page.url.as_ref());
        feed.read_dates(dates, zone);
        feed.settle_ids();
        Ok(feed)
    }

    /// The entries as articles, as far as the feed tells them.
    pub fn articles(&self) -> impl Iterator<Item = Article> {
        self.entries.iter().map(|entry| self.article(entry))
    }

    pub(crate) fn article(&self, entry: &Entry) -> Article {
        let url = entry.url.as_ref().and_then(|url| Url::parse(url).ok());
        let mut article = Article {
            url: entry.url.clone(),
            title: entry.title.clone(),
            published: entry.published,
            author: entry.author.clone(),
            source: url.as_ref().and_then(site_of).map(String::from),
            credit: entry.credit.clone(),
            ..Article::new(&entry.id, entry.text())
        };
        let declared = self.language.as_deref().and_then(|tag| tag.split(['-', '_']).next());
        article.language = article.is_chinese().then_some("zh").or(declared).map(str::to_ascii_lowercase);
        article
    }

    fn new(format: Format) -> Self {
        let (id, title, site, language, entries, flaws) = Default::default();
        Self { id, format, title, site, language, entries, flaws }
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

    fn read_dates(&mut self, dates: Vec<Dates<'_>>, zone: Option<Zone>) {
        // Blog software declares English whatever the blog is in, so the headlines count too.
        let declared = self
            .language
            .as_ref()
            .is_some_and(|tag| tag.get(..2).is_some_and(|tag| tag.eq_ignore_ascii_case("zh")));
        let headlines = self.entries.iter().take(20).map(|entry| entry.title.as_str());
        let in_chinese = |text: &str| text.contains(webmine_text::is_han) && is_chinese(text);
        let chinese = || declared || in_chinese(&self.title) || in_chinese(&headlines.collect::<String>());
        let zone = zone.unwrap_or_else(|| if chinese() { Zone::CHINA } else { Zone::UTC });
        for (index, (entry, mut dates)) in self.entries.iter_mut().zip(dates).enumerate() {
            dates.reverse();
            dates.sort_by_key(|(rank, _)| *rank);
            let parsed = || dates.iter().map(|(_, text)| Time::parse(text, zone));
            let found = || dates.iter().find_map(|(_, text)| Time::find(text, zone));
            entry.published = parsed().flatten().next().or_else(found);
            if entry.published.is_none() && self.format != Format::Listing {
                self.flaws.extend(
                    parsed().find_map(Result::err).map(|error| Flaw::Date { entry: index + 1, error }),
                );
            }
        }
    }

    /// Ids do not depend on an entry's position if that can be helped, so they hold from poll to poll.
    fn settle_ids(&mut self) {
        let link = |entry: &Entry| entry.url.clone().unwrap_or_default();
        let digest = |entry: &Entry| {
            let text = if entry.title.is_empty() { &entry.summary_html } else { &entry.title };
            let facts = format!("{text} {}", entry.published.map_or(0, Time::timestamp));
            format!("{}#{:016x}", link(entry), xxhash_rust::xxh3::xxh3_64(facts.as_bytes()))
        };
        for fallback in [&link as &dyn Fn(&Entry) -> String, &digest] {
            let mut uses: HashMap<&str, usize> = HashMap::with_capacity(self.entries.len());
            self.entries.iter().for_each(|entry| *uses.entry(&entry.id).or_default() += 1);
            let unfit: Vec<_> =
                self.entries.iter().map(|entry| entry.id.is_empty() || uses[&*entry.id] > 1).collect();
            if !unfit.contains(&true) {
                return;
            }
            for (entry, _) in self.entries.iter_mut().zip(unfit).filter(|(_, unfit)| *unfit) {
                entry.id = fallback(entry);
            }
        }
        let mut taken = HashSet::default();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            while !taken.insert(entry.id.clone()) {
                entry.id = format!("{}#{}", entry.id, index + 1);
            }
        }
    }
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
