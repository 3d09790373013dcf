//! What the views say, in both languages and on a phone.

use webmine_monitor::report::{Language, Report};
use webmine_opinion::{Analysis, facts};
use webmine_text::Segmenter;

use crate::browser::{Address, Browser};
use crate::sample::{Entry, LONG_OUTLET, harbour, page, written};

const MARKUP: &str = "</script><!--<script><img src=x onerror=\"document.body.remove()\">";
const VIEWS: [Address<'_>; 10] = [
    &[("view", "overview")],
    &[("view", "topics")],
    &[("view", "topic"), ("topic", "found:f1")],
    &[("view", "subjects")],
    &[("view", "subject"), ("subject", "Alder Lines")],
    &[("view", "events")],
    &[("view", "stories"), ("outlet", LONG_OUTLET)],
    &[("view", "articles")],
    &[("view", "outlets")],
    &[("view", "status")],
];

#[test]
fn text_never_becomes_markup_and_nothing_is_loaded() {
    let mut entry = Entry::new(MARKUP, MARKUP, MARKUP, "undated");
    entry.record.article.url = Some("javascript:alert(1)".to_owned());
    entry.record.article.credit = Some(MARKUP.to_owned());
    entry.record.notes.label = Some("constructor".to_owned());
    entry.record.notes.summary = MARKUP.to_owned();
    entry.record.notes.keywords = vec![MARKUP.to_owned()];
    let mut linked = Entry::new("a", "Linked", "post.example", "1970-01-01");
    linked.record.article.url = Some("https://post.example/ferry".to_owned());
    let page = page(&[entry, linked]);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("<link"));
    assert!(page.contains("default-src 'none'"));

    let Some(mut browser) = Browser::open(&page) else { return };
    browser.go(&[("view", "articles"), ("q", "img OR linked")]);
    assert_eq!(browser.texts(".title"), [MARKUP, "Linked"]);
    let outside =
        "[...document.querySelectorAll('a')].map(a => a.getAttribute('href')).filter(href => href[0] != '#')";
    assert_eq!(browser.evaluate::<Vec<String>>(outside), ["https://post.example/ferry"]);
}

#[test]
fn languages_parse_as_people_write_them() {
    assert_eq!(["zh-CN", "English"].map(str::parse), [Ok(Language::Chinese), Ok(Language::English)]);
    assert!("fr".parse::<Language>().is_err());
    assert!(page(&[Entry::new("a", "渡轮搁浅", "post.example", "")]).contains(r#"<html lang="zh">"#));
}

#[test]
fn an_empty_report_has_every_view() {
    let analysis = Analysis::new(&[]);
    let Some(mut browser) = Browser::open(&written(Report::new(&analysis, &[]))) else { return };
    browser.assert_shows("0 Articles");
    for view in VIEWS {
        browser.go(view);
        browser.assert_shows("Made by webmine");
    }
}

#[test]
fn each_figure_opens_as_many_things_as_it_says() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    let tiles = [
        ("5 Articles", "5 articles"),
        ("4 Distinct stories", "4 stories"),
        ("1 Reprints", "1 article"),
        ("2 Events", "2 events"),
        ("3 Outlets", "3 outlets"),
    ];
    for (at, (tile, heading)) in tiles.into_iter().enumerate() {
        browser.go(&[("view", "topic"), ("topic", "found:f1")]);
        browser.assert_shows("First seen 2025-03-30 09:00 on post.example");
        assert_eq!(browser.texts(".tile")[at], tile);
        browser.click(&format!(".tile:nth-child({})", at + 1), "");
        assert_eq!(browser.texts("h2"), [heading]);
    }

    browser.go(&[("view", "stories"), ("outlet", LONG_OUTLET)]);
    assert_eq!(browser.texts(".title"), ["Ferry aground, say passengers"]);
    browser.assert_shows("This copy reprints “Ferry aground”, first published by post.example");
}

#[test]
fn alerts_failures_and_terms_are_explained_in_both_languages() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    browser.assert_shows("1 of 1 feeds failing");
    browser.click("footer summary", "What the words and colours mean");
    for term in
        ["Heat Recent attention", "Hot In the last two days", "Lasting On four days", "Blue has one reason"]
    {
        browser.assert_shows(term);
    }
    browser.click("nav a", "Alerts and feeds");
    browser.assert_shows("A new event: 70 articles.");
    browser.assert_shows("There is nothing at this address");
    browser.click(".language", "中文");
    browser.assert_shows("有新事件：70 篇报道。");
    browser.assert_shows("服务器拒绝访问（HTTP 状态 403）");
    browser.assert_shows("该地址不存在（HTTP 状态 404）");
    let shown = browser.texts("main").concat();
    assert!(!shown.contains("articles") && !shown.contains("status"), "{shown}");
}

#[test]
fn a_subject_has_its_own_tone_share_of_voice_and_sentences() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    browser.click("nav a", "Subjects");
    browser.assert_shows("90 articles 30 negative (33%) Share of voice 75%");
    assert_eq!(browser.texts(".ranking li"), ["Alder Lines 90", "Coast Ferries 30", "Port Alder 120"]);
    browser.click(".ranking a", "Coast Ferries");
    assert_eq!(browser.texts("h2"), ["30 articles"]);
    browser.back();

    browser.click("a.name", "Alder Lines");
    assert_eq!(browser.texts("blockquote")[0], "Alder Lines lost route 116.");
    assert_eq!(browser.texts("[aria-label='Tone over time'] > text")[..6], ["33%"; 6]);
    assert_eq!(browser.texts("[aria-label='Share of voice'] > text")[..6], ["75%"; 6]);
    // Every one of these articles is neutral as a whole.
    browser.click(".tile", "Negative");
    assert_eq!(browser.texts("h2"), ["30 articles"]);
    browser.click("nav a", "Topics");
    browser.click(".topics a", "30 articles");
    assert_eq!(browser.texts("h2"), ["30 articles"]);
    browser.go(&[("view", "events"), ("subject", "Coast Ferries")]);
    assert_eq!((browser.texts("h2"), browser.texts("summary b").len()), (vec!["30 events".to_owned()], 0));
}

#[test]
fn a_topic_shows_its_turns_latest_first() {
    let mut entries = harbour();
    for (at, sentence) in [(0, "Five people were injured."), (2, "Two people were killed.")] {
        entries[at].record.notes.facts = facts::find(&Segmenter::new().segment("", sentence), None);
    }
    let Some(mut browser) = Browser::open(&page(&entries)) else { return };
    browser.go(&[("view", "topic"), ("topic", "found:f1")]);
    assert_eq!(browser.texts(".turn"), ["2 dead", "5 injured"]);
    browser.assert_shows("Tugs free the ferry Two people were killed.");
    browser.click(".language", "中文");
    assert_eq!(browser.texts(".turn"), ["2人死亡", "5人受伤"]);
}

#[test]
fn nothing_is_cut_off_on_a_phone() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    let overflowing = "[...document.querySelectorAll('body *:not(select, option)')]
        .filter(node => node.getBoundingClientRect().right > document.documentElement.clientWidth
            || node.clientWidth && !node.closest('.chart') && node.scrollWidth > node.clientWidth + 1)
        .map(node => node.outerHTML.slice(0, 200))";
    browser.resize(390);
    for language in ["en", "zh"] {
        for view in VIEWS {
            browser.go(&[view, &[("lang", language)]].concat());
            assert_eq!(browser.evaluate::<Vec<String>>(overflowing), [""; 0], "{view:?} in {language}");
        }
    }
}
