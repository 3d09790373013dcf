//! The job's work so far, on disk. It keeps finished rows out of memory, and lets a killed job go on.
//!
//! The file is a fingerprint of the job, then one sealed frame for each step. It is no stored format: a
//! journal of another release, job or state of the inputs is started afresh.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use webmine_learn::file::{self, Format};
use webmine_source::Row;

use super::{Job, Outcome};
use crate::{Annotated, Error};

const FRAME: Format = Format::new("step", 1);
const HEADER: u64 = 8;

/// An [`Outcome`] as it is kept.
#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly all are articles, and each lives for one step")]
enum Kept<'a> {
    /// The text is only in the row.
    Article(Cow<'a, Annotated>, &'a str),
    NotArticle(&'a str),
    Filtered,
    Failure(String),
}

pub(super) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
}

/// Stands for the job's settings and the size and time of every file that it reads. `None` if an input is
/// no file or folder, and so may not give the same twice.
pub(super) fn fingerprint(job: &Job<'_>, names: &[OsString]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let config = job.pipeline.config();
    (env!("CARGO_PKG_VERSION"), format!("{job:?}{config:?}"), job.fetch_saved).hash(&mut hasher);
    for root in names.iter().map(Path::new).chain(config.files()) {
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(visible)
        {
            let entry = entry.ok()?;
            if !entry.file_type().is_dir() {
                let facts = entry.metadata().ok().filter(|facts| facts.is_file())?;
                (entry.path(), facts.len(), facts.modified().ok()?).hash(&mut hasher);
            }
        }
    }
    Some(hasher.finish())
}

/// One step's outcomes as they are kept.
pub(super) fn frame(outcomes: &mut [Outcome]) -> Result<Vec<u8>, file::Error> {
    fn swap_texts(outcomes: &mut [Outcome], texts: &mut [String]) {
        for (outcome, text) in outcomes.iter_mut().zip(texts) {
            if let Outcome::Article(annotated, _) = outcome {
                std::mem::swap(&mut annotated.article.text, text);
            }
        }
    }
    let mut texts = vec![String::new(); outcomes.len()];
    swap_texts(outcomes, &mut texts);
    let kept = outcomes.iter().map(|outcome| match outcome {
        Outcome::Article(annotated, row) => Kept::Article(Cow::Borrowed(annotated), row.as_str()),
        Outcome::NotArticle(row) => Kept::NotArticle(row.as_str()),
        Outcome::Filtered => Kept::Filtered,
        Outcome::Failure(error) => Kept::Failure(error.to_string()),
    });
    let frame = FRAME.encode(&kept.collect::<Vec<_>>());
    swap_texts(outcomes, &mut texts);
    frame
}

impl Journal {
    /// Locks the folder's journal, and empties it unless it is this job's.
    pub fn open(folder: &Path, fingerprint: Option<u64>) -> Result<Self, Error> {
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let path = folder.join(".webmine-progress");
        let mut file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(Error::file(&path))?;
        Error::lock(&file, folder)?;
        let mut start = || {
            file::remove_drafts(folder)?;
            let mut found = [0; HEADER as usize];
            if file.read_exact(&mut found).is_err() || fingerprint != Some(u64::from_le_bytes(found)) {
                file.set_len(0)?;
                file.rewind()?;
                file.write_all(&fingerprint.unwrap_or_default().to_le_bytes())?;
            }
            Ok(())
        };
        start().map_err(Error::file(&path))?;
        Ok(Self { path, file: BufWriter::with_capacity(1 << 18, file) })
    }

    /// Hands over the outcomes of every whole step, and returns how many steps those are.
    pub fn resume(&mut self, mut take: impl FnMut(Outcome)) -> Result<usize, Error> {
        let mut steps = 0;
        let read = self.read(|kept| {
            steps += 1;
            for kept in kept {
                take(match kept {
                    Kept::Article(annotated, json) => {
                        let (mut annotated, row) = (Box::new(annotated.into_owned()), Row::parse(json)?);
                        annotated.article.text = row.undated_article().text;
                        Outcome::Article(annotated, row)
                    }
                    Kept::NotArticle(json) => Outcome::NotArticle(Row::parse(json)?),
                    Kept::Filtered => Outcome::Filtered,
                    Kept::Failure(message) => Outcome::Failure(Error::Input(message)),
                });
            }
            Ok(())
        });
        let cut = |end| self.file.get_ref().set_len(end).and_then(|()| self.file.seek(SeekFrom::Start(end)));
        read.and_then(cut).map_err(Error::file(&self.path))?;
        Ok(steps)
    }

    pub fn append(&mut self, frame: Result<Vec<u8>, file::Error>) -> Result<(), Error> {
        let write = |frame: Vec<u8>| {
            self.file.write_all(&(frame.len() as u64).to_le_bytes())?;
            self.file.write_all(&frame)
        };
        frame.map_err(io::Error::other).and_then(write).map_err(Error::file(&self.path))
    }

    /// Hands over each row's JSON, and whether it is an article's.
    pub fn rows(&mut self, mut each: impl FnMut(&str, bool) -> io::Result<()>) -> io::Result<()> {
        let end = self.read(|kept| {
            kept.iter().try_for_each(|kept| match kept {
                Kept::Article(_, json) => each(json, true),
                Kept::NotArticle(json) => each(json, false),
                Kept::Filtered | Kept::Failure(_) => Ok(()),
            })
        })?;
        match self.file.get_ref().metadata()?.len() == end {
            true => Ok(()),
            false => Err(io::Error::other(format!("{} is damaged", self.path.display()))),
        }
    }

    /// Reads up to the first frame that is cut or damaged, and returns its offset.
    fn read(&mut self, mut each: impl FnMut(Vec<Kept<'_>>) -> io::Result<()>) -> io::Result<u64> {
        let mut end = self.file.seek(SeekFrom::Start(HEADER))?;
        let mut reader = BufReader::with_capacity(1 << 18, self.file.get_ref());
        let (mut length, mut frame) = ([0; 8], Vec::new());
        while reader.read_exact(&mut length).is_ok() {
            frame.clear();
            (&mut reader).take(u64::from_le_bytes(length)).read_to_end(&mut frame)?;
            let Ok(kept) = FRAME.decode(&frame) else { break };
            each(kept)?;
            end += (length.len() + frame.len()) as u64;
        }
        Ok(end)
    }

    pub fn remove(self) -> Result<(), Error> {
        std::fs::remove_file(&self.path).map_err(Error::file(&self.path))
    }
}
