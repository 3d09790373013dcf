//! What every crawl has in common.

use foldhash::HashSet;
use webmine_core::{Fetch, Page, Request, Sessions, Url, is_download};
use webmine_dom::{Document, Link, LinkKind};
use xxhash_rust::xxh3::xxh3_64;

use crate::address::key;
use crate::{Address, Budget, Cause, Pattern, Requester, Skipped, clean_with, observe_links, same_host};

/// A page with no more visible characters only leads somewhere else.
const DOORWAY_CHARS: usize = 100;
/// Relative links on a server that answers every path make addresses grow without end.
const MAX_URL_BYTES: usize = 2048;
const MAX_SEGMENT_REPEATS: usize = 3;
/// A crawl with the user's cookies must not end the user's session.
const SIGN_OUT: [&str; 6] = ["logout", "log-out", "log_out", "logoff", "signout", "sign_out"];

/// A page of the site.
#[derive(Debug)]
#[non_exhaustive]
pub struct Visit {
    /// The page as it came.
    pub page: Page,
    /// Its [clean](clean_with) address, after redirects.
    pub url: Url,
    /// The page, parsed.
    pub document: Document<'static>,
    /// Whether an earlier page had the same bytes.
    pub is_copy: bool,
}

/// A crawl of one site, without the choice of the next link.
///
/// [`start`](Self::start) reads the home page. Then [`admit`](Self::admit) the links that you may want, and
/// [`open`](Self::open) them in your own order while the engine [`has_budget`](Self::has_budget). It keeps
/// three hashes a page, and no address.
pub struct Engine<'f> {
    requester: Requester<'f>,
    budget: Budget,
    home: Url,
    scopes: Vec<Address>,
    sessions: Sessions,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    admitted: HashSet<u64>,
    read: HashSet<u64>,
    bodies: HashSet<u64>,
    pages: usize,
}

impl std::fmt::Debug for Engine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("scopes", &self.scopes)
            .field("pages", &self.pages)
            .finish_non_exhaustive()
    }
}

impl<'f> Engine<'f> {
    /// Reads the home page, which settles the scope: its host and folder, after redirects.
    ///
    /// # Errors
    /// If the address gives no page.
    pub fn start(fetch: &'f dyn Fetch, home: &Url, budget: Budget) -> Result<(Self, Visit), Box<Skipped>> {
        let sessions = Sessions::default();
        let mut engine = Self {
            requester: Requester::new(fetch, budget.requests),
            budget,
            home: clean_with(home, &sessions),
            sessions,
            scopes: Vec::new(),
            include: Vec::new(),
            exclude: Vec::new(),
            admitted: HashSet::from_iter([key(&clean_with(home, &sessions))]),
            read: HashSet::default(),
            bodies: HashSet::default(),
            pages: 0,
        };
        let visit = engine.open(home)?;
        engine.scopes = scopes(&visit, &engine.sessions);
        engine.home = visit.url.clone();
        Ok((engine, visit))
    }

    /// Keeps to the addresses that fit one of `include`, anywhere on the host, if there are any; and off those
    /// that fit one of `exclude`.
    pub fn restrict(&mut self, include: &[Pattern], exclude: &[Pattern]) {
        self.include = include.to_vec();
        self.exclude = exclude.to_vec();
    }

    /// Whether an address is part of the site.
    pub fn is_inside(&self, url: &Url) -> bool {
        let is_wanted = if self.include.is_empty() {
            let address = Address::of(url);
            self.scopes.iter().any(|scope| scope.contains(&address))
        } else {
            same_host(url, &self.home) && self.include.iter().any(|pattern| pattern.matches(url))
        };
        is_wanted && !self.is_excluded(url)
    }

    fn clean(&self, link: &Url) -> Url {
        clean_with(link, &self.sessions)
    }

    fn is_excluded(&self, url: &Url) -> bool {
        self.exclude.iter().any(|pattern| pattern.matches(url))
    }

    /// Whether a link may lead to a page of the site.
    pub fn wants(&self, link: &Url) -> bool {
        self.is_inside(link) && may_be_page(link)
    }

    /// Whether a link, in any spelling, was admitted or read before.
    pub fn knows(&self, link: &Url) -> bool {
        self.admitted.contains(&key(&self.clean(link)))
    }

    /// The address to ask for, the first time that a link is met which the engine [`wants`](Self::wants).
    pub fn admit(&mut self, link: &Url) -> Option<Url> {
        let url = self.clean(link);
        let key = key(&url);
        if self.admitted.contains(&key) || !self.wants(&url) {
            return None;
        }
        self.admitted.insert(key);
        Some(url)
    }

    /// Like [`admit`](Self::admit), for a link to anywhere on the host.
    pub(crate) fn admit_nearby(&mut self, link: &Url) -> Option<Url> {
        let url = self.clean(link);
        let is_wanted = same_host(&url, &self.home) && !self.is_excluded(&url) && may_be_page(&url);
        (is_wanted && self.admitted.insert(key(&url))).then_some(url)
    }

    /// Fetches and parses a page.
    ///
    /// # Errors
    /// If the address gives no page of the site that is still unread.
    pub fn open(&mut self, asked: &Url) -> Result<Visit, Box<Skipped>> {
        self.visit(asked).map_err(|cause| Box::new(Skipped { url: asked.clone(), cause }))
    }

