use webmine_core::{Page, Request, Response, Url};
use webmine_rss::{Aggregator, Error, Skim, State};

const STORY: &str =
    "An earthquake struck the northern valley this morning, and rescuers have reached the first villages.";
const OTHER: &str =
    "Ferries will run every hour from Monday, the harbour office said, once the new berth is dredged.";

fn skim(address: &str, document: &str, state: &mut State) -> Result<Skim, Error> {
    let fetch = |_: &Request| Ok(Response::new(Page::new("", document)));
    Aggregator::default().skim(&fetch, &Url::parse(address).unwrap(), state)
}

/// An entry written `guid|link|day and hour|title|text`, any of which may be empty.
fn rss(entries: &[&str]) -> String {
    let item = |entry: &&str| {
        let [guid, link, time, title, text] = entry.split('|').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        let date = if time.is_empty() { String::new() } else { format!("2025-03-{time}:00:00Z") };
        let text = text.replace("STORY", STORY).replace("OTHER", OTHER);
        format!(
            "<item><guid>{guid}</guid><link>{link}</link><pubDate>{date}</pubDate><title>{title}</title>\
             <description>{text}</description></item>"
        )
    };
    format!(
        "<rss><channel><title>Daily</title>{}</channel></rss>",
        entries.iter().map(item).collect::<String>()
    )
}

#[test]
fn an_entry_is_known_by_all_that_it_says() {
    for (first, second, want) in [
        ("g|/a|07T08|Quake|STORY", "g|/a|07T08|Quake|STORY", "same"),
        ("|/a?utm_term=1|07T08|Quake|STORY", "|/a?utm_term=2|07T08|Quake|STORY", "same"),
        ("g1|/a|07T08|Quake|STORY", "g2|/a|07T08|Quake|STORY", "same"),
        ("g|/a?t=1|07T08|Quake|STORY", "g|/a?t=2|07T08|Quake|STORY", "same"),
        ("g|/a|07T08|Quake|STORY", "g|/a|07T10|Quake kills 12|Twelve died.", "edited"),
        ("g|/a|07T08|Quake|STORY", "g|/b|07T10|Quake kills 12|STORY Twelve died.", "edited"),
        ("|/a|07T08|Quake|STORY", "|/a|07T09|Quake kills 12|STORY Twelve died.", "edited"),
        ("||07T08|Quake|STORY", "||07T08|Quake kills 12|STORY Twelve died.", "edited"),
        ("g|/a|07T08|Quake|STORY", "g|/a|07T11|Quake|STORY", "edited"),
        ("|/a||Quake|", "|/a||Twelve dead|", "edited"),
        ("g1|/a|07T08|Bulletin|STORY", "g2|/a|08T08|Bulletin|OTHER", "new"),
        ("g1|/a|07T08|Bulletin|", "g2|/a|08T08|Bulletin|", "new"),
        ("|/a|07T08|Bulletin|STORY 1", "|/a|08T08|Bulletin|STORY 2", "new"),
        ("|/a||Bulletin|STORY", "|/a||Bulletin|OTHER", "new"),
        ("g|/a|07T08|Bulletin|STORY", "g|/a|08T08|Bulletin|OTHER", "new"),
        ("1|/a|07T08|Quake|STORY", "1|/b|07T09|Ferries|OTHER", "new"),
        ("|||Flash|STORY", "|||Flash|OTHER", "new"),
    ] {
        let (address, mut state) = ("https://daily.example/rss", State::default());
        let old = skim(address, &rss(&[first]), &mut state).unwrap().entries.remove(0);
        let mut state = State::from_bytes(&state.to_bytes().unwrap()).unwrap();
        let got = match skim(address, &rss(&[second]), &mut state).unwrap().entries.pop() {
            None => "same",
            Some(entry) if entry.edited && entry.key == old.key => "edited",
            Some(entry) if entry.key != old.key && entry.article.id != old.article.id => "new",
            Some(_) => "confused with the first",
        };
        assert_eq!(got, want, "{first} then {second}");
        assert!(skim(address, &rss(&[second]), &mut state).unwrap().entries.is_empty(), "{second} again");
    }
}

