//! Telling the format of an input by its first bytes and its name.

use std::path::Path;

use crate::Kind;

/// A file format, as far as reading needs to know it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Html,
    Warc,
    Wacz,
    JsonLines,
    Table,
    Workbook,
    Feed,
    Opml,
    /// One that is known, and is not read: what it is, and any advice.
    Foreign(&'static str),
    Unknown,
}

/// How many of an input's first bytes are looked at.
pub(crate) const HEAD_BYTES: usize = 16 << 10;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const FOREIGN: [(&[u8], &str); 12] = [
    (b"%PDF-", "a PDF file"),
    (b"filedesc://", "an ARC file; convert it to WARC, such as with `warcio recompress`"),
    (ZIP, "a zip file, or a document packed as one; unpack it, or save it as .xlsx or .csv"),
    (COMPOUND_FILE, "an Office document"),
    (b"{\\rtf", "an RTF document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"SQLite format 3", "a database; `webmine export` reads a store"),
    (b"PAR1", "a Parquet file"),
    (b"\xfd7zXZ", "an xz file; unpack it"),
    (b"Rar!\x1a", "a RAR file; unpack it"),
];

impl Format {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Html | Self::Warc | Self::Wacz | Self::Foreign(_) | Self::Unknown => Kind::Pages,
            Self::JsonLines | Self::Table | Self::Workbook => Kind::Rows,
            Self::Feed => Kind::Feed,
            Self::Opml => Kind::Opml,
        }
    }

    /// The format that a file's name states.
    pub(crate) fn of_name(name: &str) -> Self {
        let extension = Path::new(without_gz(name)).extension().unwrap_or_default();
        match extension.to_ascii_lowercase().as_encoded_bytes() {
            b"html" | b"htm" | b"shtml" | b"xhtml" | b"mhtml" | b"mht" => Self::Html,
            b"warc" | b"wet" => Self::Warc,
            b"wacz" => Self::Wacz,
            b"xlsx" | b"xlsm" | b"xls" => Self::Workbook,
            b"jsonl" | b"ndjson" => Self::JsonLines,
            b"csv" | b"tsv" | b"tab" => Self::Table,
            b"rss" | b"atom" => Self::Feed,
            b"opml" => Self::Opml,
            _ => Self::Unknown,
        }
    }

    /// The format of a file, by its first bytes and then by its name.
    pub(crate) fn of(name: &str, head: &[u8]) -> Self {
        match (Self::of_name(name), Self::of_head(head)) {
            (named @ (Self::JsonLines | Self::Table), Self::Feed) => named,
            (named @ (Self::Workbook | Self::Wacz), _) if head.starts_with(ZIP) => named,
            (Self::Workbook, _) if head.starts_with(COMPOUND_FILE) => Self::Workbook,
            (Self::Workbook, Self::Html) => {
                Self::Foreign("a web page under a workbook's name; open it in Excel and save it as .xlsx")
            }
            (named, Self::Unknown) | (named @ (Self::Html | Self::JsonLines), Self::Table) => named,
            (_, shown) => shown,
        }
    }

    /// The format that a file's signature states.
    pub(crate) fn of_signature(head: &[u8]) -> Option<Self> {
        let head = head[..head.len().min(HEAD_BYTES)].trim_ascii_start();
        let holds = |part: &[u8]| head.starts_with(ZIP) && memchr::memmem::find(head, part).is_some();
        if holds(b"xl/") && !holds(b"xl/workbook.bin") {
            return Some(Self::Workbook);
        } else if holds(b"datapackage.json") || holds(b".warc") || holds(b"pages/pages.jsonl") {
            return Some(Self::Wacz);
        }
        FOREIGN.iter().find(|(signature, _)| head.starts_with(signature)).map(|(_, what)| Self::Foreign(what))
    }

    /// The format that the first bytes show, after any gzip is undone.
    pub(crate) fn of_head(head: &[u8]) -> Self {
        if let Some(format) = Self::of_signature(head) {
            return format;
        }
        // Only ASCII matters here, and without its zero bytes UTF-16 reads as ASCII too.
        let head = &head[..head.len().min(HEAD_BYTES)];
        let ascii: String = head.iter().filter(|b| matches!(b, 1..=127)).map(|&b| char::from(b)).collect();
        let text = ascii.trim_start();
        if text.starts_with("WARC/") {
            Self::Warc
        } else if crate::mhtml::is_mhtml(head) {
            Self::Html
        } else if text.starts_with('<') {
            Self::of_markup(text)
        } else if text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{')) {
            Self::JsonLines
        } else if text.starts_with('{') {
            let is_feed = text.contains("jsonfeed.org") && text.contains("\"version\"");
            if is_feed { Self::Feed } else { Self::JsonLines }
        } else if !is_binary(head)
            && crate::rows::has_header(webmine_core::decode(head, None).text.trim_start())
        {
            Self::Table
        } else {
            Self::Unknown
        }
    }

    /// The first element that is known decides: servers print stray markup before a feed, too.
    fn of_markup(mut rest: &str) -> Self {
        let mut format = Self::Unknown;
        while let Some((_, tag)) = rest.split_once('<') {
            if tag.starts_with("!--") {
                rest = tag.split_once("-->").map_or("", |(_, after)| after);
                continue;
            }
            let name = tag.split(|c: char| c.is_ascii_whitespace() || c == '>' || c == '/').next();
            match name.and_then(|name| name.rsplit(':').next()).unwrap_or("").to_ascii_lowercase().as_str() {
                "rss" | "feed" | "rdf" | "channel" | "urlset" | "sitemapindex" => return Self::Feed,
                "opml" => return Self::Opml,
                "html" | "head" | "body" => return Self::Html,
                "svg" if format == Self::Unknown => break,
                "title" | "meta" | "div" | "p" | "h1" | "article" => format = Self::Html,
                _ => {}
            }
            rest = tag;
        }
        format
    }
}

/// Text has none of the lowest control bytes, unless it is in UTF-16.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    !matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) && head.iter().any(|&byte| byte < 8)
}

/// Whether a file's name says that it is a picture, a style sheet or the like, so that it need not be opened.
pub(crate) fn is_named_asset(path: &Path) -> bool {
    const ASSETS: [&str; 14] = [
        "css", "js", "png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "woff", "woff2", "ttf", "pdf", "mp4",
    ];
    path.extension().is_some_and(|extension| ASSETS.iter().any(|asset| extension.eq_ignore_ascii_case(asset)))
}

fn without_gz(name: &str) -> &str {
    [".gz", ".GZ", ".zst"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// A file's name without `.gz` and its extension.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Path::new(without_gz(&name)).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
