//! `analyze`, as a user runs it.

mod common;

use std::path::Path;

use common::{Folder, parse};
use serde_json::{Value, json};

const FILES: [&str; 5] = ["articles.jsonl", "topics.jsonl", "subjects.jsonl", "skipped.jsonl", "report.html"];

fn newsroom() -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/newsroom").to_str().unwrap().to_owned()
}

fn results(folder: &Folder, out: &str) -> [String; FILES.len()] {
    FILES.map(|name| folder.read(&format!("{out}/{name}")))
}

/// Rows that share no passage, but for every tenth, which repeats the one before it.
fn rows(count: usize) -> String {
    let row = |n: usize| {
        let story = n - usize::from(n % 10 == 9);
        let text: Vec<_> =
            (0..60).map(|word| format!("w{:x}x", (story * 60 + word) * 2_654_435_761 % 999_983)).collect();
        format!(
            "{}\n",
            json!({ "id": n.to_string(), "title": format!("Story {story}"), "text": text.join(" ") })
        )
    };
    (0..count).map(row).collect()
}

#[test]
fn the_newsroom_gives_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    for threads in ["1", "3"] {
        folder.rows(&["analyze", &newsroom(), "--out", threads, "--threads", threads]);
    }
    assert_eq!(results(&folder, "1"), results(&folder, "3"));
    let articles = parse(&folder.read("1/articles.jsonl"));
    for field in
        ["title", "text", "published", "source", "keywords", "label", "tone", "group", "event", "topic"]
    {
        assert!(articles.iter().all(|row| !row[field].is_null()), "{field}");
    }
    assert!(articles.iter().any(|row| row["group"] != row["id"]));
    assert_eq!(parse(&folder.read("1/skipped.jsonl")).len(), 1);
    assert_eq!(std::fs::read_dir(folder.path("1")).unwrap().count(), FILES.len());
}

#[test]
fn rows_keep_their_fields_and_bad_ones_are_named() {
    let folder = Folder::new();
    let csv = "\u{feff}ID,Title,Text,Published,Desk\r\na,港口复航,港口今晨恢复通航。,2025/3/7 9:30,city\r\na,Tides,High water at noon.,soon,sea\r\n";
    folder.write("news.csv", csv).write("broken.jsonl", "{\"text\":\"Fog lifts.\"}\n{\"text\": \n");
    let ran = folder.run(&["analyze", "news.csv", "broken.jsonl", "absent.html", "--out", "out"]);
    assert_eq!(ran.status, 1);
    for place in ["news.csv, line 3", "broken.jsonl, line 2", "absent.html"] {
        assert!(ran.stderr.contains(place), "{}", ran.stderr);
    }
    let articles = parse(&folder.read("out/articles.jsonl"));
    assert_eq!(articles.iter().map(|row| row["id"].as_str().unwrap()).collect::<Vec<_>>(), ["a", "a#2", "1"]);
    assert_eq!(articles[0]["published"], "2025-03-07T09:30:00+08:00");
    assert_eq!(articles[1]["Desk"], "sea");
}

#[test]
fn a_mistyped_input_leaves_earlier_results_alone() {
    let folder = Folder::new();
    folder.write("rows.jsonl", rows(3)).rows(&["analyze", "rows.jsonl", "--out", "out"]);
    let before = results(&folder, "out");
    folder.write("empty.csv", "").write("book.xlsx", b"PK\x03\x04\0\0");
    for input in ["rowz.jsonl", "empty.csv", "book.xlsx", "out/articles.jsonl"] {
        assert_eq!(folder.run(&["analyze", input, "--out", "out"]).status, 1, "{input}");
    }
    assert_eq!(results(&folder, "out"), before);
}

#[test]
fn the_configuration_names_topics_and_words() {
    let folder = Folder::new();
    let text = "青澜渡海缆车今天开通。青澜渡海缆车全长两公里，市民可以乘缆车过海。";
    folder.write("rows.jsonl", json!({ "title": "青澜渡海缆车开通", "text": text }).to_string());
    folder.write("setup/words.txt", "青澜渡海缆车\n").write("setup/stop.txt", "市民\n");
    folder.write(
        "setup/c.toml",
        "dictionary = 'words.txt'\nstop_words = 'stop.txt'\n[[topic]]\nname = 'transit'\nquery = '缆车'",
    );
    folder.rows(&["analyze", "rows.jsonl", "--out", "out", "--config", "setup/c.toml"]);
    let row = &parse(&folder.read("out/articles.jsonl"))[0];
    let keywords = row["keywords"].as_array().unwrap();
    assert!(keywords.contains(&json!("青澜渡海缆车")) && !keywords.contains(&json!("市民")), "{keywords:?}");
    assert_eq!(row["on_topics"], json!(["transit"]));
    assert_eq!(parse(&folder.read("out/topics.jsonl"))[0]["name"], "transit");
}

