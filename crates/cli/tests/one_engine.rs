//! `analyze`, the stages, the piped commands and `watch` give the same rows under one configuration.

mod common;

use std::collections::BTreeMap;

use common::scheduler::{rows, schedule};
use common::{Folder, parse};
use serde_json::{Value, json};

const NEWSROOM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/newsroom");
const CABLE_CAR: &str = "青澜渡海缆车今天开通，全长两公里，连接老城与白鹭岛。市民乘青澜渡海缆车过海只要八分钟，首日客流超过一万人次。";
const CONFIG: &str = "feeds = ['a.rss', 'b.rss']
    dictionary = 'words.txt'
    stop_words = 'stop.txt'
    reprints = { max_days = 2 }
    topic = [{ name = 'cable car', examples = ['examples.jsonl'] }, { name = 'residents', examples = ['stopped.jsonl'] }]";
const FIELDS: [&str; 13] = [
    "title",
    "text",
    "published",
    "keywords",
    "summary",
    "label",
    "confidence",
    "tone",
    "tone_score",
    "on_topics",
    "group",
    "event",
    "topic",
];

/// Both feeds bring story 1. Story 2 reprints it, and story 3 does too, but later than the settings allow.
fn folder() -> Folder {
    let item = |&(number, day, title, text): &(u8, u8, &str, &str)| {
        let (link, date) = (format!("https://daily.example/{number}"), format!("2025-03-{day:02} 09:00"));
        format!(
            "<item><title>{title}</title><link>{link}</link><pubDate>{date}</pubDate><description>{text}</description></item>"
        )
    };
    let feed =
        |items: &[_]| format!("<rss><channel>{}</channel></rss>", items.iter().map(item).collect::<String>());
    let first = (1, 1, "青澜渡海缆车开通", CABLE_CAR);
    let folder = Folder::new();
    folder
        .write("a.rss", feed(&[first, (2, 2, "缆车过海只要八分钟", CABLE_CAR)]))
        .write("b.rss", feed(&[first, (3, 20, "青澜渡海缆车开通了", CABLE_CAR), (4, 2, "市民排队", "市民")]))
        .write("rows.csv", "id,标题,正文,发布时间\nx,书展开幕,书展周五开幕。,2025-03-07\nx,\u{2603},,\n")
        .write("words.txt", "青澜渡海缆车\n")
        .write("stop.txt", "市民\n")
        .write("examples.jsonl", json!({ "text": "青澜渡海缆车即将开通" }).to_string())
        .write("stopped.jsonl", json!({ "text": "市民，市民，垂钓" }).to_string())
        .write("c.toml", CONFIG);
    folder
}

fn by_id(rows: &[Value]) -> BTreeMap<&str, [&Value; FIELDS.len()]> {
    rows.iter().map(|row| (row["id"].as_str().unwrap(), FIELDS.map(|field| &row[field]))).collect()
}

fn analyze(folder: &Folder, inputs: &[&str]) -> Vec<Value> {
    folder.rows(&[&["analyze", "--config", "c.toml", "--out", "one"], inputs].concat());
    parse(&folder.read("one/articles.jsonl"))
}

fn piped(folder: &Folder, mut rows: Vec<Value>) -> Vec<Value> {
    for command in [&["dedup"][..], &["keywords", "--summary", "2"], &["classify"], &["tone"], &["topics"]] {
        folder.write("piped.jsonl", rows.iter().map(|row| format!("{row}\n")).collect::<String>());
        rows = folder.rows(&[command, &["piped.jsonl", "--config", "c.toml"]].concat());
    }
    rows
}

#[test]
fn overlapping_feeds_give_the_same_rows_on_every_path() {
    let folder = folder();
    let whole = analyze(&folder, &[]);
    let column = |field| whole.iter().map(|row| row[field].clone()).collect::<Vec<_>>();
    assert_eq!(column("group"), [1, 1, 3, 4].map(|number| format!("https://daily.example/{number}")));
    assert_eq!(column("on_topics")[2..], [json!(["cable car"]), json!([])]);
    assert!(whole[0]["keywords"].as_array().unwrap().contains(&json!("青澜渡海缆车")));

    let lines = schedule(&folder, &["a.rss", "b.rss"], 2, "100", &["--config", "c.toml"]);
    assert_eq!(rows(&lines["articles"]), whole);
    assert_eq!(folder.read("many/topics.jsonl"), folder.read("one/topics.jsonl"));
    let counts: Value = serde_json::from_str(&folder.read("many/counts.json")).unwrap();
    assert_eq!([&counts["articles"], &counts["reprints"]], [4, 1]);

    folder.write("all.toml", "feeds = ['a.rss', 'b.rss']");
    assert_eq!(by_id(&piped(&folder, folder.rows(&["aggregate", "all.toml"]))), by_id(&whole));

    folder.rows(&["watch", "c.toml", "--once"]);
    assert_eq!(by_id(&folder.rows(&["export", "c.toml"])), by_id(&whole));
}

#[test]
fn pages_and_rows_give_the_same_rows_on_every_path() {
    let folder = folder();
    let whole = analyze(&folder, &[NEWSROOM, "rows.csv"]);
    let lines = schedule(&folder, &[NEWSROOM, "rows.csv"], 2, "100", &["--config", "c.toml"]);
    assert_eq!(rows(&lines["articles"]), whole);

    let mut read = folder.rows(&["extract", NEWSROOM]);
    read.retain(|row| row["kind"] == "article");
    read.push(json!({ "id": "x", "title": "书展开幕", "text": "书展周五开幕。", "published": "2025-03-07" }));
    read.push(json!({ "id": "x", "title": "\u{2603}", "text": "" }));
    assert_eq!(by_id(&piped(&folder, read)), by_id(&whole));
}

#[test]
fn the_order_of_articles_with_bare_dates_changes_nothing() {
    let folder = folder();
    let mut read = folder.rows(&["extract", NEWSROOM]);
    let mut analyzed = || {
        read.reverse();
        let line = |row: &Value| json!({ "id": row["id"], "title": row["title"], "text": row["text"], "published": "2025-03-07" });
        folder.write("dated.jsonl", read.iter().map(|row| format!("{}\n", line(row))).collect::<String>());
        analyze(&folder, &["dated.jsonl"])
    };
    assert_eq!(by_id(&analyzed()), by_id(&analyzed()));
}

#[test]
fn a_copy_dated_midnight_is_not_first_on_any_path() {
    let item = |name: &str, clock: &str| {
        let (link, date) = (format!("https://{name}.example/1"), format!("2025-03-07 {clock}"));
        format!(
            "<item><title>缆车开通</title><link>{link}</link><pubDate>{date}</pubDate><description>{CABLE_CAR}</description></item>"
        )
    };
    let folder = folder();
    folder.write("a.rss", format!("<rss><channel>{}</channel></rss>", item("copy", "00:00:00")));
    folder.write("b.rss", format!("<rss><channel>{}</channel></rss>", item("first", "09:30:00")));
    let whole = analyze(&folder, &[]);
    assert_eq!([&whole[0]["group"], &whole[1]["group"]], ["https://first.example/1"; 2]);
    let lines = schedule(&folder, &["a.rss", "b.rss"], 2, "100", &["--config", "c.toml"]);
    assert_eq!(rows(&lines["articles"]), whole);
    folder.rows(&["watch", "c.toml", "--once"]);
    assert!(folder.rows(&["export", "c.toml"]).iter().all(|row| row["group"] == whole[0]["group"]));
}
