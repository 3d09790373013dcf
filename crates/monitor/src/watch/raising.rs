//! Putting the events and topics that have changed before each rule, and storing the alerts and what they told.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use webmine_opinion::{Kind, TopicStats};

use super::alert::{Alert, Judge, Told, Warned};
use super::context::{Context, Statistics};
use super::outbox;
use crate::config::Rule;
use crate::store::{EventMove, StoreError, Stored, Texts};

/// A found topic is named by this many of its latest articles.
const NAMING_ARTICLES: usize = 200;
/// Its words are weighed against this many of the latest articles of all topics.
const BACKGROUND_ARTICLES: usize = 500;
/// An article may be following up one of this many of its topic's latest events.
const SIBLING_EVENTS: usize = 20;
/// The name in the store of the revision at which topics were last judged.
const TOPICS_JUDGED: &str = "bursts";

/// A configured rule, with the store in which it keeps what it has told.
struct ActiveRule<'w> {
    context: Context<'w>,
    rule: &'w Rule,
    id: &'w str,
}

/// An event that has a new or changed article.
struct ChangedEvent<'a> {
    number: i64,
    articles: Vec<Stored>,
    topic_name: &'a str,
    /// The other events of its topic.
    siblings: Vec<i64>,
}

fn rules_that<'w>(context: Context<'w>, is_wanted: impl Fn(&Rule) -> bool) -> Vec<ActiveRule<'w>> {
    let all = context.config().alerts.iter().zip(context.rule_ids);
    all.filter(|(rule, _)| is_wanted(rule)).map(|(rule, id)| ActiveRule { context, rule, id }).collect()
}

/// Stores the alerts that are due now that the articles of these numbers are new or changed.
pub(super) fn raise_for_events(context: Context<'_>, news: &BTreeSet<i64>) -> Result<(), StoreError> {
    let (store, window_start) = (context.store, context.window_start());
    carry_told(context)?;
    let rules = rules_that(context, Rule::follows_events);
    if news.is_empty() || rules.is_empty() {
        return Ok(());
    }
    let mut topic_of_event = BTreeMap::new();
    for &number in news {
        if let Some(placed) = store.placed(number)? {
            topic_of_event.insert(placed.event, placed.topic);
        }
    }
    // A rule on a configured topic or subject goes by that name.
    let needs_names = rules.iter().any(|active| active.rule.topic.is_none() && active.rule.subject.is_none());
    let names = if needs_names {
        topic_names(context, topic_of_event.values().copied().collect())?
    } else {
        BTreeMap::new()
    };

    // An article from before the window is no news, whenever it arrives.
    let is_new = |stored: &Stored| {
        news.contains(&stored.number)
            && stored.record.article.published.is_none_or(|time| time.timestamp() >= window_start)
    };
    for (number, topic) in topic_of_event {
        let mut siblings = store.events_of(topic, SIBLING_EVENTS)?;
        siblings.retain(|&other| other != number);
        let event = ChangedEvent {
            number,
            articles: store.event(number, window_start)?,
            topic_name: names.get(&topic).map_or("", String::as_str),
            siblings,
        };
        for rule in &rules {
            rule.raise_for_event(&event, is_new)?;
        }
    }
    Ok(())
}

/// What was told of an event holds for any event that its articles move to.
fn carry_told(context: Context<'_>) -> Result<(), StoreError> {
    let (store, rules) = (context.store, rules_that(context, |_| true));
    for EventMove { from, to } in store.take_moves()? {
        for rule in &rules {
            if let Some(earlier) = store.told::<Told>(rule.id, from)? {
                let mut told = rule.told(to)?;
                told.absorb(&earlier);
                store.set_told(rule.id, to, &told)?;
            }
        }
    }
    Ok(())
}

fn topic_names(context: Context<'_>, topics: BTreeSet<i64>) -> Result<BTreeMap<i64, String>, StoreError> {
    let mut articles = context.store.recent(context.window_start(), BACKGROUND_ARTICLES, Texts::Without)?;
    articles.retain(|stored| !topics.contains(&stored.placed.topic));
    for topic in topics {
        articles.extend(context.store.topic(topic, NAMING_ARTICLES)?);
    }
    let mut names = BTreeMap::new();
    context.with_statistics(&articles, |statistics| {
        for topic in statistics.topics {
            if topic.kind == Kind::Found
                && let Some(&first) = topic.members.first()
            {
                names.insert(articles[first].placed.topic, topic.name.to_string());
            }
        }
    });
    Ok(names)
}

