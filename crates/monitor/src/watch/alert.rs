//! When an alert is due, and what it says.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use webmine_classify::Polarity;
use webmine_core::Time;
use webmine_opinion::{Kind, TopicStats};

use crate::config::Rule;
use crate::store::Stored;

/// An alert lists this many articles at most.
const LISTED: usize = 50;
/// A burst is still on if its last day ended less than this many seconds ago.
const DAY: i64 = 86_400;

/// An event or a burst that has met a rule. As JSON, it is what a plain webhook is posted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alert {
    /// The same in every attempt to deliver it, so that a receiver can drop a repeat.
    pub id: String,
    /// When it was raised.
    pub time: Time,
    /// The name of the rule, if it has one.
    pub rule: Option<String>,
    /// The configured topic; for a rule on all topics, the one that was found.
    pub topic: String,
    /// Why it was raised, in a sentence.
    pub message: String,
    /// How many articles there are. An outlet's copies of one story count once.
    pub count: usize,
    /// The share of them that is negative in tone.
    pub negative_share: f64,
    /// The earliest 50 of them.
    pub articles: Vec<Link>,
}

/// An article in an [`Alert`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Its id in the store.
    pub id: String,
    /// Its headline.
    pub title: String,
    /// Its address.
    pub url: Option<String>,
    /// Its outlet.
    pub source: Option<String>,
    /// When it was published.
    pub published: Option<Time>,
}

/// What a rule has told of one event. The store keeps it as JSON.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Told {
    has_alerted: bool,
}

impl Told {
    /// What alerts on these articles have told.
    pub fn of(alerted: &[&Stored]) -> Self {
        Self { has_alerted: !alerted.is_empty() }
    }

    /// Adds what was told of an event whose articles have moved to this one.
    pub fn absorb(&mut self, other: Self) {
        self.has_alerted |= other.has_alerted;
    }
}

/// The alert that is due for an event: its articles on the rule's topic, the oldest first. The outbox gives
/// it its id.
pub(super) fn decide(
    rule: &Rule,
    topic: &str,
    event: &[&Stored],
    is_new: impl Fn(&Stored) -> bool,
    told: &mut Told,
    now: Time,
) -> Option<Alert> {
    if told.has_alerted || !event.iter().any(|stored| is_new(stored)) {
        return None;
    }
    let alert = if_met(rule, topic, event, now)?;
    told.has_alerted = true;
    Some(alert)
}

/// The bursts that are on under a rule, each with its topic's name and the articles of its days.
pub(super) fn bursts<'s>(
    rule: &Rule,
    window: &'s [Stored],
    topics: &'s [TopicStats<'s>],
    now: Time,
) -> Vec<(&'s str, Vec<&'s Stored>)> {
    let wanted = |topic: &&TopicStats<'_>| match &rule.topic {
        Some(name) => topic.kind == Kind::Defined && topic.name == *name,
        None => topic.kind == Kind::Found,
    };
    let burst = |topic: &'s TopicStats<'s>| {
        let spike = topic.bursts.last().filter(|spike| spike.to.timestamp() + DAY > now.timestamp())?;
        let is_within = |time: Time| time.timestamp() > spike.from.timestamp() - DAY;
        let members = topic.members.iter().map(|&position| &window[position]);
        let mut members: Vec<_> =
            members.filter(|stored| stored.record.article.published.is_some_and(is_within)).collect();
        members.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        Some((&*topic.name, members))
    };
    topics.iter().filter(wanted).filter_map(burst).collect()
}

/// The alert for an event's or a burst's articles, the oldest first, if they meet the rule's conditions.
pub(super) fn if_met(rule: &Rule, topic: &str, articles: &[&Stored], now: Time) -> Option<Alert> {
    let (mut members, mut copies) = (articles.to_vec(), HashSet::default());
    members.retain(|&stored| {
        copies.insert((
            stored.placed.story,
            stored.record.article.source.as_ref().or(stored.record.feed.as_ref()),
        ))
    });
    let negative =
        members.iter().filter(|stored| stored.record.notes.tone == Some(Polarity::Negative)).count();
    let (first, count) = (&members.first()?.record.article, members.len());
    let negative_share = negative as f64 / count as f64;
    if count < rule.min_articles || rule.min_negative_share.is_some_and(|least| negative_share < least) {
        return None;
    }
    let (percent, articles) =
        ((100.0 * negative_share).round(), if count == 1 { "article" } else { "articles" });
    let message = match (first.is_chinese(), rule.burst) {
        (true, false) => format!("“{topic}”有新事件：{count} 篇报道，负面占 {percent}%。"),
        (true, true) => format!("“{topic}”报道量激增：{count} 篇报道，负面占 {percent}%。"),
        (false, false) => format!("A new event on “{topic}”: {count} {articles}, {percent}% negative."),
        (false, true) => format!("A burst on “{topic}”: {count} {articles}, {percent}% negative."),
    };
    let link = |stored: &&Stored| {
        let webmine_core::Article { id, title, url, source, published, .. } = stored.record.article.clone();
        Link { id, title, url, source, published }
    };
    Some(Alert {
        id: String::new(),
        time: now,
        rule: rule.name.clone(),
        topic: topic.to_owned(),
        message,
        count,
        negative_share,
        articles: members.iter().take(LISTED).map(link).collect(),
    })
}
