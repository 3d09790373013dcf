//! Printing and downloading.

use serde_json::json;
use webmine_source::{CsvWriter, Reader, Row};

use crate::browser::{Address, Browser};
use crate::sample::{Entry, STORMS, harbour, page};

#[test]
fn paper_gets_every_warning_and_the_key_in_light_colours() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    let warnings = ".card:first-child .rows > li:has(.badge)";
    let style = |selector: &str, property: &str| {
        format!("getComputedStyle(document.querySelector('{selector}')).{property}")
    };
    browser.use_dark("screen");
    assert!(browser.texts(warnings).len() < STORMS);
    assert_ne!(browser.evaluate::<String>(&style(".card", "backgroundColor")), "rgb(255, 255, 255)");

    browser.use_dark("print");
    assert_eq!(browser.texts(warnings).len(), STORMS);
    assert_eq!(browser.evaluate::<String>(&style(".card", "backgroundColor")), "rgb(255, 255, 255)");
    // The dots of a key are backgrounds, which a browser prints only if told to.
    assert_eq!(browser.texts(".chart + .legend"), ["Negative Neutral Positive"]);
    assert_eq!(browser.evaluate::<String>(&style(".legend .tone", "printColorAdjust")), "exact");
    browser.assert_shows("Heat Recent attention");
    assert_eq!(browser.texts("nav, button"), [""; 0]);
    browser.go(&[("view", "articles"), ("outlet", "wire.example")]);
    browser.assert_shows("Outlet: wire.example");
    browser.assert_shows("And 72 more, not printed.");
}

fn rows(csv: &str) -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    std::fs::write(&path, csv).unwrap();
    Reader::default().rows(&path).unwrap().map(Result::unwrap).collect()
}

#[test]
fn every_list_downloads_whole_and_as_filtered() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    let lists: [(Address<'_>, &str, usize); 11] = [
        (&[("view", "overview")], "Needs attention", STORMS),
        (&[("view", "articles"), ("outlet", "wire.example")], "articles", 122),
        (&[("view", "stories")], "stories", 156),
        (&[("view", "events")], "events", 62 + STORMS),
        (&[("view", "topics")], "topics", 2 + STORMS),
        (&[("view", "outlets")], "outlets", 3),
        (&[("view", "subjects")], "Subjects", 2),
        (&[("view", "subjects")], "Places", 1),
        (&[("view", "subject"), ("subject", "Alder Lines")], "Negative sentences", 30),
        (&[("view", "status")], "Alerts", 1),
        (&[("view", "status")], "Feeds", 1),
    ];
    for (address, heading, length) in lists {
        browser.go(address);
        let csv = browser.download(heading);
        assert!(csv.starts_with('\u{feff}'));
        assert_eq!(csv.matches("\r\n").count(), 1 + length, "{csv}");
    }
}

#[test]
fn a_table_guards_the_cells_that_the_library_does_and_reads_back() {
    let titles = [
        "=1+1",
        "+86",
        "-5 degrees",
        "@home",
        " =A1",
        "＝甲",
        "'=quoted",
        "\tTab",
        "Say \"no\", twice",
        "渡轮 a=b",
    ];
    let entry = |(at, title)| Entry::new(&format!("{at}"), title, "post.example", "");
    let entries: Vec<_> = titles.into_iter().enumerate().map(entry).collect();
    let Some(mut browser) = Browser::open(&page(&entries)) else { return };
    browser.go(&[("view", "articles")]);
    let csv = browser.download("articles");
    for ((title, line), row) in titles.into_iter().zip(csv.lines().skip(1)).zip(rows(&csv)) {
        let mut writer = CsvWriter::new(Vec::new()).unwrap();
        writer.write(&Row::from_value(&json!({"title": title})).unwrap()).unwrap();
        let ours = String::from_utf8(writer.finish().unwrap()).unwrap();
        let is_guarded = |line: &str| line.trim_start_matches('"').starts_with(&format!("'{title}"));
        assert_eq!(is_guarded(line), is_guarded(ours.lines().nth(1).unwrap()), "{line}");
        assert_eq!(row.get("title").unwrap().trim(), title.trim());
    }
    assert_eq!(rows(&csv).len(), titles.len());
}
