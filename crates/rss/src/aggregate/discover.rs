//! Finding further feeds from the articles that were relevant.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;
use webmine_core::{Fetch, Url, without_credentials};
use webmine_dom::Document;

use super::leads::Leads;
use super::pages::get_html;
use super::poll::Purpose;
use super::{Aggregator, Item, Rating, State, hosts};

/// How many of a new feed's entries are judged to rate it.
const SAMPLE: usize = 10;

/// The feeds that [`Aggregator::discover`] found.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Discovery {
    /// The feeds, the most relevant first.
    pub feeds: Vec<Rating>,
    /// How many linked pages and supposed feeds could not be read.
    pub dead_ends: usize,
}

impl Aggregator {
    /// Looks for feeds on the pages of `items` and on other sites' pages that their text links to, and rates
    /// each on its newest entries. At most `budget` links are followed and `budget` feeds are rated, those
    /// that most pages point to first. `known` feeds are left out.
    pub fn discover<'i>(
        &self,
        fetch: &dyn Fetch,
        items: impl IntoIterator<Item = &'i Item>,
        known: &[Url],
        budget: usize,
    ) -> Discovery {
        let items: Vec<_> = items.into_iter().collect();
        let links = links_to_follow(&items, budget);
        let linked = hosts::map(&links, self.connections, Some, |link| leads_at(fetch, link));

        let leads = items.iter().map(|item| &item.leads).chain(linked.iter().flatten());
        let mut candidates = by_frequency(leads.flat_map(|leads| &leads.feeds));
        let known: HashSet<Url> = known.iter().map(without_credentials).collect();
        candidates.retain(|url| !known.contains(url));
        candidates.truncate(budget);
        let sampler = self.clone().max_entries(SAMPLE);
        let mut feeds = sampler.poll_for(Purpose::Sample, fetch, &candidates, &mut State::default()).ratings;
        feeds.retain(|feed| feed.judged > 0);
        let unreadable_pages = linked.iter().filter(|leads| leads.is_none()).count();
        let dead_ends = unreadable_pages + candidates.len() - feeds.len();
        // One entry of one is weaker evidence than nine of ten.
        let likely_share = |feed: &Rating| feed.relevant as f64 / (feed.judged + 1) as f64;
        feeds.sort_by(|a, b| likely_share(b).total_cmp(&likely_share(a)));
        Discovery { feeds, dead_ends }
    }
}

/// Up to `budget` pages that may name feeds, one for each site.
fn links_to_follow(items: &[&Item], budget: usize) -> Vec<Url> {
    let mut links = by_frequency(items.iter().flat_map(|item| &item.leads.links));
    // A page that the feed made needless to read still names its site's other feeds.
    let unread = items.iter().filter(|item| item.leads == Leads::default());
    links.extend(unread.filter_map(|item| Url::parse(item.article.url.as_ref()?).ok()));
    let mut origins = HashSet::default();
    links.retain(|link| origins.insert(link.origin()));
    links.truncate(budget);
    links
}

/// `None` if the page cannot be read.
fn leads_at(fetch: &dyn Fetch, url: &Url) -> Option<Leads> {
    let page = get_html(fetch, url).ok()?;
    Some(Leads::of(&Document::from_page(&page).ok()?))
}

/// Each address once, the most frequent first.
fn by_frequency<'u>(urls: impl Iterator<Item = &'u Url>) -> Vec<Url> {
    let mut counts: BTreeMap<Url, usize> = BTreeMap::new();
    for url in urls {
        *counts.entry(without_credentials(url)).or_default() += 1;
    }
    let mut urls: Vec<_> = counts.into_iter().collect();
    urls.sort_by_key(|&(_, count)| Reverse(count));
    urls.into_iter().map(|(url, _)| url).collect()
}
