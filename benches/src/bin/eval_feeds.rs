//! Accuracy and speed of feed parsing beside feedparser-rs and feed-rs: `eval_feeds FOLDER GOLD`.
//!
//! `GOLD` has a row for each file `FOLDER/<feed>.xml`: `{"feed", "entries": [{"title", "url", "published":
//! [accepted times]}]}`. An entry is right if one parsed entry has every field that the gold states.

use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use serde::Deserialize;
use webmine::core::{Page, Time, Url};
use webmine::dom::unescape;
use webmine::rss::Feed;
use webmine::source::Reader;

#[derive(Deserialize)]
struct Gold {
    title: Option<String>,
    url: Option<String>,
    published: Option<Vec<Time>>,
}

/// A title, a link and seconds since 1970.
type Parsed = (Option<String>, Option<String>, Option<i64>);

fn ours(page: &Page) -> Option<Vec<Parsed>> {
    let entries = Feed::parse(page, None).ok()?.entries.into_iter();
    Some(entries.map(|entry| (Some(entry.title), entry.url, entry.published.map(Time::timestamp))).collect())
}

fn with_feedparser_rs(page: &Page) -> Option<Vec<Parsed>> {
    let options = feedparser_rs::ParseOptions { sanitize_html: false, ..Default::default() };
    let entries = feedparser_rs::parse_with_options(&page.bytes, &options).ok()?.entries.into_iter();
    Some(
        entries
            .map(|entry| {
                (entry.title, entry.link, entry.published.or(entry.updated).map(|time| time.timestamp()))
            })
            .collect(),
    )
}

fn with_feed_rs(page: &Page) -> Option<Vec<Parsed>> {
    let parser = feed_rs::parser::Builder::new().sanitize_content(false).build();
    let parsed = |entry: feed_rs::model::Entry| {
        let link =
            entry.links.into_iter().find(|link| matches!(link.rel.as_deref(), None | Some("alternate")));
        let time = entry.published.or(entry.updated).map(|time| time.timestamp());
        (entry.title.map(|title| title.content), link.map(|link| link.href), time)
    };
    Some(parser.parse(page.bytes.as_slice()).ok()?.entries.into_iter().map(parsed).collect())
}

/// A title without tags, entities or white space. Codecs differ on the wave dash.
fn plain(title: &str) -> String {
    let title = unescape(&unescape(title)).replace('\u{301c}', "\u{ff5e}");
    let is_tag = |part: &&str| part.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic());
    let mut parts = title.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        text += &part
            .split_once('>')
            .filter(|(tag, _)| is_tag(tag))
            .map_or(format!("<{part}"), |(_, after)| after.into());
    }
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "")
}

fn address(url: &str) -> String {
    Url::parse(url).map_or(url.trim().into(), String::from).trim_end_matches('/').into()
}

fn is_right(gold: &Gold, (title, url, time): &Parsed) -> bool {
    let same = |want: &Option<String>, got: &Option<String>, form: fn(&str) -> String| {
        want.as_ref().is_none_or(|want| form(want) == form(got.as_deref().unwrap_or("")))
    };
    gold.published.as_ref().is_none_or(|times| times.iter().any(|want| Some(want.timestamp()) == *time))
        && same(&gold.url, url, address)
        && same(&gold.title, title, plain)
}

fn main() -> anyhow::Result<()> {
    let mut args = std::env::args_os().skip(1);
    let (folder, gold) = args.next().zip(args.next()).context("usage: eval_feeds FOLDER GOLD")?;
    let mut feeds = Vec::new();
    for row in Reader::default().rows(gold)? {
        let row = row?;
        let page = Reader::default()
            .open(Path::new(&folder).join(format!("{}.xml", row.require("feed")?)))?
            .into_page()?;
        feeds.push((page, row.value::<Vec<Gold>>("entries")?));
    }
    let total: usize = feeds.iter().map(|(_, gold)| gold.len()).sum();
    let megabytes = feeds.iter().map(|(page, _)| page.bytes.len()).sum::<usize>() as f64 / 1e6;
    println!("{} feeds, {total} entries, {megabytes:.1} MB", feeds.len());
    for (name, parse) in [
        ("webmine", ours as fn(&Page) -> _),
        ("feedparser-rs", with_feedparser_rs),
        ("feed-rs", with_feed_rs),
    ] {
        let (mut right, mut seconds) = (0, 0.0);
        for (page, gold) in &feeds {
            let timed = |_| {
                let start = Instant::now();
                std::hint::black_box(parse(page));
                start.elapsed().as_secs_f64()
            };
            seconds += (0..7).map(timed).fold(f64::INFINITY, f64::min);
            let mut parsed = parse(page).unwrap_or_default();
            for gold in gold {
                right += usize::from(
                    parsed
                        .iter()
                        .position(|entry| is_right(gold, entry))
                        .map(|at| parsed.remove(at))
                        .is_some(),
                );
            }
        }
        println!("{name:14} right {:.3}  {:.0} MB/s", right as f64 / total as f64, megabytes / seconds);
    }
    Ok(())
}
