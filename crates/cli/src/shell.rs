//! What every command shares: threads, reading, messages, progress and the exit status.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use webmine::core::{Article, Zone};
use webmine::monitor::Config;
use webmine::source::{DEFAULT_MAX_BYTES, Ids, Reader, Row, par_map};

use crate::output::{Output, PipeClosed};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The zone of times that state none, such as +08:00 or Europe/London [default: +08:00 in Chinese
    /// documents, otherwise UTC]
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    timezone: Option<Zone>,
    /// Refuse a page, feed or row larger than this after decompression
    #[arg(long, global = true, value_name = "BYTES", default_value_t = DEFAULT_MAX_BYTES)]
    max_bytes: usize,
}

/// An error in how the command was called, which exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

pub struct Shell {
    options: Options,
    failed: AtomicBool,
    /// Drawn from the first record on, and only where it cannot mix with results.
    progress: Option<OnceLock<ProgressBar>>,
}

impl Shell {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            failed: AtomicBool::new(false),
            progress: std::io::stderr().is_terminal().then(OnceLock::new),
        }
    }

    /// Runs a command on a pool of `--threads` threads, this one among them.
    pub fn in_pool(&self, run: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
        let threads = self.options.threads.map_or(0, NonZeroUsize::get);
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        run()
    }

    /// `--timezone`.
    pub fn zone(&self) -> Option<Zone> {
        self.options.timezone
    }

    /// A reader of files and standard input.
    pub fn reader(&self) -> Reader {
        Reader::default().max_bytes(self.options.max_bytes)
    }

    /// The configuration in a file or the default one, with `--timezone` overriding its own.
    pub fn config(&self, path: Option<&Path>) -> Result<Config, Usage> {
        let mut config =
            path.map(Config::load).transpose().map_err(|error| Usage(error.to_string()))?.unwrap_or_default();
        config.timezone = self.zone().or(config.timezone);
        Ok(config)
    }

    /// Prints a message on standard error.
    pub fn note(&self, message: impl Display) {
        // Messages quote pages and file names, which must not be able to steer the terminal.
        let message = format!("{message:#}").replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        // With standard error closed there is nobody to tell.
        let print = || drop(writeln!(std::io::stderr(), "webmine: {message}"));
        match self.progress.as_ref().and_then(OnceLock::get) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Names a bad record. The run goes on, and ends with status 1.
    pub fn fail(&self, error: impl Display) {
        self.failed.store(true, Ordering::Relaxed);
        self.note(error);
    }

    /// The value, or `None` once its error is [named](Self::fail).
    pub fn ok<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    /// Counts one record on the progress bar.
    pub fn tick(&self) {
        if let Some(progress) = &self.progress {
            let style =
                || ProgressStyle::with_template("{spinner} {human_pos} done in {elapsed} ({per_sec:0})");
            let bar = || {
                ProgressBar::new_spinner()
                    .with_style(style().unwrap_or_else(|_| ProgressStyle::default_spinner()))
            };
            progress.get_or_init(bar).inc(1);
        }
    }

    /// Standard output. If that is the terminal, the results are the progress, and the bar goes.
    pub fn output(&self) -> Output {
        if let Some(progress) = self.progress.as_ref().filter(|_| std::io::stdout().is_terminal()) {
            let bar = progress.get_or_init(ProgressBar::hidden);
            bar.finish_and_clear();
            bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        }
        Output::new()
    }

    /// Streams ROWS through `add` on all threads and prints them in order. The article has no time, so a bad
    /// date fails no row.
    pub fn annotate(&self, rows: &OsStr, add: impl Fn(&Article, &mut Row) + Sync) -> anyhow::Result<()> {
        let mut out = self.output();
        let work = |(): &mut (), row: Result<Row, _>| {
            row.map(|mut row| {
                add(&row.undated_article(), &mut row);
                row
            })
        };
        par_map(
            self.reader().rows(rows)?.of_articles(),
            || (),
            work,
            |row| {
                self.tick();
                self.ok(row).map_or(Ok(()), |row| out.row(&row))
            },
        )?;
        out.finish()
    }

    /// All of ROWS, each with its article and an id of its own.
    /// A row whose date cannot be read is named, and kept undated.
    pub fn articles(&self, rows: &OsStr, zone: Option<Zone>) -> anyhow::Result<(Vec<Row>, Vec<Article>)> {
        let (mut all, mut ids) = ((Vec::new(), Vec::new()), Ids::default());
        let work = |(): &mut (), row: Result<Row, _>| row.map(|row| (row.article(zone), row));
        par_map(
            self.reader().rows(rows)?.of_articles(),
            || (),
            work,
            |read| {
                self.tick();
                if let Some((article, mut row)) = self.ok(read) {
                    let mut article: Article = self.ok(article).unwrap_or_else(|| row.undated_article());
                    article.id = ids.claim(article.id);
                    if row.id() != article.id {
                        row.set("id", &article.id);
                    }
                    all.1.push(article);
                    all.0.push(row);
                }
                anyhow::Ok(())
            },
        )?;
        Ok(all)
    }

    /// Names the error that ended the command, if any, and gives the exit status.
    pub fn finish(self, result: anyhow::Result<()>) -> ExitCode {
        if let Some(bar) = self.progress.as_ref().and_then(OnceLock::get) {
            bar.finish_and_clear();
        }
        match result {
            Err(error) if error.is::<Usage>() => {
                self.note(error);
                return ExitCode::from(2);
            }
            // Its message already ends with its source's.
            Err(error) if error.is::<webmine::monitor::Error>() => self.fail(error.to_string()),
            Err(error) if !error.is::<PipeClosed>() => self.fail(error),
            _ => {}
        }
        ExitCode::from(u8::from(self.failed.into_inner()))
    }
}
