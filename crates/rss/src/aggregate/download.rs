//! Asking for a feed, and for the sitemaps of an index.

use std::cmp::Reverse;

use webmine_core::{Fetch, Request, Url, without_credentials};

use super::state::FeedState;
use super::{Aggregator, Failure};
use crate::{Entry, Error, Feed, Flaw, Format};

/// How many of a sitemap index's sitemaps are read, the newest first.
const MAX_SITEMAPS: usize = 3;
/// Words in the address of a sitemap that lists no articles.
const NOT_ARTICLES: [&str; 11] = [
    "author",
    "authors",
    "categories",
    "category",
    "misc",
    "page",
    "pages",
    "tag",
    "tags",
    "taxonomies",
    "users",
];

/// A feed that has changed since the last poll.
pub(super) struct Download {
    pub(super) feed: Feed,
    etag: Option<String>,
    last_modified: Option<String>,
    /// The sitemaps of an index that could not be read.
    pub(super) failures: Vec<Failure>,
}

impl Download {
    /// Notes what the next request for the feed needs. With entries still `waiting`, or some cut off, it needs
    /// the feed even if that has not changed.
    pub(super) fn remember(&self, known: &mut FeedState, waiting: usize) {
        let is_cut = self.feed.flaws.iter().any(|flaw| matches!(flaw, Flaw::Cut { .. }));
        if waiting > 0 || is_cut {
            known.forget_validators();
        } else {
            known.etag.clone_from(&self.etag);
            known.last_modified.clone_from(&self.last_modified);
        }
        known.is_feed |= self.feed.format != Format::Listing;
    }
}

impl Aggregator {
    pub(super) fn download(
        &self,
        fetch: &dyn Fetch,
        url: &Url,
        known: &FeedState,
    ) -> Result<Download, Error> {
        let mut request = Request::get(url.clone());
        for (name, value) in [("If-None-Match", &known.etag), ("If-Modified-Since", &known.last_modified)] {
            if let Some(value) = value {
                request = request.with_header(name, value);
            }
        }
        let download = self.download_one(fetch, &request)?;
        if download.feed.format == Format::Listing && known.is_feed {
            return Err(Error::PageForFeed);
        }
        if download.feed.format == Format::SitemapIndex {
            return Ok(self.download_sitemaps(fetch, download.feed));
        }
        Ok(download)
    }

    /// The newest sitemaps of an index, as one. It has no validators: an index stays the same while they change.
    fn download_sitemaps(&self, fetch: &dyn Fetch, mut index: Feed) -> Download {
        let mut failures = Vec::new();
        for url in newest_sitemaps(std::mem::take(&mut index.entries)) {
            match self.download_one(fetch, &Request::get(url.clone())) {
                Ok(part) if matches!(part.feed.format, Format::SitemapIndex | Format::Listing) => {
                    failures.push(Failure::of_feed(&url, Error::NotFeed));
                }
                // A sitemap lists its newest last, so an older one goes in front.
                Ok(part) => {
                    index.entries.splice(..0, part.feed.entries);
                }
                Err(error) => failures.push(Failure::of_feed(&url, error)),
            }
        }
        index.format = Format::Sitemap;
        Download { feed: index, etag: None, last_modified: None, failures }
    }

    fn download_one(&self, fetch: &dyn Fetch, request: &Request) -> Result<Download, Error> {
        let mut response = fetch.fetch(request)?;
        response.page.id = without_credentials(&request.url).into();
        response.page.url = Some(without_credentials(response.page.url.as_ref().unwrap_or(&request.url)));
        let mut feed = Feed::parse(&response.page, self.zone)?;
        feed.outlet = self.outlet_of(&feed.id).map(String::from);
        Ok(Download {
            feed,
            etag: response.etag,
            last_modified: response.last_modified,
            failures: Vec::new(),
        })
    }
}

/// The sitemaps of articles that were changed last. Where the index does not say, the highest numbers in their
/// addresses are the newest, and then the last listed.
fn newest_sitemaps(sitemaps: Vec<Entry>) -> Vec<Url> {
    let located = |sitemap: Entry| Some((Url::parse(sitemap.url.as_ref()?).ok()?, sitemap.published));
    let mut sitemaps: Vec<_> = sitemaps.into_iter().rev().filter_map(located).collect();
    let has_articles = |url: &Url| {
        !url.path()
            .to_ascii_lowercase()
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| NOT_ARTICLES.contains(&word))
    };
    if sitemaps.iter().any(|(url, _)| has_articles(url)) {
        sitemaps.retain(|(url, _)| has_articles(url));
    }
    sitemaps.sort_by_cached_key(|(url, changed)| {
        let numbers = url[url::Position::BeforePath..].split(|c: char| !c.is_ascii_digit());
        Reverse((*changed, numbers.filter_map(|digits| digits.parse().ok()).collect::<Vec<u64>>()))
    });
    sitemaps.into_iter().take(MAX_SITEMAPS).map(|(url, _)| url).collect()
}
