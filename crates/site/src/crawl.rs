//! The page tree, built breadth first under the home page's folder.

use std::collections::VecDeque;

use foldhash::HashSet;
use serde::Serialize;
use webmine_core::{Fetch, Page, Url, is_download};
use webmine_dom::{Document, Link, LinkKind};

use crate::Error;
use crate::blocks::{Block, blocks};
use crate::scope::Address;

/// A page with fewer visible characters only leads somewhere else.
const DOORWAY: usize = 100;

/// The limits on reading one site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pages: usize,
    requests: usize,
    depth: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { pages: 20, requests: 200, depth: usize::MAX }
    }
}

impl Budget {
    /// The most pages to open (default 20). The home page is always opened.
    #[must_use]
    pub fn pages(self, pages: usize) -> Self {
        Self { pages, ..self }
    }

    /// The most addresses to try, dead links included (default 200).
    #[must_use]
    pub fn requests(self, requests: usize) -> Self {
        Self { requests, ..self }
    }

    /// The most links between the home page and any other (default: no limit).
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub(crate) fn no_deeper_than(self, depth: usize) -> Self {
        self.depth(self.depth.min(depth))
    }
}

/// A site at three scales: the whole, its tree of pages, and each page's tree of blocks.
#[derive(Debug, Clone, Serialize)]
pub struct Site {
    pub(crate) pages: Vec<SitePage>,
    pub(crate) outside: Vec<Url>,
    pub(crate) failures: Vec<Failure>,
    pub(crate) pages_read: usize,
    pub(crate) bytes_read: usize,
}

/// A node of the page tree.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SitePage {
    /// Where it came from, after redirects.
    pub url: Url,
    /// The place of the page that first linked to it. The home page has none.
    pub parent: Option<usize>,
    /// The number of links between the home page and it.
    pub depth: usize,
    /// Whether a visitor sees it on arrival: it is the home page, one of its frames, or where it forwards to.
    pub front: bool,
    /// Its text.
    pub blocks: Vec<Block>,
}

/// A link within the site that gave no page.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Where it led.
    pub url: Url,
    /// What went wrong.
    pub cause: String,
}

impl Site {
    /// Reads as much of a site as the budget allows. Only a failure of the home page is an error.
    pub fn crawl(fetch: &dyn Fetch, home: &Url, budget: Budget) -> Result<Self, Error> {
        let mut crawl = Crawl::start(fetch, home, budget)?;
        while crawl.advance(true) {}
        Ok(crawl.site)
    }

    /// The address of the home page, after redirects.
    pub fn home(&self) -> &Url {
        &self.pages[0].url
    }

    /// The pages in the order that they were read, the home page first.
    pub fn pages(&self) -> &[SitePage] {
        &self.pages
    }

    /// The links that leave the site, each once.
    pub fn outside_links(&self) -> &[Url] {
        &self.outside
    }

    /// The links that gave no page.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }
}

struct Waiting {
    url: Url,
    parent: Option<usize>,
    depth: usize,
    front: bool,
}

/// A crawl that reads one page at a time, so that a classifier can steer and stop it.
pub(crate) struct Crawl<'a> {
    pub site: Site,
    fetch: &'a dyn Fetch,
    budget: Budget,
    requests: usize,
    scopes: Vec<Address>,
    queue: VecDeque<Waiting>,
    /// The links of the newest page that stay within the site.
    links: Vec<Link>,
    seen: HashSet<(Address, Option<String>)>,
    bodies: HashSet<u64>,
}

impl<'a> Crawl<'a> {
    /// Reads the home page.
    pub fn start(fetch: &'a dyn Fetch, home: &Url, budget: Budget) -> Result<Self, Error> {
        let mut crawl = Self {
            site: Site { pages: vec![], outside: vec![], failures: vec![], pages_read: 0, bytes_read: 0 },
            fetch,
            budget,
            requests: 0,
            scopes: Vec::new(),
            queue: VecDeque::new(),
            links: Vec::new(),
            seen: HashSet::default(),
            bodies: HashSet::default(),
        };
        crawl.is_new(home);
        crawl.open(&Waiting { url: home.clone(), parent: None, depth: 0, front: true })?;
        Ok(crawl)
    }

    pub fn newest(&self) -> &SitePage {
        &self.site.pages[self.site.pages.len() - 1]
    }

