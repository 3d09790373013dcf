//! What a running watch tells its caller.

use std::ops::ControlFlow;

use super::alert::Alert;
use crate::Error;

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

/// The caller's callback, which is not called again once it has asked to stop.
pub(super) struct Listener<'w> {
    callback: &'w mut dyn FnMut(Notice) -> ControlFlow<()>,
    has_stopped: bool,
}

impl<'w> Listener<'w> {
    pub fn new(callback: &'w mut dyn FnMut(Notice) -> ControlFlow<()>) -> Self {
        Self { callback, has_stopped: false }
    }

    pub fn has_stopped(&self) -> bool {
        self.has_stopped
    }

    pub fn notify(&mut self, notice: Notice) {
        if !self.has_stopped {
            self.has_stopped = (self.callback)(notice).is_break();
        }
    }

    pub fn notify_failures(&mut self, failures: impl IntoIterator<Item = Error>) {
        for error in failures {
            self.notify(Notice::Failure(error));
        }
    }
}
