//! A WARC, JSON Lines or CSV stream comes to an end, keeps to the size limit, and gives rows that are JSON.

#![no_main]

use std::io::Cursor;

use webmine::source::{Kind, Pages, Reader, Row};

const LIMIT: usize = 1 << 16;
const NAMES: [&str; 5] = ["-", "in.warc", "in.jsonl", "in.csv", "in.tsv"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (name, stream) = (NAMES[bytes.len() % NAMES.len()], Cursor::new(bytes.to_vec()));
    let Ok(input) = Reader::default().max_bytes(LIMIT).open_stream(name, stream) else { return };
    if input.kind() == Kind::Rows {
        for mut row in input.into_rows().into_iter().flatten().flatten() {
            let _ = row.article(None).map_err(|error| error.to_string());
            row.list("keywords");
            row.set("label", "港口");
            let again = Row::parse(row.as_str()).unwrap();
            assert!(again.fields().eq(row.fields()), "{row}");
            assert_eq!(again.get("label").as_deref(), Some("港口"));
            assert!(!row.as_str().contains('\n'));
        }
    } else {
        let mut pages = Pages::default();
        pages.push(input);
        pages.flatten().for_each(|page| assert!(page.bytes.len() <= LIMIT));
    }
});
