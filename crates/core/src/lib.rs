//! The types that every other webmine crate speaks in.
//!
//! A [`Page`] is bytes and where they came from; [`decode`] is the one place where such bytes become
//! text. An [`Article`] is what a page or a row says, dated by a [`Time`]. Crawlers ask a [`Fetch`]
//! for pages, so a mirror folder, a WARC and a live site all run the same code.
//!
//! ```
//! use webmine_core::{Page, Time, Zone};
//!
//! let page = Page::new("notice", b"<meta charset=gb2312>\xb9\xab\xb8\xe6");
//! assert!(page.text().ends_with("公告"));
//!
//! let time = Time::parse("2025-03-07 15:05", Zone::CHINA)?;
//! assert_eq!(time.to_string(), "2025-03-07T15:05:00+08:00");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "web")]
mod address;
mod article;
#[cfg(feature = "web")]
mod decode;
#[cfg(feature = "web")]
mod fetch;
#[cfg(feature = "web")]
mod page;
#[cfg(feature = "web")]
mod sessions;
pub mod time;

#[cfg(feature = "web")]
pub use address::{is_download, is_in_domain, is_web, site_of, without_credentials, without_tracking};
pub use article::{Article, is_chinese};
#[cfg(feature = "web")]
pub use decode::{Decoded, decode};
#[cfg(feature = "web")]
pub use encoding_rs::Encoding;
#[cfg(feature = "web")]
pub use fetch::{Body, Fetch, FetchError, Redirect, Request, Response};
#[cfg(feature = "web")]
pub use page::{Page, may_be_html};
#[cfg(feature = "web")]
pub use sessions::Sessions;
pub use time::{Time, TimeError, Zone};
#[cfg(feature = "web")]
pub use url::Url;
