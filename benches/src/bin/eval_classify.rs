//! Accuracy of categories: `eval_classify DIR [--validate] [FILTER]`.
//!
//! `DIR/classify` holds `<set>.train.jsonl.gz` and `<set>.test.jsonl.gz`, with `label` and `title` or
//! `text`. `--validate` leaves the test files unread, for tuning: every fifth training row takes their place, and the
//! built-in model is scored on all training rows. `FILTER` keeps the lines whose names contain it.

use anyhow::{Context, Result};
use strum::VariantArray;
use webmine::classify::{Classifier, Method, Trainer};
use webmine::learn::metrics::calibration_error;
use webmine::source::Reader;

/// The built-in categories that count as right for a publisher's section.
const SECTIONS: [(&str, &str); 15] = [
    ("sports", "sport"),
    ("entertainment", "entertainment"),
    ("game", "games"),
    ("education", "education"),
    ("finance stocks business", "economy"),
    ("realty", "property"),
    ("science tech scitech", "technology"),
    ("society", "society"),
    ("politics", "politics world military"),
    ("world", "politics world military"),
    ("military", "military"),
    ("car", "cars"),
    ("travel", "travel"),
    ("regimen", "health"),
    ("culture", "culture"),
];

struct Labelled {
    title: String,
    body: String,
    label: String,
}

impl Labelled {
    fn text(&self) -> (&str, &str) {
        (&self.title, &self.body)
    }
}

struct Set {
    rows: Vec<Labelled>,
    /// Where the rows to train on end, and those to test on start.
    split: usize,
    /// Where the rows that the built-in model is scored on start.
    builtin: usize,
}

fn read(stem: &str, validate: bool) -> Result<Set> {
    let part = |name| -> Result<Vec<Labelled>> {
        let rows = Reader::default().rows(format!("{stem}.{name}.jsonl.gz"))?.map(|row| {
            let row = row?;
            let article = row.undated_article();
            Ok(Labelled { title: article.title, body: article.text, label: row.require("label")?.into() })
        });
        rows.collect()
    };
    let mut rows = part("train")?;
    let split = rows.len();
    if validate {
        let mut numbered: Vec<_> = (1..).zip(rows).collect();
        numbered.sort_by_key(|(number, _)| number % 5 == 0);
        return Ok(Set {
            rows: numbered.into_iter().map(|(_, row)| row).collect(),
            split: split - split / 5,
            builtin: 0,
        });
    }
    rows.extend(part("test")?);
    Ok(Set { rows, split, builtin: split })
}

/// Accuracy, mean confidence and calibration error.
fn summary<'a>(model: &Classifier, rows: impl Iterator<Item = (&'a Labelled, Vec<&'a str>)>) -> String {
    let judge = |(row, right): (&Labelled, Vec<&str>)| {
        model
            .classify(row.text())
            .map_or((0.0, false), |said| (said.confidence, right.contains(&&*said.label)))
    };
    let results: Vec<_> = rows.map(judge).collect();
    let accuracy = results.iter().filter(|result| result.1).count() as f32 / results.len() as f32;
    let confidence = results.iter().map(|result| result.0).sum::<f32>() / results.len() as f32;
    format!("{accuracy:.4}  confidence {confidence:.3}  calibration error {:.3}", calibration_error(results))
}

fn builtin_categories(set: &Set) -> String {
    let rows = set.rows[set.builtin..].iter().filter_map(|row| {
        let section = SECTIONS.iter().find(|(names, _)| names.split(' ').any(|name| name == row.label))?;
        Some((row, section.1.split(' ').collect()))
    });
    summary(Classifier::builtin(), rows)
}

fn trained_categories(set: &Set, trainer: &Trainer) -> Result<String> {
    let (train, test) = set.rows.split_at(set.split);
    let model = trainer.fit(train.iter().map(|row| (row.text(), &row.label)))?;
    Ok(summary(&model, test.iter().map(|row| (row, vec![&*row.label]))))
}

/// Accuracy, after correcting the built-in model with so many rows of every second category, on those and on the others.
fn corrections(set: &Set, count: usize) -> Result<String> {
    let category = |row: &Labelled| {
        let section =
            SECTIONS.iter().position(|(names, _)| names.split(' ').any(|name| name == row.label))?;
        (!SECTIONS[section].1.contains(' ')).then_some((SECTIONS[section].1, section % 2 == 0))
    };
    let (train, test) = set.rows.split_at(set.split);
    let taught: Vec<_> = labelled(train, category, true).collect();
    let sample = taught.iter().copied().step_by((taught.len() / count.max(1)).max(1)).take(count);
    let model = if count == 0 { Classifier::builtin().clone() } else { Trainer::default().fit(sample)? };
    let [taught, others] =
        [true, false].map(|taught| model.evaluate(labelled(test, category, taught)).accuracy());
    Ok(format!("{taught:.4}  other categories {others:.4}"))
}

/// The rows of the categories that are `taught`, or of those that are not.
fn labelled(
    rows: &[Labelled],
    category: impl Fn(&Labelled) -> Option<(&'static str, bool)>,
    taught: bool,
) -> impl Iterator<Item = ((&str, &str), &'static str)> {
    rows.iter().filter_map(move |row| {
        category(row).filter(|found| found.1 == taught).map(|found| (row.text(), found.0))
    })
}

fn main() -> Result<()> {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|arg| arg == "--validate");
    let folder = words.first().context("usage: eval_classify DIR [--validate] [FILTER]")?;
    let (validate, filter) = (!flags.is_empty(), words.get(1).map_or("", String::as_str));
    let report =
        |task: &str, model: &str, set: &str, figures: &dyn Fn(&Set) -> Result<String>| -> Result<()> {
            let name = format!("{task} {model} {set}");
            if name.contains(filter) {
                println!("{name:34}{}", figures(&read(&format!("{folder}/{task}/{set}"), validate)?)?);
            }
            Ok(())
        };
    for name in ["thucnews", "nlpcc2017", "agnews"] {
        report("classify", "built-in", name, &|set| Ok(builtin_categories(set)))?;
        for &method in Method::VARIANTS {
            let trainer = Trainer::default().method(method);
            report("classify", &method.to_string(), name, &|set| trained_categories(set, &trainer))?;
        }
        report("classify", "title-length", name, &|set| {
            trained_categories(set, &Trainer::default().title_length(true))
        })?;
        report("classify", "no-background", name, &|set| {
            trained_categories(set, &Trainer::default().background(false))
        })?;
    }
    for count in [0, 14, 100, 1000, 8000] {
        report("classify", &format!("corrected-{count}"), "thucnews", &|set| corrections(set, count))?;
    }
    Ok(())
}
