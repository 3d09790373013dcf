//! `webmine dedup`.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};
use webmine::core::Article;
use webmine::dedup::{Dedup, Groups, Method, Subject};

use crate::output::Printing;
use crate::shell::{Collection, Shell, Usage};

/// Group reprints: add `group`, the id of the first article that each row is a copy of
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  webmine extract pages/ | webmine dedup -\n  webmine dedup news.jsonl --explain a17 b4"
)]
pub struct Args {
    /// A JSON Lines, CSV, TSV or Excel file, or - for standard input
    rows: OsString,
    /// Instead of the rows, print why these two are or are not reprints, and what they share
    #[arg(long, num_args = 2, value_name = "ID", action = clap::ArgAction::Set)]
    explain: Vec<String>,
    /// A TOML file as for `analyze`, whose [reprints] the options below override
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// `passages` (the default), or the published `title-time`, which also asks for like titles and near dates
    #[arg(long, value_name = "NAME")]
    method: Option<Method>,
    /// How much of the shorter text must be in the longer, from 0 to 1 [default: 0.68]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_shorter: Option<f32>,
    /// How much of the longer text that must be, from 0 to 1 [default: 0.27]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_longer: Option<f32>,
    /// Never pair articles published more than this many days apart [default: no limit; 3 for title-time]
    #[arg(long, value_name = "DAYS")]
    max_days: Option<u32>,
    #[command(flatten)]
    printing: Printing,
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(args.config.as_deref())?;
    let mut dedup = config.reprints;
    if let Some(method) = args.method {
        dedup = dedup.method(method);
    }
    if let Some(share) = args.min_shorter {
        dedup = dedup.min_shorter(share);
    }
    if let Some(share) = args.min_longer {
        dedup = dedup.min_longer(share);
    }
    if let Some(days) = args.max_days {
        dedup = dedup.max_days(days);
    }

    let Collection { rows, heads, read } =
        shell.collection(&args.rows, config.timezone, |article, _| dedup.prepare(&article))?;
    if !rows.is_empty() && rows.iter().all(|row| row.get("text").is_none()) {
        shell.note("no row has a `text`, so only identical titles are grouped");
    }
    let article = |at: usize| Article { published: heads[at].published, ..rows[at].undated_article() };
    let Ok(groups) = dedup.group_prepared(&heads, read, |at| Ok::<_, Infallible>(Cow::Owned(article(at))));
    let mut out = shell.output_to(args.printing)?;
    if let [a, b] = &args.explain[..] {
        let pair = [position(&heads, a)?, position(&heads, b)?];
        out.json(&explain(&dedup, &groups, pair, &pair.map(article)))?;
    } else {
        for (mut row, &first) in rows.into_iter().zip(groups.firsts()) {
            row.set_keeping("group", &heads[first].id);
            out.row(&row)?;
        }
    }
    out.finish()
}

fn position(articles: &[Article], id: &str) -> Result<usize, Usage> {
    articles
        .iter()
        .position(|article| article.id == id)
        .ok_or_else(|| Usage(format!("--explain: no row has the id {id:?}")))
}

fn explain(dedup: &Dedup, groups: &Groups, pair: [usize; 2], articles: &[Article; 2]) -> Value {
    let [a, b] =
        [0, 1].map(|side| Subject { article: &articles[side], boilerplate: groups.boilerplate(pair[side]) });
    let comparison = dedup.compare(a, b);
    let (a, b) = (a.article, b.article);
    // Characters rather than bytes, as Python and spreadsheets count.
    let starts = [a, b].map(|article| article.text.char_indices().map(|(at, _)| at).collect::<Vec<_>>());
    let chars = |side: usize, bytes: &Range<usize>| {
        [bytes.start, bytes.end].map(|at| starts[side].partition_point(|&start| start < at))
    };
    let passages = (comparison.passages.iter())
        .map(|passage| json!({"a": chars(0, &passage.a), "b": chars(1, &passage.b), "text": a.text[passage.a.clone()]}));
    let round = |share: f32| (f64::from(share) * 1000.0).round() / 1000.0;
    json!({
        "a": a.id,
        "b": b.id,
        "same_group": groups.firsts()[pair[0]] == groups.firsts()[pair[1]],
        "verdict": comparison.verdict,
        "coverage_a": round(comparison.coverage_a),
        "coverage_b": round(comparison.coverage_b),
        "score_a": round(comparison.score_a),
        "score_b": round(comparison.score_b),
        "title_similarity": round(comparison.title_similarity),
        "figures": comparison.figures,
        "passages": passages.collect::<Value>(),
    })
}
