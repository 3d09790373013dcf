//! Keeping feeds' keys out of the queue of pages.
//!
//! A feed whose address holds a key often repeats it in its links. Such a link is queued with a digest in the key's
//! place, and gets the key back from the feed's address when it is requested.

use foldhash::HashMap;
use webmine_core::Url;
use webmine_rss::{Secrets, Teaser, public_name};

use crate::store::QueuedPage;

/// The secrets of each feed that this run has met, by the feed's name.
#[derive(Default)]
pub(super) struct Keys(HashMap<String, Secrets>);

impl Keys {
    pub fn add(&mut self, feed: &Url) {
        self.0.insert(public_name(feed.as_str()), Secrets::of(feed.as_str()));
    }

    pub fn has(&self, feed: &str) -> bool {
        self.0.contains_key(feed)
    }

    /// Makes a queued page's link fit to request. If its feed is gone, the article's public link must do.
    pub fn restore(&self, page: &mut QueuedPage) {
        let Teaser { page: Some(link), article, .. } = &mut page.teaser else { return };
        let address = match self.0.get(&page.feed) {
            Some(secrets) => secrets.restore(link.url.as_str()),
            None => article.url.clone().unwrap_or_default(),
        };
        if let Ok(url) = Url::parse(&address) {
            link.url = url;
        }
    }
}

/// Makes the links of a feed's entries fit to store.
pub(super) fn hide(feed: &Url, entries: &mut [Teaser]) {
    let secrets = Secrets::of(feed.as_str());
    for link in entries.iter_mut().filter_map(|teaser| teaser.page.as_mut()) {
        if let Ok(hidden) = Url::parse(&secrets.hide(link.url.as_str())) {
            link.url = hidden;
        }
    }
}
