//! From entries and pages to stored articles: new ones, completed ones and corrected ones.

use std::collections::BTreeSet;

use rayon::prelude::*;
use webmine_core::Article;
use webmine_rss::{Completion, Failure, Skim, State, Teaser};

use super::context::Context;
use super::placer::Placer;
use super::target::{Arrival, Target, WHOLE_BYTES};
use crate::span::{DAY, HOUR};
use crate::store::{QueuedPage, StoreError};
use crate::{Error, Record};

/// A page with a transient failure is tried at each of this many polls. Then the retries back off.
const ATTEMPTS_BEFORE_BACKOFF: u32 = 4;
/// The longest pause between two retries, in seconds.
const MAX_BACKOFF: i64 = 6 * HOUR;
/// Enough doublings to reach that from any `interval`, and too few to overflow.
const MAX_DOUBLINGS: u32 = 20;
/// Retries end this many seconds after the page's entry was seen.
const RETRY_SECONDS: i64 = 2 * DAY;

/// What has come in for one transaction.
pub(super) struct Arrivals<'w> {
    context: Context<'w>,
    arrivals: Vec<Arrival>,
    /// The articles that are complete, or as complete as they will be, and have no story yet.
    to_place: Vec<i64>,
    /// The articles that keep their place, and say something else now.
    corrected: Vec<i64>,
    changes: Changes,
    /// To be reported once the transaction is committed.
    pub failures: Vec<Error>,
}

/// What a transaction did.
#[derive(Default)]
pub(super) struct Changes {
    /// The articles that say something new.
    pub news: BTreeSet<i64>,
    pub articles: usize,
    pub corrections: usize,
}

impl<'w> Arrivals<'w> {
    pub fn new(context: Context<'w>) -> Self {
        Self {
            context,
            arrivals: Vec::new(),
            to_place: Vec::new(),
            corrected: Vec::new(),
            changes: Changes::default(),
            failures: Vec::new(),
        }
    }

