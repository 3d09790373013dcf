//! The loop that gives hosts and receivers their turns, and stores what comes back.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use foldhash::HashSet;
use webmine_core::{Fetch, Time, Url};
use webmine_rss::{Aggregator, Skim, State, public_name};
use webmine_source::Reader;

use super::alert::Alert;
use super::arrivals::{self, Arrivals};
use super::briefs;
use super::memory::Memory;
use super::outbox::{self, ALERT, Routes};
use super::raising::{self, Context};
use super::refresh::{self, Polled};
use super::workers::{Answer, Lane, Source, Workers};
use crate::store::Fault;
use crate::{Error, Feeds};

/// How many hosts are asked at once.
const HOSTS: usize = 64;
/// How many feeds or pages a host's thread is given at a time.
const BATCH: usize = 50;
/// How many seconds an article waits for its page before it is judged on what its feed says.
const PAGE_WAIT: i64 = 300;
/// A single poll starts no more pages after `interval`, or after this if that is shorter.
const MIN_PAGE_TIME: Duration = Duration::from_secs(60);
/// How often the clock is looked at while nothing comes back.
const TICK: Duration = Duration::from_secs(1);

/// How long [`Watch::run`](super::Watch::run) goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// Until every feed and every page that is due has been asked for once.
    OnePoll,
    /// For ever, with a poll every `interval`.
    Stopped,
}

/// What [`Watch::run`](super::Watch::run) tells of.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// An alert was raised.
    Alert(Alert),
    /// A feed, page, delivery or the report failed. The others go on.
    Failure(Error),
    /// A poll is over, and the report is up to date.
    Polled(Tally),
}

/// What a poll brought.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// New articles.
    pub articles: usize,
    /// Stored articles that their outlets had changed.
    pub corrections: usize,
    /// Alerts.
    pub alerts: usize,
}

/// What lasts for one poll.
#[derive(Default)]
struct Progress {
    tally: Tally,
    feeds: Vec<Polled>,
    urls: HashSet<Url>,
    tried_pages: HashSet<i64>,
    /// The hosts that do not answer, and those that have no page left to try.
    silent_hosts: HashSet<String>,
    finished_hosts: HashSet<String>,
    down_receivers: HashSet<String>,
}

pub(super) struct Poller<'w> {
    context: Context<'w>,
    /// The start of the run, and the time that was taken to be the present then.
    started: (SystemTime, Time),
    fetch: &'w Arc<dyn Fetch>,
    routes: &'w Routes,
    tell: &'w mut dyn FnMut(Notice) -> ControlFlow<()>,
    is_stopped: bool,
    holds_alerts: bool,
    workers: Workers,
    aggregator: Arc<Aggregator>,
    shared_state: Option<State>,
    memory: Option<Memory>,
    due_feeds: BTreeMap<String, VecDeque<Source>>,
    progress: Progress,
}

impl<'w> Poller<'w> {
    pub fn new(
        context: Context<'w>,
        fetch: &'w Arc<dyn Fetch>,
        routes: &'w Routes,
        tell: &'w mut dyn FnMut(Notice) -> ControlFlow<()>,
    ) -> Self {
        Self {
            started: (SystemTime::now(), context.now),
            aggregator: Arc::new(context.pipeline.aggregator(context.pipeline.topics())),
            workers: Workers::new(fetch.clone()),
            context,
            fetch,
            routes,
            tell,
            is_stopped: false,
            holds_alerts: false,
            shared_state: None,
            memory: None,
            due_feeds: BTreeMap::new(),
            progress: Progress::default(),
        }
    }

    /// Tells of alerts only at the end of a poll, for a caller who sees nothing before that.
    pub fn holding_alerts(self) -> Self {
        Self { holds_alerts: true, ..self }
    }

    pub fn run(mut self, until: Until) -> Result<(), Fault> {
        let interval = self.context.pipeline.config().interval;
        Memory::file_earlier_articles(self.context)?;
        self.context.store.atomically(|| {
            raising::raise(self.context, &arrivals::match_topics_anew(self.context, &self.aggregator)?)
        })?;
        loop {
            let began = Instant::now();
            self.begin()?;
            self.work(until, began)?;
            if !self.is_stopped {
                self.end()?;
            }
            if self.is_stopped || until == Until::OnePoll {
                return Ok(());
            }
            std::thread::sleep(interval.saturating_sub(began.elapsed()));
        }
    }

