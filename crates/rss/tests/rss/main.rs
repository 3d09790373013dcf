//! The crate as its users see it.

mod aggregate;
mod identity;
mod listing;
mod parse;
mod write;

use webmine_core::Page;
use webmine_rss::Feed;

fn parse(text: &str) -> Feed {
    Feed::parse(&Page::new("feed", text), None).unwrap()
}

/// Each entry as `title|url|published`.
fn entries(feed: &Feed) -> Vec<String> {
    let line = |entry: &webmine_rss::Entry| {
        let time = entry.published.map(|time| time.to_string()).unwrap_or_default();
        format!("{}|{}|{time}", entry.title, entry.url.as_deref().unwrap_or(""))
    };
    feed.entries.iter().map(line).collect()
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
