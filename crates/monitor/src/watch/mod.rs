//! Polling feeds into the store, raising alerts and refreshing the report.
//!
//! A poll's articles, the feeds' state and the alerts that they raise are stored in one transaction, and
//! alerts are posted only from the store. So a process that is killed at any moment loses nothing: the next
//! one polls again, or posts again under the same id.

mod alert;
mod memory;
mod webhook;

use std::fs::File;
use std::sync::Arc;

use rayon::prelude::*;
use webmine_core::{Fetch, Time, without_credentials};
use webmine_opinion::Analysis;
use webmine_rss::Poll;
use webmine_source::Reader;

use self::alert::Scene;
pub use self::alert::{Alert, Link};
use self::memory::Memory;
use crate::collate;
use crate::config::Shape;
use crate::draft::Draft;
use crate::report::{AlertNote, FeedHealth};
use crate::store::{Fault, Store, Stored};
use crate::{Error, Feeds, Pipeline};

const DAY: i64 = 86_400;

/// The one writer of a store. Call [`poll`](Self::poll) as often as you like.
pub struct Watch {
    pipeline: Pipeline,
    fetch: Arc<dyn Fetch>,
    store: Store,
    /// Rebuilt when it is first needed, and daily, which is how it forgets.
    memory: Option<Memory>,
    _lock: File,
}

/// What one poll did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Round {
    /// How many new articles were stored.
    pub articles: usize,
    /// The alerts that they raised.
    pub alerts: Vec<Alert>,
    /// The feeds, pages, deliveries and report that failed. None of them stops the others.
    pub failures: Vec<Error>,
}

impl Watch {
    /// Opens or creates the configured store. While it is open, a second `Watch` on it is refused.
    pub fn open(pipeline: Pipeline, fetch: Arc<dyn Fetch>) -> Result<Self, Error> {
        let (store, _lock) = Store::claim(&pipeline.config().store)?;
        Ok(Self { pipeline, fetch, store, memory: None, _lock })
    }

    /// The store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Polls every feed once, stores what is new, raises and posts alerts, and writes the report. It fails
    /// only if the store does.
    pub fn poll(&mut self) -> Result<Round, Error> {
        self.poll_at(Time::now())
    }

    /// As [`poll`](Self::poll), taking the present to be `now`.
    pub fn poll_at(&mut self, now: Time) -> Result<Round, Error> {
        self.round(now).map_err(|cause| self.store.error(cause))
    }

    fn round(&mut self, now: Time) -> Result<Round, Fault> {
        let Self { pipeline, fetch, store, memory, .. } = self;
        let config = pipeline.config();
        let since = now.timestamp() - DAY * i64::from(config.window_days.max(1));
        let mut feeds = Feeds::open(&config.feeds, &Reader::default(), &**fetch, config.timezone);
        let mut state = store.feed_state()?;
        let mut poll =
            feeds.poll(&pipeline.aggregator(pipeline.topics()).keep_all(true), &**fetch, false, &mut state);

        let mut new = Vec::new();
        for item in std::mem::take(&mut poll.items) {
            new.extend(store.free_id(&item.article)?.map(|_| item));
        }
        // Of a story and its reprints in one poll, the earliest should found the event.
        new.sort_by(|a, b| a.article.order().cmp(&b.article.order()));
        let new: Vec<_> = new.into_par_iter().map(|item| pipeline.annotate(item)).collect();

        let keys: Vec<_> = config.alerts.iter().map(|rule| rule.key()).collect();
        let mut round = Round::default();
        // If the transaction fails, what the memory has learned in it is dropped too.
        let mut recalled = memory.take().filter(|memory| since - memory.since < DAY);
        let window = store.atomically(|| {
            let first_new = store.next_number()?;
            for mut record in new {
                let Some(id) = store.free_id(&record.article)? else { continue };
                record.article.id = id;
                let memory = match &mut recalled {
                    Some(memory) => memory,
                    none => none.insert(Memory::recall(store, since, config.reprints)?),
                };
                let number = first_new + round.articles as i64;
                let placed = memory.place(store, &record, number, now)?;
                store.insert(number, record, placed, now)?;
                round.articles += 1;
            }
            store.set_feed_state(&state)?;
            poll.ratings.iter().try_for_each(|rating| store.set_answered(&rating.feed, now))?;

            let mut window = Vec::new();
            store.since(since, false, |stored| window.push(stored))?;
            if round.articles > 0 && !keys.is_empty() {
                describe(&window, pipeline, now, |_, topics| {
                    let scene = Scene { articles: &window, topics, first_new, since, now };
                    config.alerts.iter().zip(&keys).try_for_each(|(rule, key)| {
                        round.alerts.extend(scene.raise(store, rule, key)?);
                        Ok::<_, Fault>(())
                    })
                })?;
            }
            Ok(window)
        })?;
        *memory = recalled;

        let undelivered = self.deliver(&keys, since)?;
        let unwritten = self.report(&window, &self.health(&feeds, &poll, now)?, since, now)?;
        round.failures =
            feeds.take_failures(&mut poll).into_iter().chain(undelivered).chain(unwritten).collect();
        Ok(round)
    }

