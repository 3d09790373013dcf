//! Names, through the public interface.
#![cfg(feature = "jieba")]

mod dateline;
mod find;
mod gazetteer;
mod subject;

use std::sync::LazyLock;

use webmine_text::{Segmented, Segmenter};

fn config() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

fn segment(title: &str, body: &str) -> Segmented {
    static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(Segmenter::new);
    SEGMENTER.segment(title, body)
}
