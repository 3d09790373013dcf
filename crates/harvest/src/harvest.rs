//! The loop: choose a query, list its results, fetch the new ones.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use webmine_core::{Article, Encoding, Fetch, FetchError, Page, Request, Url, site_of, without_credentials};
use webmine_dom::Document;
use webmine_zipf::{DocumentId, Estimate, Planner, Step};

use crate::progress::{Entry, Hit, Next, Progress};
use crate::results::{self, Asked, Layout};
use crate::settings::Rules;
use crate::{Error, Form, Harvester, document, paging, seeds};

/// So many failures in a row, of searches and of documents, or empty queries, end a harvest.
const FAILED_SEARCHES: usize = 3;
const FAILED_DOCUMENTS: usize = 10;
const EMPTY_QUERIES: usize = 30;

/// What a running harvest reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A new document. Its id is its address, without what the link said about the search.
    Document(&'a Article),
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
    /// Every known word was sent.
    Words,
}

/// A query whose results are being listed or fetched.
#[derive(Default)]
struct Open {
    query: String,
    pages: usize,
    hits: Vec<Hit>,
    next: Option<Next>,
}

/// A harvest that has found its form.
pub struct Harvest<'f> {
    fetch: &'f dyn Fetch,
    rules: Rules,
    home: Url,
    /// `None` if there is a template.
    form: Option<Form>,
    encoding: &'static Encoding,
    layout: Layout,
    planner: Planner,
    progress: Option<Progress>,
    /// The documents asked for, by id; `None` for those that failed.
    documents: HashMap<String, Option<DocumentId>>,
    /// Documents that an earlier run listed and did not get.
    missed: VecDeque<Hit>,
    open: Option<Open>,
    requests: usize,
    failed_searches: usize,
    failed_documents: usize,
    empty_queries: usize,
}

