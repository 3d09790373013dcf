//! The main job: any inputs in; `articles.jsonl`, `topics.jsonl` and `report.html` out.

mod journal;
mod sites;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use webmine_core::Fetch;
use webmine_source::{Reader, Row, RowFormat, RowWriter, check_not_input, is_earlier_result, par_map};

use self::journal::Journal;
use self::sites::{Done, Sites, Slot, without};
use crate::draft::Draft;
use crate::intake::{Intake, Outcome};
use crate::repeats::Seen;
use crate::{Error, Filter, Pipeline, Record, Results, Summary};

const FILES: [&str; 5] = ["articles.jsonl", "topics.jsonl", "subjects.jsonl", "skipped.jsonl", "report.html"];

/// Reads pages, WARCs, rows, feeds and OPML on rayon's current pool, and writes the results to a folder.
///
/// Until it ends, the job keeps its work in a hidden file in that folder. After a kill or a full disk, the
/// same job on the same files goes on from there, and gives what an unbroken run gives. A pipeline with parts
/// that its configuration does not name starts afresh, since nothing tells that those are the same.
pub struct Job<'p> {
    pub(crate) intake: Intake<'p>,
    tables: Vec<RowFormat>,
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

/// How the results differ from the journal's records.
struct Revised {
    /// Positions among those records, ascending.
    dropped: Vec<usize>,
    added: Vec<Record>,
}

/// What the first half of a job keeps in memory.
#[derive(Default)]
struct Gathered {
    seen: Seen,
    records: Vec<Record>,
    skipped: Vec<Row>,
    summary: Summary,
    sites: Sites,
}

impl Gathered {
    fn add_step(&mut self, done: Done, tell: &mut impl FnMut(Progress<'_>)) {
        let (records, skipped) = (self.records.len(), self.skipped.len());
        for outcome in done.outcomes {
            self.add(outcome, tell);
        }
        let slot = if self.records.len() > records {
            Slot::Record(records)
        } else if self.skipped.len() > skipped {
            Slot::Skipped(skipped)
        } else {
            Slot::None
        };
        if let Some(page) = done.page {
            self.sites.add(page, slot);
        }
    }

    /// Moves the pages whose sites show them to be of another kind.
    fn revise(&mut self, intake: &Intake<'_>, tell: &mut impl FnMut(Progress<'_>)) -> Revised {
        let revision = take(&mut self.sites).revise(intake, &self.records);
        self.records = without(take(&mut self.records), &revision.indexes).collect();
        self.skipped = without(take(&mut self.skipped), &revision.found).collect();
        self.summary.skipped = self.skipped.len();
        let kept = self.records.len();
        for outcome in revision.outcomes {
            self.add(outcome, tell);
        }
        Revised { dropped: revision.indexes, added: self.records[kept..].to_vec() }
    }

    fn add(&mut self, outcome: Outcome, tell: &mut impl FnMut(Progress<'_>)) {
        match outcome {
            Outcome::Article(mut record) => {
                if self.seen.admit_record(&mut record) {
                    self.summary.long += usize::from(!Pipeline::reads_whole(&record.article));
                    // The journal has the fields, which nothing needs until the rows are written.
                    self.records.push(Record { fields: Row::default(), ..*record });
                }
            }
            Outcome::NotArticle(row) => {
                self.summary.skipped += 1;
                self.skipped.push(row);
            }
            Outcome::Filtered => self.summary.filtered += 1,
            Outcome::Undated => {
                self.summary.filtered += 1;
                self.summary.undated += 1;
            }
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
        Self { intake: Intake::new(pipeline), tables: Vec::new() }
    }

    /// Sets the reader, and with it the size limit, the layout of rows and who hears its notices.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { intake: Intake { reader, ..self.intake }, ..self }
    }

    /// Sets which articles are wanted.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { intake: Intake { filter, ..self.intake }, ..self }
    }

    /// Sets the client for inputs that are URLs and for the feeds in OPML.
    #[must_use]
    pub fn fetcher(self, fetch: Arc<dyn Fetch>) -> Self {
        Self { intake: Intake { fetch, ..self.intake }, ..self }
    }

    /// Requests the pages that saved feeds link to, as it does for live feeds.
    #[must_use]
    pub fn fetch_saved(self, fetch_saved: bool) -> Self {
        Self { intake: Intake { fetch_saved, ..self.intake }, ..self }
    }

    /// Finds each row's label, tone, keywords and summary anew. The row's own are kept as `own_label` and so on.
    #[must_use]
    pub fn recompute(self, recompute: bool) -> Self {
        Self { intake: Intake { recompute, ..self.intake }, ..self }
    }

    /// Also writes the articles in these formats, as `articles.csv` or `articles.xlsx`.
    #[must_use]
    pub fn tables(self, formats: impl IntoIterator<Item = RowFormat>) -> Self {
        Self {
            tables: formats.into_iter().filter(|&format| format != RowFormat::JsonLines).collect(),
            ..self
        }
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
        let (steps, work) = (self.intake.steps(names(inputs)), |(): &mut (), step| self.intake.work(step));
        par_map(steps, || (), work, |outcomes| outcomes.into_iter().try_for_each(&mut each))
    }

