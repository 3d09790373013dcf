//! Sending the configured briefs, each once.

use std::sync::Arc;

use webmine_core::{Fetch, Time, Zone};
use xxhash_rust::xxh3::xxh3_64;

use super::channel::{Channel, Note};
use super::outbox::{self, Routes};
use super::raising::{Context, DAY};
use super::webhook::Webhook;
use crate::brief::{Gathered, Period};
use crate::config::Schedule;
use crate::store::Fault;
use crate::{Config, Error};

const MAIL: &str = "mail";
const WEBHOOK: &str = "webhook";

/// The route of one way in which a brief leaves. It names the receivers, so no other change repeats a brief.
fn route(schedule: &Schedule, way: &str) -> String {
    let webhook = schedule.webhook.as_ref().and_then(|address| address.reveal().ok());
    let receivers = if way == MAIL { schedule.to.join(",") } else { webhook.unwrap_or_default() };
    let language = schedule.language.map(|language| language.to_string()).unwrap_or_default();
    format!("brief {} {language} {way} {:08x}", schedule.every, xxh3_64(receivers.as_bytes()) as u32)
}

/// Adds the channel of each brief.
pub(super) fn add_routes(config: &Config, fetch: &Arc<dyn Fetch>, routes: &mut Routes) -> Result<(), Error> {
    for schedule in &config.briefs {
        let mut add = |way, channel: Arc<dyn Channel>| {
            routes.insert(outbox::named_route(&route(schedule, way)), channel)
        };
        if let Some(address) = &schedule.webhook {
            add(
                WEBHOOK,
                Arc::new(Webhook::configured(address, schedule.format, schedule.secret.as_ref(), fetch)?),
            );
        }
        if let Some(smtp) = config.smtp.as_ref().filter(|_| !schedule.to.is_empty()) {
            add(MAIL, Arc::new(super::mail::Mail::new(smtp, &schedule.to)?));
        }
    }
    Ok(())
}

/// Queues each brief whose time has come. After a pause of `watch`, one brief covers all that was missed.
pub(super) fn queue_due(context: Context<'_>) -> Result<(), Fault> {
    let Context { pipeline, store, now, .. } = context;
    for schedule in &pipeline.config().briefs {
        let zone = pipeline.config().timezone.unwrap_or(Zone::UTC);
        let Some(period) = schedule.last_period(now, zone) else { continue };
        for (way, is_wanted) in [(WEBHOOK, schedule.webhook.is_some()), (MAIL, !schedule.to.is_empty())] {
            let route = route(schedule, way);
            let covered: Option<Time> = store.value(&route)?;
            if !is_wanted || covered.is_some_and(|covered| covered.timestamp() >= period.end.timestamp()) {
                continue;
            }
            let start = covered.unwrap_or(period.start);
            let length = period.end.timestamp() - start.timestamp();
            let mut articles = store.window(context.since().min(start.timestamp() - length - DAY))?;
            // What came too late for the last brief belongs in this one.
            let made_name = format!("{route} made");
            let made = store.value::<i64>(&made_name)?.unwrap_or(i64::MAX);
            let last_period = start.timestamp() - length..=start.timestamp();
            for stored in articles.iter_mut().filter(|stored| stored.arrived.timestamp() > made) {
                if stored.record.article.published.is_some_and(|time| last_period.contains(&time.timestamp()))
                {
                    stored.record.article.published = Some(stored.arrived.min(period.end));
                }
            }
            let mut config = pipeline.config().clone();
            config.language = schedule.language.or(config.language);
            let brief = Gathered::new(articles.into_iter().map(Into::into).collect())
                .brief(Period::new(start, period.end), &config);
            let id = format!("{:016x}", xxh3_64(format!("{route} {}", period.end).as_bytes()));
            let note = Note { id, text: brief.text(), html: Some(brief.html()), title: brief.title };
            store.atomically(|| {
                outbox::queue_note(store, &route, &note, now)?;
                store.set_value(&made_name, &now.timestamp())?;
                store.set_value(&route, &period.end)
            })?;
        }
    }
    Ok(())
}
