//! Whatever a site answers, a crawl and a harvest of it end, and the crawl asks no other site for anything.
//!
//! The input's parts are robots.txt, a `Set-Cookie` header, the sitemap, the home page and every other page.

#![no_main]

// These are private to the HTTP client, which would need a socket.
#[allow(dead_code)]
#[path = "../../../source/src/http/cookies.rs"]
mod cookies;
#[path = "../../../source/src/http/refresh.rs"]
mod refresh;
#[allow(dead_code)]
#[path = "../../../source/src/http/robots.rs"]
mod robots;

use webmine::core::{Page, Request, Response, Url, site_of};
use webmine::crawl::{self, Budget, Crawler};
use webmine::harvest::{self, Harvester};
use webmine_fuzz::parts;

const REQUESTS: usize = 6;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [robots_txt, cookie, sitemap, home_page, other_page] = parts(bytes);
    let home = Url::parse("https://harbour.example/").unwrap();
    let rules = robots::Rules::new("webmine/1", Ok(robots_txt.to_vec()));
    assert!(rules.check(&home.join("robots.txt").unwrap()).is_ok());

    let mut jar = cookies::Jar::default();
    jar.set(&home, &String::from_utf8_lossy(cookie), 0);
    jar.header(&home, 0);
    assert_eq!(jar.header(&Url::parse("https://other.example/").unwrap(), 0), None);
    assert!(refresh::target(home_page, None, &home).is_none_or(|url| url.scheme().starts_with("http")));

    let site = |request: &Request| {
        rules.check(&request.url)?;
        let body = match request.url.path() {
            "/robots.txt" => robots_txt,
            "/sitemap.xml" => sitemap,
            "/" => home_page,
            _ => other_page,
        };
        Ok(Response::new(Page::new("page", body).with_url(request.url.clone())))
    };
    let own_site = |request: &Request| {
        assert_eq!(site_of(&request.url), site_of(&home));
        site(request)
    };
    let crawler = Crawler::default().budget(Budget::UNLIMITED.requests(REQUESTS));
    let _ = crawler.run(&own_site, &home, |_| Ok::<_, crawl::Error>(()));

    let harvester = Harvester::default().words(vec!["ferry".into()]).queries(2).requests(REQUESTS);
    if let Ok(mut harvest) = harvester.start(&site, &home) {
        let _ = harvest.run(|_| Ok::<_, harvest::Error>(()));
    }
});
