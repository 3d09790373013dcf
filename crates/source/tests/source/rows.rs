use std::io::Cursor;

use proptest::prelude::*;
use serde_json::{Map, Value};
use webmine_source::{CsvWriter, Reader, Row, Rows};

use crate::gzip;

fn rows(name: &str, bytes: impl Into<Vec<u8>>) -> Rows {
    let reader = Reader::default().max_bytes(200_000);
    reader.open_stream(name, Cursor::new(bytes.into())).unwrap().into_rows().unwrap()
}

fn listed(name: &str, bytes: impl Into<Vec<u8>>) -> Vec<String> {
    rows(name, bytes).map(|row| row.map_or_else(|error| error.to_string(), |row| row.to_string())).collect()
}

fn csv(rows: &[Row]) -> String {
    let mut writer = CsvWriter::new(Vec::new()).unwrap();
    rows.iter().for_each(|row| writer.write(row).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn articles_go_on_past_a_bad_row() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("news.csv");
    std::fs::write(&path, "title,published\nFog,soon\n渡轮停航,2025-03-07 09:30\n").unwrap();
    let read: Vec<_> = Reader::default().articles(&path).unwrap().collect();
    assert!(read[0].as_ref().unwrap_err().to_string().contains("line 2"));
    assert_eq!(read[1].as_ref().unwrap().published.unwrap().to_string(), "2025-03-07T09:30:00+08:00");
}

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let want = [
        r#"{"id":"a","title":"市图书馆本周起延长开放时间","text":"x, \"y\"\nz"}"#,
        r#"{"id":"2","title":"b","text":""}"#,
    ];
    let clean = "id,title,text\na,市图书馆本周起延长开放时间,\"x, \"\"y\"\"\nz\"\n,b,\n";
    let with = |delimiter| clean.replace(',', delimiter).replace(&format!("x{delimiter}"), "x,");
    let gbk = webmine_core::Encoding::for_label(b"gbk").unwrap();
    for (name, bytes) in [
        ("a.jsonl", format!("\u{feff}{}\r\n\r\n{}", want[0], want[1]).into_bytes()),
        ("a.jsonl.gz", gzip(want.join("\n"))),
        ("-", utf16(&format!("\u{feff}{}", want.join("\r\n")))),
        ("-", clean.into()),
        ("a.csv", gbk.encode(clean).0.into()),
        ("a.csv", format!("\u{feff}{}\r\n,,\r\n", clean.replace('\n', "\r\n")).into()),
        ("a.csv", format!("sep=;\n{}", with(";")).into()),
        ("a.csv", format!("March export,,\n\n{}", clean.replace("id,title", "ID, Title ")).into()),
        ("a.txt", utf16(&format!("\u{feff}{}", with("\t")))),
    ] {
        assert_eq!(listed(name, bytes.clone()), want, "{}", bytes.escape_ascii());
    }
}

#[test]
fn chinese_column_names_are_understood_and_unknown_ones_are_named() {
    let row = rows("-", "序号,标题,正文\n1,港口复航,今晨起航").next().unwrap().unwrap();
    assert_eq!(
        (row.undated_article().text.as_str(), row.require("标题").unwrap().as_ref()),
        ("今晨起航", "港口复航")
    );
    let error = rows("a.csv", "id,story\n1,x").of_articles().next().unwrap().unwrap_err();
    assert!(rows("-", "{}\n{\"text\": null}").of_articles().all(|row| row.is_ok()));
    assert_eq!(error.to_string(), "a.csv, line 2: no value for `text` (the fields are: id, story)");
    assert_eq!(
        listed("a.csv", "id,title,text\n2 rows exported"),
        ["a.csv, line 2: one cell under 3 columns"]
    );
}

#[test]
fn an_oversized_header_is_refused() {
    for more in [",".repeat(1024), format!(",{}", "x".repeat(20_000))] {
        let input = Reader::default().open_stream("a.csv", Cursor::new(format!("text{more}\na,b"))).unwrap();
        assert!(input.into_rows().unwrap_err().to_string().contains("limit of 1024 columns"));
    }
}

#[test]
fn quotes_in_plain_tsv_are_text() {
    let titles = rows("a.tsv", "title\tlabel\n\"No,\" he said\ta\n\"Open\tb\n");
    assert_eq!(
        titles.map(|row| row.unwrap().undated_article().title).collect::<Vec<_>>(),
        ["\"No,\" he said", "\"Open"]
    );
}

