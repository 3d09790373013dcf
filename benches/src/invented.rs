//! Invented Chinese text and news, for the suffix tree's and the reprint finder's benchmarks.

/// Words of one to three characters, both drawn by Zipf's law, with a comma after about every eighth.
pub fn chinese(rng: &mut fastrand::Rng, chars: usize) -> String {
    let zipf = |rng: &mut fastrand::Rng, kinds: f64| (10.0 * (kinds / 10.0).powf(rng.f64())) as u32;
    let words = std::iter::repeat_with(|| {
        let mut word = fastrand::Rng::with_seed(zipf(rng, 50_000.0).into());
        let letters =
            (0..word.u8(1..4)).filter_map(move |_| char::from_u32(0x4e00 + zipf(&mut word, 4000.0)));
        letters.chain((rng.u8(..8) == 0).then_some('，'))
    });
    words.flatten().take(chars).collect()
}

/// Articles of about 800 characters, one every few seconds. Nearly half are copies of a recent story, a
/// third are cut short, and a few stories are very popular. Each ends in the footer of one of 50 sites.
#[cfg(feature = "dedup")]
pub fn news(rng: &mut fastrand::Rng, count: usize) -> Vec<webmine::core::Article> {
    use webmine::core::{Article, Time, time::Offset};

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