    fn visit(&mut self, asked: &Url) -> Result<Visit, Cause> {
        let asked_key = key(&self.clean(asked));
        if self.read.contains(&asked_key) {
            return Err(Cause::Repeat);
        }
        let mut page = self.requester.send(&Request::get(asked.clone())).map_err(Cause::Fetch)?;
        let url = self.clean(page.url.as_ref().unwrap_or(asked));
        page.url = Some(url.clone());
        let key = key(&url);
        // The home page may redirect anywhere, and so may a page that was asked for though it lies outside.
        let may_leave = self.scopes.is_empty() || (same_host(&url, &self.home) && !self.is_inside(asked));
        if key != asked_key && !may_leave && !self.is_inside(&url) {
            return Err(Cause::Outside(url));
        }
        self.admitted.insert(key);
        if !self.read.insert(key) {
            return Err(Cause::Repeat);
        }
        if !page.is_html() {
            return Err(Cause::NotHtml(page.media_type().unwrap_or_else(|| "binary data".into())));
        }
        let document = Document::from_page(&page).map_err(Cause::Parse)?.into_owned();
        let url = self.learn_sessions(&document, url);
        page.url = Some(url.clone());
        if !is_doorway(&document) {
            self.rule_out_alias(&url);
        }
        self.pages += 1;
        let is_copy = !self.bodies.insert(xxh3_64(&page.bytes));
        Ok(Visit { page, url, document, is_copy })
    }

    /// Learns from a page's links, and gives its address without any session that they have shown to be one.
    fn learn_sessions(&mut self, document: &Document, url: Url) -> Url {
        let before = self.sessions;
        observe_links(&mut self.sessions, document);
        if self.sessions == before {
            return url;
        }
        let url = self.clean(&url);
        self.admitted.insert(key(&url));
        self.read.insert(key(&url));
        url
    }

    /// A folder and its `index.html` are one page, unless the first is a doorway to the second.
    fn rule_out_alias(&mut self, url: &Url) {
        let alias = match url.path().rsplit('/').next() {
            Some("") => "index.html",
            Some("index.html") => "./",
            _ => return,
        };
        if url.query().is_none()
            && let Ok(alias) = url.join(alias)
        {
            self.admitted.insert(key(&alias));
            self.read.insert(key(&alias));
        }
    }

    /// Whether the budget allows another request.
    pub fn has_budget(&self) -> bool {
        self.pages < self.budget.pages && self.requester.has_budget()
    }

    /// The limits.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// How many requests were answered, with a page of the site or with anything else.
    pub fn answers(&self) -> usize {
        self.requester.answers()
    }

    /// The size of those answers.
    pub fn bytes(&self) -> usize {
        self.requester.bytes()
    }
}

/// Whether a browser loads the link's target without being asked.
pub fn is_shown(link: &Link) -> bool {
    matches!(link.kind, LinkKind::Frame | LinkKind::Refresh)
}

fn scopes(home: &Visit, sessions: &Sessions) -> Vec<Address> {
    let links = home.document.links();
    let mut scope = Address::scope(&home.url);
    // `/blog` is a folder if the page links into it. `/wiki/Start` and `/list/1` are pages among others.
    let is_below = |link: &Link| {
        scope.contains(&Address::of(&link.url)) && key(&clean_with(&link.url, sessions)) != key(&home.url)
    };
    let is_home_folder =
        scope.path.trim_end_matches('/').rsplit('/').next().is_some_and(|name| name.starts_with('~'));
    if !is_home_folder && !links.iter().any(is_below) {
        scope = Address::folder(&home.url);
    }
    // A site may live elsewhere than its home page. One such move is enough, and keeps the scopes few.
    let moved = links.iter().rfind(|link| is_shown(link) && !scope.contains(&Address::of(&link.url)));
    match moved {
        Some(link) if is_doorway(&home.document) => vec![scope, Address::scope(&link.url)],
        _ => vec![scope],
    }
}

fn is_doorway(document: &Document) -> bool {
    let mut chars = 0;
    let mut nodes = document.nodes();
    while let Some(node) = nodes.next() {
        if node.tag().is_opaque() {
            nodes.skip_subtree(node);
        }
        chars += node.as_text().unwrap_or_default().chars().filter(|c| !c.is_whitespace()).count();
        if chars > DOORWAY_CHARS {
            return false;
        }
    }
    true
}

/// What the address alone says of whether it is worth a request.
fn may_be_page(url: &Url) -> bool {
    let segments = || url.path().split('/').filter(|segment| segment.contains(|c: char| !c.is_ascii_digit()));
    let loops = || {
        segments().any(|segment| segments().filter(|other| *other == segment).count() > MAX_SEGMENT_REPEATS)
    };
    let mut words = url.path().split(['/', '.']).chain(url.query().unwrap_or_default().split(['&', '=']));
    let signs_out = words.any(|word| SIGN_OUT.iter().any(|known| known.eq_ignore_ascii_case(word)));
    url.as_str().len() <= MAX_URL_BYTES && !is_download(url) && !signs_out && !loops()
}
