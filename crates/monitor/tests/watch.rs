//! Alert rules and the store, on a newsroom that lives in a closure.

#![cfg(feature = "store")]

use std::path::Path;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use webmine_core::time::Offset;
use webmine_core::{Page, Request, Response, Time};
use webmine_monitor::store::{Store, Stored};
use webmine_monitor::watch::{Alert, Watch};
use webmine_monitor::{Config, Pipeline};
use webmine_text::Query;

const GOOD: &str = "The rescued crew praised the lifeboat and celebrated a wonderful success";
const BAD: &str = "Three were killed and nine injured in the disaster, a tragic failure";

/// Noon on a day of March 2025.
fn day(number: i64) -> Time {
    Time::from_timestamp(1_740_830_400 + (number - 1) * 86_400, Offset::UTC).unwrap()
}

/// Words that no other story has.
fn filler(story: usize) -> String {
    let word = |n: usize| {
        (story * 100 + n).to_string().bytes().map(|digit| char::from(digit + 50)).collect::<String>()
    };
    (0..40).map(|n| format!(" zq{}", word(n))).collect()
}

struct Room {
    folder: tempfile::TempDir,
    rules: &'static str,
    items: Arc<Mutex<Vec<String>>>,
}

impl Room {
    fn new(rules: &'static str) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), rules, items: Arc::default() }
    }

    fn publish(&self, outlet: &str, time: impl std::fmt::Display, title: &str, text: &str) {
        let items = &mut *self.items.lock().unwrap();
        let link = format!("https://{outlet}.example/{}", items.len());
        items.push(format!("<item><title>{title}</title><link>{link}</link><pubDate>{time}</pubDate><description>{text}</description></item>"));
    }

    /// Polls as a process that has just started would.
    fn poll(&self, now: Time) -> Vec<Alert> {
        let path = self.folder.path().join("watch.toml");
        let topic = "[[topic]]\nname = 'ferries'\nquery = 'ferry'";
        std::fs::write(
            &path,
            format!(
                "feeds = ['https://wire.example/feed']\n{topic}\n[[alert]]\ntopic = 'ferries'\n{}",
                self.rules
            ),
        )
        .unwrap();
        let feed = format!("<rss><channel>{}</channel></rss>", self.items.lock().unwrap().concat());
        let fetch = move |request: &Request| match request.url.path() {
            "/feed" => Ok(Response::new(
                Page::new(request.url.as_str(), feed.as_str()).with_url(request.url.clone()),
            )),
            _ => Err(webmine_core::FetchError::Status(404)),
        };
        let pipeline = Pipeline::new(Config::load(path).unwrap()).unwrap();
        Watch::open(pipeline, Arc::new(fetch)).unwrap().poll_at(now).unwrap().alerts
    }

    fn store(&self) -> Store {
        Store::open(self.folder.path().join("webmine.db")).unwrap()
    }
}

fn search(store: &Store, query: Option<&Query>) -> Vec<Stored> {
    let mut found = Vec::new();
    let keep = |stored| {
        found.push(stored);
        true
    };
    store.search(query, keep).unwrap();
    found
}

#[test]
fn volume_counts_outlets_and_alerts_once() {
    let room = Room::new("min_articles = 2");
    let text = format!("The ferry is late.{}", filler(1));
    let alerts = ["daily", "daily", "post", "herald"].map(|outlet| {
        room.publish(outlet, day(1), "Ferry late", &text);
        room.poll(day(1)).len()
    });
    assert_eq!(alerts, [0, 0, 1, 0]);
}

#[test]
fn a_negative_share_rule_passes_over_good_news() {
    let room = Room::new("min_negative_share = 0.5");
    room.publish("daily", day(1), GOOD, &format!("{GOOD} for the ferry.{}", filler(1)));
    room.publish("post", day(1), BAD, &format!("{BAD} of a ferry.{}", filler(2)));
    let alerts = room.poll(day(1));
    assert_eq!(alerts.iter().map(|alert| &alert.articles[0].title).collect::<Vec<_>>(), [BAD]);
}

