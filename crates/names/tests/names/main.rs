//! Names, through the public interface.

mod gazetteer;

use std::sync::LazyLock;

use webmine_text::{Segmented, Segmenter};

fn segment(title: &str, body: &str) -> Segmented {
    static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(Segmenter::new);
    SEGMENTER.segment(title, body)
}
