//! The stages that make the report and the rows.

use std::io::{BufRead, Write};
use std::path::Path;

use webmine_source::Row;

use super::Counts;
use super::lines::{self, ALL, Packed, Printer, by_key, incomplete};
use super::messages::{Covered, Number, ToFinish, ToGather, ToReport};
use crate::draft::Draft;
use crate::{Config, Error, Results};

/// Passes on what the report needs of the articles that it covers, which is not their texts.
///
/// # Errors
/// As [every stage](super#errors).
pub fn gather(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    by_key(input, |key, values| {
        let (mut record, mut id, mut chosen) = (None, None, None);
        for value in values {
            match value {
                ToGather::Record(Packed(given)) => record = Some(given),
                ToGather::Id(given) => id = Some(given),
                ToGather::Chosen(Packed(given)) => chosen = Some(given),
            }
        }
        let Some(chosen) = chosen else { return Ok(()) };
        let mut record = record.ok_or_else(|| incomplete(key))?;
        if let Some(id) = id {
            record.article.id = id;
        }
        out.send("report", ALL, &ToReport::Article(Packed(Covered { chosen, record })))
    })?;
    out.close()
}

/// Finds events and topics, and writes `topics.jsonl`, `report.html` and `counts.json` into a folder. This is
/// one task. If it covers only some of the articles, the report's title says so.
///
/// # Errors
/// As [every stage](super#errors), and if the folder cannot be written to.
pub fn report(config: &Config, folder: &Path, input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let (counts, articles) = read_covered(input)?;
    let numbers: Vec<Number> = articles.iter().map(|article| article.chosen.number).collect();
    let mut records = Vec::new();
    let mut firsts = Vec::new();
    for Covered { chosen, record } in articles {
        let first = chosen.first_of_group;
        firsts.push(numbers.binary_search(&first).map_err(|_| incomplete(first))?);
        records.push(*record);
    }
    let results = Results::with_groups(records, firsts);
    write_folder(&results, &counts, config, folder)?;

    let mut out = Printer(output);
    for (position, number) in numbers.into_iter().enumerate() {
        let standing = results.standing(position);
        let placed = ToFinish::Placed { event: standing.event.into(), topic: standing.topic.into() };
        out.send("finish", number, &placed)?;
    }
    out.close()
}

/// The counts over all articles, and those that the report covers, in input order.
fn read_covered(input: impl BufRead) -> Result<(Counts, Vec<Covered>), Error> {
    let mut totals = None;
    let mut articles = Vec::new();
    for line in lines::read(input) {
        let (_, message) = line?;
        match message {
            ToReport::Totals(given) => totals = Some(given),
            ToReport::Article(Packed(article)) => articles.push(article),
        }
    }
    articles.sort_unstable_by_key(|article| article.chosen.number);
    match totals {
        Some(totals) if totals.covered == articles.len() => Ok((totals.counts, articles)),
        // A task whose scheduler died sees its input end early, and must not replace the files of its retry.
        _ => Err(incomplete(ALL)),
    }
}

fn write_folder(results: &Results, counts: &Counts, config: &Config, folder: &Path) -> Result<(), Error> {
    let mut config = config.clone();
    let covered = results.articles().len() as u64;
    if covered < counts.articles {
        let part = format!("{covered} of {} articles, the most reprinted first", counts.articles);
        config.title = Some(match config.title {
            Some(title) => format!("{title} ({part})"),
            None => part,
        });
    }
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    results.write(&config, folder)?;
    let json = serde_json::to_string_pretty(counts)?;
    Draft::write(&folder.join("counts.json"), |out| writeln!(out, "{json}"))?.commit()
}

/// Prints each article's row for `articles`. One that the report does not cover has no `event` or `topic`.
///
/// # Errors
/// As [every stage](super#errors).
pub fn finish(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Printer(output);
    by_key(input, |key, values| {
        let (mut row, mut id, mut group, mut placed) = (None, None, None, None);
        for value in values {
            match value {
                ToFinish::Row(json) => row = Some(Row::parse(&json)?),
                ToFinish::Id(given) => id = Some(given),
                ToFinish::Group(given) => group = Some(given),
                ToFinish::Placed { event, topic } => placed = Some((event, topic)),
            }
        }
        let mut row = row.ok_or_else(|| incomplete(key))?;
        let Some(id) = id.ok_or_else(|| incomplete(key))? else { return Ok(()) };
        if row.id() != id {
            row.set("id", &id);
        }
        let (event, topic) = placed.unzip();
        row.set("group", &group.unwrap_or(id));
        row.set("event", &event);
        row.set("topic", &topic);
        out.send_row("articles", key, &row)
    })?;
    out.close()
}
