//! A workbook or a CSV file comes to an end, and each row's text survives being written as CSV and read again.
//!
//! An input that starts with `<` is the parts of an `.xlsx` file: see [`PARTS`]. Any other is a whole file.

#![no_main]

use std::io::Cursor;

use webmine::source::{Layout, Reader, Row, RowFormat, RowWriter};
use webmine_fuzz::{parts, zipped};

const LIMIT: usize = 1 << 16;
const PARTS: [&str; 5] = [
    "xl/worksheets/sheet1.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/worksheets/_rels/sheet1.xml.rels",
    "xl/workbook.xml",
];
const PACKAGE_LINKS: &[u8] = br#"<Relationships><Relationship Id="rId1" Target="xl/workbook.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
const SHEET_LINKS: &[u8] = br#"<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rows = match bytes {
        [b'<', ..] => {
            let links = [("_rels/.rels", PACKAGE_LINKS), ("xl/_rels/workbook.xml.rels", SHEET_LINKS)];
            read("in.xlsx", zipped(PARTS.into_iter().zip(parts::<5>(bytes)).chain(links)))
        }
        [b'P', b'K', ..] | [0xd0, 0xcf, ..] => read("in.xls", bytes.to_vec()),
        _ => read("in.csv", bytes.to_vec()),
    };

    let mut writer = RowWriter::new(Vec::new(), RowFormat::Csv).unwrap();
    let mut texts = Vec::new();
    for row in &rows {
        let _ = row.article(None).map_err(|error| error.to_string());
        assert!(Row::parse(row.as_str()).unwrap().fields().eq(row.fields()), "{row}");
        if let Some(text) = row.get("text").filter(|text| is_kept_whole(text)) {
            let mut short = Row::parse(r#"{"id":"a"}"#).unwrap();
            short.set("text", &text);
            writer.write(&short).unwrap();
            texts.push(text);
        }
    }
    let again = read("again.csv", writer.finish().unwrap());
    assert_eq!(texts, Vec::from_iter(again.iter().filter_map(|row| row.get("text"))));
});

fn read(name: &str, file: Vec<u8>) -> Vec<Row> {
    let mut layout = Layout::default();
    layout.year = Some(2025);
    let input = Reader::default().max_bytes(LIMIT).layout(layout).open_stream(name, Cursor::new(file));
    input.and_then(|input| input.into_rows()).into_iter().flatten().flatten().collect()
}

/// The writer drops control characters, and a blank cell reads as no field.
fn is_kept_whole(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(|c: char| c.is_control() && c != '\n')
}
