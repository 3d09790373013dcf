use std::io::Cursor;

use proptest::prelude::*;
use webmine_core::Page;
use webmine_source::{Error, Kind, Notice, Omission, Pages, Reader};

use crate::{HTML, folder, gzip, record};

/// Each page as `id=text`, and each error as its message.
fn listed(pages: impl Iterator<Item = Result<Page, Error>>) -> Vec<String> {
    let show =
        |page: Page| format!("{}={}", page.id.trim_start_matches("https://daily.example/"), page.text());
    pages.map(|page| page.map_or_else(|error| error.to_string(), show)).collect()
}

fn warc(bytes: Vec<u8>) -> Pages {
    let mut pages = Reader::default().max_bytes(1000).pages([""; 0]);
    pages.push(Reader::default().open_stream("a.warc", Cursor::new(bytes)).unwrap());
    pages
}

#[test]
fn ids_and_order_follow_the_inputs() {
    let dir = folder(&[
        ("site/b.html", b"B"),
        ("site/a/x.y.HTM.gz", &gzip("X")),
        ("site/b.htm", b"first"),
        ("site/plain", b"<!doctype html><p>P"),
        ("site/style.css", b"p {}"),
        ("site/logo", b"<svg><title>L</title></svg>"),
        ("site/.git/c.html", b"hidden"),
        ("site/z.warc", &record("z", HTML, "Z")),
    ]);
    let names = ["site", "site/b.html"].map(|name| dir.path().join(name));
    let want = ["a/x.y=X", "b=first", "b#2=B", "plain=<!doctype html><p>P", "z=Z", "b#3=B"];
    assert_eq!(listed(Reader::default().pages(names)), want);
}

#[test]
fn a_bad_input_is_named_and_the_rest_follow() {
    let dir = folder(&[
        ("huge.html.gz", &gzip([b' '; 5000])),
        ("rows.jsonl", b"{}"),
        ("empty/a.css", b""),
        ("good.html", b"G"),
    ]);
    let names = ["huge.html.gz", "absent.html", "rows.jsonl", "empty", "good.html"];
    let got = listed(Reader::default().max_bytes(1000).pages(names.map(|name| dir.path().join(name))));
    let want =
        ["huge.html.gz: larger than", "absent.html: ", "holds rows, not pages", "holds no HTML", "good=G"];
    assert!(got.len() == 5 && got.iter().zip(want).all(|(got, want)| got.contains(want)), "{got:?}");
}

