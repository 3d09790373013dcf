use std::collections::BTreeMap;
use std::sync::Mutex;

use webmine_core::{Fetch, FetchError, Page, Request, Response, Url};
use webmine_rss::{Aggregator, Method, Poll, State, Topic};

const QUAKE: &str = "据地震台网测定，青川县今晨发生四点一级地震，震源深度十千米，震中附近村镇震感明显，救援队已经赶往灾区排查房屋。";
const RESCUE: &str = "地震发生后，救援队连夜进入震中村镇，搜救被困群众并搭建帐篷，灾区的道路和供电正在逐步恢复，余震仍在持续。";
const MATCH: &str =
    "昨晚的足球联赛中，主队凭借下半场的两个进球战胜客队，教练在赛后表示，球员的体能和配合都比上个赛季更好。";

/// Documents by address, and the requests made. A document's length is its ETag, and an empty one fails.
#[derive(Default)]
struct Web {
    documents: BTreeMap<Url, String>,
    asked: Mutex<Vec<String>>,
}

fn url(path: &str) -> Url {
    Url::parse("https://daily.example/").unwrap().join(path).unwrap()
}

impl Web {
    fn put(&mut self, path: &str, text: impl Into<String>) -> &mut Self {
        self.documents.insert(url(path), text.into());
        self
    }

    fn feed(&mut self, path: &str, items: &[(&str, &str)]) -> &mut Self {
        let items = items
            .iter()
            .map(|(title, link)| format!("<item><title>{title}</title><link>{link}</link></item>"));
        self.put(
            path,
            format!("<rss><channel><title>Daily</title>{}</channel></rss>", items.collect::<String>()),
        )
    }

    fn page(&mut self, path: &str, text: &str, more: &str) -> &mut Self {
        self.put(
            path,
            format!("<html><title>今日要闻</title><article><h1>今日要闻</h1><p>{text}</p>{more}</article>"),
        )
    }

    fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}

impl Fetch for Web {
    fn fetch(&self, request: &Request) -> Result<Response, FetchError> {
        self.asked.lock().unwrap().push(request.url.path()[1..].into());
        let text = self.documents.get(&request.url).ok_or(FetchError::Status(404))?;
        let etag = text.len().to_string();
        if text.is_empty() {
            return Err(FetchError::Status(503));
        } else if request.headers.contains(&("If-None-Match".into(), etag.clone())) {
            return Err(FetchError::NotModified);
        }
        let mut response = Response::new(Page::new("", text.as_str()).with_url(request.url.clone()));
        response.etag = Some(etag);
        Ok(response)
    }
}

fn on(query: &str) -> Aggregator {
    Aggregator::new([Topic::new("quakes").query(query.parse().unwrap())])
}

fn paths(poll: &Poll) -> Vec<&str> {
    poll.items.iter().map(|item| item.article.id.trim_start_matches("https://daily.example/")).collect()
}

fn newsroom() -> Web {
    let mut web = Web::default();
    web.feed("rss", &[("青川地震", "1"), ("连夜进村", "2"), ("主队获胜", "3"), ("地震演习", "4")]);
    web.page("1", QUAKE, "").page("2", RESCUE, "").page("3", MATCH, "").page("4", QUAKE, "");
    web
}

#[test]
fn each_method_judges_what_it_says() {
    for (method, want, pages) in [
        ("staged", &["1", "2"][..], 3),
        ("metadata", &["1"], 0),
        ("content", &["1", "2", "4"], 4),
        ("together", &["1", "2"], 4),
    ] {
        let aggregator = on("地震 NOT 演习").method(method.parse().unwrap());
        let poll = aggregator.poll(&newsroom(), &[url("rss")], &mut State::default());
        assert_eq!((paths(&poll), poll.pages_fetched), (want.into(), pages), "{method}");
        assert_eq!(poll.items[0].article.text == QUAKE, method != "metadata");
        assert_eq!(poll.ratings[0].share(), want.len() as f64 / 4.0);
    }
    assert!("best".parse::<Method>().is_err());
}

#[test]
fn entries_off_the_topics_can_be_kept() {
    let poll = on("title:地震").keep_all(true).poll(&newsroom(), &[url("rss")], &mut State::default());
    assert_eq!((poll.items.len(), poll.ratings[0].relevant), (4, 2));
    assert!(poll.items[2].topics.is_empty() && poll.items[2].article.text == MATCH);
}

#[test]
fn examples_make_a_topic_and_spare_the_pages_that_are_far_from_it() {
    let mut web = newsroom();
    web.feed("rss", &[("连夜进村", "2"), (MATCH, "3")]);
    let segmenter = webmine_text::Segmenter::new();
    let topic = Topic::new("quakes").examples([segmenter.segment("", QUAKE)]);
    assert!(!topic.clone().query("海啸".parse().unwrap()).matches(&segmenter.segment("", RESCUE)));
    assert_eq!(paths(&Aggregator::new([topic]).poll(&web, &[url("rss")], &mut State::default())), ["2"]);
    assert_eq!(web.asked(), ["rss", "2"]);
}

