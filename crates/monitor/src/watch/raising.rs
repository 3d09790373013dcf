//! Putting the events that have changed before each rule, and storing the alerts and what they told.

use std::collections::{BTreeMap, BTreeSet};

use webmine_core::Time;
use webmine_opinion::{Analysis, Kind, TopicStats};

use super::alert::{Alert, Judge, Told, Warned};
use super::outbox;
use crate::config::Rule;
use crate::store::{Fault, Store, Stored, Texts};
use crate::{Pipeline, collate};

pub(super) const DAY: i64 = 86_400;
/// A found topic is named by this many of its latest articles,
const NAMING_ARTICLES: usize = 200;
/// against this many of the latest of all.
const BACKGROUND_ARTICLES: usize = 500;
/// An article may be following up one of this many of its topic's latest events.
const SIBLING_EVENTS: usize = 20;

/// What every step of a poll works with.
#[derive(Clone, Copy)]
pub(super) struct Context<'w> {
    pub pipeline: &'w Pipeline,
    pub store: &'w Store,
    /// The id in the store of each of the configuration's rules.
    pub rule_ids: &'w [String],
    pub now: Time,
}

impl<'w> Context<'w> {
    /// The start of the window.
    pub fn since(self) -> i64 {
        self.now.timestamp() - DAY * i64::from(self.pipeline.config().window_days.max(1))
    }

    fn rules(self) -> impl Iterator<Item = (&'w Rule, &'w str)> + Clone {
        self.pipeline.config().alerts.iter().zip(self.rule_ids.iter().map(String::as_str))
    }

