//! A WARC that only grows, and that a kill at any moment leaves fit to go on with.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use url::Url;
use webmine_core::{FetchError, Redirect, Response};

use crate::archive::Stored;
use crate::warc::write::{Answer, Encoder};
use crate::{Archive, Cause, Error, Place};

/// The `warcinfo` field that names the crawl's home page.
const CRAWL_OF: &str = "description: a webmine crawl of ";
/// Enough of a file's start to hold its `warcinfo` record.
const INFO_BYTES: u64 = 16 << 10;
/// The status of a redirect that the source does not describe.
const FOUND: u16 = 302;

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    len: u64,
    home: Url,
    encoder: Encoder,
    buffer: Vec<u8>,
}

impl Journal {
    /// Opens or makes the file, drops a record that was cut short, and indexes the rest.
    pub fn open(path: &Path, home: &Url) -> Result<(Self, Archive), Error> {
        let place = Place::input(path.display());
        let gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let mut file = claim(path, home, gzip).map_err(|cause| place.error(cause))?;
        let mut index = Archive::open(path)?;
        let is_whole = index.ends_whole()
            && (gzip || ends_in_blank_line(&mut file).map_err(|error| place.error(error))?);
        if !is_whole {
            file.set_len(index.last_offset()).map_err(|error| place.error(error))?;
            index = Archive::open(path)?;
        }
        let len = file.seek(SeekFrom::End(0)).map_err(|error| place.error(error))?;
        let encoder = Encoder::new(gzip);
        Ok((Self { path: path.into(), file, len, home: home.clone(), encoder, buffer: Vec::new() }, index))
    }

    /// Stores an answer that will not change, with one write, and adds it to the index.
    pub fn append(
        &mut self,
        asked: &Url,
        answer: &Result<Response, FetchError>,
        index: &mut Archive,
    ) -> Result<(), Error> {
        self.buffer.clear();
        let encoded = match answer {
            Ok(response) => self.encode(asked, response, index),
            // A file starts with its home page, so a mistyped address leaves none behind.
            Err(error @ FetchError::Status(status)) if error.is_missing() && self.len > 0 => {
                let answer = Answer { url: asked, status: *status, headers: &[], body: None };
                let encoded = self.encoder.response(&answer, &mut self.buffer);
                encoded.map(|()| vec![(asked.clone(), Stored::Status(*status))])
            }
            Err(_) => return Ok(()),
        };
        match encoded.and_then(|stored| self.file.write_all(&self.buffer).map(|()| stored)) {
            Ok(stored) => {
                self.len += self.buffer.len() as u64;
                for (url, stored) in stored {
                    index.insert(&url, stored);
                }
                Ok(())
            }
            Err(error) => {
                // If this fails too, the next run drops the cut record.
                let _ = self.file.set_len(self.len).and_then(|()| self.file.seek(SeekFrom::End(0)));
                Err(Place::input(self.path.display()).error(error))
            }
        }
    }

    /// The size of the file.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Drops the records from this place on. The caller takes them out of the index.
    pub fn truncate(&mut self, len: u64) -> Result<(), Error> {
        let place = Place::input(self.path.display());
        self.file.set_len(len).map_err(|error| place.error(error))?;
        self.len = self.file.seek(SeekFrom::End(0)).map_err(|error| place.error(error))?;
        Ok(())
    }

    /// Puts the records of a response and its redirects into the buffer, and says what each address has.
    fn encode(
        &mut self,
        asked: &Url,
        response: &Response,
        index: &Archive,
    ) -> io::Result<Vec<(Url, Stored)>> {
        if self.len == 0 {
            let software = concat!("webmine/", env!("CARGO_PKG_VERSION"));
            let fields = format!(
                "software: {software}\r\nformat: WARC File Format 1.1\r\n{CRAWL_OF}{}\r\n",
                self.home
            );
            self.encoder.info(&fields, &mut self.buffer)?;
        }
        let url = response.page.url.as_ref().unwrap_or(asked);
        let mut redirects = response.redirects.clone();
        if redirects.is_empty() && url != asked {
            redirects.push(Redirect { url: asked.clone(), status: FOUND });
        }
        let mut stored = Vec::new();
        let targets = redirects.iter().skip(1).map(|redirect| &redirect.url).chain([url]);
        for (redirect, target) in redirects.iter().zip(targets) {
            // A page that forwards by its markup has status 200, which here would make it an empty page.
            let status = if (300..400).contains(&redirect.status) { redirect.status } else { FOUND };
            let headers = [("location".into(), target.to_string())];
            let answer = Answer { url: &redirect.url, status, headers: &headers, body: None };
            self.encoder.response(&answer, &mut self.buffer)?;
            stored.push((redirect.url.clone(), Stored::Redirect(target.clone().into())));
        }
        if !index.has_page(url) {
            let typed: Vec<_> =
                response.page.content_type.iter().map(|kind| ("content-type".into(), kind.clone())).collect();
            let headers = if response.headers.is_empty() { &typed } else { &response.headers };
            stored.push((url.clone(), Stored::Record(self.len + self.buffer.len() as u64)));
            let answer = Answer { url, status: 200, headers, body: Some(&response.page.bytes) };
            self.encoder.response(&answer, &mut self.buffer)?;
        }
        Ok(stored)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.len == 0 {
            // An empty file that stays does no harm.
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// Opens and locks a file that is new, empty or the record of this crawl.
fn claim(path: &Path, home: &Url, gzip: bool) -> Result<File, Cause> {
    let refuse = |why: String| Err(Cause::Malformed(why));
    if path.metadata().is_ok_and(|facts| !facts.is_file()) {
        return refuse("is not a regular file".into());
    }
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    let Some(file) = open_as_only_writer(path, options)? else {
        return refuse("another crawl is using it".into());
    };
    let mut head = Vec::new();
    let reader: Box<dyn Read> = if gzip { Box::new(GzDecoder::new(&file)) } else { Box::new(&file) };
    // What cannot be unpacked names no crawl, and is refused below.
    let _ = reader.take(INFO_BYTES).read_to_end(&mut head);
    match String::from_utf8_lossy(&head).lines().find_map(|line| line.strip_prefix(CRAWL_OF)) {
        Some(theirs) if theirs == home.as_str() => Ok(file),
        Some(theirs) => refuse(format!("belongs to the crawl of {theirs}")),
        None if file.metadata()?.len() == 0 => Ok(file),
        None => refuse("is there already, and is not a crawl to go on with".into()),
    }
}

/// Opens a file that others may still read, or gives `None` if it has a writer.
#[cfg(not(windows))]
fn open_as_only_writer(path: &Path, options: OpenOptions) -> io::Result<Option<File>> {
    use std::fs::TryLockError;

    let file = options.open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// A lock here would keep readers out too, our own index among them.
#[cfg(windows)]
fn open_as_only_writer(path: &Path, mut options: OpenOptions) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Ok(file) => Ok(Some(file)),
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        Err(error) => Err(error),
    }
}

fn ends_in_blank_line(file: &mut File) -> io::Result<bool> {
    const END: &[u8] = b"\r\n\r\n";
    let mut last = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(END.len() as u64)))?;
    file.read_to_end(&mut last)?;
    Ok(last == END)
}
