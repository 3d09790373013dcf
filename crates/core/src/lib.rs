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

mod address;
mod article;
mod decode;
mod fetch;
mod page;
pub mod time;

pub use address::{is_download, site_of, without_credentials};
pub use article::{Article, is_chinese};
pub use decode::{Decoded, decode};
pub use encoding_rs::Encoding;
pub use fetch::{Body, Fetch, FetchError, Request, Response};
pub use page::Page;
pub use time::{Time, TimeError, Zone};
pub use url::Url;
