//! One request and its reply.

use std::io::{self, Read};
use std::sync::Arc;

use ureq::http::{self, HeaderMap, Uri};
use ureq::tls::TlsConfig;
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Timeout};
use webmine_core::{FetchError, Request};

use super::Settings;
use super::address::{NotPublic, PublicOnly, is_public};
use crate::body::decompress;

pub(super) struct Wire {
    /// For hosts that the user named, and for the proxy.
    open: Agent,
    guarded: Agent,
}

pub(super) struct Reply {
    pub(super) status: u16,
    headers: HeaderMap,
    /// Read only on success.
    pub(super) body: Vec<u8>,
}

pub(super) struct Failure {
    pub(super) error: FetchError,
    /// The connection broke, so another try may work.
    pub(super) may_pass: bool,
}

/// What becomes of a body that is over a size.
#[derive(Clone, Copy)]
pub(super) enum Cap {
    Refuse(usize),
    Cut(usize),
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }
}

impl Wire {
    pub(super) fn new(settings: &Settings) -> Self {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with a C compiler alone"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build();
        let config = |proxy| {
            Agent::config_builder()
                .proxy(proxy)
                .tls_config(tls.clone())
                .http_status_as_error(false)
                .max_redirects(0)
                .user_agent(settings.user_agent.as_str())
                .accept_encoding("gzip, br")
                .timeout_resolve(Some(settings.connect_timeout))
                .timeout_connect(Some(settings.connect_timeout))
                .timeout_per_read(Some(settings.read_timeout))
                .timeout_per_write(Some(settings.read_timeout))
                .timeout_global(Some(settings.total_timeout))
                .build()
        };
        Self {
            open: config(settings.proxy.clone()).new_agent(),
            guarded: Agent::with_parts(config(None), DefaultConnector::default(), PublicOnly::default()),
        }
    }

    /// Sends `request`, to a public address unless its host and port are `named`.
    pub(super) fn send(&self, request: &Request, named: bool, cap: Cap) -> Result<Reply, Failure> {
        let uri = Uri::try_from(request.url.as_str().replace('`', "%60")).map_err(http::Error::from)?;
        let proxied = self.open.config().proxy().is_some_and(|proxy| !proxy.is_no_proxy(&uri));
        if proxied && !named {
            // The proxy connects, so the most that can be checked is what the name means here.
            let addresses = request.url.socket_addrs(|| None).unwrap_or_default();
            if let Some(address) = addresses.iter().find(|address| !is_public(address.ip())) {
                return Err(ureq::Error::Other(Box::new(NotPublic(address.ip()))).into());
            }
        }
        let agent = if named || proxied { &self.open } else { &self.guarded };
        let head = http::Request::builder().uri(uri);
        let head = request.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
        let response = match &request.body {
            Some(body) => {
                agent.run(head.method("POST").header("content-type", &body.content_type).body(&body.bytes)?)
            }
            None => agent.run(head.body(())?),
        };
        let (head, body) = response?.into_parts();
        let mut reply = Reply { status: head.status.as_u16(), headers: head.headers, body: Vec::new() };
        if head.status.is_success() {
            let (Cap::Refuse(limit) | Cap::Cut(limit)) = cap;
            let read = body.into_reader().take((limit as u64).saturating_add(1)).read_to_end(&mut reply.body);
            if read.map_err(ureq::Error::from)? > limit && matches!(cap, Cap::Refuse(_)) {
                return Err(FetchError::TooLarge { limit: limit as u64 }.into());
            }
            let codings = reply.header("content-encoding").unwrap_or_default();
            reply.body = decompress(reply.body, &codings, limit).map_err(FetchError::from)?;
        }
        Ok(reply)
    }
}

impl From<FetchError> for Failure {
    fn from(error: FetchError) -> Self {
        Self { error, may_pass: false }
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
        let (message, may_pass) = match error {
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
        Self { error: FetchError::Failed(message), may_pass }
    }
}
