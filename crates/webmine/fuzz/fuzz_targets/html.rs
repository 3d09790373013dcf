//! A page gives stock html5ever's tree, and can be walked and extracted.

#![no_main]

use webmine::core::{Page, Url};
use webmine::density::{Extractor, Method};
use webmine::dom::{Document, parse_stock};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let page = Page::new("page", bytes).with_url(Url::parse("https://harbour.example/news/1.html").unwrap());
    let Ok(document) = Document::from_page(&page) else { return };
    let html = document.source();
    if !stock_keeps_a_line_end(html)
        && let Ok(stock) = parse_stock(html)
    {
        assert_eq!(format!("{document:?}"), format!("{stock:?}"), "{html:?}");
    }
    assert!(document.nodes().all(|node| html.get(node.span()).is_some()));
    document.links();
    // Extraction costs far more than parsing, and short inputs search the parser best.
    if bytes.len() < 200 {
        return;
    }
    let method = if bytes.len().is_multiple_of(8) { Method::Density } else { Method::Blocks };
    let extraction = Extractor::default().method(method).extract_document(&document);
    assert!((0.0..=1.0).contains(&extraction.confidence));
    extraction.markdown();
});

/// html5ever forgets to drop the line end that opens these elements when a parse error comes first.
fn stock_keeps_a_line_end(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    let opened = ["<pre", "<listing", "<textarea"].iter().filter_map(|tag| html.find(tag)).min();
    opened.is_some_and(|at| html[at..].contains("></>") || html[at..].contains(">&#"))
}
