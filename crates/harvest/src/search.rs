//! Sending searches to a site, and reading their answers.

use webmine_core::{Encoding, FetchError, Page, Request, Sessions, Url};
use webmine_crawl::{Requester, observe_links, same_host};
use webmine_dom::Document;

use crate::empty::{is_challenge, says_nothing, text_of};
use crate::listing::{Item, Listing, stated_total};
use crate::query::Query;
use crate::results::{self, Layout};
use crate::settings::Rules;
use crate::table::Table;
use crate::{Error, Form, json, paging, seeds};

/// Why an answer had no results, for when none has any.
const SAYS_NOTHING: &str = "the site says that nothing matches; give a word that it has to start from";
const NOT_FOUND: &str = "the search's address gives status 404";
const UNCHANGED: &str =
    "each answer is the form's page again, so the search may run by scripts; give its API as a URL template";
const NO_ARRAY: &str = "the JSON answers hold no array of results";
const UNRECOGNISED: &str =
    "no list of results was recognised in the answers; give a selector for the results";

/// What marks the address that a site sends every search on to.
const RESULT_PAGE_WORDS: [&str; 4] = ["/search", "/result", "/find", "=search"];

/// A site's search: its form or template, and what has been learned of its answers.
pub(crate) struct Search {
    pub home: Url,
    /// `None` if there is a template.
    form: Option<Form>,
    encoding: &'static Encoding,
    home_text: String,
    layout: Layout,
    pub sessions: Sessions,
    /// The headings of the table that the results are in, once they have been in one.
    headings: Option<Vec<String>>,
    /// Why the last answer without results had none.
    pub why_empty: &'static str,
}

impl Search {
    /// Reads the page with the form, and gives the words on it to start from.
    pub fn open(requester: &mut Requester, url: &Url, rules: &Rules) -> Result<(Self, Vec<String>), Error> {
        let page = requester.send(&Request::get(url.clone())).map_err(Error::fetch(url))?;
        let home = Document::from_page(&page).map_err(|error| Error::unreadable(url, error))?;
        let mut sessions = Sessions::default();
        observe_links(&mut sessions, &home);
        let search = Self {
            sessions,
            home: page.url.clone().unwrap_or_else(|| url.clone()),
            form: if rules.template.is_some() { None } else { Some(find_form(&home, url, rules)?) },
            encoding: rules.charset.unwrap_or_else(|| page.decode().encoding),
            home_text: text_of(&home),
            layout: Layout::new(&home),
            headings: None,
            why_empty: SAYS_NOTHING,
        };
        Ok((search, seeds::seeds(&home)))
    }

    /// All the queries that there are, if the form has only lists to choose from.
    pub fn choices(&self) -> Option<&[String]> {
        self.form.as_ref().map(Form::choices).filter(|choices| !choices.is_empty())
    }

    pub fn first_request(&self, query: &str, rules: &Rules) -> Option<Request> {
        self.by_template(query, 1, 0, rules).or_else(|| Some(self.form.as_ref()?.request(query)))
    }

    pub fn by_template(&self, query: &str, page: usize, offset: usize, rules: &Rules) -> Option<Request> {
        rules.template.as_ref()?.fill(query, self.encoding, page, offset).map(Request::get)
    }

    pub fn query(&self, word: &str) -> Query {
        Query::new(word, Some(self.encoding))
    }

    /// Sends the request for page `number` of a query's results.
    pub fn send(
        &mut self,
        requester: &mut Requester,
        request: &Request,
        query: &str,
        number: usize,
        rules: &Rules,
    ) -> Result<Listing, Error> {
        let mut answer = self.submit(requester, request);
        // A form's token may be good for one search, or for an hour.
        let is_stale = matches!(answer, Err(Error::Fetch { cause: FetchError::Status(400 | 403 | 419), .. }));
        if is_stale && number == 1 && request.body.is_some() {
            let page = requester.send(&Request::get(self.home.clone())).map_err(Error::fetch(&self.home))?;
            let home = Document::from_page(&page).map_err(|error| Error::unreadable(&self.home, error))?;
            let again = self.form.insert(find_form(&home, &self.home, rules)?).request(query);
            answer = self.submit(requester, &again);
        }
        match answer {
            // Sites answer so for a search without results, and for a page past the last.
            Err(Error::Fetch { cause: FetchError::Status(404), .. }) => {
                self.why_empty = NOT_FOUND;
                Ok(Listing::default())
            }
            answer => self.read(&answer?, &request.url, query, number, rules),
        }
    }

