//! The pages that a site lists in its sitemaps.

use std::collections::VecDeque;

use foldhash::HashSet;
use webmine_core::{Fetch, Url, site_of};
use webmine_dom::unescape_attribute;

/// The protocol's limit on the sitemaps of one index.
const MAX_SITEMAPS: usize = 50_000;

/// A site's sitemaps, read one at a time.
pub(crate) struct Sitemaps {
    home: Url,
    waiting: VecDeque<Url>,
    known: HashSet<Url>,
}

impl Sitemaps {
    /// Those that robots.txt names, or else `/sitemap.xml`.
    pub fn find(fetch: &dyn Fetch, home: &Url) -> Self {
        let mut sitemaps = Self { home: home.clone(), waiting: VecDeque::new(), known: HashSet::default() };
        if let Some(robots) = home.join("/robots.txt").ok().and_then(|url| fetch.get(&url).ok()) {
            for (name, value) in robots.text().lines().filter_map(|line| line.split_once(':')) {
                if name.trim().eq_ignore_ascii_case("sitemap") {
                    sitemaps.add(value.trim());
                }
            }
        }
        if sitemaps.waiting.is_empty() {
            sitemaps.add("/sitemap.xml");
        }
        sitemaps
    }

    fn add(&mut self, reference: &str) {
        if let Ok(url) = self.home.join(reference)
            && site_of(&url) == site_of(&self.home)
            && self.known.len() < MAX_SITEMAPS
            && self.known.insert(url.clone())
        {
            self.waiting.push_back(url);
        }
    }

    /// The address of the next sitemap.
    pub fn next(&mut self) -> Option<Url> {
        self.waiting.pop_front()
    }

    /// The pages in a sitemap's text. The sitemaps of an index are kept for later.
    pub fn read(&mut self, text: &str) -> Vec<Url> {
        if text.contains("<sitemapindex") {
            for location in locations(text) {
                self.add(&location);
            }
            Vec::new()
        } else if text.contains('<') {
            locations(text).filter_map(|location| location.parse().ok()).collect()
        } else {
            text.lines().filter_map(|line| line.trim().parse().ok()).collect()
        }
    }
}

fn locations(xml: &str) -> impl Iterator<Item = String> {
    xml.split("<loc>").skip(1).filter_map(|rest| {
        let location = rest.split_once("</loc>")?.0.trim();
        Some(match location.strip_prefix("<![CDATA[") {
            Some(literal) => literal.trim_end_matches("]]>").trim().to_owned(),
            None => unescape_attribute(location).into_owned(),
        })
    })
}
