//! `classify`, `tone`, their training and `evaluate`.

mod common;

use common::{Folder, parse};

const DESKS: &str =
    "\u{feff}Title,Desk\r\n暴雨橙色预警,weather\r\n明日暴雨转多云,Weather\r\n\r\n地铁三号线延误,transit\r\n";

#[test]
fn the_built_in_models_add_their_fields() {
    let folder = Folder::new();
    folder.write("rows.jsonl", "{\"title\":\"国足惨败 无缘世界杯\",\"page\":3}\n{\"title\":null}\n");
    let rows = folder.rows(&["classify", "rows.jsonl", "--explain", "1", "--top", "2"]);
    assert_eq!((&rows[0]["label"], &rows[0]["page"]), (&"sport".into(), &3.into()));
    assert_eq!(rows[0]["labels"][0]["confidence"], rows[0]["confidence"]);
    assert_eq!(rows[0]["label_words"].as_array().unwrap().len(), 1);
    assert!(rows[1]["label"].is_null());
    let rows = folder.rows(&["tone", "rows.jsonl", "--explain", "1"]);
    assert_eq!([&rows[0]["tone"], &rows[1]["tone"]], ["negative", "neutral"]);
    assert_eq!(rows[0]["tone_phrases"][0]["text"], "惨败");
}

#[test]
fn a_spreadsheet_trains_a_model_that_is_then_scored() {
    let folder = Folder::new();
    folder.write("desks.csv", DESKS).write("tones.tsv", "text\tlabel\n暴雨将至\t正面\n连日晴天\tNegative\n");
    for method in ["linear", "improved"] {
        folder.rows(&["train", "classify", "desks.csv", "--label", "desk", "--method", method, "--out", "m"]);
        let score =
            &folder.rows(&["evaluate", "classify", "desks.csv", "--label", "desk", "--model", "m"])[0];
        assert_eq!((&score["accuracy"], &score["confusion"]["weather"]["weather"]), (&1.0.into(), &2.into()));
    }
    folder.rows(&["train", "tone", "tones.tsv", "--out", "t"]);
    assert_eq!(folder.rows(&["tone", "tones.tsv", "--model", "t"])[0]["tone"], "positive");
    assert!(
        folder
            .run(&["evaluate", "tone", "tones.tsv", "--model", "t", "--table"])
            .stdout
            .contains("F1 1.0000")
    );
}

#[test]
fn each_fault_gets_one_sentence() {
    let folder = Folder::new();
    folder.write("desks.csv", DESKS).write("empty.jsonl", "").write("one.csv", "title,label\na,x\nb,x\n");
    folder.write("other.csv", "caption,label\na,x\n");
    folder.rows(&["train", "classify", "desks.csv", "--label", "desk", "--out", "m"]);
    folder.write("cut", &std::fs::read(folder.path("m")).unwrap()[..100]);
    for (command, cause) in [
        ("train classify empty.jsonl --out x", "no rows"),
        ("train classify one.csv --out x", "every row has the label \"x\""),
        ("train classify desks.csv --out x", "`label`"),
        ("train tone one.csv --out x", "\"x\" is not a tone"),
        ("classify other.csv", "no value for `text`"),
        ("train classify other.csv --out x", "`title` and `text` are blank or missing"),
        ("classify desks.csv --model cut", "cut short"),
        ("classify desks.csv --model one.csv", "not a webmine model"),
        ("tone desks.csv --model m", "holds a category model"),
    ] {
        let ran = folder.run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!((ran.status, ran.stderr.lines().count()), (1, 1), "{command}: {}", ran.stderr);
        assert!(ran.stderr.contains(cause), "{command}: {}", ran.stderr);
    }
    assert!(!folder.path("x").exists());
}

#[test]
fn a_row_without_a_label_is_named_and_the_rest_are_used() {
    let folder = Folder::new();
    folder.write("rows.csv", "title,label\n湖人夺冠,sport\n股市大涨,\n");
    let ran = folder.run(&["evaluate", "classify", "rows.csv"]);
    assert!(ran.status == 1 && ran.stderr.contains("rows.csv"), "{}", ran.stderr);
    assert_eq!(parse(&ran.stdout)[0]["rows"], 1);
}
