//! Web mining for Chinese and English: articles, reprints, keywords, categories, tone, topics and alerts.
//!
//! A [`core::Page`] is bytes. [`density::Extractor`] finds the [`core::Article`] on it, [`text::Segmenter`] cuts that
//! into words once, and the other modules read the article or its words. Every built-in model is in the binary,
//! so nothing is downloaded.
//!
//! ```
//! # #[cfg(all(feature = "density", feature = "keywords", feature = "classify", feature = "dedup"))] {
//! use webmine::classify::{Polarity, ToneAnalyzer};
//! use webmine::core::{Article, Page};
//! use webmine::{dedup::Dedup, density, keywords, text::Segmenter};
//!
//! let html = "<title>渡轮搁浅致三人受伤_青屿日报</title><nav><a href=/>首页</a></nav>
//!     <h1>渡轮搁浅致三人受伤</h1><div>2025年3月7日 09:30</div>
//!     <p>今天清晨，一艘渡轮在青屿港外因大雾搁浅，事故造成三名乘客受伤，船体受损。
//!     <p>港务部门表示，渡轮航线全天停运，事故原因正在调查。";
//! let article = density::Extractor::default().extract(&Page::new("ferry", html))?.article;
//! assert_eq!(article.title, "渡轮搁浅致三人受伤");
//! assert_eq!(article.published, Some("2025-03-07T09:30:00+08:00".parse()?));
//!
//! let words = Segmenter::new().segment(&article.title, &article.text);
//! let keywords = keywords::Extractor::default().keywords(&words, 3);
//! assert!(keywords.iter().any(|keyword| keyword.text.contains("渡轮")));
//! assert_eq!(ToneAnalyzer::builtin().analyze(&words).polarity, Polarity::Negative);
//!
//! let copy = Article::new("copy", format!("据青屿日报报道，{}", article.text));
//! assert_eq!(Dedup::default().group(&[article, copy]).firsts(), [0, 0]);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`monitor::Job`] runs every stage on files, folders and feeds, on all cores, and writes the report.
//!
//! # Features
//!
//! Each module is a crate of its own, `webmine-NAME`, behind a feature of its name, which also turns on the
//! modules that it needs. All features but `rcdom` are on by default. For extraction alone, with no dictionary, TLS,
//! SQLite or image code:
//!
//! ```toml
//! webmine = { version = "0.1", default-features = false, features = ["density"] }
//! ```
//!
//! | module and feature | gives | start with |
//! | --- | --- | --- |
//! | [`core`] | pages, articles, times and decoding | [`core::Page`], [`core::Fetch`] |
//! | [`source`] | pages and rows from files, folders and WARCs | [`source::Reader`] |
//! | [`dom`] | the HTML tree and its links | [`dom::Document`] |
//! | [`density`] | a page's article, headline, date and byline | [`density::Extractor`] |
//! | [`text`] | folding, sentences, words (with jieba's dictionary) and queries | [`text::Segmenter`], [`text::Query`] |
//! | [`names`] | places, organisations and followed subjects | [`names::find`], [`names::Subject`] |
//! | [`keywords`] | keywords and summaries | [`keywords::Extractor`] |
//! | [`classify`] | categories and tone | [`classify::Classifier`], [`classify::ToneAnalyzer`] |
//! | [`dedup`] | groups of reprints | [`dedup::Dedup`] |
//! | [`opinion`] | events, topics, trends and warnings | [`opinion::group`], [`opinion::Analysis`] |
//! | [`rss`] | feeds, and aggregation by topic | [`rss::Feed`], [`rss::Aggregator`] |
//! | [`crawl`] | every page of a site | [`crawl::Crawler`] |
//! | [`cluster`] | a site's kinds of page, and a scraper for each | [`cluster::Clusterer`], [`cluster::Wrapper`] |
//! | [`site`] | the class of a whole site | [`site::Trainer`] |
//! | [`harvest`] | the documents behind a search form | [`harvest::Harvester`] |
//! | [`monitor`] | the whole job and its report | [`monitor::Job`] |
//! | [`suffixtree`] | shared passages | [`suffixtree::SuffixTree`] |
//! | [`hmt`] | hidden Markov trees | [`hmt::Hmt`] |
//! | [`zipf`] | the choice of queries | [`zipf::Planner`] |
//! | [`learn`] | learners, scores and the model file | [`learn::linear`] |
//!
//! | further feature | adds | brings in |
//! | --- | --- | --- |
//! | `feed` | [`rss::Feed`], OPML and writing feeds, without the aggregator | no dictionary or model |
//! | `http` | [`source::http`], the HTTP client | ureq, rustls |
//! | `store` | [`monitor::watch`] and [`monitor::store`], with [`source::mail`] | SQLite, built from C; lettre |
//! | `workbooks` | Excel workbooks as rows, and [`source::XlsxWriter`] | calamine, rust_xlsxwriter |
//! | `selectors` | [`dom::Selector`]; `cluster` and `harvest` always have it | selectors and cssparser (MPL-2.0) |
//! | `image` | colour from pictures, in `cluster` | image |
//! | `rcdom` | a [`dom::Document`] from an `RcDom` | markup5ever_rcdom |
//!
//! # Conventions
//!
//! - Settings are a `Default` struct with chainable setters, and a model is a `Send + Sync` type with `save` and `load`.
//! - A module's `Method` has the default and the published methods, by the same names in `FromStr`, `Display` and serde.
//! - Each module has its own `Error`, and results are `Serialize`.
//! - Whatever follows links takes a [`core::Fetch`]: the live web, a mirror, a WARC or your own closure.

#[cfg(feature = "classify")]
#[doc(inline)]
pub use webmine_classify as classify;
#[cfg(feature = "cluster")]
#[doc(inline)]
pub use webmine_cluster as cluster;
#[cfg(any(feature = "core", feature = "dedup"))]
#[doc(inline)]
pub use webmine_core as core;
#[cfg(feature = "crawl")]
#[doc(inline)]
pub use webmine_crawl as crawl;
#[cfg(feature = "dedup")]
#[doc(inline)]
pub use webmine_dedup as dedup;
#[cfg(feature = "density")]
#[doc(inline)]
pub use webmine_density as density;
#[cfg(feature = "dom")]
#[doc(inline)]
pub use webmine_dom as dom;
#[cfg(feature = "harvest")]
#[doc(inline)]
pub use webmine_harvest as harvest;
#[cfg(feature = "hmt")]
#[doc(inline)]
pub use webmine_hmt as hmt;
#[cfg(feature = "keywords")]
#[doc(inline)]
pub use webmine_keywords as keywords;
#[cfg(feature = "learn")]
#[doc(inline)]
pub use webmine_learn as learn;
#[cfg(feature = "monitor")]
#[doc(inline)]
pub use webmine_monitor as monitor;
#[cfg(feature = "names")]
#[doc(inline)]
pub use webmine_names as names;
#[cfg(feature = "opinion")]
#[doc(inline)]
pub use webmine_opinion as opinion;
#[cfg(feature = "feed")]
#[doc(inline)]
pub use webmine_rss as rss;
#[cfg(feature = "site")]
#[doc(inline)]
pub use webmine_site as site;
#[cfg(feature = "source")]
#[doc(inline)]
pub use webmine_source as source;
#[cfg(feature = "suffixtree")]
#[doc(inline)]
pub use webmine_suffixtree as suffixtree;
#[cfg(feature = "text")]
#[doc(inline)]
pub use webmine_text as text;
#[cfg(feature = "zipf")]
#[doc(inline)]
pub use webmine_zipf as zipf;
