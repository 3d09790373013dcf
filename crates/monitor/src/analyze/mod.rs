//! The main job: any inputs in; `articles.jsonl`, `topics.jsonl` and `report.html` out.

mod inputs;
mod journal;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use webmine_core::Fetch;
use webmine_source::{Ids, Reader, Row, par_map};

pub use self::inputs::Outcome;
use self::inputs::Steps;
use self::journal::Journal;
use crate::results::Draft;
use crate::{Annotated, Error, Filter, Pipeline, Results};

const FILES: [&str; 4] = ["articles.jsonl", "topics.jsonl", "skipped.jsonl", "report.html"];

/// Reads pages, WARCs, rows, feeds and OPML on rayon's current pool, and writes the results to a folder.
///
/// Until it ends, the job keeps its work in a hidden file in that folder. After a kill or a full disk, the
/// same job on the same files goes on from there, and gives what an unbroken run gives.
pub struct Job<'p> {
    pipeline: &'p Pipeline,
    reader: Reader,
    filter: Filter,
    fetch: Option<Arc<dyn Fetch>>,
    fetch_saved: bool,
}

/// What a [`Job`] tells of its progress.
#[derive(Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// An interrupted job is taken up, with this many records done.
    Resumed(usize),
    /// One more record is done.
    Record,
    /// A record or an input could not be used, and the job goes on.
    Failure(&'a Error),
}

/// What a [`Job`] did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rows of `articles.jsonl`.
    pub articles: usize,
    /// Their reprint groups.
    pub stories: usize,
    /// The rows of `topics.jsonl`.
    pub topics: usize,
    /// The rows of `skipped.jsonl`: pages that are no article.
    pub skipped: usize,
    /// Records that the filter left out.
    pub filtered: usize,
    /// Records and inputs that failed.
    pub failures: usize,
}

impl<'p> Job<'p> {
    /// A job that reads files and makes no request.
    pub fn new(pipeline: &'p Pipeline) -> Self {
        Self {
            pipeline,
            reader: Reader::default(),
            filter: Filter::default(),
            fetch: None,
            fetch_saved: false,
        }
    }

    /// Sets the reader, and with it the size limit.
    #[must_use]
    pub fn reader(mut self, reader: Reader) -> Self {
        self.reader = reader;
        self
    }

    /// Sets which articles are wanted.
    #[must_use]
    pub fn filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }

    /// Sets the client for inputs that are URLs and for the feeds in OPML.
    #[must_use]
    pub fn fetcher(mut self, fetch: Arc<dyn Fetch>) -> Self {
        self.fetch = Some(fetch);
        self
    }

    /// Requests the pages that saved feeds link to, as it does for live feeds.
    #[must_use]
    pub fn fetch_saved(mut self, yes: bool) -> Self {
        self.fetch_saved = yes;
        self
    }

    /// The first half of the job, for a shard of a larger one: hands `each` what every record comes to, in
    /// input order, and writes nothing.
    pub fn annotate<E: Send>(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<OsStr>>,
        mut each: impl FnMut(Outcome) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let steps = Steps::new(self, names(inputs), None);
        par_map(
            steps,
            || (),
            |(), step| self.work(step),
            |outcomes| outcomes.into_iter().try_for_each(&mut each),
        )
    }

    /// Runs the job. The folder's files are replaced only when all the new ones are written whole.
    pub fn run(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<OsStr>>,
        folder: impl AsRef<Path>,
        mut tell: impl FnMut(Progress<'_>) + Send,
    ) -> Result<Summary, Error> {
        let (names, folder) = (names(inputs), folder.as_ref());
        let outputs = FILES.map(|name| folder.join(name).canonicalize().ok());
        if let Some(name) = names
            .iter()
            .find(|name| Path::new(name).canonicalize().is_ok_and(|path| outputs.contains(&Some(path))))
        {
            return Err(Error::Input(format!(
                "{}: is an input, and would be replaced: write to another folder",
                name.display()
            )));
        }
        let mut journal = Journal::open(folder, journal::fingerprint(self, &names))?;
        let (mut articles, mut ids, mut summary) = (Vec::new(), Ids::default(), Summary::default());
        let (mut titles, mut repeats) = (Ids::default(), Vec::new());
        let mut take = |outcome: Outcome, tell: &mut dyn FnMut(Progress<'_>)| match outcome {
            Outcome::Article(mut annotated, row) => {
                // Feeds overlap, and an article that two of them bring is no reprint of itself.
                let webmine_core::Article { id, url, title, .. } = &annotated.article;
                if url.as_ref() == Some(id) && row.json("feed").is_some() {
                    let key = format!("{id}\n{title}");
                    if titles.claim(key.clone()) != key {
                        repeats.push(articles.len() + repeats.len());
                        return;
                    }
                }
                annotated.article.id = ids.claim(annotated.article.id);
                articles.push(*annotated);
            }
            Outcome::NotArticle(_) => summary.skipped += 1,
            Outcome::Filtered => summary.filtered += 1,
            Outcome::Failure(error) => {
                summary.failures += 1;
                tell(Progress::Failure(&error));
            }
        };

        let done = journal.resume(|outcome| take(outcome, &mut tell))?;
        if done > 0 {
            tell(Progress::Resumed(done));
        }
        let work = |(): &mut (), step| {
            let mut outcomes = self.work(step);
            (journal::frame(&mut outcomes), outcomes)
        };
        let own_report = folder.join("report.html").canonicalize().ok();
        par_map(
            Steps::new(self, names, own_report).skip(done),
            || (),
            work,
            |(frame, outcomes)| {
                journal.append(frame)?;
                outcomes.into_iter().for_each(|outcome| take(outcome, &mut tell));
                tell(Progress::Record);
                Ok::<_, Error>(())
            },
        )?;

        if articles.len() + summary.skipped + summary.filtered == 0 {
            journal.remove()?;
            return Err(Error::Input(format!(
                "no record was read, so nothing is written to {}",
                folder.display()
            )));
        }
        let summary = self.write(articles, &repeats, summary, &mut journal, folder)?;
        journal.remove()?;
        Ok(summary)
    }

    fn write(
        &self,
        articles: Vec<Annotated>,
        repeats: &[usize],
        summary: Summary,
        journal: &mut Journal,
        folder: &Path,
    ) -> Result<Summary, Error> {
        let results = Results::new(articles);
        let mut skipped_rows = Vec::new();
        let rows = Draft::write(&folder.join("articles.jsonl"), |out| {
            let (mut articles, mut numbers) = (results.articles().iter().enumerate(), 0..);
            journal.rows(|json, is_article| {
                if !is_article {
                    return writeln!(skipped_rows, "{json}");
                }
                if numbers.next().is_some_and(|number| repeats.binary_search(&number).is_ok()) {
                    return Ok(());
                }
                let mut row = Row::parse(json)?;
                let (position, annotated) = articles.next().ok_or(std::io::ErrorKind::InvalidData)?;
                if row.id() != annotated.article.id {
                    row.set("id", &annotated.article.id);
                }
                results.standing(position).add_to(&mut row);
                row.write_to(out)
            })
        })?;
        let skipped = Draft::write(&folder.join("skipped.jsonl"), |out| out.write_all(&skipped_rows))?;
        let (others, topics) = results.draft(self.pipeline.config(), folder)?;
        [rows, skipped].into_iter().chain(others).try_for_each(Draft::commit)?;
        Ok(Summary { articles: results.articles().len(), stories: results.stories(), topics, ..summary })
    }
}

fn names(inputs: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    inputs.into_iter().map(|name| name.as_ref().to_owned()).collect()
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job")
            .field("reader", &self.reader)
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}
