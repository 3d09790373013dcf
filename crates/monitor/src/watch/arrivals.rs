//! From entries and pages to stored articles: new ones, completed ones and corrected ones.

use std::collections::BTreeSet;

use rayon::prelude::*;
use webmine_core::{Article, Time};
use webmine_rss::{Aggregator, Completion, Teaser};
use xxhash_rust::xxh3::Xxh3;

use super::memory::Memory;
use super::raising::{Context, DAY};
use crate::store::{Fault, QueuedPage};
use crate::{Error, Record};

/// A page that fails is asked for at each of this many polls, and then after pauses that double,
const PROMPT_TRIES: u32 = 4;
/// up to this many seconds,
const MAX_PAUSE: i64 = 6 * 3600;
/// until this long after its entry was seen.
const RETRY_SECONDS: i64 = 2 * DAY;
/// A shorter text may be a teaser or a flash, which an edit replaces wholly.
const WHOLE_BYTES: usize = 500;
/// Two feeds' headlines for one article start alike for this many characters.
const SAME_START_CHARS: usize = 6;

/// What has come in for one transaction.
pub(super) struct Arrivals<'w> {
    context: Context<'w>,
    arrivals: Vec<Arrival>,
    /// Articles that are to be placed as they are.
    settled: Vec<i64>,
}

struct Arrival {
    teaser: Teaser,
    /// What the feed says, or with `is_from_page`, all that is known.
    record: Record,
    is_from_page: bool,
}

/// What a transaction did.
#[derive(Default)]
pub(super) struct Changes {
    /// The articles that say something new.
    pub news: BTreeSet<i64>,
    pub articles: usize,
    pub corrections: usize,
}

/// Where an arrival belongs.
enum Target {
    New {
        id: String,
    },
    Stored {
        number: i64,
    },
    /// Another feed has brought it.
    Known {
        number: i64,
    },
}

impl<'w> Arrivals<'w> {
    pub fn new(context: Context<'w>) -> Self {
        Self { context, arrivals: Vec::new(), settled: Vec::new() }
    }

    pub fn add_entries(&mut self, feed: &str, entries: Vec<Teaser>) {
        for teaser in entries {
            let record = Record { feed: Some(feed.into()), ..teaser.article.clone().into() };
            self.arrivals.push(Arrival { teaser, record, is_from_page: false });
        }
    }

    /// Takes what came of asking for a page, and queues it again if that may help. Returns the failure.
    pub fn add_page(&mut self, page: QueuedPage, completion: Completion) -> Result<Option<Error>, Fault> {
        let Context { store, pipeline, now, .. } = self.context;
        let is_retried = completion.failure.as_ref().is_some_and(|failure| failure.is_transient())
            && now.timestamp() - page.queued < RETRY_SECONDS;
        let is_current = if is_retried {
            let pause = match (page.failures + 1).checked_sub(PROMPT_TRIES) {
                Some(doublings) => (pipeline.config().interval.as_secs().max(1) as i64) << doublings.min(20),
                None => 0,
            };
            store.postpone_page(page.number, now.timestamp() + pause.min(MAX_PAUSE))?
        } else {
            store.dequeue_page(page.number)?
        };
        // Otherwise an edit has queued the page anew since it was asked for.
        if is_current {
            let number = store.article_of_entry(page.teaser.key)?;
            let article = match (completion.article, number) {
                (None, Some(number)) if page.teaser.edited => {
                    self.with_new_headline(number, &page.teaser.article)?
                }
                (article, _) => article,
            };
            if let Some(article) = article {
                let record = Record { feed: Some(page.feed), ..article.into() };
                self.arrivals.push(Arrival { teaser: page.teaser, record, is_from_page: true });
            } else if let Some(number) = number {
                self.settle(number)?;
            }
        }
        Ok(completion.failure.map(Error::from))
    }

