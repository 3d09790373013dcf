//! The loop: choose a query, list its results, fetch the new ones.

use std::collections::VecDeque;

use foldhash::HashSet;
use webmine_core::{Article, Fetch, FetchError, Request, Url, site_of, without_credentials};
use webmine_crawl::{FailureStreak, Requester};
use webmine_zipf::{DocumentId, Estimate, Planner, Step};

use crate::known::{Known, content_id};
use crate::listing::{Item, Listing};
use crate::progress::{Entry, Hit, Listed, Next, Progress};
use crate::query::Query;
use crate::search::Search;
use crate::settings::Rules;
use crate::{Error, Harvester, Record, document};

/// So many failures in a row, of searches and of documents, or empty queries, end a harvest.
const FAILED_SEARCHES: usize = 3;
const FAILED_DOCUMENTS: usize = 10;
const EMPTY_QUERIES: usize = 30;
/// From this estimated coverage on, empty queries mean that the work is done.
const EXHAUSTED: f64 = 0.95;

/// What a running harvest reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A new document. Its id is its canonical address, or else its link without what that said about the
    /// search, or else a hash of its text.
    Document(&'a Record),
    /// A query is finished.
    Query(&'a Step),
    /// A page was lost; the harvest goes on.
    Failure(&'a Error),
}

/// Why a harvest ended well.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The budget of queries is spent.
    Queries,
    /// The budget of requests is spent.
    Requests,
    /// The wanted coverage seems to be reached.
    Coverage,
    /// Every known word, or every choice of the form, was sent.
    Words,
}

/// A query whose results are being listed or fetched.
#[derive(Default)]
struct OpenQuery {
    query: String,
    pages: usize,
    hits: Vec<Hit>,
    next: Option<Next>,
    total: Option<usize>,
}

/// A harvest that has found its form.
pub struct Harvest<'f> {
    requester: Requester<'f>,
    rules: Rules,
    search: Search,
    planner: Planner,
    progress: Option<Progress>,
    known: Known,
    /// Documents that an earlier run listed and did not get.
    missed: VecDeque<Hit>,
    open: Option<OpenQuery>,
    failed_searches: FailureStreak,
    failed_documents: FailureStreak,
    empty_queries: usize,
}

impl std::fmt::Debug for Harvest<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Harvest")
            .field("queries", &self.queries())
            .field("documents", &self.documents())
            .finish_non_exhaustive()
    }
}

impl Harvester {
    /// Fetches the page at `url` and finds its search form. No query is sent yet.
    ///
    /// # Errors
    /// If the page cannot be read or has no search form, or the files of [`out`](Self::out) cannot be opened
    /// or are not this harvest's.
    pub fn start<'f>(self, fetch: &'f dyn Fetch, url: &Url) -> Result<Harvest<'f>, Error> {
        Harvest::new(self, fetch, url)
    }
}

impl<'f> Harvest<'f> {
    fn new(settings: Harvester, fetch: &'f dyn Fetch, url: &Url) -> Result<Self, Error> {
        let rules = settings.rules;
        fetch.allow(url);
        if let Some(template) = &rules.template {
            fetch.allow(template.site());
        }
        let mut requester = Requester::new(fetch, rules.requests);
        let (search, seeds) = Search::open(&mut requester, url, &rules)?;
        let mut planner = Planner::new(settings.policy);
        for word in settings.words.iter().chain(&seeds) {
            planner.suggest(word);
        }
        let mut harvest = Self {
            requester,
            rules,
            search,
            planner,
            progress: None,
            known: Known::default(),
            missed: VecDeque::new(),
            open: None,
            failed_searches: FailureStreak::new(FAILED_SEARCHES),
            failed_documents: FailureStreak::new(FAILED_DOCUMENTS),
            empty_queries: 0,
        };
        if let Some(path) = settings.out {
            let (progress, log) = Progress::open(&path, url, |article| harvest.restore(&article))?;
            harvest.replay(log);
            harvest.progress = Some(progress);
            harvest.leave_lost_session()?;
        }
        Ok(harvest)
    }

