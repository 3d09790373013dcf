//! One stream of pages from many inputs.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use url::Url;
use walkdir::WalkDir;
use webmine_core::{Page, without_credentials};

use crate::format::{Format, is_named_asset, stem};
use crate::input::{Content, as_url, read_file};
use crate::warc::{Record, Records};
use crate::{Cause, Error, Ids, Input, Kind, Place, Reader};

/// Pages in input order, each with an id of its own. Made by [`Reader::pages`].
///
/// Folders are walked in sorted order. Hidden files, and files that are neither HTML nor WARC, are left out.
pub struct Pages {
    reader: Reader,
    queue: VecDeque<Source>,
    ids: Ids,
}

enum Source {
    Named(PathBuf),
    Opened(Input),
    Folder { root: PathBuf, walk: Box<walkdir::IntoIter>, found: bool },
    Warc(Box<Records>),
}

/// A page that has its place in the stream and its id, but is not yet read, fetched or unpacked.
#[derive(Debug)]
pub struct PendingPage {
    id: String,
    origin: Origin,
    reader: Reader,
}

#[derive(Debug)]
enum Origin {
    File(PathBuf),
    Url(Url),
    Opened(Input),
    Record(Record),
    Failed(Error),
}

impl PendingPage {
    /// The id that the page will have.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Where the page is: its file or URL, or its record in a WARC.
    pub fn place(&self) -> Place {
        match &self.origin {
            Origin::File(path) => Place::input(path.display()),
            Origin::Url(url) => Place::input(without_credentials(url)),
            Origin::Opened(input) => Place::Input(input.name.clone()),
            Origin::Record(record) => record.place.clone(),
            Origin::Failed(error) => error.place.clone(),
        }
    }

    /// For a page of a WARC, the byte of the file at which [`Pages::push_warc_from`] can resume with this
    /// page. Records in a WARC that was compressed as a whole have none.
    pub fn offset(&self) -> Option<u64> {
        if let Origin::Record(record) = &self.origin { record.offset } else { None }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    /// Reads the page.
    pub fn load(self) -> Result<Page, Error> {
        let place = self.place();
        let limit = self.reader.max_bytes;
        let mut loaded = match self.origin {
            Origin::File(path) => {
                let bytes =
                    read_file(&path, limit).map_err(|cause| Place::input(path.display()).error(cause));
                Page::new("", bytes?)
            }
            Origin::Url(url) => self.reader.download(&url)?,
            Origin::Opened(input) => input.into_page()?,
            Origin::Record(record) => record.into_page(limit)?,
            Origin::Failed(error) => return Err(error),
        };
        loaded = crate::mhtml::unpack(loaded).map_err(|cause| place.error(cause))?;
        loaded.id = self.id;
        Ok(loaded)
    }
}

impl Reader {
    /// The pages of any mix of HTML files, folders, WARCs, URLs and `-`. Each is opened when its turn comes.
    pub fn pages(&self, names: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Pages {
        Pages::new(self.clone(), names.into_iter().map(|name| name.as_ref().into()))
    }
}

impl Default for Pages {
    fn default() -> Self {
        Self::new(Reader::default(), [].into_iter())
    }
}

impl Pages {
    pub(crate) fn new(reader: Reader, names: impl Iterator<Item = PathBuf>) -> Self {
        Self { reader, queue: names.map(Source::Named).collect(), ids: Ids::default() }
    }

    /// Adds an opened input to the end of the stream.
    pub fn push(&mut self, input: Input) {
        self.queue.push_back(Source::Opened(input));
    }

    /// Adds a WARC to the end of the stream, from the record at `offset` on.
    pub fn push_warc_from(&mut self, path: impl AsRef<Path>, offset: u64) -> Result<(), Error> {
        let records = Records::open(path.as_ref(), offset, self.reader.max_bytes)?;
        self.queue.push_back(Source::Warc(Box::new(records)));
        Ok(())
    }

    /// The same stream with the costly part of each page put off, so that [`par_map`](crate::par_map) does
    /// it on all threads. Failures keep their place and come out of [`PendingPage::load`].
    pub fn deferred(mut self) -> impl Iterator<Item = PendingPage> + Send {
        std::iter::from_fn(move || self.next_pending())
    }

    fn next_pending(&mut self) -> Option<PendingPage> {
        let (id, origin) = loop {
            let source = self.queue.pop_front()?;
            match self.step(source) {
                Ok(Some((id, origin))) => break (self.ids.claim(id), origin),
                Ok(None) => {}
                Err(error) => break (String::new(), Origin::Failed(error)),
            }
        };
        Some(PendingPage { id, origin, reader: self.reader.clone() })
    }

