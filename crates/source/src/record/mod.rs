//! Saving what is fetched, and answering from what was saved.

mod files;
mod journal;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use url::Url;
use webmine_core::{Fetch, FetchError, Request, Response, without_credentials};

use self::journal::Journal;
use crate::mirror::JOURNAL;
use crate::parallel::lock;
use crate::{Archive, Error, Place};

/// A [`Fetch`] that saves what another one brings, and never asks it twice for the same address.
///
/// A crawl that is run again through it is answered from the file as far as the last one got, and so goes on
/// where that stopped, even after a kill. Pages, redirects and missing pages are saved; other failures are
/// not, so they are tried again. A POST passes through.
///
/// ```no_run
/// use webmine_core::{Fetch, Url};
///
/// let (client, home) = (webmine_source::http::Client::default(), Url::parse("https://port.example/")?);
/// let recorder = webmine_source::Recorder::open("port.warc.gz", &home, &client)?;
/// recorder.get(&home)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder<'f> {
    live: &'f dyn Fetch,
    /// Where pages are kept as files too.
    folder: Option<PathBuf>,
    saved: Mutex<Saved>,
    replayed: AtomicUsize,
}

struct Saved {
    journal: Journal,
    index: Archive,
    /// The last answer, if it added a page.
    last_page: Option<LastPage>,
}

struct LastPage {
    url: Url,
    /// Where its answer starts in the journal.
    start: u64,
    file: Option<PathBuf>,
}

impl std::fmt::Debug for Recorder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl<'f> Recorder<'f> {
    /// Starts or goes on with the record of the crawl from `home`. A path that ends in `.warc` or `.warc.gz`
    /// is a WARC. Any other is a folder, which gets a file for each page and a hidden WARC to go on from.
    ///
    /// # Errors
    /// If the path cannot be written, another run is using it, or it holds anything but such a record. It is
    /// then left as it is.
    pub fn open(path: impl AsRef<Path>, home: &Url, live: &'f dyn Fetch) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.to_string_lossy().to_ascii_lowercase();
        let folder = (!name.ends_with(".warc") && !name.ends_with(".warc.gz")).then(|| path.to_owned());
        if let Some(folder) = &folder {
            files::prepare(folder).map_err(|cause| Place::input(folder.display()).error(cause))?;
        }
        let warc = folder.as_ref().map_or_else(|| path.to_owned(), |folder| folder.join(JOURNAL));
        let (journal, index) = Journal::open(&warc, &without_credentials(home))?;
        Ok(Self {
            live,
            folder,
            saved: Mutex::new(Saved { journal, index, last_page: None }),
            replayed: AtomicUsize::new(0),
        })
    }

    /// How many requests were answered from the file.
    pub fn replayed(&self) -> usize {
        self.replayed.load(Ordering::Relaxed)
    }

    /// Takes back the page that the last request added to the record, if it added one: call it when a redirect turns
    /// out to have left the crawl. A later run asks for that address again.
    ///
    /// # Errors
    /// If the record cannot be changed.
    pub fn discard_last_page(&self) -> Result<(), Error> {
        let saved = &mut *lock(&self.saved);
        let Some(LastPage { url, start, file }) = saved.last_page.take() else { return Ok(()) };
        saved.journal.truncate(start)?;
        saved.index.remove(&url);
        if let Some(file) = file {
            std::fs::remove_file(&file).map_err(|cause| Place::input(file.display()).error(cause))?;
        }
        Ok(())
    }

    fn save(&self, asked: &Url, answer: &Result<Response, FetchError>) -> Result<(), Error> {
        let Saved { journal, index, last_page } = &mut *lock(&self.saved);
        let mut added = None;
        if let Ok(Response { page, .. }) = answer
            && let url = page.url.as_ref().unwrap_or(asked)
            && !index.has_page(url)
        {
            let added = added.insert(LastPage { url: url.clone(), start: journal.len(), file: None });
            // The file comes first: a page that the journal has is never fetched again.
            if let Some(folder) = &self.folder
                && page.is_html()
            {
                let written = files::write(folder, url, &page.bytes);
                added.file = Some(written.map_err(|cause| Place::input(folder.display()).error(cause))?);
            }
        }
        *last_page = None;
        journal.append(asked, answer, index)?;
        *last_page = added;
        Ok(())
    }
}

impl Fetch for Recorder<'_> {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        if request.body.is_some() {
            return self.live.fetch(request);
        }
        let asked = without_credentials(&request.url);
        let replayed = {
            let mut saved = lock(&self.saved);
            saved.last_page = None;
            saved.index.replay(&asked)
        };
        if let Some(answer) = replayed {
            self.replayed.fetch_add(1, Ordering::Relaxed);
            return answer;
        }
        let answer = self.live.fetch(request);
        self.save(&asked, &answer)
            .map_err(|error| FetchError::Failed(format!("cannot be saved: {error}")))?;
        answer
    }

    fn allow(&self, named: &Url) {
        self.live.allow(named);
    }
}
