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

use super::sites::{Done, Outlined};
use crate::intake::{Intake, Outcome};
use crate::{Error, Record};

const FRAME: Format = Format::new("step", 1);
const HEADER: u64 = 8;

/// An [`Outcome`] as it is kept.
#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly all are articles, and each lives for one step")]
enum Kept<'a> {
    Article(Cow<'a, Record>),
    NotArticle(Cow<'a, Row>),
    Filtered,
    Undated,
    Failure(String),
    Outlined(Cow<'a, Outlined>),
}

pub(super) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
}

/// Stands for the job's settings and the size and time of every file that it reads. `None` if an input is
/// no file or folder, and so may not give the same twice, or if the pipeline has parts of the user's own.
pub(super) fn fingerprint(intake: &Intake<'_>, names: &[OsString]) -> Option<u64> {
    let config = intake.pipeline.is_from_config.then(|| intake.pipeline.config())?;
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), serde_json::to_vec(config).ok()?).hash(&mut hasher);
    (&intake.reader, &intake.filter, intake.fetch_saved, intake.recompute).hash(&mut hasher);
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
pub(super) fn frame(done: &Done) -> Result<Vec<u8>, file::Error> {
    let kept = done.outcomes.iter().map(|outcome| match outcome {
        Outcome::Article(record) => Kept::Article(Cow::Borrowed(record)),
        Outcome::NotArticle(row) => Kept::NotArticle(Cow::Borrowed(row)),
        Outcome::Filtered => Kept::Filtered,
        Outcome::Undated => Kept::Undated,
        Outcome::Failure(error) => Kept::Failure(error.to_string()),
    });
    let page = done.page.iter().map(|page| Kept::Outlined(Cow::Borrowed(page)));
    FRAME.encode(&kept.chain(page).collect::<Vec<_>>())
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
    pub fn resume(&mut self, mut take: impl FnMut(Done)) -> Result<usize, Error> {
        let (mut steps, mut end) = (0, HEADER);
        for (step, bytes) in steps_in(&mut self.file).map_err(Error::file(&self.path))? {
            (steps, end) = (steps + 1, end + bytes);
            let mut done = Done { outcomes: Vec::new(), page: None };
            for kept in step {
                done.outcomes.push(match kept {
                    Kept::Outlined(page) => {
                        done.page = Some(page.into_owned());
                        continue;
                    }
                    Kept::Article(record) => Outcome::Article(Box::new(record.into_owned())),
                    Kept::NotArticle(row) => Outcome::NotArticle(row.into_owned()),
                    Kept::Filtered => Outcome::Filtered,
                    Kept::Undated => Outcome::Undated,
                    Kept::Failure(message) => Outcome::Failure(Error::Earlier(message)),
                });
            }
            take(done);
        }
        let cut = self.file.get_ref().set_len(end).and_then(|()| self.file.seek(SeekFrom::Start(end)));
        cut.map_err(Error::file(&self.path))?;
        Ok(steps)
    }

    pub fn append(&mut self, frame: Result<Vec<u8>, file::Error>) -> Result<(), Error> {
        let write = |frame: Vec<u8>| {
            self.file.write_all(&(frame.len() as u64).to_le_bytes())?;
            self.file.write_all(&frame)
        };
        frame.map_err(io::Error::other).and_then(write).map_err(Error::file(&self.path))
    }

    /// The articles, in the order that they were added.
    pub fn records(&mut self) -> io::Result<impl Iterator<Item = Record> + Send> {
        Ok(steps_in(&mut self.file)?.flat_map(|(step, _)| step).filter_map(|kept| match kept {
            Kept::Article(record) => Some(record.into_owned()),
            _ => None,
        }))
    }

    pub fn remove(self) -> Result<(), Error> {
        std::fs::remove_file(&self.path).map_err(Error::file(&self.path))
    }
}

/// Each step with its size in the file, up to the first that is cut or damaged.
fn steps_in(
    file: &mut BufWriter<File>,
) -> io::Result<impl Iterator<Item = (Vec<Kept<'static>>, u64)> + Send> {
    file.seek(SeekFrom::Start(HEADER))?;
    let mut reader = BufReader::with_capacity(1 << 18, file.get_ref());
    let (mut length, mut frame) = ([0; 8], Vec::new());
    Ok(std::iter::from_fn(move || {
        reader.read_exact(&mut length).ok()?;
        frame.clear();
        (&mut reader).take(u64::from_le_bytes(length)).read_to_end(&mut frame).ok()?;
        Some((FRAME.decode(&frame).ok()?, (length.len() + frame.len()) as u64))
    }))
}
