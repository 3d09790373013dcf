//! An entry as the aggregator works on it: what its feed says, and the page that may say more.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use webmine_core::{Article, Sessions, Time, Url, site_of, without_credentials};

use crate::{Entry, Feed, Format, Secrets};

/// Content in the feed that has this many characters, and does not trail off, is taken as the whole article.
const WHOLE_TEXT_CHARS: usize = 500;
/// An ellipsis this close to the end cuts the text off, though a "read more" may follow it.
const ELLIPSIS_REACH_CHARS: usize = 40;

/// An entry to be judged.
pub(super) struct Job<'f> {
    pub(super) feed: &'f Feed,
    pub(super) entry: &'f Entry,
    /// The entry's page, unless it has none of its own.
    pub(super) url: Option<Url>,
    /// What the feed says.
    pub(super) article: Article,
    /// The feed carries the whole text.
    pub(super) is_whole: bool,
    /// What the feed's links say of `sid` and the like.
    pub(super) sessions: Sessions,
}

impl<'f> Job<'f> {
    pub(super) fn all(feed: &'f Feed) -> Vec<Self> {
        let shared = shared_links(feed);
        let mut sessions = Sessions::default();
        sessions.observe(feed.entries.iter().filter_map(|entry| entry.url.as_deref()));
        let job = |entry: &'f Entry| {
            let own_link = entry.url.as_deref().filter(|link| !shared.contains(link));
            Self::new(feed, entry, own_link, sessions)
        };
        feed.entries.iter().map(job).collect()
    }

    fn new(feed: &'f Feed, entry: &'f Entry, own_link: Option<&str>, sessions: Sessions) -> Self {
        let url = own_link.and_then(|link| Url::parse(link).ok()).map(|url| without_credentials(&url));
        let mut article = feed.article(entry);
        if let Some(link) = &mut article.url
            && let Ok(parsed) = Url::parse(link)
        {
            *link = sessions.without_tracking(&without_credentials(&parsed)).into();
        }
        article.id = match &article.url {
            Some(link) if url.is_some() => link.clone(),
            // A guid need be unique only within its feed.
            _ => format!("{}#{}", feed.id, article.id),
        };
        let is_whole = !entry.content_html.is_empty() && is_whole(&article.text);
        Self { feed, entry, url, article, is_whole, sessions }
    }

    /// The article, under an id that no earlier entry at its link has.
    pub(super) fn article_of_issue(&self, issue: Option<u32>) -> Article {
        let mut article = self.article.clone();
        if let Some(issue) = issue {
            article.id = format!("{}#{issue:08x}", article.id);
        }
        article
    }

    pub(super) fn page(&self) -> Option<PageLink> {
        let prefers_page = matches!(self.feed.format, Format::Listing | Format::Sitemap);
        let url = self.url.clone()?;
        let is_named = self.article.source.as_deref() != site_of(&url);
        Some(PageLink { url, prefers_page, is_named })
    }
}

/// The links that entries of different titles share. Such entries, like the lines of a news ticker, are not what
/// that page says.
fn shared_links(feed: &Feed) -> HashSet<&str> {
    let mut first_titles = HashMap::default();
    let mut shared = HashSet::default();
    for entry in &feed.entries {
        if let Some(link) = entry.url.as_deref()
            && *first_titles.entry(link).or_insert(&entry.title) != &entry.title
        {
            shared.insert(link);
        }
    }
    shared
}

fn is_whole(text: &str) -> bool {
    let trails_off = text.chars().rev().take(ELLIPSIS_REACH_CHARS).any(|c| c == '…')
        || text.trim_end_matches([']', ')']).ends_with("...");
    text.chars().count() >= WHOLE_TEXT_CHARS && !trails_off
}

/// The page behind an entry.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageLink {
    /// Its address as the feed gave it, which may hold the feed's key: request it, and do not show it.
    pub url: Url,
    /// The entry comes from a listing or a sitemap, whose titles are often cut short and whose times are
    /// those of the last change.
    prefers_page: bool,
    /// The user or the feed named the outlet, where the page may name only its platform.
    is_named: bool,
}

impl std::fmt::Debug for PageLink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PageLink").field("host", &self.url.host_str()).finish_non_exhaustive()
    }
}

impl PageLink {
    /// Adds what the page says to what the feed said. A real feed's title and time are the publisher's own
    /// statement.
    pub(super) fn merge(&self, article: &mut Article, page: Article) {
        let is_cut = article.title.is_empty() || (self.prefers_page && article.title.ends_with(['…', '.']));
        if is_cut && !page.title.is_empty() {
            article.title = page.title;
        }
        if let Some(page_time) = page.published {
            let is_refined = |time: Time| time.is_bare_date() && time.date() == page_time.date();
            if self.prefers_page || article.published.is_none_or(is_refined) {
                article.published = Some(page_time);
            }
        }
        if page.text.len() >= article.text.len() {
            let mut secrets = Secrets::of(self.url.as_str());
            secrets.keep_announced();
            article.text = secrets.hide(page.text);
        }
        article.author = article.author.take().or(page.author);
        if !self.is_named {
            article.source = page.source.or(article.source.take());
        }
        article.credit = page.credit.or(article.credit.take());
        article.language = page.language.or(article.language.take());
    }
}
