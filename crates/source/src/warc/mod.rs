//! WARC files (ISO 28500), plain or compressed.

mod ahead;
mod members;
#[cfg(feature = "http")]
pub(crate) mod write;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use url::Url;
use webmine_core::{Page, Time, may_be_html};

use self::ahead::Chunk;
use self::members::Unpacked;
use crate::body::{GZIP_MAGIC, dechunk, decompress, read_line};
use crate::format::Format;
use crate::notice::{Listener, Omission};
use crate::stream::{BUFFER_BYTES, Packing, Stream, skip_blank};
use crate::{Cause, Error, Place, zstd};

/// The limit on a record's WARC header, and on its HTTP header.
const MAX_HEADER_BYTES: usize = 256 << 10;

/// The lines of a WARC or HTTP header.
#[derive(Debug, Default)]
pub(crate) struct Header(String);

impl Header {
    /// Reads up to an empty line or the end of the data.
    fn read(reader: &mut impl BufRead) -> Result<Self, Cause> {
        let (mut text, mut line) = (String::with_capacity(512), Vec::with_capacity(128));
        loop {
            read_line(reader, &mut line, MAX_HEADER_BYTES)?;
            if line.trim_ascii().is_empty() {
                return Ok(Self(text));
            }
            text.push_str(&String::from_utf8_lossy(&line));
            if text.len() >= MAX_HEADER_BYTES {
                return Err(Cause::TooLarge { limit: MAX_HEADER_BYTES });
            }
        }
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| line.split_once(':')).map(|(name, value)| (name, value.trim()))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.fields().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

/// What a record holds, by its WARC header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Holds {
    Document,
    /// The start of a document that the crawler cut short.
    Truncated,
    /// A page's text, as in a WET file.
    Text,
    FirstSegment,
    Continuation,
    Revisit,
}

/// A record that stands for a document.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) place: Place,
    pub(crate) offset: Option<u64>,
    pub(crate) target: String,
    pub(crate) status: u16,
    holds: Holds,
    fetched: Option<Time>,
    /// The HTTP header of a response, or the WARC header of a resource.
    pub(crate) header: Header,
    /// As it was sent: perhaps chunked and compressed.
    body: Vec<u8>,
    /// Later parts of the file, which the thread that makes this record a page inflates for the reader.
    chunks: Vec<Arc<Chunk>>,
}

impl Record {
    pub(crate) fn may_be_page(&self) -> bool {
        matches!(self.status, 200..300) && may_be_html(self.header.get("content-type"))
    }

    /// Why it gives no page, as far as its headers tell.
    fn omission(&self) -> Option<Omission> {
        match (self.holds, self.status) {
            (Holds::Text, _) => None,
            (Holds::Revisit, _) => Some(Omission::Revisit),
            (Holds::Continuation, _) => Some(Omission::Continuation),
            (_, 300..400) => Some(Omission::Redirect),
            (_, 400..) => Some(Omission::ErrorResponse),
            _ => (!self.may_be_page()).then_some(Omission::NotHtml),
        }
    }

    /// Whether the crawler said so, or the body is shorter than the server promised.
    fn is_cut_short(&self) -> bool {
        let promised = self.header.get("content-length").and_then(|length| length.parse::<usize>().ok());
        self.holds == Holds::Truncated
            || self.status == 206
            || promised.is_some_and(|length| length > self.body.len())
    }

    pub(crate) fn into_page(mut self, limit: usize) -> Result<Page, Error> {
        for chunk in self.chunks {
            chunk.inflate();
        }
        if self.holds == Holds::Text {
            self.body = page_of_text(&String::from_utf8_lossy(&self.body)).into();
            self.header = Header("Content-Type: text/html; charset=utf-8".into());
        }
        let transfer = self.header.get("transfer-encoding").unwrap_or("");
        if transfer.to_ascii_lowercase().contains("chunked") {
            // Some crawlers join the chunks and keep the header.
            self.body = dechunk(&self.body).unwrap_or(self.body);
        }
        let codings = format!("{},{transfer}", self.header.get("content-encoding").unwrap_or(""));
        let bytes = decompress(self.body, &codings, limit).map_err(|cause| self.place.error(cause))?;
        let url = Url::parse(&self.target).ok();
        Ok(Page {
            id: self.target,
            url,
            content_type: self.header.get("content-type").map(String::from),
            fetched: self.fetched,
            bytes,
        })
    }
}

