//! The page tree, built breadth first under the home page's folder.

use std::collections::VecDeque;

use foldhash::HashSet;
use serde::Serialize;
use webmine_core::{Fetch, Url};
use webmine_crawl::{Budget, Cause, Engine, Visit, clean, is_shown};
use webmine_dom::Link;

use crate::Error;
use crate::blocks::{Block, blocks};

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
    /// Reads as much of a site as the budget allows.
    ///
    /// # Errors
    /// Only if the home page cannot be read. Other pages that cannot are listed as [`failures`](Self::failures).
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
    engine: Engine<'a>,
    queue: VecDeque<Waiting>,
    /// The links of the newest page that stay within the site.
    links: Vec<Link>,
    /// The addresses among the site's outside links.
    outside: HashSet<Url>,
}

impl<'a> Crawl<'a> {
    /// Reads the home page.
    pub fn start(fetch: &'a dyn Fetch, home: &Url, budget: Budget) -> Result<Self, Error> {
        let (engine, visit) = Engine::start(fetch, home, budget).map_err(|skipped| match skipped.cause {
            Cause::Fetch(cause) => Error::Fetch(cause),
            Cause::Parse(cause) => Error::Parse(cause),
            Cause::NotHtml(media) => Error::NotAPage(media),
            other => Error::NotAPage(other.to_string()),
        })?;
        let (pages_read, bytes_read) = (engine.answers(), engine.bytes());
        let mut crawl = Self {
            site: Site { pages: vec![], outside: vec![], failures: vec![], pages_read, bytes_read },
            engine,
            queue: VecDeque::new(),
            links: Vec::new(),
            outside: HashSet::default(),
        };
        crawl.add(visit, &Waiting { url: home.clone(), parent: None, depth: 0, front: true });
        Ok(crawl)
    }

    pub fn newest(&self) -> &SitePage {
        &self.site.pages[self.site.pages.len() - 1]
    }

    /// Adds one more page, if there is one within the budget. `follow` says whether the newest page's links count.
    pub fn advance(&mut self, follow: bool) -> bool {
        let links = std::mem::take(&mut self.links);
        let budget = self.engine.budget();
        if follow && self.newest().depth < budget.depth {
            self.enqueue(links);
        }
        while self.site.pages_read < budget.pages && self.engine.has_budget() {
            let Some(next) = self.queue.pop_front() else { break };
            let opened = self.engine.open(&next.url).map_err(|skipped| skipped.cause);
            (self.site.pages_read, self.site.bytes_read) = (self.engine.answers(), self.engine.bytes());
            match opened {
                Ok(visit) if !visit.is_copy => {
                    self.add(visit, &next);
                    return true;
                }
                Ok(_) | Err(Cause::Repeat) => {}
                Err(Cause::Outside(url)) => self.add_outside(url),
                Err(cause) => self.site.failures.push(Failure { url: next.url, cause: cause.to_string() }),
            }
        }
        false
    }

    fn enqueue(&mut self, links: Vec<Link>) {
        let (parent, depth) = (Some(self.site.pages.len() - 1), self.newest().depth + 1);
        let mut ahead = 0;
        for link in links {
            if let Some(url) = self.engine.admit(&link.url) {
                let front = self.newest().front && is_shown(&link);
                let waiting = Waiting { url, parent, depth, front };
                if front {
                    self.queue.insert(ahead, waiting);
                    ahead += 1;
                } else {
                    self.queue.push_back(waiting);
                }
            }
        }
    }

    fn add(&mut self, visit: Visit, waiting: &Waiting) {
        for link in visit.document.links() {
            if self.engine.is_inside(&link.url) {
                self.links.push(link);
            } else {
                self.add_outside(clean(&link.url));
            }
        }
        let &Waiting { parent, depth, front, .. } = waiting;
        self.site.pages.push(SitePage {
            url: visit.url,
            parent,
            depth,
            front,
            blocks: blocks(&visit.document),
        });
    }

    fn add_outside(&mut self, url: Url) {
        if self.outside.insert(url.clone()) {
            self.site.outside.push(url);
        }
    }
}
