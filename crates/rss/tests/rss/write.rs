use proptest::prelude::*;
use quick_xml::events::Event;
use webmine_core::{Article, Page, Time, Zone};
use webmine_rss::Channel;
use webmine_rss::opml::{self, Subscription};

use crate::parse;

/// The elements that a strict parser finds.
fn elements(xml: &str) -> usize {
    let mut reader = quick_xml::Reader::from_str(xml);
    let events =
        std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    events.filter(|event| matches!(event, Event::Start(_) | Event::Empty(_))).count()
}

#[test]
fn opml_is_read_as_exported_and_written_back() {
    let page = Page::new(
        "",
        "<?xml version='1.0'?><opml><body><outline text='News'>
           <outline text='Fish & ships' xmlUrl='https://daily.example/rss?a=1&b=2'/>
           <outline title=\"港口 > 轮渡\" xmlurl=feed://port.example/rss />
           <outline xmlUrl='https://daily.example/rss?a=1&amp;b=2'/><outline text='Mine' xmlUrl='notes.xml'/>",
    );
    let list = opml::parse(&page).unwrap();
    let want =
        [("https://daily.example/rss?a=1&b=2", "Fish & ships"), ("http://port.example/rss", "港口 > 轮渡")];
    assert_eq!(
        list.feeds,
        want.map(|(url, title)| Subscription { url: url.parse().unwrap(), title: title.into() })
    );
    assert_eq!(list.unusable, ["Mine"]);
    let written = opml::write("<Mine>", &list.feeds);
    assert_eq!((elements(&written), opml::parse(&Page::new("", written)).unwrap().feeds), (6, list.feeds));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn written_feeds_are_well_formed_and_read_back(words in "(字|<b>|</b>|</item>|&amp;|&|\"|\\]\\]>|a b){1,6}") {
        let article = Article {
            title: words.clone(),
            url: Some("https://daily.example/?a=1&b=2".into()),
            published: Time::parse("2025-03-07T15:05:00-03:30", Zone::UTC).ok(),
            author: Some("Desk".into()),
            ..Article::new("a1", format!("{words}\n{words}"))
        };
        let (channel, articles) = (Channel::new(format!("{words}\u{1}")), [article.clone()]);
        for (xml, count) in [(channel.rss(&articles), 12), (channel.atom(&articles), 15)] {
            prop_assert_eq!((elements(&xml), xml.find('\x01')), (count, None));
            let read = parse(&xml).articles().next().unwrap();
            prop_assert_eq!(Article { id: "a1".into(), source: None, language: None, ..read }, article.clone());
        }
    }
}

#[test]
fn rss_has_its_link_even_with_no_articles() {
    assert!(Channel::new("News").rss(&[]).contains("<link>"));
}

#[test]
fn feeds_are_merged_into_a_list_that_keeps_its_folders() {
    let old = "<?xml version='1.0'?><opml><body><outline text='Port'><outline xmlUrl='https://a.example/'/></outline></body></opml>";
    let feeds = ["https://a.example/", "https://b.example/"]
        .map(|url| Subscription { url: url.parse().unwrap(), title: "B".into() });
    let merged = opml::merge(&Page::new("", old), &feeds).unwrap();
    assert_eq!((elements(&merged), opml::parse(&Page::new("", &*merged)).unwrap().feeds.len()), (5, 2));
    assert!(merged.contains("text='Port'") && opml::merge(&Page::new("", "my notes"), &feeds).is_err());
}
