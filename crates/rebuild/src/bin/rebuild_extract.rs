//! Rebuilds the built-in extraction model.
//!
//! Usage: `rebuild_extract DATA crates/density/model/extract.model`
//!
//! DATA holds a folder for each set below, with `pages/<id>.html` and a `gold.jsonl` of `id`, `url` and
//! `text`. `docs/evaluation/extraction.md` says where the sets come from; all have permissive licences.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use webmine::core::Page;
use webmine::density::{Example, Trainer};

/// Each set, and how many pages one of its pages counts as: Chinese ones are few, and matter most.
const SETS: [(&str, f32); 6] = [
    ("zh-recent", 2.5),
    ("zh-mixed", 2.0),
    ("scrapinghub", 2.0),
    ("en-articles", 1.0),
    ("multi-fundus", 1.0),
    ("multi-recent", 0.6),
];

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [data, out] = &arguments[..] else { bail!("usage: rebuild_extract DATA OUT") };
    let mut examples = Vec::new();
    for (set, weight) in SETS {
        let folder = Path::new(data).join(set);
        for row in fs::read_to_string(folder.join("gold.jsonl")).context(set)?.lines() {
            let row: serde_json::Value = serde_json::from_str(row)?;
            let [id, url, text] = ["id", "url", "text"].map(|key| row[key].as_str().unwrap_or_default());
            let page = Page {
                url: url.parse().ok(),
                ..Page::new(id, fs::read(folder.join(format!("pages/{id}.html")))?)
            };
            match Example::new(&page, text) {
                Ok(example) => examples.push(example.weight(weight)),
                Err(error) => eprintln!("{set}/{id} is left out: {error}"),
            }
        }
    }
    let model = Trainer::from_scratch().fit(&examples)?;
    println!("fitted to {} pages; density threshold {}", examples.len(), model.threshold());
    Ok(model.save(out)?)
}
