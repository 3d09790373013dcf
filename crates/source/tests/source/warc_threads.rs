//! A gzipped WARC on several threads against the same on one.

use std::convert::Infallible;
use std::io::{self, Cursor, Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use webmine_source::{PendingPage, Reader, par_map};

use crate::{HTML, gzip, record, seeded};

const PAGES: usize = 40;

/// Gzip that packs nothing, so that a file is many chunks long and the bytes of a record stand in it as they are.
fn stored(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

static MEMBERS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let page = |number: usize, filling: &[u8]| record(&number.to_string(), HTML, [b"<p>", filling].concat());
    let member = |number: usize| match number {
        // Larger than a chunk, then larger than one may inflate to.
        11 => stored(&page(number, &vec![b'a'; 1200 << 10])),
        23 => gzip(page(number, &vec![b'a'; 4200 << 10])),
        // A record that holds whole members, which are not the file's.
        _ if number.is_multiple_of(8) => {
            stored(&page(number, &gzip(record("inner", HTML, "no")).repeat(300)))
        }
        _ if number % 8 == 1 => [gzip(""), gzip(page(number, b"short"))].concat(),
        _ => stored(&page(number, &vec![b'b'; 1500 * number])),
    };
    (0..PAGES).map(member).collect()
});

struct FailingDisk;

impl Read for FailingDisk {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk failed"))
    }
}

/// Each page's offset, id and checksum, or its message.
fn read_on(threads: usize, stream: impl Read + Send + 'static) -> Vec<String> {
    let mut pages = Reader::default().pages([""; 0]);
    pages.push(Reader::default().open_stream("a.warc.gz", stream).unwrap());
    let describe = |(): &mut (), page: PendingPage| match (page.offset(), page.load()) {
        (offset, Ok(page)) => {
            let mut checksum = flate2::Crc::new();
            checksum.update(&page.bytes);
            format!("{offset:?} {} {}", page.id, checksum.sum())
        }
        (_, Err(error)) => error.to_string(),
    };
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        Ok::<(), Infallible>(())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let Ok(()) = pool.install(|| par_map(pages.deferred(), || (), describe, keep));
    rows
}

#[test]
fn a_sound_file_gives_every_page_however_it_is_packed() {
    let records: Vec<_> =
        (0..PAGES).map(|number| record(&number.to_string(), HTML, [b'c'; 60_000])).collect();
    for bytes in [MEMBERS.concat(), stored(&records.concat())] {
        let rows = read_on(3, Cursor::new(bytes.clone()));
        assert_eq!(rows.iter().filter(|row| row.contains("daily.example")).count(), PAGES);
        assert_eq!(rows, read_on(1, Cursor::new(bytes)));
    }
}

#[test]
fn a_failing_disk_is_reported_after_the_pages_before_it() {
    let stream = || Cursor::new(MEMBERS[..10].concat()).chain(FailingDisk);
    let rows = read_on(3, stream());
    assert!(rows.len() == 11 && rows[10].contains("the disk failed"), "{rows:?}");
    assert_eq!(rows, read_on(1, stream()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn damage_and_cuts_give_the_same_rows_and_messages(
        damaged in prop::collection::vec((1..PAGES, prop_oneof![0..20_usize, any::<usize>()]), 0..4),
        lost in prop_oneof![Just(0), 0..500_000_usize],
    ) {
        let mut members = MEMBERS.clone();
        for (member, at) in damaged {
            let at = at % members[member].len();
            members[member][at] ^= 0x55;
        }
        let mut bytes = members.concat();
        bytes.truncate(bytes.len() - lost);
        prop_assert_eq!(read_on(3, Cursor::new(bytes.clone())), read_on(1, Cursor::new(bytes)));
    }
}
