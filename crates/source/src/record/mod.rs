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
        Ok(Self { live, folder, saved: Mutex::new(Saved { journal, index }), replayed: AtomicUsize::new(0) })
    }

    /// How many requests were answered from the file.
    pub fn replayed(&self) -> usize {
        self.replayed.load(Ordering::Relaxed)
    }

    fn save(&self, asked: &Url, answer: &Result<Response, FetchError>) -> Result<(), Error> {
        // The file comes first: a page that the journal has is never fetched again.
        if let (Some(folder), Ok(Response { page, .. })) = (&self.folder, answer)
            && page.is_html()
        {
            let url = page.url.as_ref().unwrap_or(asked);
            let Saved { index, .. } = &*lock(&self.saved);
            if !index.has_page(url) {
                files::write(folder, url, &page.bytes)
                    .map_err(|cause| Place::input(folder.display()).error(cause))?;
            }
        }
        let Saved { journal, index } = &mut *lock(&self.saved);
        journal.append(asked, answer, index)
    }
}

impl Fetch for Recorder<'_> {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        if request.body.is_some() {
            return self.live.fetch(request);
        }
        let asked = without_credentials(&request.url);
        if let Some(answer) = lock(&self.saved).index.replay(&asked) {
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
