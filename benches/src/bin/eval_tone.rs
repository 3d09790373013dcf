//! Macro F1 of tone, for whole texts and towards subjects: `eval_tone DIR [--validate] [FILTER]`.
//!
//! `DIR/tone` and `DIR/subjects` hold `<set>.train.jsonl.gz` and `<set>.test.jsonl.gz`, with `title` or `text`, and
//! `label` or `subjects`, an object of name to label. `--validate` leaves the test files unread, for tuning: every fifth
//! training row takes their place. `FILTER` keeps the sets whose names contain it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use webmine::classify::{Polarity, Span, ToneAnalyzer, ToneExample, Trainer};
use webmine::learn::metrics::Confusion;
use webmine::source::Reader;

const TEXT_SETS: [&str; 6] = ["bdci2019", "bdci2019body", "finance", "weibo", "phrasebank", "newsmtsc"];
const SUBJECT_SETS: [&str; 4] = ["finnsp", "cfsc", "cars", "sentfin"];
/// The label of a set that only tells negative from the rest.
const OTHER: &str = "other";
/// How many rows the small corrections have.
const FEW: [usize; 3] = [15, 50, 300];

struct Labelled {
    title: String,
    body: String,
    label: Option<Polarity>,
    subjects: BTreeMap<String, String>,
}

impl Labelled {
    fn text(&self) -> (&str, &str) {
        (&self.title, &self.body)
    }

    fn spans(&self) -> Vec<Vec<Span>> {
        self.subjects.keys().map(|name| Span::find(self.text(), name)).collect()
    }

    fn example(&self) -> ToneExample<'_> {
        let mut example = ToneExample::new(self.text());
        if let Some(label) = self.label {
            example = example.tone(label);
        }
        for (spans, label) in self.spans().into_iter().zip(self.subjects.values()) {
            example = example.subject(spans, label.parse().unwrap_or(Polarity::Neutral));
        }
        example
    }
}

fn read(path: &str) -> Result<Vec<Labelled>> {
    let rows = Reader::default().rows(path)?.map(|row| {
        let row = row?;
        let (article, label) =
            (row.undated_article(), row.get("label").map(|label| label.parse()).transpose()?);
        let subjects = if label.is_none() { row.value("subjects")? } else { BTreeMap::new() };
        Ok(Labelled { title: article.title, body: article.text, label, subjects })
    });
    rows.collect()
}

/// The rows to train on, and those to test on.
fn split(stem: &str, validate: bool) -> Result<[Vec<Labelled>; 2]> {
    let train = read(&format!("{stem}.train.jsonl.gz"))?;
    if !validate {
        return Ok([train, read(&format!("{stem}.test.jsonl.gz"))?]);
    }
    let mut parts = [Vec::new(), Vec::new()];
    for (row, number) in train.into_iter().zip(1..) {
        parts[usize::from(number % 5 == 0)].push(row);
    }
    Ok(parts)
}

/// Where no row is neutral, the sign of the score decides.
fn texts_f1(analyzer: &ToneAnalyzer, rows: &[Labelled]) -> f64 {
    let has_neutral = rows.iter().any(|row| row.label == Some(Polarity::Neutral));
    let said = |row: &Labelled| match analyzer.analyze(row.text()) {
        tone if has_neutral => tone.polarity,
        tone if tone.score < 0.0 => Polarity::Negative,
        _ => Polarity::Positive,
    };
    rows.iter()
        .filter_map(|row| Some((row.label?.as_str(), said(row).as_str())))
        .collect::<Confusion>()
        .macro_f1()
}

/// Macro F1 over all subjects, and over those of the texts whose subjects differ in label.
fn subjects_f1(analyzer: &ToneAnalyzer, rows: &[Labelled]) -> String {
    let is_two_way = rows.iter().flat_map(|row| row.subjects.values()).any(|label| label == OTHER);
    let (mut all, mut differing) = (Confusion::new(), Confusion::new());
    for row in rows {
        let differ = row.subjects.values().min() != row.subjects.values().max();
        for (truth, said) in row.subjects.values().zip(analyzer.towards(row.text(), &row.spans())) {
            let said = said.map_or(Polarity::Neutral, |said| said.tone);
            let said = if is_two_way && said != Polarity::Negative { OTHER } else { said.as_str() };
            all.add(truth, said);
            if differ {
                differing.add(truth, said);
            }
        }
    }
    format!("{:.3} ({:.3})", all.macro_f1(), differing.macro_f1())
}

fn correct<'a>(rows: impl IntoIterator<Item = &'a Labelled>) -> Result<ToneAnalyzer> {
    Ok(Trainer::default().fit_tone(rows.into_iter().map(Labelled::example))?)
}

fn main() -> Result<()> {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|arg| arg == "--validate");
    let folder = words.first().context("usage: eval_tone DIR [--validate] [FILTER]")?;
    let (validate, filter) = (!flags.is_empty(), words.get(1).map_or("", String::as_str));
    for name in TEXT_SETS.iter().filter(|name| name.contains(filter)) {
        let [train, test] = split(&format!("{folder}/tone/{name}"), validate)?;
        print!("{name:14}built-in {:.3}", texts_f1(ToneAnalyzer::builtin(), &test));
        for count in FEW {
            // The worst of three samples, each spread over all rows.
            let mut worst = f64::INFINITY;
            for start in 0..3 {
                let sample = train.iter().skip(start).step_by((train.len() / count).max(1)).take(count);
                worst = worst.min(texts_f1(&correct(sample)?, &test));
            }
            print!("  {count} rows {worst:.3}");
        }
        println!("  all rows {:.3}", texts_f1(&correct(&train)?, &test));
    }
    for name in SUBJECT_SETS.iter().filter(|name| name.contains(filter)) {
        let [train, test] = split(&format!("{folder}/subjects/{name}"), validate)?;
        let [builtin, trained] =
            [ToneAnalyzer::builtin(), &correct(&train)?].map(|model| subjects_f1(model, &test));
        println!("{name:14}built-in {builtin}  all rows {trained}");
    }
    Ok(())
}
