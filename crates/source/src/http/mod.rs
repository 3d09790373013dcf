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
mod cookies;
mod lookup;
mod pacing;
mod proxy;
mod refresh;
mod robots;
mod settings;
mod wire;

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};
use webmine_core::{Fetch, FetchError, Page, Redirect, Request, Response, Time, is_web, without_credentials};

pub use self::address::is_public;
use self::cookies::Jar;
use self::pacing::{NextStep, Turn};
use self::robots::Rules;
pub use self::settings::Settings;
use self::wire::{Cap, Reply, Wire};
use crate::body::gunzip;
use crate::parallel::lock;

const FORM: &str = "application/x-www-form-urlencoded";
/// The only headers of a request that follow it to another origin.
const HARMLESS_HEADERS: [&str; 4] = ["accept", "accept-language", "if-modified-since", "if-none-match"];

/// The live web as a [`Fetch`]. Share one client between threads: each host gets one request at a time,
/// with a pause between them, while different hosts are served in parallel.
///
/// It obeys robots.txt, except for a POST that is not a form (a webhook's). It speaks only HTTP and HTTPS,
/// and only to [public](is_public) addresses, unless the host and port were given to [`allow`](Self::allow).
pub struct Client {
    settings: Settings,
    wire: Wire,
    jar: Mutex<Jar>,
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

/// The last reply to a request, and the way there.
struct Arrival {
    url: Url,
    reply: Reply,
    redirects: Vec<Redirect>,
}

/// What a request is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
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
        let mut jar = Jar::default();
        for (origin, cookies) in &settings.cookies {
            jar.add(origin, cookies);
        }
        Self {
            settings,
            wire: Wire::default(),
            jar: Mutex::new(jar),
            named: Mutex::default(),
            turns: Locks::default(),
            robots: Locks::default(),
        }
    }

    /// Follows redirects to the final reply.
    fn follow(&self, request: &Request, purpose: Purpose) -> Result<Arrival, FetchError> {
        let mut redirects = Vec::new();
        let mut request = request.clone();
        request.headers.extend(authorization(&request.url).map(|value| ("authorization".into(), value)));
        for _ in 0..=self.settings.max_redirects {
            if !is_web(&request.url) {
                let scheme = request.url.scheme();
                return Err(FetchError::Refused(format!("the scheme `{scheme}` is not HTTP")));
            }
            request.url = without_credentials(&request.url);
            request.url.set_fragment(None);
            let is_browsing = purpose == Purpose::Page && !is_webhook(&request);
            let mut delay = self.settings.delay;
            if is_browsing && self.settings.obey_robots {
                let crawl_delay = self.check_robots(&request.url)?;
                delay = delay.max(crawl_delay.min(self.settings.max_wait));
            }
            let reply = self.send_with_retries(&request, purpose, delay)?;
            match redirect_target(&reply, &request.url, is_browsing)? {
                Some(target) => redirects.push(redirect(&mut request, reply.status, target)?),
                None => return Ok(Arrival { url: request.url, reply, redirects }),
            }
        }
        Err(match purpose {
            Purpose::Page => {
                FetchError::Failed(format!("more than {} redirects", self.settings.max_redirects))
            }
            Purpose::Robots => FetchError::Status(404),
        })
    }

    /// Whether robots.txt allows an address, and if so its crawl delay.
    fn check_robots(&self, url: &Url) -> Result<Duration, FetchError> {
        let rules = lock_for(&self.robots, url.origin());
        let mut rules = lock(&rules);
        rules.take_if(|rules| !rules.is_fresh());
        rules.get_or_insert_with(|| self.read_robots(url)).check(url)
    }

    fn read_robots(&self, site: &Url) -> Rules {
        let mut file = site.clone();
        file.set_path("/robots.txt");
        file.set_query(None);
        // Uncompressed, so that a file over the limit can be cut.
        let request = Request::get(file).with_header("accept-encoding", "identity");
        let reply = self.follow(&request, Purpose::Robots).and_then(|arrival| successful(arrival.reply));
        Rules::new(&self.settings.user_agent, reply.map(|reply| reply.body))
    }

    /// Sends one request in its host's turn, and retries it after a transient failure.
    fn send_with_retries(
        &self,
        request: &Request,
        purpose: Purpose,
        delay: Duration,
    ) -> Result<Reply, FetchError> {
        let named = lock(&self.named).get(&request.url.origin()).cloned();
        let cap = match purpose {
            Purpose::Page => Cap::Refuse(self.settings.max_bytes),
            Purpose::Robots => Cap::Cut(robots::MAX_BYTES),
        };
        // A message does not queue behind pages, nor behind the messages for another channel.
        let queue = if is_webhook(request) {
            Some(&request.url[..url::Position::AfterPath])
        } else {
            request.url.host_str()
        };
        let turn = lock_for(&self.turns, queue.unwrap_or_default().into());
        let mut turn = lock(&turn);
        let mut retries = 0;
        loop {
            turn.wait(delay, self.settings.max_wait)?;
            let complete = self.with_origin_headers(request, named.clone().flatten());
            let outcome = self.wire.send(&complete, named.is_some(), cap, &self.settings);
            if let Ok(reply) = &outcome {
                self.keep_cookies(reply, &request.url);
            }
            if purpose == Purpose::Page {
                turn.note_request();
            }
            let NextStep { should_retry, pause } =
                NextStep::after(request, &outcome, retries, &self.settings);
            turn.pause_for(pause);
            if !should_retry {
                return outcome.map_err(|failure| failure.error);
            }
            retries += 1;
            // The rest of an address may hold a key.
            let host = request.url.host_str();
            let status = outcome.ok().map(|reply| reply.status);
            tracing::info!(host, status, tries = retries, ?pause, "retrying a request");
        }
    }

    fn keep_cookies(&self, reply: &Reply, from: &Url) {
        if self.settings.keep_cookies {
            for cookie in reply.all_headers("set-cookie") {
                lock(&self.jar).set(from, &cookie, Time::now().timestamp());
            }
        }
    }

    /// The request with the credentials, headers and cookies of its origin, where it has none of that name.
    fn with_origin_headers(&self, request: &Request, authorization: Option<String>) -> Request {
        let origin = request.url.origin();
        let own = self.settings.headers.iter().filter(|header| header.origin == origin);
        let cookies = lock(&self.jar).header(&request.url, Time::now().timestamp());
        let further = own
            .map(|header| (header.name.clone(), header.value.clone()))
            .chain(authorization.map(|value| ("authorization".into(), value)))
            .chain(cookies.map(|value| ("cookie".into(), value)));
        let mut request = request.clone();
        for (name, value) in further {
            if !request.headers.iter().any(|(known, _)| known.eq_ignore_ascii_case(&name)) {
                request.headers.push((name, value));
            }
        }
        request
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
        let Arrival { url, reply, redirects } = self.follow(request, Purpose::Page)?;
        let reply = successful(reply)?;
        let [content_type, etag, last_modified] =
            ["content-type", "etag", "last-modified"].map(|name| reply.header(name));
        let id = without_credentials(&request.url).into();
        let headers = reply.headers().collect();
        // Sitemaps are often served as gzip files.
        let bytes = gunzip(reply.body, self.settings.max_bytes)?;
        let mut response =
            Response::new(Page { id, url: Some(url), content_type, fetched: Some(Time::now()), bytes });
        response.etag = etag;
        response.last_modified = last_modified;
        response.headers = headers;
        response.redirects = redirects;
        Ok(response)
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// Where a reply sends us: by its `Location`, or for one who `is_browsing`, by a refresh in its markup.
fn redirect_target(reply: &Reply, from: &Url, is_browsing: bool) -> Result<Option<Url>, FetchError> {
    if let Some(location) = reply.location() {
        let target = from.join(&location);
        return target
            .map(Some)
            .map_err(|error| FetchError::Failed(format!("a redirect to a bad URL: {error}")));
    }
    if !is_browsing {
        return Ok(None);
    }
    Ok(refresh::target(&reply.body, reply.header("content-type").as_deref(), from))
}

/// Turns a request into the one for its redirect's target, and describes that step.
fn redirect(request: &mut Request, status: u16, target: Url) -> Result<Redirect, FetchError> {
    if target.origin() != request.url.origin() {
        request.headers.retain(|(name, _)| HARMLESS_HEADERS.iter().any(|ok| ok.eq_ignore_ascii_case(name)));
    }
    if is_webhook(request) {
        // A webhook that has moved for good still gets its message; one that sends us to a page has not taken it.
        if matches!(status, 302 | 303) {
            return Err(FetchError::Status(status));
        }
    } else if !matches!(status, 307 | 308) {
        // As in a browser, a form's POST becomes a GET.
        request.body = None;
    }
    // An archive can follow a refresh only as a redirect.
    let status = if status < 300 { 302 } else { status };
    Ok(Redirect { url: std::mem::replace(&mut request.url, target), status })
}

fn is_form(content_type: &str) -> bool {
    content_type.starts_with(FORM) || content_type.starts_with("multipart/form-data")
}

fn is_webhook(request: &Request) -> bool {
    request.body.as_ref().is_some_and(|body| !is_form(&body.content_type))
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
    if pair == ":" {
        return None;
    }
    let bytes: Vec<u8> = percent_decode_str(&pair).collect();
    Some(format!("Basic {}", BASE64_STANDARD.encode(bytes)))
}
