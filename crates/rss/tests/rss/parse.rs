use proptest::prelude::*;
use webmine_core::{Page, Zone};
use webmine_rss::{Error, Feed, Flaw, Format};

use crate::{entries, parse};

const WANT: &str = "Ferry runs|https://daily.example/a/1|2025-03-07T15:05:00+08:00";

const FORMATS: [(Format, &str); 6] = [
    (
        Format::Rss,
        r#"<rss version="2.0"><channel><title>Daily</title><image><url/><title>Logo</title></image><item><media:title>Photo</media:title><title>Ferry runs</title><guid>https://daily.example/a/1</guid><pubDate>Fri, 07 Mar 2025 15:05:00 +0800</pubDate></item></channel></rss>"#,
    ),
    (
        Format::Rss,
        r#"<rdf:RDF><channel><title>Daily</title><items><rdf:Seq><rdf:li/></rdf:Seq></items></channel><item rdf:about="https://daily.example/a/1"><dc:title>Ferry runs</dc:title><dc:date>2025-03-07T15:05+08:00</dc:date></item></rdf:RDF>"#,
    ),
    (
        Format::Atom,
        r#"<feed xml:base="https://daily.example/"><entry xml:base="a/"><source><title>Other</title></source><title type="xhtml"><div>Ferry <b>runs</b></div></title><link rel="edit" href="e"/><link href="1"/><updated>2025-04-01T00:00:00Z</updated><published>2025-03-07T15:05:00+08:00</published></entry></feed>"#,
    ),
    (
        Format::Atom,
        r#"<a:feed version="0.3"><a:entry><a:title mode="base64">RmVycnkgcnVucw==</a:title><a:link rel='alternate' href='https://daily.example/a/1'/><a:issued>2025-03-07T15:05:00+08:00</a:issued></a:entry></a:feed>"#,
    ),
    (
        Format::Json,
        r#"{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 1, "title": "Ferry runs", "url": "/a/1", "date_published": "2025-03-07T15:05:00+08:00"}], "home_page_url": "https://daily.example"}"#,
    ),
    (
        Format::Sitemap,
        r#"<urlset><url><loc>https://daily.example/a/1</loc><lastmod>2025-04-01</lastmod><image:image><image:loc>x</image:loc></image:image><news:news><news:publication><news:name>Daily</news:name></news:publication><news:publication_date>2025-03-07T15:05:00+08:00</news:publication_date><news:title>Ferry runs</news:title></news:news></url></urlset>"#,
    ),
];

fn rss(items: &str) -> Feed {
    parse(&format!("<rss><channel><link>https://daily.example/</link>{items}</channel></rss>"))
}

#[test]
fn every_format_gives_the_same_entry() {
    for (format, text) in FORMATS {
        let feed = parse(text);
        assert_eq!((feed.format, entries(&feed), feed.flaws), (format, vec![WANT.into()], vec![]), "{text}");
    }
}

#[test]
fn a_fault_in_one_entry_costs_no_entry() {
    for (first, want) in [
        (
            "<title>B&B &mdash; caf&eacute;&nbsp;</title><link>/?a=1&copy=2&amp;b</link></item>",
            "B&B — café|https://daily.example/?a=1&copy=2&b|",
        ),
        ("<title>1 < 2, it's <3 and Vec<T></title></item>", "1 < 2, it's <3 and Vec<T>||"),
        ("<title>a\u{8}b &amp;quot;c&amp;quot;</title></item>", "ab \"c\"||"),
        ("<TITLE><![CDATA[<b>a</b> </item>]]></Title></item>", "a||"),
        ("<title>a<link>b</link></item>", "a|https://daily.example/b|"),
        ("<title>a</title>", "a||"),
        ("<description><p>x<br><a href=\"y>z</description><title>a</title></item>", "a||"),
        ("<description><![CDATA[x</description><title>a</title></item>", "a||"),
        (
            "<description>x <!-- y</description><title>a</title></item><!-- <item><title>no</title></item> -->",
            "a||",
        ),
        ("<title>a</title><link>javascript:void(0)</link></item>", "a||"),
    ] {
        let feed = rss(&format!("<item>{first}<item><title><![CDATA[next]]></title></item>"));
        assert_eq!(entries(&feed), [want, "next||"], "{first}");
    }
}

#[test]
fn declared_entities_are_neither_expanded_nor_read() {
    let feed = parse(
        "<!DOCTYPE rss [<!ENTITY big 'long'><!ENTITY outside SYSTEM 'notes.txt'>]>\
         <rss><item><title>&big; &outside;</title></item></rss>",
    );
    assert_eq!(entries(&feed), ["&big; &outside;||"]);
}

#[test]
fn a_cut_feed_gives_what_it_has_and_says_so() {
    for text in ["<rss><item><title>a</title></item><item><ti", r#"{"items": [{"title": "a"}, {"ti"#] {
        let feed = parse(text);
        assert_eq!((entries(&feed), feed.flaws), (vec!["a||".into()], vec![Flaw::Cut { entries: 1 }]));
    }
}

