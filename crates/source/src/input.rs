//! Opening what a user names.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use url::Url;
use webmine_core::{Article, Fetch, Page, Time, is_web, without_credentials};

use crate::body::{GZIP_MAGIC, gunzip, read_limited};
use crate::format::{Format, HEAD_BYTES, is_binary, stem};
use crate::notice::{Listener, Notice};
use crate::rows::Syntax;
use crate::stream::{BUFFER_BYTES, Packing, Stream, split_head};
use crate::{Cause, Error, Kind, Layout, Place, Row, Rows, zstd};

/// The default limit on one page, feed or row, counted after decompression: 32 MiB.
pub const DEFAULT_MAX_BYTES: usize = 32 << 20;

/// Opens paths, URLs and `-` (standard input). Without a [`fetcher`](Self::fetcher) it refuses URLs.
#[derive(Clone)]
pub struct Reader {
    pub(crate) max_bytes: usize,
    fetcher: Option<Arc<dyn Fetch>>,
    layout: Arc<Layout>,
    pub(crate) listener: Listener,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            max_bytes: DEFAULT_MAX_BYTES,
            fetcher: None,
            layout: Arc::default(),
            listener: Listener::default(),
        }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("max_bytes", &self.max_bytes).finish_non_exhaustive()
    }
}

/// Readers that hash alike read files alike.
impl std::hash::Hash for Reader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.max_bytes, &self.layout).hash(state);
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

    /// Sets how to read rows whose names or dates are not plain.
    #[must_use]
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = Arc::new(layout);
        self
    }

    /// Sets who is told of what the reader assumes or passes over. It is called on any thread.
    #[must_use]
    pub fn on_notice(mut self, listen: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        self.listener = Listener(Some(Arc::new(listen)));
        self
    }

    /// The rows of a JSON Lines, CSV or TSV file, of an Excel workbook, or of `-`.
    ///
    /// # Errors
    /// If the input cannot be opened or holds no rows. A bad row is an error in the stream.
    pub fn rows(&self, name: impl AsRef<OsStr>) -> Result<Rows, Error> {
        self.open(name)?.into_rows()
    }

    /// The [article](crate::Row::article) of each of those rows. Other fields are dropped.
    ///
    /// # Errors
    /// As [`rows`](Self::rows).
    pub fn articles<N: AsRef<OsStr>>(
        &self,
        name: N,
    ) -> Result<impl Iterator<Item = Result<Article, Error>> + Send + use<N>, Error> {
        Ok(self.rows(name)?.of_articles().map(|row| row?.article(None)))
    }

    /// Opens a path, a URL or `-`, and reads enough of it to tell its [`Kind`].
    ///
    /// # Errors
    /// If the file cannot be read, or the URL cannot be fetched.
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
        let input =
            self.open_stream(&name, File::open(path).map_err(|error| Place::input(&name).error(error))?)?;
        Ok(Input { path: path.is_file().then(|| path.into()), ..input })
    }

    /// Opens a stream of your own, as [`open`](Self::open) would a file called `name`.
    ///
    /// # Errors
    /// If its first bytes cannot be read.
    pub fn open_stream(&self, name: &str, stream: impl Read + Send + 'static) -> Result<Input, Error> {
        let failed = |error| Place::input(name).error(error);
        let (mut head, mut raw) = peek(stream).map_err(failed)?;
        let mut packing = Packing::None;
        if zstd::is_zstd(&head) {
            let rest;
            (head, rest) =
                split_head(Box::new(BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::new(raw))));
            raw = Box::new(Cursor::new(head.clone()).chain(rest));
            head.truncate(HEAD_BYTES);
            packing = Packing::Undone;
        } else if head.starts_with(GZIP_MAGIC) {
            let packed = std::mem::take(&mut head);
            // The head is cut by design, and real damage is reported when it is read in earnest.
            let _ = MultiGzDecoder::new(packed.as_slice()).take(HEAD_BYTES as u64).read_to_end(&mut head);
            packing = Packing::Gzip;
        }
        let input = self.input(name, Format::of(name, &head), Content::Stream { raw, packing });
        let names_text = input.format == Format::JsonLines && starts_with_article(&head);
        Ok(Input { is_binary: is_binary(&head), names_text, ..input })
    }

    fn input(&self, name: &str, format: Format, content: Content) -> Input {
        Input {
            name: name.into(),
            id: stem(Path::new(name)),
            path: None,
            url: None,
            content_type: None,
            fetched: None,
            format,
            is_binary: false,
            names_text: false,
            content,
            reader: self.clone(),
        }
    }

    pub(crate) fn download(&self, url: &Url) -> Result<Page, Error> {
        let id = without_credentials(url);
        let place = Place::input(&id);
        let fetcher = self.fetcher.as_ref().ok_or_else(|| place.error(Cause::Offline))?;
        let mut page = fetcher.get(url).map_err(|error| place.error(error))?;
        page.id = id.to_string();
        page.url.get_or_insert(id);
        Ok(page)
    }
}

