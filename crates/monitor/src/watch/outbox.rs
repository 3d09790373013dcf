//! Which messages leave next, within which rate limit, and what becomes of those that are refused.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use webmine_core::Time;

use super::alert::Alert;
use super::channel::{Channel, Message, Note, Refusal};
use crate::Error;
use crate::report::Delivery;
use crate::store::{DueMessage, MessageKind, Store, StoreError};

/// The span of a rate limit: a minute, and a margin for the receiver's clock and for the way there.
const RATE_WINDOW_SECONDS: i64 = 63;
/// More alerts than this at once are a flood, and are folded into one message.
const FLOOD: usize = 5;

/// The channel of each rule that has one, and of each named route.
pub(super) type Routes = HashMap<String, Arc<dyn Channel>>;

/// What is remembered of a receiver from run to run. It is stored as JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Throttle {
    /// When the attempts of the last minute began.
    sent: Vec<i64>,
    paused_until: i64,
}

impl Throttle {
    fn key(destination: &str) -> String {
        format!("pace {destination}")
    }

    fn load(store: &Store, destination: &str) -> Result<Self, StoreError> {
        Ok(store.value(&Self::key(destination))?.unwrap_or_default())
    }

    fn save(&self, store: &Store, destination: &str) -> Result<(), StoreError> {
        store.set_value(&Self::key(destination), self)
    }
}

/// One attempt to deliver a message, or several alerts that are folded into one.
pub(super) struct Attempt {
    pub channel: Arc<dyn Channel>,
    pub destination: String,
    pub messages: Vec<Message>,
    /// The number in the store of each message.
    numbers: Vec<i64>,
}

/// What can be sent now.
#[derive(Default)]
pub(super) struct Plan {
    pub attempts: Vec<Attempt>,
    /// Further messages only wait for their receiver's rate limit.
    pub is_rate_limited: bool,
    /// The receivers that are left alone for now.
    pub paused: Vec<String>,
    pub failures: Vec<Error>,
}

pub(super) fn named_route(name: &str) -> String {
    format!("route {name}")
}

pub(super) fn queue_note(store: &Store, route: &str, note: &Note, now: Time) -> Result<bool, StoreError> {
    store.queue_message(&note.id, MessageKind::Note, note, &named_route(route), Some(now), now)
}

/// Stores an alert under an id of its own. It is posted from `due`, or without that only printed.
pub(super) fn queue_alert(
    store: &Store,
    mut alert: Alert,
    rule: &str,
    due: Option<Time>,
    now: Time,
) -> Result<(), StoreError> {
    let first = alert.articles.first().map(|link| link.id.as_str()).unwrap_or_default();
    let seed = format!("{rule}\n{first}\n{now}");
    for serial in 0.. {
        alert.id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(seed.as_bytes(), serial));
        if store.queue_message(&alert.id, MessageKind::Alert, &alert, rule, due, now)? {
            break;
        }
    }
    Ok(())
}

/// The next attempt for each receiver that `is_free`, counted against its rate limit.
pub(super) fn plan(
    store: &Store,
    routes: &Routes,
    is_free: impl Fn(&str) -> bool,
    now: Time,
) -> Result<Plan, StoreError> {
    let mut plan = Plan::default();
    let destinations: HashMap<_, _> =
        routes.iter().map(|(route, channel)| (route, channel.destination())).collect();
    let mut queues: BTreeMap<&str, Vec<DueMessage>> = BTreeMap::new();
    for due in store.due_messages(now)? {
        if let Some(destination) = destinations.get(&due.route) {
            queues.entry(destination).or_default().push(due);
        } else {
            let cause = "its rule or route is gone, or has no webhook";
            store.set_delivery(due.number, Delivery::Refused, Some(cause))?;
            plan.failures.push(Error::Refused { id: due.id, cause: cause.into() });
        }
    }
    for (destination, queue) in queues {
        if is_free(destination) {
            plan.add(store, &routes[&queue[0].route], &queue, now.timestamp())?;
        }
    }
    Ok(plan)
}