/// The records of one WARC. After a damaged record, reading goes on at the next whole one.
pub(crate) struct Records {
    name: Arc<str>,
    data: Unpacked,
    limit: usize,
    /// The last record was damaged, so what follows is searched and not complained about.
    lost: bool,
}

impl Records {
    pub(crate) fn new(name: Arc<str>, stream: Stream, packing: Packing, offset: u64, limit: usize) -> Self {
        Self { name, data: Unpacked::new(stream, packing, offset), limit, lost: false }
    }

    pub(crate) fn open(path: &Path, offset: u64, limit: usize) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
            file.seek(SeekFrom::Start(offset))?;
            if offset == 0 && zstd::is_zstd(file.fill_buf()?) {
                let stream = BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::new(Box::new(file)));
                return Ok(Self::new(
                    path.to_string_lossy().into(),
                    Box::new(stream),
                    Packing::Undone,
                    0,
                    limit,
                ));
            }
            let packing =
                if file.fill_buf()?.starts_with(GZIP_MAGIC) { Packing::Gzip } else { Packing::None };
            Ok(Self::new(path.to_string_lossy().into(), Box::new(file), packing, offset, limit))
        };
        open().map_err(|error| Place::input(path.display()).error(error))
    }

    /// The next HTML page that was served with success. The listener is told of what is passed over.
    pub(crate) fn next_page(&mut self, listener: &Listener) -> Option<Result<Record, Error>> {
        let mut wanted =
            |record: &Record| record.omission().inspect(|&omission| listener.omit(omission)).is_none();
        loop {
            let record = match self.next_of_any_kind(&mut wanted)? {
                Ok(record) => record,
                Err(error) => return Some(Err(error)),
            };
            if record.holds == Holds::FirstSegment {
                return Some(Err(record.place.error(Cause::Malformed(
                    "the record is split into segments, which are not joined".into(),
                ))));
            }
            if record.header.get("content-type").is_none() && Format::of_head(&record.body) != Format::Html {
                listener.omit(Omission::NotHtml);
                continue;
            }
            if record.is_cut_short() {
                listener.omit(Omission::Truncated);
            }
            return Some(Ok(Record { chunks: self.data.share(), ..record }));
        }
    }

    /// The next response or resource that is `wanted`, which is asked before the body is read.
    pub(crate) fn next(&mut self, mut wanted: impl FnMut(&Record) -> bool) -> Option<Result<Record, Error>> {
        self.next_of_any_kind(|record| {
            matches!(record.holds, Holds::Document | Holds::Truncated) && wanted(record)
        })
    }

    fn next_of_any_kind(&mut self, mut wanted: impl FnMut(&Record) -> bool) -> Option<Result<Record, Error>> {
        let mut line = Vec::new();
        loop {
            let filled = skip_blank(&mut self.data, self.limit).map(drop);
            if filled.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::FileTooLarge) {
                self.data = Unpacked::new(Box::new(io::empty()), Packing::None, self.data.position().0);
                self.lost = false;
            }
            let (byte, seekable) = self.data.position();
            let place = Place::Record(self.name.clone(), byte);
            let read = match filled.and_then(|()| read_line(&mut self.data, &mut line, MAX_HEADER_BYTES)) {
                Ok(()) if line.is_empty() => return None,
                Ok(()) if line.starts_with(b"WARC/") => {
                    self.lost = false;
                    self.record(&place, seekable.then_some(byte), &mut wanted)
                }
                _ if self.lost => continue,
                Ok(()) => Err(Cause::Malformed("no WARC record starts here".into())),
                Err(error) => Err(error.into()),
            };
            self.lost = read.as_ref().is_err_and(|cause| !matches!(cause, Cause::TooLarge { .. }));
            if let Some(result) = read.transpose() {
                return Some(result.map_err(|cause| place.error(cause)));
            }
        }
    }

    fn record(
        &mut self,
        place: &Place,
        offset: Option<u64>,
        wanted: &mut impl FnMut(&Record) -> bool,
    ) -> Result<Option<Record>, Cause> {
        let header = Header::read(&mut self.data)?;
        let Some(length) = header.get("content-length").and_then(|length| length.parse().ok()) else {
            let cut = self.data.fill_buf()?.is_empty();
            return Err(if cut { Cause::Cut } else { Cause::Malformed("no Content-Length".into()) });
        };
        let mut block = self.data.by_ref().take(length);
        let mut record = start_record(header, &mut block, place, offset)?.filter(wanted);
        let size = usize::try_from(block.limit()).ok().filter(|&size| size <= self.limit);
        if let (Some(record), Some(size)) = (&mut record, size) {
            record.body.reserve_exact(size);
        }
        while let chunk @ [_, ..] = block.fill_buf()? {
            if let (Some(record), Some(_)) = (&mut record, size) {
                record.body.extend_from_slice(chunk);
            }
            let count = chunk.len();
            block.consume(count);
        }
        if block.limit() > 0 {
            let found = length - block.limit();
            return Err(Cause::Malformed(format!("cut short: {length} bytes declared, {found} found")));
        }
        if record.is_some() && size.is_none() {
            return Err(Cause::TooLarge { limit: self.limit });
        }
        Ok(record)
    }
}

