//! Harvests of made sites, which are closures.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Mutex;

use webmine_core::{Article, Encoding, Fetch, FetchError, Page, Request, Response, Url};
use webmine_dom::{Document, Selector};
use webmine_harvest::{Error, Event, Form, Harvester, Stop, Template};
use webmine_zipf::Step;

const FORM: &str = "<form action=/find><input name=q></form>";
const TOPICS: [&str; 7] = ["ferry", "cargo", "pilot", "crane", "tides", "berth", "buoy"];
const SIZE: usize = 28;

fn home() -> Url {
    Url::parse("https://port.example/").unwrap()
}

fn css(selector: &str) -> Selector {
    selector.parse().unwrap()
}

/// A request on one line.
fn line(request: &Request) -> String {
    let body = request.body.as_ref().map(|body| format!(" POST {}", String::from_utf8_lossy(&body.bytes)));
    format!("{}{}", &request.url[url::Position::BeforePath..], body.unwrap_or_default())
}

fn text(number: usize) -> String {
    format!("Harbour notice about the {} and the {}.", TOPICS[number % 7], TOPICS[number / 4])
}

/// The results of one page, of at most three.
struct Listing {
    query: String,
    page: usize,
    hits: Vec<usize>,
    more: bool,
}

impl Listing {
    fn items(&self, item: impl Fn(usize) -> String) -> String {
        self.hits.iter().map(|&number| item(number)).collect()
    }

    fn list(&self) -> String {
        format!("<ul>{}</ul>", self.items(|n| format!("<li><a href=/doc/{n}>{}</a>", text(n))))
    }

    fn pager(&self, pager: &str) -> String {
        let link = format!("/find?q={}&amp;page={}", self.query, self.page + 1);
        let pager = pager
            .replace("LINK", &link)
            .replace("QUERY", &self.query)
            .replace("PAGE", &(self.page + 1).to_string());
        if self.more { pager } else { String::new() }
    }
}

fn plain(listing: &Listing) -> String {
    listing.list() + &listing.pager("<a href=LINK>Next</a>")
}

type Fault = Box<dyn Fn(&str) -> Option<Result<&'static str, FetchError>> + Send + Sync>;

struct Site {
    form: &'static str,
    results: Box<dyn Fn(&Listing) -> String + Send + Sync>,
    fault: Fault,
    asked: Mutex<Vec<String>>,
}

impl Site {
    fn new(results: impl Fn(&Listing) -> String + Send + Sync + 'static) -> Self {
        Self { form: FORM, results: Box::new(results), fault: Box::new(|_| None), asked: Mutex::default() }
    }

