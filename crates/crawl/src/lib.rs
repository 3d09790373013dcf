//! Which pages make up this site?
//!
//! An [`Engine`] holds what every crawl has in common: the site's scope, which addresses are one page, what
//! counts as a page, and the [`Budget`]. Its caller chooses the next link. A [`Crawler`] is the caller that
//! wants everything: it goes breadth first, reads sitemaps and leaves traps. Pages come from any
//! [`Fetch`](webmine_core::Fetch), so saving and resuming are a matter of which one it is given.
//!
//! ```
//! use webmine_core::{FetchError, Page, Request, Response, Url};
//! use webmine_crawl::{Crawler, Error, Event};
//!
//! let site = |request: &Request| match request.url.path() {
//!     "/" => Ok(Response::new(Page::new("", "<a href='/tides?utm_source=home'>Tides</a>"))),
//!     "/tides" => Ok(Response::new(Page::new("", "<h1>High water at noon</h1>"))),
//!     _ => Err(FetchError::Status(404)),
//! };
//! let mut urls = Vec::new();
//! Crawler::default().run(&site, &Url::parse("https://port.example/")?, |event| {
//!     if let Event::Page { visit, .. } = event {
//!         urls.push(visit.url.to_string());
//!     }
//!     Ok::<_, Error>(())
//! })?;
//! assert_eq!(urls, ["https://port.example/", "https://port.example/tides"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod budget;
mod crawler;
mod engine;
mod error;
mod frame;
mod pattern;
mod queue;
mod requester;
mod sitemap;
mod traps;

pub use address::{Address, clean, clean_with, observe_links, same_host};
pub use budget::Budget;
pub use crawler::{Crawler, Event, Left, Summary};
pub use engine::{Engine, Visit, is_shown};
pub use error::{Cause, Error, Skipped};
pub use frame::is_in_frame;
pub use pattern::Pattern;
pub use requester::{FailureStreak, Requester};
