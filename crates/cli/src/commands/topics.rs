//! `webmine topics`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use webmine::core::Article;
use webmine::monitor::{Builtin, Notes, Pipeline, Record, Results};
use webmine::opinion::Profile;
use webmine::source::Row;

use crate::output::Printing;
use crate::setup::Setup;
use crate::shell::{Collection, Shell};

/// Add to each row its `event` (one happening) and its `topic` (a series of related events)
///
/// Both are the id of their earliest article. Rows that share a `group` are reprints and stay together. If the
/// configuration names topics, `on_topics` is added too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine dedup news.jsonl | webmine topics - --stats topics.jsonl")]
pub struct Args {
    /// A JSON Lines, CSV, TSV or Excel file, or - for standard input
    rows: OsString,
    /// Also write a row of statistics for each topic, using the rows' `keywords`, `label` and `tone`
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Also add each row's grave `facts`: deaths, a magnitude, a probe, a recall and the like
    #[arg(long)]
    facts: bool,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    printing: Printing,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = args.setup.config(shell)?;
    let has_topics = !config.topics.is_empty();
    let has_facts = args.facts || args.stats.is_some();
    let mut stages = vec![Builtin::OnTopics, Builtin::Profile];
    if has_facts {
        stages.push(Builtin::Facts);
    }
    let pipeline = Pipeline::builder().config(config).only(&stages).build()?;
    let annotate = |article: Article, row: &Row| {
        let mut record = Record::from(article);
        record.notes = Notes::from_row(row);
        if !has_topics && !has_facts {
            record.article.text.truncate(Profile::lead(&record.article.text).len());
        }
        let mut record = pipeline.annotate(record);
        record.article.text = String::new();
        record
    };
    let Collection { rows, heads, read: mut records } =
        shell.collection(&args.rows, pipeline.config().timezone, annotate)?;
    for (record, head) in records.iter_mut().zip(heads) {
        record.rename(head.id);
    }
    let mut groups = HashMap::new();
    let first = |at: usize| rows[at].get("group").map_or(at, |group| *groups.entry(group).or_insert(at));
    let results = Results::with_groups(records, (0..rows.len()).map(first).collect());
    if let Some(path) = args.stats.as_ref().filter(|_| !rows.is_empty()) {
        results.write_topics(pipeline.config(), path)?;
    }

    let mut out = shell.output_to(args.printing)?;
    for (at, mut row) in rows.into_iter().enumerate() {
        if has_topics {
            row.set("on_topics", &results.articles()[at].notes.on_topics);
        }
        if args.facts {
            row.set_keeping("facts", &results.articles()[at].notes.facts);
        }
        row.set_keeping("event", results.standing(at).event);
        row.set_keeping("topic", results.standing(at).topic);
        out.row(&row)?;
    }
    out.finish()
}
