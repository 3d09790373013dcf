//! What is this whole site about?
//!
//! A [`Site`] is a tree of pages, each a tree of text blocks, crawled through any
//! [`Fetch`](webmine_core::Fetch) within a [`Budget`]. A [`Trainer`] turns labelled sites into a
//! [`Model`], which reads a new site only as far as it needs to and gives a [`Verdict`]. A [`Search`]
//! follows outside links to find more sites on a topic. [`Categories`] needs no training.
//!
//! ```
//! use webmine_core::{FetchError, Page, Request, Response, Url};
//! use webmine_site::{Budget, Site, Trainer};
//!
//! let web = |request: &Request| {
//!     let html = match request.url.host_str() {
//!         Some("bank.example") => "<h1>存款与贷款</h1>利率、理财和信用卡",
//!         Some("clinic.example") => "<h1>门诊与住院</h1>挂号、体检和专家",
//!         Some("new.example") => "<h1>个人贷款</h1>今日利率",
//!         _ => return Err(FetchError::Status(404)),
//!     };
//!     Ok(Response::new(Page::new("home", html)))
//! };
//! let crawl = |home: &str| Site::crawl(&web, &Url::parse(home).unwrap(), Budget::default());
//! let sites = [(crawl("http://bank.example/")?, "finance"), (crawl("http://clinic.example/")?, "health")];
//!
//! let model = Trainer::default().fit(&sites)?;
//! let verdict = model.classify(&web, &Url::parse("http://new.example/")?)?;
//! assert_eq!((verdict.label.as_str(), verdict.pages_read), ("finance", 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod categories;
mod crawl;
mod discover;
mod error;
mod knn;
mod linear;
mod method;
mod model;
mod multiscale;
mod neighbours;
mod scope;
mod terms;
mod train;
mod verdict;

pub use blocks::Block;
pub use categories::Categories;
pub use crawl::{Failure, Site, SitePage};
pub use discover::{Discovery, Found, Search, Tally};
pub use error::Error;
pub use method::{Method, Part};
pub use model::Model;
pub use train::Trainer;
pub use verdict::{PageVerdict, UNKNOWN, Verdict};
pub use webmine_crawl::Budget;
