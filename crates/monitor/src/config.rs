//! The one configuration file of `analyze`, `aggregate` and `watch`.

mod error;
mod feed;
mod load;
mod quiet;
mod rule;
mod schedule;
mod secret;
mod validate;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use webmine_core::Zone;
use webmine_dedup::Dedup;
use webmine_names::Subjects;
use webmine_source::Layout;
use webmine_text::Query;

pub use self::error::ConfigError;
pub use self::feed::FeedDefinition;
pub use self::quiet::QuietHours;
pub use self::rule::{Rule, Shape, Trigger};
pub use self::schedule::{Every, Schedule, Smtp};
pub use self::secret::Secret;
use crate::language::Language;
use crate::report::Report;
use crate::span::DAY;

/// The longest `delay` or `interval`, in seconds.
const MAX_SECONDS: u64 = 366 * DAY as u64;

/// What to read, what to look for, and whom to tell. Every key is optional, and an unknown key is an error.
///
/// ```
/// let config: webmine_monitor::config::Config = r#"
///     feeds = ["https://daily.example/feed.xml"]
///
///     [[topic]]
///     name = "quakes"
///     query = "地震 OR earthquake"
/// "#.parse()?;
/// assert_eq!(config.topics[0].name, "quakes");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// To build one in code, change the fields of [`Config::default`]. It serialises what the rows of a job depend
/// on, which is how an interrupted job knows its own work, and no secret.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The URLs or paths of feeds, listing pages and OPML files.
    #[serde(skip_serializing)]
    pub feeds: Vec<FeedDefinition>,
    /// Seconds between requests to one host: 1.
    #[serde(deserialize_with = "seconds")]
    pub delay: Duration,
    /// Seconds between the polls of `watch`: 900.
    #[serde(deserialize_with = "seconds")]
    pub interval: Duration,
    /// The database of `watch`: `webmine.db`.
    pub store: PathBuf,
    /// The report that `watch` refreshes: `report.html`.
    pub report: PathBuf,
    /// How many days `watch` looks back for reprints, events and the report: 30. Nothing is deleted.
    pub window_days: u32,
    /// The report's title.
    pub title: Option<String>,
    /// The report's language, `zh` or `en`; by default that of most articles.
    pub language: Option<Language>,
    /// How many articles the report lists at most: 30,000. It counts them all.
    pub max_listed: usize,
    /// The zone of times that state none; by default +08:00 in Chinese documents and otherwise UTC.
    #[serde(deserialize_with = "zone", serialize_with = "zone_name")]
    pub timezone: Option<Zone>,
    /// A user dictionary, one word a line.
    pub dictionary: Option<PathBuf>,
    /// Further stop words, one a line.
    pub stop_words: Option<PathBuf>,
    /// Words with a tone of the user's choosing, one a line.
    pub tone_words: Option<PathBuf>,
    /// How to read rows whose names or dates are not plain.
    pub rows: Layout,
    /// Trained models to use instead of the built-in ones.
    pub models: Models,
    /// What counts as a reprint.
    pub reprints: Dedup,
    /// The `[[topic]]` tables.
    #[serde(rename = "topic")]
    pub topics: Vec<TopicDefinition>,
    /// The `[[subject]]` tables.
    #[serde(rename = "subject")]
    pub subjects: Subjects,
    /// The days over which a subject is compared with as many before; by default 7, or half of a shorter collection.
    pub period_days: Option<std::num::NonZeroUsize>,
    /// The `[[alert]]` tables.
    #[serde(rename = "alert", skip_serializing)]
    pub alerts: Vec<Rule>,
    /// The `[[brief]]` tables.
    #[serde(rename = "brief", skip_serializing)]
    pub briefs: Vec<Schedule>,
    /// The server that briefs are mailed through.
    #[serde(skip_serializing)]
    pub smtp: Option<Smtp>,
}

/// The files that `train` wrote.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Models {
    /// For finding the article on a page.
    pub extract: Option<PathBuf>,
    /// For keywords.
    pub keywords: Option<PathBuf>,
    /// For categories.
    pub classify: Option<PathBuf>,
    /// For tone.
    pub tone: Option<PathBuf>,
}

/// A topic that the user names: a query, example articles, or both.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TopicDefinition {
    /// Its name in results, alerts and the report.
    pub name: String,
    /// What its articles must match.
    pub query: Option<Query>,
    /// Pages or rows of articles that are on it.
    #[serde(default)]
    pub examples: Vec<PathBuf>,
    /// How like the examples an article must be, from 0 to 1.
    pub threshold: Option<f32>,
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    match Duration::try_from_secs_f64(f64::deserialize(deserializer)?) {
        Ok(duration) if duration.as_secs() <= MAX_SECONDS => Ok(duration),
        _ => Err(de::Error::custom("expected a number of seconds, from 0 to a year's")),
    }
}

fn zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Zone>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(de::Error::custom)
}

fn zone_name<S: Serializer>(zone: &Option<Zone>, serializer: S) -> Result<S::Ok, S::Error> {
    zone.map(|zone| zone.to_string()).serialize(serializer)
}

impl Default for Config {
    fn default() -> Self {
        Self {
            feeds: Vec::new(),
            delay: Duration::from_secs(1),
            interval: Duration::from_secs(900),
            store: "webmine.db".into(),
            report: "report.html".into(),
            window_days: 30,
            title: None,
            language: None,
            max_listed: Report::MAX_LISTED,
            timezone: None,
            dictionary: None,
            stop_words: None,
            tone_words: None,
            rows: Layout::default(),
            models: Models::default(),
            reprints: Dedup::default(),
            topics: Vec::new(),
            subjects: Subjects::default(),
            period_days: None,
            alerts: Vec::new(),
            briefs: Vec::new(),
            smtp: None,
        }
    }
}
