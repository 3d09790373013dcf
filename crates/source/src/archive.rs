//! A WARC that answers like the sites it was taken from.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use tempfile::TempPath;
use url::Url;
use webmine_core::{Fetch, FetchError, Request, Response};

use crate::warc::{Record, Records};
use crate::{Cause, DEFAULT_MAX_BYTES, Error, Place};

const MAX_REDIRECTS: usize = 10;

/// A WARC as a [`Fetch`]. It follows the recorded redirects, and what was not recorded is status 404.
///
/// Opening reads the file once, and keeps only each address's place. Of several records for an address,
/// the first success counts.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    /// An unpacked copy of a file that was compressed as a whole, and so cannot be entered midway.
    copy: Option<TempPath>,
    answers: HashMap<Url, Answer>,
    first: Option<Url>,
    damage: Vec<Error>,
    max_bytes: usize,
}

#[derive(Debug)]
enum Answer {
    Record(u64),
    Redirect(Url),
    Status(u16),
}

impl Archive {
    /// Opens a `.warc` or `.warc.gz` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut archive = Self {
            path: path.as_ref().into(),
            copy: None,
            answers: HashMap::default(),
            first: None,
            damage: Vec::new(),
            max_bytes: DEFAULT_MAX_BYTES,
        };
        if !archive.index()? {
            archive.unpack().map_err(|error| Place::input(archive.path.display()).error(error))?;
            archive.index()?;
        }
        Ok(archive)
    }

    /// Sets the limit on one body, counted after decompression.
    #[must_use]
    pub fn max_bytes(mut self, limit: usize) -> Self {
        self.max_bytes = limit;
        self
    }

    /// The address of the first HTML page, which is where a crawl usually started.
    pub fn home(&self) -> Option<&Url> {
        self.first.as_ref()
    }

    /// The records that could not be read.
    pub fn damage(&self) -> &[Error] {
        &self.damage
    }

    fn records(&self, offset: u64) -> Result<Records, Error> {
        Records::open(self.copy.as_deref().unwrap_or(&self.path), offset, self.max_bytes)
    }

    /// Notes where each address is, and says whether all have an offset.
    fn index(&mut self) -> Result<bool, Error> {
        let mut records = self.records(0)?;
        let mut seekable = true;
        let mut damage = Vec::new();
        let mut note = |record: &Record| {
            seekable &= self.note(record);
            false
        };
        while let Some(result) = records.next(&mut note) {
            damage.extend(result.err());
        }
        if self.copy.is_none() {
            self.damage = damage;
        }
        Ok(seekable)
    }

    fn note(&mut self, record: &Record) -> bool {
        let Some(offset) = record.offset else { return false };
        let Ok(url) = Url::parse(&record.target) else { return true };
        let target = record.header.get("location").and_then(|location| url.join(location).ok());
        let answer = match (record.status, target) {
            (200..300, _) => Answer::Record(offset),
            (300..400, Some(target)) => Answer::Redirect(target),
            (status, _) => Answer::Status(status),
        };
        if self.first.is_none() && record.may_be_page() {
            self.first = Some(url.clone());
        }
        if !matches!(self.answers.get(&url), Some(Answer::Record(_))) {
            self.answers.insert(url, answer);
        }
        true
    }

    fn unpack(&mut self) -> io::Result<()> {
        let mut copy = tempfile::NamedTempFile::new()?;
        let mut packed = flate2::read::MultiGzDecoder::new(std::fs::File::open(&self.path)?);
        match io::copy(&mut packed, &mut copy) {
            // A cut is already listed as damage.
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            _ => self.copy = Some(copy.into_temp_path()),
        }
        self.answers.clear();
        Ok(())
    }

    fn read(&self, offset: u64) -> Result<Response, Cause> {
        let record = self.records(offset).and_then(|mut records| records.next(|_| true).transpose());
        let record = record.map_err(|error| error.cause)?.ok_or(Cause::Cut)?;
        record.into_page(self.max_bytes).map(Response::new).map_err(|error| error.cause)
    }
}

impl Fetch for Archive {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        if request.body.is_some() {
            return Err(FetchError::Status(405));
        }
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            url.set_fragment(None);
            match self.answers.get(&url).ok_or(FetchError::Status(404))? {
                Answer::Record(offset) => return Ok(self.read(*offset)?),
                Answer::Redirect(target) => url = target.clone(),
                Answer::Status(status) => return Err(FetchError::Status(*status)),
            }
        }
        Err(FetchError::Failed(format!("more than {MAX_REDIRECTS} redirects")))
    }
}
