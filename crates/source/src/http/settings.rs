//! The client's settings.

use std::time::Duration;

use url::{Origin, Url};
use webmine_core::Fetch;

use super::Client;
use super::proxy::Proxies;
use crate::DEFAULT_MAX_BYTES;

/// How a [`Client`] behaves. The defaults are polite and safe.
#[derive(Clone)]
pub struct Settings {
    pub(super) delay: Duration,
    pub(super) connect_timeout: Duration,
    pub(super) read_timeout: Duration,
    pub(super) total_timeout: Duration,
    pub(super) max_bytes: usize,
    pub(super) max_redirects: u32,
    pub(super) retries: u32,
    pub(super) backoff: Duration,
    pub(super) max_wait: Duration,
    pub(super) user_agent: String,
    pub(super) obey_robots: bool,
    pub(super) keep_cookies: bool,
    pub(super) proxies: Proxies,
    pub(super) headers: Vec<OriginHeader>,
    pub(super) cookies: Vec<(Origin, String)>,
    pub(super) roots: Vec<u8>,
    allowed: Vec<Url>,
}

/// A header that only one origin is sent.
#[derive(Clone)]
pub(super) struct OriginHeader {
    pub(super) origin: Origin,
    pub(super) name: String,
    pub(super) value: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            delay: Duration::from_secs(1),
            connect_timeout: Duration::from_secs(10),
            read_timeout: Duration::from_secs(20),
            total_timeout: Duration::from_secs(60),
            max_bytes: DEFAULT_MAX_BYTES,
            max_redirects: 10,
            retries: 2,
            backoff: Duration::from_secs(1),
            max_wait: Duration::from_secs(60),
            user_agent: concat!("webmine/", env!("CARGO_PKG_VERSION")).into(),
            obey_robots: true,
            keep_cookies: true,
            proxies: Proxies::from_variables(|name| std::env::var(name).ok()),
            headers: Vec::new(),
            cookies: Vec::new(),
            roots: Vec::new(),
            allowed: Vec::new(),
        }
    }
}

impl Settings {
    /// The pause between requests to one host (1 s). A longer `Crawl-delay` in robots.txt wins.
    #[must_use]
    pub fn delay(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    /// The limit on looking a host up, and on connecting to it (10 s).
    #[must_use]
    pub fn connect_timeout(mut self, connect_timeout: Duration) -> Self {
        self.connect_timeout = connect_timeout;
        self
    }

    /// The limit on a server's silence (20 s).
    #[must_use]
    pub fn read_timeout(mut self, read_timeout: Duration) -> Self {
        self.read_timeout = read_timeout;
        self
    }

    /// The limit on one request, from its start to the last byte of the reply (60 s).
    #[must_use]
    pub fn total_timeout(mut self, total_timeout: Duration) -> Self {
        self.total_timeout = total_timeout;
        self
    }

    /// The limit on a reply, counted after decompression (32 MiB).
    #[must_use]
    pub fn max_bytes(mut self, max_bytes: usize) -> Self {
        self.max_bytes = max_bytes;
        self
    }

    /// How many redirects are followed (10).
    #[must_use]
    pub fn max_redirects(mut self, max_redirects: u32) -> Self {
        self.max_redirects = max_redirects;
        self
    }

    /// How often a request is retried after a transient failure (2).
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// The pause before the first retry, which doubles for each further one (1 s).
    #[must_use]
    pub fn backoff(mut self, backoff: Duration) -> Self {
        self.backoff = backoff;
        self
    }

    /// The longest pause that a server can impose (60 s). If `Retry-After` asks for more, requests to
    /// the host fail at once until that time.
    #[must_use]
    pub fn max_wait(mut self, max_wait: Duration) -> Self {
        self.max_wait = max_wait;
        self
    }

    /// The `User-Agent` (`webmine/` and the version). Its first word is the name sought in robots.txt.
    #[must_use]
    pub fn user_agent(mut self, user_agent: &str) -> Self {
        self.user_agent = user_agent.into();
        self
    }

    /// Whether robots.txt is read and obeyed (yes).
    #[must_use]
    pub fn obey_robots(mut self, obey_robots: bool) -> Self {
        self.obey_robots = obey_robots;
        self
    }

    /// Whether the cookies that an origin sets are sent back to it, for as long as the client lives (yes).
    #[must_use]
    pub fn keep_cookies(mut self, keep_cookies: bool) -> Self {
        self.keep_cookies = keep_cookies;
        self
    }

    /// Sends a header with every request to the scheme, host and port of `site`, and with no other. A
    /// request's own header of that name wins.
    #[must_use]
    pub fn header(mut self, site: &Url, name: impl Into<String>, value: impl Into<String>) -> Self {
        let (name, value) = (name.into(), value.into());
        if name.eq_ignore_ascii_case("cookie") {
            return self.cookies(site, value);
        }
        self.headers.push(OriginHeader { origin: site.origin(), name, value });
        self
    }

    /// Starts with these cookies, written `a=1; b=2`, for the scheme, host and port of `site`.
    #[must_use]
    pub fn cookies(mut self, site: &Url, cookies: impl Into<String>) -> Self {
        self.cookies.push((site.origin(), cookies.into()));
        self
    }

    /// Trusts the certificates of a PEM file, beside the system's and Mozilla's.
    #[must_use]
    pub fn trust(mut self, pem: &[u8]) -> Self {
        self.roots.extend(pem.iter().chain(b"\n"));
        self
    }

    /// Connects directly, whatever `http_proxy`, `https_proxy` and `all_proxy` say.
    #[must_use]
    pub fn no_proxy(mut self) -> Self {
        self.proxies = Proxies::default();
        self
    }

    /// Sends every request through an HTTP, HTTPS or SOCKS proxy; `None` if `url` cannot be one.
    pub fn proxy(mut self, url: &Url) -> Option<Self> {
        self.proxies = Proxies::only(ureq::Proxy::new(url.as_str()).ok()?);
        Some(self)
    }

    /// Starts the client with [`Client::allow`] called for `url`.
    #[must_use]
    pub fn allow(mut self, url: &Url) -> Self {
        self.allowed.push(url.clone());
        self
    }

    /// Makes the client. Nothing is sent until it is asked for a page.
    pub fn build(mut self) -> Client {
        let allowed = std::mem::take(&mut self.allowed);
        let client = Client::new(self);
        for url in &allowed {
            client.allow(url);
        }
        client
    }
}

/// Leaves out addresses, which may hold credentials.
impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("delay", &self.delay)
            .field("user_agent", &self.user_agent)
            .finish_non_exhaustive()
    }
}