#[test]
fn a_later_poll_brings_only_what_is_new() {
    let (mut web, mut state, feeds) = (newsroom(), State::default(), [url("rss"), url("other")]);
    assert_eq!(
        on("地震").poll(&web, &feeds, &mut state).failures[0].to_string(),
        "https://daily.example/other: HTTP status 404"
    );
    let mut state = State::from_bytes(&state.to_bytes().unwrap()).unwrap();
    web.asked();
    let poll = on("地震").poll(&web, &feeds[..1], &mut state);
    assert_eq!((poll.items.len(), poll.ratings[0].relevant, web.asked()), (0, 3, vec!["rss".into()]));

    web.feed("rss", &[("青川地震", "1"), ("余震", "5")])
        .page("5", RESCUE, "")
        .feed("other", &[("青川地震", "1")]);
    assert_eq!(paths(&on("地震").poll(&web, &feeds, &mut state)), ["5"]);
}

#[test]
fn a_state_of_each_version_still_holds() {
    goes_on_from(include_bytes!("../stored/state-1.bin"));
    goes_on_from(include_bytes!("../stored/state-2.bin"));
}

#[test]
#[ignore = "writes the stored file of a new version"]
fn write_stored_state() {
    let mut state = State::default();
    on("地震").poll(&newsroom(), &[url("rss")], &mut state);
    state.save(concat!(env!("CARGO_TARGET_TMPDIR"), "/state.bin")).unwrap();
}

fn goes_on_from(stored: &[u8]) {
    let mut state = State::from_bytes(stored).unwrap();
    let mut web = newsroom();
    web.feed("rss", &[("青川地震", "1"), ("余震", "5")]).page("5", RESCUE, "");
    let poll = on("地震").poll(&web, &[url("rss")], &mut state);
    assert_eq!((paths(&poll), poll.ratings[0].judged), (vec!["5"], 5));
}

#[test]
fn entries_over_the_limit_or_with_a_failing_page_wait_and_are_not_lost() {
    let (mut web, mut state, aggregator) = (newsroom(), State::default(), on("地震").max_entries(3));
    web.put("1", "").put("2", "");
    let poll = aggregator.poll(&web, &[url("rss")], &mut state);
    assert_eq!((paths(&poll), poll.ratings[0].waiting, poll.failures.len()), (vec!["1"], 2, 2));
    web.page("2", RESCUE, "");
    assert_eq!(paths(&aggregator.poll(&web, &[url("rss")], &mut state)), ["2", "4"]);
}

#[test]
fn a_paginated_article_is_joined() {
    let next = |page| format!("<div class=pages><a rel=next href={page}>下一页</a></div>");
    let mut web = Web::default();
    web.feed("rss", &[("青川", "1001.html")]).page("1001.html", MATCH, &next("1001_2.html"));
    web.page("1001_2.html", RESCUE, &next("1001.html"));
    let poll = on("余震").poll(&web, &[url("rss")], &mut State::default());
    assert_eq!(poll.items[0].article.text, format!("{MATCH}\n{RESCUE}"));
}

#[test]
fn listings_sitemap_indexes_and_opml_are_polled_like_feeds() {
    let mut web = newsroom();
    web.put("list", "<html><h2><a href=1>青川县今晨发生四点一级地震</a></h2>");
    web.put("index", "<sitemapindex><sitemap><loc>map</loc></sitemap></sitemapindex>");
    web.put("map", "<urlset><url><loc>2</loc></url></urlset>");
    web.put("opml", "<opml><outline xmlUrl='list'/><outline xmlUrl='index'/><outline xmlUrl='opml'/></opml>");
    let poll = Aggregator::default().poll(&web, &[url("opml")], &mut State::default());
    assert_eq!((paths(&poll), poll.items[1].article.title.as_str()), (vec!["1", "2"], "今日要闻"));
}

#[test]
fn entries_that_share_a_link_stay_apart_and_credentials_stay_out() {
    let (mut web, feed) = (Web::default(), "https://ann:secret@daily.example/rss");
    web.feed(feed, &[("快讯一", "/live"), ("快讯二", "/live")]);
    let poll = Aggregator::default().poll(&web, &[url(feed)], &mut State::default());
    assert_eq!((poll.items.len(), poll.pages_fetched), (2, 0));
    assert!(!format!("{poll:?}").contains("secret"));
}

#[test]
fn feeds_are_discovered_on_relevant_pages_and_rated() {
    let declare = |path| format!("<link rel=alternate type=application/rss+xml href={path}>");
    let mut web = newsroom();
    let link = "<p>详见<a href=https://quake.example/report>台网通报</a>。</p>";
    web.page("1", QUAKE, &format!("{link}{}{}{}", declare("rss"), declare("all"), declare("gone")));
    web.page("3", MATCH, &declare("sport")).feed("sport", &[("主队获胜", "3")]);
    web.feed("all", &[("青川地震", "1"), ("主队获胜", "3")]);
    web.page("https://quake.example/report", QUAKE, &declare("/feed"));
    web.feed("https://quake.example/feed", &[("地震速报", "/report")]);
    let (aggregator, known) = (on("地震"), [url("rss")]);
    let found =
        aggregator.discover(&web, &aggregator.poll(&web, &known, &mut State::default()).items, &known, 10);
    let rated: Vec<_> = found.feeds.iter().map(|feed| (feed.feed.as_str(), feed.share())).collect();
    assert_eq!(rated, [("https://quake.example/feed", 1.0), ("https://daily.example/all", 0.5)]);
    assert_eq!(found.dead_ends, 1);
}