    fn asked(&self) -> Vec<String> {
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
struct Seen {
    steps: Vec<Step>,
    articles: Vec<Article>,
    failures: Vec<String>,
}

fn from(words: &[&str]) -> Harvester {
    Harvester::default().words(words.iter().map(|&word| word.into()).collect()).queries(words.len())
}

fn run(settings: Harvester, site: &dyn Fetch) -> (Result<Stop, Error>, Seen) {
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
fn assert_whole(settings: Harvester, site: &Site) {
    let (end, seen) = run(settings.words(vec!["absent".into(), "harbour".into()]).queries(3), site);
    assert_eq!(end.unwrap(), Stop::Queries);
    let counts: Vec<_> = seen.steps.iter().map(|step| (step.new, step.total)).collect();
    assert_eq!(counts, [(0, 0), (SIZE, SIZE), (0, SIZE)], "{:?}", site.asked());
    let ids = (0..SIZE).map(|n| format!("https://port.example/doc/{n}"));
    assert!(seen.articles.iter().map(|article| article.id.clone()).eq(ids));
    assert_eq!(site.asked().iter().filter(|line| !line.starts_with("/find")).count(), SIZE);
}

fn search(html: &str, selector: Option<&str>) -> Option<String> {
    let page = Document::parse(html).unwrap().with_url(home());
    let form = selector.map_or_else(|| Form::find(&page), |selector| Form::select(&page, &css(selector)));
    form.map(|form| line(&form.request("渡轮")))
}

#[test]
fn search_forms_are_sent_as_a_browser_would() {
    for (html, request) in [
        ("<form action=/find?old=1><input name=q value=x></form>", "/find?q=%E6%B8%A1%E8%BD%AE"),
        ("<FORM METHOD=Post accept-charset=gb2312><input type=SEARCH name=w></FORM>", "/ POST w=%B6%C9%C2%D6"),
        ("<table><form action=s accept-charset=gbk><tr><td><input name=kw></td></tr></form></table>", "/s?kw=%B6%C9%C2%D6"),
        ("<form id=f action=s accept-charset=gbk></form><input form=f name=q>", "/s?q=%B6%C9%C2%D6"),
        (
            "<form action=s accept-charset=gbk><input type=hidden name=t value='a b'><input name=from><input name=x title=搜索>
             <input type=checkbox name=no><input type=radio name=r value=1 checked><input name=off disabled>
             <select name=in><option>all<option value=2>two</select><button name=go value=1>Go</button>
             <input type=submit name=lucky></form>",
            "/s?t=a+b&from=&x=%B6%C9%C2%D6&r=1&in=all&go=1",
        ),
        (
            "<form action=in><input name=q><input type=password name=p></form>
             <form action=/comments/search accept-charset=gbk><input name=w><input type=image name=i></form>",
            "/comments/search?w=%B6%C9%C2%D6&i.x=0&i.y=0",
        ),
    ] {
        assert_eq!(search(html, None).as_deref(), Some(request), "{html}");
    }
}

#[test]
fn other_forms_are_never_sent() {
    for html in [
        "<form action=/search><input name=q><input type=password name=p></form>",
        "<form><input name=q><input type=email name=e></form>",
        "<form><input name=keywords><textarea name=t></textarea></form>",
        "<form action=/login><input name=s></form>",
        "<form><input name=q><button>Sign up</button></form>",
        "<form><input name=keyword><input type=submit value=订阅></form>",
        "<form><input name=q><input type=hidden name=action value=delete></form>",
        "<form class=search-page><input name=email><input type=submit value=Go></form>",
        "<form action=/research><input name=city></form>",
        "<form action=https://engine.test/search><input name=q></form>",
        "<form action=javascript:go()><input name=q></form>",
    ] {
        assert_eq!(search(html, None), None, "{html}");
    }
    let html =
        "<form id=a><input name=u><input type=password></form><form id=b><input name=x><input name=y></form>";
    assert_eq!(search(html, Some("#a")), None);
    assert!(search(html, Some("#b")).unwrap().starts_with("/?x=%"));
    assert!(search(html, Some("[name=y]")).unwrap().starts_with("/?x=&y=%"));
    let site = Site { form: "<form action=/login><input name=q></form>", ..Site::new(plain) };
    assert!(matches!(run(from(&["ferry"]), &site).0, Err(Error::NoForm { .. })) && site.asked().is_empty());
}

#[test]
fn paging_is_followed_in_all_its_shapes() {
    for pager in [
        "<a href=LINK>下一页 &gt;</a>",
        "<link rel=next href=LINK>",
        "<form action=/jump><select name=do></select><button>&gt;</button></form><a href=LINK>»</a>",
        "<a href=/find?q=QUERY&amp;page=10>»</a><a href=LINK>[PAGE]</a>",
        "<a href=LINK><img alt='Next page'></a>",
        "<a href=https://elsewhere.test/>Next</a><a href=LINK>›</a>",
        "<form action=/find method=post><input name=q value=QUERY><button name=page value=PAGE>Next</button></form>",
        "<form action=/find><input type=hidden name=q value=QUERY><input type=submit name=page value=PAGE></form>",
    ] {
        assert_whole(
            from(&[]),
            &Site::new(move |l| format!("About 2 results{}{}", l.list(), l.pager(pager))),
        );
    }
}

#[test]
fn results_are_told_from_what_surrounds_them() {
    let busy = |l: &Listing| {
        let (query, page) = (&l.query, l.page);
        let items = l.items(|n| {
            format!(
                "<div class='{} hit hit-{n}'><header><h3><a href='/doc/{n}?q={query}&utm_source=s#top'>Notice {n}</a></h3></header>
                 <p>{}</p><a href=/desk/{}>Desk</a></div>",
                ["odd", "even"][n % 2], text(n), n % 2
            )
        });
        let hot: String =
            (0..8).map(|n| format!("<a href=/hot/{n}>The most read story of the week</a>")).collect();
        format!(
            "{FORM}<div class=a>{hot}</div><div class=b>{}</div><aside><a href=/ad/{query}{page}>A long advertisement</a></aside>
             <p><a href='/find?q={query}+times'>{query} times</a><a href='/find?q={query}+fares'>{query} fares</a></p>{}",
            if items.is_empty() { "No results" } else { &items }, l.pager("<a href=LINK>Next</a>")
        )
    };
    assert_whole(from(&[]), &Site::new(busy));
}

#[test]
fn a_template_and_selectors_override_each_step() {
    let site = || Site {
        form: "Search needs scripts",
        ..Site::new(|l| format!("<nav>{}</nav>{}", l.list(), l.pager("<b><a href=LINK>onward</a></b>")))
    };
    let by =
        |template: &str| from(&[]).template(template.parse::<Template>().unwrap()).results(css("nav li"));
    assert_whole(by("https://port.example/find?q={query}&page={page}"), &site());
    assert_whole(by("https://port.example/find?q={query}").next(css("b")), &site());
    let settings = by("https://port.example/find?q={query}&from={offset}").words(vec!["ferry".into()]);
    let site = site();
    let (_, seen) = run(settings.queries(1).content(css("i")), &site);
    assert_eq!((&*site.asked()[1], &*seen.articles[0].text), ("/find?q=ferry&from=3", "No. 0"));
    for bad in ["https://port.example/", "file:///{query}", "https://{query}.example/"] {
        assert!(bad.parse::<Template>().is_err(), "{bad}");
    }
}

#[test]
fn a_gbk_site_is_asked_in_gbk_from_its_own_words() {
    let site = |request: &Request| {
        let html = match &*line(request) {
            "/" => {
                "<p>港口 港口<form method=post action=so><input name=w><input type=submit value=搜索></form>"
            }
            "/so POST w=%B8%DB%BF%DA" => "<a href=/show?id=1&w=港口>港口今晨恢复通航</a>",
            _ => "<p>港口今晨恢复通航，首班渡轮七点开出。",
        };
        let bytes = Encoding::for_label(b"gbk").unwrap().encode(html).0;
        Ok(Response::new(Page::new("", bytes).with_content_type("text/html; charset=gb2312")))
    };
    let (_, seen) = run(Harvester::default().queries(1), &site);
    assert_eq!(seen.articles[0].id, "https://port.example/show?id=1");
    assert_eq!(seen.articles[0].text, "港口今晨恢复通航，首班渡轮七点开出。");
}

#[test]
fn a_bare_page_starts_from_common_words_in_its_language_and_then_the_other() {
    for (form, words) in [
        (FORM, ["time", "people", "中国"]),
        ("<html lang=zh-CN><form><input name=q>", ["中国", "工作", "time"]),
    ] {
        let (_, seen) = run(Harvester::default().queries(3), &Site { form, ..Site::new(plain) });
        assert!(seen.steps.iter().map(|step| &step.query).eq(words), "{:?}", seen.steps);
    }
}

#[test]
fn budgets_hold() {
    let site = Site::new(plain);
    assert_eq!(run(from(&["harbour"]).requests(15), &site).0.unwrap(), Stop::Requests);
    assert_eq!(site.asked().len(), 14);
    assert_eq!(run(from(&["harbour"]).pages(2), &site).1.steps[0].returned, 6);
    assert_eq!(
        run(from(&["absent", "the", "and"]).queries(99).coverage(0.9), &site).0.unwrap(),
        Stop::Coverage
    );
    assert_eq!(run(from(&["harbour"]).queries(99), &site).0.unwrap(), Stop::Words);
    let endless = Site::new(|_| "<a href=/doc/1>Harbour</a><p><a href=/find?q=harbour>Next</a>".into());
    assert_eq!(run(from(&["harbour"]), &endless).1.steps[0].returned, 1);
}

#[test]
fn a_refusal_stops_the_harvest_and_a_lost_page_does_not() {
    let with = |part: &'static str, answer: Result<&'static str, FetchError>| {
        let site = Site {
            fault: Box::new(move |line| line.contains(part).then(|| answer.clone())),
            ..Site::new(plain)
        };
        let (end, seen) = run(from(&["harbour", "ferry", "cargo", "pilot"]), &site);
        (end, seen, site.asked().len())
    };
    for answer in [
        Err(FetchError::Status(403)),
        Err(FetchError::Status(429)),
        Err(FetchError::Robots),
        Ok("请输入验证码"),
    ] {
        assert!(matches!(with("page=2", answer), (Err(Error::Refused(_)), _, 2)));
    }
    assert!(matches!(with("/doc/", Err(FetchError::Status(429))), (Err(Error::Refused(_)), _, 11)));
    assert!(matches!(with("/doc/", Err(FetchError::Status(403))), (Err(Error::Failing { .. }), _, 20)));
    assert!(matches!(with("/find", Err(FetchError::Status(500))), (Err(Error::Failing { .. }), _, 3)));
    let (end, seen, _) = with("/doc/7", Err(FetchError::Status(404)));
    assert_eq!((end.unwrap(), seen.articles.len()), (Stop::Queries, SIZE - 1));
    assert_eq!(seen.failures, ["https://port.example/doc/7: HTTP status 404"]);
    let words = (0..40).map(|n| format!("absent{n}")).collect();
    assert!(matches!(
        run(Harvester::default().words(words), &Site::new(plain)).0,
        Err(Error::NoResults { .. })
    ));
}

#[test]
fn a_harvest_cut_anywhere_goes_on_with_the_same_requests() {
    let folder = tempfile::tempdir().unwrap();
    let settings = |name: &str| from(&["ferry"]).queries(4).out(folder.path().join(name));
    let whole = Site::new(plain);
    run(settings("whole"), &whole).0.unwrap();
    let cut = Site::new(plain);
    while run(settings("cut").requests(2), &cut).0.unwrap() == Stop::Requests {
        for name in ["cut", "cut.progress"].map(|name| folder.path().join(name)) {
            std::fs::write(&name, [std::fs::read(&name).unwrap(), b"{\"half".into()].concat()).unwrap();
        }
    }
    assert_eq!(cut.asked(), whole.asked());
    assert_eq!(cut.asked().iter().collect::<BTreeSet<_>>().len(), cut.asked().len());
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("cut"), read("whole"));
}

#[test]
fn a_later_run_gets_the_documents_that_failed() {
    let folder = tempfile::tempdir().unwrap();
    let settings = || from(&["harbour"]).out(folder.path().join("out"));
    let fault: Fault = Box::new(|line| (line == "/doc/3").then_some(Err(FetchError::Status(500))));
    assert_eq!(run(settings(), &Site { fault, ..Site::new(plain) }).1.failures.len(), 1);
    let site = Site::new(plain);
    assert_eq!(run(settings(), &site).1.articles.len(), 1);
    assert_eq!(site.asked(), ["/doc/3"]);
}

#[test]
fn version_1_opens_and_foreign_files_are_left_alone() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::new(plain));
    let (out, log) = (folder.path().join("v1.jsonl"), folder.path().join("v1.jsonl.progress"));
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let settings = || Harvester::default().queries(2).out(out.clone());
    let refusal = || run(settings(), &site).0.unwrap_err().to_string();
    let in_folder = run(Harvester::default().out(folder.path().to_owned()), &site);
    assert!(in_folder.0.unwrap_err().to_string().contains("not a regular file"));
    std::fs::copy(stored.join("v1.jsonl"), &out).unwrap();
    assert!(refusal().contains("is there already"));
    let entries = std::fs::read_to_string(stored.join("v1.jsonl.progress")).unwrap();
    for (from, to, cause) in
        [(":1,", ":3,", "version 3"), ("port.", "quay.", "quay.example"), ("done", "?", "line 3")]
    {
        std::fs::write(&log, entries.replace(from, to)).unwrap();
        assert!(refusal().contains(cause), "{cause}");
    }
    std::fs::write(&log, format!("\u{feff}{}", entries.replace('\n', "\r\n\r\n"))).unwrap();
    let held = settings().start(&site, &home()).unwrap();
    assert!(refusal().contains("another harvest"));
    drop(held);
    let (_, seen) = run(settings(), &site);
    assert_eq!((&*site.asked()[0], seen.steps[0].total), ("/find POST q=harbour&page=2", SIZE - 2));
}

