//! The feeds that a list of URLs, saved feeds and OPML files comes to.

use webmine_core::{Fetch, Url, Zone};
use webmine_rss::{Aggregator, Feed, Poll, State, opml};
use webmine_source::{Ids, Input, Kind, Reader, as_url};

use crate::Error;

/// Feeds to poll, and saved ones to read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Feeds {
    /// Live feeds and listing pages.
    pub urls: Vec<Url>,
    /// Feeds that were read from files. They cause no request.
    pub saved: Vec<Feed>,
    /// The names that could not be used, each with the reason.
    pub failures: Vec<(String, Error)>,
    /// Files in two folders may have one stem, and their entries one guid.
    pub(crate) ids: Ids,
}

impl Feeds {
    /// Opens the `feeds` of a configuration, and tells `fetch` which addresses the user named.
    pub fn open(names: &[String], reader: &Reader, fetch: &dyn Fetch, zone: Option<Zone>) -> Self {
        let mut feeds = Self::default();
        for name in names {
            if let Some(url) = as_url(name.as_ref()) {
                fetch.allow(&url);
                feeds.urls.push(url);
                continue;
            }
            match reader.open(name) {
                Ok(input) => feeds.add(input, Some(fetch), zone),
                Err(error) => feeds.failures.push((error.place.to_string(), Error::input(error))),
            }
        }
        feeds
    }

    /// Adds a feed or a list of feeds. `trusting` is told the addresses in a list: give it for the user's own
    /// file, and not for a list that a server sent.
    pub(crate) fn add(&mut self, input: Input, trusting: Option<&dyn Fetch>, zone: Option<Zone>) {
        let (name, kind) = (input.name().to_owned(), input.kind());
        let mut fail = |message| self.failures.push((name.clone(), Error::Input(message)));
        match input.into_page() {
            Err(error) => fail(error.to_string()),
            Ok(page) if kind == Kind::Opml => match opml::parse(&page) {
                Ok(list) => {
                    list.unusable
                        .iter()
                        .for_each(|title| fail(format!("{name}: feed {title:?} has no HTTP address")));
                    for feed in list.feeds {
                        trusting.iter().for_each(|fetch| fetch.allow(&feed.url));
                        self.urls.push(feed.url);
                    }
                }
                Err(error) => fail(format!("{name}: {error}")),
            },
            Ok(page) => match Feed::parse(&page, zone) {
                Ok(mut feed) => {
                    feed.id = self.ids.claim(feed.id);
                    self.saved.push(feed);
                }
                Err(error) => fail(format!("{name}: {error}")),
            },
        }
    }

    /// What is new since `state` in the live feeds, then in the saved ones. The pages of saved feeds are
    /// requested only with `fetch_saved`.
    pub fn poll(
        &self,
        aggregator: &Aggregator,
        fetch: &dyn Fetch,
        fetch_saved: bool,
        state: &mut State,
    ) -> Poll {
        let mut poll = aggregator.poll(fetch, &self.urls, state);
        for feed in &self.saved {
            let mut saved = aggregator.read(feed, fetch_saved.then_some(fetch));
            state.deliver(&mut saved.items);
            poll.items.extend(saved.items);
            poll.ratings.extend(saved.ratings);
            poll.failures.extend(saved.failures);
            poll.flaws.extend(saved.flaws);
            poll.pages_fetched += saved.pages_fetched;
        }
        poll
    }
}
