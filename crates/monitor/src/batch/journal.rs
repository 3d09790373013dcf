//! The job's work so far, on disk. It keeps texts and finished rows out of memory, and lets a killed job go on.
//!
//! The file is a fingerprint of the job and then, for each step, a count and so many frames, each sealed and after its
//! length. An article has a frame to itself, so that it can be read back alone. It is no stored format: a
//! journal of another release, job or state of the inputs is started afresh.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use webmine_learn::file::{self, Format};
use webmine_source::Row;

use super::sites::{Done, Outlined};
use crate::intake::{Intake, Outcome};
use crate::{Error, Record};

const FRAME: Format = Format::new("step", 2);
/// The bytes of the fingerprint.
const HEADER: u64 = 8;
/// The bytes of a count or a length.
const NUMBER: u64 = 8;
const BUFFER_BYTES: usize = 1 << 18;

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
    /// The only frame of a step with no outcome, such as an empty feed.
    Nothing,
}

pub(super) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
    /// The length of the whole steps.
    end: u64,
}

/// Where the frame of one outcome lies.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    start: u64,
    bytes: usize,
}

/// One step's outcomes as they are kept.
pub(super) struct Encoded(Vec<Vec<u8>>);

/// A journal that is written to its end, for reading articles back on any thread.
pub(super) struct Articles<'j> {
    path: &'j Path,
    file: Mutex<&'j File>,
}

/// Stands for the job's settings and the size and time of every file that it reads. `None` if an input is
/// no file or folder, and so may not give the same twice, or if the pipeline has parts of the user's own.
pub(super) fn fingerprint(intake: &Intake<'_>, names: &[OsString]) -> Option<u64> {
    let config = intake.pipeline.is_from_config.then(|| intake.pipeline.config())?;
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), FRAME.seal(&[]), serde_json::to_vec(config).ok()?).hash(&mut hasher);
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

/// Encodes a step, which any thread may do before the step's turn.
pub(super) fn encode(done: &Done) -> Result<Encoded, file::Error> {
    let kept = done.outcomes.iter().map(|outcome| match outcome {
        Outcome::Article(record) => Kept::Article(Cow::Borrowed(record)),
        Outcome::NotArticle(row) => Kept::NotArticle(Cow::Borrowed(row)),
        Outcome::Filtered => Kept::Filtered,
        Outcome::Undated => Kept::Undated,
        Outcome::Failure(error) => Kept::Failure(error.to_string()),
    });
    let page = done.page.iter().map(|page| Kept::Outlined(Cow::Borrowed(page)));
    let nothing = done.outcomes.is_empty().then_some(Kept::Nothing);
    kept.chain(page).chain(nothing).map(|kept| FRAME.encode(&kept)).collect::<Result<_, _>>().map(Encoded)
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
        Ok(Self { path, file: BufWriter::with_capacity(BUFFER_BYTES, file), end: HEADER })
    }

    /// Hands over every whole step with the frames of its outcomes, and returns how many steps those are.
    pub fn resume(&mut self, mut take: impl FnMut(Done, Vec<Frame>)) -> Result<usize, Error> {
        self.file.seek(SeekFrom::Start(HEADER)).map_err(Error::file(&self.path))?;
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, self.file.get_ref());
        let mut steps = 0;
        while let Some(encoded) = read_step(&mut reader)
            && let Ok(done) = decode(&encoded)
        {
            take(done, encoded.frames(&mut self.end));
            steps += 1;
        }
        self.file.get_ref().set_len(self.end).map_err(Error::file(&self.path))?;
        self.file.seek(SeekFrom::Start(self.end)).map_err(Error::file(&self.path))?;
        Ok(steps)
    }

    /// Adds a step, and returns the frames of its outcomes.
    pub fn append(&mut self, step: Result<Encoded, file::Error>) -> Result<Vec<Frame>, Error> {
        let write = |step: Encoded| {
            self.file.write_all(&(step.0.len() as u64).to_le_bytes())?;
            for frame in &step.0 {
                self.file.write_all(&(frame.len() as u64).to_le_bytes())?;
                self.file.write_all(frame)?;
            }
            Ok(step.frames(&mut self.end))
        };
        step.map_err(io::Error::other).and_then(write).map_err(Error::file(&self.path))
    }

    /// Ends the writing.
    pub fn articles(&mut self) -> Result<Articles<'_>, Error> {
        self.file.flush().map_err(Error::file(&self.path))?;
        Ok(Articles { path: &self.path, file: Mutex::new(self.file.get_ref()) })
    }

    pub fn remove(self) -> Result<(), Error> {
        std::fs::remove_file(&self.path).map_err(Error::file(&self.path))
    }
}

impl Encoded {
    /// Where the frames lie if the step starts at `end`, which is moved past it.
    fn frames(&self, end: &mut u64) -> Vec<Frame> {
        *end += NUMBER;
        let mut frames = Vec::with_capacity(self.0.len());
        for frame in &self.0 {
            frames.push(Frame { start: *end + NUMBER, bytes: frame.len() });
            *end += NUMBER + frame.len() as u64;
        }
        frames
    }
}

impl Articles<'_> {
    /// The article in a frame.
    pub fn read(&self, frame: Frame) -> Result<Record, Error> {
        let read = || {
            let mut bytes = vec![0; frame.bytes];
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(frame.start))?;
            file.read_exact(&mut bytes)?;
            drop(file);
            match FRAME.decode(&bytes) {
                Ok(Kept::Article(record)) => Ok(record.into_owned()),
                _ => Err(io::Error::other("the job's progress file is damaged")),
            }
        };
        read().map_err(Error::file(self.path))
    }
}

/// The next step, unless the file ends before it does.
fn read_step(reader: &mut impl Read) -> Option<Encoded> {
    let mut frames = Vec::new();
    for _ in 0..read_number(reader)? {
        let (length, mut frame) = (read_number(reader)?, Vec::new());
        reader.take(length).read_to_end(&mut frame).ok().filter(|&read| read as u64 == length)?;
        frames.push(frame);
    }
    // A crash can leave zeros at the end of a file, and those are no step.
    (!frames.is_empty()).then_some(Encoded(frames))
}

fn read_number(reader: &mut impl Read) -> Option<u64> {
    let mut bytes = [0; NUMBER as usize];
    reader.read_exact(&mut bytes).ok()?;
    Some(u64::from_le_bytes(bytes))
}

fn decode(step: &Encoded) -> Result<Done, file::Error> {
    let mut done = Done { outcomes: Vec::new(), page: None };
    for frame in &step.0 {
        match FRAME.decode(frame)? {
            Kept::Article(record) => done.outcomes.push(Outcome::Article(Box::new(record.into_owned()))),
            Kept::NotArticle(row) => done.outcomes.push(Outcome::NotArticle(row.into_owned())),
            Kept::Filtered => done.outcomes.push(Outcome::Filtered),
            Kept::Undated => done.outcomes.push(Outcome::Undated),
            Kept::Failure(message) => done.outcomes.push(Outcome::Failure(Error::Earlier(message))),
            Kept::Outlined(page) => done.page = Some(page.into_owned()),
            Kept::Nothing => {}
        }
    }
    Ok(done)
}
