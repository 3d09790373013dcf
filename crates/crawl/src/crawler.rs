//! A whole site, breadth first.

use webmine_core::{Fetch, FetchError, Url};
use webmine_dom::Node;

use crate::queue::{Queue, Waiting};
use crate::sitemap::Sitemaps;
use crate::traps::Traps;
use crate::{Budget, Cause, Engine, Error, FailureStreak, Pattern, Skipped, Visit, is_in_frame};

/// So many transient failures in a row end a crawl: the site is down, or wants no more.
const FAILURES_IN_A_ROW: usize = 20;

/// Reads every page of a site: those that links lead to, and then those in its sitemaps.
///
/// The same answers always give the same requests, so a crawl through a `Fetch` that replays what it has
/// saved, such as `source::Recorder`, goes on where it stopped.
#[derive(Debug, Clone)]
pub struct Crawler {
    budget: Budget,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    sitemaps: bool,
    all_links: bool,
    details: bool,
}

impl Default for Crawler {
    fn default() -> Self {
        Self {
            budget: Budget::UNLIMITED,
            include: Vec::new(),
            exclude: Vec::new(),
            sitemaps: true,
            all_links: false,
            details: false,
        }
    }
}

/// What a running crawl reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A page was read.
    #[non_exhaustive]
    Page {
        /// The page.
        visit: &'a Visit,
        /// The number of links between the home page and it. A page from a sitemap has 1.
        depth: usize,
        /// How many addresses wait.
        waiting: usize,
    },
    /// An address gave no page; the crawl goes on.
    Skipped(&'a Skipped),
}

/// What a crawl did and left.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The pages read.
    pub pages: usize,
    /// The addresses that still waited when the budget was spent.
    pub waiting: usize,
    /// The links into traps.
    pub traps: Left,
    /// The links marked `nofollow`, repeats included.
    pub nofollow: Left,
}

/// Links that were not followed for one reason.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Left {
    /// How many.
    pub count: usize,
    /// The first of them.
    pub example: Option<Url>,
}

impl Left {
    /// Counts one more.
    pub fn add(&mut self, url: &Url) {
        self.count += 1;
        self.example.get_or_insert_with(|| url.clone());
    }
}

impl Crawler {
    /// Sets the limits; by default there are none. Under a limit on depth, no sitemap is read.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Follows only the links that fit this pattern or another one given here, anywhere on the host.
    #[must_use]
    pub fn include(mut self, pattern: Pattern) -> Self {
        self.include.push(pattern);
        self
    }

    /// Follows no link that fits this pattern.
    #[must_use]
    pub fn exclude(mut self, pattern: Pattern) -> Self {
        self.exclude.push(pattern);
        self
    }

    /// Whether sitemaps are read (yes).
    #[must_use]
    pub fn sitemaps(self, sitemaps: bool) -> Self {
        Self { sitemaps, ..self }
    }

    /// Whether links into traps, and those marked `nofollow`, are followed too (no).
    #[must_use]
    pub fn all_links(self, all_links: bool) -> Self {
        Self { all_links, ..self }
    }

    /// Whether a link outside the menus may lead one step out of the home page's folder (no), as from
    /// `/collections/tea` to `/products/longjing`. It has no effect beside [`include`](Self::include).
    #[must_use]
    pub fn details(self, details: bool) -> Self {
        Self { details, ..self }
    }

    /// Crawls until the links or the budget run out, handing each event to `report`.
    ///
    /// # Errors
    /// If the home page cannot be read, 20 requests in a row have a transient failure, the queue's
    /// temporary file cannot be written, or `report` fails.
    pub fn run<E: From<Error>>(
        &self,
        fetch: &dyn Fetch,
        home: &Url,
        mut report: impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let (mut engine, first) = Engine::start(fetch, home, self.budget).map_err(Error::Home)?;
        engine.restrict(&self.include, &self.exclude);
        let mut run = Run {
            settings: self,
            engine,
            queue: Queue::new(),
            traps: Traps::new(),
            summary: Summary::default(),
            failures: FailureStreak::new(FAILURES_IN_A_ROW),
        };
        run.take(&first, 0, &mut report)?;
        run.drain(&mut report)?;
        if self.sitemaps && self.budget.depth == usize::MAX && run.engine.has_budget() {
            run.read_sitemaps(fetch, &first.url, &mut report)?;
        }
        Ok(Summary { waiting: run.queue.len(), ..run.summary })
    }
}

