//! The one configuration file of `analyze`, `aggregate` and `watch`.

mod rule;
mod schedule;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use webmine_core::{Url, Zone};
use webmine_dedup::Dedup;
use webmine_names::Subjects;
use webmine_source::{Layout, check_not_input};
use webmine_text::Query;

pub use self::rule::{QuietHours, Rule, Shape, Trigger};
pub use self::schedule::{Every, Schedule, Smtp};
use crate::report::{Language, Report};

/// Why a configuration cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ConfigError {
    path: PathBuf,
    cause: String,
}

impl ConfigError {
    pub(crate) fn new(cause: String) -> Self {
        Self { path: "configuration".into(), cause }
    }
}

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

/// One of `feeds`: a URL or a path, or a table such as `{ url = "…", name = "Port Daily" }`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
#[non_exhaustive]
pub struct FeedDefinition {
    /// Its URL or path.
    pub url: Secret,
    /// The name of its outlet, which becomes the `source` of its articles.
    pub name: Option<String>,
}

impl From<&str> for FeedDefinition {
    fn from(url: &str) -> Self {
        Self { url: url.into(), name: None }
    }
}

impl TryFrom<toml::Value> for FeedDefinition {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            url: Secret,
            name: Option<String>,
        }
        if let Some(url) = value.as_str() {
            return Ok(url.into());
        }
        let Table { url, name } = value.try_into().map_err(|error| error.message().to_owned())?;
        Ok(Self { url, name })
    }
}

/// A text that is never shown, in which `${NAME}` stands for an environment variable.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// The text with its variables filled in.
    ///
    /// # Errors
    /// If one of them is not set, or is empty.
    pub fn reveal(&self) -> Result<String, ConfigError> {
        let (mut text, mut rest) = (String::new(), self.0.as_str());
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = after.split_once('}')
        {
            let value = std::env::var(name).ok().filter(|value| !value.is_empty());
            let value = value
                .ok_or_else(|| ConfigError::new(format!("the environment variable {name} is not set")))?;
            text.extend([before, value.trim()]);
            rest = after;
        }
        Ok(text + rest)
    }

    /// As [`reveal`](Self::reveal), for an address.
    ///
    /// # Errors
    /// Also if the text is no HTTP or HTTPS URL.
    pub fn reveal_url(&self) -> Result<Url, ConfigError> {
        let url = Url::parse(&self.reveal()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| ConfigError::new("an address must be an http or https URL".into()))
    }

    fn has_variables(&self) -> bool {
        self.0.contains("${")
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(..)")
    }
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
    Duration::try_from_secs_f64(f64::deserialize(deserializer)?)
        .ok()
        .filter(|time| time.as_secs() <= 366 * 86_400)
        .ok_or_else(|| de::Error::custom("expected a number of seconds, from 0 to a year's"))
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

impl Config {
    /// Reads a TOML file. The paths in it are relative to the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let error = |cause| ConfigError { path: path.to_owned(), cause };
        let text = std::fs::read_to_string(path).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::InvalidData => error("is not UTF-8: save it as UTF-8".into()),
            _ => error(cause.to_string()),
        })?;
        let mut config = Self::read(&text).map_err(error)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let Models { extract, keywords, classify, tone } = &mut config.models;
        let optional = [
            &mut config.dictionary,
            &mut config.stop_words,
            &mut config.tone_words,
            extract,
            keywords,
            classify,
            tone,
        ];
        let examples = config.topics.iter_mut().flat_map(|topic| &mut topic.examples);
        for path in
            optional.into_iter().flatten().chain(examples).chain([&mut config.store, &mut config.report])
        {
            *path = folder.join(&path);
        }
        for FeedDefinition { url, .. } in &mut config.feeds {
            if !url.0.contains("://") && !url.0.starts_with("${") {
                url.0 = folder.join(&url.0).to_string_lossy().into_owned();
            }
        }
        for output in [&config.report, &config.store] {
            let inputs =
                config.files().chain(config.feeds.iter().map(|feed| Path::new(&feed.url.0))).chain([path]);
            check_not_input(output, inputs).map_err(|cause| error(cause.to_string()))?;
        }
        Ok(config)
    }

    /// The word lists and examples that it names.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let examples = self.topics.iter().flat_map(|topic| &topic.examples);
        self.dictionary
            .iter()
            .chain(&self.stop_words)
            .chain(&self.tone_words)
            .chain(examples)
            .map(PathBuf::as_path)
    }

    /// The files that results depend on.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let Models { extract, keywords, classify, tone } = &self.models;
        [extract, keywords, classify, tone].into_iter().flatten().map(PathBuf::as_path).chain(self.sources())
    }

    fn read(text: &str) -> Result<Self, String> {
        // toml's own message quotes the line, which may hold a webhook's secret.
        let config: Self = toml::from_str(text).map_err(|error| match error.span() {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                format!("line {line}: {}", error.message())
            }
            None => error.message().to_owned(),
        })?;
        config.find_contradiction()?;
        Ok(config)
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        self.find_contradiction().map_err(ConfigError::new)
    }

    fn find_contradiction(&self) -> Result<(), String> {
        if self.report.file_name() == self.store.file_name() {
            return Err("`report` and `store` need different file names".into());
        }
        for (index, topic) in self.topics.iter().enumerate() {
            if topic.query.is_none() && topic.examples.is_empty() {
                return Err(format!("topic {:?} has neither `query` nor `examples`", topic.name));
            }
            if self.topics[..index].iter().any(|earlier| earlier.name == topic.name) {
                return Err(format!("two topics are named {:?}", topic.name));
            }
        }
        for (number, brief) in (1..).zip(&self.briefs) {
            if brief.webhook.is_none() && brief.to.is_empty() {
                return Err(format!("brief {number} has neither `webhook` nor `to`"));
            }
            if self.timezone.is_none() {
                return Err(format!("brief {number} needs `timezone`, to tell when it is due"));
            }
            if !brief.to.is_empty() && self.smtp.is_none() {
                return Err(format!("brief {number} is to be mailed, and there is no [smtp]"));
            }
        }
        for (number, rule) in (1..).zip(&self.alerts) {
            if let Some(name) =
                rule.topic.as_ref().filter(|name| self.topics.iter().all(|topic| topic.name != **name))
            {
                return Err(format!("alert {number} is on topic {name:?}, which no [[topic]] defines"));
            }
            if let Some(twin) =
                self.alerts[..number - 1].iter().position(|earlier| earlier.key() == rule.key())
            {
                return Err(format!(
                    "alerts {} and {number} cannot be told apart: give each its own `name`",
                    twin + 1
                ));
            }
            if let Some(name) = rule
                .subject
                .as_ref()
                .filter(|name| self.subjects.iter().all(|subject| subject.name() != *name))
            {
                return Err(format!(
                    "alert {number} is on subject {name:?}, which is the `name` of no [[subject]]"
                ));
            }
            if rule.quiet.is_some() && self.timezone.is_none() {
                return Err(format!("alert {number}: `quiet` needs the key `timezone`, such as \"+08:00\""));
            }
            if let Some(mistake) = rule.mistake() {
                return Err(format!("alert {number}: {mistake}"));
            }
        }
        Ok(())
    }
}

