//! What is on this page: its tree, its text and its links.
//!
//! A [`Parser`] builds a [`Document`], the same tree as stock html5ever's, several times faster: our
//! own scanner leaves to html5ever's tree builder only the tokens that need a decision.
//! A [`Node`] is a `Copy` handle into the document. Nodes
//! lie in one vector in document order, so a document is `Send`, a subtree is a range, and nothing
//! recurses. Text and attributes borrow from the source unless they hold character references.
//!
//! ```
//! use webmine_core::Page;
//! use webmine_dom::{Document, Tag};
//!
//! let page = Page::new("home", "<h1>Fish &amp; ships</h1><a href=tides>Tides</a>")
//!     .with_url("https://harbour.example/news/".parse()?);
//! let document = Document::from_page(&page)?;
//! assert_eq!(document.find(Tag::H1).map(|heading| heading.text()).as_deref(), Some("Fish & ships"));
//! assert_eq!(document.links()[0].url.as_str(), "https://harbour.example/news/tides");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Features: `selectors` for CSS selectors, `rcdom` to convert from markup5ever_rcdom.

mod document;
mod error;
mod limits;
mod links;
mod node;
mod parse;
#[cfg(feature = "rcdom")]
mod rcdom;
mod record;
#[cfg(feature = "selectors")]
mod select;
mod tag;
mod walk;

pub use document::Document;
pub use error::Error;
pub use limits::Limits;
pub use links::{Link, LinkKind};
pub use node::{Attr, Node, NodeId};
pub use parse::{Parser, unescape, unescape_attribute};
#[cfg(feature = "rcdom")]
pub use rcdom::parse_stock;
pub use record::{Kind, Namespace};
#[cfg(feature = "selectors")]
pub use select::Selector;
pub use tag::{Tag, TagSet};
pub use walk::{Descendants, Edge, Walk};