    /// Takes what came of asking for a feed, and stores the feed's state and health.
    pub fn add_feed(
        &mut self,
        name: &str,
        state: &State,
        skim: Result<Skim, webmine_rss::Error>,
    ) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        store.set_feed_state(name, state)?;
        let Skim { entries, rating, failures, flaws, .. } = match skim {
            Ok(skim) => skim,
            Err(cause) => {
                store.set_health(name, None, Some(cause.to_string()), now)?;
                self.failures.push(Error::Feed { name: name.into(), cause: cause.into() });
                return Ok(());
            }
        };
        let problem = match flaws.first() {
            Some(flaw) => Some(flaw.to_string()),
            None => failures.first().map(Failure::to_string),
        };
        store.set_health(name, Some(rating.judged), problem, now)?;
        self.failures.extend(failures.into_iter().map(Error::from));
        self.failures.extend(flaws.into_iter().map(|flaw| Error::Flaw(name.into(), flaw)));
        for teaser in entries {
            let record = Record { feed: Some(name.into()), ..teaser.article.clone().into() };
            self.arrivals.push(Arrival { teaser, record, is_from_page: false });
        }
        Ok(())
    }

    /// Takes what came of asking for a page, and queues a retry if that may help.
    pub fn add_page(&mut self, page: QueuedPage, completion: Completion) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        let Completion { mut article, failure, .. } = completion;
        let is_transient = failure.as_ref().is_some_and(Failure::is_transient);
        self.failures.extend(failure.map(Error::from));
        let was_still_queued = if is_transient && now.timestamp() - page.queued < RETRY_SECONDS {
            store.postpone_page(page.number, now.timestamp() + self.backoff(page.failures + 1))?
        } else {
            store.dequeue_page(page.number)?
        };
        if !was_still_queued {
            // An edit has queued the page anew since it was asked for, so this answer may be stale.
            return Ok(());
        }

        if article.is_none()
            && let Some(number) = store.article_of_entry(page.teaser.key)?
        {
            if page.teaser.edited {
                article = self.edited_without_page(number, &page.teaser.article)?;
            }
            if article.is_none() {
                self.stop_waiting(number)?;
            }
        }
        if let Some(article) = article {
            let record = Record { feed: Some(page.feed), ..article.into() };
            self.arrivals.push(Arrival { teaser: page.teaser, record, is_from_page: true });
        }
        Ok(())
    }

    /// The seconds until a page that has failed this often is tried again.
    fn backoff(&self, failures: u32) -> i64 {
        if failures < ATTEMPTS_BEFORE_BACKOFF {
            return 0;
        }
        let interval = self.context.config().interval.as_secs().max(1) as i64;
        let doublings = (failures - ATTEMPTS_BEFORE_BACKOFF).min(MAX_DOUBLINGS);
        (interval << doublings).min(MAX_BACKOFF)
    }

    /// What stands for an edited article until its page can be read: the teaser, with the stored text if that is
    /// fuller. `None` if that would change nothing.
    fn edited_without_page(&self, number: i64, teaser: &Article) -> Result<Option<Article>, StoreError> {
        let Some(stored) = self.context.store.article(number)? else { return Ok(None) };
        let stored = stored.record.article;
        let mut edited = teaser.clone();
        let is_stored_text_fuller = stored.text.len() >= WHOLE_BYTES && stored.text.len() > teaser.text.len();
        if teaser.text.is_empty() || is_stored_text_fuller {
            edited.text.clone_from(&stored.text);
        }
        if edited.title.is_empty() || says_the_same(&edited, &stored) {
            return Ok(None);
        }
        Ok(Some(edited))
    }

    /// Has an article placed as it is, if it still waits for its page.
    pub fn stop_waiting(&mut self, number: i64) -> Result<(), StoreError> {
        if self.context.store.take_unplaced(number)? {
            self.to_place.push(number);
        }
        Ok(())
    }

    /// Analyses, stores and places what has come in.
    pub fn store(&mut self, placer: &mut Option<Placer>) -> Result<Changes, StoreError> {
        let Context { store, pipeline, .. } = self.context;
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.sort_by(|a, b| a.record.article.order().cmp(&b.record.article.order()));
        let annotate = |arrival: Arrival| Arrival { record: pipeline.annotate(arrival.record), ..arrival };
        for arrival in arrivals.into_par_iter().map(annotate).collect::<Vec<_>>() {
            self.store_one(arrival)?;
        }

        let mut changes = std::mem::take(&mut self.changes);
        changes.news.extend(self.to_place.iter().chain(&self.corrected));
        if !changes.news.is_empty() {
            Placer::place_all(placer, self.context, &self.to_place, &self.corrected)?;
        }
        if changes.articles > 0 || !changes.news.is_empty() {
            store.note_change()?;
        }
        Ok(changes)
    }

    fn store_one(&mut self, arrival: Arrival) -> Result<(), StoreError> {
        let store = self.context.store;
        match arrival.target(self.context)? {
            Target::Repeat { number } => store.set_entry(arrival.teaser.key, arrival.feed(), number),
            Target::New { id } => {
                let awaits_page = self.queue_page(&arrival)?;
                self.insert(arrival, id, awaits_page)
            }
            Target::Update { number } => {
                store.set_entry(arrival.teaser.key, arrival.feed(), number)?;
                let awaits_page = self.queue_page(&arrival)?;
                if awaits_page { Ok(()) } else { self.update(number, arrival.record, &arrival.teaser) }
            }
        }
    }

    /// Queues an entry's page. Returns `false` if there is none left to read.
    fn queue_page(&self, arrival: &Arrival) -> Result<bool, StoreError> {
        let Some(page) = &arrival.teaser.page else { return Ok(false) };
        if arrival.is_from_page {
            return Ok(false);
        }
        let host = page.url.host_str().unwrap_or_default();
        let is_urgent = !arrival.record.notes.on_topics.is_empty();
        self.context.store.queue_page(&arrival.teaser, arrival.feed(), host, is_urgent, self.context.now)?;
        Ok(true)
    }

    fn insert(&mut self, mut arrival: Arrival, id: String, awaits_page: bool) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        let Article { title, text, .. } = &arrival.record.article;
        if awaits_page && title.is_empty() && text.is_empty() {
            // A sitemap says nothing but that there is a page.
            return Ok(());
        }
        arrival.record.rename(id);
        let number = store.insert(&arrival.record, now)?;
        store.set_entry(arrival.teaser.key, arrival.feed(), number)?;
        self.changes.articles += 1;
        if awaits_page {
            store.set_unplaced(number, now)?;
        } else {
            self.to_place.push(number);
        }
        Ok(())
    }

    fn update(&mut self, number: i64, mut record: Record, teaser: &Teaser) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        let Some(old) = store.article(number)? else { return Ok(()) };
        let was_unplaced = store.take_unplaced(number)?;
        let is_changed = !says_the_same(&old.record.article, &record.article);
        if !is_changed && !was_unplaced {
            return Ok(());
        }
        let is_correction = is_changed && teaser.edited;
        if is_correction {
            store.keep_version(number, now)?;
            self.changes.corrections += 1;
        }
        record.rename(old.record.article.id);
        store.rewrite(number, &record)?;
        if is_correction && !was_unplaced {
            self.corrected.push(number);
        } else {
            self.to_place.push(number);
        }
        Ok(())
    }
}

fn says_the_same(a: &Article, b: &Article) -> bool {
    a.title == b.title && a.text == b.text
}