#[test]
fn a_burst_alerts_once_however_long_it_lasts() {
    let room = Room::new("burst = true");
    let mut alerted = Vec::new();
    for number in 1..=10 {
        let on_topic = if number < 9 { 1 } else { 14 };
        for story in 0..on_topic + 15 {
            let subject = if story < on_topic { "ferry" } else { "other" };
            room.publish("daily", day(number), subject, &filler(number as usize * 50 + story));
        }
        alerted.extend(room.poll(day(number)).iter().map(|_| number));
    }
    assert_eq!(alerted, [9]);
}

#[test]
fn ids_outlast_late_originals_and_the_window() {
    let room = Room::new("");
    room.publish("post", day(2), "Ferry late", &filler(1));
    room.poll(day(2));
    room.publish("daily", day(1), "Ferry late", &filler(1));
    room.poll(day(2));
    room.publish("daily", day(90), "Ferry sold", &filler(2));
    assert_eq!(room.poll(day(90)).len(), 1);
    let standings: Vec<_> =
        search(&room.store(), None).into_iter().map(|stored| [stored.group, stored.event]).collect();
    let [post, daily, sold] =
        ["https://post.example/0", "https://daily.example/1", "https://daily.example/2"];
    assert_eq!(standings, [[sold, sold], [daily, post], [daily, post]]);
}

#[test]
fn a_link_or_guid_used_again_brings_a_new_article_and_old_news_no_alert() {
    let room = Room::new("");
    for (story, (guid, link, time, alerts)) in
        [(1, 1, day(1), 1), (2, 1, day(1), 1), (2, 2, day(1), 1), (3, 3, day(-400), 0)]
            .into_iter()
            .enumerate()
    {
        *room.items.lock().unwrap() = vec![format!(
            "<item><guid>{guid}</guid><link>https://daily.example/{link}</link><pubDate>{time}</pubDate>\
 <title>{}</title><description>ferry{}</description></item>",
            &filler(story + 1)[..20],
            filler(story + 1)
        )];
        assert_eq!(room.poll(day(1)).len(), alerts, "{story}");
    }
    assert_eq!(search(&room.store(), None).len(), 4);
}

#[test]
fn search_finds_what_the_query_matches() {
    let words = ["地震", "地震局", "中國", "震", "ferry", "Ferries", "5G", "harbour", "港口"];
    let room = Room::new("");
    for n in 0..81 {
        room.publish(
            "daily",
            day(1),
            words[n % 9],
            &format!("{} {}{}", words[n / 9], words[n * 5 % 9], words[n % 4]),
        );
    }
    room.poll(day(1));
    let store = room.store();
    let all = search(&store, None);
    let term =
        prop::sample::select([&words[..], &["ferr*", "\"ferry harbour\"", "title:地震", "中国"]].concat())
            .prop_map(String::from);
    let queries = term.prop_recursive(3, 8, 2, |part| {
        (part.clone(), prop::sample::select(&["AND", "OR", "NOT", "OR NOT"][..]), part)
            .prop_map(|(a, word, b)| format!("({a} {word} {b})"))
    });
    let settings = ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let agree = |query: String| {
        let query = Query::parse(&query).unwrap();
        let matching = all
            .iter()
            .map(|stored| &stored.record.article)
            .filter(|article| query.matches(&article.title, &article.text));
        prop_assert!(search(&store, Some(&query)).iter().map(|stored| &stored.record.article).eq(matching));
        Ok(())
    };
    TestRunner::new(settings).run(&queries, agree).unwrap();
}

#[test]
fn a_store_of_version_1_opens_whole_and_repeats_no_alert() {
    let room = Room::new("");
    room.publish(
        "daily",
        "2025-03-01",
        "渡轮 ferry 停航",
        &format!("青澜港渡轮因大雾停航，预计下午恢复。{}", filler(1)),
    );
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/store-1.db");
    std::fs::copy(stored, room.folder.path().join("webmine.db")).unwrap();
    let found = search(&room.store(), Some(&Query::parse("大雾").unwrap()));
    assert_eq!(found[0].record.article.published.unwrap().offset(), Offset::constant(8));
    assert_eq!(found[0].record.notes.on_topics, ["ferries"]);
    room.publish("post", day(2), "ferry", &found[0].record.article.text);
    assert_eq!(room.poll(day(2)), []);
    assert_eq!(search(&room.store(), None).len(), 2);
}