#[test]
fn an_entry_is_known_whether_its_sid_is_a_session_or_its_own() {
    let entry =
        |story: u8, sid: u8| format!("|/show?sid=0f3c9a7be1d24c58a6b0d9e{sid}|0{story}T08|Story {story}|");
    let mut state = State::default();
    for (entries, want) in [
        (vec![entry(1, 9)], 1),
        (vec![entry(1, 8)], 0),
        (vec![entry(1, 1), entry(2, 2)], 1),
        (vec![entry(2, 2)], 0),
        (vec![entry(2, 2), entry(3, 3)], 1),
    ] {
        let feed = rss(&entries.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(
            skim("https://daily.example/rss", &feed, &mut state).unwrap().entries.len(),
            want,
            "{entries:?}"
        );
        state = State::from_bytes(&state.to_bytes().unwrap()).unwrap();
    }
}

#[test]
fn a_feed_that_dates_every_entry_now_brings_nothing_new() {
    let mut state = State::default();
    for (day, want) in [("07", 3), ("08", 0)] {
        let entries = ["a", "b", "c"].map(|name| format!("|/{name}|{day}T08|Story {name}|"));
        let feed = rss(&entries.each_ref().map(String::as_str));
        assert_eq!(skim("https://daily.example/rss", &feed, &mut state).unwrap().entries.len(), want);
    }
}

#[test]
fn a_feeds_key_is_in_no_entry() {
    let feed = rss(&[
        "g||07T08|Quake|",
        "|/a?token=S3CRET9&amp;id=1||Ferries|Leave at /off?token=S3CRET9",
        "|#top||Fog|",
    ]);
    let skim = skim("https://daily.example/rss?token=S3CRET9", &feed, &mut State::default()).unwrap();
    assert_eq!(skim.entries[1].article.id, "https://daily.example/a?id=1");
    assert!(skim.entries[1].page.as_ref().unwrap().url.as_str().contains("S3CRET9"));
    assert!(!format!("{skim:?}").contains("S3CRET9"));
}

#[test]
fn a_page_in_a_feeds_place_is_no_listing() {
    let links: String =
        (0..8).map(|n| format!("<h2><a href=/s/{n}>Cheap flights to city number {n}</a></h2>")).collect();
    let is_refused = |address, page: &str, state: &mut State| {
        matches!(skim(address, page, state), Err(Error::PageForFeed))
    };
    let (page, mut state) = (format!("<html>{links}"), State::default());
    assert!(!is_refused("https://daily.example/latest", &page, &mut state));
    assert!(is_refused("https://daily.example/feed.xml", &page, &mut state));
    assert!(is_refused(
        "https://daily.example/latest",
        &format!("<html><title>This domain is for sale</title>{links}"),
        &mut state
    ));
    skim("https://daily.example/latest", &rss(&[]), &mut state).unwrap();
    assert!(is_refused("https://daily.example/latest", &page, &mut state));
}

#[test]
fn an_undated_sitemap_index_gives_its_last_sitemaps_of_articles() {
    let names = ["post-1", "post-2", "post-9", "post-10", "page-1"].map(|name| format!("posts-{name}"));
    let fetch = |request: &Request| {
        let document = match request.url.path() {
            "/index" => {
                let parts = names.iter().map(String::as_str).chain(["taxonomies-category-1", "users-1"]);
                let parts: String =
                    parts.map(|name| format!("<sitemap><loc>/{name}</loc></sitemap>")).collect();
                format!("<sitemapindex>{parts}</sitemapindex>")
            }
            path => format!("<urlset><url><loc>{path}/story</loc></url></urlset>"),
        };
        Ok(Response::new(Page::new("", document)))
    };
    let index = "https://daily.example/index".parse().unwrap();
    let entries = Aggregator::default().skim(&fetch, &index, &mut State::default()).unwrap().entries;
    let want = [2, 9, 10].map(|number| format!("https://daily.example/posts-post-{number}/story"));
    assert_eq!(entries.into_iter().map(|entry| entry.article.id).collect::<Vec<_>>(), want);
}

#[test]
fn a_named_feed_and_an_account_on_a_platform_are_outlets() {
    let feed = rss(&["|https://mp.weixin.qq.com/s/1||Quake|", "|https://www.daily.example/2||Ferries|"]);
    let (url, fetch) =
        ("https://bridge.example/1".parse().unwrap(), |_: &Request| Ok(Response::new(Page::new("", &*feed))));
    let sources = |aggregator: Aggregator| {
        let entries = aggregator.skim(&fetch, &url, &mut State::default()).unwrap().entries;
        entries.into_iter().filter_map(|entry| entry.article.source).collect::<Vec<_>>()
    };
    assert_eq!(sources(Aggregator::default()), ["Daily", "daily.example"]);
    assert_eq!(sources(Aggregator::default().outlet(&url, "Port")), ["Port", "Port"]);
}
