//! The loop of a poll: it starts requests and deliveries, waits for their answers, and stores them.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use foldhash::HashSet;
use webmine_core::{Fetch, Time};
use webmine_rss::{Aggregator, public_name};
use webmine_source::Reader;

use super::arrivals::Arrivals;
use super::context::{Context, Statistics};
use super::notice::{Listener, Notice, Tally};
use super::outbox::{self, Routes};
use super::placer::Placer;
use super::refresh::{self, PolledFeed};
use super::requests::Requests;
use super::workers::{Answer, LiveFeed, Workers};
use super::{briefs, keys, raising, reapply};
use crate::Feeds;
use crate::store::{MessageKind, StoreError};

/// How many seconds an article waits for its page before it is judged on what its feed says.
const PAGE_WAIT: i64 = 300;
/// A single poll starts no more pages after `interval`, or after this if `interval` is shorter.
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

/// What [`Poller::work`] waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// No host has anything left to give.
    Fetched,
    /// Nor is any message left that could be sent.
    Delivered,
}

/// Why [`Poller::work`] returned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WorkEnd {
    GoalReached,
    NextPollDue,
    ListenerStopped,
}

/// What lasts for one poll.
struct Progress {
    began: Instant,
    tally: Tally,
    feeds: Vec<PolledFeed>,
    /// The receivers that get no further attempt in this poll.
    down_receivers: HashSet<String>,
}

impl Progress {
    fn new() -> Self {
        Self {
            began: Instant::now(),
            tally: Tally::default(),
            feeds: Vec::new(),
            down_receivers: HashSet::default(),
        }
    }
}

/// The present, counted from a time that the caller gave.
struct Clock {
    start: Time,
    /// An `Instant` would stand still while the machine sleeps.
    real_start: SystemTime,
}

impl Clock {
    fn now(&self) -> Time {
        let elapsed = self.real_start.elapsed().unwrap_or_default().as_secs();
        let timestamp = self.start.timestamp().saturating_add_unsigned(elapsed);
        Time::from_timestamp(timestamp, self.start.offset()).unwrap_or(self.start)
    }
}

pub(super) struct Poller<'w> {
    context: Context<'w>,
    clock: Clock,
    until: Until,
    fetch: &'w dyn Fetch,
    routes: &'w Routes,
    listener: Listener<'w>,
    holds_alerts: bool,
    aggregator: Arc<Aggregator>,
    workers: Workers,
    requests: Requests,
    placer: Option<Placer>,
    progress: Progress,
}

impl<'w> Poller<'w> {
    pub fn new(
        context: Context<'w>,
        until: Until,
        fetch: &'w Arc<dyn Fetch>,
        routes: &'w Routes,
        listener: Listener<'w>,
    ) -> Self {
        let aggregator = Arc::new(context.pipeline.aggregator(context.pipeline.topics()));
        Self {
            context,
            clock: Clock { start: context.now, real_start: SystemTime::now() },
            until,
            fetch: &**fetch,
            routes,
            listener,
            holds_alerts: false,
            workers: Workers::new(fetch.clone(), aggregator.clone()),
            aggregator,
            requests: Requests::default(),
            placer: None,
            progress: Progress::new(),
        }
    }

    /// Tells of alerts only at the end of a poll, for a caller who sees nothing before that.
    pub fn holding_alerts(self) -> Self {
        Self { holds_alerts: true, ..self }
    }

    pub fn run(mut self) -> Result<(), StoreError> {
        let context = self.context;
        Placer::index_earlier_articles(context)?;
        context.store.atomically(|| {
            raising::raise_for_events(context, &reapply::configuration(context, &self.aggregator)?)
        })?;
        loop {
            self.poll()?;
            if self.listener.has_stopped() || self.until == Until::OnePoll {
                return Ok(());
            }
            std::thread::sleep(context.config().interval.saturating_sub(self.progress.began.elapsed()));
        }
    }

