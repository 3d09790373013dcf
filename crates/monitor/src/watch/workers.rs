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
use super::outbox::Sending;
use crate::store::{Fault, QueuedPage};

/// Answers that come this close together are stored together.
const LINGER: Duration = Duration::from_millis(500);
/// After this long on its pages a host's thread ends, so that its feeds can have their turn.
const SLICE: Duration = Duration::from_secs(10);
/// After this many requests in a row that get no answer, a host is left alone for the rest of the poll.
const MAX_SILENCES: usize = 3;

/// What one thread has to itself.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Lane {
    Host(String),
    Receiver(String),
}

/// A live feed.
pub(super) struct Source {
    pub url: Url,
    /// It is in the user's own list, so it may be a list itself.
    pub may_list: bool,
}

/// What a thread got.
pub(super) enum Answer {
    Feed { source: Source, state: State, skim: Result<Skim, webmine_rss::Error> },
    Page { page: Box<QueuedPage>, completion: Completion },
    Silent { host: String },
    Sent { sending: Sending, outcome: Result<(), Refusal> },
}

enum Signal {
    Answer(Box<Answer>),
    Done(Lane, Result<(), Box<dyn Any + Send>>),
}

pub(super) struct Workers {
    fetch: Arc<dyn Fetch>,
    busy: HashSet<Lane>,
    sender: Sender<Signal>,
    receiver: Receiver<Signal>,
}

impl Workers {
    pub fn new(fetch: Arc<dyn Fetch>) -> Self {
        let (sender, receiver) = channel();
        Self { fetch, busy: HashSet::default(), sender, receiver }
    }

    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    pub fn is_busy(&self, lane: &Lane) -> bool {
        self.busy.contains(lane)
    }

    pub fn busy_hosts(&self) -> usize {
        self.busy.iter().filter(|lane| matches!(lane, Lane::Host(_))).count()
    }

    pub fn read_feeds(
        &mut self,
        host: &str,
        feeds: Vec<(Source, State)>,
        aggregator: Arc<Aggregator>,
    ) -> Result<(), Fault> {
        let fetch = self.fetch.clone();
        self.start(Lane::Host(host.into()), move |answer| {
            for (source, mut state) in feeds {
                let skim = aggregator.skim(&*fetch, &source.url, &mut state);
                answer(Answer::Feed { source, state, skim })?;
            }
            Some(())
        })
    }

    pub fn read_pages(
        &mut self,
        host: &str,
        pages: Vec<QueuedPage>,
        aggregator: Arc<Aggregator>,
    ) -> Result<(), Fault> {
        let (fetch, host) = (self.fetch.clone(), host.to_owned());
        self.start(Lane::Host(host.clone()), move |answer| {
            let (started, mut silences) = (Instant::now(), 0);
            for page in pages {
                let completion = aggregator.complete(&*fetch, &page.teaser);
                let error = completion.failure.as_ref().map(|failure| &failure.error);
                let is_silent = matches!(
                    error,
                    Some(webmine_rss::Error::Fetch(FetchError::Failed(_) | FetchError::Postponed(_)))
                );
                silences = if is_silent { silences + 1 } else { 0 };
                answer(Answer::Page { page: Box::new(page), completion })?;
                if silences == MAX_SILENCES {
                    return answer(Answer::Silent { host });
                } else if silences == 0 && started.elapsed() > SLICE {
                    break;
                }
            }
            Some(())
        })
    }

    pub fn send(&mut self, sending: Sending) -> Result<(), Fault> {
        self.start(Lane::Receiver(sending.destination.clone()), move |answer| {
            let outcome = sending.channel.send(&sending.messages);
            answer(Answer::Sent { sending, outcome })
        })
    }

    /// `work` is given a function that takes its answers, and gives `None` once nobody listens.
    fn start(
        &mut self,
        lane: Lane,
        work: impl FnOnce(&dyn Fn(Answer) -> Option<()>) -> Option<()> + Send + 'static,
    ) -> Result<(), Fault> {
        let sender = self.sender.clone();
        self.busy.insert(lane.clone());
        std::thread::Builder::new().spawn(move || {
            let answer = |answer| sender.send(Signal::Answer(Box::new(answer))).ok();
            let ended = catch_unwind(AssertUnwindSafe(|| _ = work(&answer)));
            drop(sender.send(Signal::Done(lane, ended)));
        })?;
        Ok(())
    }

    /// Waits up to `timeout` for an answer or a thread's end, then a moment for the hosts that are still busy.
    /// A thread's panic goes on here.
    pub fn wait(&mut self, timeout: Duration) -> Vec<Answer> {
        let (mut answers, mut first) = (Vec::new(), None);
        let mut next = self.receiver.recv_timeout(timeout).ok();
        while let Some(signal) = next {
            let mut linger = LINGER.checked_sub(first.get_or_insert_with(Instant::now).elapsed());
            match signal {
                Signal::Answer(answer) => answers.push(*answer),
                Signal::Done(_, Err(panic)) => resume_unwind(panic),
                Signal::Done(lane, Ok(())) => {
                    self.busy.remove(&lane);
                    linger.take_if(|_| self.busy_hosts() == 0 || matches!(lane, Lane::Receiver(_)));
                }
            }
            next = self.receiver.recv_timeout(linger.unwrap_or_default()).ok();
        }
        answers
    }
}
