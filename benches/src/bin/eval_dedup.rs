//! Pairwise accuracy of reprint detection: `eval_dedup FOLDER`.
//!
//! Each `*.jsonl` or `*.jsonl.gz` file in the folder is one set. Its rows have `group`, the true group, and may
//! list in `unsure` the ids whose pair with the row is not scored. Settings were tuned on the pairs whose lesser
//! true group's name ends in an even byte; the others are the held-out half.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Context;
use webmine::core::{Article, Time};
use webmine::dedup::{Dedup, Index, Method};
use webmine::source::{Reader, Row};

type Pairs = BTreeSet<(usize, usize)>;

/// The scored pairs of rows with equal labels.
fn pairs<L: Ord>(rows: &[Row], labels: impl IntoIterator<Item = L>) -> Pairs {
    let mut groups = BTreeMap::<L, Vec<usize>>::new();
    labels.into_iter().enumerate().for_each(|(at, label)| groups.entry(label).or_default().push(at));
    let all =
        groups.values().flat_map(|group| group.iter().flat_map(|&a| group.iter().map(move |&b| (a, b))));
    all.filter(|&(a, b)| a < b && !rows[a].list("unsure").iter().any(|id| *id == rows[b].id())).collect()
}

fn scores(said: &Pairs, truth: &Pairs, counts: impl Fn(&&(usize, usize)) -> bool) -> String {
    let hits = said.intersection(truth).filter(&counts).count() as f64;
    let [said, truth] = [said, truth].map(|pairs| pairs.iter().filter(&counts).count() as f64);
    format!(
        "{truth:>5} pairs  P {:.3}  R {:.3}  F1 {:.3}",
        hits / said,
        hits / truth,
        2.0 * hits / (said + truth)
    )
}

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
    let groups: Vec<_> = rows.iter().map(|row| row.require("group")).collect::<Result<_, _>>()?;
    let truth = pairs(&rows, &groups);
    let held_out = |&&(a, b): &&(usize, usize)| {
        (&groups[a]).min(&groups[b]).bytes().last().is_some_and(|byte| byte % 2 == 1)
    };
    let batch = |method| Dedup::default().method(method).group(&articles).firsts().to_vec();

    println!("{}", path.display());
    for (name, labels) in [
        ("passages", batch(Method::Passages)),
        ("index", through_index(&articles)),
        ("title-time", batch(Method::TitleTime)),
    ] {
        let said = pairs(&rows, labels);
        println!(
            "  {name:<10}  held out: {}   all: {}",
            scores(&said, &truth, held_out),
            scores(&said, &truth, |_| true)
        );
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
