//! Filters, addresses and Back.

use webmine_monitor::report::Report;

use crate::browser::Browser;
use crate::sample::{Entry, alert, harbour, page, page_with};

#[test]
fn typed_dates_are_the_ones_in_force() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    let boxes = "[...document.querySelectorAll('[type=date]')].map(box => box.value)";
    browser.go(&[("view", "articles")]);
    browser.focus("[name=from]");
    browser.type_keys("0301");
    browser.assert_shows("A date is incomplete");
    browser.type_keys("2025");
    browser.focus("[name=to]");
    browser.type_keys("03152025");
    assert_eq!(browser.texts("h2"), ["0 articles"]);
    browser.assert_shows("outside the report, which covers 2025-03-30 – 2025-04-04");

    // Typing over a date gives the date that was typed, and the last day is included.
    browser.focus("[name=to]");
    browser.type_keys("03312025");
    assert_eq!(browser.evaluate::<Vec<String>>(boxes), ["2025-03-01", "2025-03-31"]);
    assert_eq!(browser.texts("h2"), ["43 articles"]);
    assert_eq!(browser.evaluate::<String>("location.hash"), "#view=articles&from=2025-03-01&to=2025-03-31");
    browser.focus("[name=from]");
    browser.type_keys("04022025");
    browser.assert_shows("The first date is after the last.");
}

#[test]
fn a_filter_keeps_the_keyboard_and_back_undoes_it() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    browser.go(&[("view", "articles")]);
    browser.focus("[name=q]");
    browser.type_keys("ferry\tp");
    assert_eq!(browser.evaluate::<String>("document.activeElement.name"), "outlet");
    assert_eq!(browser.texts(".title"), ["Ferry inquiry hears the master", "Ferry aground"]);
    browser.back();
    assert_eq!(browser.texts("h2"), ["5 articles"]);
    browser.click(".chip", "ferry");
    assert_eq!(browser.texts("h2"), ["157 articles"]);
    assert_eq!(browser.evaluate::<String>("document.querySelector('[name=q]').value"), "");
}

#[test]
fn back_restores_longer_lists_open_events_and_the_place() {
    let Some(mut browser) = Browser::open(&page(&harbour())) else { return };
    browser.go(&[("view", "topic"), ("topic", "found:m0")]);
    browser.click(".more", "Show more");
    browser.click("summary", "Market report 40");
    let (titles, place) = (browser.texts(".title"), browser.evaluate::<f64>("scrollY"));
    assert!(titles.len() == 32 && place > 0.0, "{titles:?} at {place}");
    browser.evaluate::<()>("document.querySelector('.tile').click()");
    assert_eq!((browser.texts("h2"), browser.evaluate("scrollY")), (vec!["120 articles".to_owned()], 0.0));
    browser.back();
    assert_eq!((browser.texts(".title"), browser.evaluate("scrollY")), (titles, place));
}

#[test]
fn addresses_open_the_same_things_after_a_poll() {
    let before = page(&harbour());
    let mut entries = harbour();
    entries.push(Entry::new("a0", "An earlier article", "post.example", "2025-03-27T09:00:00Z"));
    let alerts = [
        alert("first", "2025-03-30T12:00:00Z", &["f1", "f2"]),
        alert("second", "2025-04-04T16:00:00Z", &["s0-0"]),
    ];
    let after = page_with(&entries, &alerts, Report::MAX_LISTED);

    let Some(mut browser) = Browser::open(&before) else { return };
    let links = [
        ("status", "a", "Read 2 of its 70 articles", 2),
        ("stories", "a", "1 reprint", 2),
        ("events", "summary a", "3 articles", 3),
        ("overview", "svg a", "2025-03-31", 21),
    ];
    for (view, selector, text, articles) in links {
        browser.refresh(&before);
        browser.go(&[("view", view)]);
        browser.click(selector, text);
        let titles = browser.texts(".title");
        browser.refresh(&after);
        assert_eq!((titles.len(), &titles), (articles, &browser.texts(".title")), "{view}");
    }
    for (key, value) in
        [("story", "11"), ("alert", "0"), ("from", "4320"), ("topic", "found:none"), ("tone", "x")]
    {
        browser.go(&[("view", "articles"), (key, value)]);
        browser.assert_shows("names something that the report does not list");
        assert_eq!(browser.texts("h2"), ["0 articles"]);
    }
}
