//! When a host may be asked, and whether a request is retried.

use std::thread;
use std::time::{Duration, Instant};

use webmine_core::{FetchError, Request, Time, Zone};

use super::Settings;
use super::wire::{Failure, Reply};

/// A `Retry-After` beyond this is taken as this.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
/// Enough doublings to reach any longest wait, and too few to overflow.
const MAX_DOUBLINGS: u32 = 16;

/// When a host may be asked again.
#[derive(Default)]
pub(super) struct Turn {
    last_request: Option<Instant>,
    /// The end of a back-off or a `Retry-After`.
    paused_until: Option<Instant>,
}

impl Turn {
    /// Sleeps until `delay` after the last request, and until any pause is over. It fails rather than wait out a
    /// pause of more than `max_wait`.
    pub fn wait(&self, delay: Duration, max_wait: Duration) -> Result<(), FetchError> {
        let pause_left =
            self.paused_until.map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()));
        if pause_left > max_wait {
            let seconds = pause_left.as_secs();
            return Err(FetchError::Postponed(format!("the server asked for {seconds} s more of rest")));
        }
        let delay_left =
            self.last_request.map_or(Duration::ZERO, |last| delay.saturating_sub(last.elapsed()));
        let pause = pause_left.max(delay_left);
        if !pause.is_zero() {
            tracing::trace!(?pause, "waiting for the host's turn");
            thread::sleep(pause);
        }
        Ok(())
    }

    pub fn note_request(&mut self) {
        self.last_request = Some(Instant::now());
    }

    pub fn pause_for(&mut self, pause: Duration) {
        self.paused_until = Instant::now().checked_add(pause);
    }
}

/// What follows an attempt.
pub(super) struct NextStep {
    pub should_retry: bool,
    /// How long the host is left alone, whether or not this request is retried.
    pub pause: Duration,
}

impl NextStep {
    /// The step after an attempt that followed this many `retries`.
    pub fn after(
        request: &Request,
        outcome: &Result<Reply, Failure>,
        retries: u32,
        settings: &Settings,
    ) -> Self {
        // A POST is retried only where the server says that it did nothing.
        let is_get = request.body.is_none();
        let (is_transient, asked_pause) = match outcome {
            Ok(reply) if matches!(reply.status, 429 | 503) => (true, retry_after(reply)),
            Ok(reply) => (is_get && FetchError::Status(reply.status).is_transient(), None),
            Err(failure) => (is_get && failure.is_broken, None),
        };
        let should_retry = is_transient
            && retries < settings.retries
            && asked_pause.is_none_or(|pause| pause <= settings.max_wait);
        let pause = match asked_pause {
            Some(pause) => pause,
            None if should_retry => {
                settings.backoff.saturating_mul(1 << retries.min(MAX_DOUBLINGS)).min(settings.max_wait)
            }
            None => Duration::ZERO,
        };
        Self { should_retry, pause }
    }
}

/// `Retry-After` is a number of seconds or a date.
fn retry_after(reply: &Reply) -> Option<Duration> {
    let value = reply.header("retry-after")?;
    let seconds = match value.trim().parse::<i64>() {
        Ok(seconds) => seconds,
        Err(_) => Time::parse(&value, Zone::UTC).ok()?.timestamp() - Time::now().timestamp(),
    };
    Some(Duration::from_secs(seconds.try_into().unwrap_or(0)).min(MAX_RETRY_AFTER))
}
