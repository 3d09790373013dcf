//! Bringing the window's articles up to date with an edited configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use webmine_core::Article;
use webmine_rss::Aggregator;
use xxhash_rust::xxh3::Xxh3;

use super::context::Context;
use crate::span::DAY;
use crate::store::{ARTICLES_AT_ONCE, StoreError, Stored};
use crate::{Builtin, subjects};

/// Applies the topics and subjects that have changed since the last run. Returns the articles of the last day that
/// have gained one, and so may raise an alert.
pub(super) fn configuration(
    context: Context<'_>,
    aggregator: &Aggregator,
) -> Result<BTreeSet<i64>, StoreError> {
    let mut news = apply_topics(context, aggregator)?;
    if context.pipeline.runs(Builtin::Subjects) {
        news.extend(apply_subjects(context)?);
    }
    Ok(news)
}

fn apply_topics(context: Context<'_>, aggregator: &Aggregator) -> Result<BTreeSet<i64>, StoreError> {
    let (store, config) = (context.store, context.config());
    let examples = config.topics.iter().flat_map(|topic| &topic.examples);
    let digest = digest(&config.topics, examples.chain(&config.dictionary))?;
    let earlier_digest: Option<u64> = store.value("topics")?;
    let mut news = BTreeSet::new();
    if earlier_digest == Some(digest) {
        return Ok(news);
    }
    let topics_of = |stored: &Stored| aggregator.topics_of(&stored.record.article);
    analyse_window(context, topics_of, |stored, mut topics| {
        let old = &stored.record.notes.on_topics;
        let gained: Vec<_> = topics.iter().filter(|topic| !old.contains(topic)).cloned().collect();
        if earlier_digest.is_none() {
            // Version 1 matched feeds' categories too, which are not stored, so its topics all stay.
            topics = [old.clone(), gained].concat();
        } else if !gained.is_empty() && is_of_last_day(context, stored) {
            news.insert(stored.number);
        }
        if topics != *old {
            store.set_note(stored.number, "on_topics", &topics)?;
        }
        Ok(())
    })?;
    store.set_value("topics", &digest)?;
    store.note_change()?;
    Ok(news)
}

fn apply_subjects(context: Context<'_>) -> Result<BTreeSet<i64>, StoreError> {
    let Context { store, pipeline, .. } = context;
    let config = context.config();
    let digest = digest(&config.subjects, config.dictionary.iter())?;
    let earlier_digest: Option<u64> = store.value("subjects")?;
    let mut news = BTreeSet::new();
    if earlier_digest == Some(digest) {
        return Ok(news);
    }
    let notes_of = |stored: &Stored| {
        if config.subjects.is_empty() {
            return BTreeMap::new();
        }
        let Article { title, text, .. } = &stored.record.article;
        subjects::notes(config.subjects.iter(), pipeline.tone(), &pipeline.segment(title, text))
    };
    analyse_window(context, notes_of, |stored, notes| {
        let old = &stored.record.notes.subject_tones;
        if notes.keys().any(|name| !old.contains_key(name)) && is_of_last_day(context, stored) {
            news.insert(stored.number);
        }
        if notes != *old {
            store.set_note(stored.number, "subject_tones", &notes)?;
        }
        Ok(())
    })?;
    store.set_value("subjects", &digest)?;
    store.note_change()?;
    Ok(news)
}

/// A hash of some settings and of the files that they depend on.
fn digest<'p>(
    settings: &impl Serialize,
    files: impl Iterator<Item = &'p PathBuf>,
) -> Result<u64, StoreError> {
    let mut hasher = Xxh3::new();
    hasher.update(&serde_json::to_vec(settings)?);
    for path in files {
        hasher.update(&std::fs::read(path).unwrap_or_default());
    }
    Ok(hasher.digest())
}

/// Runs `analyse` on the window's articles in parallel, and hands each result to `apply` in order.
fn analyse_window<T: Send>(
    context: Context<'_>,
    analyse: impl Fn(&Stored) -> T + Sync,
    mut apply: impl FnMut(&Stored, T) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    for numbers in context.store.arrived(context.window_start()..i64::MAX)?.chunks(ARTICLES_AT_ONCE) {
        let articles = context.store.articles(numbers.iter().copied())?;
        let results: Vec<T> = articles.par_iter().map(&analyse).collect();
        for (stored, result) in articles.iter().zip(results) {
            apply(stored, result)?;
        }
    }
    Ok(())
}

fn is_of_last_day(context: Context<'_>, stored: &Stored) -> bool {
    context.now.timestamp() - stored.arrived.timestamp() < DAY
}