/// Reads a record up to its body; `None` for the kinds of record that hold no document.
fn start_record(
    mut header: Header,
    block: &mut impl BufRead,
    place: &Place,
    offset: Option<u64>,
) -> Result<Option<Record>, Cause> {
    let target = header.get("warc-target-uri").unwrap_or("").trim_matches(['<', '>']).to_owned();
    let fetched = header.get("warc-date").and_then(|date| date.parse().ok());
    let kind = header.get("warc-type").unwrap_or("");
    let media = header.get("content-type");
    let holds = match kind {
        "revisit" => Holds::Revisit,
        "continuation" => Holds::Continuation,
        "conversion" if media.is_some_and(|media| media.starts_with("text/plain")) => Holds::Text,
        "response" | "resource" | "conversion" if header.get("warc-segment-number").is_some() => {
            Holds::FirstSegment
        }
        "response" | "resource" | "conversion" if header.get("warc-truncated").is_some() => Holds::Truncated,
        "response" | "resource" | "conversion" => Holds::Document,
        _ => return Ok(None),
    };
    let mut status = 200;
    if kind == "response" && media.is_none_or(|media| media.contains("http")) {
        // A 100 or a 103 comes before the reply itself.
        loop {
            header = Header::read(block)?;
            let stated = header.0.split_ascii_whitespace().nth(1).and_then(|status| status.parse().ok());
            status = stated.ok_or_else(|| Cause::Malformed("the response has no HTTP status line".into()))?;
            if status >= 200 || block.fill_buf()?.is_empty() {
                break;
            }
        }
    }
    Ok(Some(Record {
        place: place.clone(),
        offset,
        target,
        status,
        holds,
        fetched,
        header,
        body: Vec::new(),
        chunks: Vec::new(),
    }))
}

/// A page that says what a WET record does: its first line is the title, and each other is a paragraph.
fn page_of_text(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let (title, body) = text.trim().split_once('\n').unwrap_or(("", &text));
    format!("<!doctype html><title>{title}</title><body><p>{}", body.replace('\n', "<p>"))
}
