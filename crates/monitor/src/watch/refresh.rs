//! Keeping the report up to date.

use std::fs::File;
use std::path::Path;

use super::alert::Alert;
use super::outbox::ALERT;
use super::raising::Context;
use crate::draft::Draft;
use crate::report::{AlertNote, FeedHealth};
use crate::store::Fault;
use crate::{Error, collate};

/// The report of a window with more articles than this is rewritten only when something has changed,
const LARGE_WINDOW: usize = 5000;
/// or when it is this many seconds old.
const MAX_AGE: i64 = 6 * 3600;
/// How many of an alert's sentences the report quotes.
const QUOTED: usize = 2;

/// A feed of this poll.
pub(super) struct Polled {
    /// Its name in the store.
    pub name: String,
    /// The name that the user gave it.
    pub outlet: Option<String>,
}

/// Writes the report, and returns why it could not.
pub(super) fn report(context: Context<'_>, feeds: &[Polled]) -> Result<Option<Error>, Fault> {
    let (store, config, now) = (context.store, context.pipeline.config(), context.now.timestamp());
    let health = |feed: &Polled| {
        Ok(FeedHealth {
            url: feed.outlet.as_ref().unwrap_or(&feed.name).clone(),
            ..store.health(&feed.name)?
        })
    };
    let feeds: Vec<_> = feeds.iter().map(health).collect::<Result<_, Fault>>()?;
    let troubles: Vec<_> = feeds.iter().map(|feed| (&feed.url, &feed.error)).collect();
    let contents = (env!("CARGO_PKG_VERSION"), config, store.revision()?, store.outbox_summary()?, troubles);
    let digest = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&contents)?);
    let is_fresh =
        |(earlier, written): (u64, i64)| earlier == digest && (0..MAX_AGE).contains(&(now - written));
    if store.value("report")?.is_some_and(is_fresh)
        && config.report.exists()
        && store.has_more_than(LARGE_WINDOW, context.since())?
    {
        return Ok(None);
    }

    let mut alerts = Vec::new();
    for sent in store.messages::<Alert>(ALERT, context.since())? {
        let alert = sent.body;
        alerts.push(AlertNote {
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
    let window = store.window(context.since())?;
    let notes: Vec<_> = window.iter().map(|stored| &stored.record.notes).collect();
    let edits: Vec<_> = window.iter().map(|stored| stored.corrected).collect();
    let written = context.describe(&window, |analysis, topics| {
        let subjects = collate::subjects(analysis, config, |position| &window[position].record);
        let report = collate::report(analysis, topics, &subjects, &notes, config);
        let (report, folder) = (report.edits(&edits).alerts(&alerts).feeds(&feeds), folder(&config.report));
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let _writing = File::open(folder).inspect(|folder| drop(folder.lock_shared()));
        Draft::write(&config.report, |out| report.write(out))?.commit()
    });
    if written.is_ok() {
        store.set_value("report", &(digest, now))?;
    }
    Ok(written.err())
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
