//! Scores extraction: the body's F1 over shingles of four tokens, and the shares of right titles and days.
//!
//! Usage: `eval_extract DATA [--method NAME] [--model FILE] [--folds N] [--out DIR]`
//!
//! DATA holds a folder for each set, with `pages/<id>.html` and a `gold.jsonl` of `id`, `url`, `text`
//! and, where known, `title` and `published`. With `--folds`, each page of the sets that the built-in
//! model was fitted to is judged by a model fitted without its site. `--out` keeps the extractions.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;
use serde::Deserialize;
use webmine::core::{Page, Url, site_of};
use webmine::density::{Example, Extraction, Extractor, Method, Model, Trainer};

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

/// Runs of letters and digits, and single Han or kana characters.
fn tokens(text: &str) -> Vec<&str> {
    let alone =
        |c: char| matches!(c, '\u{3041}'..='\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}');
    let mut tokens = Vec::new();
    for piece in
        text.split(|c: char| !c.is_alphanumeric() && c != '_').flat_map(|word| word.split_inclusive(alone))
    {
        let word = piece.trim_end_matches(alone);
        tokens.extend([word, &piece[word.len()..]].into_iter().filter(|token| !token.is_empty()));
    }
    tokens
}

/// Precision and recall, each `None` where its text is empty. A headline at the start is ignored.
fn overlap(found: &str, gold: &Gold) -> [Option<f64>; 2] {
    let (headline, texts) =
        (tokens(gold.title.as_deref().unwrap_or_default()), [tokens(found), tokens(&gold.text)]);
    let mut counts = HashMap::<&[&str], [u32; 2]>::new();
    for (side, text) in texts.iter().enumerate() {
        let body = text.strip_prefix(&headline[..]).filter(|rest| !rest.is_empty()).unwrap_or(text);
        body.windows(body.len().clamp(1, 4))
            .for_each(|shingle| counts.entry(shingle).or_default()[side] += 1);
    }
    let shared: u32 = counts.values().map(|count| count[0].min(count[1])).sum();
    [0, 1].map(|side| {
        Some(f64::from(shared) / counts.values().map(|count| f64::from(count[side])).sum::<f64>())
            .filter(|share| !share.is_nan())
    })
}

/// Full-width letters and digits as ASCII.
fn narrow(c: char) -> char {
    if matches!(c, '０'..='ｚ') { char::from((c as u32 - 0xfee0) as u8) } else { c }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn report(set: &str, results: &[(Extraction, &Gold)]) {
    let overlaps: Vec<_> = results.iter().map(|(found, gold)| overlap(&found.article.text, gold)).collect();
    let [precision, recall] = [0, 1].map(|side| mean(overlaps.iter().filter_map(|overlap| overlap[side])));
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
    let f1 = 2.0 * precision * recall / (precision + recall);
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
