//! Pairwise accuracy of reprint detection: `eval_dedup FOLDER`.
//!
//! Each `*.jsonl` or `*.jsonl.gz` file in the folder is one set. Its rows have `group`, the true group, and may
//! list in `unsure` the ids whose pair with the row is not scored. Half of the pairs are held out.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;
use webmine::core::{Article, Time};
use webmine::dedup::{Dedup, Index, Method};
use webmine::source::{Reader, Row};
use webmine_benches::measures::{PairScores, Reprint, reprint_scores};

fn through_index(articles: &[Article]) -> Vec<usize> {
    let mut arrivals: Vec<_> = articles.iter().collect();
    arrivals.sort_by_key(|article| article.order());
    let (mut index, now) = (Index::default(), Time::now());
    for article in arrivals {
        index.add(article, now);
    }
    articles.iter().filter_map(|article| index.group_of(&article.id)).map(|group| group.0 as usize).collect()
}

fn evaluate(path: &Path) -> anyhow::Result<()> {
    let rows: Vec<Row> = Reader::default().rows(path.as_os_str())?.collect::<Result<_, _>>()?;
    let articles: Vec<_> =
        rows.iter().map(|row| row.article(None).unwrap_or_else(|_| row.undated_article())).collect();
    let mut gold = Vec::new();
    for row in &rows {
        gold.push(Reprint {
            id: row.id().into(),
            group: row.require("group")?.into(),
            unsure: row.list("unsure"),
        });
    }
    let batch = |method| Dedup::default().method(method).group(&articles).firsts().to_vec();

    println!("{}", path.display());
    for (name, labels) in [
        ("passages", batch(Method::Passages)),
        ("index", through_index(&articles)),
        ("title-time", batch(Method::TitleTime)),
    ] {
        let [held_out, all] = [true, false].map(|only_held_out| {
            let PairScores { pairs, scores } = reprint_scores(&gold, &labels, only_held_out);
            format!(
                "{pairs:>5} pairs  P {:.3}  R {:.3}  F1 {:.3}",
                scores.precision, scores.recall, scores.f1
            )
        });
        println!("  {name:<10}  held out: {held_out}   all: {all}");
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: eval_dedup FOLDER")?;
    let paths: BTreeSet<_> =
        std::fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    let is_set =
        |path: &&std::path::PathBuf| path.to_string_lossy().trim_end_matches(".gz").ends_with(".jsonl");
    paths.iter().filter(is_set).try_for_each(|path| evaluate(path))
}