    /// Sends a request. A POST gets the headers by which servers check that it comes from their own form.
    fn submit(&self, requester: &mut Requester, request: &Request) -> Result<Page, Error> {
        let mut request = request.clone();
        if request.body.is_some() && same_host(&request.url, &self.home) {
            request = request.with_header("origin", self.home.origin().ascii_serialization());
            request = request.with_header("referer", self.home.as_str());
        }
        requester.send(&request).map_err(Error::fetch(&request.url))
    }

    fn read(
        &mut self,
        page: &Page,
        url: &Url,
        query: &str,
        number: usize,
        rules: &Rules,
    ) -> Result<Listing, Error> {
        let is_redirected = page.url.as_ref().is_some_and(|arrived| arrived.path() != url.path());
        let url = page.url.as_ref().unwrap_or(url);
        if let Some(answer) = json::parse(page) {
            let listing = json::listing(&answer, url);
            self.why_empty = if listing.is_some() { SAYS_NOTHING } else { NO_ARRAY };
            return Ok(listing.unwrap_or_default());
        }
        let page = Document::from_page(page).map_err(|error| Error::unreadable(url, error))?;
        observe_links(&mut self.sessions, &page);
        let query = Query::new(query, page.encoding());
        let text = text_of(&page);
        let items = match &rules.results {
            Some(selector) => results::select(&page, selector, url),
            None if text == self.home_text && self.headings.is_none() => Vec::new(),
            None => self.find_items(&page, &query, url),
        };
        if items.is_empty() {
            if is_challenge(&page, &query) {
                return Err(Error::Refused(
                    Error::unreadable(url, "it asks to sign in or to pass a check").into(),
                ));
            }
            if number == 1 && is_redirected && self.is_only_hit(url, &text, &query) {
                return Ok(Listing { items: vec![Item::Link(url.clone())], next: None, total: Some(1) });
            }
            self.why_empty = if says_nothing(&text) {
                SAYS_NOTHING
            } else if text == self.home_text {
                UNCHANGED
            } else {
                UNRECOGNISED
            };
        }
        let is_result = |url: &Url| {
            items
                .iter()
                .any(|item| matches!(item, Item::Link(link) | Item::Inline(_, Some(link)) if link == url))
        };
        let next = paging::next(&page, number, rules.next.as_ref(), is_result);
        Ok(Listing { items, next, total: stated_total(&text) })
    }

    /// Whether the page that a search was redirected to, and that lists no result, is a result itself.
    fn is_only_hit(&self, url: &Url, text: &str, query: &Query) -> bool {
        let address = url[url::Position::BeforePath..].to_ascii_lowercase();
        let is_result_page = RESULT_PAGE_WORDS.iter().any(|word| address.contains(word));
        query.is_in(text) && !is_result_page && !says_nothing(text) && text != self.home_text
    }

    fn find_items(&mut self, page: &Document, query: &Query, url: &Url) -> Vec<Item> {
        let table = Table::find(page, query);
        if self.headings.is_none()
            && let Some(table) = &table
            && (table.answers() || self.choices().is_some())
        {
            self.headings = Some(table.headings.clone());
        }
        if let Some(headings) = &self.headings {
            return match table {
                Some(table) if table.headings == *headings => table.into_items(url),
                _ => Vec::new(),
            };
        }
        let links = self.layout.results(page, query);
        match table {
            Some(table) if links.is_empty() && !says_nothing(&text_of(page)) => table.into_items(url),
            _ => links.into_iter().map(Item::Link).collect(),
        }
    }
}

fn find_form(home: &Document, url: &Url, rules: &Rules) -> Result<Form, Error> {
    let found = match &rules.form {
        Some(selector) => Form::select(home, selector),
        None => Form::find(home),
    };
    let mut form =
        found.ok_or_else(|| Error::NoForm { url: webmine_core::without_credentials(url).into() })?;
    if let Some(charset) = rules.charset {
        form.encode_as(charset);
    }
    Ok(form)
}
