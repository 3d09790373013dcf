//! What lies behind this search form?
//!
//! A [`Harvester`] holds the settings. [`start`](Harvester::start) finds the form on a page and gives a
//! [`Harvest`], which sends the queries that a [`webmine_zipf`] policy chooses, pages through their results,
//! extracts each new document and reports every [`Event`]. Pages come from any [`Fetch`](webmine_core::Fetch).
//!
//! ```
//! use webmine_core::{Page, Request, Response, Url};
//! use webmine_harvest::{Event, Harvester, Stop};
//!
//! let site = |request: &Request| {
//!     let html = match (request.url.path(), request.url.query()) {
//!         ("/", _) => "<h1>Ferry notices</h1><form action=/find><input name=q></form>",
//!         ("/find", Some("q=ferry")) => "<ol><li><a href=/notice/1>Ferry delayed</a></ol>",
//!         ("/find", _) => "No results",
//!         _ => "<p>The morning ferry is delayed by fog.",
//!     };
//!     Ok(Response::new(Page::new("", html).with_url(request.url.clone())))
//! };
//! let mut harvest = Harvester::default().queries(20).start(&site, &Url::parse("https://port.example/")?)?;
//! let mut texts = Vec::new();
//! let stop = harvest.run(|event| {
//!     if let Event::Document(article) = event {
//!         texts.push(article.text.clone());
//!     }
//!     Ok::<_, webmine_harvest::Error>(())
//! })?;
//! assert_eq!((stop, texts), (Stop::Queries, vec!["The morning ferry is delayed by fog.".into()]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod empty;
mod error;
mod form;
mod harvest;
mod json;
mod known;
mod listing;
mod paging;
mod progress;
mod query;
mod record;
mod results;
mod search;
mod seeds;
mod settings;
mod table;
mod template;

pub use error::Error;
pub use form::Form;
pub use harvest::{Event, Harvest, Stop};
pub use record::Record;
pub use settings::Harvester;
pub use template::Template;
