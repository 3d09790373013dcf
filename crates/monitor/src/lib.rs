//! The whole job: pages, rows and feeds in; analysed articles, topics, alerts and a report out.
//!
//! A [`Config`] names models and topics, and a [`Pipeline`] loads them and annotates one [`Record`] at a time.
//! [`Pipeline::builder`] replaces, leaves out or adds a [`Stage`].
//! A [`Job`] runs it over any inputs and writes a folder of results. [`Results`] is that job's second half,
//! for articles that you hold yourself. With the feature `store`, [`watch::Watch`] polls feeds into a
//! [`store::Store`] and raises alerts.
//!
//! ```
//! use webmine_core::Article;
//! use webmine_monitor::{Config, Pipeline, Results};
//!
//! let text = "The Port Alder ferry ran aground in fog on Friday morning, and all forty passengers were \
//!     taken off by the lifeboat. The harbour master has closed the north channel until Monday.";
//! let pipeline = Pipeline::new(Config::default())?;
//! let results = Results::new(["a", "b"].map(|id| pipeline.annotate(Article::new(id, text))).into());
//! assert_eq!(results.standing(1).group, "a");
//! # Ok::<(), webmine_monitor::Error>(())
//! ```

mod batch;
pub mod brief;
mod collate;
pub mod config;
mod draft;
mod error;
mod feeds;
mod filter;
mod intake;
mod language;
mod pipeline;
mod record;
mod repeats;
pub mod report;
mod saved;
mod selection;
pub mod shard;
mod span;
mod stages;
#[cfg(feature = "store")]
pub mod store;
pub mod subjects;
mod summary;
#[cfg(feature = "store")]
pub mod watch;

pub use batch::{Job, Progress};
pub use collate::Results;
pub use config::Config;
pub use error::Error;
pub use feeds::Feeds;
pub use filter::Filter;
pub use intake::Outcome;
pub use pipeline::{Pipeline, PipelineBuilder};
pub use record::{Notes, Record, Standing};
pub use saved::{Saved, SavedArticle};
pub use selection::Selection;
pub use span::{Span, SpanError};
pub use stages::{Builtin, Stage};
pub use summary::Summary;
