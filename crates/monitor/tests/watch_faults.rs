//! `watch` on unlucky feeds, pages and webhooks, which live in a closure.

#![cfg(feature = "store")]

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use serde_json::Value;
use webmine_core::time::Offset;
use webmine_core::{FetchError, Page, Request, Response, Time};
use webmine_monitor::store::{Store, Stored};
use webmine_monitor::watch::{Note, Notice, Round, Until, Watch, Webhook};
use webmine_monitor::{Config, Error, Pipeline};

const FEED: &str = "https://wire.example/feed?token=S3CRET9";
const HOOK: &str = "webhook = 'https://hook.example/'";
const FERRIES: &str = "[[topic]]\nname = 't'\nquery = 'ferry'\n[[alert]]\ntopic = 't'";
const HOUR: i64 = 3600;

/// That many seconds after noon on 1 March 2025.
fn at(seconds: i64) -> Time {
    Time::from_timestamp(1_740_830_400 + seconds, Offset::UTC).unwrap()
}

/// Sentences in words that no other story has.
fn story(number: usize) -> String {
    let word =
        |n: usize| format!("{:x}", xxhash_rust::xxh3::xxh3_64(&(number * 100 + n).to_le_bytes()) >> 40);
    let letters = |n| {
        word(n).bytes().map(|b| char::from(if b.is_ascii_digit() { b + 55 } else { b })).collect::<String>()
    };
    let sentence =
        |s: usize| format!("The {}.", (0..10).map(|n| letters(s * 10 + n)).collect::<Vec<_>>().join(" "));
    (0..8).map(sentence).collect::<Vec<_>>().join(" ")
}

/// An entry with its whole text, or with none.
fn item(guid: usize, title: &str, text: &str) -> String {
    format!(
        "<item><guid>{guid}</guid><link>/{guid}</link><title>{title}</title><content>{text}</content></item>"
    )
}

fn stories(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| item(number, &story(number)[..24], &story(number))).collect()
}

type Answer = Result<String, FetchError>;

#[derive(Default)]
struct Web {
    answers: BTreeMap<String, Answer>,
    posts: Vec<Value>,
}

struct Room {
    folder: tempfile::TempDir,
    config: String,
    web: Arc<Mutex<Web>>,
}

