//! Polling feeds into the store, raising alerts and refreshing the report.
//!
//! Each host is asked, and each channel sent to, on a thread of its own, so a slow one delays no other. What
//! arrives is stored in one transaction with its feed's state and the alerts that it raises, and alerts are
//! printed and posted only from the store. So a process that is killed at any moment loses nothing: the next
//! one asks again, or sends again under the same id.

mod alert;
mod arrivals;
mod briefs;
mod channel;
mod chat;
mod context;
mod keys;
mod mail;
mod notice;
mod outbox;
mod placer;
mod polling;
mod raising;
mod reapply;
mod refresh;
mod requests;
mod rules;
mod target;
mod webhook;
mod workers;

use std::fs::File;
use std::ops::ControlFlow;
use std::sync::Arc;

use webmine_core::{Fetch, Time};

pub use self::alert::{Alert, Cause, Link, News};
pub use self::channel::{Channel, Message, Note, Refusal};
use self::context::Context;
pub use self::mail::Mail;
use self::notice::Listener;
pub use self::notice::{Notice, Tally};
use self::outbox::Routes;
use self::polling::Poller;
pub use self::polling::Until;
pub use self::webhook::Webhook;
use crate::store::Store;
use crate::{Error, Pipeline};

/// The one writer of a store.
pub struct Watch {
    pipeline: Pipeline,
    fetch: Arc<dyn Fetch>,
    store: Store,
    /// The id in the store of each of the configuration's rules.
    rule_ids: Vec<String>,
    routes: Routes,
    _lock: File,
}

/// What one poll did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Round {
    /// How many new articles were stored.
    pub articles: usize,
    /// How many stored articles their outlets had changed.
    pub corrections: usize,
    /// The alerts that were raised, and any that an interrupted poll had not handed over.
    pub alerts: Vec<Alert>,
    /// The feeds, pages, deliveries and report that failed. None of them stops the others.
    pub failures: Vec<Error>,
}

impl Watch {
    /// Opens or creates the configured store. While it is open, a second `Watch` on it is refused.
    ///
    /// # Errors
    /// If the store cannot be opened or is in use, or a webhook's address or secret cannot be had.
    pub fn open(pipeline: Pipeline, fetch: Arc<dyn Fetch>) -> Result<Self, Error> {
        let config = pipeline.config();
        let webhooks: Vec<_> =
            config.alerts.iter().map(|rule| Webhook::of_rule(rule, &fetch)).collect::<Result<_, _>>()?;
        let (store, _lock) = Store::claim(&config.store)?;
        let rule_ids =
            rules::identify(&store, &config.alerts, &webhooks).map_err(|cause| store.error(cause))?;
        let mut routes = Routes::default();
        for (id, webhook) in rule_ids.iter().zip(webhooks) {
            if let Some(webhook) = webhook {
                routes.insert(id.clone(), Arc::new(webhook));
            }
        }
        briefs::add_routes(config, &fetch, &mut routes)?;
        refresh::remove_drafts(&config.report);
        Ok(Self { pipeline, fetch, store, rule_ids, routes, _lock })
    }

    /// The store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Adds a channel under a name, for [`send`](Self::send). Add it again whenever the store is opened.
    pub fn route(&mut self, name: &str, channel: impl Channel + 'static) {
        self.routes.insert(outbox::named_route(name), Arc::new(channel));
    }

    /// Queues a note for the channel of a [`route`](Self::route). Polls deliver it as they do alerts. Returns
    /// `false`, and does nothing, if a message of that id was queued before.
    ///
    /// # Errors
    /// If the store cannot be written to.
    pub fn send(&self, route: &str, note: &Note) -> Result<bool, Error> {
        outbox::queue_note(&self.store, route, note, Time::now()).map_err(|cause| self.store.error(cause))
    }

    /// Polls every feed once, stores what is new, raises and posts alerts, and writes the report.
    ///
    /// # Errors
    /// Only if the store fails.
    pub fn poll(&mut self) -> Result<Round, Error> {
        self.poll_at(Time::now())
    }

    /// As [`poll`](Self::poll), taking the present to be `now`.
    ///
    /// # Errors
    /// Only if the store fails.
    pub fn poll_at(&mut self, now: Time) -> Result<Round, Error> {
        let mut round = Round::default();
        let mut collect = |notice: Notice| {
            match notice {
                Notice::Alert(alert) => round.alerts.push(alert),
                Notice::Failure(error) => round.failures.push(error),
                Notice::Polled(tally) => {
                    round.articles = tally.articles;
                    round.corrections = tally.corrections;
                }
            }
            ControlFlow::Continue(())
        };
        let polled = self.poller(now, Until::OnePoll, Listener::new(&mut collect)).holding_alerts().run();
        polled.map_err(|cause| self.store.error(cause))?;
        Ok(round)
    }

    /// Polls, and tells of each alert and failure as it happens, until `tell` breaks or the one poll is over.
    /// An alert counts as told when `tell` continues after it; otherwise the next run tells it again.
    ///
    /// # Errors
    /// Only if the store fails.
    pub fn run(
        &mut self,
        until: Until,
        mut tell: impl FnMut(Notice) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let polled = self.poller(Time::now(), until, Listener::new(&mut tell)).run();
        polled.map_err(|cause| self.store.error(cause))
    }

    fn poller<'w>(&'w self, now: Time, until: Until, listener: Listener<'w>) -> Poller<'w> {
        let context = Context { pipeline: &self.pipeline, store: &self.store, rule_ids: &self.rule_ids, now };
        Poller::new(context, until, &self.fetch, &self.routes, listener)
    }
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").field("store", &self.store).finish_non_exhaustive()
    }
}
