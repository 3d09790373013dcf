//! Checks that every page in the given folders parses to the tree that stock html5ever builds in an
//! `RcDom`, and times both parsers.
//!
//! Usage: `eval_parser FOLDER...`

use std::hint::black_box;
use std::time::{Duration, Instant};

use html5ever::tendril::TendrilSink;
use markup5ever_rcdom::RcDom;
use webmine::dom::{Document, parse_stock};
use webmine::source::Reader;

/// The least time of three runs.
fn time<T>(work: impl Fn() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        drop(black_box(work()));
        start.elapsed()
    };
    (0..3).map(once).min().unwrap_or_default()
}

fn main() -> anyhow::Result<()> {
    let (mut pages, mut bytes, mut different) = (0, 0, 0);
    let (mut ours, mut stock) = (Duration::ZERO, Duration::ZERO);
    for page in Reader::default().pages(std::env::args_os().skip(1)) {
        let page = page?;
        let html = page.text();
        if format!("{:?}", Document::parse(&*html)) != format!("{:?}", parse_stock(&html)) {
            println!("different: {}", page.id);
            different += 1;
        }
        if let Err(error) = Document::parse(&*html) {
            println!("refused: {}: {error}", page.id);
        }
        ours += time(|| Document::parse(&*html));
        stock += time(|| html5ever::parse_document(RcDom::default(), Default::default()).one(&*html));
        pages += 1;
        bytes += html.len();
    }
    let rate = |time: Duration| bytes as f64 / 1e6 / time.as_secs_f64();
    println!("{pages} pages, {different} different; {:.0} MB/s, stock {:.0} MB/s", rate(ours), rate(stock));
    anyhow::ensure!(different == 0, "the trees differ");
    Ok(())
}