    fn poll(&mut self) -> Result<(), StoreError> {
        self.begin()?;
        let fetching = self.work(Goal::Fetched)?;
        match fetching {
            WorkEnd::GoalReached => self.stop_waiting_for_pages(self.context.now.timestamp())?,
            WorkEnd::NextPollDue => {}
            WorkEnd::ListenerStopped => return Ok(()),
        }
        let context = self.context;
        briefs::queue_due(context)?;
        if !raising::has_topics_to_judge(context)? {
            return self.finish(fetching, None);
        }
        let window = context.store.window(context.window_start())?;
        context.with_statistics(&window, |statistics| {
            raising::raise_for_topics(context, statistics)?;
            self.finish(fetching, Some(statistics))
        })
    }

    /// Opens the configured feeds, and stores what is new in the saved ones.
    fn begin(&mut self) -> Result<(), StoreError> {
        self.context.now = self.clock.now();
        self.progress = Progress::new();
        self.requests.begin_poll();
        let (config, store) = (self.context.config(), self.context.store);
        let Feeds { urls, saved, failures, .. } =
            Feeds::open(&config.feeds, &Reader::default(), self.fetch, config.timezone);
        if !failures.is_empty() {
            self.requests.note_missing_list();
        }
        for url in urls {
            self.add_feed(LiveFeed { url, may_be_list: true });
        }
        self.transaction(|poller, arrivals| {
            for (name, error) in failures {
                store.set_health(&name, None, Some(error.to_string()), poller.context.now)?;
                poller.progress.feeds.push(PolledFeed { name, outlet: None });
                arrivals.failures.push(error);
            }
            for feed in saved {
                let mut state = store.feed_state(&feed.id)?.unwrap_or_default();
                let skim = poller.aggregator.skim_saved(&feed, &mut state);
                arrivals.add_feed(&feed.id, &state, Ok(skim))?;
                poller.progress.feeds.push(PolledFeed { name: feed.id, outlet: feed.outlet });
            }
            Ok(())
        })
    }

    fn add_feed(&mut self, feed: LiveFeed) {
        let name = public_name(feed.url.as_str());
        if self.requests.add_feed(feed) {
            let outlet = self.aggregator.outlet_of(&name).map(String::from);
            self.progress.feeds.push(PolledFeed { name, outlet });
        }
    }

    /// Starts what can be started and stores what comes back, until the goal is reached or time is up.
    fn work(&mut self, goal: Goal) -> Result<WorkEnd, StoreError> {
        let interval = self.context.config().interval;
        loop {
            self.context.now = self.clock.now();
            if !self.holds_alerts {
                self.tell_alerts()?;
            }
            if self.listener.has_stopped() {
                return Ok(WorkEnd::ListenerStopped);
            }

            let is_rate_limited = self.start_deliveries()?;
            self.requests.start_feeds(self.context.store, &mut self.workers)?;
            if self.until == Until::Stopped || self.progress.began.elapsed() < interval.max(MIN_PAGE_TIME) {
                self.requests.start_pages(self.context, &mut self.workers)?;
            }

            let is_reached = match goal {
                Goal::Fetched => self.workers.busy_hosts() == 0,
                Goal::Delivered => self.workers.is_idle() && !is_rate_limited,
            };
            if is_reached {
                return Ok(WorkEnd::GoalReached);
            }
            if self.until == Until::Stopped && self.progress.began.elapsed() >= interval.max(TICK) {
                return Ok(WorkEnd::NextPollDue);
            }

            let answers = self.workers.wait(TICK);
            self.context.now = self.clock.now();
            self.store_answers(answers)?;
            self.stop_waiting_for_pages(self.context.now.timestamp() - PAGE_WAIT)?;
        }
    }

    /// Delivers messages if there is time, and writes the report. `statistics` are those of the window, if they are
    /// at hand.
    fn finish(
        &mut self,
        fetching: WorkEnd,
        mut statistics: Option<&Statistics<'_>>,
    ) -> Result<(), StoreError> {
        let store = self.context.store;
        let revision = store.revision()?;
        if fetching == WorkEnd::GoalReached {
            self.work(Goal::Delivered)?;
        }
        if self.listener.has_stopped() {
            return Ok(());
        }
        if store.revision()? != revision {
            // A page has come in meanwhile.
            statistics = None;
        }
        store.checkpoint()?;
        let write_failure = refresh::report(self.context, &self.progress.feeds, statistics)?;
        self.listener.notify_failures(write_failure);
        self.listener.notify_failures(store.take_damage());
        self.tell_alerts()?;
        self.listener.notify(Notice::Polled(self.progress.tally));
        Ok(())
    }

