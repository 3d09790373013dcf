//! One request and its reply.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use ureq::http::{self, HeaderMap, HeaderValue, Uri};
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Proxy, ProxyProtocol, Timeout};
use webmine_core::{FetchError, Request};

use super::address::{NotPublic, PublicOnly, keep_public};
use super::lookup::CachedResolver;
use super::{Settings, proxy};
use crate::body::decompress;
use crate::parallel::lock;

/// The headers that send a server's own bytes back to it.
const VALIDATORS: [&str; 2] = ["if-none-match", "if-modified-since"];

/// The connections of a client.
#[derive(Default)]
pub(super) struct Wire {
    agents: Mutex<HashMap<Route, Agent>>,
    /// Loaded for the first encrypted connection.
    tls: OnceLock<TlsConfig>,
}

/// How a host is reached.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Route {
    proxy: Option<Proxy>,
    /// Only public addresses are connected to.
    is_guarded: bool,
    is_encrypted: bool,
}

pub(super) struct Reply {
    pub(super) status: u16,
    headers: HeaderMap,
    /// Read only on success.
    pub(super) body: Vec<u8>,
}

pub(super) struct Failure {
    pub(super) error: FetchError,
    /// The connection broke, so a retry may work.
    pub(super) is_broken: bool,
}

/// What becomes of a body that is over a size.
#[derive(Clone, Copy)]
pub(super) enum Cap {
    Refuse(usize),
    Cut(usize),
}

impl Reply {
    /// A header, each byte read as one character, so that it can be sent back as it came.
    pub(super) fn header(&self, name: &str) -> Option<String> {
        self.all_headers(name).next()
    }

    pub(super) fn all_headers(&self, name: &str) -> impl Iterator<Item = String> {
        self.headers.get_all(name).iter().map(as_text)
    }

    pub(super) fn headers(&self) -> impl Iterator<Item = (String, String)> {
        self.headers.iter().map(|(name, value)| (name.to_string(), as_text(value)))
    }

    /// Where a redirect leads. Bytes outside ASCII, in GBK as in UTF-8, go back to the server percent-encoded.
    pub(super) fn location(&self) -> Option<String> {
        let value = self.headers.get("location").filter(|_| matches!(self.status, 301..=303 | 307 | 308))?;
        Some(percent_encoding::percent_encode(value.as_bytes(), percent_encoding::CONTROLS).to_string())
    }
}

impl Route {
    /// The way to an address, which must be public unless its host and port are `named`.
    fn to(url: &url::Url, named: bool, settings: &Settings) -> Result<Self, Failure> {
        let mut proxy = settings.proxies.for_url(url)?.cloned();
        if let Some(remote) = proxy.as_mut().filter(|proxy| !named && !proxy.resolve_target()) {
            // The proxy looks the name up, so the most that can be checked is what it means here.
            let addresses = url.socket_addrs(|| None).unwrap_or_default();
            if keep_public(&addresses)?.len() < addresses.len() {
                *remote = proxy::resolving_locally(remote)?;
            }
        }
        let is_encrypted = url.scheme() == "https"
            || proxy.as_ref().is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https);
        let is_guarded = !named && proxy.as_ref().is_none_or(Proxy::resolve_target);
        Ok(Self { proxy, is_guarded, is_encrypted })
    }
}

/// Trusts the system's roots, or those of `SSL_CERT_FILE`, and Mozilla's, as a slim image has none.
fn tls_config(further_roots: &[u8]) -> TlsConfig {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let system = rustls_native_certs::load_native_certs().certs;
    let known = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let mut roots: Vec<_> = known.map(|der| Certificate::from_der(der).to_owned()).collect();
    for item in ureq::tls::parse_pem(further_roots).map_while(Result::ok) {
        if let PemItem::Certificate(certificate) = item {
            roots.push(certificate);
        }
    }
    let roots = RootCerts::Specific(Arc::new(roots));
    TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build()
}

fn as_text(value: &HeaderValue) -> String {
    value.as_bytes().iter().copied().map(char::from).collect()
}

/// The bytes of a header that [`Reply::header`] read; `None` for any other text.
fn as_received(value: &str) -> Option<HeaderValue> {
    let bytes: Option<Vec<u8>> = value.chars().map(|c| u8::try_from(c).ok()).collect();
    HeaderValue::from_bytes(&bytes?).ok()
}

