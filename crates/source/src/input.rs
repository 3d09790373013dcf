//! Opening what a user names.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use url::Url;
use webmine_core::{Article, Fetch, Page, Time, without_credentials};

use crate::body::{GZIP_MAGIC, gunzip, read_limited};
use crate::format::{Format, HEAD_BYTES, stem};
use crate::stream::{BUFFER_BYTES, Stream};
use crate::{Cause, Error, Kind, Place, Rows};

/// The default limit on one page, feed or row, counted after decompression: 32 MiB.
pub const DEFAULT_MAX_BYTES: usize = 32 << 20;

/// Opens paths, URLs and `-` (standard input). Without a [`fetcher`](Self::fetcher) it refuses URLs.
#[derive(Clone)]
pub struct Reader {
    pub(crate) max_bytes: usize,
    fetcher: Option<Arc<dyn Fetch>>,
}

impl Default for Reader {
    fn default() -> Self {
        Self { max_bytes: DEFAULT_MAX_BYTES, fetcher: None }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("max_bytes", &self.max_bytes).finish_non_exhaustive()
    }
}

impl Reader {
    /// Sets the limit on one page, feed or row, counted after decompression.
    #[must_use]
    pub fn max_bytes(mut self, limit: usize) -> Self {
        self.max_bytes = limit;
        self
    }

    /// The limit that [`max_bytes`](Self::max_bytes) sets.
    pub fn limit(&self) -> usize {
        self.max_bytes
    }

    /// Sets the client that reads URLs.
    #[must_use]
    pub fn fetcher(mut self, fetcher: Arc<dyn Fetch>) -> Self {
        self.fetcher = Some(fetcher);
        self
    }

    /// The rows of a JSON Lines, CSV or TSV file, or of `-`.
    pub fn rows(&self, name: impl AsRef<OsStr>) -> Result<Rows, Error> {
        self.open(name)?.into_rows()
    }

    /// The [article](crate::Row::article) of each of those rows. Other fields are dropped.
    pub fn articles<N: AsRef<OsStr>>(
        &self,
        name: N,
    ) -> Result<impl Iterator<Item = Result<Article, Error>> + Send + use<N>, Error> {
        Ok(self.rows(name)?.of_articles().map(|row| row?.article(None)))
    }

    /// Opens a path, a URL or `-`, and reads enough of it to tell its [`Kind`].
    pub fn open(&self, name: impl AsRef<OsStr>) -> Result<Input, Error> {
        let path = Path::new(name.as_ref());
        if let Some(url) = as_url(path.as_os_str()) {
            let page = self.download(&url)?;
            let input = self.open_stream(&page.id, Cursor::new(page.bytes))?;
            return Ok(Input {
                id: page.id,
                url: page.url,
                content_type: page.content_type,
                fetched: page.fetched,
                ..input
            });
        }
        if path.as_os_str() == "-" {
            return Ok(Input { id: "-".into(), ..self.open_stream("standard input", io::stdin())? });
        }
        let name = path.to_string_lossy();
        if path.is_dir() {
            return Ok(self.input(&name, Format::Html, Content::Folder(path.into())));
        }
        self.open_stream(&name, File::open(path).map_err(|error| Place::input(&name).error(error))?)
    }