/// The URL that an argument spells, if it is one of HTTP or HTTPS.
pub fn as_url(name: &OsStr) -> Option<Url> {
    let name = name.to_str().filter(|name| name.contains("://"))?;
    Url::parse(name).ok().filter(is_web)
}

/// A stream's first bytes, and the whole of it.
fn peek(mut stream: impl Read + Send + 'static) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(BufReader::with_capacity(BUFFER_BYTES, Cursor::new(head).chain(stream)))))
}

/// Whether the first line is a whole row with a text.
fn starts_with_article(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let line = text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    Row::parse(line).is_ok_and(|row| row.get("text").is_some())
}

pub(crate) enum Content {
    Folder(PathBuf),
    Stream { raw: Stream, packing: Packing },
}

/// An opened input, of which nothing is used up yet.
///
/// Look at its [`kind`](Self::kind), then hand it to [`Pages::push`](crate::Pages::push), [`into_rows`](Self::into_rows), or, for
/// a feed or OPML, [`into_page`](Self::into_page).
pub struct Input {
    pub(crate) name: Arc<str>,
    pub(crate) id: String,
    /// Its file, if it is a regular one.
    path: Option<PathBuf>,
    url: Option<Url>,
    content_type: Option<String>,
    fetched: Option<Time>,
    pub(crate) format: Format,
    pub(crate) is_binary: bool,
    /// It is JSON Lines whose first row has a text.
    pub(crate) names_text: bool,
    pub(crate) content: Content,
    reader: Reader,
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
    ///
    /// # Errors
    /// If it holds something else, or is a table or workbook with no header that can be used.
    pub fn into_rows(self) -> Result<Rows, Error> {
        let place = Place::Input(self.name.clone());
        let syntax = match self.format {
            Format::JsonLines => Syntax::JsonLines,
            Format::Table => Syntax::Table,
            Format::Workbook => Syntax::Workbook,
            Format::Unknown => Syntax::Unknown,
            Format::Foreign(what) => return Err(place.error(Cause::Foreign(what.into()))),
            _ => return Err(place.error(Cause::WrongKind { expected: Kind::Rows, found: self.kind() })),
        };
        let Reader { layout, max_bytes, listener, .. } = self.reader;
        let rows = self
            .content
            .unpacked()
            .and_then(|stream| Rows::new(self.name, stream, syntax, layout, max_bytes, listener));
        rows.map_err(|cause| place.error(cause))
    }

    /// It as a file that can be read in any order: itself, or a temporary copy.
    pub(crate) fn into_file(self) -> Result<File, Cause> {
        if let (Some(path), Content::Stream { packing: Packing::None, .. }) = (&self.path, &self.content) {
            return Ok(File::open(path)?);
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut self.content.unpacked()?, &mut copy)?;
        Ok(copy)
    }

    /// Reads it whole, as one document whose id is the file's stem, the URL or `-`.
    ///
    /// # Errors
    /// If it cannot be read, is a folder, or is over the reader's limit.
    pub fn into_page(self) -> Result<Page, Error> {
        let mut bytes = Vec::new();
        let read =
            self.content.unpacked().and_then(|all| read_limited(all, &mut bytes, self.reader.max_bytes));
        read.map_err(|cause| Place::Input(self.name).error(cause))?;
        Ok(Page { id: self.id, url: self.url, content_type: self.content_type, fetched: self.fetched, bytes })
    }
}

impl Content {
    pub(crate) fn unpacked(self) -> Result<Stream, Cause> {
        match self {
            Self::Folder(_) => Err(Cause::Io(io::ErrorKind::IsADirectory.into())),
            Self::Stream { raw, packing: Packing::None | Packing::Undone } => Ok(raw),
            Self::Stream { raw, packing: Packing::Gzip } => {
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
