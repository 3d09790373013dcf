//! A polite, safe HTTP client.
//!
//! ```no_run
//! use webmine_core::{Fetch, Url};
//! use webmine_source::http::Settings;
//!
//! let url = Url::parse("https://daily.example/")?;
//! let client = Settings::default().allow(&url).build();
//! println!("{}", client.get(&url)?.text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod robots;
mod settings;
mod wire;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};
use webmine_core::{Fetch, FetchError, Page, Request, Response, Time, Zone, without_credentials};

pub use self::address::is_public;
use self::robots::Rules;
pub use self::settings::Settings;
use self::wire::{Cap, Reply, Wire};
use crate::body::gunzip;
use crate::parallel::lock;

const FORM: &str = "application/x-www-form-urlencoded";
/// The only headers of a request that follow it to another origin.
const HARMLESS_HEADERS: [&str; 4] = ["accept", "accept-language", "if-modified-since", "if-none-match"];
/// A `Retry-After` beyond this is taken as this.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// The live web as a [`Fetch`]. Share one client between threads: each host gets one request at a time,
/// with a pause between them, while different hosts are served in parallel.
///
/// It obeys robots.txt, except for a POST that is not a form (a webhook's). It speaks only HTTP and HTTPS,
/// and only to [public](is_public) addresses, unless the host and port were given to [`allow`](Self::allow).
pub struct Client {
    settings: Settings,
    wire: OnceLock<Wire>,
    /// The origins that the user named, each with its `Authorization`.
    named: Mutex<HashMap<Origin, Option<String>>>,
    turns: Locks<String, Turn>,
    robots: Locks<Origin, Option<Rules>>,
}

/// A lock for each key.
type Locks<K, V> = Mutex<HashMap<K, Arc<Mutex<V>>>>;

fn lock_for<K: Eq + std::hash::Hash, V: Default>(locks: &Locks<K, V>, key: K) -> Arc<Mutex<V>> {
    lock(locks).entry(key).or_default().clone()
}

/// When a host may be asked again.
#[derive(Default)]
struct Turn {
    last: Option<Instant>,
    /// The end of a back-off or a `Retry-After`.
    paused: Option<Instant>,
}

/// What a request is for.
#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Page,
    Robots,
}

impl Default for Client {
    fn default() -> Self {
        Settings::default().build()
    }
}

impl Client {
    fn new(settings: Settings) -> Self {
        let (named, turns, robots) = Default::default();
        Self { settings, wire: OnceLock::new(), named, turns, robots }
    }

    /// Follows redirects to the final reply and its address.
    fn follow(&self, request: &Request, errand: Errand) -> Result<(Url, Reply), FetchError> {
        let mut request = request.clone();
        request.headers.extend(authorization(&request.url).map(|value| ("authorization".into(), value)));
        for _ in 0..=self.settings.max_redirects {
            if !matches!(request.url.scheme(), "http" | "https") {
                return Err(FetchError::Refused(format!(
                    "the scheme `{}` is not HTTP",
                    request.url.scheme()
                )));
            }
            request.url = without_credentials(&request.url);
            request.url.set_fragment(None);
            let is_form = request.body.as_ref().is_some_and(|body| is_form(&body.content_type));
            let obeys =
                self.settings.obey_robots && errand == Errand::Page && (request.body.is_none() || is_form);
            let crawl_delay = if obeys { self.check_robots(&request.url)? } else { Duration::ZERO };
            let delay = self.settings.delay.max(crawl_delay.min(self.settings.max_wait));
            let reply = self.insist(&request, errand, delay)?;
            let location = reply.header("location").filter(|_| matches!(reply.status, 301..=303 | 307 | 308));
            let Some(location) = location else { return Ok((request.url, reply)) };
            let target = request.url.join(&location);
            let target =
                target.map_err(|error| FetchError::Failed(format!("a redirect to a bad URL: {error}")))?;
            if target.origin() != request.url.origin() {
                request
                    .headers
                    .retain(|(name, _)| HARMLESS_HEADERS.iter().any(|ok| ok.eq_ignore_ascii_case(name)));
            }
            match reply.status {
                301..=303 if is_form => request.body = None,
                // A webhook that has moved for good still gets its message; one that sends us to a page has not taken it.
                302 | 303 if request.body.is_some() => return Err(FetchError::Status(reply.status)),
                _ => {}
            }
            request.url = target;
        }
        Err(match errand {
            Errand::Page => {
                FetchError::Failed(format!("more than {} redirects", self.settings.max_redirects))
            }
            Errand::Robots => FetchError::Status(404),
        })
    }