    /// Posts every pending alert, and returns why some still are.
    fn deliver(&self, keys: &[String], since: i64) -> Result<Vec<Error>, Fault> {
        let (mut failures, mut down) = (Vec::new(), Vec::new());
        for (alert, key, _) in self.store.alerts(i64::MAX)? {
            let rule =
                keys.iter().position(|known| *known == key).map(|at| &self.pipeline.config().alerts[at]);

            let Some((rule, url)) = rule.and_then(|rule| Some((rule, rule.webhook.as_ref()?))) else {
                let cause = "its rule is renamed, gone or without a webhook".into();
                failures.extend(
                    (alert.time.timestamp() >= since).then_some(Error::Delivery { id: alert.id, cause }),
                );
                continue;
            };
            if down.contains(&url) {
                continue;
            }
            match webhook::post(&*self.fetch, url, rule.format.unwrap_or_else(|| Shape::of(url)), &alert) {
                Ok(()) => self.store.set_delivered(&alert.id)?,
                Err(refusal) => {
                    down.extend(refusal.is_down.then_some(url));
                    failures.push(Error::Delivery { id: alert.id, cause: refusal.cause });
                }
            }
        }
        Ok(failures)
    }

    fn health(&self, feeds: &Feeds, poll: &Poll, now: Time) -> Result<Vec<FeedHealth>, Fault> {
        let live = feeds.urls.iter().map(without_credentials).map(|url| {
            let failure =
                poll.failures.iter().find(|failure| failure.url == webmine_rss::public_name(url.as_str()));
            (String::from(url), failure.map(|failure| failure.error.to_string()))
        });
        let saved = feeds.saved.iter().map(|feed| (feed.id.clone(), None));
        let unopened = feeds.failures.iter().map(|(name, error)| (name.clone(), Some(error.to_string())));
        let health = |(url, error): (String, Option<String>)| {
            let flaw = || poll.flaws.iter().find(|(feed, _)| *feed == url).map(|(_, flaw)| flaw.to_string());
            let entries = poll
                .ratings
                .iter()
                .find(|rating| rating.feed == url)
                .map_or(0, |rating| rating.judged as usize);
            Ok(FeedHealth {
                checked: Some(now),
                last_success: self.store.answered(&url)?,
                entries,
                error: error.or_else(flaw),
                url: without_secrets(&url),
            })
        };
        live.chain(saved).chain(unopened).map(health).collect()
    }

    /// Writes the report, and returns why it could not.
    fn report(
        &self,
        window: &[Stored],
        feeds: &[FeedHealth],
        since: i64,
        now: Time,
    ) -> Result<Option<Error>, Fault> {
        let note = |(alert, _, pending): (Alert, String, bool)| AlertNote {
            time: alert.time,
            topic: alert.topic,
            message: alert.message,
            delivered: !pending,
            articles: alert.articles.into_iter().map(|link| link.id).collect(),
        };
        let alerts: Vec<_> = self.store.alerts(since)?.into_iter().map(note).collect();
        let config = self.pipeline.config();
        let written = describe(window, &self.pipeline, now, |analysis, topics| {
            let report = collate::report(analysis, topics, config).alerts(&alerts).feeds(feeds);
            config
                .report
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .map_err(Error::file(&config.report))?;
            Draft::write(&config.report, |out| report.write(out))?.commit()
        });
        Ok(written.err())
    }
}

/// A report is passed around, so it shows no long value of a feed's query, which may be a key.
fn without_secrets(feed: &str) -> String {
    let Some((address, query)) = feed.split_once('?') else { return feed.to_owned() };
    let masked = |pair: &str| match pair.split_once('=') {
        Some((name, value))
            if value.len() > 8
                || ["token", "key", "secret", "pass"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word)) =>
        {
            format!("{name}=…")
        }
        _ => pair.to_owned(),
    };
    format!("{address}?{}", query.split('&').map(masked).collect::<Vec<_>>().join("&"))
}

/// Hands `then` the statistics of the window's topics.
fn describe<T>(
    window: &[Stored],
    pipeline: &Pipeline,
    now: Time,
    then: impl for<'a> FnOnce(&'a Analysis<'a>, &'a [webmine_opinion::TopicStats<'a>]) -> T,
) -> T {
    let mentions: Vec<_> = window.iter().map(|stored| stored.record.mention(stored.standing())).collect();
    let analysis = Analysis::as_of(&mentions, now);
    then(&analysis, &collate::topics(&analysis, pipeline.config(), |position| &window[position].record))
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").field("store", &self.store).finish_non_exhaustive()
    }
}
