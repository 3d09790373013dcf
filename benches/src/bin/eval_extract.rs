//! Scores extraction: the body's F1 over shingles of four tokens, and the shares of right titles and days.
//!
//! Usage: `eval_extract DATA [--method NAME] [--model FILE] [--folds N] [--out DIR]`
//!
//! DATA holds a folder for each set, with `pages/<id>.html` and a `gold.jsonl` of `id`, `url`, `text`
//! and, where known, `title` and `published`. With `--folds`, each page of the sets that the built-in
//! model was fitted to is judged by a model fitted without its site. `--out` keeps the extractions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;
use serde::Deserialize;
use webmine::core::{Page, Url, site_of};
use webmine::density::{Example, Extraction, Extractor, Method, Model, Trainer};
use webmine::learn::partition::Scores;
use webmine_benches::measures::{Body, mean, text_scores};

/// The sets and weights of `rebuild_extract`.
const FITTED: [(&str, f32); 6] = [
    ("zh-recent", 2.5),
    ("zh-mixed", 2.0),
    ("scrapinghub", 2.0),
    ("en-articles", 1.0),
    ("multi-fundus", 1.0),
    ("multi-recent", 0.6),
];

#[derive(Parser)]
struct Options {
    data: PathBuf,
    #[arg(long, default_value_t)]
    method: Method,
    #[arg(long)]
    model: Option<PathBuf>,
    #[arg(long)]
    folds: Option<u64>,
    #[arg(long)]
    out: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Gold {
    id: String,
    url: String,
    text: String,
    title: Option<String>,
    published: Option<String>,
}

impl Gold {
    fn fold(&self, folds: u64) -> u64 {
        let url = self.url.parse::<Url>().ok();
        xxhash_rust::xxh3::xxh3_64(url.as_ref().and_then(site_of).unwrap_or(&self.id).as_bytes()) % folds
    }
}

fn read_set(folder: &Path) -> anyhow::Result<Vec<(Page, Gold)>> {
    let rows = fs::read_to_string(folder.join("gold.jsonl")).with_context(|| folder.display().to_string())?;
    let read = |row| {
        let gold: Gold = serde_json::from_str(row)?;
        Ok((Page::new(&gold.id, fs::read(folder.join(format!("pages/{}.html", gold.id)))?), gold))
    };
    rows.lines().map(read).collect()
}

/// A model for each fold, fitted without it.
fn cross_validate(data: &Path, folds: u64) -> anyhow::Result<Vec<Model>> {
    let mut examples = Vec::new();
    for (set, weight) in FITTED {
        for (page, gold) in read_set(&data.join(set))? {
            let example = Example::new(&Page { url: gold.url.parse().ok(), ..page }, &gold.text);
            examples.extend(example.map(|example| (gold.fold(folds), example.weight(weight))));
        }
    }
    let fit = |fold| {
        let seen: Vec<_> =
            examples.iter().filter(|example| example.0 != fold).map(|example| example.1.clone()).collect();
        Ok(Trainer::from_scratch().fit(&seen)?)
    };
    (0..folds).map(fit).collect()
}

/// Full-width letters and digits as ASCII.
fn narrow(c: char) -> char {
    if matches!(c, '０'..='ｚ') { char::from((c as u32 - 0xfee0) as u8) } else { c }
}

fn report(set: &str, results: &[(Extraction, &Gold)]) {
    let Scores { precision, recall, f1 } = text_scores(results.iter().map(|(found, gold)| Body {
        found: &found.article.text,
        gold: &gold.text,
        title: gold.title.as_deref().unwrap_or_default(),
    }));
    let plain = |title: &str| {
        title.chars().filter(|c| c.is_alphanumeric()).map(narrow).collect::<String>().to_lowercase()
    };
    let title = mean(results.iter().filter_map(|(found, gold)| {
        Some(f64::from(plain(gold.title.as_ref()?) == plain(&found.article.title)))
    }));
    let day = |found: &Extraction| found.article.published.map(|time| time.date().to_string());
    let date = mean(
        results
            .iter()
            .filter(|(_, gold)| gold.published.is_some())
            .map(|(found, gold)| f64::from(day(found) == gold.published)),
    );
    let articles = mean(results.iter().map(|(found, _)| f64::from(found.is_article())));
    let figures = [f1, precision, recall, title, date, articles]
        .map(|figure| format!("{figure:9.4}").replace("NaN", "  -"));
    println!("{set:16}{}", figures.join(" "));
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let model = options.model.map(Model::load).transpose()?.unwrap_or_else(Model::builtin);
    let unseen = options.folds.map(|folds| cross_validate(&options.data, folds.max(2))).transpose()?;
    let mut sets: Vec<String> = fs::read_dir(&options.data)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<anyhow::Result<_>>()?;
    sets.sort();
    println!("set                    f1 precision    recall     title      date  articles");
    for set in sets.iter().filter(|set| options.data.join(set).is_dir()) {
        let pages = read_set(&options.data.join(set))?;
        let unseen = unseen.as_ref().filter(|_| FITTED.iter().any(|fitted| fitted.0 == set));
        let mut results = Vec::new();
        for (page, gold) in &pages {
            let model = unseen.map_or(&model, |models| &models[gold.fold(models.len() as u64) as usize]);
            results.push((
                Extractor::default().method(options.method).model(model.clone()).extract(page)?,
                gold,
            ));
        }
        report(set, &results);
        if let Some(out) = &options.out {
            let rows = results.iter().map(|(found, _)| Ok(serde_json::to_string(found)? + "\n"));
            fs::write(out.join(format!("{set}.jsonl")), rows.collect::<anyhow::Result<String>>()?)?;
        }
    }
    Ok(())
}
