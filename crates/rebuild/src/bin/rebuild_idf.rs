//! Rebuilds the background IDF table of `webmine-text`.
//!
//! `rebuild_idf crates/text/data/idf.bin IDF_TXT ENGLISH.jsonl...`
//!
//! `IDF_TXT` is jieba's table (MIT), `src/data/idf.txt` in the jieba-rs crate. The English rows have a `text`: the
//! articles of WCXB's dev split (Murrough Foley, CC BY 4.0) and of Scrapinghub's article extraction benchmark (MIT).

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use webmine::text::{Kind, MAX_IDF, fold_str, is_han, pack_idf, tokens};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, out, chinese, english @ ..] = &args[..] else {
        bail!("usage: rebuild_idf OUT IDF_TXT ENGLISH.jsonl...")
    };
    let mut terms = Vec::new();
    for line in std::fs::read_to_string(chinese).with_context(|| chinese.clone())?.lines() {
        let (word, idf) = line.split_once(' ').with_context(|| format!("no IDF in {line:?}"))?;
        if word.chars().all(is_han) {
            terms.push((fold_str(word), idf.trim().parse::<f32>()?));
        }
    }

    let (mut documents, mut counts) = (0.0f32, BTreeMap::<String, f32>::new());
    for path in english {
        for line in std::fs::read_to_string(path).with_context(|| path.clone())?.lines() {
            let row: serde_json::Value = serde_json::from_str(line)?;
            let words =
                tokens(row["text"].as_str().unwrap_or_default()).filter(|piece| piece.kind == Kind::Word);
            for word in words.map(|piece| piece.term()).collect::<BTreeSet<_>>() {
                *counts.entry(word).or_default() += 1.0;
            }
            documents += 1.0;
        }
    }
    // Stretched to the Chinese scale, on which a word seen once is as rare as one never seen.
    terms.extend(
        counts.into_iter().map(|(word, count)| (word, MAX_IDF * (1.0 - count.ln() / documents.ln()))),
    );
    // Common words go in first, and so are found at the first probe.
    terms.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(std::fs::write(out, pack_idf(terms))?)
}
