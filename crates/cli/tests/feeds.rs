//! `feed` and `aggregate`.

mod common;

use std::sync::mpsc::{Receiver, channel};

use common::server::{self, Reply};
use common::{Folder, parse};

const QUAKE: &str = "青川县发生四点一级地震后，救援队连夜进入震中村镇，逐户排查房屋，暂无人员伤亡。";

fn feed(site: &str) -> String {
    format!(
        "<rss><channel><title>日报</title>\
         <item><title>连夜进村</title><link>{site}/1</link><pubDate>2025-03-07 09:30</pubDate></item>\
         <item><title>A & B</title><link>{site}/2</link></item></channel></rss>"
    )
}

/// A small site on loopback: its address, and the paths that it is asked for.
fn serve() -> (String, Receiver<String>) {
    let (log, asked) = channel();
    let site = server::serve(move |path, _| {
        let _ = log.send(path.to_owned());
        Some(Reply::html(match path {
            "/rss" | "/more" => feed(""),
            "/1" => format!("<link rel=alternate type=application/rss+xml href=/more><article><p>{QUAKE}"),
            _ => "<article><p>Nothing happened in the harbour today.".into(),
        }))
    });
    (site, asked)
}

#[test]
fn a_saved_feed_causes_no_request_and_a_bad_one_is_named() {
    let ((site, asked), folder) = (serve(), Folder::new());
    folder
        .write("daily.xml", feed(&site))
        .write("notes.txt", "hello")
        .write("saved.toml", "feeds = ['daily.xml']");
    let ran = folder.run(&["feed", "notes.txt", "daily.xml"]);
    let rows = parse(&ran.stdout);
    assert!(ran.status == 1 && ran.stderr.contains("notes.txt: neither a feed"), "{}", ran.stderr);
    assert_eq!(
        [&rows[0]["feed"], &rows[0]["published"], &rows[1]["title"]],
        ["daily", "2025-03-07T09:30:00+08:00", "A & B"]
    );
    assert_eq!(folder.rows(&["aggregate", "saved.toml", "--state", "seen"]).len(), 2);
    assert_eq!(folder.rows(&["aggregate", "saved.toml", "--state", "seen"]).len(), 0);
    // Even with --fetch, a link does not name a host.
    assert!(folder.run(&["feed", "daily.xml", "--fetch"]).stderr.contains("not a public address"));
    assert!(asked.try_recv().is_err());
}

#[test]
fn an_opml_files_feeds_are_fetched_with_their_pages() {
    let ((site, _), folder) = (serve(), Folder::new());
    folder.write(
        "mine.opml",
        format!("<opml><outline xmlUrl='{site}/rss'/><outline xmlUrl='{site}/more'/></opml>"),
    );
    let rows = folder.rows(&["feed", "mine.opml", "--fetch", "--delay", "0"]);
    assert_eq!(
        (rows.len(), &rows[2]["feed"], &rows[2]["text"]),
        (4, &format!("{site}/more").into(), &QUAKE.into())
    );
}

#[test]
fn aggregate_keeps_what_is_on_topic_and_discovers_feeds() {
    let ((site, _), folder) = (serve(), Folder::new());
    folder.write(
        "a.toml",
        format!("delay = 0\nfeeds = ['{site}/rss']\n[[topic]]\nname = 'quakes'\nquery = '地震'"),
    );
    let rows = folder.rows(&["aggregate", "a.toml", "--opml", "found.opml"]);
    assert_eq!((rows.len(), &rows[0]["topics"][0], &rows[0]["text"]), (1, &"quakes".into(), &QUAKE.into()));
    assert!(folder.read("found.opml").contains(&format!("{site}/more")));
    folder.write("out.xml", folder.run(&["aggregate", "a.toml", "--format", "atom"]).stdout);
    assert_eq!(folder.rows(&["feed", "out.xml"])[0]["text"], QUAKE);
}