    /// Runs the job. The folder's files are replaced only when all the new ones are written whole.
    ///
    /// # Errors
    /// If the folder cannot be written or is in use, if an input would be replaced, if no record was read, or if
    /// earlier results would be replaced by no article.
    pub fn run(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<OsStr>>,
        folder: impl AsRef<Path>,
        mut tell: impl FnMut(Progress<'_>) + Send,
    ) -> Result<Summary, Error> {
        let (names, folder) = (names(inputs), folder.as_ref());
        self.check_outputs(&names, folder)?;
        let mut journal = Journal::open(folder, journal::fingerprint(&self.intake, &names))?;
        let mut gathered = Gathered::default();
        let done = journal.resume(|done| gathered.add_step(done, &mut tell))?;
        if done > 0 {
            tell(Progress::Resumed(done));
        }
        let steps = self.intake.steps(names).skip(done);
        let work = |(): &mut (), step| {
            let done = self.intake.work_outlined(step);
            (journal::frame(&done), done)
        };
        let keep = |(frame, done)| {
            journal.append(frame)?;
            gathered.add_step(done, &mut tell);
            tell(Progress::Record);
            Ok::<_, Error>(())
        };
        par_map(steps, || (), work, keep)?;
        let revised = gathered.revise(&self.intake, &mut tell);

        if gathered.records.len() + gathered.skipped.len() + gathered.summary.filtered == 0 {
            journal.remove()?;
            return Err(Error::NoRecords(folder.into()));
        }
        if gathered.records.is_empty()
            && folder.join(FILES[0]).metadata().is_ok_and(|earlier| earlier.len() > 0)
        {
            journal.remove()?;
            return Err(Error::NoArticles { folder: folder.into(), summary: gathered.summary });
        }
        let summary = self.write(gathered, &revised, &mut journal, folder)?;
        journal.remove()?;
        Ok(summary)
    }

    /// Refuses to replace an input. A folder among the inputs may hold earlier results, which are not read.
    fn check_outputs(&self, names: &[OsString], folder: &Path) -> Result<(), Error> {
        let (folders, files): (Vec<_>, Vec<_>) = names.iter().map(Path::new).partition(|name| name.is_dir());
        let is_in_an_input = |whole: std::path::PathBuf| {
            folders.iter().flat_map(|input| input.canonicalize()).any(|input| whole.starts_with(input))
        };
        let is_read = folder.canonicalize().is_ok_and(is_in_an_input);
        let tables = self.tables.iter().map(|format| format!("articles.{format}"));
        for path in FILES.map(String::from).into_iter().chain(tables).map(|name| folder.join(name)) {
            let in_folder = (is_read && !is_earlier_result(&path)).then_some(path.as_path());
            check_not_input(
                &path,
                files.iter().copied().chain(self.intake.pipeline.config().files()).chain(in_folder),
            )?;
        }
        Ok(())
    }

    fn write(
        &self,
        gathered: Gathered,
        revised: &Revised,
        journal: &mut Journal,
        folder: &Path,
    ) -> Result<Summary, Error> {
        let Gathered { records, skipped, summary, seen, .. } = gathered;
        drop(seen);
        let results = self.intake.pipeline.collate(records);
        let mut drafts = Vec::new();
        for &format in [RowFormat::JsonLines].iter().chain(&self.tables) {
            drafts.push(Draft::write(&folder.join(format!("articles.{format}")), |out| {
                write_rows(&results, revised, journal, RowWriter::new(out, format)?)
            })?);
        }
        drafts.push(Draft::write(&folder.join("skipped.jsonl"), |out| {
            skipped.iter().try_for_each(|row| row.write_to(out))
        })?);
        let (others, topics) = results.draft(self.intake.pipeline.config(), folder)?;
        drafts.into_iter().chain(others).try_for_each(Draft::commit)?;
        Ok(Summary { articles: results.articles().len(), stories: results.stories(), topics, ..summary })
    }
}

/// Writes each record that the journal holds, with its standing among the results.
fn write_rows(
    results: &Results,
    revised: &Revised,
    journal: &mut Journal,
    mut out: RowWriter<impl Write + Send>,
) -> io::Result<()> {
    let (mut seen, mut left) = (Seen::default(), results.articles().len());
    let records =
        journal.records()?.filter_map(|mut record| seen.admit_record(&mut record).then_some(record));
    let records = without(records, &revised.dropped).chain(revised.added.iter().cloned());
    let row = |(): &mut (), (record, position): (Record, _)| record.row(Some(results.standing(position)));
    par_map(
        records.zip(0..left),
        || (),
        row,
        |row| {
            left -= 1;
            out.write(&row)
        },
    )?;
    if left > 0 {
        return Err(io::Error::other("the job's progress file is damaged"));
    }
    out.finish().map(drop)
}

fn names(inputs: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    inputs.into_iter().map(|name| name.as_ref().to_owned()).collect()
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("filter", &self.intake.filter).finish_non_exhaustive()
    }
}
