//! A site of 28 notices behind a search form, and a harvest of it.

use std::collections::HashMap;
use std::sync::Mutex;

use webmine_core::{Article, Fetch, FetchError, Page, Request, Response, Url};
use webmine_dom::Selector;
use webmine_harvest::{Error, Event, Harvester, Stop};
use webmine_zipf::Step;

pub const FORM: &str = "<form action=/find><input name=q></form>";
pub const TOPICS: [&str; 7] = ["ferry", "cargo", "pilot", "crane", "tides", "berth", "buoy"];
pub const SIZE: usize = 28;

pub fn home() -> Url {
    Url::parse("https://port.example/").unwrap()
}

pub fn css(selector: &str) -> Selector {
    selector.parse().unwrap()
}

/// A request on one line.
pub fn line(request: &Request) -> String {
    let body = request.body.as_ref().map(|body| format!(" POST {}", String::from_utf8_lossy(&body.bytes)));
    format!("{}{}", &request.url[url::Position::BeforePath..], body.unwrap_or_default())
}

pub fn text(number: usize) -> String {
    format!("Harbour notice about the {} and the {}.", TOPICS[number % 7], TOPICS[number / 4])
}

/// The results of one page, of at most three.
pub struct Listing {
    pub query: String,
    pub page: usize,
    pub hits: Vec<usize>,
    pub more: bool,
}

impl Listing {
    pub fn items(&self, item: impl Fn(usize) -> String) -> String {
        self.hits.iter().map(|&number| item(number)).collect()
    }

    pub fn list(&self) -> String {
        format!("<ul>{}</ul>", self.items(|n| format!("<li><a href=/doc/{n}>{}</a>", text(n))))
    }

    pub fn pager(&self, pager: &str) -> String {
        let link = format!("/find?q={}&amp;page={}", self.query, self.page + 1);
        let pager = pager
            .replace("LINK", &link)
            .replace("QUERY", &self.query)
            .replace("PAGE", &(self.page + 1).to_string());
        if self.more { pager } else { String::new() }
    }
}

pub fn plain(listing: &Listing) -> String {
    listing.list() + &listing.pager("<a href=LINK>Next</a>")
}

pub type Fault = Box<dyn Fn(&str) -> Option<Result<&'static str, FetchError>> + Send + Sync>;

pub struct Site {
    pub form: &'static str,
    pub results: Box<dyn Fn(&Listing) -> String + Send + Sync>,
    pub fault: Fault,
    pub asked: Mutex<Vec<String>>,
}

impl Site {
    pub fn new(results: impl Fn(&Listing) -> String + Send + Sync + 'static) -> Self {
        Self { form: FORM, results: Box::new(results), fault: Box::new(|_| None), asked: Mutex::default() }
    }

    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().iter().filter(|line| *line != "/").cloned().collect()
    }
}

impl Fetch for Site {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self.asked.lock().unwrap().push(line(request));
        let data =
            request.body.as_ref().map_or(request.url.query().unwrap_or("").as_bytes(), |body| &body.bytes);
        let fields: HashMap<_, _> = url::form_urlencoded::parse(data).collect();
        let html = if let Some(fault) = (self.fault)(&line(request)) {
            fault?.into()
        } else if let Some(number) = request.url.path().strip_prefix("/doc/") {
            format!("<article><p>{}</p></article><i>No. {number}</i>", text(number.parse().unwrap()))
        } else if request.url.path() == "/find" {
            let (query, page) =
                (fields["q"].to_string(), fields.get("page").map_or(1, |p| p.parse().unwrap()));
            let all: Vec<_> = (0..SIZE).filter(|&n| text(n).to_lowercase().contains(&query)).collect();
            let hits = all.iter().copied().skip(3 * page - 3).take(3).collect();
            (self.results)(&Listing { query, page, hits, more: all.len() > 3 * page })
        } else {
            self.form.into()
        };
        Ok(Response::new(Page::new("", format!("<div><a href=/about>About the harbour</a></div>{html}"))))
    }
}

#[derive(Default)]
pub struct Seen {
    pub steps: Vec<Step>,
    pub articles: Vec<Article>,
    pub failures: Vec<String>,
}

pub fn from(words: &[&str]) -> Harvester {
    Harvester::default().words(words.iter().map(|&word| word.into()).collect()).queries(words.len())
}

pub fn run(settings: Harvester, site: &dyn Fetch) -> (Result<Stop, Error>, Seen) {
    let mut seen = Seen::default();
    let end = settings.start(site, &home()).and_then(|mut harvest| {
        harvest.run(|event| {
            match event {
                Event::Query(step) => seen.steps.push(step.clone()),
                Event::Document(article) => seen.articles.push(article.article.clone()),
                Event::Failure(error) => seen.failures.push(error.to_string()),
                _ => {}
            }
            Ok(())
        })
    });
    (end, seen)
}

/// Checks that an empty query and a word in every document bring each document once, and nothing else.
pub fn assert_whole(settings: Harvester, site: &Site) {
    let (end, seen) = run(settings.words(vec!["absent".into(), "harbour".into()]).queries(3), site);
    assert_eq!(end.unwrap(), Stop::Queries);
    let counts: Vec<_> = seen.steps.iter().map(|step| (step.new, step.total)).collect();
    assert_eq!(counts, [(0, 0), (SIZE, SIZE), (0, SIZE)], "{:?}", site.asked());
    let ids = (0..SIZE).map(|n| format!("https://port.example/doc/{n}"));
    assert!(seen.articles.iter().map(|article| article.id.clone()).eq(ids));
    assert_eq!(site.asked().iter().filter(|line| !line.starts_with("/find")).count(), SIZE);
}

/// A site whose answer to each request is `answer`'s.
pub fn closure(answer: impl Fn(&Request) -> Result<String, FetchError> + Send + Sync) -> impl Fetch {
    move |request: &Request| Ok(Response::new(Page::new("", answer(request)?)))
}

pub fn parameter(request: &Request, name: &str) -> Option<String> {
    let data = request.body.as_ref().map_or(request.url.query().unwrap_or("").as_bytes(), |body| &body.bytes);
    url::form_urlencoded::parse(data).find(|pair| pair.0 == name).map(|pair| pair.1.into())
}

pub fn hits(query: &str) -> Vec<usize> {
    (0..SIZE).filter(|&n| text(n).to_lowercase().contains(query)).collect()
}

pub fn table(numbers: &[usize], link: bool) -> String {
    let row = |(i, n): (usize, &usize)| {
        let id = if link { format!("<a href=/row/{n}>{n}</a>") } else { n.to_string() };
        format!("<tr><td>{i}<td>{id}<td>{}", text(*n))
    };
    format!(
        "<table><tr><th>#<th>id ▼<th>title{}</table>",
        numbers.iter().enumerate().map(row).collect::<String>()
    )
}
