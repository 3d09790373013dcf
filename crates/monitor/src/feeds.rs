//! The feeds that a list of URLs, saved feeds and OPML files comes to.

use webmine_core::{Fetch, Url, Zone};
use webmine_rss::{Aggregator, Feed, Poll, State, public_name};
use webmine_source::{Ids, Input, Reader, as_url};

use crate::Error;
use crate::config::{ConfigError, FeedDefinition};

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
    pub fn open(
        definitions: &[FeedDefinition],
        reader: &Reader,
        fetch: &dyn Fetch,
        zone: Option<Zone>,
    ) -> Self {
        let mut feeds = Self::default();
        for (number, definition) in (1..).zip(definitions) {
            let location = match definition.url.reveal() {
                Ok(location) => location,
                Err(error) => {
                    let name = definition.name.clone().unwrap_or_else(|| format!("feed {number}"));
                    feeds.failures.push((name, error.into()));
                    continue;
                }
            };
            if let Some(url) = as_url(location.as_ref()) {
                fetch.allow(&url);
                feeds.urls.push(url);
            } else if is_mistyped_address(&location) {
                // It may hold a key, so it is not shown as a missing file would be.
                let cause = format!("feed {number} is neither an http or https URL nor a file");
                feeds.failures.push((format!("feed {number}"), ConfigError::new(cause).into()));
            } else {
                let position = feeds.saved.len();
                match reader.open(location) {
                    Ok(input) => feeds.add(input, fetch, zone),
                    Err(error) => feeds.failures.push((error.place.to_string(), error.into())),
                }
                if let Some(added) = feeds.saved.get_mut(position) {
                    added.outlet.clone_from(&definition.name);
                }
            }
        }
        feeds
    }

    /// Adds a feed or a list of feeds.
    pub(crate) fn add(&mut self, input: Input, fetch: &dyn Fetch, zone: Option<Zone>) {
        let name = public_name(input.name());
        let page = match input.into_page() {
            Ok(page) => page,
            Err(error) => return self.failures.push((name, error.into())),
        };
        match Feed::parse(&page, zone) {
            Ok(mut feed) => {
                feed.id = self.ids.claim(feed.id);
                self.saved.push(feed);
            }
            Err(webmine_rss::Error::ListOfFeeds(list)) => {
                self.urls.extend(list.follow(fetch));
                for title in list.unusable {
                    self.failures.push((name.clone(), Error::NoAddress(name.clone(), title)));
                }
            }
            Err(cause) => self.failures.push((name.clone(), Error::Feed { name, cause: cause.into() })),
        }
    }

    /// Takes out all that went wrong in opening these feeds and in a poll of them.
    pub fn take_failures(&mut self, poll: &mut Poll) -> Vec<Error> {
        let mut errors: Vec<_> = self.failures.drain(..).map(|(_, error)| error).collect();
        errors.extend(poll.failures.drain(..).map(Error::from));
        errors.extend(poll.flaws.drain(..).map(|(feed, flaw)| Error::Flaw(feed, flaw)));
        errors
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

fn is_mistyped_address(location: &str) -> bool {
    (location.contains("://") || location.contains('?')) && !std::path::Path::new(location).exists()
}
