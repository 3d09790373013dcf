//! A saved site, whichever way it was saved.

use std::path::Path;

use url::Url;
use webmine_core::{Fetch, FetchError, Page, Request, Response};

use crate::format::Format;
use crate::{Archive, Cause, Error, Mirror, Place};

/// A [`Mirror`] folder or a WARC of one site, as a [`Fetch`].
#[derive(Debug)]
pub struct SavedSite {
    store: Store,
    home: Url,
    name: String,
}

#[derive(Debug)]
enum Store {
    Mirror(Mirror),
    Archive(Archive),
}

impl SavedSite {
    /// Opens a folder, or a `.warc` or `.warc.gz` file. `max_bytes` is the limit on one page.
    ///
    /// # Errors
    /// If the path is neither, cannot be read or holds no page.
    pub fn open(path: impl AsRef<Path>, max_bytes: usize) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse = |why: &str| Place::input(path.display()).error(Cause::Malformed(why.into()));
        // `.` and `..` are known by the name of the folder that they stand for.
        let named =
            if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
        let name = named.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        if !path.is_file() {
            let mirror = Mirror::open(path)?.max_bytes(max_bytes);
            let home = mirror.find_home().ok_or_else(|| refuse("holds no web page"))?;
            return Ok(Self { store: Store::Mirror(mirror), home, name });
        }
        if Format::of_name(&name) != Format::Warc {
            return Err(refuse("a site is a folder, a WARC or a URL, not one page"));
        }
        let archive = Archive::open(path)?.max_bytes(max_bytes);
        let home = archive.home().ok_or_else(|| refuse("holds no web page"))?.clone();
        Ok(Self { store: Store::Archive(archive), home, name: crate::format::stem(path) })
    }

    /// The folder's name, or the WARC's without its extensions.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The address of the home page.
    pub fn home(&self) -> &Url {
        &self.home
    }

    /// The records of a WARC that could not be read.
    pub fn damage(&self) -> &[Error] {
        match &self.store {
            Store::Mirror(_) => &[],
            Store::Archive(archive) => archive.damage(),
        }
    }

    /// Every page, each with its address. The [`damage`](Self::damage) is among the errors.
    pub fn pages(&self) -> Box<dyn Iterator<Item = Result<Page, Error>> + Send + '_> {
        match &self.store {
            Store::Mirror(mirror) => Box::new(mirror.pages()),
            Store::Archive(archive) => Box::new(archive.pages()),
        }
    }
}

impl Fetch for SavedSite {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        match &self.store {
            Store::Mirror(mirror) => mirror.fetch(request),
            Store::Archive(archive) => archive.fetch(request),
        }
    }
}