impl Room {
    fn new(config: &str) -> Self {
        let room = Self { folder: tempfile::tempdir().unwrap(), config: config.into(), web: Arc::default() };
        room.answer("https://hook.example/", Ok(r#"{"errcode": 0}"#.into()));
        room
    }

    fn answer(&self, url: &str, answer: Answer) {
        self.web.lock().unwrap().answers.insert(url.into(), answer);
    }

    fn feed(&self, items: &str) {
        self.answer(FEED, Ok(format!("<rss><channel>{items}</channel></rss>")));
    }

    fn page(&self, guid: usize, text: &str) {
        let page = format!("<title>News of the day</title><article><h1>News of the day</h1><p>{text}");
        self.answer(&format!("https://wire.example/{guid}"), Ok(page));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn fetch(&self) -> impl Fn(&Request) -> Result<Response, FetchError> + use<> {
        let web = self.web.clone();
        move |request: &Request| {
            let mut web = web.lock().unwrap();
            web.posts.extend(request.body.as_ref().map(|body| serde_json::from_slice(&body.bytes).unwrap()));
            let text =
                web.answers.get(request.url.as_str()).cloned().unwrap_or(Err(FetchError::Status(404)))?;
            Ok(Response::new(Page::new("", text).with_url(request.url.clone())))
        }
    }

    fn pipeline(&self) -> Pipeline {
        let feeds =
            if self.config.starts_with("feeds") { String::new() } else { format!("feeds = ['{FEED}']") };
        std::fs::write(self.path("watch.toml"), format!("{feeds}\n{}", self.config)).unwrap();
        Pipeline::new(Config::load(self.path("watch.toml")).unwrap()).unwrap()
    }

    fn watch(&self) -> Watch {
        Watch::open(self.pipeline(), Arc::new(self.fetch())).unwrap()
    }

    fn poll(&self, seconds: i64) -> Round {
        self.watch().poll_at(at(seconds)).unwrap()
    }

    fn posts(&self) -> Vec<Value> {
        std::mem::take(&mut self.web.lock().unwrap().posts)
    }

    fn stored(&self) -> Vec<Stored> {
        let (found, outcome) = read(&self.path("webmine.db"));
        outcome.unwrap();
        found
    }

    fn report(&self) -> String {
        std::fs::read_to_string(self.path("report.html")).unwrap()
    }

    fn start_from(&self, stored: &str) {
        std::fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(stored),
            self.path("webmine.db"),
        )
        .unwrap();
    }
}

/// The articles, the first to arrive first.
fn read(path: &Path) -> (Vec<Stored>, Result<(), Error>) {
    let mut found = Vec::new();
    let outcome = Store::open(path).unwrap().search(None, |stored| {
        found.push(stored);
        true
    });
    found.reverse();
    (found, outcome)
}

#[test]
fn an_edit_is_analysed_anew_and_keeps_the_earlier_version() {
    let room = Room::new(FERRIES);
    room.feed(&item(1, "Fog at sea", &story(1)));
    assert!(room.poll(0).alerts.is_empty());
    room.feed(&item(1, "Ferry aground in fog", &format!("A ferry ran aground. {}", story(1))));
    let round = room.poll(HOUR);
    assert_eq!((round.articles, round.corrections, round.alerts.len()), (0, 1, 1));
    let [stored] = &room.stored()[..] else { panic!("one article") };
    assert_eq!((stored.corrected.is_some(), &*stored.earlier[0].title), (true, "Fog at sea"));
    for word in ["aground", &story(1)[4..10]] {
        let mut hits = 0;
        let count = |_| {
            hits += 1;
            true
        };
        Store::open(room.path("webmine.db")).unwrap().search(Some(&word.parse().unwrap()), count).unwrap();
        assert_eq!(hits, 1, "{word}");
    }
}

#[test]
fn an_edited_teaser_is_a_correction_unless_its_page_is_another_story() {
    let room = Room::new("");
    let pages = [story(1), story(1) + " Twelve died.", story(2), story(2) + " It is over."];
    let counts = [0, 1, 2, 3].map(|poll| {
        room.feed(&item(1, &format!("Headline {poll}"), ""));
        room.page(1, &pages[poll]);
        let round = room.poll(poll as i64);
        (round.articles, round.corrections)
    });
    assert_eq!(counts, [(1, 0), (0, 1), (1, 0), (0, 1)]);
    let texts: Vec<_> = room.stored().into_iter().map(|stored| stored.record.article.text).collect();
    assert_eq!(texts, [&*pages[1], &*pages[3]]);
}

#[test]
fn a_sid_that_names_a_story_stays_in_its_link() {
    let room = Room::new("");
    let links = [1, 2].map(|number| format!("https://wire.example/show?sid=0f3c9a7be1d24c58a6b0d9e{number}"));
    room.feed(
        &stories(1..3)
            .replace(">/1<", &format!(">{}<", links[0]))
            .replace(">/2<", &format!(">{}<", links[1])),
    );
    room.poll(0);
    assert!(room.stored().iter().map(|stored| &stored.record.article.id).eq(&links));
}

#[test]
fn a_page_that_was_down_is_read_after_its_entry_has_left() {
    for failure in [FetchError::Status(404), FetchError::Status(429), FetchError::Failed("cut short".into())]
    {
        let room = Room::new(FERRIES);
        room.feed(&item(1, "Fog at sea", ""));
        room.answer("https://wire.example/1", Err(failure));
        assert_eq!((room.poll(0).failures.len(), room.stored().len()), (1, 1));
        room.feed("");
        room.page(1, &format!("A ferry ran aground. {}", story(1)));
        let round = room.poll(60);
        assert_eq!((round.articles, round.corrections, round.alerts.len()), (0, 0, 1));
        assert!(room.stored()[0].record.article.text.starts_with("A ferry"));
    }
}

#[test]
fn a_page_that_stays_down_is_asked_for_ever_more_seldom_for_two_days() {
    let room = Room::new("");
    room.feed(&item(1, "Fog at sea", ""));
    let asked = [0, 1, 2, 3, 4, HOUR, HOUR + 60, 49 * HOUR, 99 * HOUR]
        .map(|seconds| room.poll(seconds * 2).failures.len());
    assert_eq!(asked, [1, 1, 1, 1, 0, 1, 0, 1, 0]);
}

#[test]
fn a_busy_feed_loses_nothing_and_old_stories_are_found_in_a_large_window() {
    let room = Room::new("");
    for poll in 0..2 {
        room.feed(&stories(poll * 1100..(poll + 1) * 1100));
        assert_eq!(room.poll(poll as i64).articles, 1100);
    }
    // The same words in another order are another report of the event, and no reprint.
    let retold = story(10).split(' ').rev().collect::<Vec<_>>().join(" ");
    room.feed(&(item(5000, "Copy", &story(1)) + &item(5001, &story(10)[..24], &retold)));
    room.poll(HOUR);
    let stored = room.stored();
    let [.., copy, report] = &stored[..] else { panic!("articles") };
    assert_eq!((&*copy.group, &*report.event), ("https://wire.example/1", "https://wire.example/10"));
    assert_eq!((stored.len(), &report.group), (2202, &report.record.article.id));
}

#[test]
fn two_feeds_bring_one_article_and_a_named_feed_is_its_outlet() {
    let room = Room::new(&format!(
        "feeds = [{{ url = '{FEED}', name = 'Port Daily' }}, 'https://wire.example/all']"
    ));
    room.feed(&stories(0..1));
    room.answer("https://wire.example/all", Ok(format!("<rss><channel>{}</channel></rss>", stories(0..2))));
    room.poll(0);
    let sources: Vec<_> =
        room.stored().into_iter().filter_map(|stored| stored.record.article.source).collect();
    assert_eq!(sources, ["Port Daily", "wire.example"]);
}

#[test]
fn a_mended_query_applies_to_the_window() {
    let mut room = Room::new(&FERRIES.replace("ferry", "fery"));
    room.feed(&item(1, "Ferry late", &story(1)));
    assert!(room.poll(0).alerts.is_empty());
    room.config = FERRIES.into();
    assert_eq!([room.poll(HOUR).alerts.len(), room.poll(2 * HOUR).alerts.len()], [1, 0]);
    assert_eq!(room.stored()[0].record.notes.on_topics, ["t"]);
}

#[test]
fn edited_subjects_apply_to_the_window() {
    let mut room = Room::new("[[subject]]\nname = 'Osprey'");
    room.feed(&item(1, "Kestrel Motors buys Osprey", &story(1)));
    room.poll(0);
    room.config = "[[subject]]\nname = 'Kestrel Motors'\n[[alert]]\nsubject = 'Kestrel Motors'".into();
    assert_eq!([room.poll(HOUR).alerts.len(), room.poll(2 * HOUR).alerts.len()], [1, 0]);
    assert!(room.stored()[0].record.notes.subject_tones.keys().eq(["Kestrel Motors"]));
}

#[test]
fn a_feeds_key_is_in_no_output_even_from_a_store_of_version_1() {
    let room = Room::new(&format!("[[alert]]\n{HOOK}"));
    room.start_from("store-1-token.db");
    room.feed(&format!("<item><guid>2</guid><title>Fog</title><content>{}</content></item>", story(2)));
    let round = room.watch().poll().unwrap();
    let rows: Vec<_> = room.stored().iter().map(|stored| stored.row().as_str().to_owned()).collect();
    let posts = room.posts();
    assert_eq!((rows.len(), posts.len()), (2, 2), "the old alert was still pending");
    assert!(!format!("{round:?} {rows:?} {posts:?} {}", room.report()).contains("S3CRET9"));
}

#[test]
fn a_queued_link_holds_no_key_and_is_requested_with_it() {
    let list = format!("<opml><outline xmlUrl='{FEED}'/></opml>");
    for feeds in ["", "feeds = ['https://list.example/']"] {
        let room = Room::new(feeds);
        room.answer("https://list.example/", Ok(list.clone()));
        room.feed(&item(1, "Fog at sea", "").replace("/1<", "/1?token=S3CRET9<"));
        assert_eq!(room.poll(0).failures.len(), 1, "the page is not there yet, and stays queued");
        assert!(
            !String::from_utf8_lossy(&std::fs::read(room.path("webmine.db")).unwrap()).contains("S3CRET9")
        );
        room.answer("https://wire.example/1?token=S3CRET9", Ok(format!("<article><p>{}", story(1))));
        assert!(room.poll(60).failures.is_empty());
        assert_eq!(room.stored()[0].record.article.text, story(1));
    }
}

#[test]
fn a_queued_page_waits_for_the_list_that_gives_its_key() {
    let (list, room) = ("https://list.example/", Room::new("feeds = ['https://list.example/']"));
    let opml = format!("<opml><outline xmlUrl='{FEED}'/></opml>");
    room.answer(list, Ok(opml.clone()));
    room.feed(&item(1, "Fog at sea", "").replace("/1<", "/1?token=S3CRET9<"));
    room.poll(0);
    room.answer("https://wire.example/1", Ok(format!("<article><p>{}", story(2))));
    room.answer("https://wire.example/1?token=S3CRET9", Ok(format!("<article><p>{}", story(1))));
    room.answer(list, Err(FetchError::Status(503)));
    assert_eq!(room.poll(60).failures.len(), 1);
    room.answer(list, Ok(opml));
    room.poll(120);
    assert_eq!(room.stored()[0].record.article.text, story(1));
}

#[test]
fn an_edit_finds_the_row_that_version_1_stored_with_tracking_parameters() {
    let room = Room::new("");
    let feed = |title| room.feed(&item(1, title, &story(1)).replace("/1<", "/1?p=2&amp;utm_source=rss<"));
    feed("Fog at sea");
    room.poll(0);
    let as_version_1 = "DELETE FROM entries; UPDATE articles SET id = id || '&utm_source=rss'";
    rusqlite::Connection::open(room.path("webmine.db")).unwrap().execute_batch(as_version_1).unwrap();
    feed("Ferry aground in fog");
    let round = room.poll(HOUR);
    assert_eq!((round.articles, round.corrections, room.stored().len()), (0, 1, 1));
}

#[test]
fn a_store_of_version_2_goes_on_where_it_stopped() {
    let room = Room::new(&format!("{FERRIES}\n{HOOK}"));
    room.start_from("store-2.db");
    assert_eq!(room.stored()[0].earlier[0].title, "Fog at sea");
    room.feed(&item(1, "Ferry aground in fog", &story(1)));
    room.page(2, &story(2));
    let round = room.poll(2 * HOUR);
    assert_eq!((round.articles, round.corrections, round.alerts.len(), room.posts().len()), (0, 0, 0, 1));
    assert_eq!(room.stored()[1].record.article.text, story(2));
}

#[test]
#[ignore = "writes the stored file of a new version"]
fn write_stored_store() {
    let room = Room::new(&format!("{FERRIES}\n{HOOK}"));
    room.answer("https://hook.example/", Err(FetchError::Status(503)));
    room.feed(&item(1, "Fog at sea", &story(1)));
    room.poll(0);
    room.feed(&(item(1, "Ferry aground in fog", &story(1)) + &item(2, "Tide tables", "")));
    room.poll(HOUR);
    std::fs::copy(room.path("webmine.db"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("store.db")).unwrap();
}

#[test]
fn a_hanging_host_delays_no_alert_and_its_entries_are_stored_meanwhile() {
    let room = Room::new(&format!("feeds = ['https://slow.example/feed', '{FEED}']\n[[alert]]\n{HOOK}"));
    room.answer(
        "https://slow.example/feed",
        Ok(format!("<rss><channel>{}</channel></rss>", item(7, "Fog at sea", ""))),
    );
    room.feed(&stories(0..1));
    // The page is answered only when the other host's alert has been posted.
    let (posted, wait) = mpsc::channel();
    let (wait, fetch, store) = (Mutex::new(wait), room.fetch(), room.path("webmine.db"));
    let gated = move |request: &Request| {
        match request.url.as_str() {
            "https://slow.example/7" => {
                wait.lock().unwrap().recv_timeout(std::time::Duration::from_secs(120)).unwrap();
                assert_eq!(read(&store).0.len(), 2);
            }
            "https://hook.example/" => posted.send(()).unwrap(),
            _ => {}
        }
        fetch(request)
    };
    assert_eq!(Watch::open(room.pipeline(), Arc::new(gated)).unwrap().poll().unwrap().alerts.len(), 2);
}

#[test]
fn an_alert_that_was_not_printed_is_told_by_the_next_run() {
    let room = Room::new("[[alert]]");
    room.feed(&stories(0..2));
    let stop = |notice| {
        if matches!(notice, Notice::Alert(_)) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    room.watch().run(Until::Stopped, stop).unwrap();
    assert_eq!([(); 2].map(|()| room.watch().poll().unwrap().alerts.len()), [2, 0]);
}

#[test]
fn a_flood_is_folded_and_a_trickle_keeps_the_services_pace() {
    let room = Room::new(&format!("[[alert]]\nformat = 'dingtalk'\n{HOOK}"));
    room.feed(&stories(0..40));
    assert_eq!((room.poll(0).alerts.len(), room.posts().len()), (40, 1));
    let mut watch = room.watch();
    for number in 40..57 {
        room.feed(&stories(number..number + 1));
        watch.poll_at(at(0)).unwrap();
    }
    assert_eq!(room.posts().len(), 17);
    room.feed(&stories(60..62));
    watch.poll_at(at(62)).unwrap();
    let posted = format!("{:?}", room.posts());
    let store = rusqlite::Connection::open(room.path("webmine.db")).unwrap();
    let sql = "SELECT json_array_length(CAST(value AS TEXT), '$.sent') FROM state WHERE name GLOB 'pace *'";
    let posts_of_last_minute: i64 = store.query_row(sql, [], |row| row.get(0)).unwrap();
    assert!(posts_of_last_minute <= 18, "the nineteenth waits for the minute to end");
    assert!(posted.contains("example/60") && posted.contains("example/61"));
}

#[test]
fn a_service_that_blocks_is_left_alone_and_a_gateways_page_is_no_delivery() {
    let room = Room::new(&format!("[[alert]]\nformat = 'dingtalk'\n{HOOK}"));
    room.feed(&stories(0..1));
    let (blocked, taken) = (r#"{"errcode": 130101}"#, r#"{"errcode": 0}"#);
    let posts = [(0, "<h1>Sign in</h1>"), (60, blocked), (300, taken), (900, taken), (999, taken)].map(
        |(seconds, answer)| {
            room.answer("https://hook.example/", Ok(answer.into()));
            room.poll(seconds);
            room.posts().len()
        },
    );
    assert_eq!(posts, [1, 1, 0, 1, 0]);
}

#[test]
fn a_lasting_refusal_blocks_no_later_alert_and_is_sent_again_on_request() {
    let room = Room::new(&format!("[[alert]]\n{HOOK}"));
    room.feed(&stories(0..1));
    room.answer("https://hook.example/", Err(FetchError::Status(410)));
    assert!(matches!(room.poll(0).failures[..], [Error::Refused { .. }]));
    let refused = room.posts().remove(0);
    room.answer("https://hook.example/", Ok(String::new()));
    room.feed(&stories(0..2));
    assert!(room.poll(60).failures.is_empty() && room.posts().len() == 1 && room.report().contains("410"));
    assert_eq!(Store::open(room.path("webmine.db")).unwrap().resend(&[]).unwrap(), 1);
    room.poll(120);
    assert_eq!(room.posts(), [refused]);
}

#[test]
fn an_edited_rule_neither_repeats_nor_strands_an_alert() {
    let mut room = Room::new(&format!("[[alert]]\n{HOOK}"));
    room.feed(&stories(0..1));
    room.answer("https://hook.example/", Err(FetchError::Status(503)));
    room.poll(0);
    let pending = room.posts();
    room.config = "[[alert]]\nname = 'other'\nmin_articles = 9\n".to_owned()
        + &room.config
        + "\nname = 'all'\nmin_negative_share = 0";
    room.answer("https://hook.example/", Ok(String::new()));
    room.feed(&item(9, "Copy", &story(0)));
    assert!(room.poll(60).alerts.is_empty());
    assert_eq!(room.posts(), pending);
}

#[test]
fn a_note_goes_through_the_outbox_once() {
    let room = Room::new("");
    let mut watch = room.watch();
    watch.route("desk", Webhook::new("https://hook.example/".parse().unwrap(), Arc::new(room.fetch())));
    let note = Note { id: "week 9".into(), title: "The week".into(), ..Note::default() };
    assert_eq!([(); 2].map(|()| watch.send("desk", &note).unwrap()), [true, false]);
    watch.poll().unwrap();
    assert_eq!(room.posts(), [serde_json::to_value(note).unwrap()]);
}

#[test]
fn the_file_alone_is_whole_drafts_go_and_a_damaged_row_is_named() {
    let room = Room::new("");
    room.feed(&stories(0..3));
    std::fs::write(room.path(".webmine-draft-left"), "").unwrap();
    let mut watch = room.watch();
    watch.poll().unwrap();
    std::fs::copy(room.path("webmine.db"), room.path("copy.db")).unwrap();
    // Windows cannot lock a folder, so there a draft stays.
    assert!(cfg!(windows) || !room.path(".webmine-draft-left").exists());
    let copy = rusqlite::Connection::open(room.path("copy.db")).unwrap();
    copy.execute("UPDATE articles SET notes = '{' WHERE number = 2", []).unwrap();
    let (found, outcome) = read(&room.path("copy.db"));
    assert!(found.len() == 2 && outcome.unwrap_err().to_string().contains("article 2 is damaged"));
}

#[test]
fn a_mistyped_feed_address_is_not_shown() {
    let room = Room::new("feeds = ['htps://wire.example/feed?token=S3CRET9']");
    let failures: Vec<_> = room.poll(0).failures.iter().map(Error::to_string).collect();
    assert_eq!(failures, ["configuration: feed 1 is neither an http or https URL nor a file"]);
    assert!(!std::fs::read_to_string(room.path("report.html")).unwrap().contains("S3CRET9"));
}
