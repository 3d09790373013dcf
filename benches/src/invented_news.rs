//! Invented news with reprints, for the reprint finder's benchmarks.

#[path = "invented.rs"]
mod invented;

use invented::chinese;
use webmine::core::{Article, Time, time::Offset};

/// Articles of about 800 characters, one every few seconds. Nearly half are copies of a recent story, a
/// third are cut short, and a few stories are very popular. Each ends in the footer of one of 50 sites.
pub fn news(rng: &mut fastrand::Rng, count: usize) -> Vec<Article> {
    let footers: Vec<_> = (0..50).map(|site| chinese(rng, 4 * site)).collect();
    (0..count as u64)
        .map(|n| {
            let story = match rng.u8(..20) {
                0 => n / 200 * 200,
                1..14 => n.saturating_sub(rng.u64(..100)) / 4 * 4,
                _ => n,
            };
            let mut writer = fastrand::Rng::with_seed(story);
            let chars = writer.usize(300..1300) * [6, 6, 4][rng.usize(..3)] / 6;
            let mut text = chinese(&mut writer, chars) + &footers[rng.usize(..footers.len())];
            text.shrink_to_fit();
            let title = text.chars().take(18).collect();
            let published = Time::from_timestamp(1_740_000_000 + 3 * n as i64, Offset::UTC);
            Article { title, published, ..Article::new(format!("{story}-{n}"), text) }
        })
        .collect()
}
