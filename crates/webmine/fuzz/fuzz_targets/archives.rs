//! MHTML, WACZ and Zstandard files come to an end and keep to the size limit. A plain WARC gives the same pages
//! when it is packed in either of the last two.

#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use tempfile::NamedTempFile;
use webmine::core::Fetch;
use webmine::source::{Archive, Pages, Reader};
use webmine_fuzz::zipped;

const LIMIT: usize = 1 << 16;
const ZSTD_BLOCK_BYTES: usize = 100;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let plain = pages("-", bytes.to_vec());
    if bytes.starts_with(b"WARC/") {
        assert_eq!(plain, pages("in.warc.zst", zstd_frame(bytes)));
        assert_eq!(plain, pages("in.wacz", zipped([("archive/data.warc", bytes)])));
    }

    std::fs::write(FILE.path(), bytes).unwrap();
    let Ok(archive) = Archive::open(FILE.path()) else { return };
    let archive = archive.max_bytes(LIMIT);
    for url in archive.pages().flatten().filter_map(|page| page.url) {
        let _ = archive.get(&url);
    }
});

/// The bytes of each page that can be read.
fn pages(name: &str, file: Vec<u8>) -> Vec<Vec<u8>> {
    let mut pages = Pages::default();
    if let Ok(input) = Reader::default().max_bytes(LIMIT).open_stream(name, Cursor::new(file)) {
        pages.push(input);
    }
    let pages: Vec<_> = pages.flatten().map(|page| page.bytes).collect();
    assert!(pages.iter().all(|page| page.len() <= LIMIT));
    pages
}

/// A frame of raw blocks (RFC 8878, section 3.1.1), with a window of 1 KiB.
fn zstd_frame(bytes: &[u8]) -> Vec<u8> {
    let mut frame = vec![0x28, 0xb5, 0x2f, 0xfd, 0, 0];
    for block in bytes.chunks(ZSTD_BLOCK_BYTES) {
        frame.extend(&(block.len() << 3).to_le_bytes()[..3]);
        frame.extend(block);
    }
    let empty_last_block = [1, 0, 0];
    frame.extend(empty_last_block);
    frame
}