    fn judge(self, rule: &'w Rule) -> Judge<'w> {
        Judge { rule, language: self.pipeline.config().language, now: self.now }
    }

    fn queue(self, alert: Alert, rule: &Rule, id: &str) -> Result<(), Fault> {
        // The message waits in the outbox until this time.
        let due = rule.webhook.as_ref().map(|_| rule.not_before(self.now, self.pipeline.config().timezone));
        outbox::queue_alert(self.store, alert, id, due, self.now)
    }

    /// Hands `then` the statistics of these articles' topics.
    pub fn describe<T>(
        self,
        articles: &[Stored],
        then: impl for<'a> FnOnce(&'a Analysis<'a>, &'a [TopicStats<'a>]) -> T,
    ) -> T {
        let mentions: Vec<_> =
            articles.iter().map(|stored| stored.record.mention(stored.standing())).collect();
        let analysis = Analysis::as_of(&mentions, self.now);
        then(
            &analysis,
            &collate::topics(&analysis, self.pipeline.config(), |position| &articles[position].record),
        )
    }
}

/// Stores the alerts that are due now that the articles of these numbers are new or changed.
pub(super) fn raise(context: Context<'_>, news: &BTreeSet<i64>) -> Result<(), Fault> {
    let (store, since) = (context.store, context.since());
    carry_told(context)?;
    let rules = context.rules().filter(|(rule, _)| rule.follows_events());
    if news.is_empty() || rules.clone().next().is_none() {
        return Ok(());
    }
    let mut events = BTreeMap::new();
    for &number in news {
        events.extend(store.placed(number)?.map(|placed| (placed.event, placed.topic)));
    }
    let needs_names = rules.clone().any(|(rule, _)| rule.topic.is_none() && rule.subject.is_none());
    let names =
        if needs_names { topic_names(context, events.values().copied().collect())? } else { BTreeMap::new() };
    // An article from before the window is no news, whenever it arrives.
    let is_new = |stored: &Stored| {
        news.contains(&stored.number)
            && stored.record.article.published.is_none_or(|time| time.timestamp() >= since)
    };
    for (event, topic) in events {
        let articles = store.event(event, since)?;
        let mut others = store.events_of(topic, SIBLING_EVENTS)?;
        others.retain(|&other| other != event);
        for (rule, id) in rules.clone() {
            let members: Vec<_> =
                articles.iter().filter(|stored| rule.covers(&stored.record.notes)).collect();
            if !members.iter().any(|stored| is_new(stored)) {
                continue;
            }
            let name = names.get(&topic).map_or("", String::as_str);
            let siblings: Vec<_> =
                others.iter().map(|&other| told(context, id, other)).collect::<Result<_, _>>()?;
            let mut told = told(context, id, event)?;
            let alert = context.judge(rule).event(name, &members, is_new, &mut told, &siblings);
            store.set_told(id, event, &told)?;
            if let Some(alert) = alert {
                context.queue(alert, rule, id)?;
            }
        }
    }
    Ok(())
}

/// What a rule has told of an event. Version 1 kept only which articles it had alerted on.
fn told(context: Context<'_>, rule: &str, event: i64) -> Result<Told, Fault> {
    let store = context.store;
    if let Some(told) = store.told(rule, event)? {
        return Ok(told);
    }
    let alerted =
        store.alerted_in(rule, event)?.into_iter().filter_map(|number| store.article(number).transpose());
    let alerted: Vec<_> = alerted.collect::<Result<_, _>>()?;
    Ok(Told::of(&alerted.iter().collect::<Vec<_>>()))
}

/// What was told of an event holds for any event that its articles move to.
fn carry_told(context: Context<'_>) -> Result<(), Fault> {
    for [old, new] in context.store.take_moves()? {
        for (_, id) in context.rules() {
            if let Some(earlier) = context.store.told::<Told>(id, old)? {
                let mut told = told(context, id, new)?;
                told.absorb(&earlier);
                context.store.set_told(id, new, &told)?;
            }
        }
    }
    Ok(())
}

fn topic_names(context: Context<'_>, topics: BTreeSet<i64>) -> Result<BTreeMap<i64, String>, Fault> {
    let mut articles = context.store.recent(context.since(), BACKGROUND_ARTICLES, Texts::Without)?;
    articles.retain(|stored| !topics.contains(&stored.placed.topic));
    for topic in topics {
        articles.extend(context.store.topic(topic, NAMING_ARTICLES)?);
    }
    Ok(context.describe(&articles, |_, topics| {
        let found = topics.iter().filter(|topic| topic.kind == Kind::Found);
        found
            .filter_map(|topic| {
                Some((articles[*topic.members.first()?].placed.topic, topic.name.to_string()))
            })
            .collect()
    }))
}

/// Stores the alerts for bursts and warnings. Those show only against the whole window, so this is done once a poll.
pub(super) fn raise_for_topics(context: Context<'_>) -> Result<(), Fault> {
    let (store, rules) = (context.store, context.rules().filter(|(rule, _)| rule.follows_topics()));
    let revision = store.revision()?;
    if rules.clone().next().is_none() || store.value("bursts")? == Some(revision) {
        return Ok(());
    }
    let window = store.window(context.since())?;
    context.describe(&window, |_, topics| {
        store.atomically(|| {
            for (rule, id) in rules {
                let alerted = store.alerted(id)?;
                let is_wanted = |topic: &&TopicStats<'_>| match &rule.topic {
                    Some(name) => topic.kind == Kind::Defined && topic.name == *name,
                    None => topic.kind == Kind::Found,
                };
                for topic in topics.iter().filter(is_wanted) {
                    let members = topic.members.iter().map(|&position| &window[position]);
                    let members: Vec<_> =
                        members.filter(|stored| rule.covers(&stored.record.notes)).collect();
                    let judge = context.judge(rule);

                    let bursting = judge.bursting(topic, &members);
                    let is_known = bursting.iter().any(|stored| alerted.contains(&stored.number));
                    let burst = judge.burst(topic, &bursting).filter(|_| !is_known);
                    // A burst's bounds move as it goes on, so its later articles must be known too.
                    if is_known || burst.is_some() {
                        store.mark_alerted(id, bursting.iter().map(|stored| stored.number))?;
                    }
                    for alert in burst.into_iter().chain(warning(context, &judge, id, topic, &members)?) {
                        context.queue(alert, rule, id)?;
                    }
                }
            }
            store.set_value("bursts", &revision)
        })
    })
}

fn warning(
    context: Context<'_>,
    judge: &Judge<'_>,
    rule: &str,
    topic: &TopicStats<'_>,
    members: &[&Stored],
) -> Result<Option<Alert>, Fault> {
    if judge.rule.min_warning.is_none_or(|least| topic.warning.level < least) {
        return Ok(None);
    }
    let name = format!("warned {rule}\n{}", topic.id);
    let mut warned: Warned = context.store.value(&name)?.unwrap_or_default();
    let alert = judge.warning(topic, members, &mut warned);
    context.store.set_value(&name, &warned)?;
    Ok(alert)
}
