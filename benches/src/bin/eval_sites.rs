//! The experiment of Tian et al. (2004) on a folder of labelled sites, by cross-validation.
//!
//! `eval_sites FOLDER [methods] [parts] [sizes] [depths] [update]` prints those tables, or all of them. The folder
//! holds a mirror for each site and `all.jsonl`, whose rows have its `id`, `label` and `fold`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use strum::VariantArray;
use webmine::learn::metrics::{Confusion, calibration_error};
use webmine::site::{Budget, Error, Method, Model, Part, Site, Trainer, Verdict};
use webmine::source::{Mirror, Reader};

/// Settings were chosen by the scores on the folds below this one. The others are also reported by themselves.
const FIRST_UNTUNED_FOLD: usize = 3;

struct Case {
    mirror: Mirror,
    site: Site,
    label: String,
    fold: usize,
}

type Labelled<'a> = (&'a Site, &'a str);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, tables) = arguments.split_first().context("usage: eval_sites FOLDER [TABLE...]")?;
    let cases = load(Path::new(folder))?;
    let wanted = |table: &str| {
        let wanted = tables.is_empty() || tables.iter().any(|name| name == table);
        if wanted {
            println!(
                "\n| {table} | accuracy | untuned folds | against first row | mean recall | calibration error | pages | kB |"
            );
            println!("|{}", " --- |".repeat(8));
        }
        wanted.then(|| Table { cases: &cases, first: None })
    };
    let using = |method| Trainer::default().method(method);
    let msc = using(Method::Msc);

    if let Some(mut table) = wanted("methods") {
        for &method in Method::VARIANTS {
            table.row(method, |sites| using(method).fit(sites))?;
        }
    }
    if let Some(mut table) = wanted("parts") {
        table.row("msc", |sites| msc.fit(sites))?;
        for &part in Part::VARIANTS {
            table.row(format!("without {part}"), |sites| msc.clone().without(part).fit(sites))?;
        }
    }
    if let Some(mut table) = wanted("sizes") {
        for size in [10, 18, 50, 100] {
            for &method in Method::VARIANTS {
                table.row(format!("{method}, {size} sites"), |sites| {
                    using(method).fit(&sample(sites, size))
                })?;
            }
        }
    }
    if let Some(mut table) = wanted("depths") {
        table.row("msc, pruning", |sites| msc.fit(sites))?;
        for depth in 0..3 {
            let (trainer, budget) = (msc.clone().without(Part::Pruning), Budget::default().depth(depth));
            table.row(format!("msc, depth {depth}"), |sites| Ok(trainer.fit(sites)?.with_budget(budget)))?;
        }
    }
    for method in [Method::Linear, Method::Msc] {
        let Some(mut table) = wanted("update") else { break };
        table.row(format!("{method}, at once"), |sites| using(method).fit(sites))?;
        table.row(format!("{method}, in two halves"), |sites| {
            let mixed = sample(sites, sites.len());
            let (first, second) = mixed.split_at(sites.len() / 2);
            using(method).fit(first)?.updated(second)
        })?;
    }
    Ok(())
}

fn load(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for row in Reader::default().rows(folder.join("all.jsonl"))? {
        let row = row?;
        let mirror = Mirror::open(folder.join(&*row.id()))?;
        let site = Site::crawl(&mirror, &mirror.home(), Budget::default())?;
        cases.push(Case { mirror, site, label: row.require("label")?.into(), fold: row.value("fold")? });
    }
    Ok(cases)
}

/// A random choice of sites, in which one of each label comes first.
fn sample<'a>(sites: &[Labelled<'a>], size: usize) -> Vec<Labelled<'a>> {
    let mut sites = sites.to_vec();
    fastrand::Rng::with_seed(size as u64).shuffle(&mut sites);
    let mut seen = BTreeSet::new();
    let (firsts, rest): (Vec<_>, Vec<_>) = sites.into_iter().partition(|site| seen.insert(site.1));
    firsts.into_iter().chain(rest).take(size).collect()
}

struct Table<'a> {
    cases: &'a [Case],
    /// For each site, 1 if the first row had it right.
    first: Option<Vec<f64>>,
}

impl Table<'_> {
    /// Classifies each fold with a model of the others. A site that gets no label counts as wrong.
    fn row(
        &mut self,
        name: impl std::fmt::Display,
        train: impl Fn(&[Labelled]) -> Result<Model, Error>,
    ) -> Result<()> {
        let mut results: Vec<(&Case, Option<Verdict>)> = Vec::new();
        for fold in self.cases.iter().map(|case| case.fold).collect::<BTreeSet<_>>() {
            let (unseen, seen): (Vec<_>, Vec<_>) = self.cases.iter().partition(|case| case.fold == fold);
            let model =
                train(&seen.iter().map(|case| (&case.site, case.label.as_str())).collect::<Vec<_>>())?;
            results.extend(
                unseen.iter().map(|&case| (case, model.classify(&case.mirror, &case.mirror.home()).ok())),
            );
        }
        let mut confusion = Confusion::new();
        let mut right = Vec::new();
        for (case, verdict) in &results {
            let said = verdict.as_ref().map_or("", |verdict| &verdict.label);
            confusion.add(&case.label, said);
            right.push(f64::from(said == case.label));
        }
        let first = self.first.get_or_insert_with(|| right.clone());
        let scored = || results.iter().zip(right.iter().copied());
        let verdicts = || results.iter().filter_map(|result| result.1.as_ref());
        println!(
            "| {name} | {} | {} | {} | {:.3} | {:.3} | {} | {} |",
            mean(right.iter().copied(), 3),
            mean(scored().filter(|((case, _), _)| case.fold >= FIRST_UNTUNED_FOLD).map(|one| one.1), 3),
            mean(right.iter().zip(first).map(|(this, first)| this - *first), 3),
            confusion.mean_recall(),
            calibration_error(
                scored().filter_map(|(result, right)| Some((result.1.as_ref()?.confidence, right > 0.0)))
            ),
            mean(verdicts().map(|verdict| verdict.pages_read as f64), 1),
            mean(verdicts().map(|verdict| verdict.bytes_read as f64 / 1000.0), 0),
        );
        Ok(())
    }
}

/// A mean and its standard error.
fn mean(values: impl Iterator<Item = f64>, digits: usize) -> String {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{mean:.digits$} ± {:.digits$}", (variance / count).sqrt())
}