#[test]
fn links_that_vary_cost_one_fetch_and_give_each_document_once() {
    let site = Site::new(|l| {
        let item = |n| {
            format!(
                "<li><a href='/doc/{n}?pos={}&amp;visit={}x{}'>{}</a>",
                n % 3,
                l.query.len(),
                l.hits[0],
                text(n)
            )
        };
        format!("<ul>{}</ul>{}", l.items(item), l.pager("<a href=LINK>Next</a>"))
    });
    let (folder, words) = (tempfile::tempdir().unwrap(), ["ferry", "cargo", "buoy", "harbour", "notice"]);
    let settings = || from(&words).out(folder.path().join("out"));
    let mut articles = run(settings().queries(2), &site).1.articles;
    articles.extend(run(settings(), &site).1.articles);
    let texts: BTreeSet<_> = articles.iter().map(|article| &article.text).collect();
    assert_eq!((articles.len(), texts.len()), (SIZE, SIZE));
    assert!(
        site.asked().iter().filter(|line| line.starts_with("/doc/")).count() <= SIZE + 2,
        "{:?}",
        site.asked()
    );
}

/// A site whose answer to each request is `answer`'s.
fn closure(answer: impl Fn(&Request) -> Result<String, FetchError> + Send + Sync) -> impl Fetch {
    move |request: &Request| Ok(Response::new(Page::new("", answer(request)?)))
}

