//! What is new in these feeds, and is it on my topic?
//!
//! [`Feed::parse`] reads RSS, Atom, JSON Feed and sitemaps, well-formed or not, and takes a listing page's
//! article links as entries. An [`Aggregator`] polls feeds through any [`Fetch`](webmine_core::Fetch), judges
//! each new entry against [`Topic`]s, and finds further feeds; its [`State`] is what it has seen. A
//! [`Channel`] writes articles as a feed, and [`opml`] reads and writes lists of feeds.
//!
//! ```
//! use webmine_core::Page;
//! use webmine_rss::{Aggregator, Feed, Topic};
//!
//! let xml = "<rss><channel>\
//!     <item><title>青川发生4.1级地震</title><pubDate>2025年3月7日 15:05</pubDate></item>\
//!     <item><title>Fish & ships</title></item>";
//! let feed = Feed::parse(&Page::new("daily", xml), None)?;
//! assert_eq!(feed.entries[1].title, "Fish & ships");
//!
//! let quakes = Topic::new("quakes").query("地震 OR earthquake".parse()?);
//! let found = Aggregator::new([quakes]).read(&feed, None).items;
//! assert_eq!(found.len(), 1);
//! assert_eq!(found[0].article.published.unwrap().to_string(), "2025-03-07T15:05:00+08:00");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "aggregate")]
mod aggregate;
mod feed;
mod html;
pub mod opml;
mod secrets;
#[cfg(feature = "aggregate")]
mod topic;
mod write;
mod xml;

#[cfg(feature = "aggregate")]
pub use aggregate::{
    Aggregator, Completion, Discovery, Failure, Item, Method, PageLink, Poll, Rating, Skim, State, Teaser,
};
pub use feed::{Entry, Feed, Flaw, Format};
pub use secrets::{Secrets, public_name};
#[cfg(feature = "aggregate")]
pub use topic::Topic;
pub use write::Channel;

/// What can go wrong in this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An entry links to a login wall, an index, a recording or the like, so the feed's own text stands.
    #[error("is no article, but {0}")]
    NotArticle(String),
    /// An entry links to a page that says it is missing or broken.
    #[error("is no article, but an error page")]
    ErrorPage,
    /// A feed's address gives a web page, as it does when a domain is parked or a gateway steps in.
    #[error("a web page stands in the feed's place")]
    PageForFeed,
    /// The document is in no known format.
    #[error("neither a feed nor a page that lists articles")]
    NotFeed,
    /// The document is a page, and lists nothing.
    #[error("a page with no list of articles; its feed is at {0}")]
    FeedElsewhere(webmine_core::Url),
    /// The document is OPML, and these are its feeds.
    #[error("a list of feeds, not a feed")]
    ListOfFeeds(opml::List),
    /// The document is not OPML.
    #[error("not an OPML list of feeds")]
    NotOpml,
    /// A request failed.
    #[error(transparent)]
    Fetch(#[from] webmine_core::FetchError),
    /// A later page of an article could not be read.
    #[error("a later page: {0}")]
    NextPage(#[source] webmine_core::FetchError),
    /// A listing page is past the parser's limits.
    #[error(transparent)]
    Page(#[from] webmine_dom::Error),
    /// A stored [`State`] cannot be read or written.
    #[cfg(feature = "aggregate")]
    #[error(transparent)]
    File(#[from] webmine_learn::file::Error),
    /// The name is not that of a [`Method`].
    #[error("unknown method {0:?}: use staged, metadata, content or together")]
    UnknownMethod(String),
}