impl Plan {
    /// Adds an attempt for one receiver's queue, unless the receiver is paused or at its rate limit.
    fn add(
        &mut self,
        store: &Store,
        channel: &Arc<dyn Channel>,
        queue: &[DueMessage],
        now: i64,
    ) -> Result<(), StoreError> {
        let destination = channel.destination();
        let mut throttle = Throttle::load(store, &destination)?;
        if throttle.paused_until > now {
            let cause = format!("its receiver is left alone for {} s more", throttle.paused_until - now);
            self.failures.push(Error::Delivery { id: queue[0].id.clone(), cause });
            self.paused.push(destination);
            return Ok(());
        }
        let mut should_fold = false;
        if let Some(limit) = channel.per_minute() {
            throttle.sent.retain(|time| (now - time).abs() < RATE_WINDOW_SECONDS);
            if throttle.sent.len() >= limit.max(1) {
                self.is_rate_limited = true;
                return Ok(());
            }
            should_fold = queue.len() > FLOOD || throttle.sent.len() + queue.len() > limit / 2;
            throttle.sent.push(now);
            throttle.save(store, &destination)?;
        }
        let mut attempt =
            Attempt { channel: channel.clone(), destination, messages: Vec::new(), numbers: Vec::new() };
        attempt.fill(store, queue, should_fold)?;
        self.attempts.push(attempt);
        Ok(())
    }
}

impl Attempt {
    /// Takes the first message of the queue, and if that is an alert to be folded, all the others that are.
    fn fill(&mut self, store: &Store, queue: &[DueMessage], should_fold: bool) -> Result<(), StoreError> {
        for due in queue {
            let message = match store.message(due.number)? {
                (MessageKind::Alert, json) => Message::Alert(serde_json::from_str(&json)?),
                (MessageKind::Note, json) => Message::Note(serde_json::from_str(&json)?),
            };
            let is_folded = should_fold && !due.is_alone && matches!(message, Message::Alert(_));
            let is_first = self.messages.is_empty();
            if is_first || is_folded {
                self.messages.push(message);
                self.numbers.push(due.number);
            }
            if is_first && !is_folded {
                break;
            }
        }
        Ok(())
    }
}

/// Stores what came of an attempt, and adds its receiver to those that are `down` if it is. Returns the failures.
pub(super) fn record_outcome(
    store: &Store,
    attempt: Attempt,
    outcome: Result<(), Refusal>,
    down: &mut HashSet<String>,
    now: Time,
) -> Result<Vec<Error>, StoreError> {
    let Attempt { destination, messages, numbers, .. } = attempt;
    let set_status = |status, cause: Option<&str>| -> Result<(), StoreError> {
        for &number in &numbers {
            store.set_delivery(number, status, cause)?;
        }
        Ok(())
    };
    let ids = messages.iter().map(|message| message.id().to_owned());
    match outcome {
        Ok(()) => {
            set_status(Delivery::Delivered, None)?;
            Ok(Vec::new())
        }
        // One of the folded alerts is to blame, so each is tried by itself.
        Err(Refusal::Content(_)) if numbers.len() > 1 => {
            for &number in &numbers {
                store.set_alone(number)?;
            }
            Ok(Vec::new())
        }
        Err(Refusal::Lasting(cause) | Refusal::Content(cause)) => {
            set_status(Delivery::Refused, Some(&cause))?;
            Ok(ids.map(|id| Error::Refused { id, cause: cause.clone() }).collect())
        }
        Err(Refusal::Transient { cause, pause }) => {
            if !pause.is_zero() {
                let paused_until = now.timestamp().saturating_add_unsigned(pause.as_secs());
                Throttle { paused_until, ..Throttle::default() }.save(store, &destination)?;
            }
            down.insert(destination);
            set_status(Delivery::Pending, Some(&cause))?;
            Ok(ids.map(|id| Error::Delivery { id, cause: cause.clone() }).collect())
        }
    }
}