    /// Takes in a document that an earlier run kept.
    fn restore(&mut self, article: &Article) {
        if let Some(document) = self.known.twin(article) {
            self.known.link(&article.id, document);
        } else {
            self.take_in(article);
        }
    }

    fn replay(&mut self, log: Vec<Entry>) {
        // A link counts from the start, though it was found to be a known document only after its page was read.
        for entry in &log {
            if let Entry::Same { link, document } = entry
                && let Some(document) = self.known.get(document)
            {
                self.known.link(link, document);
            }
        }
        for entry in log {
            match entry {
                Entry::Harvest { .. } | Entry::Same { .. } => {}
                Entry::Page(listed) => self.add_page(listed),
                Entry::Again {} => self.open = None,
                Entry::Done {} => {
                    let hits = self.open.iter().flat_map(|open| &open.hits);
                    self.missed.extend(hits.filter(|hit| !self.known.has(&hit.id)).cloned());
                    self.close();
                }
            }
        }
    }

    /// Drops a query that an earlier run left open, if only that run's session knew what its next page is of.
    fn leave_lost_session(&mut self) -> Result<(), Error> {
        if let Some(OpenQuery { query, next: Some(next), .. }) = &self.open
            && !self.search.query(query).is_stated_by(&next.request())
        {
            self.open = None;
            return self.log(&Entry::Again {});
        }
        Ok(())
    }

    /// How many queries are finished, in this run and earlier ones.
    pub fn queries(&self) -> usize {
        self.planner.sample().queries().len()
    }

    /// How many documents were got, in this run and earlier ones.
    pub fn documents(&self) -> usize {
        self.known.len()
    }

    /// The collection's size and the coverage so far, once the results overlap enough to tell.
    pub fn estimate(&self) -> Option<Estimate> {
        self.planner.estimate()
    }

