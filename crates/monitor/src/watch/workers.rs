//! The threads that wait on the network. Each serves one host or one receiver, and sends back what it gets.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use webmine_core::{Fetch, FetchError, Url};
use webmine_rss::{Aggregator, Completion, Skim, State};

use super::channel::Refusal;
use super::outbox::Attempt;
use crate::store::{QueuedPage, StoreError};

/// How many hosts are asked at once.
const MAX_HOSTS: usize = 64;
/// Answers that come this close together are stored together.
const BATCH_WINDOW: Duration = Duration::from_millis(500);
/// After this long on its pages a host's thread ends, so that its feeds can have their turn.
const TIME_SLICE: Duration = Duration::from_secs(10);
/// After this many requests in a row that get no answer, a host is left alone for the rest of the poll.
const MAX_UNANSWERED: usize = 3;

/// What one thread has to itself.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Lane {
    Host(String),
    Receiver(String),
}

/// A feed that is requested, as opposed to a saved one.
pub(super) struct LiveFeed {
    pub url: Url,
    /// It is in the user's own list, so it may be a list itself.
    pub may_be_list: bool,
}

/// What a thread got.
pub(super) enum Answer {
    Feed { feed: LiveFeed, state: State, skim: Result<Skim, webmine_rss::Error> },
    Page { page: Box<QueuedPage>, completion: Completion },
    Unreachable { host: String },
    Sent { attempt: Attempt, outcome: Result<(), Refusal> },
}

enum Signal {
    Answer(Box<Answer>),
    Done(Lane, Result<(), Box<dyn Any + Send>>),
}

/// A thread's way to send back its answers.
struct Replies(Sender<Signal>);

impl Replies {
    /// Returns `false` once nobody listens.
    fn send(&self, answer: Answer) -> bool {
        self.0.send(Signal::Answer(Box::new(answer))).is_ok()
    }
}

pub(super) struct Workers {
    fetch: Arc<dyn Fetch>,
    aggregator: Arc<Aggregator>,
    busy: HashSet<Lane>,
    sender: Sender<Signal>,
    receiver: Receiver<Signal>,
}

impl Workers {
    pub fn new(fetch: Arc<dyn Fetch>, aggregator: Arc<Aggregator>) -> Self {
        let (sender, receiver) = channel();
        Self { fetch, aggregator, busy: HashSet::default(), sender, receiver }
    }

    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    pub fn is_sending_to(&self, receiver: &str) -> bool {
        self.busy.contains(&Lane::Receiver(receiver.into()))
    }

    /// Whether a thread may be started for this host.
    pub fn can_ask(&self, host: &str) -> bool {
        self.busy_hosts() < MAX_HOSTS && !self.busy.contains(&Lane::Host(host.into()))
    }

    pub fn busy_hosts(&self) -> usize {
        self.busy.iter().filter(|lane| matches!(lane, Lane::Host(_))).count()
    }

    pub fn read_feeds(&mut self, host: &str, feeds: Vec<(LiveFeed, State)>) -> Result<(), StoreError> {
        let (fetch, aggregator) = (self.fetch.clone(), self.aggregator.clone());
        self.start(Lane::Host(host.into()), move |replies| {
            for (feed, mut state) in feeds {
                let skim = aggregator.skim(&*fetch, &feed.url, &mut state);
                if !replies.send(Answer::Feed { feed, state, skim }) {
                    return;
                }
            }
        })
    }

    pub fn read_pages(&mut self, host: &str, pages: Vec<QueuedPage>) -> Result<(), StoreError> {
        let (fetch, aggregator) = (self.fetch.clone(), self.aggregator.clone());
        let host = host.to_owned();
        self.start(Lane::Host(host.clone()), move |replies| {
            let started = Instant::now();
            let mut unanswered = 0;
            for page in pages {
                let completion = aggregator.complete(&*fetch, &page.teaser);
                unanswered = if got_no_answer(&completion) { unanswered + 1 } else { 0 };
                if !replies.send(Answer::Page { page: Box::new(page), completion }) {
                    return;
                }
                if unanswered == MAX_UNANSWERED {
                    replies.send(Answer::Unreachable { host });
                    return;
                }
                if unanswered == 0 && started.elapsed() > TIME_SLICE {
                    return;
                }
            }
        })
    }

    pub fn send(&mut self, attempt: Attempt) -> Result<(), StoreError> {
        self.start(Lane::Receiver(attempt.destination.clone()), move |replies| {
            let outcome = attempt.channel.send(&attempt.messages);
            replies.send(Answer::Sent { attempt, outcome });
        })
    }

    fn start(&mut self, lane: Lane, work: impl FnOnce(&Replies) + Send + 'static) -> Result<(), StoreError> {
        let replies = Replies(self.sender.clone());
        self.busy.insert(lane.clone());
        std::thread::Builder::new().spawn(move || {
            let ended = catch_unwind(AssertUnwindSafe(|| work(&replies)));
            drop(replies.0.send(Signal::Done(lane, ended)));
        })?;
        Ok(())
    }

    /// Waits up to `timeout` for an answer or a thread's end, then a moment for the hosts that are still busy.
    /// A thread's panic goes on here.
    pub fn wait(&mut self, timeout: Duration) -> Vec<Answer> {
        let mut answers = Vec::new();
        let mut next = self.receiver.recv_timeout(timeout);
        let batch_end = Instant::now() + BATCH_WINDOW;
        while let Ok(signal) = next {
            let mut time_left = batch_end.saturating_duration_since(Instant::now());
            match signal {
                Signal::Answer(answer) => answers.push(*answer),
                Signal::Done(_, Err(panic)) => resume_unwind(panic),
                Signal::Done(lane, Ok(())) => {
                    self.busy.remove(&lane);
                    // Nothing more is to come, or a receiver is ready for its next message.
                    if self.busy_hosts() == 0 || matches!(lane, Lane::Receiver(_)) {
                        time_left = Duration::ZERO;
                    }
                }
            }
            next = self.receiver.recv_timeout(time_left);
        }
        answers
    }
}

fn got_no_answer(completion: &Completion) -> bool {
    let error = completion.failure.as_ref().map(|failure| &failure.error);
    matches!(error, Some(webmine_rss::Error::Fetch(FetchError::Failed(_) | FetchError::Postponed(_))))
}