    /// What stands for an edited article until its page can be read.
    fn with_new_headline(&self, number: i64, teaser: &Article) -> Result<Option<Article>, Fault> {
        let Some(Article { title, text, .. }) =
            self.context.store.article(number)?.map(|stored| stored.record.article)
        else {
            return Ok(None);
        };
        let keeps_text =
            teaser.text.is_empty() || text.len() >= WHOLE_BYTES && text.len() > teaser.text.len();
        let is_changed = teaser.title != title || !keeps_text && teaser.text != text;
        let text = if keeps_text { text } else { teaser.text.clone() };
        Ok((!teaser.title.is_empty() && is_changed).then(|| Article { text, ..teaser.clone() }))
    }

    /// Has an article placed as it is, if it still waits for its page.
    pub fn settle(&mut self, number: i64) -> Result<(), Fault> {
        if self.context.store.take_unplaced(number)? {
            self.settled.push(number);
        }
        Ok(())
    }

    /// Analyses, stores and places what has come in.
    pub fn store(mut self, memory: &mut Option<Memory>) -> Result<Changes, Fault> {
        let Context { store, pipeline, .. } = self.context;
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        arrivals
            .par_iter_mut()
            .for_each(|arrival| arrival.record = pipeline.annotate(std::mem::take(&mut arrival.record)));

        let (mut changes, mut corrected) = (Changes::default(), Vec::new());
        for arrival in arrivals {
            self.store_one(arrival, &mut changes, &mut corrected)?;
        }
        changes.news.extend(self.settled.iter().chain(&corrected));
        if !changes.news.is_empty() {
            Memory::place_all(memory, self.context, &self.settled, &corrected)?;
        }
        if changes.articles > 0 || !changes.news.is_empty() {
            store.note_change()?;
        }
        Ok(changes)
    }

    fn store_one(
        &mut self,
        arrival: Arrival,
        changes: &mut Changes,
        corrected: &mut Vec<i64>,
    ) -> Result<(), Fault> {
        let Context { store, now, .. } = self.context;
        let target = self.target(&arrival)?;
        let Arrival { teaser, mut record, is_from_page } = arrival;
        let feed = record.feed.clone().unwrap_or_default();
        let unread = teaser.page.as_ref().filter(|_| !is_from_page);
        if let Some(page) = unread.filter(|_| !matches!(target, Target::Known { .. })) {
            let is_urgent = !record.notes.on_topics.is_empty();
            store.queue_page(&teaser, &feed, page.url.host_str().unwrap_or_default(), is_urgent, now)?;
        }
        match target {
            // A sitemap says nothing but that there is a page.
            Target::New { .. }
                if unread.is_some() && record.article.title.is_empty() && record.article.text.is_empty() => {}
            Target::New { id } => {
                record.rename(id);
                let number = store.insert(&record, now)?;
                store.set_entry(teaser.key, &feed, number)?;
                changes.articles += 1;
                if unread.is_some() { store.set_unplaced(number, now)? } else { self.settled.push(number) }
            }
            Target::Known { number } => store.set_entry(teaser.key, &feed, number)?,
            Target::Stored { number } => {
                store.set_entry(teaser.key, &feed, number)?;
                let Some(old) = store.article(number)?.filter(|_| unread.is_none()) else { return Ok(()) };
                let (old, was_unplaced) = (old.record.article, store.take_unplaced(number)?);
                let is_changed = old.title != record.article.title || old.text != record.article.text;
                let is_correction = is_changed && teaser.edited;
                if is_correction {
                    store.keep_version(number, now)?;
                    changes.corrections += 1;
                }
                if is_changed || was_unplaced {
                    record.rename(old.id);
                    store.rewrite(number, &record)?;
                    if is_correction && !was_unplaced {
                        corrected.push(number)
                    } else {
                        self.settled.push(number)
                    }
                }
            }
        }
        Ok(())
    }

