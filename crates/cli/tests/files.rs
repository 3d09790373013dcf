//! Files as users bring them, and what must never happen to them.

mod common;

use common::{Folder, parse};
use serde_json::json;

const TABLE: &str = "标题,正文,日期,label,tone,topic
渡轮搁浅致三人受伤,一艘渡轮今晨搁浅，三名乘客受伤。,2025/3/7,本地,正面,航运
图书馆延长开放,市图书馆下月起延长开放时间。,,,敏感,
";

#[test]
fn a_rows_own_values_are_used_or_kept_and_recomputed_only_when_asked() {
    let folder = Folder::new();
    folder.write("news.csv", TABLE).rows(&["analyze", "news.csv", "--out", "out"]);
    let rows = parse(&folder.read("out/articles.jsonl"));
    assert_eq!(
        ["label", "confidence", "tone", "tone_score", "own_topic"].map(|name| &rows[0][name]),
        [&json!("本地"), &json!(null), &json!("positive"), &json!(1.0), &json!("航运")]
    );
    assert!(
        rows[1]["own_tone"] == "敏感" && rows[1]["label"].is_string() && rows[1].get("own_topic").is_none()
    );

    folder.rows(&["analyze", "news.csv", "--out", "out", "--recompute"]);
    let row = &parse(&folder.read("out/articles.jsonl"))[0];
    assert_eq!([&row["tone"], &row["own_tone"], &row["own_label"]], ["negative", "正面", "本地"]);
    assert_eq!(folder.rows(&["tone", "news.csv"])[0]["own_tone"], "正面");
}

#[test]
fn a_correction_made_in_a_written_table_stays() {
    let folder = Folder::new();
    folder.write("news.csv", TABLE).rows(&["analyze", "news.csv", "--out", "out", "--csv", "--xlsx"]);
    folder.write("mended.csv", folder.read("out/articles.csv").replace("\"本地\"", "\"港口\""));
    for (input, label) in [("mended.csv", "港口"), ("out/articles.xlsx", "本地")] {
        folder.rows(&["analyze", input, "--out", "again"]);
        let row = &parse(&folder.read("again/articles.jsonl"))[0];
        assert_eq!([&row["label"], &row["own_topic"], &row["published"]], [label, "航运", "2025-03-07"]);
        assert!(row.get("own_tone_score").is_none() && row["names"].is_array(), "{row}");
    }
}

#[test]
fn a_folders_rows_and_feeds_are_read_and_the_rest_is_counted() {
    let feed =
        "<rss><channel><item><title>Fog lifts</title><pubDate>2025-03-08</pubDate></item></channel></rss>";
    let folder = Folder::new();
    folder.write("week/news.csv", TABLE).write("week/wire.xml", feed).write("week/notes.pdf", "%PDF-");
    folder.write("week/site/index.html", "<title>Home</title>").write("week/site/feed.xml", feed);
    for earlier in ["", "files of earlier results: 5, "] {
        let ran = folder.run(&["analyze", "week", "--out", "week/out", "--since", "2025-03-01"]);
        let want = format!(
            "articles: 2, stories: 2, topics: 2; passed over: feeds and tables of saved sites: 1, {earlier}\
             not articles (see skipped.jsonl): 1, other files: 1, undated, under a date filter: 1\n"
        );
        assert!(ran.status == 0 && ran.stderr.ends_with(&want), "{}", ran.stderr);
    }
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = Folder::new();
    folder.write("news.csv", TABLE).write("words.txt", "渡轮\n").write("c.toml", "dictionary = 'words.txt'");
    folder.write("site/index.html", "<p>Home").write("in/articles.jsonl", "{\"text\":\"Fog.\"}");
    for args in [
        &["train", "classify", "news.csv", "--out", "./news.csv"][..],
        &["tone", "news.csv", "--out", "news.csv"],
        &["topics", "news.csv", "--config", "c.toml", "--stats", "words.txt"],
        &["cluster", "site", "--map", "site/index.html"],
        &["analyze", "in", "--out", "in"],
    ] {
        let ran = folder.run(args);
        assert!(ran.status != 0 && ran.stderr.contains("would be replaced"), "{args:?}: {}", ran.stderr);
    }
    let input = std::fs::File::open(folder.path("news.csv")).unwrap();
    assert!(
        !folder.command(&["tone", "-", "--out", "news.csv"]).stdin(input).output().unwrap().status.success()
    );
    assert_eq!(folder.read("news.csv"), TABLE);
}

#[test]
fn nothing_never_replaces_earlier_results() {
    let folder = Folder::new();
    folder.write("news.csv", TABLE).write("empty.jsonl", "").write("unnamed.csv", "id,story\n1,Fog.\n");
    folder.rows(&["analyze", "news.csv", "--out", "out"]);
    folder.rows(&["tone", "news.csv", "--out", "tones.csv"]);
    let before = [folder.read("out/articles.jsonl"), folder.read("tones.csv")];
    for args in [
        &["analyze", "news.csv", "--out", "out", "--since", "7d"][..],
        &["analyze", "unnamed.csv", "--out", "out"],
        &["tone", "empty.jsonl", "--out", "tones.csv"],
    ] {
        assert_eq!(folder.run(args).status, 1, "{args:?}");
    }
    assert_eq!([folder.read("out/articles.jsonl"), folder.read("tones.csv")], before);
    assert_eq!(folder.rows(&["tone", "unnamed.csv", "--column", "text=story"])[0]["text"], "Fog.");
}

#[test]
fn rows_of_one_feed_and_link_with_other_texts_are_all_kept() {
    let row = |text| format!("Tides,https://port.example/tides,port,中文,{text}\n");
    let folder = Folder::new();
    folder.write(
        "rows.csv",
        format!("title,url,feed,语言,text\n{}", ["上午涨潮", "下午退潮", "上午涨潮"].map(row).concat()),
    );
    folder.rows(&["analyze", "rows.csv", "--out", "out", "--language", "zh"]);
    assert_eq!(parse(&folder.read("out/articles.jsonl")).len(), 2);
}
