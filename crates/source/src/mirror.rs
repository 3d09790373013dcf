//! A saved site that answers like the live one.

use std::cmp::Reverse;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;
use webmine_core::{Fetch, FetchError, Page, Request, Response, is_web};

use crate::folder::id_in_folder;
use crate::format::stem;
use crate::input::read_file;
use crate::notice::Listener;
use crate::warc::Records;
use crate::{Cause, DEFAULT_MAX_BYTES, Error, Place, Reader};

/// The host of a mirror whose folder is not named after one.
const PLACEHOLDER_HOST: &str = "mirror.invalid";
/// The WARC that a `Recorder` keeps in a folder.
pub(crate) const JOURNAL: &str = ".webmine.warc.gz";
/// What a crawler may have added to an address to make it a file's name.
const ENDINGS: [&str; 9] = [
    "",
    "/index.html",
    "/index.htm",
    "/index.shtml",
    "/default.htm",
    "/default.html",
    ".html",
    ".html.gz",
    "/index.html.gz",
];

/// A folder that holds a saved site, as a [`Fetch`]. It never reads outside the folder, nor a hidden file.
///
/// Its pages have addresses on the host that it was crawled from, or that the folder is named after, as
/// `wget` names them, or else on `mirror.invalid`.
/// A file has one address however it was asked for, and its id is as in
/// [`Pages`](crate::Pages). Other hosts and missing files are status 404.
#[derive(Debug, Clone)]
pub struct Mirror {
    root: PathBuf,
    base: Url,
    max_bytes: usize,
}

impl Mirror {
    /// Opens a folder.
    ///
    /// # Errors
    /// If the path does not exist, or is no folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let place = Place::input(folder.as_ref().display());
        let root = folder.as_ref().canonicalize().map_err(|error| place.error(error))?;
        if !root.is_dir() {
            return Err(place.error(Cause::Io(std::io::ErrorKind::NotADirectory.into())));
        }
        let base = crawled_from(&root).or_else(|| named_after(&root)).or_else(|| home_of(PLACEHOLDER_HOST));
        let base = base.expect("the placeholder is a host");
        Ok(Self { root, base, max_bytes: DEFAULT_MAX_BYTES })
    }

    /// Sets the limit on one file, counted after decompression.
    #[must_use]
    pub fn max_bytes(mut self, limit: usize) -> Self {
        self.max_bytes = limit;
        self
    }

    /// The address of the home page: the folder's `index.html` or the like. Where there is none, it is the
    /// topmost page, and of several the one so named or else the largest.
    pub fn home(&self) -> Url {
        self.find_home().unwrap_or_else(|| self.base.clone())
    }

    pub(crate) fn find_home(&self) -> Option<Url> {
        let path = self.find(&self.base).or_else(|| self.topmost_page())?;
        Some(self.url_of(&path))
    }

    fn topmost_page(&self) -> Option<PathBuf> {
        let pages = Reader::default().pages([&self.root]).deferred();
        pages.filter_map(|page| page.path().map(Path::to_owned)).min_by_key(|path| {
            let depth = path.components().count();
            let is_index = matches!(&*stem(path).to_lowercase(), "index" | "default" | "home");
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            (depth, !is_index, Reverse(size))
        })
    }

    /// Every page in the folder, in sorted order, each with its address.
    pub fn pages(&self) -> impl Iterator<Item = Result<Page, Error>> + Send {
        Reader::default().max_bytes(self.max_bytes).pages([&self.root]).deferred().map(|pending| {
            let Some(path) = pending.path() else { return pending.load() };
            let page = self.read(path).map_err(|error| pending.place().error(error))?;
            Ok(Page { id: pending.id().into(), ..page })
        })
    }

    /// The file that an address was saved as.
    fn find(&self, url: &Url) -> Option<PathBuf> {
        let is_visible = |part: Component| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        for name in saved_names(url) {
            for ending in ENDINGS {
                let relative = PathBuf::from(format!("{name}{ending}").trim_start_matches('/'));
                let path = self.root.join(&relative);
                if relative.components().all(is_visible) && path.is_file() {
                    return Some(path);
                }
            }
        }
        None
    }

    fn url_of(&self, path: &Path) -> Url {
        let mut url = self.base.clone();
        if let (Ok(mut segments), Ok(relative)) = (url.path_segments_mut(), path.strip_prefix(&self.root)) {
            segments.clear().extend(relative.iter().map(|part| part.to_string_lossy()));
        }
        url
    }

    fn read(&self, path: &Path) -> Result<Page, FetchError> {
        let is_linked = path.ancestors().take_while(|part| *part != self.root).any(Path::is_symlink);
        if is_linked && !path.canonicalize().map_err(Cause::from)?.starts_with(&self.root) {
            return Err(FetchError::Refused("a symbolic link leads out of the mirror's folder".into()));
        }
        let bytes = read_file(path, self.max_bytes)?;
        Ok(Page::new(id_in_folder(&self.root, path), bytes).with_url(self.url_of(path)))
    }
}

/// The names, still without an ending, that crawlers give an address: with its query if it has one, then without.
fn saved_names(url: &Url) -> Vec<String> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy();
    let path = decode(url.path()).trim_matches('/').to_owned();
    let Some(query) = url.query().map(decode) else { return vec![path] };
    let page = if url.path().ends_with('/') { format!("{path}/index.html") } else { path.clone() };
    vec![format!("{page}?{query}"), format!("{page}@{query}"), path]
}

/// The home page of the host that a folder is named after.
fn named_after(root: &Path) -> Option<Url> {
    let name = root.file_name()?.to_str()?;
    if name.contains('.') { home_of(name) } else { None }
}

fn home_of(host: &str) -> Option<Url> {
    Url::parse(&format!("http://{host}/")).ok().filter(|url| url.domain() == Some(host))
}

/// The origin of the crawl that made a folder.
fn crawled_from(root: &Path) -> Option<Url> {
    let first = Records::open(&root.join(JOURNAL), 0, DEFAULT_MAX_BYTES)
        .ok()?
        .next_page(&Listener::default())?
        .ok()?;
    Url::parse(&first.target).ok()?.join("/").ok()
}

impl Fetch for Mirror {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        if request.body.is_some() {
            return Err(FetchError::Status(405));
        }
        if !is_web(&request.url) || request.url.host() != self.base.host() {
            return Err(FetchError::Status(404));
        }
        let path = self.find(&request.url).ok_or(FetchError::Status(404))?;
        self.read(&path).map(Response::new)
    }
}
