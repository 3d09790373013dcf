//! jieba-rs's own TF-IDF keywords of each text, for `benches/peers`.

use jieba_rs::{Jieba, KeywordExtract, TfIdf};
use webmine_benches::timed::{print_timed, read_texts};

const TOP: usize = 10;

fn main() -> anyhow::Result<()> {
    let (texts, jieba, tf_idf) = (read_texts()?, Jieba::new(), TfIdf::default());
    let keywords = |text: &String| -> Vec<String> {
        tf_idf
            .extract_keywords(&jieba, text, TOP, Vec::new())
            .into_iter()
            .map(|found| found.keyword)
            .collect()
    };
    // Some tables load on first use.
    texts.first().map(keywords);
    print_timed(|| Vec::from_iter(texts.iter().map(keywords)))
}
