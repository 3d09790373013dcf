//! When an alert is due, and what it says.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use webmine_classify::Polarity;
use webmine_core::Time;
use webmine_opinion::{Kind, TopicStats};

use crate::config::Rule;
use crate::store::{Fault, Store, Stored};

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

/// The window's articles and topics at the end of a poll.
pub(super) struct Scene<'a> {
    pub articles: &'a [Stored],
    pub topics: &'a [TopicStats<'a>],
    /// The number of the poll's first article.
    pub first_new: i64,
    /// The start of the window. An article from before it is no news, whenever it arrives.
    pub since: i64,
    pub now: Time,
}

impl Scene<'_> {
    /// Stores the alerts that are due under a rule, and returns them.
    pub fn raise(&self, store: &Store, rule: &Rule, key: &str) -> Result<Vec<Alert>, Fault> {
        let (articles, events) = store.alerted(key)?;
        let mut alerts = Vec::new();
        for (topic, mut members) in if rule.burst { self.bursts(rule) } else { self.events(rule) } {
            let numbers: Vec<_> = members.iter().map(|stored| stored.number).collect();
            let is_known = |stored: &&Stored| {
                if rule.burst {
                    articles.contains(&stored.number)
                } else {
                    events.contains(&stored.placed.event)
                }
            };
            if members.iter().any(is_known) {
                // A burst's bounds move as it goes on, so its later articles must be known too.
                store.mark_alerted(key, numbers.into_iter().filter(|_| rule.burst))?;
                continue;
            }
            members.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
            let mut copies = HashSet::default();
            members.retain(|&stored| {
                copies.insert((
                    stored.placed.story,
                    stored.record.article.source.as_ref().or(stored.record.feed.as_ref()),
                ))
            });
            let negative =
                members.iter().filter(|stored| stored.record.notes.tone == Some(Polarity::Negative)).count();
            let share = negative as f64 / members.len().max(1) as f64;
            if members.len() >= rule.min_articles.max(1)
                && rule.min_negative_share.is_none_or(|least| share >= least)
            {
                let alert = self.alert(rule, key, topic, &members, share);
                store.raise(&alert, key, rule.webhook.is_some())?;
                store.mark_alerted(key, numbers)?;
                alerts.push(alert);
            }
        }
        Ok(alerts)
    }

    /// The events that this poll added to, each with its articles on the rule's topic.
    fn events<'s>(&'s self, rule: &'s Rule) -> Vec<(&'s str, Vec<&'s Stored>)> {
        let mut events: BTreeMap<i64, Vec<&Stored>> = BTreeMap::new();
        for stored in self.articles {
            if rule.topic.as_ref().is_none_or(|topic| stored.record.notes.on_topics.contains(topic)) {
                events.entry(stored.placed.event).or_default().push(stored);
            }
        }
        let found: BTreeMap<_, _> = self
            .topics
            .iter()
            .filter(|topic| topic.kind == Kind::Found)
            .map(|topic| (topic.id, &*topic.name))
            .collect();
        let name = |first: &Stored| {
            rule.topic.as_deref().or_else(|| found.get(&*first.topic).copied()).unwrap_or_default()
        };
        let grown = events.into_values().filter(|members| {
            members.iter().any(|stored| {
                stored.number >= self.first_new
                    && stored.record.article.published.is_none_or(|time| time.timestamp() >= self.since)
            })
        });
        grown.map(|members| (name(members[0]), members)).collect()
    }

    /// The bursts that are on, each with the articles of its days.
    fn bursts<'s>(&'s self, rule: &Rule) -> Vec<(&'s str, Vec<&'s Stored>)> {
        let wanted = |topic: &&TopicStats<'_>| match &rule.topic {
            Some(name) => topic.kind == Kind::Defined && topic.name == *name,
            None => topic.kind == Kind::Found,
        };
        let burst = |topic: &'s TopicStats<'s>| {
            let spike =
                topic.bursts.last().filter(|spike| spike.to.timestamp() + DAY > self.now.timestamp())?;
            let is_within = |time: Time| time.timestamp() > spike.from.timestamp() - DAY;
            let members = topic.members.iter().map(|&position| &self.articles[position]);
            Some((
                &*topic.name,
                members.filter(|stored| stored.record.article.published.is_some_and(is_within)).collect(),
            ))
        };
        self.topics.iter().filter(wanted).filter_map(burst).collect()
    }

    fn alert(&self, rule: &Rule, key: &str, topic: &str, members: &[&Stored], negative_share: f64) -> Alert {
        let (first, count, percent) =
            (&members[0].record.article, members.len(), (100.0 * negative_share).round());
        let articles = if count == 1 { "article" } else { "articles" };
        let message = match (first.is_chinese(), rule.burst) {
            (true, false) => format!("“{topic}”有新事件：{count} 篇报道，负面占 {percent}%。"),
            (true, true) => format!("“{topic}”报道量激增：{count} 篇报道，负面占 {percent}%。"),
            (false, false) => format!("A new event on “{topic}”: {count} {articles}, {percent}% negative."),
            (false, true) => format!("A burst on “{topic}”: {count} {articles}, {percent}% negative."),
        };
        let link = |stored: &&Stored| {
            let webmine_core::Article { id, title, url, source, published, .. } =
                stored.record.article.clone();
            Link { id, title, url, source, published }
        };
        Alert {
            id: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{key}\n{}", first.id).as_bytes())),
            time: self.now,
            rule: rule.name.clone(),
            topic: topic.to_owned(),
            message,
            count,
            negative_share,
            articles: members.iter().take(LISTED).map(link).collect(),
        }
    }
}