fn parameter(request: &Request, name: &str) -> Option<String> {
    let data = request.body.as_ref().map_or(request.url.query().unwrap_or("").as_bytes(), |body| &body.bytes);
    url::form_urlencoded::parse(data).find(|pair| pair.0 == name).map(|pair| pair.1.into())
}

fn hits(query: &str) -> Vec<usize> {
    (0..SIZE).filter(|&n| text(n).to_lowercase().contains(query)).collect()
}

#[test]
fn equal_texts_do_not_make_an_id_count_as_noise_and_a_canonical_link_is_the_id() {
    let site = closure(|request| {
        Ok(match (parameter(request, "q"), parameter(request, "id").map(|id| id.parse::<usize>().unwrap())) {
            (Some(query), _) => hits(&query)
                .iter()
                .map(|n| format!("<p><a href='/view?id={n}&via={query}s'>{}</a>", text(*n)))
                .collect(),
            (_, Some(n)) => format!(
                "<link rel=canonical href=/view?id={n}><article><p>{}</p></article>",
                text(if n == 9 { 8 } else { n })
            ),
            _ => FORM.into(),
        })
    });
    let (_, seen) = run(from(&["harbour", "ferry"]), &site);
    assert_eq!((seen.articles.len(), &*seen.articles[0].id), (SIZE - 1, "https://port.example/view?id=0"));
}