fn get(fetch: &dyn Fetch, request: &Request) -> Result<Page, Error> {
    match fetch.fetch(request) {
        Ok(response) if response.page.url.is_some() => Ok(response.page),
        Ok(response) => Ok(response.page.with_url(without_credentials(&request.url))),
        Err(cause) => Err(Error::Fetch { url: without_credentials(&request.url).into(), cause }),
    }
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
        rules.template.iter().for_each(|template| fetch.allow(template.site()));
        let page = get(fetch, &Request::get(url.clone()))?;
        let home = Document::from_page(&page).map_err(|error| Error::unreadable(url, error))?;
        let mut form = None;
        if rules.template.is_none() {
            let found =
                settings.form.map_or_else(|| Form::find(&home), |selector| Form::select(&home, &selector));
            let form =
                form.insert(found.ok_or_else(|| Error::NoForm { url: without_credentials(url).into() })?);
            rules.charset.into_iter().for_each(|charset| form.encode_as(charset));
        }
        let mut planner = Planner::new(settings.policy);
        settings.words.iter().chain(&seeds::seeds(&home)).for_each(|word| planner.suggest(word));
        let mut harvest = Self {
            fetch,
            home: page.url.clone().unwrap_or_else(|| without_credentials(url)),
            form,
            encoding: rules.charset.unwrap_or_else(|| page.decode().encoding),
            rules,
            layout: Layout::new(&home),
            planner,
            progress: None,
            documents: HashMap::default(),
            missed: VecDeque::new(),
            open: None,
            requests: 1,
            failed_searches: 0,
            failed_documents: 0,
            empty_queries: 0,
        };
        if let Some(path) = settings.out {
            let (progress, log) = Progress::open(&path, url, |article| harvest.take_in(&article))?;
            harvest.replay(log);
            harvest.progress = Some(progress);
        }
        Ok(harvest)
    }

    fn replay(&mut self, log: Vec<Entry>) {
        for entry in log {
            match entry {
                Entry::Harvest { .. } => {}
                Entry::Page { query, results, next } => self.add_page(query, results, next),
                Entry::Done {} => {
                    let hits = self.open.iter().flat_map(|open| &open.hits);
                    self.missed.extend(hits.filter(|hit| !self.documents.contains_key(&hit.id)).cloned());
                    self.close();
                }
            }
        }
    }

    /// How many queries are finished, in this run and earlier ones.
    pub fn queries(&self) -> usize {
        self.planner.sample().queries().len()
    }

    /// How many documents were got, in this run and earlier ones.
    pub fn documents(&self) -> usize {
        self.documents.values().flatten().count()
    }

    /// The collection's size and the coverage so far, once the results overlap enough to tell.
    pub fn estimate(&self) -> Option<Estimate> {
        self.planner.estimate()
    }

    /// Harvests until a budget is spent, handing each event to `report`.
    ///
    /// # Errors
    /// If `report` fails, a file cannot be written, the site refuses, or request after request fails or
    /// finds nothing. What was kept until then stays, and can be gone on from.
    pub fn run<E: From<Error>>(
        &mut self,
        mut report: impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<Stop, E> {
        while let Some(hit) = self.missed.pop_front() {
            // These may have failed before, so their failing again says nothing about the site.
            self.failed_documents = 0;
            if !self.collect(&hit, &mut report)? {
                return Ok(Stop::Requests);
            }
        }
        loop {
            if self.open.is_none() {
                if self.queries() >= self.rules.queries {
                    return Ok(Stop::Queries);
                }
                if self.estimate().zip(self.rules.coverage).is_some_and(|(now, goal)| now.coverage >= goal) {
                    return Ok(Stop::Coverage);
                }
                let Some(query) = self.planner.next_query().map(String::from) else { return Ok(Stop::Words) };
                let next =
                    self.by_template(&query, 1, 0).or_else(|| Some(self.form.as_ref()?.request(&query)));
                self.open = Some(Open { query, next: next.map(Next::new), ..Open::default() });
            }
            while let Some(next) = self.open.as_ref().and_then(|open| open.next.as_ref()).map(Next::request) {
                if self.requests >= self.rules.requests {
                    return Ok(Stop::Requests);
                }
                self.list(&next, &mut report)?;
            }
            for hit in self.open.as_ref().map(|open| open.hits.clone()).unwrap_or_default() {
                if !self.collect(&hit, &mut report)? {
                    return Ok(Stop::Requests);
                }
            }
            self.log(&Entry::Done {})?;
            let listed = self.open.as_ref().is_some_and(|open| !open.hits.is_empty());
            self.empty_queries = if listed { 0 } else { self.empty_queries + 1 };
            if let Some(step) = self.close() {
                report(Event::Query(&step))?;
            }
            if self.empty_queries >= EMPTY_QUERIES {
                return Err(Error::NoResults { queries: self.empty_queries }.into());
            }
        }
    }

    fn by_template(&self, query: &str, page: usize, offset: usize) -> Option<Request> {
        self.rules.template.as_ref()?.fill(query, self.encoding, page, offset).map(Request::get)
    }

    /// Reads the open query's next page.
    fn list<E: From<Error>>(
        &mut self,
        request: &Request,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let open = self.open.take().unwrap_or_default();
        self.requests += 1;
        let read = get(self.fetch, request).and_then(|page| self.read_results(&page, &request.url, &open));
        // The request stays the next one until its answer is logged.
        let query = self.open.insert(open).query.clone();
        let (results, next) = match read {
            Ok(read) => {
                self.failed_searches = 0;
                read
            }
            // Sites answer so for a search without results, and for a page past the last.
            Err(Error::Fetch { cause: FetchError::Status(404), .. }) => (Vec::new(), None),
            Err(error @ Error::Refused(_)) => return Err(error.into()),
            Err(error @ Error::Fetch { cause: FetchError::Status(401 | 403 | 429 | 451 | 503), .. })
            | Err(error @ Error::Fetch { cause: FetchError::Robots | FetchError::Refused(_), .. }) => {
                return Err(Error::Refused(error.into()).into());
            }
            Err(error) => {
                self.failed_searches += 1;
                if self.failed_searches >= FAILED_SEARCHES {
                    return Err(Error::Failing { count: self.failed_searches, last: error.into() }.into());
                }
                report(Event::Failure(&error))?;
                (Vec::new(), None)
            }
        };
        self.log(&Entry::Page { query: query.clone(), results: results.clone(), next: next.clone() })?;
        self.add_page(query, results, next);
        Ok(())
    }

    /// The results on a page that its query had not listed yet, and the way on.
    fn read_results(
        &mut self,
        page: &Page,
        url: &Url,
        open: &Open,
    ) -> Result<(Vec<Hit>, Option<Next>), Error> {
        let page = Document::from_page(page).map_err(|error| Error::unreadable(url, error))?;
        let asked = Asked::new(&open.query, page.encoding());
        let links = match &self.rules.results {
            Some(selector) => results::select(&page, selector),
            None => self.layout.results(&page, &asked),
        };
        if links.is_empty() && results::is_challenge(&page, &asked) {
            return Err(Error::Refused(
                Error::unreadable(url, "it asks to sign in or to pass a check").into(),
            ));
        }
        let mut listed: HashSet<_> = open.hits.iter().map(|hit| hit.id.clone()).collect();
        let hit = |link: &Url| {
            let id = results::identity(link, &asked);
            Hit { url: Some(without_credentials(link)).filter(|link| link.as_str() != id), id }
        };
        let hits: Vec<_> = links.iter().map(hit).filter(|hit| listed.insert(hit.id.clone())).collect();
        let number = open.pages + 1;
        let next = if hits.is_empty() || number >= self.rules.pages {
            None
        } else if self.rules.template.as_ref().is_some_and(|template| template.counts_pages()) {
            self.by_template(&open.query, number + 1, listed.len())
        } else {
            paging::next(&page, number, self.rules.next.as_ref(), |url| links.contains(url))
        };
        Ok((hits, next.map(Next::new)))
    }

    fn add_page(&mut self, query: String, results: Vec<Hit>, next: Option<Next>) {
        let open = self.open.get_or_insert_default();
        (open.query, open.next) = (query, next);
        open.pages += 1;
        open.hits.extend(results);
    }

    /// Fetches a document unless it was asked for before. `false` if the budget does not allow it.
    fn collect<E: From<Error>>(
        &mut self,
        hit: &Hit,
        report: &mut impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<bool, E> {
        let wanted = Some(hit).filter(|hit| !self.documents.contains_key(&hit.id));
        let Some(url) = wanted.and_then(|hit| hit.url.clone().or_else(|| Url::parse(&hit.id).ok())) else {
            return Ok(true);
        };
        if self.requests >= self.rules.requests {
            return Ok(false);
        }
        self.requests += 1;
        let read = get(self.fetch, &Request::get(url.clone())).and_then(|page| {
            let url = page.url.as_ref().unwrap_or(&url);
            document::read(&page, url, &self.rules.extractor, self.rules.content.as_ref())
        });
        match read {
            Ok(article) => {
                let article = Article { id: hit.id.clone(), ..article };
                if let Some(progress) = &mut self.progress {
                    progress.documents.append(&article)?;
                }
                self.failed_documents = 0;
                self.take_in(&article);
                report(Event::Document(&article))?;
            }
            Err(error) => {
                let error = if site_of(&url) == site_of(&self.home) { self.bear(error)? } else { error };
                self.documents.insert(hit.id.clone(), None);
                report(Event::Failure(&error))?;
            }
        }
        Ok(true)
    }

    /// Gives back the failure of one of the site's documents, unless it is a reason to stop.
    fn bear(&mut self, error: Error) -> Result<Error, Error> {
        match error {
            Error::Fetch { cause: FetchError::Status(429 | 503), .. } => {
                return Err(Error::Refused(error.into()));
            }
            Error::Fetch { cause: FetchError::Status(404 | 410) | FetchError::TooLarge { .. }, .. } => {}
            Error::Fetch { .. } => self.failed_documents += 1,
            _ => {}
        }
        if self.failed_documents < FAILED_DOCUMENTS {
            return Ok(error);
        }
        // Closing the query lets a later run get past documents that will never come.
        self.log(&Entry::Done {})?;
        self.close();
        Err(Error::Failing { count: self.failed_documents, last: error.into() })
    }

    fn take_in(&mut self, article: &Article) {
        self.documents.insert(article.id.clone(), Some(self.planner.add(&document::searchable(article))));
    }

    /// Tells the planner what the open query brought.
    fn close(&mut self) -> Option<Step> {
        let open = self.open.take()?;
        Some(
            self.planner
                .record(&open.query, open.hits.iter().filter_map(|hit| *self.documents.get(&hit.id)?)),
        )
    }

    fn log(&mut self, entry: &Entry) -> Result<(), Error> {
        self.progress.as_mut().map_or(Ok(()), |progress| progress.log.append(entry))
    }
}