impl Wire {
    fn agent(&self, route: Route, settings: &Settings) -> Agent {
        let connect = |route: &Route| {
            let mut config = Agent::config_builder()
                .proxy(route.proxy.clone())
                .http_status_as_error(false)
                .max_redirects(0)
                .user_agent(settings.user_agent.as_str())
                .accept_encoding("gzip, br")
                .timeout_resolve(Some(settings.connect_timeout))
                .timeout_connect(Some(settings.connect_timeout))
                .timeout_per_read(Some(settings.read_timeout))
                .timeout_per_write(Some(settings.read_timeout))
                .timeout_global(Some(settings.total_timeout));
            if route.is_encrypted {
                config = config.tls_config(self.tls.get_or_init(|| tls_config(&settings.roots)).clone());
            }
            if route.is_guarded {
                Agent::with_parts(config.build(), DefaultConnector::default(), PublicOnly::default())
            } else {
                Agent::with_parts(config.build(), DefaultConnector::default(), CachedResolver::default())
            }
        };
        lock(&self.agents).entry(route).or_insert_with_key(connect).clone()
    }

    /// Sends `request`, to a public address unless its host and port are `named`.
    pub(super) fn send(
        &self,
        request: &Request,
        named: bool,
        cap: Cap,
        settings: &Settings,
    ) -> Result<Reply, Failure> {
        let uri = Uri::try_from(request.url.as_str().replace('`', "%60")).map_err(http::Error::from)?;
        let agent = self.agent(Route::to(&request.url, named, settings)?, settings);
        let mut head = http::Request::builder().uri(uri);
        for (name, value) in &request.headers {
            head = with_header(head, name, value);
        }
        let response = match &request.body {
            Some(body) => {
                agent.run(head.method("POST").header("content-type", &body.content_type).body(&body.bytes)?)
            }
            None => agent.run(head.body(())?),
        };
        let (head, body) = response?.into_parts();
        let mut reply = Reply { status: head.status.as_u16(), headers: head.headers, body: Vec::new() };
        if head.status.is_success() {
            let codings = reply.header("content-encoding").unwrap_or_default();
            reply.body = read_body(body, &codings, cap)?;
        }
        Ok(reply)
    }
}

/// Cookies and validators go back as the bytes that they came as. Other headers are sent as UTF-8.
fn with_header(head: http::request::Builder, name: &str, value: &str) -> http::request::Builder {
    let is_validator = VALIDATORS.iter().any(|known| known.eq_ignore_ascii_case(name));
    if (is_validator || name.eq_ignore_ascii_case("cookie"))
        && let Some(received) = as_received(value)
    {
        head.header(name, received)
    } else if is_validator {
        // Without it the server only sends the whole document.
        head
    } else {
        head.header(name, value.as_bytes())
    }
}

fn read_body(body: ureq::Body, codings: &str, cap: Cap) -> Result<Vec<u8>, Failure> {
    let (Cap::Refuse(limit) | Cap::Cut(limit)) = cap;
    let mut bytes = Vec::new();
    let one_too_many = (limit as u64).saturating_add(1);
    body.into_reader().take(one_too_many).read_to_end(&mut bytes).map_err(ureq::Error::from)?;
    if bytes.len() > limit && matches!(cap, Cap::Refuse(_)) {
        return Err(FetchError::TooLarge { limit: limit as u64 }.into());
    }
    Ok(decompress(bytes, codings, limit).map_err(FetchError::from)?)
}

impl From<FetchError> for Failure {
    fn from(error: FetchError) -> Self {
        Self { error, is_broken: false }
    }
}

impl From<http::Error> for Failure {
    fn from(error: http::Error) -> Self {
        FetchError::Failed(format!("the request cannot be written: {error}")).into()
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let (message, is_broken) = match error {
            ureq::Error::Other(error) if error.is::<NotPublic>() => {
                return FetchError::Refused(error.to_string()).into();
            }
            ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
                ("timed out while connecting".into(), true)
            }
            ureq::Error::Timeout(_) => ("timed out before the reply was complete".into(), false),
            ureq::Error::Io(error) => match error.kind() {
                UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => {
                    ("the reply was cut short".into(), true)
                }
                _ => (error.to_string(), false),
            },
            other => (other.to_string(), false),
        };
        Self { error: FetchError::Failed(message), is_broken }
    }
}