    /// Opens the configured feeds, and stores what is new in the saved ones.
    fn begin(&mut self) -> Result<(), Fault> {
        self.set_clock();
        let Context { pipeline, store, .. } = self.context;
        let mut feeds = Feeds::open(
            &pipeline.config().feeds,
            &Reader::default(),
            &**self.fetch,
            pipeline.config().timezone,
        );
        self.progress = Progress::default();
        for url in std::mem::take(&mut feeds.urls) {
            self.add_feed(Source { url, may_list: true });
        }
        self.commit(|poller, arrivals, failures| {
            for (name, error) in feeds.failures {
                store.set_health(&name, None, Some(error.to_string()), poller.context.now)?;
                poller.progress.feeds.push(Polled { name, outlet: None });
                failures.push(error);
            }
            for feed in feeds.saved {
                let mut state = store.feed_state(&feed.id)?.unwrap_or_default();
                let skim = poller.aggregator.skim_saved(&feed, &mut state);
                poller.take_feed(&feed.id, &state, Ok(skim), arrivals, failures)?;
                poller.progress.feeds.push(Polled { name: feed.id, outlet: feed.outlet });
            }
            Ok(())
        })
    }

    fn add_feed(&mut self, source: Source) {
        if self.progress.urls.insert(source.url.clone()) {
            let name = public_name(source.url.as_str());
            self.progress
                .feeds
                .push(Polled { outlet: self.aggregator.outlet_of(&name).map(String::from), name });
            let queue = self.due_feeds.entry(source.url.host_str().unwrap_or_default().into()).or_default();
            if queue.iter().all(|waiting| waiting.url != source.url) {
                queue.push_back(source);
            }
        }
    }

