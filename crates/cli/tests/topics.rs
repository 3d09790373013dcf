//! `webmine topics`.

mod common;

use common::{Folder, parse};

const ROWS: &str = "id,title,published,group,source,tone\n\
    b,Passengers rescued from ferry Petrel aground at Gull Point,2025-03-04,,wire.example,neutral\n\
    a,Ferry Petrel runs aground at Gull Point,2025-03-03,a,post.example,negative\n\
    c,Library opens a reading room,2025-03-03,,post.example,positive\n\
    d,You will not believe this,2025-03-05,a,buzz.example,negative\n";

#[test]
fn names_events_after_their_earliest_article_and_keeps_reprints_together() {
    let folder = Folder::new();
    let rows = folder.write("news.csv", ROWS).rows(&["topics", "news.csv", "--stats", "topics.jsonl"]);
    assert_eq!(rows.iter().map(|row| row["event"].as_str().unwrap()).collect::<String>(), "aaca");
    assert_eq!((&rows[0]["topic"], &rows[0]["tone"]), (&"a".into(), &"neutral".into()));

    let ferry = &parse(&folder.read("topics.jsonl"))[0];
    assert_eq!([&ferry["articles"], &ferry["stories"], &ferry["tone"]["negative"]], [3, 2, 2]);
    assert_eq!(ferry["first"]["source"], "post.example");
}

#[test]
fn a_bad_row_is_named_and_the_others_are_grouped() {
    let folder = Folder::new();
    let ran = folder
        .write("news.jsonl", "{\"title\":\"Ferry aground\"}\n{oops\n{}\n")
        .run(&["topics", "news.jsonl"]);
    assert_eq!((ran.status, parse(&ran.stdout).len()), (1, 2));
    assert!(ran.stderr.contains("news.jsonl"), "{}", ran.stderr);
}
