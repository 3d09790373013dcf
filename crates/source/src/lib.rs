//! Where pages and rows come from: files, folders, WARCs, standard input and URLs.
//!
//! A [`Reader`] opens what a user names. It gives [`Pages`] or [`Rows`], both streams in which a bad record
//! is one `Err` that names its place, and the records after it still follow. [`par_map`] works through such
//! a stream on all cores, in order and in bounded memory.
//!
//! Crawlers ask a [`Fetch`](webmine_core::Fetch) for pages: a [`Mirror`] folder, an [`Archive`] (a WARC), or,
//! with the feature `http`, the live web through `http::Client`, which a `Recorder` saves as a WARC.
//!
//! ```
//! use webmine_source::Reader;
//!
//! let csv = "Title,Text\n青川发生地震,暂无人员伤亡。\n";
//! let mut out = Vec::new();
//! for row in Reader::default().open_stream("news.csv", csv.as_bytes())?.into_rows()? {
//!     let mut row = row?;
//!     row.set("length", &row.undated_article().text.chars().count());
//!     row.write_to(&mut out)?;
//! }
//! assert_eq!(
//!     String::from_utf8(out)?.trim_end(),
//!     r#"{"title":"青川发生地震","text":"暂无人员伤亡。","id":"1","length":7}"#
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod body;
mod error;
mod folder;
mod format;
#[cfg(feature = "http")]
pub mod http;
mod ids;
mod input;
mod kind;
#[cfg(feature = "mail")]
pub mod mail;
mod mhtml;
mod mirror;
mod notice;
mod overwrite;
mod pages;
mod parallel;
#[cfg(feature = "http")]
mod record;
mod rows;
mod saved;
mod stream;
mod wacz;
mod warc;
mod zstd;

pub use archive::Archive;
pub use error::{Cause, Error, Place};
pub use folder::is_earlier_result;
pub use ids::Ids;
pub use input::{DEFAULT_MAX_BYTES, Input, Reader, as_url};
pub use kind::Kind;
pub use mirror::Mirror;
pub use notice::{Notice, Omission};
pub use overwrite::check_not_input;
pub use pages::{Found, Pages, PendingPage};
pub use parallel::par_map;
#[cfg(feature = "http")]
pub use record::Recorder;
#[cfg(feature = "workbooks")]
pub use rows::XlsxWriter;
pub use rows::{CsvWriter, DateOrder, Layout, Row, RowFormat, RowWriter, Rows, printable};
pub use saved::SavedSite;
