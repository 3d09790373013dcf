//! Character ROUGE-2 F of two-sentence summaries: `eval_summaries ROWS...`.
//!
//! A row's `reference` is what its summary is compared with. In a row with none, the title is that, and is hidden
//! from the summariser.

use std::collections::HashMap;

use anyhow::Result;
use webmine::keywords::Extractor;
use webmine::source::Reader;
use webmine::text::{Segmenter, sentences};

fn bigrams(text: &str) -> HashMap<[char; 2], usize> {
    let letters: Vec<char> = text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let mut counts = HashMap::new();
    for pair in letters.windows(2) {
        *counts.entry([pair[0], pair[1]]).or_default() += 1;
    }
    counts
}

fn rouge_2(summary: &str, reference: &str) -> f64 {
    let (said, wanted) = (bigrams(summary), bigrams(reference));
    let shared: usize = said.iter().filter_map(|(pair, &count)| Some(count.min(*wanted.get(pair)?))).sum();
    2.0 * shared as f64 / said.values().chain(wanted.values()).sum::<usize>().max(1) as f64
}

fn main() -> Result<()> {
    let (segmenter, extractor) = (Segmenter::new(), Extractor::default());
    println!("set\tsummary\tfirst two sentences\tfirst sentence");
    for path in std::env::args().skip(1) {
        let rows = Reader::default().rows(&path)?.collect::<Result<Vec<_>, _>>()?;
        let mut sums = [0.0; 3];
        for row in &rows {
            let article = row.undated_article();
            let reference = row.get("reference").unwrap_or(article.title.as_str().into());
            // A body that opens with its title would give the answer away.
            let bare_title: String = article.title.split_whitespace().collect();
            let is_title = |sentence: &&str| {
                !bare_title.is_empty()
                    && sentence.split_whitespace().collect::<String>().contains(&bare_title)
            };
            let body: Vec<_> = sentences(&article.text).skip_while(is_title).collect();
            let first = |count: usize| body[..count.min(body.len())].concat();
            let summaries =
                [extractor.summary(&segmenter.segment("", &body.join("\n")), 2), first(2), first(1)];
            for (sum, summary) in sums.iter_mut().zip(summaries) {
                *sum += rouge_2(&summary, &reference);
            }
        }
        let [ours, two, one] = sums.map(|sum| sum / rows.len().max(1) as f64);
        println!("{path}\t{ours:.3}\t{two:.3}\t{one:.3}");
    }
    Ok(())
}