#[test]
fn json_answers_give_links_or_records_and_their_next_page() {
    let shapes: [fn(usize) -> serde_json::Value; 2] = [
        |n| serde_json::json!({"title": "Notice", "url": format!("/doc/{n}")}),
        |n| serde_json::json!({"_score": n, "_source": {"title": format!("<b>{}</b>", text(n)), "date": "2025-03-07"}}),
    ];
    for shape in shapes {
        let site = closure(|request| {
            let Some(query) = parameter(request, "q") else {
                return Ok(request
                    .url
                    .path()
                    .strip_prefix("/doc/")
                    .map_or("Search".into(), |n| text(n.parse().unwrap())));
            };
            let (all, skip) =
                (hits(&query), parameter(request, "skip").map_or(0, |skip| skip.parse().unwrap()));
            let results: Vec<_> = all.iter().copied().skip(skip).take(10).map(shape).collect();
            let links = serde_json::json!({"next": format!("?q={query}&skip={}", skip + 10)});
            Ok(serde_json::json!({"facets": [{"a": 1}], "hits": {"total": all.len(), "hits": results}, "links": links}).to_string())
        });
        let template: Template = "https://port.example/api?q={query}".parse().unwrap();
        let (_, seen) = run(from(&["absent", "harbour", "ferry"]).template(template), &site);
        assert_eq!((seen.articles.len(), seen.steps[1].stated, seen.steps[2].new), (SIZE, Some(SIZE), 0));
        assert!(seen.articles[3].text.contains(&text(3)));
    }
}

fn table(numbers: &[usize], link: bool) -> String {
    let row = |(i, n): (usize, &usize)| {
        let id = if link { format!("<a href=/row/{n}>{n}</a>") } else { n.to_string() };
        format!("<tr><td>{i}<td>{id}<td>{}", text(*n))
    };
    format!(
        "<table><tr><th>#<th>id ▼<th>title{}</table>",
        numbers.iter().enumerate().map(row).collect::<String>()
    )
}