#[test]
fn a_time_without_a_zone_follows_the_feeds_language() {
    let item = |title| {
        format!("<item><title>{title}</title><pubDate>Fri, 07 Mar 2025 15:05:00 CST</pubDate></item>")
    };
    for (text, offset) in [
        (item("Ferry"), "-06:00"),
        (item("轮渡复航"), "+08:00"),
        (item("Ferry") + "<language>zh-CN</language>", "+08:00"),
    ] {
        assert!(entries(&rss(&text))[0].ends_with(offset), "{text}");
    }
    let page = Page::new(
        "",
        "<rss><item><title>轮渡</title><pubDate>2025年3月7日 15:05</pubDate></item><item><pubDate>soon</pubDate></item></rss>",
    );
    let feed = Feed::parse(&page, Some(Zone::UTC)).unwrap();
    assert_eq!(feed.entries[0].published.unwrap().offset().seconds(), 0);
    assert!(matches!(feed.flaws[..], [Flaw::Date { entry: 2, .. }]));
}

#[test]
fn ids_are_distinct_and_hold_when_entries_move() {
    let items = [
        "<guid>g</guid><link>/1</link>",
        "<guid>g</guid><link>/2</link>",
        "<title>a</title>",
        "<title>b</title>",
        "<guid>h</guid>",
    ];
    let ids = |items: &[&str]| {
        let feed = rss(&items.iter().flat_map(|item| ["<item>", item, "</item>"]).collect::<String>());
        feed.entries.into_iter().map(|entry| entry.id).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(ids(&items).len(), 5);
    assert_eq!(ids(&[&items[2..], &items[..2]].concat()), ids(&items));
    assert_eq!(ids(&[items[2]; 3]).len(), 3);
}

#[test]
fn an_entry_gives_its_article() {
    let feed = rss(
        "<item><link>/1</link><author>desk@daily.example (News desk)</author><source url='x'>Harbour Wire</source>\
         <category>ports</category><description>Short</description><content:encoded>\
         &lt;p>One\n&amp;amp; two&lt;/p>&lt;script>x()&lt;/script>three&lt;br>four</content:encoded></item>",
    );
    let article = feed.articles().next().unwrap();
    assert_eq!(article.text, "One & two\nthree\nfour");
    assert_eq!(
        [article.author, article.credit, article.source].map(Option::unwrap),
        ["News desk", "Harbour Wire", "daily.example"]
    );
    assert_eq!(feed.entries[0].categories, ["ports"]);
}

#[test]
fn other_documents_are_refused() {
    for text in ["", "{\"error\": 1}", "<html><body><p>Not found"] {
        assert!(matches!(Feed::parse(&Page::new("", text), None), Err(Error::NotFeed)), "{text}");
    }
    assert!(matches!(Feed::parse(&Page::new("", "<opml/>"), None), Err(Error::ListOfFeeds(_))));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_mangled_feed_never_panics(
        format in 0..FORMATS.len(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "<|>|/|\"|=|&|字|<!--|-->|<!\\[CDATA\\[|\\]\\]>|<item>|</"), 1..8),
        kept in 0..500_usize,
    ) {
        let mut text = FORMATS[format].1.to_owned();
        for (index, insert) in edits {
            text.insert_str(text.floor_char_boundary(index.index(text.len())), &insert);
        }
        text.truncate(text.floor_char_boundary(kept));
        if let Ok(feed) = Feed::parse(&Page::new("", text), None) {
            prop_assert!(feed.articles().all(|article| !article.id.is_empty()));
        }
    }
}

#[test]
fn atom_text_is_text_and_entries_inherit() {
    let feed = parse(
        "<feed xml:lang='de'><author><name>Desk</name></author>\
         <entry><title>Use &lt;b&gt;, &lt;/b&gt; and &amp;amp;</title><summary>if a &lt;b or c&gt; d</summary></entry>\
         <entry xml:lang='fr-CA'><title>Bac</title><source><author><name>Wire</name></author></source></entry></feed>",
    );
    let articles: Vec<_> = feed.articles().collect();
    assert_eq!((&*articles[0].title, &*articles[0].text), ("Use <b>, </b> and &amp;", "if a <b or c> d"));
    let inherited: Vec<_> =
        articles.iter().map(|article| (article.author.as_deref(), article.language.as_deref())).collect();
    assert_eq!(inherited, [(Some("Desk"), Some("de")), (Some("Wire"), Some("fr"))]);
}

#[test]
fn an_unknown_zone_is_reported_once_and_escaped_cdata_is_unwrapped() {
    let item =
        "<item><title>&lt;![CDATA[Fog]]&gt;</title><pubDate>Fri, 07 Mar 2025 15:05:00 QQT</pubDate></item>";
    let feed = parse(&format!("<rss><channel>{item}{item}</channel></rss>"));
    assert_eq!(entries(&feed)[0], "Fog||2025-03-07T15:05:00Z");
    assert_eq!(feed.flaws, [webmine_rss::Flaw::Zone("QQT".into())]);
}