#[test]
fn repeated_ids_and_chinese_headers_mislead_no_command() {
    let folder = Folder::new();
    folder.write("rows.csv", "id,标题,正文\n1,港口复航,港口今晨恢复通航。\n1,书展开幕,书展周五开幕。\n");
    assert_eq!(folder.rows(&["dedup", "rows.csv"])[1]["group"], "1#2");
    folder.rows(&["analyze", "rows.csv", "--out", "out"]);
    assert_eq!(parse(&folder.read("out/articles.jsonl"))[1]["title"], "书展开幕");
}

#[test]
fn filters_narrow_the_job() {
    let folder = Folder::new();
    folder.rows(&["analyze", &newsroom(), "--out", "out", "--language", "en", "--since", "2025-03-06"]);
    let articles = parse(&folder.read("out/articles.jsonl"));
    let is_wanted = |row: &Value| {
        row["language"].as_str().unwrap().starts_with("en") && row["published"].as_str() > Some("2025-03-05U")
    };
    assert!(!articles.is_empty() && articles.iter().all(is_wanted));
}

#[test]
fn a_killed_job_goes_on_to_the_same_result() {
    let folder = Folder::new();
    folder.write("rows.jsonl", rows(4000)).rows(&["analyze", "rows.jsonl", "--out", "whole"]);
    let args = ["analyze", "rows.jsonl", "--out", "broken", "--threads", "1"];
    let mut job = folder.command(&args).spawn().unwrap();
    while std::fs::metadata(folder.path("broken/.webmine-progress")).map_or(true, |file| file.len() < 1000) {
        assert!(job.try_wait().unwrap().is_none(), "the job ended before it could be killed");
        std::thread::yield_now();
    }
    job.kill().unwrap();
    job.wait().unwrap();
    assert!(!folder.path("broken/articles.jsonl").exists());
    assert!(folder.run(&args).stderr.contains("resuming after"));
    assert_eq!(results(&folder, "broken"), results(&folder, "whole"));
}

/// A limit on file size fails writes as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_leaves_no_half_result() {
    let folder = Folder::new();
    folder.write("rows.jsonl", rows(300)).rows(&["analyze", "rows.jsonl", "--out", "whole"]);
    let limited = "trap '' XFSZ; ulimit -f 100; exec \"$0\" analyze rows.jsonl --out out";
    let mut shell = std::process::Command::new("sh");
    let full = shell
        .args(["-c", limited, env!("CARGO_BIN_EXE_webmine")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(full.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&full.stderr).contains("File too large"));
    assert!(FILES.iter().all(|name| !folder.path("out").join(name).exists()));
    folder.rows(&["analyze", "rows.jsonl", "--out", "out"]);
    assert_eq!(results(&folder, "out"), results(&folder, "whole"));
}

#[test]
fn a_sites_other_pages_settle_the_kind_of_a_page() {
    let folder = Folder::new();
    let title = |n: usize| format!("Notes from the headland, part {n}");
    let text = |n: usize| {
        format!(
            "<p>On day {n} the keeper walked to the point at low water, and found that the storm had moved the causeway's stones again.</p>"
        )
    };
    let page = |name: &str, title: &str, body: &str| {
        let menu = "<a href=/>Home</a> ".repeat(5);
        folder.write(&format!("site/{name}.html"), format!("<title>{title} | Log</title><nav>{menu}</nav><div class=post><h1>{title}</h1><div class=copy>{body}</div></div>"));
    };
    page(
        "digest",
        "Notes of this spring",
        &(0..4).map(|n| format!("<p><a href=/{n}>{}</a></p>{}", title(n), text(n))).collect::<String>(),
    );
    page("note", "Tide table", "<p>High at six</p><p>Low at noon</p>");
    for n in 0..6 {
        page(&format!("post{n}"), &title(n), &(n..n + 4).map(text).collect::<String>());
    }
    let alone = folder.rows(&["extract", "site"]);
    assert_eq!((&alone[0]["kind"], &alone[1]["kind"]), (&json!("article"), &json!("index")));

    folder.rows(&["analyze", "site", "--out", "out"]);
    let ids = |name: &str| {
        parse(&folder.read(name)).iter().map(|row| row["id"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ids("out/articles.jsonl"), ["post0", "post1", "post2", "post3", "post4", "post5", "note"]);
    assert_eq!(ids("out/skipped.jsonl"), ["digest"]);
}
