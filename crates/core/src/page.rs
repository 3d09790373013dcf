//! A document as it was saved or served.

use std::borrow::Cow;
use std::fmt;

use url::Url;

/// The bytes of a page or feed, and what is known about where they came from.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Page {
    /// Names the page in results and messages.
    pub id: String,
    /// The address that it was served from, after redirects.
    pub url: Option<Url>,
    /// The HTTP `Content-Type`, whose charset takes part in decoding.
    pub content_type: Option<String>,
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

    /// The page's text and the encoding that it was read in: see [`decode`](crate::decode).
    pub fn decode(&self) -> crate::Decoded<'_> {
        crate::decode(&self.bytes, self.content_type.as_deref())
    }

    /// The page's source text. Clean UTF-8 is borrowed, not copied.
    pub fn text(&self) -> Cow<'_, str> {
        self.decode().text
    }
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
