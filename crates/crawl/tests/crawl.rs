//! Crawls of made sites, which are closures.

use std::sync::Mutex;

use webmine_core::{FetchError, Page, Request, Response, Url};
use webmine_crawl::{Budget, Crawler, Error, Event, Summary};

struct Crawled {
    pages: Vec<String>,
    asked: Vec<String>,
    end: Result<Summary, Error>,
}

fn target(url: &Url) -> String {
    url.as_str().trim_start_matches("https://port.example").to_owned()
}

/// `site` gives the markup for a path and query, or a status as its only text.
fn crawl(crawler: Crawler, home: &str, site: impl Fn(&str) -> String + Send + Sync) -> Crawled {
    let (asked, mut pages) = (Mutex::new(Vec::new()), Vec::new());
    let fetch = |request: &Request| {
        asked.lock().unwrap().push(target(&request.url));
        let answer = site(&target(&request.url));
        answer.parse().map_or(Ok(Response::new(Page::new("", answer.as_str()))), |status| {
            Err(FetchError::Status(status))
        })
    };
    let end = crawler.run(&fetch, &format!("https://port.example{home}").parse().unwrap(), |event| {
        if let Event::Page { visit, .. } = event {
            pages.push(target(&visit.url));
        }
        Ok(())
    });
    Crawled { pages, asked: asked.into_inner().unwrap(), end }
}

fn links(targets: &str) -> String {
    targets.split(' ').map(|target| format!("<a href='{target}'>{target}</a>")).collect()
}

fn harbour(path: &str) -> String {
    match path {
        "/" => links("/news/ /about?utm_source=top /about#staff /map.pdf /logout /gone //other.example/"),
        "/news/" => links("1?a=1&b=2 1?b=2&a=1 2") + "<a rel=nofollow href=?do=edit>Edit</a>",
        "/robots.txt" => "User-agent: *\nSITEMAP: /maps.xml\nSitemap: https://other.example/s.xml".into(),
        "/maps.xml" => "<sitemapindex><sitemap><loc> https://port.example/map1.xml </loc></sitemap>".into(),
        "/map1.xml" => "<urlset><url><loc>https://port.example/old?a=1&amp;b=2</loc></url>\
            <url><loc><![CDATA[https://port.example/about]]></loc></url></urlset>"
            .into(),
        "/gone" => "404".into(),
        _ => format!("<p>{path}"),
    }
}

#[test]
fn each_page_is_asked_for_once_and_sitemaps_add_the_unlinked() {
    let crawled = crawl(Crawler::default(), "/", harbour);
    assert_eq!(crawled.pages, ["/", "/news/", "/about", "/news/1?a=1&b=2", "/news/2", "/old?a=1&b=2"]);
    assert_eq!(crawled.asked.len(), crawled.pages.len() + ["gone", "robots", "maps", "map1"].len());
    assert_eq!(crawled.end.unwrap().nofollow.count, 1);
}

#[test]
fn patterns_depth_and_budget_narrow_a_crawl() {
    let (all, pattern) = (Crawler::default, |text: &str| text.parse().unwrap());
    for (crawler, home, pages) in [
        (all().include(pattern("/news/")).exclude(pattern("*/{n}$")), "/", "/ /news/ /news/1?a=1&b=2"),
        (all().exclude(pattern("a=1")).exclude(pattern("https://port.example/news/*")), "/", "/ /about"),
        (all().budget(Budget::UNLIMITED.depth(1)), "/", "/ /news/ /about"),
        (all().budget(Budget::UNLIMITED.pages(2)), "/", "/ /news/"),
        (all().all_links(true), "/news/", "/news/ /news/1?a=1&b=2 /news/2 /news/?do=edit"),
    ] {
        assert_eq!(crawl(crawler, home, harbour).pages.join(" "), pages);
    }
}