    /// Adds one more page, if there is one within the budget. `follow` says whether the newest page's links count.
    pub fn advance(&mut self, follow: bool) -> bool {
        let links = std::mem::take(&mut self.links);
        if follow && self.newest().depth < self.budget.depth {
            self.enqueue(links);
        }
        while self.site.pages_read < self.budget.pages && self.requests < self.budget.requests {
            let Some(next) = self.queue.pop_front() else { break };
            match self.open(&next) {
                Ok(true) => return true,
                Ok(false) => {}
                Err(error) => {
                    let cause = match error {
                        Error::Fetch(cause) => cause.to_string(),
                        Error::Parse(cause) => cause.to_string(),
                        _ => "not a web page".to_owned(),
                    };
                    self.site.failures.push(Failure { url: next.url, cause });
                }
            }
        }
        false
    }

    fn enqueue(&mut self, links: Vec<Link>) {
        let (parent, depth) = (Some(self.site.pages.len() - 1), self.newest().depth + 1);
        let mut ahead = 0;
        for link in links {
            if !is_download(&link.url) && self.is_new(&link.url) {
                let front = self.newest().front && is_shown(&link);
                let waiting = Waiting { url: link.url, parent, depth, front };
                if front {
                    self.queue.insert(ahead, waiting);
                    ahead += 1;
                } else {
                    self.queue.push_back(waiting);
                }
            }
        }
    }

    /// Whether the address gave a page that belongs to the site and is not a copy of an earlier one.
    fn open(&mut self, waiting: &Waiting) -> Result<bool, Error> {
        self.requests += 1;
        let mut page = self.fetch.get(&waiting.url).map_err(Error::Fetch)?;
        self.site.pages_read += 1;
        self.site.bytes_read += page.bytes.len();
        let url = page.url.get_or_insert_with(|| waiting.url.clone()).clone();
        self.is_new(&url);
        if self.scopes.is_empty() {
            self.scopes.push(Address::scope(&url));
        } else if !self.is_inside(&url) {
            self.site.outside.push(url);
            return Ok(false);
        }
        check_is_page(&page)?;
        if !self.bodies.insert(xxhash_rust::xxh3::xxh3_64(&page.bytes)) {
            return Ok(false);
        }

        let document = Document::from_page(&page).map_err(Error::Parse)?;
        let blocks = blocks(&document);
        let mut visible = blocks.iter().flat_map(|block| block.text.chars()).filter(|c| !c.is_whitespace());
        let doorway = visible.nth(DOORWAY).is_none();
        if !doorway {
            self.rule_out_alias(&url);
        }
        for link in document.links() {
            if doorway && waiting.parent.is_none() && is_shown(&link) && !self.is_inside(&link.url) {
                // The site lives elsewhere. One such move is enough, and keeps the scopes few.
                self.scopes.truncate(1);
                self.scopes.push(Address::scope(&link.url));
            }
            if self.is_inside(&link.url) {
                self.links.push(link);
            } else if self.is_new(&link.url) {
                self.site.outside.push(link.url);
            }
        }
        let &Waiting { parent, depth, front, .. } = waiting;
        self.site.pages.push(SitePage { url, parent, depth, front, blocks });
        Ok(true)
    }

    /// A folder and its `index.html` are one page, unless the first is a doorway to the second.
    fn rule_out_alias(&mut self, url: &Url) {
        let (folder, name) = url.path().rsplit_once('/').unwrap_or_default();
        if url.query().is_none() && matches!(name, "" | "index.html") {
            for name in ["", "index.html"] {
                let mut alias = url.clone();
                alias.set_path(&format!("{folder}/{name}"));
                self.is_new(&alias);
            }
        }
    }

    fn is_new(&mut self, url: &Url) -> bool {
        self.seen.insert((Address::of(url), url.query().map(String::from)))
    }

    fn is_inside(&self, url: &Url) -> bool {
        let address = Address::of(url);
        self.scopes.iter().any(|scope| scope.contains(&address))
    }
}

/// Whether a browser loads the link's target without being asked.
fn is_shown(link: &Link) -> bool {
    matches!(link.kind, LinkKind::Frame | LinkKind::Refresh)
}

fn check_is_page(page: &Page) -> Result<(), Error> {
    let Some(media) = page.content_type.as_deref().map(str::to_ascii_lowercase) else { return Ok(()) };
    if media.contains("html") || media.starts_with("text/plain") {
        Ok(())
    } else {
        Err(Error::NotAPage(media))
    }
}
