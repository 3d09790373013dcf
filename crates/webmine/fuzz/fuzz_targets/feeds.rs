//! A feed, listing page or OPML file can be read, and what we write of it can be read again.

#![no_main]

use std::collections::HashSet;

use webmine::core::{Page, Url};
use webmine::rss::{Channel, Feed, opml};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let page = Page::new("feed", bytes).with_url(Url::parse("https://harbour.example/news/").unwrap());
    if let Ok(list) = opml::parse(&page) {
        let again = opml::parse(&Page::new("list", opml::write("Feeds", &list.feeds))).unwrap();
        assert!(again.feeds.iter().map(|feed| &feed.url).eq(list.feeds.iter().map(|feed| &feed.url)));
    }
    let Ok(feed) = Feed::parse(&page, None) else { return };
    let ids: HashSet<_> = feed.entries.iter().map(|entry| &entry.id).collect();
    assert_eq!(ids.len(), feed.entries.len());

    let (channel, articles) = (Channel::new(&feed.title), Vec::from_iter(feed.articles()));
    let written =
        if bytes.len().is_multiple_of(2) { channel.rss(&articles) } else { channel.atom(&articles) };
    let again = Feed::parse(&Page::new("again", written.as_str()), None).unwrap();
    assert!(again.flaws.is_empty(), "{:?} in {written}", again.flaws);
});
