//! What is said of a topic.

use serde::Serialize;
use webmine_core::Time;

use super::{Kind, Spike, Tones, Turn, TurningPoint, Warning};

/// Everything measured of one topic. As JSON it is a row of `topics.jsonl`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TopicStats<'a> {
    /// The `topic` of its articles, or the name that the user gave it.
    pub id: &'a str,
    /// Whether it was found or defined.
    pub kind: Kind,
    /// The user's name for it; else a phrase that its titles repeat, or a clause of its headline.
    pub name: String,
    /// The title that is most typical of it.
    pub headline: &'a str,
    /// What sets it apart, best first.
    pub keywords: Vec<&'a str>,
    /// The category of half its articles or more.
    pub label: Option<&'a str>,
    /// Its reach: articles, reprints included.
    pub articles: usize,
    /// Articles, reprints left out.
    pub stories: usize,
    /// Articles that have no date, or one outside the [`Calendar`](super::Calendar).
    pub undated: usize,
    /// Its earliest dated article.
    pub first: Option<Origin<'a>>,
    /// When its latest article appeared.
    pub last: Option<Time>,
    /// Attention now: a story counts 1 and a reprint a half, and both halve every three days.
    pub heat: f64,
    /// Whether attention is high on the calendar's last two days.
    pub hot: bool,
    /// Whether attention was high on four days or more.
    pub lasting: bool,
    /// Its articles by tone.
    pub tone: Tones,
    /// The days on which it had articles.
    pub days: Vec<Day>,
    /// When it had far more than its usual share of the coverage.
    pub bursts: Vec<Spike>,
    /// When its share of the coverage, or its tone, changed.
    pub turning_points: Vec<TurningPoint>,
    /// The day after the calendar's last; `None` with under three days, or no article in the last seven.
    pub forecast: Option<Outlook>,
    /// Whether it needs attention now, and why.
    pub warning: Warning,
    /// Who published it, in the order that they took it up.
    pub outlets: Vec<Outlet<'a>>,
    /// Whom its articles credit, most often first.
    pub credits: Vec<Credit<'a>>,
    /// Its events, earliest first.
    pub events: Vec<Event<'a>>,
    /// Indices of its articles among the mentions, earliest first and undated last.
    #[serde(skip)]
    pub members: Vec<usize>,
}

/// The article that was first.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Origin<'a> {
    /// Its id.
    pub id: &'a str,
    /// When it appeared.
    pub published: Time,
    /// Its outlet.
    pub source: Option<&'a str>,
    /// Whom it credits, who may have been earlier still.
    pub credit: Option<&'a str>,
}

/// A topic's attention and tone on one day.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Day {
    /// The day.
    pub date: Time,
    /// Articles, reprints included.
    pub articles: usize,
    /// Stories that first appeared on it.
    pub stories: usize,
    /// Outlets that published.
    pub outlets: usize,
    /// Articles by tone.
    #[serde(flatten)]
    pub tone: Tones,
}

/// A forecast, in dates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Outlook {
    /// The day that is forecast.
    pub date: Time,
    /// The articles expected on it, and an 80% interval.
    #[serde(flatten)]
    pub articles: crate::trend::Forecast,
    /// What "the same as the day before" says, for comparison.
    pub previous: usize,
}

/// One outlet's part in a topic.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Outlet<'a> {
    /// The outlet.
    pub name: &'a str,
    /// When it first published on the topic.
    pub first: Option<Time>,
    /// Its articles.
    pub articles: usize,
    /// How many of them repeat an earlier article.
    pub reprints: usize,
}

/// Someone whom articles name as their source.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Credit<'a> {
    /// The name as printed.
    pub name: &'a str,
    /// The articles that credit it.
    pub articles: usize,
}

/// One happening within a topic.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The `event` of its articles.
    pub id: &'a str,
    /// The title that is most typical of it.
    pub headline: &'a str,
    /// Articles, reprints left out.
    pub stories: usize,
    /// How many outlets published it.
    pub outlets: usize,
    /// Its earliest dated article.
    pub first: Option<Origin<'a>>,
    /// The ids of its articles, earliest first.
    pub articles: Vec<&'a str>,
    /// The articles that brought it something grave and new, earliest first.
    pub turns: Vec<Turn<'a>>,
}
