//! What every command shares: threads, reading, messages, progress and the exit status.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use webmine::core::{Article, Zone};
use webmine::monitor::{Config, Pipeline};
use webmine::source::{DEFAULT_MAX_BYTES, Ids, Layout, Reader, Row};

use crate::layout::LayoutOptions;
use crate::messages::Messages;
use crate::output::{Output, PipeClosed, Printing};

/// How the closing line counts the articles that are over [`Pipeline::MAX_TEXT_BYTES`].
pub const LONG_ARTICLES: &str = "the rest of articles over 1 MiB (kept, but not analysed)";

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
    #[command(flatten)]
    layout: LayoutOptions,
}

/// An error in how the command was called, which exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

pub struct Shell {
    options: Options,
    failed: AtomicBool,
    pub messages: Arc<Messages>,
    /// That of the configuration, once one is loaded.
    layout: OnceLock<Layout>,
}

/// What [`Shell::collection`] gives, each list in the order of the input.
pub struct Collection<T> {
    pub rows: Vec<Row>,
    /// The id and the time of each row's article.
    pub heads: Vec<Article>,
    pub read: Vec<T>,
}

impl Shell {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            failed: AtomicBool::new(false),
            messages: Arc::new(Messages::new()),
            layout: OnceLock::new(),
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
        let layout =
            self.layout.get().cloned().unwrap_or_else(|| self.options.layout.over(Layout::default()));
        let messages = self.messages.clone();
        Reader::default()
            .max_bytes(self.options.max_bytes)
            .layout(layout)
            .on_notice(move |notice| messages.notice(notice))
    }

    /// The configuration in a file or the default one, with the options of every command overriding its own keys.
    pub fn config(&self, path: Option<&Path>) -> Result<Config, Usage> {
        let mut config = match path {
            Some(path) => Config::load(path).map_err(|error| Usage(error.to_string()))?,
            None => Config::default(),
        };
        config.timezone = self.zone().or(config.timezone);
        config.rows = self.layout.get_or_init(|| self.options.layout.over(config.rows)).clone();
        Ok(config)
    }

    /// Prints a message on standard error.
    pub fn note(&self, message: impl Display) {
        self.messages.note(message);
    }

    /// Names a bad record. The run goes on, and ends with status 1.
    pub fn fail(&self, error: impl Display) {
        self.failed.store(true, Ordering::Relaxed);
        self.note(error);
    }

    /// [Names](Self::fail) each of them.
    pub fn fail_all(&self, errors: impl IntoIterator<Item = impl Display>) {
        for error in errors {
            self.fail(error);
        }
    }

    /// The value, or `None` once its error is [named](Self::fail).
    pub fn ok<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    /// Counts one record on the progress bar.
    pub fn tick(&self) {
        self.messages.tick();
    }

    /// Standard output. If that is the terminal, the results are the progress, and the bar goes.
    pub fn output(&self) -> Output {
        if std::io::stdout().is_terminal() {
            self.messages.end_progress();
        }
        Output::stdout()
    }

    /// Where the options say that rows go.
    pub fn output_to(&self, printing: Printing) -> anyhow::Result<Output> {
        if !printing.is_to_file() && std::io::stdout().is_terminal() {
            self.messages.end_progress();
        }
        Output::open(printing)
    }

    /// Streams ROWS through `add` on all threads and prints them in order. The article has no time, so a bad
    /// date fails no row.
    pub fn annotate(
        &self,
        rows: &OsStr,
        printing: Printing,
        add: impl Fn(&Article, &mut Row) + Sync,
    ) -> anyhow::Result<()> {
        let mut out = self.output_to(printing)?;
        let work = |row: Result<Row, _>| {
            row.map(|mut row| {
                let article = row.undated_article();
                self.messages.count(LONG_ARTICLES, usize::from(!Pipeline::reads_whole(&article)));
                add(&article, &mut row);
                row
            })
        };
        self.process(self.reader().rows(rows)?.of_articles(), work, |row| out.row(&row))?;
        out.finish()
    }

    /// All rows, with an id for each that no other has. Only the rows keep the texts: `read` takes what the command
    /// needs of each, on any thread. A row with an unreadable date is named, and its article is undated.
    pub fn collection<T: Send>(
        &self,
        rows: &OsStr,
        zone: Option<Zone>,
        read: impl Fn(Article, &Row) -> T + Sync,
    ) -> anyhow::Result<Collection<T>> {
        let mut all = Collection { rows: Vec::new(), heads: Vec::new(), read: Vec::new() };
        let mut ids = Ids::default();
        let work = |row: Result<Row, _>| {
            row.map(|row| {
                let (article, fault) = match row.article(zone) {
                    Ok(article) => (article, Ok(())),
                    Err(error) => (row.undated_article(), Err(error)),
                };
                let published = fault.map(|()| article.published);
                (read(article, &row), published, row)
            })
        };
        self.process(self.reader().rows(rows)?.of_articles(), work, |(read, published, mut row)| {
            let id = ids.claim(row.id().into_owned());
            if row.id() != id {
                row.set("id", &id);
            }
            all.heads.push(Article { published: self.ok(published).flatten(), ..Article::new(id, "") });
            all.rows.push(row);
            all.read.push(read);
            Ok(())
        })?;
        Ok(all)
    }

    /// Names the error that ended the command, if any, and gives the exit status.
    pub fn finish(self, result: anyhow::Result<()>) -> ExitCode {
        self.messages.end_progress();
        if let Some(counts) = self.messages.take_counts() {
            self.note(counts);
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

/// Whether a path that may name other things too is that of a configuration.
pub fn is_config(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
