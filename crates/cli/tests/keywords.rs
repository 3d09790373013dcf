//! `keywords` and `train keywords`.

mod common;

use common::Folder;
use serde_json::json;

const ROW: &str = r#"{"id":"a","title":"Oil spill closes harbour","text":"An oil spill closed the harbour on Monday. The oil spill grew.","desk":7}"#;

#[test]
fn adds_keywords_details_and_a_summary() {
    let folder = Folder::new();
    folder.write("rows.jsonl", format!("{ROW}\n{{\"title\":null,\"text\":\"\"}}\n"));
    let rows = folder.rows(&["keywords", "rows.jsonl", "--top", "1", "--details", "--summary", "1"]);
    assert_eq!((&rows[0]["keywords"], &rows[0]["desk"]), (&json!(["oil spill"]), &json!(7)));
    assert_eq!(
        rows[0]["keyword_details"][0]["positions"][0],
        json!({"in_title": true, "start": 0, "end": 9})
    );
    assert_eq!(rows[0]["summary"], "An oil spill closed the harbour on Monday.");
    assert_eq!(rows[1]["keywords"], json!([]));
}

#[test]
fn reads_word_lists_as_windows_saves_them() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}飞的快\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder
        .write("words.txt", utf16)
        .write("stop.txt", "\u{feff}公交\r\n")
        .write("rows.csv", "title\n飞的快与公交\n");
    let rows =
        folder.rows(&["keywords", "rows.csv", "--dictionary", "words.txt", "--stop-words", "stop.txt"]);
    assert_eq!(rows[0]["keywords"], json!(["飞的快"]));
}

#[test]
fn trains_from_a_spreadsheet() {
    let folder = Folder::new();
    let row = |ship: &str| format!("The {ship} is in port,The {ship} is here. There was fog.,fog; weather\n");
    folder.write(
        "tagged.csv",
        format!("title,text,keywords\n{}", ["tanker", "ferry", "barge"].map(row).concat().repeat(10)),
    );
    folder.write("new.csv", format!("title,text,keywords\n{}", row("frigate")));
    folder.rows(&["train", "keywords", "tagged.csv", "--out", "m"]);
    assert_eq!(
        folder.rows(&["keywords", "new.csv", "--model", "m", "--top", "1"])[0]["keywords"],
        json!(["fog"])
    );
}

#[test]
fn names_what_is_wrong() {
    let folder = Folder::new();
    folder.write("rows.jsonl", ROW).write("empty.jsonl", "");
    for (args, status, cause) in [
        (&["train", "keywords", "rows.jsonl", "--out", "m"][..], 1, "no row has `keywords`"),
        (&["train", "keywords", "empty.jsonl", "--out", "m"], 1, "no rows"),
        (&["keywords", "rows.jsonl", "--model", "rows.jsonl"], 1, "not a webmine model"),
        (&["keywords", "rows.jsonl", "--dictionary", "absent.txt"], 1, "absent.txt"),
        (&["keywords", "rows.jsonl", "--method", "rake"], 2, "weighted-tfidf"),
        (&["train", "keywords", "rows.jsonl", "--out", "m", "--frequencies-only"], 0, "counted the words"),
    ] {
        let ran = folder.run(args);
        assert!(ran.status == status && ran.stderr.contains(cause), "{args:?}: {}", ran.stderr);
    }
}