    /// Harvests until a budget is spent, handing each event to `report`.
    ///
    /// # Errors
    /// If `report` fails, a file cannot be written, the site refuses, request after request fails, or no query
    /// finds anything. What was kept until then stays, and can be gone on from.
    pub fn run<E: From<Error>>(
        &mut self,
        mut report: impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<Stop, E> {
        let stop = self.send_queries(&mut report)?;
        if stop != Stop::Requests && self.empty_queries > 0 && self.empty_queries == self.queries() {
            return Err(self.no_results().into());
        }
        Ok(stop)
    }

    fn send_queries<E: From<Error>>(
        &mut self,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<Stop, E> {
        while let Some(hit) = self.missed.pop_front() {
            // These may have failed before, so their failing again says nothing about the site.
            self.failed_documents.reset();
            if !self.collect(&hit, report)? {
                return Ok(Stop::Requests);
            }
        }
        loop {
            if self.open.is_none()
                && let Some(stop) = self.open_next_query()
            {
                return Ok(stop);
            }
            while let Some(next) = self.open.as_ref().and_then(|open| open.next.as_ref()).map(Next::request) {
                if !self.requester.has_budget() {
                    return Ok(Stop::Requests);
                }
                self.list(&next, report)?;
            }
            let hits = self.open.as_ref().map(|open| open.hits.clone()).unwrap_or_default();
            for hit in &hits {
                if !self.collect(hit, report)? {
                    return Ok(Stop::Requests);
                }
            }
            self.log(&Entry::Done {})?;
            self.empty_queries = if hits.is_empty() { self.empty_queries + 1 } else { 0 };
            if let Some(step) = self.close() {
                report(Event::Query(&step))?;
            }
            // Once a small collection is exhausted, the words left are those of its pages' frame.
            if self.empty_queries >= EMPTY_QUERIES && self.search.choices().is_none() {
                let is_exhausted = self.estimate().is_some_and(|estimate| estimate.coverage >= EXHAUSTED);
                return if is_exhausted { Ok(Stop::Words) } else { Err(self.no_results().into()) };
            }
        }
    }

    /// Opens the next query, or says why there is none.
    fn open_next_query(&mut self) -> Option<Stop> {
        if self.queries() >= self.rules.queries {
            return Some(Stop::Queries);
        }
        if let Some(goal) = self.rules.coverage
            && self.estimate().is_some_and(|estimate| estimate.coverage >= goal)
        {
            return Some(Stop::Coverage);
        }
        let Some(query) = self.next_query() else { return Some(Stop::Words) };
        let next = self.search.first_request(&query, &self.rules).map(Next::new);
        self.open = Some(OpenQuery { query, next, ..OpenQuery::default() });
        None
    }

    fn no_results(&self) -> Error {
        Error::NoResults { queries: self.empty_queries, why: self.search.why_empty }
    }

    fn next_query(&mut self) -> Option<String> {
        match self.search.choices() {
            Some(choices) => choices.get(self.queries()).cloned(),
            None => self.planner.next_query().map(String::from),
        }
    }

    /// Reads the open query's next page. The request stays the next one until its answer is logged.
    fn list<E: From<Error>>(
        &mut self,
        request: &Request,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(open) = &self.open else { return Ok(()) };
        let (query, number) = (open.query.clone(), open.pages + 1);
        let mut listed: HashSet<_> = open.hits.iter().map(|hit| self.known.key(&hit.id)).collect();
        let listing = match self.search.send(&mut self.requester, request, &query, number, &self.rules) {
            Ok(listing) => {
                self.failed_searches.reset();
                listing
            }
            Err(error) => {
                report(Event::Failure(&self.count_search_failure(error)?))?;
                Listing::default()
            }
        };
        let asked = self.search.query(&query);
        let mut results = Vec::new();
        for item in listing.items {
            let hit = self.take_item(item, &asked, report)?;
            if listed.insert(self.known.key(&hit.id)) {
                results.push(hit);
            }
        }
        let next = if results.is_empty() || number >= self.rules.pages {
            None
        } else if self.rules.template.as_ref().is_some_and(|template| template.counts_pages()) {
            self.search.by_template(&query, number + 1, listed.len(), &self.rules)
        } else {
            listing.next
        };
        let page = Listed { query, results, next: next.map(Next::new), total: listing.total };
        self.log(&Entry::Page(page.clone()))?;
        self.add_page(page);
        Ok(())
    }

    /// The hit that a result is. A document that the answer holds itself is kept at once.
    fn take_item<E: From<Error>>(
        &mut self,
        item: Item,
        query: &Query,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<Hit, E> {
        match item {
            Item::Link(link) => {
                let id = query.document_id(&link, &self.search.sessions);
                let link = without_credentials(&link);
                Ok(Hit { url: (link.as_str() != id).then_some(link), id })
            }
            Item::Inline(mut record, link) => {
                record.article.url = link.map(|link| query.document_id(&link, &self.search.sessions));
                let id = record.url.clone().unwrap_or_else(|| content_id(&record));
                if !self.known.has(&id) {
                    self.keep(*record, &id, report)?;
                }
                Ok(Hit { id, url: None })
            }
        }
    }

    /// Gives back the failure of a search, unless it is a reason to stop.
    fn count_search_failure(&mut self, error: Error) -> Result<Error, Error> {
        match &error {
            Error::Refused(_) => return Err(error),
            Error::Fetch { cause, .. } if is_busy(cause) || is_forbidden(cause) => {
                return Err(Error::Refused(error.into()));
            }
            _ => self.failed_searches.add(),
        }
        if !self.failed_searches.is_too_long() {
            return Ok(error);
        }
        Err(Error::Failing { count: self.failed_searches.count(), last: error.into() })
    }

    fn add_page(&mut self, Listed { query, results, next, total }: Listed) {
        let open = self.open.get_or_insert_default();
        open.query = query;
        open.next = next;
        open.total = open.total.or(total);
        open.pages += 1;
        open.hits.extend(results);
    }

    /// Fetches a document unless it was asked for before. `false` if the budget does not allow it.
    fn collect<E: From<Error>>(
        &mut self,
        hit: &Hit,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<bool, E> {
        if self.known.has(&hit.id) {
            return Ok(true);
        }
        let Some(url) = hit.url.clone().or_else(|| Url::parse(&hit.id).ok()) else { return Ok(true) };
        if !self.requester.has_budget() {
            return Ok(false);
        }
        let read =
            self.requester.send(&Request::get(url.clone())).map_err(Error::fetch(&url)).and_then(|page| {
                let url = page.url.as_ref().unwrap_or(&url);
                document::read(
                    &page,
                    url,
                    &self.rules.extractor,
                    self.rules.content.as_ref(),
                    &self.search.sessions,
                )
            });
        match read {
            Ok(record) => {
                self.failed_documents.reset();
                self.keep(record, &hit.id, report)?;
            }
            Err(error) => {
                let is_own = site_of(&url) == site_of(&self.search.home);
                let error = if is_own { self.count_document_failure(error)? } else { error };
                self.known.fail(&hit.id);
                report(Event::Failure(&error))?;
            }
        }
        Ok(true)
    }

    /// Stores and reports what `link` led to, unless it is a document that is known already.
    fn keep<E: From<Error>>(
        &mut self,
        mut record: Record,
        link: &str,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let twin = self.known.twin(&record);
        // Some templates give every page one canonical address.
        let is_id_taken = twin.is_none() && self.known.get(&record.id).is_some();
        if record.id.is_empty() || is_id_taken {
            record.article.id = self.known.key(link);
        } else {
            record.article.url = Some(record.id.clone());
        }
        let document = match twin {
            Some(document) => document,
            None => {
                if let Some(progress) = &mut self.progress {
                    progress.documents.append(&record)?;
                }
                self.take_in(&record)
            }
        };
        if self.known.id(document) != link {
            self.known.link(link, document);
            self.log(&Entry::Same { link: link.into(), document: self.known.id(document).into() })?;
        }
        if twin.is_none() { report(Event::Document(&record)) } else { Ok(()) }
    }

    /// Gives back the failure of one of the site's documents, unless it is a reason to stop.
    fn count_document_failure(&mut self, error: Error) -> Result<Error, Error> {
        match &error {
            Error::Fetch { cause, .. } if is_busy(cause) => return Err(Error::Refused(error.into())),
            Error::Fetch { cause, .. } if cause.is_transient() || is_forbidden(cause) => {
                self.failed_documents.add()
            }
            _ => {}
        }
        if !self.failed_documents.is_too_long() {
            return Ok(error);
        }
        // Closing the query lets a later run get past documents that will never come.
        self.log(&Entry::Done {})?;
        self.close();
        Err(Error::Failing { count: self.failed_documents.count(), last: error.into() })
    }

    fn take_in(&mut self, article: &Article) -> DocumentId {
        let document = self.planner.add(&document::searchable(article));
        self.known.add(article, document);
        document
    }

    /// Tells the planner what the open query brought.
    fn close(&mut self) -> Option<Step> {
        let open = self.open.take()?;
        let documents = open.hits.iter().filter_map(|hit| self.known.get(&hit.id));
        Some(self.planner.record_counted(&open.query, documents, open.total))
    }

    fn log(&mut self, entry: &Entry) -> Result<(), Error> {
        match &mut self.progress {
            Some(progress) => progress.log.append(entry),
            None => Ok(()),
        }
    }
}

/// Whether the site asks for fewer requests, even after the HTTP client has waited and tried again.
fn is_busy(error: &FetchError) -> bool {
    matches!(error, FetchError::Status(429 | 503) | FetchError::Postponed(_))
}

fn is_forbidden(error: &FetchError) -> bool {
    matches!(error, FetchError::Status(401 | 403 | 451) | FetchError::Robots | FetchError::Refused(_))
}
