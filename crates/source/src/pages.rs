//! One stream of pages from many inputs.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;
use webmine_core::{Page, without_credentials};

use crate::folder::{Folder, Member};
use crate::format::{Format, stem};
use crate::input::{Content, as_url, read_file};
use crate::warc::{Record, Records};
use crate::{Cause, Error, Ids, Input, Kind, Place, Reader, wacz};

/// Pages in input order, each with an id of its own. Made by [`Reader::pages`].
///
/// Folders are walked in sorted order. Hidden files are left out, and so, with a [`Notice`](crate::Notice), are those that hold no page.
pub struct Pages {
    reader: Reader,
    queue: VecDeque<Source>,
    ids: Ids,
    only_pages: bool,
}

/// What [`Pages::with_other_inputs`] gives.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are pages, and each lives for one step")]
pub enum Found {
    /// A page, or a failure.
    Page(PendingPage),
    /// A file of rows or a feed.
    Input(Input),
}

enum Source {
    Named(PathBuf),
    Opened(Box<Input>),
    Folder {
        folder: Box<Folder>,
        has_members: bool,
    },
    /// A WARC in a WACZ file.
    Packed(String, Box<dyn std::io::Read + Send>),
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
    ///
    /// # Errors
    /// If it cannot be read or fetched, is over the reader's limit, or is no page.
    pub fn load(self) -> Result<Page, Error> {
        let (limit, place) = (self.reader.max_bytes, self.place());
        let mut loaded = match self.origin {
            Origin::File(path) => Page::new("", read_file(&path, limit).map_err(|cause| place.error(cause))?),
            Origin::Url(url) => self.reader.download(&url)?,
            Origin::Opened(input) => input.into_page()?,
            Origin::Record(record) => record.into_page(limit)?,
            Origin::Failed(error) => return Err(error),
        };
        loaded = crate::mhtml::unpack(loaded).map_err(|cause| place.error(cause))?;
        check_is_page(&loaded).map_err(|cause| place.error(cause))?;
        loaded.id = self.id;
        Ok(loaded)
    }
}

/// Refuses what would only make a garbage article, whatever its name or its server says.
fn check_is_page(page: &Page) -> Result<(), Cause> {
    match Format::of_signature(&page.bytes) {
        Some(Format::Foreign(what)) => Err(Cause::Foreign(what.into())),
        Some(_) => Err(Cause::Foreign("a zip file, not a page".into())),
        None if page.is_html() || Format::of_head(&page.bytes) == Format::Html => Ok(()),
        None => match page.media_type() {
            Some(media) if !media.starts_with("text/") => Err(Cause::Foreign(format!("{media}, not a page"))),
            _ => Ok(()),
        },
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
        Self { reader, queue: names.map(Source::Named).collect(), ids: Ids::default(), only_pages: true }
    }

    /// Adds an opened input to the end of the stream.
    pub fn push(&mut self, input: Input) {
        self.queue.push_back(Source::Opened(Box::new(input)));
    }

    /// Adds a WARC to the end of the stream, from the record at `offset` on.
    ///
    /// # Errors
    /// If the file cannot be opened.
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

    /// As [`deferred`](Self::deferred), with the files of rows and the feeds that lie in folders. Those of a saved
    /// site, which is a folder with an `index.html`, are still passed over.
    pub fn with_other_inputs(mut self) -> impl Iterator<Item = Found> + Send {
        self.only_pages = false;
        std::iter::from_fn(move || {
            Some(match self.next_pending()? {
                PendingPage { origin: Origin::Opened(input), .. } if input.kind() != Kind::Pages => {
                    Found::Input(input)
                }
                page => Found::Page(page),
            })
        })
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
                if let Some(url) = as_url(path.as_os_str())
                    && !matches!(Format::of_name(url.path()), Format::Warc | Format::Wacz)
                {
                    return Ok(Some((without_credentials(&url).into(), Origin::Url(url))));
                }
                if is_named_html(&path) && path.is_file() {
                    return Ok(Some((stem(&path), Origin::File(path))));
                }
                self.queue.push_front(Source::Opened(Box::new(self.reader.open(path)?)));
                Ok(None)
            }
            Source::Opened(input) => self.enter(*input),
            Source::Packed(name, bytes) => {
                let mut warc = self.reader.open_stream(&name, bytes)?;
                warc.format = Format::Warc;
                self.enter(warc)
            }
            Source::Folder { mut folder, has_members } => {
                let Some(member) = folder.next(&self.reader, self.only_pages) else {
                    if has_members {
                        return Ok(None);
                    }
                    let cause = if self.only_pages {
                        "the folder holds no HTML page and no WARC"
                    } else {
                        "the folder holds no input"
                    };
                    return Err(Place::input(folder.root.display()).error(Cause::Malformed(cause.into())));
                };
                self.queue.push_front(Source::Folder { folder, has_members: true });
                match member? {
                    Member::Page(id, path) => Ok(Some((id, Origin::File(path)))),
                    Member::Input(input) => self.enter(*input),
                }
            }
            Source::Warc(mut records) => {
                let Some(record) = records.next_page(&self.reader.listener) else { return Ok(None) };
                self.queue.push_front(Source::Warc(records));
                record.map(|record| Some((record.target.clone(), Origin::Record(record))))
            }
        }
    }

    fn enter(&mut self, input: Input) -> Result<Option<(String, Origin)>, Error> {
        let place = Place::Input(input.name.clone());
        let source = match input.content {
            Content::Folder(root) => {
                Source::Folder { folder: Box::new(Folder::new(root)), has_members: false }
            }
            Content::Stream { raw, packing } if input.format == Format::Warc => {
                Source::Warc(Box::new(Records::new(input.name, raw, packing, 0, self.reader.max_bytes)))
            }
            Content::Stream { .. } => {
                return match input.format {
                    Format::Wacz => self.enter_wacz(input).map(|()| None),
                    Format::Foreign(what) => Err(place.error(Cause::Foreign(what.into()))),
                    Format::Unknown if input.is_binary => {
                        Err(place.error(Cause::Foreign("a binary file".into())))
                    }
                    _ if input.kind() == Kind::Pages => Ok(Some((input.id.clone(), Origin::Opened(input)))),
                    _ if !self.only_pages => Ok(Some((input.name.to_string(), Origin::Opened(input)))),
                    _ => Err(place.error(Cause::WrongKind { expected: Kind::Pages, found: input.kind() })),
                };
            }
        };
        self.queue.push_front(source);
        Ok(None)
    }

    fn enter_wacz(&mut self, input: Input) -> Result<(), Error> {
        let name = input.name.clone();
        let members = input
            .into_file()
            .and_then(wacz::members)
            .map_err(|cause| Place::Input(name.clone()).error(cause))?;
        for member in members.into_iter().rev() {
            self.queue.push_front(Source::Packed(format!("{name}/{}", member.name), member.bytes));
        }
        Ok(())
    }
}

fn is_named_html(path: &Path) -> bool {
    Format::of_name(&path.to_string_lossy()) == Format::Html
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