    /// Takes a page from `source` or opens it further, and puts what remains of it back.
    fn step(&mut self, source: Source) -> Result<Option<(String, Origin)>, Error> {
        match source {
            Source::Named(path) => {
                if let Some(url) =
                    as_url(path.as_os_str()).filter(|url| Format::of_name(url.path()) != Format::Warc)
                {
                    return Ok(Some((without_credentials(&url).into(), Origin::Url(url))));
                }
                if is_named_html(&path) && path.is_file() {
                    return Ok(Some((stem(&path), Origin::File(path))));
                }
                self.queue.push_front(Source::Opened(self.reader.open(path)?));
                Ok(None)
            }
            Source::Opened(input) => self.enter(input),
            Source::Folder { root, mut walk, found } => match next_file(&mut walk) {
                Some(file) => {
                    let taken = file.and_then(|path| self.take_from_folder(&root, path));
                    let found = found || !matches!(taken, Ok(None));
                    self.queue.push_front(Source::Folder { root, walk, found });
                    match taken? {
                        Some((_, Origin::Opened(warc))) => self.enter(warc),
                        other => Ok(other),
                    }
                }
                None if found => Ok(None),
                None => Err(Place::input(root.display())
                    .error(Cause::Malformed("the folder holds no HTML page and no WARC".into()))),
            },
            Source::Warc(mut records) => {
                let Some(record) = records.next_page() else { return Ok(None) };
                self.queue.push_front(Source::Warc(records));
                record.map(|record| Some((record.target.clone(), Origin::Record(record))))
            }
        }
    }

    fn enter(&mut self, input: Input) -> Result<Option<(String, Origin)>, Error> {
        let source = match input.content {
            Content::Folder(root) => {
                let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
                Source::Folder { root, walk: Box::new(walk), found: false }
            }
            Content::Stream { raw, gzip } if input.format == Format::Warc => {
                Source::Warc(Box::new(Records::new(input.name, raw, gzip, 0, self.reader.max_bytes)))
            }
            _ if input.format == Format::Unknown && input.is_binary => {
                let cause =
                    Cause::Malformed("is a binary file, not a page; save a spreadsheet as CSV".into());
                return Err(Place::Input(input.name).error(cause));
            }
            _ if input.kind() == Kind::Pages => return Ok(Some((input.id.clone(), Origin::Opened(input)))),
            _ => {
                let cause = Cause::WrongKind { expected: Kind::Pages, found: input.kind() };
                return Err(Place::Input(input.name).error(cause));
            }
        };
        self.queue.push_front(source);
        Ok(None)
    }

    /// A page as a file, a WARC as an opened input, and `None` for any other file.
    fn take_from_folder(&self, root: &Path, path: PathBuf) -> Result<Option<(String, Origin)>, Error> {
        if is_named_asset(&path) {
            return Ok(None);
        }
        if !is_named_html(&path) {
            let input = self.reader.open(&path)?;
            match input.format {
                Format::Html => {}
                Format::Warc => return Ok(Some((String::new(), Origin::Opened(input)))),
                _ => return Ok(None),
            }
        }
        Ok(Some((id_in_folder(root, &path), Origin::File(path))))
    }
}

pub(crate) fn id_in_folder(root: &Path, path: &Path) -> String {
    let folders = path.strip_prefix(root).ok().and_then(Path::parent).into_iter().flatten();
    folders.fold(String::new(), |id, folder| id + &folder.to_string_lossy() + "/") + &stem(path)
}

fn is_named_html(path: &Path) -> bool {
    Format::of_name(&path.to_string_lossy()) == Format::Html
}

fn next_file(walk: &mut walkdir::IntoIter) -> Option<Result<PathBuf, Error>> {
    loop {
        let entry = match walk.next()? {
            Ok(entry) => entry,
            Err(error) => {
                let place = Place::input(error.path().unwrap_or(Path::new("folder")).display());
                let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("a loop of links"));
                return Some(Err(place.error(cause)));
            }
        };
        let hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        if hidden && entry.file_type().is_dir() {
            walk.skip_current_dir();
        } else if !hidden && entry.file_type().is_file() {
            return Some(Ok(entry.into_path()));
        }
    }
}

impl Iterator for Pages {
    type Item = Result<Page, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_pending().map(PendingPage::load)
    }
}

impl fmt::Debug for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pages").field("inputs_left", &self.queue.len()).finish_non_exhaustive()
    }
}