/// Whether a rule follows bursts or warnings, and the store has changed since [`raise_for_topics`] last ran.
pub(super) fn has_topics_to_judge(context: Context<'_>) -> Result<bool, StoreError> {
    let store = context.store;
    Ok(context.config().alerts.iter().any(Rule::follows_topics)
        && store.value(TOPICS_JUDGED)? != Some(store.revision()?))
}

/// Stores the alerts for bursts and warnings. Those show only against the whole window, so this is done once a poll.
pub(super) fn raise_for_topics(context: Context<'_>, window: &Statistics<'_>) -> Result<(), StoreError> {
    let store = context.store;
    store.atomically(|| {
        for rule in rules_that(context, Rule::follows_topics) {
            rule.raise_for_topics(window)?;
        }
        store.set_value(TOPICS_JUDGED, &store.revision()?)
    })
}

impl<'w> ActiveRule<'w> {
    fn judge(&self) -> Judge<'w> {
        Judge { rule: self.rule, pipeline: self.context.pipeline, now: self.context.now }
    }

    fn covered<'s>(&self, articles: impl IntoIterator<Item = &'s Stored>) -> Vec<&'s Stored> {
        articles.into_iter().filter(|stored| self.rule.covers(&stored.record.notes)).collect()
    }

    fn queue(&self, alert: Alert) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        let due =
            self.rule.webhook.is_some().then(|| self.rule.not_before(now, self.context.config().timezone));
        outbox::queue_alert(store, alert, self.id, due, now)
    }

    /// What it has told of an event.
    fn told(&self, event: i64) -> Result<Told, StoreError> {
        let store = self.context.store;
        if let Some(told) = store.told(self.id, event)? {
            return Ok(told);
        }
        // Version 1 kept only which articles it had alerted on.
        let alerted = store.articles(store.alerted_in(self.id, event)?)?;
        Ok(Told::of(&alerted.iter().collect::<Vec<_>>()))
    }

    fn raise_for_event(
        &self,
        event: &ChangedEvent<'_>,
        is_new: impl Fn(&Stored) -> bool,
    ) -> Result<(), StoreError> {
        let members = self.covered(&event.articles);
        if !members.iter().any(|stored| is_new(stored)) {
            return Ok(());
        }
        let siblings: Vec<_> =
            event.siblings.iter().map(|&other| self.told(other)).collect::<Result<_, _>>()?;
        let mut told = self.told(event.number)?;
        let alert = self.judge().event(event.topic_name, &members, is_new, &mut told, &siblings);
        self.context.store.set_told(self.id, event.number, &told)?;
        if let Some(alert) = alert {
            self.queue(alert)?;
        }
        Ok(())
    }

    fn raise_for_topics(&self, window: &Statistics<'_>) -> Result<(), StoreError> {
        let alerted = self.context.store.alerted(self.id)?;
        for topic in window.topics {
            let is_followed = match &self.rule.topic {
                Some(name) => topic.kind == Kind::Defined && topic.name == *name,
                None => topic.kind == Kind::Found,
            };
            if is_followed {
                let members = self.covered(topic.members.iter().map(|&position| &window.articles[position]));
                self.raise_for_burst(topic, &members, &alerted)?;
                self.raise_for_warning(topic, &members)?;
            }
        }
        Ok(())
    }

    /// `alerted` are the articles of the bursts that it has told of.
    fn raise_for_burst(
        &self,
        topic: &TopicStats<'_>,
        members: &[&Stored],
        alerted: &HashSet<i64>,
    ) -> Result<(), StoreError> {
        let bursting = self.judge().bursting(topic, members);
        let is_known = bursting.iter().any(|stored| alerted.contains(&stored.number));
        if !is_known {
            let Some(alert) = self.judge().burst(topic, &bursting) else { return Ok(()) };
            self.queue(alert)?;
        }
        // A burst's bounds move as it goes on, so its later articles must be known too.
        self.context.store.mark_alerted(self.id, bursting.iter().map(|stored| stored.number))
    }

    fn raise_for_warning(&self, topic: &TopicStats<'_>, members: &[&Stored]) -> Result<(), StoreError> {
        if self.rule.min_warning.is_none_or(|least| topic.warning.level < least) {
            return Ok(());
        }
        let store = self.context.store;
        let key = format!("warned {}\n{}", self.id, topic.id);
        let mut warned: Warned = store.value(&key)?.unwrap_or_default();
        if let Some(alert) = self.judge().warning(topic, members, &mut warned) {
            self.queue(alert)?;
        }
        store.set_value(&key, &warned)
    }
}