    /// Returns whether further messages wait only for their receiver's rate limit.
    fn start_deliveries(&mut self) -> Result<bool, StoreError> {
        let Context { store, now, .. } = self.context;
        let is_free = |receiver: &str| {
            !self.progress.down_receivers.contains(receiver) && !self.workers.is_sending_to(receiver)
        };
        let plan = store.atomically(|| outbox::plan(store, self.routes, is_free, now))?;
        for attempt in plan.attempts {
            self.workers.send(attempt)?;
        }
        self.progress.down_receivers.extend(plan.paused);
        self.listener.notify_failures(plan.failures);
        Ok(plan.is_rate_limited)
    }

    fn store_answers(&mut self, answers: Vec<Answer>) -> Result<(), StoreError> {
        if answers.is_empty() {
            return Ok(());
        }
        self.transaction(|poller, arrivals| {
            for answer in answers {
                poller.take_answer(answer, arrivals)?;
            }
            Ok(())
        })
    }

    fn take_answer(&mut self, answer: Answer, arrivals: &mut Arrivals<'_>) -> Result<(), StoreError> {
        let Context { store, now, .. } = self.context;
        match answer {
            Answer::Feed { feed, skim: Err(webmine_rss::Error::ListOfFeeds(list)), .. }
                if feed.may_be_list =>
            {
                store.set_health(&public_name(feed.url.as_str()), Some(0), None, now)?;
                for url in list.follow(self.fetch) {
                    self.add_feed(LiveFeed { url, may_be_list: false });
                }
                self.requests.note_answer(&feed.url, false);
            }
            Answer::Feed { feed, state, mut skim } => {
                if skim.is_err() && feed.may_be_list {
                    self.requests.note_missing_list();
                }
                let entries = skim.as_mut().map_or(&mut [][..], |skim| &mut skim.entries);
                keys::hide(&feed.url, entries);
                self.requests.note_answer(&feed.url, !entries.is_empty());
                arrivals.add_feed(&public_name(feed.url.as_str()), &state, skim)?;
            }
            Answer::Page { page, completion } => {
                self.requests.note_tried(page.number);
                arrivals.add_page(*page, completion)?;
            }
            Answer::Unreachable { host } => self.requests.note_unreachable(host),
            Answer::Sent { attempt, outcome } => {
                let down = &mut self.progress.down_receivers;
                arrivals.failures.extend(outbox::record_outcome(store, attempt, outcome, down, now)?);
            }
        }
        Ok(())
    }

    /// Judges on what their feeds say the articles that have waited for their pages since this time or longer.
    fn stop_waiting_for_pages(&mut self, since: i64) -> Result<(), StoreError> {
        let numbers = self.context.store.unplaced(since)?;
        if numbers.is_empty() {
            return Ok(());
        }
        self.transaction(|_, arrivals| {
            for number in numbers {
                arrivals.stop_waiting(number)?;
            }
            Ok(())
        })
    }

    /// Stores, all or not at all, what `gather` writes and brings, and the alerts that this raises.
    fn transaction(
        &mut self,
        gather: impl FnOnce(&mut Self, &mut Arrivals<'w>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let context = self.context;
        let mut arrivals = Arrivals::new(context);
        let changes = context.store.atomically(|| {
            gather(self, &mut arrivals)?;
            let changes = arrivals.store(&mut self.placer)?;
            raising::raise_for_events(context, &changes.news)?;
            Ok(changes)
        })?;
        self.progress.tally.articles += changes.articles;
        self.progress.tally.corrections += changes.corrections;
        self.listener.notify_failures(arrivals.failures);
        Ok(())
    }

    /// Hands the listener the alerts that it has not had. One after which it stops does not count as told.
    fn tell_alerts(&mut self) -> Result<(), StoreError> {
        let store = self.context.store;
        let mut last_told = None;
        for (number, alert) in store.unprinted(MessageKind::Alert)? {
            self.listener.notify(Notice::Alert(alert));
            if self.listener.has_stopped() {
                break;
            }
            self.progress.tally.alerts += 1;
            last_told = Some(number);
        }
        if let Some(number) = last_told {
            store.set_printed(MessageKind::Alert, number)?;
        }
        Ok(())
    }
}
