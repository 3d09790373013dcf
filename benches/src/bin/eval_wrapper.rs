//! Scores wrapper induction on labelled detail pages.
//!
//! `eval_wrapper DIR [SITE...]`: pages are `DIR/<site>/<id>.html`, and `DIR/fields.gold.jsonl` has rows of `site`,
//! `id`, `split` (`train` or `test`) and `fields`, an object of name to accepted values. With no site named, all
//! are scored. Wrong answers go to standard error.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use webmine::cluster::{Example, Wrapper};
use webmine::core::Page;
use webmine_benches::measures::FieldTally;

#[derive(serde::Deserialize)]
struct Row {
    site: String,
    id: String,
    split: String,
    fields: BTreeMap<String, Vec<String>>,
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().context("usage: eval_wrapper DIR [SITE...]")?;
    let (folder, wanted): (_, Vec<_>) = (Path::new(&folder), arguments.collect());
    let mut sites: BTreeMap<String, Vec<(Row, Page)>> = BTreeMap::new();
    for line in std::fs::read_to_string(folder.join("fields.gold.jsonl"))?.lines() {
        let row: Row = serde_json::from_str(line)?;
        if wanted.is_empty() || wanted.contains(&row.site) {
            let bytes = std::fs::read(folder.join(&row.site).join(format!("{}.html", row.id)))?;
            let page = Page::new(format!("{}/{}", row.site, row.id), bytes);
            sites.entry(row.site.clone()).or_default().push((row, page));
        }
    }
    for (shown, with_others) in [(3, true), (3, false), (2, false), (1, false)] {
        let mut scores = Vec::new();
        for rows in sites.values() {
            scores.extend(score(rows, shown, with_others)?);
        }
        let others = if with_others { ", and the other pages unlabelled" } else { "" };
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        println!("F1 {mean:.3} over {} fields from {shown} examples{others}", scores.len());
    }
    Ok(())
}

/// The F1 of each of a site's fields that has a value on some test page.
fn score(rows: &[(Row, Page)], shown: usize, with_others: bool) -> anyhow::Result<Vec<f64>> {
    let (train, test): (Vec<_>, Vec<_>) = rows.iter().partition(|(row, _)| row.split == "train");
    let examples = train.iter().take(shown).map(|(row, page)| {
        let given = row.fields.iter().filter_map(|(name, values)| Some((name, values.first()?)));
        given.fold(Example::new(page), |example, (name, value)| example.field(name, value))
    });
    let others: Vec<_> = test.iter().filter(|_| with_others).map(|(_, page)| page.clone()).collect();
    let wrapper = Wrapper::learn(&examples.collect::<Vec<_>>(), &others)?.wrapper;

    let mut tallies: BTreeMap<&str, FieldTally> = BTreeMap::new();
    for (row, page) in test {
        let scraped = wrapper.scrape(page)?;
        for (name, accepted) in &row.fields {
            let said = scraped.get(name);
            let hit = tallies.entry(name).or_default().add(accepted, said);
            if with_others && !hit && (said.is_some() || !accepted.is_empty()) {
                eprintln!(
                    "{} {name}: {said:?}, not {accepted:?}{}",
                    page.id,
                    if scraped.fits { "" } else { " (no fit)" }
                );
            }
        }
    }
    Ok(tallies.values().filter_map(FieldTally::f1).collect())
}