struct Run<'a> {
    settings: &'a Crawler,
    engine: Engine<'a>,
    queue: Queue,
    traps: Traps,
    summary: Summary,
    /// The transient failures since the last answer.
    failures: FailureStreak,
}

impl Run<'_> {
    /// Opens the waiting addresses, and those that they lead to.
    fn drain<E: From<Error>>(
        &mut self,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.engine.has_budget()
            && let Some(next) = self.queue.pop().map_err(Error::Queue)?
        {
            if next.from_stale && self.traps.is_trap(&next.url) {
                self.summary.traps.add(&next.url);
                continue;
            }
            match self.engine.open(&next.url) {
                Ok(visit) => self.take(&visit, next.depth, report)?,
                Err(skipped) if skipped.cause == Cause::Repeat => {}
                Err(skipped) => self.skip(skipped, report)?,
            }
        }
        Ok(())
    }

    fn read_sitemaps<E: From<Error>>(
        &mut self,
        fetch: &dyn Fetch,
        home: &Url,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut sitemaps = Sitemaps::find(fetch, home);
        while self.engine.has_budget()
            && let Some(url) = sitemaps.next()
        {
            match fetch.get(&url) {
                Ok(sitemap) => {
                    for listed in sitemaps.read(&sitemap.text()) {
                        if let Some(url) = self.engine.admit(&listed) {
                            self.queue
                                .push(&Waiting { url, depth: 1, from_stale: false })
                                .map_err(Error::Queue)?;
                        }
                    }
                    self.drain(report)?;
                }
                Err(error) if error.is_missing() => {}
                Err(error) => self.skip(Box::new(Skipped { url, cause: Cause::Fetch(error) }), report)?,
            }
        }
        Ok(())
    }

    fn take<E: From<Error>>(
        &mut self,
        visit: &Visit,
        depth: usize,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.failures.reset();
        self.summary.pages += 1;
        if depth < self.settings.budget.depth && (depth == 0 || self.engine.is_inside(&visit.url)) {
            self.follow(visit, depth + 1)?;
        }
        report(Event::Page { visit, depth, waiting: self.queue.len() })
    }

    fn follow(&mut self, visit: &Visit, depth: usize) -> Result<(), Error> {
        let Crawler { all_links, details, include, .. } = self.settings;
        let from_stale = !all_links && self.traps.observe(&visit.url, &visit.document);
        for link in visit.document.links() {
            let node = visit.document.node(link.node);
            if !all_links && is_nofollow(node) {
                if self.engine.wants(&link.url) && !self.engine.knows(&link.url) {
                    self.summary.nofollow.add(&link.url);
                }
                continue;
            }
            let mut url = self.engine.admit(&link.url);
            if url.is_none() && *details && include.is_empty() && !is_in_frame(node) {
                url = self.engine.admit_nearby(&link.url);
            }
            if let Some(url) = url {
                self.queue.push(&Waiting { url, depth, from_stale }).map_err(Error::Queue)?;
            }
        }
        Ok(())
    }

    fn skip<E: From<Error>>(
        &mut self,
        skipped: Box<Skipped>,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        // Status 500 is one page's fault more often than the site's, and a row of them must not bar the rest.
        let is_outage = |error: &FetchError| error.is_transient() && *error != FetchError::Status(500);
        if matches!(&skipped.cause, Cause::Fetch(error) if is_outage(error)) {
            self.failures.add();
        } else {
            self.failures.reset();
        }
        if self.failures.is_too_long() {
            return Err(Error::Failing { count: self.failures.count(), last: skipped }.into());
        }
        report(Event::Skipped(&skipped))
    }
}

/// Sites mark their links for editing, sorting and replying so. Some mark their pagers too, which lead to pages.
fn is_nofollow(link: Node) -> bool {
    let has = |word: &str| {
        link.attr("rel").is_some_and(|rel| rel.split(' ').any(|own| own.eq_ignore_ascii_case(word)))
    };
    has("nofollow") && !has("next") && link.text().parse::<u32>().is_err()
}
