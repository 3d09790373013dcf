//! Which messages leave next, at what pace, and what becomes of those that are refused.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use webmine_core::Time;

use super::alert::Alert;
use super::channel::{Channel, Message, Note, Refusal};
use crate::Error;
use crate::report::Delivery;
use crate::store::{Fault, Store, Waiting};

pub(super) const ALERT: &str = "alert";
const NOTE: &str = "note";
/// A minute, and a margin for the receiver's clock and for the way there.
const PACE_SECONDS: i64 = 63;
/// More alerts than this at once are a flood.
const FLOOD: usize = 5;

/// The channel of each rule that has one, and of each named route.
pub(super) type Routes = HashMap<String, Arc<dyn Channel>>;

/// What is remembered of a receiver from run to run.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Pace {
    /// When the sendings of the last minute began.
    sent: Vec<i64>,
    paused_until: i64,
}

/// Messages on their way, as one.
pub(super) struct Sending {
    pub channel: Arc<dyn Channel>,
    pub destination: String,
    pub messages: Vec<Message>,
    numbers: Vec<i64>,
}

/// What can be sent now.
#[derive(Default)]
pub(super) struct Plan {
    pub sendings: Vec<Sending>,
    /// Further messages only wait for their receiver's pace.
    pub is_paced: bool,
    /// The receivers that are left alone for now.
    pub paused: Vec<String>,
    pub failures: Vec<Error>,
}

pub(super) fn named_route(name: &str) -> String {
    format!("route {name}")
}

pub(super) fn queue_note(store: &Store, route: &str, note: &Note, now: Time) -> Result<bool, Fault> {
    store.queue_message(&note.id, NOTE, note, &named_route(route), Some(now), now)
}

/// Stores an alert under an id of its own. It is posted from `due`, or without that only printed.
pub(super) fn queue_alert(
    store: &Store,
    mut alert: Alert,
    rule: &str,
    due: Option<Time>,
    now: Time,
) -> Result<(), Fault> {
    let first = alert.articles.first().map(|link| link.id.as_str()).unwrap_or_default();
    let seed = format!("{rule}\n{first}\n{now}");
    for serial in 0.. {
        alert.id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(seed.as_bytes(), serial));
        if store.queue_message(&alert.id, ALERT, &alert, rule, due, now)? {
            break;
        }
    }
    Ok(())
}

fn pace_name(destination: &str) -> String {
    format!("pace {destination}")
}

/// The next sending for each receiver that `is_free`, counted against its pace.
pub(super) fn plan(
    store: &Store,
    routes: &Routes,
    is_free: impl Fn(&str) -> bool,
    now: Time,
) -> Result<Plan, Fault> {
    let mut plan = Plan::default();
    let destinations: HashMap<_, _> =
        routes.iter().map(|(route, channel)| (route, channel.destination())).collect();
    let mut queues: BTreeMap<&str, Vec<Waiting>> = BTreeMap::new();
    for waiting in store.due_messages(now)? {
        match destinations.get(&waiting.route) {
            Some(destination) => queues.entry(destination).or_default().push(waiting),
            None => {
                let cause = "its rule or route is gone, or has no webhook";
                store.set_delivery(waiting.number, Delivery::Refused, Some(cause))?;
                plan.failures.push(Error::Refused { id: waiting.id, cause: cause.into() });
            }
        }
    }
    for (destination, queue) in queues.into_iter().filter(|(destination, _)| is_free(destination)) {
        let channel = routes[&queue[0].route].clone();
        let mut pace: Pace = store.value(&pace_name(destination))?.unwrap_or_default();
        if pace.paused_until > now.timestamp() {
            let cause =
                format!("its receiver is left alone for {} s more", pace.paused_until - now.timestamp());
            plan.failures.push(Error::Delivery { id: queue[0].id.clone(), cause });
            plan.paused.push(destination.into());
            continue;
        }
        let mut folds = false;
        if let Some(limit) = channel.per_minute() {
            pace.sent.retain(|time| (now.timestamp() - time).abs() < PACE_SECONDS);
            if pace.sent.len() >= limit.max(1) {
                plan.is_paced = true;
                continue;
            }
            folds = queue.len() > FLOOD || pace.sent.len() + queue.len() > limit / 2;
            pace.sent.push(now.timestamp());
            store.set_value(&pace_name(destination), &pace)?;
        }
        let mut sending =
            Sending { channel, destination: destination.into(), messages: Vec::new(), numbers: Vec::new() };
        for waiting in &queue {
            let message = match store.message(waiting.number)? {
                (kind, json) if kind == ALERT => Message::Alert(serde_json::from_str(&json)?),
                (_, json) => Message::Note(serde_json::from_str(&json)?),
            };
            let is_foldable = folds && !waiting.is_alone && matches!(message, Message::Alert(_));
            let is_first = sending.messages.is_empty();
            if is_first || is_foldable {
                sending.messages.push(message);
                sending.numbers.push(waiting.number);
            }
            if is_first && !is_foldable {
                break;
            }
        }
        plan.sendings.push(sending);
    }
    Ok(plan)
}

/// Notes what came of a sending, and adds its receiver to those that are `down` if it is. Returns the failures.
pub(super) fn conclude(
    store: &Store,
    sending: Sending,
    outcome: Result<(), Refusal>,
    down: &mut HashSet<String>,
    now: Time,
) -> Result<Vec<Error>, Fault> {
    let Sending { destination, messages, numbers, .. } = sending;
    let (status, cause) = match outcome {
        Ok(()) => (Delivery::Delivered, None),
        Err(Refusal::Content(_)) if numbers.len() > 1 => {
            numbers.into_iter().try_for_each(|number| store.set_alone(number))?;
            return Ok(Vec::new());
        }
        Err(Refusal::Lasting(cause) | Refusal::Content(cause)) => (Delivery::Refused, Some(cause)),
        Err(Refusal::Transient { cause, pause }) => {
            if !pause.is_zero() {
                let paused_until = now.timestamp().saturating_add_unsigned(pause.as_secs());
                store.set_value(&pace_name(&destination), &Pace { paused_until, ..Pace::default() })?;
            }
            down.insert(destination);
            (Delivery::Pending, Some(cause))
        }
    };
    numbers.into_iter().try_for_each(|number| store.set_delivery(number, status, cause.as_deref()))?;
    let failure = |message: &Message| {
        let (id, cause) = (message.id().to_owned(), cause.clone()?);
        Some(if status == Delivery::Refused {
            Error::Refused { id, cause }
        } else {
            Error::Delivery { id, cause }
        })
    };
    Ok(messages.iter().filter_map(failure).collect())
}