    /// The stored article that an arrival is, or else a free id: its own, or `id#2` and so on.
    fn target(&self, Arrival { teaser, record, is_from_page }: &Arrival) -> Result<Target, Fault> {
        let (store, article) = (self.context.store, &record.article);
        let known = store.article_of_entry(teaser.key)?;
        match known {
            Some(number) if !teaser.edited && !is_from_page => return Ok(Target::Known { number }),
            Some(number)
                if !(teaser.edited && *is_from_page && self.is_another_story(number, article)?) =>
            {
                return Ok(Target::Stored { number });
            }
            _ => {}
        }
        let mut id = article.id.clone();
        for serial in 2.. {
            let Some(number) = store.number_of(&id)? else { break };
            if teaser.edited && known.is_none() {
                return Ok(Target::Stored { number });
            }
            if !store.is_entry_of(number, record.feed.as_deref().unwrap_or_default())?
                && store
                    .article(number)?
                    .is_some_and(|stored| is_same_article(&stored.record.article, article))
            {
                return Ok(Target::Known { number });
            }
            id = format!("{}#{serial}", article.id);
        }
        Ok(Target::New { id })
    }

    /// Whether a page shares no passage with the whole article that it had before: its link was used again.
    fn is_another_story(&self, number: i64, page: &Article) -> Result<bool, Fault> {
        let Some(stored) = self.context.store.article(number)? else { return Ok(true) };
        let keys =
            |article| self.context.pipeline.config().reprints.sketch(article).map(|sketch| sketch.keys);
        let (old, new) = (keys(&stored.record.article).unwrap_or_default(), keys(page).unwrap_or_default());
        let is_whole = stored.record.article.text.len() >= WHOLE_BYTES;
        Ok(is_whole && !new.is_empty() && old.iter().all(|key| new.binary_search(key).is_err()))
    }
}

/// Whether two feeds that give one link tell of one article. A sitemap has no headline, a listing cuts it and
/// gives only the day, and a link may be used again.
fn is_same_article(stored: &Article, new: &Article) -> bool {
    let apart = stored.published.zip(new.published).map(|(a, b)| a.timestamp().abs_diff(b.timestamp()));
    let start_alike = stored.title.chars().zip(new.title.chars()).take(SAME_START_CHARS).all(|(a, b)| a == b);
    let is_same_text = stored.title == new.title && stored.text == new.text;
    let is_vague = [stored, new].iter().any(|article| article.published.is_some_and(Time::is_bare_date));
    let is_close = apart < Some(DAY.unsigned_abs() / if is_vague { 1 } else { 2 });
    new.title.is_empty() || is_same_text || apart == Some(0) || start_alike && is_close
}

/// If the configured topics have changed, finds which of the window's articles are on them now. Returns the
/// articles of the last day that have come onto one.
pub(super) fn match_topics_anew(
    context: Context<'_>,
    aggregator: &Aggregator,
) -> Result<BTreeSet<i64>, Fault> {
    const CHUNK: usize = 1000;
    let Context { store, pipeline, now, .. } = context;
    let (config, mut digest, mut news) = (pipeline.config(), Xxh3::new(), BTreeSet::new());
    digest.update(&serde_json::to_vec(&config.topics)?);
    for path in config.topics.iter().flat_map(|topic| &topic.examples).chain(&config.dictionary) {
        digest.update(&std::fs::read(path).unwrap_or_default());
    }
    let earlier: Option<u64> = store.value("topics")?;
    if earlier == Some(digest.digest()) {
        return Ok(news);
    }
    for numbers in store.arrived(context.since()..i64::MAX)?.chunks(CHUNK) {
        let articles: Vec<_> = numbers
            .iter()
            .filter_map(|&number| store.article(number).transpose())
            .collect::<Result<_, _>>()?;
        let matched: Vec<_> =
            articles.par_iter().map(|stored| aggregator.topics_of(&stored.record.article)).collect();
        for (stored, mut topics) in articles.iter().zip(matched) {
            let old = &stored.record.notes.on_topics;
            let has_gained = topics.iter().any(|topic| !old.contains(topic));
            if earlier.is_none() {
                // Version 1 matched feeds' categories too, which are not stored.
                topics.retain(|topic| !old.contains(topic));
                topics.splice(..0, old.iter().cloned());
            } else if has_gained && is_of_last_day(stored.arrived, now) {
                news.insert(stored.number);
            }
            if topics != *old {
                store.set_topics(stored.number, &topics)?;
            }
        }
    }
    store.set_value("topics", &digest.digest())?;
    store.note_change()?;
    Ok(news)
}

fn is_of_last_day(time: Time, now: Time) -> bool {
    now.timestamp() - time.timestamp() < DAY
}
