//! The main job: any inputs in; `articles.jsonl`, `topics.jsonl` and `report.html` out.

mod gathered;
mod journal;
mod sites;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::sync::Arc;

use webmine_core::{Article, Fetch};
use webmine_source::{Reader, Row, RowFormat, RowWriter, check_not_input, is_earlier_result, par_map};

use self::gathered::{Gathered, Stub, prepare};
use self::journal::{Articles, Journal};
use crate::collate::Standings;
use crate::draft::Draft;
use crate::intake::{Intake, Outcome};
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
        let dedup = &self.intake.pipeline.config().reprints;
        let done = journal.resume(|done, frames| {
            let prepared = prepare(&done.outcomes, dedup);
            gathered.add_step(done, prepared, frames, |error| tell(Progress::Failure(error)));
        })?;
        if done > 0 {
            tell(Progress::Resumed(done));
        }
        let steps = self.intake.steps(names).skip(done);
        let work = |(): &mut (), step| {
            let done = self.intake.work_outlined(step);
            (journal::encode(&done), prepare(&done.outcomes, dedup), done)
        };
        let keep = |(encoded, prepared, done)| {
            let frames = journal.append(encoded)?;
            gathered.add_step(done, prepared, frames, |error| tell(Progress::Failure(error)));
            tell(Progress::Record);
            Ok::<_, Error>(())
        };
        par_map(steps, || (), work, keep)?;
        gathered.revise(&self.intake, &journal.articles()?, |error| tell(Progress::Failure(error)))?;

        if gathered.stubs.len() + gathered.skipped.len() + gathered.summary.filtered == 0 {
            journal.remove()?;
            return Err(Error::NoRecords(folder.into()));
        }
        if gathered.stubs.is_empty()
            && folder.join(FILES[0]).metadata().is_ok_and(|earlier| earlier.len() > 0)
        {
            journal.remove()?;
            return Err(Error::NoArticles { folder: folder.into(), summary: gathered.summary });
        }
        let summary = self.write(gathered, &journal.articles()?, folder)?;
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
        mut gathered: Gathered,
        articles: &Articles<'_>,
        folder: &Path,
    ) -> Result<Summary, Error> {
        let config = self.intake.pipeline.config();
        let standings = gathered.collate(&config.reprints, articles)?;
        let Gathered { stubs, skipped, summary, .. } = gathered;
        let rows = Rows { stubs: &stubs, standings: &standings, articles };
        let mut drafts = Vec::new();
        for &format in &self.tables {
            drafts.push(rows.draft(folder, format, drop)?);
        }
        let mut records = Vec::with_capacity(stubs.len());
        drafts.push(rows.draft(folder, RowFormat::JsonLines, |record| records.push(record))?);
        drop(stubs);
        drafts.push(Draft::write(&folder.join("skipped.jsonl"), |out| {
            skipped.iter().try_for_each(|row| row.write_to(out))
        })?);
        let results = Results::with_standings(records, standings);
        let (others, topics) = results.draft(config, folder)?;
        drafts.into_iter().chain(others).try_for_each(Draft::commit)?;
        Ok(Summary { articles: results.articles().len(), stories: results.stories(), topics, ..summary })
    }
}

/// The rows of the results.
struct Rows<'a, 'j> {
    stubs: &'a [Stub],
    standings: &'a Standings,
    articles: &'a Articles<'j>,
}

impl Rows<'_, '_> {
    /// Writes the file of one format, and hands `keep` what statistics and the report need of each record.
    fn draft(
        &self,
        folder: &Path,
        format: RowFormat,
        mut keep: impl FnMut(Record) + Send,
    ) -> Result<Draft, Error> {
        let load = |(): &mut (), position: usize| {
            let record = self.stubs[position].load(self.articles).map_err(io::Error::other)?;
            let row = record.row(Some(self.standings.of(self.stubs, position)));
            let article = Article { text: String::new(), ..record.article };
            io::Result::Ok((row, Record { article, notes: record.notes, ..Record::default() }))
        };
        Draft::write(&folder.join(format!("articles.{format}")), |out| {
            let mut out = RowWriter::new(out, format)?;
            let write = |loaded: io::Result<(Row, Record)>| {
                let (row, record) = loaded?;
                keep(record);
                out.write(&row)
            };
            par_map(0..self.stubs.len(), || (), load, write)?;
            out.finish().map(drop)
        })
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
