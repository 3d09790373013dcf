//! Standard error: notes, the progress bar, and the count of what was passed over.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use webmine::source::{Notice, printable};

pub struct Messages {
    /// Drawn from the first record on, and only where it cannot mix with results.
    progress: Option<OnceLock<ProgressBar>>,
    counts: Mutex<BTreeMap<String, usize>>,
}

impl Messages {
    pub fn new() -> Self {
        Self { progress: std::io::stderr().is_terminal().then(OnceLock::new), counts: Mutex::default() }
    }

    pub fn note(&self, message: impl Display) {
        // Messages quote pages and file names. With standard error closed there is nobody to tell.
        let print = || drop(writeln!(std::io::stderr(), "webmine: {}", printable(&format!("{message:#}"))));
        match self.progress.as_ref().and_then(OnceLock::get) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn notice(&self, notice: Notice) {
        match notice {
            Notice::Omitted(omission) => self.count(omission, 1),
            other => self.note(other),
        }
    }

    /// Adds to a cause's count in the closing line.
    pub fn count(&self, cause: impl Display, count: usize) {
        if count > 0 {
            *self.counts().entry(cause.to_string()).or_default() += count;
        }
    }

    fn counts(&self) -> MutexGuard<'_, BTreeMap<String, usize>> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each cause with its count, if there are any. The counts start again.
    pub fn take_counts(&self) -> Option<String> {
        let counts = std::mem::take(&mut *self.counts());
        let parts: Vec<_> = counts.iter().map(|(cause, count)| format!("{cause}: {count}")).collect();
        (!parts.is_empty()).then(|| format!("passed over: {}", parts.join(", ")))
    }

    pub fn tick(&self) {
        if let Some(progress) = &self.progress {
            progress.get_or_init(spinner).inc(1);
        }
    }

    /// Clears the progress bar for good.
    pub fn end_progress(&self) {
        if let Some(progress) = &self.progress {
            let bar = progress.get_or_init(ProgressBar::hidden);
            bar.finish_and_clear();
            bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        }
    }
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} done in {elapsed} ({per_sec:0})");
    ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
