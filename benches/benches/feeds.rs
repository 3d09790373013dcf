//! Feed parsing beside feedparser-rs and feed-rs, on generated feeds of 10 and 1,000 entries.
//!
//! Every side turns bytes into entries with a title, a link, a time and HTML content, and none sanitises.
//! `eval_feeds` times the same three on real feeds.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use webmine::core::Page;
use webmine::rss::Feed;

/// Parses a feed and counts its entries.
type Count<'a> = &'a dyn Fn(&Page) -> Option<usize>;

fn rss(entries: usize) -> String {
    let body = "<p>港口今晨恢复通航，首班轮渡于六时三十分起航，<a href=\"/tides\">潮汐表</a>已经更新。</p>"
        .repeat(20);
    let item = |n| {
        format!(
            "<item><title>港口恢复通航（{n}）</title><link>https://daily.example/news?id={n}&amp;from=rss</link>\
             <pubDate>Fri, 07 Mar 2025 15:05:00 +0800</pubDate><category>本地</category>\
             <description><![CDATA[{body}]]></description></item>\n"
        )
    };
    let items: String = (0..entries).map(item).collect();
    format!("<?xml version=\"1.0\"?><rss version=\"2.0\"><channel><title>日报</title>{items}</channel></rss>")
}

fn atom(entries: usize) -> String {
    let body = "&lt;p&gt;The harbour opened again this morning, and the first ferry left at six.&lt;/p&gt;"
        .repeat(20);
    let entry = |n| {
        format!(
            "<entry><title>Harbour opens ({n})</title><link href=\"https://daily.example/{n}\"/>\
             <id>urn:daily:{n}</id><updated>2025-03-07T15:05:00Z</updated><author><name>Desk</name></author>\
             <content type=\"html\">{body}</content></entry>\n"
        )
    };
    let entries: String = (0..entries).map(entry).collect();
    format!(
        "<?xml version=\"1.0\"?><feed xmlns=\"http://www.w3.org/2005/Atom\"><title>Daily</title>{entries}</feed>"
    )
}

fn parse(criterion: &mut Criterion) {
    let options = feedparser_rs::ParseOptions { sanitize_html: false, ..Default::default() };
    let feed_rs = feed_rs::parser::Builder::new().sanitize_content(false).build();
    for (format, write) in [("rss", rss as fn(usize) -> String), ("atom", atom)] {
        let mut group = criterion.benchmark_group(format!("feeds/{format}"));
        for entries in [10, 1000] {
            let page = Page::new("daily", write(entries));
            let sides: [(&str, Count<'_>); 3] = [
                ("webmine", &|page| Some(Feed::parse(page, None).ok()?.entries.len())),
                ("feedparser-rs", &|page| {
                    Some(feedparser_rs::parse_with_options(&page.bytes, &options).ok()?.entries.len())
                }),
                ("feed-rs", &|page| Some(feed_rs.parse(page.bytes.as_slice()).ok()?.entries.len())),
            ];
            group.throughput(Throughput::Bytes(page.bytes.len() as u64));
            for (name, count) in sides {
                assert_eq!(count(&page), Some(entries), "{name}");
                group.bench_function(BenchmarkId::new(name, entries), |bencher| {
                    bencher.iter(|| count(black_box(&page)))
                });
            }
        }
        group.finish();
    }
}

criterion_group!(benches, parse);
criterion_main!(benches);
