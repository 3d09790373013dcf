//! The two files that let a harvest go on: its documents, and a log of its result pages.
//!
//! Both are JSON Lines that only grow. A kill can at worst cut the last line, which is then dropped.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use webmine_core::{Article, Request, Url, without_credentials};

use crate::Error;
use crate::form::URLENCODED;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// The first line, and the first that a later version adds to an earlier one's log.
    Harvest { version: u32, url: Url },
    /// A result page was read.
    Page(Listed),
    /// A link led to the document with another id.
    Same { link: String, document: String },
    /// The latest query starts again, as its pages were held in a session that is gone.
    Again {},
    /// The documents of the latest query were fetched.
    Done {},
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub query: String,
    pub results: Vec<Hit>,
    pub next: Option<Next>,
    /// The number of hits that the page states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub id: String,
    /// The link, where it differs from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<Url>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Next {
    url: Url,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    post: Option<String>,
}

impl Next {
    pub fn new(request: Request) -> Self {
        Self {
            url: without_credentials(&request.url),
            post: request.body.map(|body| String::from_utf8_lossy(&body.bytes).into()),
        }
    }

    pub fn request(&self) -> Request {
        match &self.post {
            Some(data) => Request::post(self.url.clone(), URLENCODED, data.clone()),
            None => Request::get(self.url.clone()),
        }
    }
}

pub(crate) struct Lines {
    path: PathBuf,
    file: File,
}

impl Lines {
    fn open(path: &Path) -> Result<Self, Error> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        Ok(Self { path: path.into(), file: file.map_err(Error::file(path))? })
    }

    fn refuse(&self, cause: impl ToString) -> Error {
        Error::Resume { path: self.path.clone(), cause: cause.to_string() }
    }

    /// Hands over each whole line, and drops a cut one. `cut_first` says whether a lone one may be dropped.
    fn read<T: DeserializeOwned>(
        &self,
        cut_first: bool,
        mut each: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut reader, mut line, mut end) = (BufReader::new(&self.file), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line).map_err(Error::file(&self.path))? == 0 {
                break;
            }
            if !line.ends_with(b"\n") && (number > 1 || cut_first) {
                // A handle that only appends may not truncate on every system.
                let cut = OpenOptions::new().write(true).open(&self.path).and_then(|file| file.set_len(end));
                return cut.map_err(Error::file(&self.path));
            }
            let json = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line).trim_ascii();
            if !json.is_empty() {
                each(
                    serde_json::from_slice(json)
                        .map_err(|_| self.refuse(format_args!("line {number} is not a harvest's")))?,
                )?;
            }
            end += line.len() as u64;
        }
        Ok(())
    }

    pub fn append(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let line = serde_json::to_string(value).map_err(std::io::Error::other);
        line.and_then(|line| self.file.write_all((line + "\n").as_bytes())).map_err(Error::file(&self.path))
    }
}

pub(crate) struct Progress {
    pub documents: Lines,
    pub log: Lines,
}

impl Progress {
    /// Opens or starts the files of the harvest of `url`. Hands over the kept documents and returns the log.
    pub fn open(path: &Path, url: &Url, mut kept: impl FnMut(Article)) -> Result<(Self, Vec<Entry>), Error> {
        let mut log_path = path.as_os_str().to_owned();
        log_path.push(".progress");
        let (log_path, url) = (PathBuf::from(log_path), without_credentials(url));
        if path.metadata().is_ok_and(|facts| !facts.is_file()) {
            return Err(Error::Resume { path: path.into(), cause: "is not a regular file".into() });
        }
        let is_used = |path: &Path| path.metadata().is_ok_and(|facts| facts.len() > 0);
        if is_used(path) && !is_used(&log_path) {
            let cause = format!("is there already, with no {} to go on from", log_path.display());
            return Err(Error::Resume { path: path.into(), cause });
        }
        let (documents, mut log) = (Lines::open(path)?, Lines::open(&log_path)?);
        log.file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => log.refuse("another harvest is using it"),
            TryLockError::Error(cause) => Error::File { path: log_path, cause },
        })?;

        let mut entries = Vec::new();
        log.read(false, |entry| {
            match &entry {
                Entry::Harvest { version, .. } if *version > VERSION => {
                    return Err(
                        log.refuse(format_args!("has version {version}; this release reads {VERSION}"))
                    );
                }
                Entry::Harvest { url: theirs, .. } if *theirs != url => {
                    return Err(log.refuse(format_args!("belongs to the harvest of {theirs}")));
                }
                _ => entries.push(entry),
            }
            Ok(())
        })?;
        if !entries.iter().any(|entry| matches!(entry, Entry::Harvest { version: VERSION, .. })) {
            log.append(&Entry::Harvest { version: VERSION, url })?;
        }
        documents.read(true, |article| {
            kept(article);
            Ok(())
        })?;
        Ok((Self { documents, log }, entries))
    }
}
