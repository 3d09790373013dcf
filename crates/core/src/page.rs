//! A document as it was saved or served.

use std::borrow::Cow;
use std::fmt;

use url::Url;

use crate::Time;

/// How much of a body is looked at where its `Content-Type` leaves the question open.
const SNIFFED_BYTES: usize = 512;

/// The bytes of a page or feed, and what is known about where they came from.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Page {
    /// Names the page in results and messages.
    pub id: String,
    /// The address that it was served from, after redirects.
    pub url: Option<Url>,
    /// The HTTP `Content-Type`, whose charset takes part in decoding.
    pub content_type: Option<String>,
    /// When it was downloaded, which "3 hours ago" on it counts back from.
    pub fetched: Option<Time>,
    /// The body, with any transfer or content coding already removed.
    pub bytes: Vec<u8>,
}

impl Page {
    /// A page with no address or header.
    pub fn new(id: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { id: id.into(), bytes: bytes.into(), ..Self::default() }
    }

    /// Sets the address that relative links resolve against.
    #[must_use]
    pub fn with_url(mut self, url: Url) -> Self {
        self.url = Some(url);
        self
    }

    /// Sets the HTTP `Content-Type`.
    #[must_use]
    pub fn with_content_type(mut self, content_type: impl Into<String>) -> Self {
        self.content_type = Some(content_type.into());
        self
    }

    /// Sets when it was downloaded.
    #[must_use]
    pub fn with_fetched(mut self, fetched: Time) -> Self {
        self.fetched = Some(fetched);
        self
    }

    /// The `Content-Type` without its parameters, in lower case.
    pub fn media_type(&self) -> Option<String> {
        self.content_type.as_deref().and_then(media_type)
    }

    /// Whether this is a web page: it was served as HTML, or with no type and is not binary, or as plain text
    /// and starts with a tag.
    pub fn is_html(&self) -> bool {
        let head = &self.bytes[..self.bytes.len().min(SNIFFED_BYTES)];
        match self.media_type().as_deref() {
            Some("text/plain") => {
                head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start().starts_with(b"<")
            }
            Some(_) => may_be_html(self.content_type.as_deref()),
            None => {
                let is_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
                is_utf16 || !head.starts_with(b"%PDF-") && !head.contains(&0)
            }
        }
    }

    /// The page's text and the encoding that it was read in: see [`decode`](crate::decode).
    pub fn decode(&self) -> crate::Decoded<'_> {
        crate::decode(&self.bytes, self.content_type.as_deref())
    }

    /// The page's source text. Clean UTF-8 is borrowed, not copied.
    pub fn text(&self) -> Cow<'_, str> {
        self.decode().text
    }
}

/// Whether a `Content-Type` says HTML, or is missing: for deciding before a body is read. With the body at
/// hand, ask [`Page::is_html`].
pub fn may_be_html(content_type: Option<&str>) -> bool {
    content_type.and_then(media_type).is_none_or(|media| media.contains("html"))
}

fn media_type(content_type: &str) -> Option<String> {
    let media = content_type.split(';').next()?.trim();
    (!media.is_empty()).then(|| media.to_ascii_lowercase())
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("id", &self.id)
            .field("content_type", &self.content_type)
            .field("bytes", &self.bytes.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_decides_and_else_the_first_bytes() {
        for (content_type, body, want) in [
            (Some("TEXT/HTML; charset=gbk"), "plain words", true),
            (Some("application/xhtml+xml"), "<html/>", true),
            (Some("application/pdf; name=a.html"), "<html>", false),
            (Some("text/plain"), "\u{feff}\n<!doctype html>", true),
            (Some("text/plain"), "a < b", false),
            (None, "plain words", true),
            (None, "%PDF-1.7", false),
            (Some(""), "GIF89a\0", false),
        ] {
            let page = Page { content_type: content_type.map(Into::into), ..Page::new("", body) };
            assert_eq!(page.is_html(), want, "{content_type:?} {body}");
        }
    }
}
