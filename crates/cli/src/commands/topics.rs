//! `webmine topics`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use webmine::core::Article;
use webmine::learn::file::AtomicFile;
use webmine::opinion::{Analysis, Grouping, Item, Mention, Profile, group};
use webmine::source::Row;
use webmine::text::Segmenter;

use crate::shell::Shell;

/// Add to each row its `event` (one happening) and its `topic` (the running story)
///
/// Both are the id of their earliest article. Rows that share a `group` are reprints and stay together.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine dedup news.jsonl | webmine topics - --stats topics.jsonl")]
pub struct Args {
    /// A JSON Lines, CSV or TSV file, or - for standard input
    rows: OsString,
    /// Also write a row of statistics for each topic, using the rows' `keywords`, `label` and `tone`
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let (mut rows, articles) = shell.articles(&args.rows)?;
    let segmenter = Segmenter::new();
    let profile =
        |article: &Article| Profile::new(&segmenter.segment(&article.title, Profile::lead(&article.text)));
    let profiles: Vec<_> = articles.par_iter().map(profile).collect();

    let mut firsts = HashMap::new();
    let item = |at: usize| Item {
        profile: &profiles[at],
        published: articles[at].published,
        group: rows[at].get("group").map_or(at, |group| *firsts.entry(group.into_owned()).or_insert(at)),
    };
    let items: Vec<_> = (0..rows.len()).map(item).collect();
    let grouping = group(&items);
    if let Some(path) = &args.stats {
        write_stats(path, &rows, &articles, &items, &grouping).with_context(|| path.display().to_string())?;
    }

    let mut out = shell.output();
    for (at, row) in rows.iter_mut().enumerate() {
        row.set("event", &articles[grouping.events[at]].id);
        row.set("topic", &articles[grouping.topics[at]].id);
        out.row(row)?;
    }
    out.finish()
}

fn write_stats(
    path: &Path,
    rows: &[Row],
    articles: &[Article],
    items: &[Item],
    grouping: &Grouping,
) -> anyhow::Result<()> {
    let added: Vec<(_, Option<Cow<str>>)> =
        rows.iter().map(|row| (row.list("keywords"), row.get("label"))).collect();
    let mention = |at: usize| Mention {
        group: &articles[items[at].group].id,
        event: &articles[grouping.events[at]].id,
        topic: &articles[grouping.topics[at]].id,
        keywords: &added[at].0,
        label: added[at].1.as_deref(),
        tone: rows[at].value("tone").ok(),
        ..Mention::from(&articles[at])
    };
    let mentions: Vec<_> = (0..rows.len()).map(mention).collect();
    let mut file = AtomicFile::create(path)?;
    for topic in Analysis::new(&mentions).found() {
        serde_json::to_writer(&mut file, &topic)?;
        file.write_all(b"\n")?;
    }
    Ok(file.commit()?)
}
