//! The stages that make the report and the rows.

use std::io::{BufRead, Write};
use std::path::Path;

use webmine_source::Row;

use super::lines::{self, ALL, Outbox, Packed, ToFinish, ToGather, ToReport, by_key, incomplete};
use crate::draft::Draft;
use crate::{Config, Error, Results};

/// Passes on what the report needs of the articles that it covers, which is not their texts.
pub fn gather(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
    by_key(input, |key, values| {
        let (mut facts, mut id, mut chosen) = (None, None, None);
        for value in values {
            match value {
                ToGather::Facts(Packed(given)) => facts = Some(given),
                ToGather::Id(given) => id = Some(given),
                ToGather::Chosen(Packed(given)) => chosen = Some(given),
            }
        }
        let Some((number, first)) = chosen else { return Ok(()) };
        let mut facts = facts.ok_or_else(|| incomplete(key))?;
        if let Some(id) = id {
            facts.article.id = id;
        }
        out.send("report", ALL, &ToReport::Facts(Packed((number, first, facts))))
    })?;
    out.close()
}

/// Finds events and topics, and writes `topics.jsonl`, `report.html` and `counts.json` into a folder. This is
/// one task. If it covers only some of the articles, the report's title says so.
pub fn report(config: &Config, folder: &Path, input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let (mut totals, mut facts) = (None, Vec::new());
    for line in lines::read(input) {
        match line?.1 {
            ToReport::Totals(counts, covered) => totals = Some((counts, covered)),
            ToReport::Facts(Packed(one)) => facts.push(one),
        }
    }
    // A task whose scheduler died sees its input end early, and must not replace the files of its retry.
    let (counts, covered) =
        totals.filter(|(_, covered)| *covered == facts.len()).ok_or_else(|| incomplete(ALL))?;
    facts.sort_unstable_by_key(|(number, ..)| *number);
    let numbers: Vec<_> = facts.iter().map(|(number, ..)| *number).collect();
    let firsts =
        facts.iter().map(|(_, first, _)| numbers.binary_search(first).map_err(|_| incomplete(first)));
    let firsts = firsts.collect::<Result<_, _>>()?;
    let results = Results::with_groups(facts.into_iter().map(|(.., one)| *one).collect(), firsts);

    let mut config = config.clone();
    if (covered as u64) < counts.articles {
        let part = format!("{covered} of {} articles, the most reprinted first", counts.articles);
        config.title = Some(config.title.map_or(part.clone(), |title| format!("{title} ({part})")));
    }
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    results.write(&config, folder)?;
    Draft::write(&folder.join("counts.json"), |out| {
        writeln!(out, "{}", serde_json::to_string_pretty(&counts)?)
    })?
    .commit()?;

    let mut out = Outbox(output);
    for (position, number) in numbers.into_iter().enumerate() {
        let standing = results.standing(position);
        out.send(
            "finish",
            number,
            &ToFinish::Placed { event: standing.event.into(), topic: standing.topic.into() },
        )?;
    }
    out.close()
}

/// Prints each article's row for `articles`. One that the report does not cover has no `event` or `topic`.
pub fn finish(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    let mut out = Outbox(output);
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
