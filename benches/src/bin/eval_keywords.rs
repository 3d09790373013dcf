//! F1 of the best 5 and 10 keywords by exact match: `eval_keywords DIR`.
//!
//! `DIR` holds `<set>.test.jsonl.gz` with `title`, `text` and `keywords`. Whatever is fitted is cross-validated: the
//! default ranker is refitted for each fold as `rebuild_keywords` fits it, and scored on the fold that it did not see.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use webmine::keywords::{DocumentFrequencies, Extractor, Method, Trainer};
use webmine::source::Reader;
use webmine::text::{Segmented, Segmenter, fold_str};
use webmine_benches::measures::keyword_f1;

const SETS: [&str; 4] = ["sohu", "csl", "duc2001", "kpcrowd"];
/// The default ranker is fitted on so many of the first sets.
const FITTED: usize = 3;
const FOLDS: usize = 5;

struct Document {
    text: Segmented,
    keywords: Vec<String>,
}

fn read(path: &str) -> Result<Vec<Document>> {
    let segmenter = Segmenter::new();
    let rows = Reader::default().rows(path)?.map(|row| {
        let row = row?;
        let article = row.undated_article();
        Ok(Document {
            text: segmenter.segment(&article.title, &article.text),
            keywords: row.list("keywords"),
        })
    });
    rows.collect()
}

fn f1(extractor: &Extractor, document: &Document) -> [f64; 2] {
    let wanted: BTreeSet<String> = document.keywords.iter().map(|keyword| fold_str(keyword.trim())).collect();
    let said: Vec<_> =
        extractor.keywords(&document.text, 10).into_iter().map(|keyword| keyword.term).collect();
    [5, 10].map(|top| keyword_f1(&wanted, &said, top))
}

fn outside<T>(all: &[T], fold: usize) -> impl Iterator<Item = &T> {
    all.iter().enumerate().filter(move |(at, _)| at % FOLDS != fold).map(|(_, item)| item)
}

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).context("usage: eval_keywords DIR")?;
    let sets = SETS
        .iter()
        .map(|name| read(&format!("{folder}/{name}.test.jsonl.gz")))
        .collect::<Result<Vec<_>>>()?;
    let scratch = Trainer::default().from_scratch(true);
    let label = |set: &Vec<Document>| -> Vec<_> {
        set.iter().map(|d| scratch.label(&d.text, &d.keywords).weight(300.0 / set.len() as f32)).collect()
    };
    let labelled: Vec<_> = sets[..FITTED].iter().map(label).collect();

    let mut table = BTreeMap::<&str, [[f64; 2]; SETS.len()]>::new();
    for fold in 0..FOLDS {
        let default = scratch.fit(labelled.iter().flat_map(|set| outside(set, fold)))?;
        for (column, set) in sets.iter().enumerate() {
            let mut frequencies = DocumentFrequencies::default();
            outside(set, fold).for_each(|document| frequencies.add(&document.text));
            let counted = default.clone().frequencies(frequencies);
            let trainer = Trainer::default().start(counted.clone());
            let texts: Vec<_> = outside(set, fold).map(|d| trainer.label(&d.text, &d.keywords)).collect();
            for (name, extractor) in [
                ("1. weighted TF-IDF", Extractor::default().method(Method::WeightedTfidf)),
                ("2. default ranker", Extractor::default().model(default.clone())),
                ("3. with frequencies", Extractor::default().model(counted)),
                ("4. trained on the set", Extractor::default().model(trainer.fit(&texts)?)),
            ] {
                let cell = &mut table.entry(name).or_default()[column];
                for [five, ten] in
                    set.iter().skip(fold).step_by(FOLDS).map(|document| f1(&extractor, document))
                {
                    *cell = [cell[0] + five / set.len() as f64, cell[1] + ten / set.len() as f64];
                }
            }
        }
    }
    println!("{:24}{}", "F1@5, F1@10", SETS.map(|name| format!("{name:16}")).concat());
    for (name, cells) in table {
        println!("{name:24}{}", cells.map(|[five, ten]| format!("{five:.3}, {ten:.3}    ")).concat());
    }
    Ok(())
}
