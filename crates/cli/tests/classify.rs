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

#[test]
fn subjects_get_their_own_tones_and_can_be_corrected() {
    let folder = Folder::new();
    folder.write(
        "asked.csv",
        "title,subjects\n青禾造假暴雷 蓝湾成最大赢家,青禾;蓝湾;红杉\n青禾更换审计机构,青禾\n明天多云,\n",
    );
    let rows = folder.rows(&["tone", "asked.csv"]);
    let tones = &rows[0]["subject_tones"];
    assert_eq!([&tones["青禾"]["tone"], &tones["蓝湾"]["tone"]], ["negative", "positive"]);
    assert_eq!(tones["蓝湾"]["sentences"][0], "青禾造假暴雷 蓝湾成最大赢家");
    assert!(tones.get("红杉").is_none() && rows[2].get("subject_tones").is_none());
    assert_eq!(rows[1]["subject_tones"]["青禾"]["tone"], "neutral");

    let row = |name| format!(r#"{{"title": "{name}更换了审计机构", "subjects": {{"{name}": "负面"}}}}"#);
    folder.write("coded.jsonl", ["蓝湾", "红杉", "白塔"].map(row).join("\n"));
    let ran = folder.run(&["train", "tone", "coded.jsonl", "--out", "m"]);
    assert!(ran.stderr.contains("cross-validated on 3 subjects"), "{}", ran.stderr);
    assert!(ran.stderr.contains("the built-in model: 0.000"), "{}", ran.stderr);
    assert_eq!(
        folder.rows(&["tone", "asked.csv", "--model", "m"])[1]["subject_tones"]["青禾"]["tone"],
        "negative"
    );
    assert_eq!(folder.rows(&["evaluate", "subjects", "coded.jsonl", "--model", "m"])[0]["accuracy"], 1.0);
}

#[test]
fn tone_words_come_from_an_option_or_the_configuration() {
    let folder = Folder::new();
    folder
        .write("rows.csv", "title\n这款车上周趴窝\n")
        .write("words.txt", "趴窝 -2\n")
        .write("bad.txt", "趴窝\n");
    folder.write("webmine.toml", "tone_words = \"words.txt\"\n");
    for options in [["--tone-words", "words.txt"], ["--config", "webmine.toml"]] {
        assert_eq!(folder.rows(&[["tone", "rows.csv"], options].concat())[0]["tone"], "negative");
    }
    let ran = folder.run(&["tone", "rows.csv", "--tone-words", "bad.txt"]);
    assert!(ran.status == 1 && ran.stderr.contains("bad.txt: line 1"), "{}", ran.stderr);
}

#[test]
fn training_says_whether_the_built_in_categories_are_kept() {
    let folder = Folder::new();
    folder.write("few.csv", "title,label\n电竞战队夺冠,games\n楼盘开盘遇冷,property\n");
    let says = |options: &[&str]| {
        folder.run(&[&["train", "classify", "few.csv", "--out", "m"], options].concat()).stderr
    };
    assert!(says(&[]).contains("kept the 16 built-in categories"));
    assert!(says(&["--from-scratch"]).contains("learned 2 categories from 2 rows, in place of"));
}