/// Reads TOML whose paths are relative to the working directory.
impl std::str::FromStr for Config {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::read(text).map_err(ConfigError::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_is_named() {
        for (text, want) in [
            ("delay = 0\n\nfeed = []", "line 3: unknown field `feed`"),
            ("[[alert]]\nmin_article = 2", "line 2: unknown field `min_article`"),
            ("report = 'webmine.db'", "different file names"),
            ("feeds = [{ url = 'a', nme = 'b' }]", "unknown field `nme`"),
            ("[[alert]]\nwebhook = 'hooks.example'", "must be an http or https URL"),
            ("delay = -1", "line 1: expected a number of seconds"),
            ("[[topic]]\nname = 'a'\nquery = '(b'", "line 3"),
            ("[[topic]]\nname = 'a'", "neither `query` nor `examples`"),
            ("[[subject]]\nname = 'a'\nalias = ['b']", "line 3: unknown field `alias`"),
            ("[[subject]]\nname = 'a'\nrivals = ['A']", "is its own rival"),
            ("[[alert]]\ntopic = 'a'", "no [[topic]] defines"),
            ("[[alert]]\n[[alert]]\nmin_articles = 9", "alerts 1 and 2 cannot be told apart"),
            ("[[alert]]\nname = 'a'\n[[alert]]\nname = 'a'\nburst = true", "cannot be told apart"),
            ("[reprints]\nmin_shorter = 68", "line 2: expected a number from 0 to 1"),
            ("[[alert]]\nmin_negative_share = 40", "from 0 to 1"),
            ("[[alert]]\nsubject = 'a'", "no [[subject]]"),
            ("[[alert]]\non = ['turns']", "line 2: unknown variant `turns`"),
            ("[[alert]]\non = []", "never alerts"),
            ("[[alert]]\ngrowth = 1", "above 1"),
            ("[[alert]]\nquiet = '22:00-07:00'", "needs the key `timezone`"),
            ("[[alert]]\nquiet = '22-25'", "line 2: expected"),
        ] {
            let message = text.parse::<Config>().unwrap_err().to_string();
            assert!(message.contains(want), "{message}");
        }
    }

    #[test]
    fn a_secret_takes_variables_and_is_never_shown() {
        let secret = Secret::from("https://a.example/${CARGO_PKG_NAME}?key=k1");
        assert_eq!(secret.reveal().unwrap(), "https://a.example/webmine-monitor?key=k1");
        assert!(!format!("{secret:?}").contains("k1"));
        assert!(
            Secret::from("${WEBMINE_UNSET}")
                .reveal()
                .unwrap_err()
                .to_string()
                .contains("WEBMINE_UNSET is not set")
        );
    }

    #[test]
    fn paths_are_relative_to_a_file_as_windows_saves_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("watch.toml");
        std::fs::write(&path, "\u{feff}store = 'a.db'\r\nfeeds = ['a.opml', 'http://a.example/']\r\n")
            .unwrap();
        let config = Config::load(&path).unwrap();
        assert_eq!(config.store, folder.path().join("a.db"));
        let feeds: Vec<_> = config.feeds.iter().map(|feed| feed.url.reveal().unwrap()).collect();
        assert_eq!(feeds, [folder.path().join("a.opml").to_str().unwrap(), "http://a.example/"]);
    }
}
