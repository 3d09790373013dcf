//! Collections that the page does not list whole.

use webmine_core::Time;
use webmine_monitor::report::Report;
use webmine_opinion::{Analysis, Mention, Polarity};

use crate::browser::{Address, Browser};
use crate::sample::{Entry, alert, harbour, page_with, written};

#[test]
fn figures_are_the_same_however_few_articles_are_listed() {
    let alerts = [alert("first", "2025-03-30T12:00:00Z", &["f1", "f2"])];
    let (whole, part) = (page_with(&harbour(), &alerts, 1000), page_with(&harbour(), &alerts, 30));
    assert_eq!(part, page_with(&harbour(), &alerts, 30));
    let addresses: [Address<'_>; 11] = [
        &[("view", "overview")],
        &[("view", "topics")],
        &[("view", "topic"), ("topic", "found:m0")],
        &[("view", "subjects")],
        &[("view", "subject"), ("subject", "Alder Lines")],
        &[("view", "stories")],
        &[("view", "events"), ("topic", "found:m0")],
        &[("view", "outlets")],
        &[("view", "articles"), ("from", "2025-03-31"), ("to", "2025-04-02"), ("copy", "original")],
        &[("view", "articles"), ("subject", "Alder Lines"), ("outlet", "wire.example"), ("tone", "negative")],
        &[("view", "articles"), ("name", "Port Alder")],
    ];
    let figures = |browser: &mut Browser| {
        addresses.map(|address| {
            browser.go(address);
            browser.texts("h2, .tile, svg text, .ranking li, .topics .meta, .notes li")
        })
    };
    let Some(mut browser) = Browser::open(&whole) else { return };
    let expected = figures(&mut browser);
    browser.refresh(&part);
    assert_eq!(figures(&mut browser), expected);

    browser.go(&[("view", "articles")]);
    browser.assert_shows("Of 157 articles, this page lists 30 and only counts the rest.");
    browser.go(&[("view", "articles"), ("q", "market")]);
    browser.assert_shows("come from the 30 listed articles, and leave out 127");
    // An alert's articles are listed although they are the oldest.
    browser.go(&[("view", "articles"), ("alert", "first")]);
    assert_eq!(browser.texts(".title").len(), 2);
}

#[test]
fn long_texts_do_not_make_a_large_page() {
    let title = "Ferry ".repeat(100_000);
    let entries: Vec<_> =
        (0..3).map(|at| Entry::new(&at.to_string(), &title, &title, "2025-03-30")).collect();
    assert!(page_with(&entries, &[], Report::MAX_LISTED).len() < 200_000);
}

#[test]
fn a_million_articles_are_all_counted_in_a_small_page() {
    const ARTICLES: usize = 1_000_000;
    let ids: Vec<_> = (0..ARTICLES).map(|at| at.to_string()).collect();
    let days: Vec<Time> = (1..=25).map(|day| format!("2025-03-{day:02}").parse().unwrap()).collect();
    let mention = |at: usize| Mention {
        id: &ids[at],
        title: "Ferry aground",
        published: Some(days[at % days.len()]),
        source: Some(&ids[at % 7000]),
        group: &ids[at / 2 * 2],
        event: &ids[at / 10 * 10],
        topic: &ids[at / 100 * 100],
        tone: Some(if at.is_multiple_of(4) { Polarity::Negative } else { Polarity::Neutral }),
        ..Mention::default()
    };
    let mentions: Vec<_> = (0..ARTICLES).map(mention).collect();
    let analysis = Analysis::new(&mentions);
    let page = written(Report::new(&analysis, &analysis.found()));
    assert!(page.len() < 12_000_000, "{} bytes", page.len());

    let Some(mut browser) = Browser::open(&page) else { return };
    let totals = [
        "1,000,000 Articles",
        "500,000 Distinct stories",
        "500,000 Reprints",
        "10,000 Topics of 2+ articles",
        "7,000 Outlets",
        "25% Negative",
    ];
    assert_eq!(browser.texts(".tile"), totals);
    browser.assert_shows("count all 1,000,000 articles. Lists and search cover 30,000 of them.");
    browser.click("svg a", "2025-03-02");
    assert_eq!(browser.texts("h2"), ["40,000 articles"]);
}
