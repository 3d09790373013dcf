use webmine_core::Page;
use webmine_rss::{Error, Feed, Format};

use crate::entries;

fn read(body: &str) -> Result<Feed, Error> {
    let page = Page::new("", format!("<html><title>Daily</title>{body}"));
    Feed::parse(&page.with_url("https://daily.example/news/".parse().unwrap()), None)
}

#[test]
fn a_listings_articles_are_its_entries() {
    let feed = read(
        "<div class=top><a href=/local/>本地</a><a href=/sport/>体育</a><a href=/about.html>关于我们</a></div>
         <ul class=list>
           <li><a href=/local/>[本地]</a> <b><a href=1001.html title=市图书馆本周起延长开放时间>市图书馆本周起延长...</a></b><span>2025-03-07</span>
           <li><a href=/local/>[本地]</a> <b><a href=1002.html>轮渡复航</a></b><span>[2025年3月6日 09:30]</span>
           <li><a href=/sport/>[体育]</a> <b><a href=1003.html>2024年5月1日以来的首场主场胜利</a></b>
           <li><a href=/local/>[本地]</a> <b><a href=1001.html#more>市图书馆本周起延长开放时间</a></b>
         </ul>
         <p><a href=index_2.html>下一页</a>
         <div class=site-footer><a href=https://registry.example/20250001>某市公网安备二〇二五〇〇〇一号</a></div>",
    )
    .unwrap();
    assert_eq!(feed.format, Format::Listing);
    assert_eq!(
        entries(&feed),
        [
            "市图书馆本周起延长开放时间|https://daily.example/news/1001.html|2025-03-07",
            "轮渡复航|https://daily.example/news/1002.html|2025-03-06T09:30:00+08:00",
            "2024年5月1日以来的首场主场胜利|https://daily.example/news/1003.html|",
        ]
    );
}

#[test]
fn a_card_gives_its_heading() {
    let card = |name| {
        format!(
            "<article><a href=/{name}><h2>The {name} runs again</h2><p>More words.</p></a><time datetime=2025-03-07>Friday</time></article>"
        )
    };
    let feed = read(&(card("ferry") + &card("tram"))).unwrap();
    assert_eq!(entries(&feed)[1], "The tram runs again|https://daily.example/tram|2025-03-07");
}

#[test]
fn an_empty_link_takes_the_heading_that_it_covers() {
    let feed = read("<article><h2>Ferry</h2><span>7 March 2025</span><a href=/ferry></a></article>").unwrap();
    assert_eq!(entries(&feed), ["Ferry|https://daily.example/ferry|2025-03-07"]);
}

#[test]
fn a_page_that_lists_nothing_names_its_feed() {
    let error =
        read("<link rel=alternate type=application/rss+xml href=/rss><a href=/about>About</a>").unwrap_err();
    assert!(error.to_string().ends_with("https://daily.example/rss"));
}
