//! Reprint detection as a library user sees it, on generated news.

mod batch;
mod index;
mod pairs;

use proptest::test_runner::{Config, RngSeed};
use webmine_core::{Article, Time};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// That many Han characters, which no other seed shares a passage with.
fn prose(seed: u64, chars: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..chars).map(|_| rng.char('\u{4e00}'..='\u{5bff}')).collect()
}

/// That many invented English words.
fn words(seed: u64, count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| (0..rng.u8(2..9)).map(|_| rng.lowercase()).chain([' ']).collect::<String>()).collect()
}

fn day(day: u32) -> Time {
    format!("2025-03-{day:02}T08:00:00Z").parse().unwrap()
}

fn article(id: impl ToString, on: u32, title: &str, text: &str) -> Article {
    Article { title: title.into(), published: Some(day(on)), ..Article::new(id.to_string(), text) }
}

/// Copies of a few stories, some cut short, some with a site's footer, some identical, some undated. An id
/// is the story's number, a hyphen and a serial number.
fn newsroom(seed: u64, stories: u64, articles: usize) -> Vec<Article> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let write = if rng.bool() { prose } else { words };
    (0..articles)
        .map(|n| {
            let story = rng.u64(..stories);
            let text = write(story, [300, 300, 220, 150][rng.usize(..4)])
                + &write(1000 + rng.u64(..2), 80 * rng.usize(..2));
            let mut copy =
                article(format!("{story}-{n}"), rng.u32(1..9), &write(story, rng.usize(10..13)), &text);
            copy.published.take_if(|_| rng.u8(..8) == 0);
            copy
        })
        .collect()
}

fn story(id: &str) -> &str {
    id.split('-').next().unwrap()
}
