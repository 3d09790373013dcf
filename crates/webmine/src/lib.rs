//! Web mining for Chinese and English.

#[cfg(feature = "classify")]
#[doc(inline)]
pub use webmine_classify as classify;
#[cfg(feature = "cluster")]
#[doc(inline)]
pub use webmine_cluster as cluster;
#[cfg(feature = "core")]
#[doc(inline)]
pub use webmine_core as core;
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
#[cfg(feature = "opinion")]
#[doc(inline)]
pub use webmine_opinion as opinion;
#[cfg(feature = "rss")]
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
