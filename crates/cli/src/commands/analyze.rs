//! `webmine analyze`.

use std::ffi::OsString;
use std::path::PathBuf;

use webmine::monitor::{Job, Pipeline, Progress, Summary};

use crate::filter::Filters;
use crate::network::Network;
use crate::shell::{Shell, Usage};

/// The main job: extract, group reprints, find keywords, categories, tone and topics, and write a report
///
/// Writes articles.jsonl, topics.jsonl, report.html and, for pages that are no article, skipped.jsonl. Run
/// again after an interruption, it goes on where it stopped.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine analyze pages/ crawl.warc.gz news.csv --out results")]
pub struct Args {
    /// Pages, folders, WARCs, rows, feeds, OPML, URLs or - [default: the configuration's feeds]
    #[arg(value_name = "INPUT", required_unless_present = "config")]
    inputs: Vec<OsString>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A TOML file that names topics, trained models, a dictionary and stop words
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Request the pages that saved feeds link to
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    network: Network,
}

pub fn run(mut args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(args.config.as_deref())?;
    if args.inputs.is_empty() {
        args.inputs = config
            .feeds
            .iter()
            .map(|feed| feed.url.reveal().map(OsString::from))
            .collect::<Result<_, _>>()?;
        anyhow::ensure!(
            !args.inputs.is_empty(),
            Usage("give an INPUT, or `feeds` in the configuration".into())
        );
    }
    let client = args.network.or_delay(config.delay).client(shell, &args.inputs);
    let pipeline = Pipeline::new(config)?;
    let job = Job::new(&pipeline).reader(shell.reader()).filter(args.filters.filter(shell)?).fetcher(client);
    let summary = job.fetch_saved(args.fetch).run(&args.inputs, &args.out, |progress| match progress {
        Progress::Resumed(records) => shell.note(format_args!("resuming after {records} records")),
        Progress::Failure(error) => shell.fail(error),
        _ => shell.tick(),
    })?;
    let Summary { articles, stories, topics, skipped, filtered, failures, .. } = summary;
    let others =
        [("not articles (see skipped.jsonl)", skipped), ("filtered out", filtered), ("failed", failures)];
    let others: String = others
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!(", {what}: {count}"))
        .collect();
    shell.note(format_args!("articles: {articles}, stories: {stories}, topics: {topics}{others}"));
    shell.note(format_args!("the report is {}", args.out.join("report.html").display()));
    Ok(())
}
