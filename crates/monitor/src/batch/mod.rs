//! The main job: any inputs in; `articles.jsonl`, `topics.jsonl` and `report.html` out.

mod journal;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use webmine_core::Fetch;
use webmine_source::{Reader, Row, par_map};

use self::journal::Journal;
use crate::draft::Draft;
use crate::intake::{Intake, Outcome};
use crate::repeats::Seen;
use crate::{Error, Filter, Pipeline, Record};

const FILES: [&str; 5] = ["articles.jsonl", "topics.jsonl", "subjects.jsonl", "skipped.jsonl", "report.html"];

/// Reads pages, WARCs, rows, feeds and OPML on rayon's current pool, and writes the results to a folder.
///
/// Until it ends, the job keeps its work in a hidden file in that folder. After a kill or a full disk, the
/// same job on the same files goes on from there, and gives what an unbroken run gives. A pipeline with parts
/// that its configuration does not name starts afresh, since nothing tells that those are the same.
pub struct Job<'p> {
    pub(crate) intake: Intake<'p>,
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

/// What the first half of a job keeps in memory.
#[derive(Default)]
struct Gathered {
    seen: Seen,
    records: Vec<Record>,
    skipped: Vec<Row>,
    summary: Summary,
}

impl Gathered {
    fn add(&mut self, outcome: Outcome, tell: &mut impl FnMut(Progress<'_>)) {
        match outcome {
            Outcome::Article(mut record) => {
                if self.seen.admit_record(&mut record) {
                    // The journal has the fields, which nothing needs until the rows are written.
                    self.records.push(Record { fields: Row::default(), ..*record });
                }
            }
            Outcome::NotArticle(row) => self.skipped.push(row),
            Outcome::Filtered => self.summary.filtered += 1,
            Outcome::Failure(error) => {
                self.summary.failures += 1;
                tell(Progress::Failure(&error));
            }
        }
    }
}

impl<'p> Job<'p> {
    /// A job that reads files and makes no request.
    pub fn new(pipeline: &'p Pipeline) -> Self {
        Self { intake: Intake::new(pipeline) }
    }

    /// Sets the reader, and with it the size limit.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { intake: Intake { reader, ..self.intake } }
    }

    /// Sets which articles are wanted.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { intake: Intake { filter, ..self.intake } }
    }

    /// Sets the client for inputs that are URLs and for the feeds in OPML.
    #[must_use]
    pub fn fetcher(self, fetch: Arc<dyn Fetch>) -> Self {
        Self { intake: Intake { fetch, ..self.intake } }
    }

    /// Requests the pages that saved feeds link to, as it does for live feeds.
    #[must_use]
    pub fn fetch_saved(self, fetch_saved: bool) -> Self {
        Self { intake: Intake { fetch_saved, ..self.intake } }
    }

    /// The first half of the job, for a shard of a larger one: hands `each` what every record comes to, in
    /// input order, and writes nothing.
    ///
    /// # Errors
    /// The first that `each` returns.
    pub fn annotate<E: Send>(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<OsStr>>,
        mut each: impl FnMut(Outcome) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (steps, work) =
            (self.intake.steps(names(inputs), None), |(): &mut (), step| self.intake.work(step));
        par_map(steps, || (), work, |outcomes| outcomes.into_iter().try_for_each(&mut each))
    }

    /// Runs the job. The folder's files are replaced only when all the new ones are written whole.
    ///
    /// # Errors
    /// If the folder cannot be written or is in use, if an input would be replaced, or if no record was read.
    pub fn run(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<OsStr>>,
        folder: impl AsRef<Path>,
        mut tell: impl FnMut(Progress<'_>) + Send,
    ) -> Result<Summary, Error> {
        let (names, folder) = (names(inputs), folder.as_ref());
        let outputs = FILES.map(|name| folder.join(name).canonicalize().ok());
        let is_output =
            |name: &&OsString| Path::new(name).canonicalize().is_ok_and(|path| outputs.contains(&Some(path)));
        if let Some(name) = names.iter().find(is_output) {
            return Err(Error::WouldReplace(name.into()));
        }
        let mut journal = Journal::open(folder, journal::fingerprint(&self.intake, &names))?;
        let mut gathered = Gathered::default();
        let done = journal.resume(|outcome| gathered.add(outcome, &mut tell))?;
        if done > 0 {
            tell(Progress::Resumed(done));
        }
        let steps = self.intake.steps(names, folder.join("report.html").canonicalize().ok()).skip(done);
        let work = |(): &mut (), step| {
            let outcomes = self.intake.work(step);
            (journal::frame(&outcomes), outcomes)
        };
        let keep = |(frame, outcomes): (_, Vec<Outcome>)| {
            journal.append(frame)?;
            for outcome in outcomes {
                gathered.add(outcome, &mut tell);
            }
            tell(Progress::Record);
            Ok::<_, Error>(())
        };
        par_map(steps, || (), work, keep)?;

        if gathered.records.len() + gathered.skipped.len() + gathered.summary.filtered == 0 {
            journal.remove()?;
            return Err(Error::NoRecords(folder.into()));
        }
        let summary = self.write(gathered, &mut journal, folder)?;
        journal.remove()?;
        Ok(summary)
    }

    fn write(&self, gathered: Gathered, journal: &mut Journal, folder: &Path) -> Result<Summary, Error> {
        let Gathered { records, skipped, summary, seen } = gathered;
        drop(seen);
        let results = self.intake.pipeline.collate(records);
        let rows = Draft::write(&folder.join("articles.jsonl"), |out| {
            let mut seen = Seen::default();
            let records =
                journal.records()?.filter_map(|mut record| seen.admit_record(&mut record).then_some(record));
            let mut written = 0;
            let row =
                |(): &mut (), (record, position): (Record, _)| record.row(Some(results.standing(position)));
            par_map(
                records.zip(0..results.articles().len()),
                || (),
                row,
                |row| {
                    written += 1;
                    row.write_to(out)
                },
            )?;
            if written < results.articles().len() {
                return Err(std::io::Error::other("the job's progress file is damaged"));
            }
            Ok(())
        })?;
        let skipped_rows = Draft::write(&folder.join("skipped.jsonl"), |out| {
            skipped.iter().try_for_each(|row| writeln!(out, "{row}"))
        })?;
        let (others, topics) = results.draft(self.intake.pipeline.config(), folder)?;
        [rows, skipped_rows].into_iter().chain(others).try_for_each(Draft::commit)?;
        let (articles, stories) = (results.articles().len(), results.stories());
        Ok(Summary { articles, stories, topics, skipped: skipped.len(), ..summary })
    }
}

fn names(inputs: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    inputs.into_iter().map(|name| name.as_ref().to_owned()).collect()
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("filter", &self.intake.filter).finish_non_exhaustive()
    }
}