    /// Opens a stream of your own, as [`open`](Self::open) would a file called `name`.
    pub fn open_stream(&self, name: &str, mut stream: impl Read + Send + 'static) -> Result<Input, Error> {
        let mut head = Vec::with_capacity(HEAD_BYTES);
        let read = stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head);
        read.map_err(|error| Place::input(name).error(error))?;
        let gzip = head.starts_with(GZIP_MAGIC);
        let mut plain = Vec::new();
        if gzip {
            // The head is cut by design, and real damage is reported when it is read in earnest.
            let _ = MultiGzDecoder::new(head.as_slice()).take(HEAD_BYTES as u64).read_to_end(&mut plain);
        }
        let start = if gzip { &plain } else { &head };
        let is_binary = crate::format::is_binary(start);
        let format = match (Format::of_name(name), Format::of_head(start)) {
            (named @ (Format::JsonLines | Format::Table), Format::Feed) => named,
            (named, Format::Unknown) | (named @ (Format::Html | Format::JsonLines), Format::Table) => named,
            (_, shown) => shown,
        };
        let raw = Box::new(BufReader::with_capacity(BUFFER_BYTES, Cursor::new(head).chain(stream)));
        Ok(Input { is_binary, ..self.input(name, format, Content::Stream { raw, gzip }) })
    }

    fn input(&self, name: &str, format: Format, content: Content) -> Input {
        let (id, max_bytes) = (stem(Path::new(name)), self.max_bytes);
        Input {
            name: name.into(),
            id,
            url: None,
            content_type: None,
            fetched: None,
            format,
            is_binary: false,
            content,
            max_bytes,
        }
    }

    pub(crate) fn download(&self, url: &Url) -> Result<Page, Error> {
        let id = without_credentials(url);
        let fetch = || -> Result<Page, Cause> {
            let mut page = self.fetcher.as_ref().ok_or(Cause::Offline)?.get(url)?;

            page.id = id.to_string();
            page.url.get_or_insert_with(|| id.clone());
            Ok(page)
        };
        fetch().map_err(|cause| Place::input(&id).error(cause))
    }
}

/// The URL that an argument spells, if it is one of HTTP or HTTPS.
pub fn as_url(name: &OsStr) -> Option<Url> {
    let name = name.to_str().filter(|name| name.contains("://"))?;
    Url::parse(name).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub(crate) enum Content {
    Folder(PathBuf),
    Stream { raw: Stream, gzip: bool },
}

/// An opened input, of which nothing is used up yet.
///
/// Look at its [`kind`](Self::kind), then hand it to [`Pages::push`](crate::Pages::push), [`into_rows`](Self::into_rows), or, for
/// a feed or OPML, [`into_page`](Self::into_page).
pub struct Input {
    pub(crate) name: Arc<str>,
    pub(crate) id: String,
    url: Option<Url>,
    content_type: Option<String>,
    fetched: Option<Time>,
    pub(crate) format: Format,
    pub(crate) is_binary: bool,
    pub(crate) content: Content,
    max_bytes: usize,
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("name", &self.name)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}

impl Input {
    /// What it holds, judged by its first bytes and then by its name. In doubt, a page.
    pub fn kind(&self) -> Kind {
        self.format.kind()
    }

    /// The name that messages give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads it as rows.
    pub fn into_rows(self) -> Result<Rows, Error> {
        let place = Place::Input(self.name.clone());
        if self.kind() != Kind::Rows && self.format != Format::Unknown {
            return Err(place.error(Cause::WrongKind { expected: Kind::Rows, found: self.kind() }));
        }
        let is_table = (self.format != Format::Unknown).then_some(self.format == Format::Table);
        let stream = self.content.unpacked().map_err(|cause| place.error(cause))?;
        Rows::new(self.name, stream, is_table, self.max_bytes).map_err(|cause| place.error(cause))
    }

    /// Reads it whole, as one document whose id is the file's stem, the URL or `-`.
    pub fn into_page(self) -> Result<Page, Error> {
        let mut bytes = Vec::new();
        let read = self.content.unpacked().and_then(|all| read_limited(all, &mut bytes, self.max_bytes));
        read.map_err(|cause| Place::Input(self.name).error(cause))?;
        Ok(Page { id: self.id, url: self.url, content_type: self.content_type, fetched: self.fetched, bytes })
    }
}

impl Content {
    fn unpacked(self) -> Result<Stream, Cause> {
        match self {
            Self::Folder(_) => Err(Cause::Io(io::ErrorKind::IsADirectory.into())),
            Self::Stream { raw, gzip: false } => Ok(raw),
            Self::Stream { raw, gzip: true } => {
                Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(raw))))
            }
        }
    }
}

/// A file's bytes, unpacked if it is gzip.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    let size = usize::try_from(file.metadata()?.len()).ok().filter(|&size| size <= limit);
    let mut bytes = Vec::with_capacity(size.ok_or(Cause::TooLarge { limit })? + 1);
    read_limited(file, &mut bytes, limit)?;
    gunzip(bytes, limit)
}