    /// Goes on until nothing is left to do, or the next poll is due.
    fn work(&mut self, until: Until, began: Instant) -> Result<(), Fault> {
        let interval = self.context.pipeline.config().interval;
        let mut has_settled = false;
        loop {
            self.set_clock();
            if !self.holds_alerts {
                self.tell_alerts()?;
            }
            if self.is_stopped {
                break;
            }
            let is_paced = self.start_sendings()?;
            self.start_feeds()?;
            if until == Until::Stopped || began.elapsed() < interval.max(MIN_PAGE_TIME) {
                self.start_pages()?;
            }
            if self.workers.busy_hosts() == 0 && !has_settled {
                has_settled = true;
                self.settle(self.context.now.timestamp())?;
                briefs::queue_due(self.context)?;
                raising::raise_for_topics(self.context)?;
            } else if self.workers.is_idle() && !is_paced {
                break;
            } else if until == Until::Stopped && began.elapsed() >= interval.max(TICK) {
                briefs::queue_due(self.context)?;
                return raising::raise_for_topics(self.context);
            } else {
                let answers = self.workers.wait(TICK);
                self.set_clock();
                self.take_answers(answers)?;
                self.settle(self.context.now.timestamp() - PAGE_WAIT)?;
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), Fault> {
        self.context.store.checkpoint()?;
        let unwritten = refresh::report(self.context, &self.progress.feeds)?;
        self.tell_failures(unwritten.into_iter().chain(self.context.store.take_damage()));
        self.tell_alerts()?;
        self.notify(Notice::Polled(self.progress.tally));
        Ok(())
    }

    fn set_clock(&mut self) {
        // An `Instant` stands still while the machine sleeps.
        let (real, time) = self.started;
        let seconds = time.timestamp().saturating_add_unsigned(real.elapsed().unwrap_or_default().as_secs());
        self.context.now = Time::from_timestamp(seconds, time.offset()).unwrap_or(time);
    }

    /// Returns whether messages wait for their receiver's pace.
    fn start_sendings(&mut self) -> Result<bool, Fault> {
        let Context { store, now, .. } = self.context;
        let is_free = |receiver: &str| {
            !self.progress.down_receivers.contains(receiver)
                && !self.workers.is_busy(&Lane::Receiver(receiver.into()))
        };
        let plan = store.atomically(|| outbox::plan(store, self.routes, is_free, now))?;
        plan.sendings.into_iter().try_for_each(|sending| self.workers.send(sending))?;
        self.progress.down_receivers.extend(plan.paused);
        self.tell_failures(plan.failures);
        Ok(plan.is_paced)
    }

    fn is_free(&self, host: &str) -> bool {
        self.workers.busy_hosts() < HOSTS && !self.workers.is_busy(&Lane::Host(host.into()))
    }

    fn start_feeds(&mut self) -> Result<(), Fault> {
        let mut due_feeds = std::mem::take(&mut self.due_feeds);
        for (host, queue) in &mut due_feeds {
            if self.is_free(host) {
                let sources = queue.drain(..queue.len().min(BATCH));
                let feeds = sources.map(|source| self.state_of(&source.url).map(|state| (source, state)));
                let feeds = feeds.collect::<Result<_, _>>()?;
                self.workers.read_feeds(host, feeds, self.aggregator.clone())?;
            }
        }
        due_feeds.retain(|_, queue| !queue.is_empty());
        self.due_feeds = due_feeds;
        Ok(())
    }

    fn state_of(&mut self, feed: &Url) -> Result<State, Fault> {
        let store = self.context.store;
        if let Some(state) = store.feed_state(&public_name(feed.as_str()))? {
            return Ok(state);
        }
        let shared = match &mut self.shared_state {
            Some(state) => state,
            none => none.insert(store.shared_state()?),
        };
        Ok(shared.of_feed(feed))
    }

    fn start_pages(&mut self) -> Result<(), Fault> {
        let Context { store, now, .. } = self.context;
        for host in store.hosts_with_pages()? {
            let Progress { silent_hosts, finished_hosts, tried_pages, .. } = &self.progress;
            if !self.is_free(&host) || silent_hosts.contains(&host) || finished_hosts.contains(&host) {
                continue;
            }
            let pages = store.due_pages(&host, now, BATCH, |number| !tried_pages.contains(&number))?;
            if pages.is_empty() {
                self.progress.finished_hosts.insert(host);
            } else {
                self.workers.read_pages(&host, pages, self.aggregator.clone())?;
            }
        }
        Ok(())
    }

    fn take_answers(&mut self, answers: Vec<Answer>) -> Result<(), Fault> {
        if answers.is_empty() {
            return Ok(());
        }
        self.commit(|poller, arrivals, failures| {
            let Context { store, now, .. } = poller.context;
            for answer in answers {
                match answer {
                    Answer::Feed { source, state, skim } => {
                        let name = public_name(source.url.as_str());
                        match skim {
                            Err(webmine_rss::Error::ListOfFeeds(list)) if source.may_list => {
                                store.set_health(&name, Some(0), None, now)?;
                                for url in list.follow(&**poller.fetch) {
                                    poller.add_feed(Source { url, may_list: false });
                                }
                            }
                            skim => poller.take_feed(&name, &state, skim, arrivals, failures)?,
                        }
                    }
                    Answer::Page { page, completion } => {
                        poller.progress.tried_pages.insert(page.number);
                        failures.extend(arrivals.add_page(*page, completion)?);
                    }
                    Answer::Silent { host } => _ = poller.progress.silent_hosts.insert(host),
                    Answer::Sent { sending, outcome } => {
                        failures.extend(outbox::conclude(
                            store,
                            sending,
                            outcome,
                            &mut poller.progress.down_receivers,
                            now,
                        )?);
                    }
                }
            }
            Ok(())
        })
    }

    fn take_feed(
        &mut self,
        name: &str,
        state: &State,
        skim: Result<Skim, webmine_rss::Error>,
        arrivals: &mut Arrivals<'_>,
        failures: &mut Vec<Error>,
    ) -> Result<(), Fault> {
        let Context { store, now, .. } = self.context;
        store.set_feed_state(name, state)?;
        let skim = match skim {
            Ok(skim) => skim,
            Err(cause) => {
                store.set_health(name, None, Some(cause.to_string()), now)?;
                failures.push(Error::Feed { name: name.into(), cause: cause.into() });
                return Ok(());
            }
        };
        let trouble =
            skim.flaws.first().map(ToString::to_string).or(skim.failures.first().map(ToString::to_string));
        store.set_health(name, Some(skim.rating.judged), trouble, now)?;
        failures.extend(skim.failures.into_iter().map(Error::from));
        failures.extend(skim.flaws.into_iter().map(|flaw| Error::Flaw(name.into(), flaw)));
        if !skim.entries.is_empty() {
            self.progress.finished_hosts.clear();
        }
        arrivals.add_entries(name, skim.entries);
        Ok(())
    }

    /// Judges the articles that have waited for their pages since a time on what their feeds say.
    fn settle(&mut self, since: i64) -> Result<(), Fault> {
        let numbers = self.context.store.unplaced(since)?;
        if numbers.is_empty() {
            return Ok(());
        }
        self.commit(|_, arrivals, _| numbers.into_iter().try_for_each(|number| arrivals.settle(number)))
    }

    /// Stores, in one transaction, what `gather` writes and brings, and the alerts that this raises.
    fn commit(
        &mut self,
        gather: impl FnOnce(&mut Self, &mut Arrivals<'w>, &mut Vec<Error>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (context, mut failures) = (self.context, Vec::new());
        let changes = context.store.atomically(|| {
            let mut arrivals = Arrivals::new(context);
            gather(self, &mut arrivals, &mut failures)?;
            let changes = arrivals.store(&mut self.memory)?;
            raising::raise(context, &changes.news)?;
            Ok(changes)
        })?;
        self.progress.tally.articles += changes.articles;
        self.progress.tally.corrections += changes.corrections;
        self.tell_failures(failures);
        Ok(())
    }

    fn tell_alerts(&mut self) -> Result<(), Fault> {
        let mut last = None;
        for (number, alert) in self.context.store.unprinted(ALERT)? {
            self.notify(Notice::Alert(alert));
            if self.is_stopped {
                break;
            }
            self.progress.tally.alerts += 1;
            last = Some(number);
        }
        last.map_or(Ok(()), |number| self.context.store.set_printed(ALERT, number))
    }

    fn tell_failures(&mut self, failures: impl IntoIterator<Item = Error>) {
        failures.into_iter().for_each(|error| self.notify(Notice::Failure(error)));
    }

    fn notify(&mut self, notice: Notice) {
        self.is_stopped = self.is_stopped || (self.tell)(notice).is_break();
    }
}