#[test]
fn a_bad_row_is_named_by_line_and_the_rest_follow() {
    let long = format!("{{\"text\":\"{}\"}}", "x".repeat(300_000));
    let got = listed("a.jsonl", [b"{}\n\n{\"id\": \n[1]\n\"\xff\"\n", long.as_bytes(), b"\n{}"].concat());
    let want = [
        "{\"id\":\"1\"}",
        "a.jsonl, line 3: bad JSON",
        "a.jsonl, line 4: bad",
        "a.jsonl, line 5: not UTF-8",
        "a.jsonl, line 6: larger",
        "{\"id\":\"6\"}",
    ];
    assert!(got.len() == 6 && got.iter().zip(want).all(|(got, want)| got.starts_with(want)), "{got:?}");

    let got = listed("a.csv", "notes\r\nid,text\r\n1,\"a\r\nb\"\r\n\r\n2,b,c\r\n3,c\r\n4,\"d\r\n5,e\r\n");
    assert!(got[1].starts_with("a.csv, line 6: 3 cells under 2 columns"), "{got:?}");
    assert_eq!(
        got[2..],
        [r#"{"id":"3","text":"c"}"#, r#"{"id":"4","text":"\"d"}"#, r#"{"id":"5","text":"e"}"#]
    );
    assert_eq!(
        listed("a.csv", "id,text\n1,\"cut sho"),
        ["a.csv, line 2: a quote that opens in this row is never closed"]
    );
}

#[test]
fn a_cut_gzip_file_gives_its_rows_and_then_the_break() {
    for (name, text) in [("a.jsonl.gz", "{}\n{}\n"), ("a.csv.gz", "text\na\nb\n")] {
        let packed = gzip(text);
        let got = listed(name, &packed[..packed.len() - 4]);
        assert!(got.len() == 3 && got[2].ends_with("cut short here"), "{got:?}");
    }
}

#[test]
fn a_row_gives_its_article() {
    let json = r#"{"id": 7, "Title": "港口\u590d航\ud83d", "text": null, "source": "", "url": "https://news.daily.example/1", "published": "2025/3/7 15:05"}"#;
    let article = Row::parse(json).unwrap().article(None).unwrap();
    assert!(article.title.starts_with("港口复航\u{fffd}"));
    assert_eq!((article.id.as_str(), article.source.as_deref()), ("7", Some("daily.example")));
    assert_eq!(article.published.unwrap().to_string(), "2025-03-07T15:05:00+08:00");

    let row = rows("a.csv", "text,published,keywords\nx,01/02/2024,港口; 复航").next().unwrap().unwrap();
    assert!(row.article(None).unwrap_err().to_string().starts_with("a.csv, line 2: `published`"));
    assert_eq!(row.list("keywords"), ["港口", "复航"]);
    assert!(row.require("label").unwrap_err().to_string().contains("text, published, keywords"));
}

#[test]
fn no_cell_is_a_formula_and_no_field_is_lost() {
    let rows = [
        r#"{"title": "=1+1", "score": -0.5, "keywords": ["@a", "b"]}"#,
        r#"{"title": null, "+late": " -x"}"#,
    ];
    assert_eq!(
        csv(&rows.map(|json| Row::parse(json).unwrap())),
        "\u{feff}\"title\",\"score\",\"keywords\",\"'+late\"\r\n\"'=1+1\",-0.5,\"'@a; b\",\"\"\r\n\"\",\"\",\"\",\"' -x\"\r\n"
    );
}

#[test]
fn text_too_long_for_a_cell_goes_on_in_the_next_and_reads_back_whole() {
    let text = "字 ".repeat(16_000) + "=1";
    let mut row = Row::default();
    row.set("text", &text);
    let table = csv(&[row]);
    assert!(table.contains("\"text (2)\"") && table.ends_with(",\"'=1\"\r\n"));
    assert_eq!(rows("a.csv", table).next().unwrap().unwrap().get("text").unwrap(), text);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn setting_fields_agrees_with_a_map(edits in prop::collection::vec(("[ab\"键]{1,2}", "[ x\n\\\\\"字]{0,5}"), 0..12)) {
        let json = r#"{ "a" : [1, {"b": 2}] , "\u952e": "x" }"#;
        let (mut row, mut map) = (Row::parse(json).unwrap(), serde_json::from_str::<Map<String, Value>>(json).unwrap());
        for (name, value) in edits {
            row.set(&name, &value);
            map.insert(name, value.into());
        }
        prop_assert_eq!(&serde_json::from_str::<Map<String, Value>>(row.as_str()).unwrap(), &map);
        for (name, value) in &map {
            prop_assert_eq!(&row.value::<Value>(name).unwrap(), value);
        }
    }

    #[test]
    fn written_csv_reads_back(texts in prop::collection::vec("[='\"字,;-][x\n\",\t ]{0,5}x", 1..5)) {
        let row = |text| Row::from_value(&serde_json::json!({"id": "a", "text": text})).unwrap();
        let written: Vec<Row> = texts.iter().map(row).collect();
        prop_assert_eq!(listed("a.csv", csv(&written)), written.iter().map(Row::to_string).collect::<Vec<_>>());
    }
}