    fn check_robots(&self, url: &Url) -> Result<Duration, FetchError> {
        let rules = lock_for(&self.robots, url.origin());
        let mut rules = lock(&rules);
        rules.take_if(|rules| !rules.is_fresh());
        let read = || {
            let mut file = url.clone();
            file.set_path("/robots.txt");
            file.set_query(None);
            // Uncompressed, so that a file over the limit can be cut.
            let request = Request::get(file).with_header("accept-encoding", "identity");
            let reply = self.follow(&request, Errand::Robots).and_then(|(_, reply)| successful(reply));
            Rules::new(&self.settings.user_agent, reply.map(|reply| reply.body))
        };
        rules.get_or_insert_with(read).check(url)
    }

    /// Sends one request in its host's turn, again if it fails in a way that may pass.
    fn insist(&self, request: &Request, errand: Errand, delay: Duration) -> Result<Reply, FetchError> {
        let named = lock(&self.named).get(&request.url.origin()).cloned();
        let mut request = request.clone();
        if !request.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization")) {
            request.headers.extend(named.clone().flatten().map(|value| ("authorization".into(), value)));
        }
        let cap = match errand {
            Errand::Page => Cap::Refuse(self.settings.max_bytes),
            Errand::Robots => Cap::Cut(robots::MAX_BYTES),
        };
        let wire = self.wire.get_or_init(|| Wire::new(&self.settings));
        let turn = lock_for(&self.turns, request.url.host_str().unwrap_or_default().into());
        let mut turn = lock(&turn);
        let mut tries = 0;
        loop {
            self.wait(&turn, delay)?;
            let outcome = wire.send(&request, named.is_some(), cap);
            if errand == Errand::Page {
                turn.last = Some(Instant::now());
            }
            // A POST is repeated only where the server says that it did nothing.
            let (again, asked) = match &outcome {
                Ok(reply) if matches!(reply.status, 429 | 503) => (true, retry_after(reply)),
                Ok(reply) => (request.body.is_none() && matches!(reply.status, 408 | 500 | 502 | 504), None),
                Err(failure) => (request.body.is_none() && failure.may_pass, None),
            };
            let again = again && tries < self.settings.retries && asked <= Some(self.settings.max_wait);
            let backoff =
                self.settings.backoff.saturating_mul(1 << tries.min(16)).min(self.settings.max_wait);
            turn.paused =
                asked.or(again.then_some(backoff)).and_then(|pause| Instant::now().checked_add(pause));
            if !again {
                return outcome.map_err(|failure| failure.error);
            }
            tries += 1;
        }
    }

    fn wait(&self, turn: &Turn, delay: Duration) -> Result<(), FetchError> {
        let pause = turn.paused.map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()));
        if pause > self.settings.max_wait {
            return Err(FetchError::Refused(format!(
                "the server asked for {} s more of rest",
                pause.as_secs()
            )));
        }
        thread::sleep(
            turn.last.map_or(Duration::ZERO, |last| delay.saturating_sub(last.elapsed())).max(pause),
        );
        Ok(())
    }
}

impl Fetch for Client {
    /// Lets requests reach this URL's host and port even at a loopback or private address, and sends its
    /// `user:password@`, if any, to that origin. Call it for URLs that the user named, never for links.
    fn allow(&self, url: &Url) {
        let mut named = lock(&self.named);
        let known = named.get(&url.origin()).cloned();
        let authorization = authorization(url).or(known.clone().flatten());
        if known != Some(authorization.clone()) {
            named.insert(url.origin(), authorization);
            // What was refused before may be read now.
            lock(&self.robots).remove(&url.origin());
        }
    }

    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        let (url, reply) = self.follow(request, Errand::Page)?;
        let reply = successful(reply)?;
        let [content_type, etag, last_modified] =
            ["content-type", "etag", "last-modified"].map(|name| reply.header(name));
        let id = without_credentials(&request.url).into();
        // Sitemaps are often served as gzip files.
        let bytes = gunzip(reply.body, self.settings.max_bytes)?;
        let mut response = Response::new(Page {
            id,
            url: Some(url),
            content_type,
            fetched: Some(webmine_core::Time::now()),
            bytes,
        });
        (response.etag, response.last_modified) = (etag, last_modified);
        Ok(response)
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("settings", &self.settings).finish_non_exhaustive()
    }
}

fn is_form(content_type: &str) -> bool {
    content_type.starts_with(FORM) || content_type.starts_with("multipart/form-data")
}

fn successful(reply: Reply) -> Result<Reply, FetchError> {
    match reply.status {
        200..300 => Ok(reply),
        304 => Err(FetchError::NotModified),
        status => Err(FetchError::Status(status)),
    }
}

fn authorization(url: &Url) -> Option<String> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or(""));
    (pair != ":")
        .then(|| format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair)))))
}

fn retry_after(reply: &Reply) -> Option<Duration> {
    let value = reply.header("retry-after")?;
    let until = || Some(Time::parse(&value, Zone::UTC).ok()?.timestamp() - Time::now().timestamp());
    let seconds = value.trim().parse::<i64>().ok().or_else(until)?;
    Some(Duration::from_secs(seconds.try_into().unwrap_or(0)).min(MAX_RETRY_AFTER))
}
