//! Keeping the report up to date.

use std::fs::File;
use std::path::Path;

use super::alert::Alert;
use super::context::{Context, Statistics};
use crate::draft::Draft;
use crate::report::{AlertNote, FeedHealth};
use crate::span::HOUR;
use crate::store::{MessageKind, StoreError};
use crate::{Error, collate};

/// The report of a window with more articles than this is rewritten only when it is out of date.
const LARGE_WINDOW: usize = 5000;
/// A report of this many seconds ago is out of date even if nothing has changed.
const MAX_AGE: i64 = 6 * HOUR;
/// The name in the store of the last report's digest and time.
const LAST_REPORT: &str = "report";
/// How many of an alert's sentences the report quotes.
const QUOTED: usize = 2;

/// A feed of this poll.
pub(super) struct PolledFeed {
    /// Its name in the store.
    pub name: String,
    /// The name that the user gave it.
    pub outlet: Option<String>,
}

/// Writes the report, and returns why it could not. `statistics` are those of the window, if they are at hand.
pub(super) fn report(
    context: Context<'_>,
    feeds: &[PolledFeed],
    statistics: Option<&Statistics<'_>>,
) -> Result<Option<Error>, StoreError> {
    let store = context.store;
    let feeds = feed_health(context, feeds)?;
    let digest = contents_digest(context, &feeds)?;
    if is_up_to_date(context, digest)? && store.has_more_than(LARGE_WINDOW, context.window_start())? {
        return Ok(None);
    }
    let alerts = alert_notes(context)?;
    let write = |window: &Statistics<'_>| write(context, window, &alerts, &feeds);
    let written = match statistics {
        Some(window) => write(window),
        None => context.with_statistics(&store.window(context.window_start())?, write),
    };
    if written.is_ok() {
        store.set_value(LAST_REPORT, &(digest, context.now.timestamp()))?;
    }
    Ok(written.err())
}

fn feed_health(context: Context<'_>, feeds: &[PolledFeed]) -> Result<Vec<FeedHealth>, StoreError> {
    let mut all = Vec::new();
    for feed in feeds {
        let mut health = context.store.health(&feed.name)?;
        if let Some(outlet) = &feed.outlet {
            health.url.clone_from(outlet);
        }
        all.push(health);
    }
    Ok(all)
}

/// A hash that changes with anything that the report shows, other than the times of the last poll.
fn contents_digest(context: Context<'_>, feeds: &[FeedHealth]) -> Result<u64, StoreError> {
    let store = context.store;
    let errors: Vec<_> = feeds.iter().map(|feed| (&feed.url, &feed.error)).collect();
    let contents =
        (env!("CARGO_PKG_VERSION"), context.config(), store.revision()?, store.outbox_summary()?, errors);
    Ok(xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&contents)?))
}

fn is_up_to_date(context: Context<'_>, digest: u64) -> Result<bool, StoreError> {
    let Some((last_digest, written)) = context.store.value::<(u64, i64)>(LAST_REPORT)? else {
        return Ok(false);
    };
    let age = context.now.timestamp() - written;
    Ok(last_digest == digest && (0..MAX_AGE).contains(&age) && context.config().report.exists())
}

fn alert_notes(context: Context<'_>) -> Result<Vec<AlertNote>, StoreError> {
    let mut notes = Vec::new();
    for sent in context.store.messages::<Alert>(MessageKind::Alert, context.window_start())? {
        let alert = sent.body;
        notes.push(AlertNote {
            english: alert.describe(false),
            chinese: alert.describe(true),
            id: alert.id,
            time: alert.time,
            topic: alert.topic,
            sentences: alert.news.into_iter().take(QUOTED).map(|news| news.sentence).collect(),
            count: alert.count,
            delivery: sent.delivery,
            reason: sent.reason,
            articles: alert.articles.into_iter().map(|link| link.id).collect(),
        });
    }
    Ok(notes)
}

fn write(
    context: Context<'_>,
    window: &Statistics<'_>,
    alerts: &[AlertNote],
    feeds: &[FeedHealth],
) -> Result<(), Error> {
    let config = context.config();
    let Statistics { articles, analysis, topics } = *window;
    let notes: Vec<_> = articles.iter().map(|stored| &stored.record.notes).collect();
    let edits: Vec<_> = articles.iter().map(|stored| stored.corrected).collect();
    let subjects = collate::subjects(analysis, config, |position| &articles[position].record);
    let report = collate::report(analysis, topics, &subjects, &notes, config)
        .edits(&edits)
        .alerts(alerts)
        .feeds(feeds);

    let folder = folder(&config.report);
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    // This keeps another `watch` from removing the draft. Not every system can lock a folder.
    let lock = File::open(folder);
    if let Ok(lock) = &lock {
        drop(lock.lock_shared());
    }
    Draft::write(&config.report, |out| report.write(out))?.commit()
}

/// Removes the drafts that killed runs left beside the report, unless another `watch` is writing its own there.
/// If that fails, they only take up room.
pub(super) fn remove_drafts(report: &Path) {
    let real = report.canonicalize().unwrap_or_else(|_| report.to_owned());
    if let Ok(lock) = File::open(folder(&real))
        && lock.try_lock().is_ok()
    {
        drop(webmine_learn::file::remove_drafts(folder(&real)));
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
