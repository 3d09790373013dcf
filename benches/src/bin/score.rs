//! Scores any tool's answers as the evaluation programs score webmine's, for `benches/peers`: `score MEASURE`.
//!
//! Standard input is a JSON array of `{"gold": a row of the data set, "found": the answer}`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use webmine::learn::metrics::Confusion;
use webmine::learn::partition::Agreement;
use webmine::text::fold_str;
use webmine_benches::measures::{self, Body, FieldTally, HELD_OUT_HALF, Reprint, mean};

const TOP_KEYWORDS: usize = 5;

/// The fields of all the sets. Each set has a few of them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Gold {
    id: String,
    title: Option<String>,
    text: String,
    group: String,
    unsure: Vec<String>,
    keywords: Vec<String>,
    label: String,
    topic: String,
    site: String,
    cluster: String,
    fields: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Answer<T> {
    gold: Gold,
    found: T,
}

fn read<T: DeserializeOwned>() -> Result<Vec<Answer<T>>> {
    Ok(serde_json::from_str(&io::read_to_string(io::stdin())?)?)
}

fn text(answers: &[Answer<String>]) -> f64 {
    let bodies = answers.iter().map(|Answer { gold, found }| Body {
        found,
        gold: &gold.text,
        title: gold.title.as_deref().unwrap_or_default(),
    });
    measures::text_scores(bodies).f1
}

fn reprints(answers: Vec<Answer<String>>) -> f64 {
    let (gold, found): (Vec<_>, Vec<_>) = answers
        .into_iter()
        .map(|Answer { gold: Gold { id, group, unsure, .. }, found }| (Reprint { id, group, unsure }, found))
        .unzip();
    measures::reprint_scores(&gold, &found, true).scores.f1
}

fn keywords(answers: &[Answer<Vec<String>>]) -> f64 {
    let fold = |keyword: &String| fold_str(keyword.trim());
    mean(answers.iter().map(|Answer { gold, found }| {
        let wanted = BTreeSet::from_iter(gold.keywords.iter().map(fold));
        measures::keyword_f1(&wanted, &Vec::from_iter(found.iter().map(fold)), TOP_KEYWORDS)
    }))
}

fn confusion(answers: &[Answer<String>]) -> Confusion {
    let mut confusion = Confusion::new();
    for Answer { gold, found } in answers {
        confusion.add(&gold.label, found);
    }
    confusion
}

fn events(answers: &[Answer<String>]) -> f64 {
    let events: Vec<_> = answers.iter().map(|answer| answer.gold.topic.as_str()).collect();
    let found: Vec<_> = answers.iter().map(|answer| &answer.found).collect();
    measures::b_cubed_of(&events, &found, &measures::rows_of_half(&events, Some(HELD_OUT_HALF))).f1
}

fn kinds(answers: &[Answer<String>]) -> f64 {
    let sites = answers.chunk_by(|a, b| a.gold.site == b.gold.site);
    mean(
        sites.map(|pages| {
            Agreement::new(pages.iter().map(|page| (&page.gold.cluster, &page.found))).f_measure()
        }),
    )
}

fn fields(answers: &[Answer<BTreeMap<String, Option<String>>>]) -> f64 {
    let mut tallies = BTreeMap::<_, FieldTally>::new();
    for Answer { gold, found } in answers {
        for (name, accepted) in &gold.fields {
            tallies
                .entry((&gold.site, name))
                .or_default()
                .add(accepted, found.get(name).and_then(Option::as_deref));
        }
    }
    mean(tallies.values().filter_map(FieldTally::f1))
}

fn main() -> Result<()> {
    let score = match std::env::args().nth(1).as_deref() {
        Some("text") => text(&read()?),
        Some("reprints") => reprints(read()?),
        Some("keywords") => keywords(&read()?),
        Some("accuracy") => confusion(&read()?).accuracy(),
        Some("macro-f1") => confusion(&read()?).macro_f1(),
        Some("events") => events(&read()?),
        Some("kinds") => kinds(&read()?),
        Some("fields") => fields(&read()?),
        _ => bail!("usage: score text|reprints|keywords|accuracy|macro-f1|events|kinds|fields < ANSWERS"),
    };
    println!("{score}");
    Ok(())
}
