//! Sending the configured briefs, each once.

use std::ops::Range;
use std::sync::Arc;

use webmine_core::{Fetch, Time, Zone};
use xxhash_rust::xxh3::xxh3_64;

use super::channel::{Note, short_digest};
use super::context::Context;
use super::mail::Mail;
use super::outbox::{self, Routes};
use super::webhook::Webhook;
use crate::brief::{Brief, Gathered, Period};
use crate::config::Schedule;
use crate::span::DAY;
use crate::store::StoreError;
use crate::{Config, Error};

fn webhook_route(schedule: &Schedule) -> Option<String> {
    let address = schedule.webhook.as_ref()?.reveal().unwrap_or_default();
    Some(route(schedule, "webhook", &address))
}

fn mail_route(schedule: &Schedule) -> Option<String> {
    if schedule.to.is_empty() {
        return None;
    }
    Some(route(schedule, "mail", &schedule.to.join(",")))
}

/// Names one way in which a brief leaves. The name depends on the receivers, and not on the brief's place in the
/// configuration, so no other edit repeats a brief.
fn route(schedule: &Schedule, medium: &str, receivers: &str) -> String {
    let language = schedule.language.map(|language| language.to_string()).unwrap_or_default();
    format!("brief {} {language} {medium} {}", schedule.every, short_digest(receivers))
}

/// Adds the channels of each brief.
pub(super) fn add_routes(config: &Config, fetch: &Arc<dyn Fetch>, routes: &mut Routes) -> Result<(), Error> {
    for schedule in &config.briefs {
        if let (Some(route), Some(address)) = (webhook_route(schedule), &schedule.webhook) {
            let webhook = Webhook::configured(address, schedule.format, schedule.secret.as_ref(), fetch)?;
            routes.insert(outbox::named_route(&route), Arc::new(webhook));
        }
        if let (Some(route), Some(smtp)) = (mail_route(schedule), &config.smtp) {
            routes.insert(outbox::named_route(&route), Arc::new(Mail::new(smtp, &schedule.to)?));
        }
    }
    Ok(())
}

/// Queues each brief whose time has come. After a pause of `watch`, one brief covers all that was missed.
pub(super) fn queue_due(context: Context<'_>) -> Result<(), StoreError> {
    let zone = context.config().timezone.unwrap_or(Zone::UTC);
    for schedule in &context.config().briefs {
        let Some(period) = schedule.last_period(context.now, zone) else { continue };
        for route in [webhook_route(schedule), mail_route(schedule)].into_iter().flatten() {
            queue_unless_sent(context, schedule, &route, period.clone())?;
        }
    }
    Ok(())
}

/// The store keeps, for each route, the end of its last brief's period and when that brief was made.
fn queue_unless_sent(
    context: Context<'_>,
    schedule: &Schedule,
    route: &str,
    mut period: Range<Time>,
) -> Result<(), StoreError> {
    let Context { store, now, .. } = context;
    if let Some(last_end) = store.value::<Time>(route)? {
        if last_end.timestamp() >= period.end.timestamp() {
            return Ok(());
        }
        period.start = last_end;
    }
    let made_key = format!("{route} made");
    let brief = compose(context, schedule, &period, store.value(&made_key)?)?;
    let id = format!("{:016x}", xxh3_64(format!("{route} {}", period.end).as_bytes()));
    let note = Note { id, text: brief.text(), html: Some(brief.html()), title: brief.title };
    store.atomically(|| {
        outbox::queue_note(store, route, &note, now)?;
        store.set_value(&made_key, &now.timestamp())?;
        store.set_value(route, &period.end)
    })
}

fn compose(
    context: Context<'_>,
    schedule: &Schedule,
    period: &Range<Time>,
    last_made: Option<i64>,
) -> Result<Brief, StoreError> {
    let start = period.start.timestamp();
    let previous_start = start - (period.end.timestamp() - start);
    let mut articles = context.store.window(context.window_start().min(previous_start - DAY))?;
    // What came too late for the last brief belongs in this one.
    for stored in &mut articles {
        let came_late = last_made.is_some_and(|made| stored.arrived.timestamp() > made);
        if came_late
            && let Some(published) = &mut stored.record.article.published
            && (previous_start..=start).contains(&published.timestamp())
        {
            *published = stored.arrived.min(period.end);
        }
    }
    let mut config = context.config().clone();
    config.language = schedule.language.or(config.language);
    let articles = Gathered::new(articles.into_iter().map(Into::into).collect());
    Ok(articles.brief(Period::new(period.start, period.end), &config))
}
