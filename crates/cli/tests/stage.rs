//! The stages under a scheduler of a few lines give what `analyze` gives.

mod common;

use common::scheduler::{rows, schedule, task};
use common::{Folder, parse};
use serde_json::{Value, json};

const NEWSROOM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/newsroom");

#[test]
fn rows_and_report_are_those_of_one_machine() {
    // The bare date ends at 16:00 UTC, which is before the other copy only if its zone is not lost on the way.
    let text = "历时四年建设的青川跨江大桥今天上午正式通车，两岸车程由五十分钟缩短到八分钟。";
    let a = [
        json!({ "id": "x", "text": text, "published": "2025-03-07T20:00:00Z" }),
        json!({ "id": "x#2", "text": "短讯" }),
    ];
    let b = json!({ "id": "x", "text": format!("来源：青川日报\n{text}"), "published": "2025-03-07" });
    let folder = Folder::new();
    folder.write("a.jsonl", format!("{}\n{}\n{{broken\n", a[0], a[1]));
    folder.write("b.jsonl", format!("{b}\n{{\"id\":\"x#2\",\"text\":\"\",\"tags\":[1,\t2]}}\n"));
    let wire = format!("{NEWSROOM}/donglan-wire.example");
    let inputs = ["a.jsonl", NEWSROOM, "b.jsonl", &wire, &wire];
    assert_eq!(folder.run(&[&["analyze", "--out", "one"], &inputs[..]].concat()).status, 1);

    for tasks in [1, 3] {
        let lines = schedule(&folder, &inputs, tasks, "1000", &[]);
        let articles = rows(&lines["articles"]);
        assert_eq!(articles, parse(&folder.read("one/articles.jsonl")));
        assert_eq!(articles[0]["group"], "x#3");
        assert!(lines["articles"].iter().all(|line| line.matches('\t').count() == 1));
        assert_eq!(rows(&lines["skipped"]), parse(&folder.read("one/skipped.jsonl")));
        assert!(lines["failures"].len() == 1 && lines["failures"][0].contains("a.jsonl, line 3"));
        for file in ["topics.jsonl", "report.html"] {
            assert!(folder.read(&format!("many/{file}")) == folder.read(&format!("one/{file}")), "{file}");
        }
        let counts: Value = serde_json::from_str(&folder.read("many/counts.json")).unwrap();
        assert_eq!(counts["articles"], articles.len());
        assert_eq!(counts["reprints"], articles.iter().filter(|row| row["id"] != row["group"]).count());
        assert_eq!(
            counts["by"]["tone"]["negative"],
            articles.iter().filter(|row| row["tone"] == "negative").count()
        );
    }
}

#[test]
fn a_bounded_report_takes_whole_groups_and_says_so() {
    let folder = Folder::new();
    let articles = rows(&schedule(&folder, &[NEWSROOM], 2, "10", &[])["articles"]);
    let (covered, others): (Vec<_>, Vec<_>) = articles.iter().partition(|row| row["event"].is_string());
    assert_eq!(covered.len(), 10);
    assert!(others.iter().all(|row| covered.iter().all(|other| other["group"] != row["group"])));
    let size = |row: &&Value| articles.iter().filter(|other| other["group"] == row["group"]).count();
    assert!(covered.iter().map(size).max() >= others.iter().map(size).max());
    assert!(folder.read("many/report.html").contains(&format!("10 of {} articles", articles.len())));
}

#[test]
fn a_task_with_faulty_input_fails() {
    let folder = Folder::new();
    for (args, lines, cause) in [
        (&["annotate"][..], "0\t\"gone.warc\"\n", "gone.warc"),
        (&["finish"], "b\t{\"Id\":\"b\"}\na\t{\"Id\":\"a\"}\n", "not sorted"),
        (&["finish"], "a\t{\"Id\":\"a\"}\n", "lacks lines"),
        (&["decide"], "7\t\"AA", "line 1"),
        (&["report", "--out", "many"], "", "lacks lines"),
    ] {
        let message = task(&folder, args, lines).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(!folder.path("many").exists());
}
