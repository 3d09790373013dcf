//! How crawlers ask for pages without knowing where pages come from.

use url::Url;

use crate::Page;

/// A source of pages by address: a live site, a mirror folder, a WARC or your own client.
///
/// A closure is one too:
///
/// ```
/// use webmine_core::{Fetch, FetchError, Page, Request, Response, Url};
///
/// let site = |request: &Request| match request.url.path() {
///     "/" => Ok(Response::new(Page::new("home", "<h1>Home</h1>").with_url(request.url.clone()))),
///     _ => Err(FetchError::Status(404)),
/// };
/// assert_eq!(site.get(&Url::parse("https://daily.example/")?)?.id, "home");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Fetch: Send + Sync {
    /// Answers a request, following redirects.
    ///
    /// # Errors
    /// If there is no answer, the request is refused, or the status is not 2xx.
    fn fetch(&self, request: &Request) -> Result<Response, FetchError>;

    /// The page at an address.
    ///
    /// # Errors
    /// As for [`fetch`](Self::fetch).
    fn get(&self, url: &Url) -> Result<Page, FetchError> {
        Ok(self.fetch(&Request::get(url.clone()))?.page)
    }

    /// Says that the user named this address, so a client that keeps off private networks may go there.
    /// Never call it for a link.
    fn allow(&self, _named: &Url) {}
}

impl<F: Fn(&Request) -> Result<Response, FetchError> + Send + Sync> Fetch for F {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self(request)
    }
}

/// A GET, or with a body a POST.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// What to ask for.
    pub url: Url,
    /// What to post.
    pub body: Option<Body>,
    /// Further headers, such as `If-None-Match`.
    pub headers: Vec<(String, String)>,
}

/// What a POST sends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Body {
    /// Its media type.
    pub content_type: String,
    /// Its bytes.
    pub bytes: Vec<u8>,
}

impl Request {
    /// A GET.
    pub fn get(url: Url) -> Self {
        Self { url, body: None, headers: Vec::new() }
    }

    /// A POST.
    pub fn post(url: Url, content_type: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(Body { content_type: content_type.into(), bytes: bytes.into() }), ..Self::get(url) }
    }

    /// Adds a header.
    #[must_use]
    pub fn with_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }
}

/// A successful answer.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response {
    /// The body, with the address that it finally came from.
    pub page: Page,
    /// The `ETag` header, for a later conditional request.
    pub etag: Option<String>,
    /// The `Last-Modified` header, for a later conditional request.
    pub last_modified: Option<String>,
    /// Every header as it was received, for an archive. Empty where the source has none.
    pub headers: Vec<(String, String)>,
    /// The addresses that sent the request on, in order.
    pub redirects: Vec<Redirect>,
}

/// An answer that sent a request on to the next address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redirect {
    /// The address that was asked.
    pub url: Url,
    /// The status that it answered with.
    pub status: u16,
}

impl Response {
    /// An answer with no headers.
    pub fn new(page: Page) -> Self {
        Self { page, etag: None, last_modified: None, headers: Vec::new(), redirects: Vec::new() }
    }
}

/// Why a request brought no page. The caller knows the address, so messages leave it out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// The answer to a conditional request is that nothing changed.
    #[error("not modified")]
    NotModified,
    /// The server answered with this status. A page that a mirror or WARC lacks is a 404.
    #[error("HTTP status {0}")]
    Status(u16),
    /// The site's robots.txt forbids the address.
    #[error("forbidden by robots.txt")]
    Robots,
    /// A safety rule forbids the address.
    #[error("not requested: {0}")]
    Refused(String),
    /// The request was held back for now, as when the server asked for a long pause.
    #[error("not requested: {0}")]
    Postponed(String),
    /// The body is larger than the limit.
    #[error("larger than the limit of {limit} bytes")]
    TooLarge {
        /// The limit, in bytes after decompression.
        limit: u64,
    },
    /// The connection, transfer or file read failed.
    #[error("{0}")]
    Failed(String),
}

impl FetchError {
    /// Whether the same request may succeed later: the connection failed, or the server is busy or broken.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Failed(_) | Self::Postponed(_) => true,
            // 501 and 505 say that the server will never take such a request.
            Self::Status(status) => matches!(status, 408 | 425 | 429 | 500 | 502..=504 | 506..),
            Self::NotModified | Self::Robots | Self::Refused(_) | Self::TooLarge { .. } => false,
        }
    }

    /// Whether there is no such page: status 404 or 410.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Status(404 | 410))
    }
}
