//! Invented Chinese text, for the suffix tree's and the reprint finder's benchmarks.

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
