//! A WARC that answers like the sites it was taken from.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use tempfile::TempPath;
use url::Url;
use webmine_core::{Fetch, FetchError, Page, Request, Response, Sessions, without_tracking};
use xxhash_rust::xxh3::xxh3_64;

use crate::warc::{Record, Records};
use crate::{Cause, DEFAULT_MAX_BYTES, Error, Place, Reader};

const MAX_REDIRECTS: usize = 10;

/// A WARC as a [`Fetch`]. It follows the recorded redirects, and what was not recorded is status 404.
///
/// Opening reads the file once, and keeps only each address's place. Of several records for an address,
/// the first success counts. Addresses that differ only in tracking parameters are one.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    /// An unpacked copy of a file that was compressed as a whole, and so cannot be entered midway.
    copy: Option<TempPath>,
    /// By the [`key`] of their address.
    answers: HashMap<u64, Stored>,
    /// The first recorded address with a `sid` or the like, by the key that it has without.
    with_session: HashMap<u64, Url>,
    first: Option<Url>,
    damage: Vec<Error>,
    /// Where the last record starts, and whether damage follows that place.
    last_offset: u64,
    ends_whole: bool,
    max_bytes: usize,
}

#[derive(Debug)]
pub(crate) enum Stored {
    /// At this offset.
    Record(u64),
    Redirect(Box<Url>),
    Status(u16),
}

impl Archive {
    /// Opens a `.warc` or `.warc.gz` file.
    ///
    /// # Errors
    /// If the file cannot be read. A record that cannot is only listed as [`damage`](Self::damage).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut archive = Self {
            path: path.as_ref().into(),
            copy: None,
            answers: HashMap::default(),
            with_session: HashMap::default(),
            first: None,
            damage: Vec::new(),
            last_offset: 0,
            ends_whole: true,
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

    /// Every HTML page, in the order recorded.
    pub fn pages(&self) -> impl Iterator<Item = Result<Page, Error>> + Send + use<> {
        Reader::default().max_bytes(self.max_bytes).pages([&self.path])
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
        let ends_whole = Cell::new(true);
        let mut note = |record: &Record| {
            seekable &= self.note(record);
            ends_whole.set(true);
            false
        };
        while let Some(result) = records.next(&mut note) {
            ends_whole.set(false);
            damage.extend(result.err());
        }
        self.ends_whole = ends_whole.get();
        if self.copy.is_none() {
            self.damage = damage;
        }
        Ok(seekable)
    }

    fn note(&mut self, record: &Record) -> bool {
        let Some(offset) = record.offset else { return false };
        self.last_offset = offset;
        let Ok(url) = Url::parse(&record.target) else { return true };
        let target = record.header.get("location").and_then(|location| url.join(location).ok());
        let answer = match (record.status, target) {
            (200..300, _) => Stored::Record(offset),
            (300..400, Some(target)) => Stored::Redirect(target.into()),
            (status, _) => Stored::Status(status),
        };
        if self.first.is_none() && record.may_be_page() {
            self.first = Some(url.clone());
        }
        let sessionless = key(&without_tracking(&url));
        if sessionless != key(&url) {
            self.with_session.entry(sessionless).or_insert_with(|| url.clone());
        }
        self.insert(&url, answer);
        true
    }

    pub(crate) fn insert(&mut self, url: &Url, stored: Stored) {
        if !self.has_page(url) {
            self.answers.insert(key(url), stored);
        }
    }

    #[cfg(feature = "http")]
    pub(crate) fn remove(&mut self, url: &Url) {
        self.answers.remove(&key(url));
    }

    pub(crate) fn has_page(&self, url: &Url) -> bool {
        matches!(self.answers.get(&key(url)), Some(Stored::Record(_)))
    }

    /// Where to cut a file that does not end in a whole record. The damage may lie in the last bytes of one
    /// that reads well, so that one goes too.
    #[cfg(feature = "http")]
    pub(crate) fn last_offset(&self) -> u64 {
        self.last_offset
    }

    #[cfg(feature = "http")]
    pub(crate) fn ends_whole(&self) -> bool {
        self.ends_whole
    }

    /// What was recorded for an address, after its redirects; `None` if nothing was.
    pub(crate) fn replay(&self, url: &Url) -> Option<Result<Response, FetchError>> {
        let mut url = url;
        for _ in 0..=MAX_REDIRECTS {
            match self.answers.get(&key(url))? {
                Stored::Record(offset) => return Some(self.read(*offset).map_err(FetchError::from)),
                Stored::Redirect(target) => url = target,
                Stored::Status(status) => return Some(Err(FetchError::Status(*status))),
            }
        }
        Some(Err(FetchError::Failed(format!("more than {MAX_REDIRECTS} redirects"))))
    }

    fn unpack(&mut self) -> io::Result<()> {
        let mut copy = tempfile::NamedTempFile::new()?;
        let mut packed = crate::Reader::default()
            .open(&self.path)
            .map_err(io::Error::other)?
            .content
            .unpacked()
            .map_err(io::Error::other)?;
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
        if let Some(answer) = self.replay(&request.url) {
            return answer;
        }
        // Whoever recorded the site may have had another session, or none.
        let sessionless = without_tracking(&request.url);
        let recorded = self.with_session.get(&key(&sessionless)).unwrap_or(&sessionless);
        self.replay(recorded).unwrap_or(Err(FetchError::Status(404)))
    }
}

fn key(url: &Url) -> u64 {
    xxh3_64(Sessions::default().without_tracking(url)[..url::Position::AfterQuery].as_bytes())
}