#[test]
fn the_rows_of_a_table_are_documents_that_need_no_request() {
    for link in [true, false] {
        let site = closure(|request| {
            assert!(!request.url.path().starts_with("/row"));
            Ok(format!(
                "{FORM}{}",
                parameter(request, "q").map(|query| table(&hits(&query), link)).unwrap_or_default()
            ))
        });
        let (_, seen) = run(from(&["absent", "ferry", "harbour"]), &site);
        assert_eq!((seen.articles.len(), &seen.articles[0].title), (SIZE, &text(0)));
    }
}

#[test]
fn a_form_of_lists_alone_is_sent_with_every_choice() {
    let form = "<form action=/by><select name=year><option>2024<option>2025</select><select name=sort><option>a<option>b</select>
        <select name=kind><option value=''>All<option>渡轮<option value='a&b'>Both</select></form>";
    let site = closure(|request| {
        let (Some(year), Some(kind)) = (parameter(request, "year"), parameter(request, "kind")) else {
            return Ok(form.into());
        };
        Ok(table(&[usize::from(year == "2025") + 2 * usize::from(kind == "a&b")], false))
    });
    let (end, seen) = run(Harvester::default(), &site);
    assert_eq!(
        (end.unwrap(), seen.articles.len(), &*seen.steps[0].query),
        (Stop::Words, 4, "year=2024&kind=渡轮")
    );
    assert_eq!(
        search(
            "<form method=post><select name=size><option>S<option>M</select><button>Add to cart</button></form>",
            None
        ),
        None
    );
}

#[test]
fn tokens_for_one_use_and_paging_in_a_session_survive_a_stop() {
    #[derive(Default)]
    struct Session {
        token: usize,
        waiting: Vec<usize>,
    }
    let (session, folder) = (Mutex::new(Session::default()), tempfile::tempdir().unwrap());
    let site = closure(|request| {
        let mut session = session.lock().unwrap();
        match request.url.path() {
            "/" => {
                return Ok(format!(
                    "<form method=post action=/find><input type=hidden name=t value={}><input name=q></form>",
                    session.token
                ));
            }
            "/find" if parameter(request, "t") != Some(session.token.to_string()) => {
                return Err(FetchError::Status(403));
            }
            "/find" => {
                *session =
                    Session { token: session.token + 1, waiting: hits(&parameter(request, "q").unwrap()) }
            }
            "/more" => {}
            path => return Ok(text(path[5..].parse().unwrap())),
        }
        let count = session.waiting.len().min(10);
        let page = Listing {
            query: String::new(),
            page: 1,
            hits: session.waiting.drain(..count).collect(),
            more: true,
        };
        Ok(page.list() + "<p><a href=/more>Next</a>")
    });
    let settings = || from(&["harbour", "ferry"]).out(folder.path().join("out"));
    assert_eq!(run(settings().requests(2), &site).0.unwrap(), Stop::Requests);
    session.lock().unwrap().waiting.clear();
    let (end, seen) = run(settings(), &site);
    assert_eq!((end.unwrap(), seen.steps[0].returned, seen.steps[1].returned), (Stop::Queries, SIZE, SIZE));
}

#[test]
fn finding_nothing_anywhere_is_an_error_that_says_why() {
    for (answer, why) in [
        ("No results", "nothing matches"),
        (FORM, "scripts"),
        ("{\"ok\": true}", "no array"),
        ("<p>Hello", "selector"),
    ] {
        let site = closure(|request| Ok(if request.url.path() == "/" { FORM } else { answer }.into()));
        let error = run(Harvester::default().queries(3), &site).0.unwrap_err().to_string();
        assert!(error.starts_with("3 queries") && error.contains(why), "{error}");
    }
}

#[test]
fn version_2_opens() {
    let (folder, site) = (tempfile::tempdir().unwrap(), Site::new(plain));
    for name in ["v2.jsonl", "v2.jsonl.progress"] {
        std::fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name),
            folder.path().join(name),
        )
        .unwrap();
    }
    let (_, seen) = run(from(&["harbour"]).queries(2).out(folder.path().join("v2.jsonl")), &site);
    assert_eq!((seen.articles.len(), seen.steps[0].total), (SIZE - 2, SIZE - 1));
}