#[test]
fn the_content_tells_the_kind() {
    let utf16: Vec<u8> =
        "\u{feff}<?xml version='1.0'?><rss>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes, want) in [
        ("-", &b"\xef\xbb\xbf\n{\"title\": \"<rss>\"}"[..], Kind::Rows),
        ("-", &gzip("id\tTitle\n1\ta"), Kind::Rows),
        ("-", b"<?xml version='1.0'?><!-- <html> --><rdf:RDF>", Kind::Feed),
        ("feed.html", b"<br /><b>Warning</b><rss>", Kind::Feed),
        ("-", &utf16, Kind::Feed),
        ("a.json", br#"{"version": "https:\/\/jsonfeed.org\/version\/1"}"#, Kind::Feed),
        ("a.xml", b"<opml><head>", Kind::Opml),
        ("a.rss", b"<html><body><feed>", Kind::Pages),
        ("-", &gzip(record("a", HTML, "A")), Kind::Pages),
        ("a.csv", b"", Kind::Rows),
        ("-", "标题,正文".as_bytes(), Kind::Rows),
    ] {
        let input = Reader::default().open_stream(name, Cursor::new(bytes.to_vec())).unwrap();
        assert_eq!(input.kind(), want, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_warc_gives_its_html_decoded_however_it_is_packed() {
    let packed = gzip("packed");
    let chunked = [
        b"3\r\n",
        &packed[..3],
        format!("\r\n{:x};x=y\r\n", packed.len() - 3).as_bytes(),
        &packed[3..],
        b"\r\n0\r\n\r\n",
    ]
    .concat();
    let codings = format!("{HTML}\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip");
    let records = [
        b"WARC/1.1\r\nWARC-Type: warcinfo\r\nContent-Length: 2\r\n\r\nhi\r\n\r\n".to_vec(),
        record("a", &format!("{HTML}; charset=big5"), b"\xc0\x5d"),
        record("logo", "200 OK\r\nContent-Type: image/png", [0; 5000]),
        record("gone", "404 Not Found\r\nContent-Type: text/html", "gone"),
        record("b", &codings, chunked),
        record("b", &codings, "<p>undone\nalready"),
    ];
    for bytes in [records.concat(), gzip(records.concat()), records.iter().flat_map(gzip).collect()] {
        assert_eq!(listed(warc(bytes)), ["a=館", "b=packed", "b#2=<p>undone\nalready"]);
    }
}

#[test]
fn a_damaged_or_oversized_record_costs_only_itself() {
    let [a, mut b, c] = ["a", "b", "c"].map(|name| gzip(record(name, HTML, name)));
    let last = b.len() - 6;
    b[last] ^= 1;
    let bomb = gzip(record("d", &format!("{HTML}\r\nContent-Encoding: gzip"), gzip([b' '; 5000])));
    let got = listed(warc([&a[..], &b, &c, &bomb, &gzip(record("e", HTML, [b' '; 5000])), &a].concat()));
    assert_eq!([&got[0], &got[2], &got[5]], ["a=a", "c=c", "a#2=a"]);
    assert!(got[1].starts_with(&format!("a.warc, record at byte {}: ", a.len())), "{got:?}");
    assert!(got[3].contains("limit of 1000") && got[4].contains("limit of 1000"));
}

#[test]
fn a_body_encoded_over_and_over_is_refused() {
    let head = format!("{HTML}\r\nContent-Encoding: {}", ["gzip"; 5].join(","));
    assert!(listed(warc(record("a", &head, "A")))[0].ends_with("more than 4 times"));
}

#[test]
fn a_job_resumes_at_a_records_offset() {
    let records = ["a", "b", "c"].map(|name| record(name, HTML, name));
    for bytes in [records.concat(), records.iter().flat_map(gzip).collect()] {
        let dir = folder(&[("a.warc", &bytes)]);
        let offset = warc(bytes).deferred().nth(1).unwrap().offset().unwrap();
        let mut pages = Pages::default();
        pages.push_warc_from(dir.path().join("a.warc"), offset).unwrap();
        assert_eq!(listed(pages), ["b=b", "c=c"]);
    }
}

#[test]
fn a_warc_cut_anywhere_gives_every_whole_record_and_names_the_break() {
    let plain = ["a", "b"].map(|name| record(name, HTML, name.repeat(9)));
    // The last bytes of a record come after its content, so a cut there loses nothing.
    for ([a, b], tail) in [(plain.clone(), 4), (plain.map(gzip), 16)] {
        for kept in 1..b.len() - tail {
            let got = listed(warc([&a, &b[..kept]].concat()));
            assert!(got.len() == 2 && got[0] == "a=aaaaaaaaa", "{kept}: {got:?}");
            assert!(got[1].starts_with(&format!("a.warc, record at byte {}: ", a.len())), "{kept}: {got:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_mangled_warc_ends(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6), packed: bool) {
        let records = ["a", "b", "c"].map(|name| record(name, HTML, name));
        let mut bytes = if packed { records.iter().flat_map(gzip).collect() } else { records.concat() };
        for (index, byte) in edits {
            *index.get_mut(&mut bytes) = byte;
        }
        prop_assert!((1..10).contains(&warc(bytes).take(10).count()));
    }
}

#[test]
fn what_is_no_page_is_refused_by_name() {
    let pdf = b"%PDF-1.4\n1 0 obj";
    let dir = folder(&[
        ("notice.html", pdf),
        ("old.arc.gz", &gzip("filedesc://old.arc 0.0.0.0")),
        ("list.xls", b"<html><table>"),
    ]);
    let got = listed(
        Reader::default().pages(["notice.html", "old.arc.gz", "list.xls"].map(|name| dir.path().join(name))),
    );
    let want = ["a PDF file", "an ARC file", "a web page under a workbook's name"];
    assert!(got.len() == 3 && got.iter().zip(want).all(|(got, want)| got.contains(want)), "{got:?}");
    assert!(listed(warc(record("a", HTML, pdf)))[0].ends_with("a PDF file"));
}

#[test]
fn every_kind_of_record_is_read_or_counted() {
    let with = |record: Vec<u8>, from: &str, to: &str| {
        String::from_utf8(record).unwrap().replace(from, to).into_bytes()
    };
    let text = "Ferry <aground>\nNobody was hurt.";
    let records = [
        record("hints", &format!("103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 {HTML}"), "A"),
        with(record("again", HTML, ""), "Type: response", "Type: revisit"),
        with(record("cut", HTML, "B"), "Type: response", "Type: response\r\nWARC-Truncated: length"),
        with(record("split", HTML, "C"), "Type: response", "Type: response\r\nWARC-Segment-Number: 1"),
        with(record("split", HTML, "D"), "Type: response", "Type: continuation"),
        record("moved", "301 Moved", ""),
        record("gone", "404 Not Found", ""),
        record("logo", "200 OK\r\nContent-Type: image/png", ""),
        format!("WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: wet\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\r\n{text}", text.len()).into(),
    ];
    let (sender, notices) = std::sync::mpsc::channel();
    let dir = folder(&[("a.warc", &records.concat()), ("logo.png", b""), ("rows.csv", b"text")]);
    let got =
        listed(Reader::default().on_notice(move |notice| sender.send(notice).unwrap()).pages([dir.path()]));
    assert_eq!(got[..2], ["hints=A", "cut=B"]);
    assert!(
        got[2].contains("split into segments")
            && got[3].ends_with("Ferry &lt;aground></title><body><p>Nobody was hurt."),
        "{got:?}"
    );
    use Omission::*;
    let want = [Revisit, Truncated, Continuation, Redirect, ErrorResponse, NotHtml, OtherFile, NoPage];
    assert_eq!(notices.try_iter().collect::<Vec<_>>(), want.map(Notice::Omitted));
}

#[test]
fn wacz_and_zstandard_hold_warcs() {
    let records = ["a", "b"].map(|name| record(name, HTML, name));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, record, method) in [
        ("archive/2.warc", records[1].clone(), zip::CompressionMethod::DEFLATE),
        ("archive/1.warc.gz", gzip(&records[0]), zip::CompressionMethod::STORE),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        std::io::Write::write_all(&mut zip, &record).unwrap();
    }
    assert_eq!(listed(warc(zip.finish().unwrap().into_inner())), ["a=a", "b=b"]);

    let frame = |record: &Vec<u8>| {
        ruzstd::encoding::compress_to_vec(record.as_slice(), ruzstd::encoding::CompressionLevel::Fastest)
    };
    let packed: Vec<u8> = records.iter().flat_map(frame).collect();
    assert_eq!(listed(warc(packed.clone())), ["a=a", "b=b"]);
    let cut = listed(warc(packed[..packed.len() - 20].to_vec()));
    assert!(cut.len() == 2 && cut[0] == "a=a" && cut[1].contains("Zstandard"), "{cut:?}");
}