#[test]
fn a_page_without_an_extension_is_a_folder_only_if_it_links_into_it() {
    let site = |path: &str| match path {
        "/blog" => links("/blog/a /shop"),
        "/wiki/Start" => links("/wiki/Tides /shop"),
        "/teas" => format!("<nav>{}</nav>{}", links("/about"), links("?page=2 /product/1")),
        "/product/1" => links("/product/2"),
        _ => "<p>Text".into(),
    };
    let crawler = Crawler::default().sitemaps(false);
    assert_eq!(crawl(crawler.clone(), "/blog", site).pages, ["/blog", "/blog/a"]);
    assert_eq!(crawl(crawler.clone(), "/wiki/Start", site).pages, ["/wiki/Start", "/wiki/Tides"]);
    assert_eq!(crawl(crawler.details(true), "/teas", site).pages, ["/teas", "/teas?page=2", "/product/1"]);
}

#[test]
fn calendars_endless_paging_and_looping_paths_are_left() {
    let number = |path: &str| path.rsplit(['/', '=']).next().unwrap().parse::<usize>().unwrap_or_default();
    let calendar = |path: &str| {
        let (month, name) = (number(path), ["May", "June", "July"][number(path) % 3]);
        let days: String = (1..29).map(|day| format!("<a href=/day/{month}/{day}>{day}</a>")).collect();
        format!(
            "<h1>{name} {}</h1>{days}<a href=/month/{}>Next</a><p>Made in 0.{month}7 s",
            2020 + month / 12,
            month + 1
        )
    };
    let paging = |path: &str| format!("<p>No more posts<a href=/?page={0}>{0}</a>", number(path) + 1);
    let looping = |_: &str| "<a href=deeper/>In</a>".to_owned();
    let sites: [&(dyn Fn(&str) -> String + Send + Sync); 3] = [&calendar, &paging, &looping];
    for site in sites {
        let crawled = crawl(Crawler::default().budget(Budget::UNLIMITED.pages(2000)), "/", site);
        assert!(crawled.pages.len() < 200, "{:?}", crawled.pages.last());
    }
}

#[test]
fn long_paging_with_something_on_each_page_is_no_trap() {
    let site = |path: &str| match path.strip_prefix("/?page=").map_or(0, |page| page.parse().unwrap()) {
        300 => "<p>The end".to_owned(),
        page => format!("<p>Lot {}<a href=?page={}>Next</a>", 5000 + page, page + 1),
    };
    let crawled = crawl(Crawler::default().sitemaps(false), "/", site);
    assert_eq!((crawled.pages.len(), crawled.end.unwrap().traps.count), (301, 0));
}

#[test]
fn an_outage_ends_a_crawl_and_broken_pages_do_not() {
    let with =
        |status: &'static str| {
            let home: String = (0..40).map(|n| links(&format!("/{n}"))).collect();
            crawl(Crawler::default().sitemaps(false), "/", move |path| {
                if path == "/" { home.clone() } else { status.into() }
            })
        };
    assert!(
        matches!(with("503"), Crawled { end: Err(Error::Failing { .. }), asked, .. } if asked.len() == 21)
    );
    assert!(matches!(with("500"), Crawled { end: Ok(_), asked, .. } if asked.len() == 41));
    assert!(matches!(crawl(Crawler::default(), "/gone", harbour).end, Err(Error::Home(_))));
}

#[test]
fn a_sid_that_names_a_story_is_kept_and_one_that_names_a_session_is_not() {
    let [a, b] = ["sid=0f3c9a7be1d24c58a6b0d9e2", "sid=9e2f1c4a7b80f3c9a7be1d24"];
    let pages = |home: String| {
        let site = |path: &str| if path == "/" { links(&home) } else { format!("<p>{path}") };
        crawl(Crawler::default().sitemaps(false), "/", site).pages.join(" ")
    };
    assert_eq!(pages(format!("/show?{a} /show?{b}")), format!("/ /show?{a} /show?{b}"));
    assert_eq!(pages(format!("/?{a} /faq?{a} /topic?t=1&{a}")), "/ /faq /topic?t=1");
}
