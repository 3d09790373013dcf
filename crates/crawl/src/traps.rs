//! Links without end: calendars, paging past the last page, every order of one list.
//!
//! What these have in common is that their pages say nothing new. A page is *stale* if the crawl has met each
//! of its texts before, dates and page numbers aside. After many stale pages in a row with one shape of
//! address, links from stale pages to that shape are left. A link from any other page is always followed.

use foldhash::HashMap;
use webmine_core::Url;
use webmine_dom::Document;
use xxhash_rust::xxh3::xxh3_64;

/// So many stale pages in a row make a trap: four years of a calendar's months.
const STALE_RUN: usize = 50;
/// How many texts are remembered. A forgotten one counts as new, which errs towards following links.
const TEXTS: usize = 1 << 20;
/// Days, hours and minutes.
const LARGEST_DATE_PART: u64 = 60;
const YEARS: std::ops::RangeInclusive<u64> = 1900..=2200;
/// A pager shows the numbers this close to its own page's.
const PAGER_REACH: u64 = 10;

pub(crate) struct Traps {
    /// Part of each text's hash, at the place that another part of it gives.
    texts: Vec<u32>,
    /// The length of the current run of stale pages, for each shape that has one.
    runs: HashMap<u64, usize>,
}

impl Traps {
    pub fn new() -> Self {
        Self { texts: vec![0; TEXTS], runs: HashMap::default() }
    }

    /// Takes in a page, and says whether it is stale.
    pub fn observe(&mut self, url: &Url, document: &Document) -> bool {
        let own = [url.path(), url.query().unwrap_or_default()]
            .map(|part| part.split(|c: char| !c.is_ascii_digit()));
        let own: Vec<u64> = own.into_iter().flatten().filter_map(|digits| digits.parse().ok()).collect();
        let mut is_stale = true;
        let mut wording = Vec::new();
        let mut nodes = document.nodes();
        while let Some(node) = nodes.next() {
            if node.tag().is_opaque() {
                nodes.skip_subtree(node);
            } else if let Some(text) = node.as_text().map(str::trim_ascii).filter(|text| !text.is_empty()) {
                let hash = xxh3_64(without_counters(text, &own, &mut wording));
                is_stale &= self.remember(hash);
            }
        }
        if is_stale {
            *self.runs.entry(shape(url)).or_default() += 1;
        } else {
            self.runs.remove(&shape(url));
        }
        is_stale
    }

    /// Notes a text's hash, and says whether it was known.
    fn remember(&mut self, hash: u64) -> bool {
        let fingerprint = (hash >> 32) as u32;
        std::mem::replace(&mut self.texts[hash as usize % TEXTS], fingerprint) == fingerprint
    }

    /// Whether pages with such addresses have stopped saying anything new.
    pub fn is_trap(&self, url: &Url) -> bool {
        self.runs.get(&shape(url)).is_some_and(|&run| run >= STALE_RUN)
    }
}

/// A text without the numbers that change by themselves: dates, fractions and those near the address's `own`.
fn without_counters<'a>(text: &'a str, own: &[u64], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return text.as_bytes();
    }
    buffer.clear();
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let is_counter = run[0].is_ascii_digit() && {
            let number = run
                .iter()
                .fold(0_u64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
            number <= LARGEST_DATE_PART
                || YEARS.contains(&number)
                || buffer.ends_with(b".")
                || own.iter().any(|own| own.abs_diff(number) <= PAGER_REACH)
        };
        if !is_counter {
            buffer.extend_from_slice(run);
        }
    }
    buffer
}

/// A hash of the path without its numbers, and of whether there is a query.
fn shape(url: &Url) -> u64 {
    let letters = url.path().bytes().filter(|byte| !byte.is_ascii_digit() && *byte != b'-');
    xxh3_64(&letters.chain(url.query().map(|_| b'?')).collect::<Vec<_>>())
}
