//! `webmine analyze`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use webmine::monitor::{Job, Pipeline, Progress, Summary};
use webmine::rss::Secrets;
use webmine::source::RowFormat;

use crate::filter::Filters;
use crate::network::Network;
use crate::shell::{LONG_ARTICLES, Shell, Usage};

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
    /// Also write articles.csv
    #[arg(long)]
    csv: bool,
    /// Also write articles.xlsx
    #[arg(long)]
    xlsx: bool,
    /// Find each row's label, tone, keywords and summary anew, and keep its own as own_label and so on
    #[arg(long)]
    recompute: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    network: Network,
}

pub fn run(mut args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = shell.config(args.config.as_deref())?;
    let mut secrets = Vec::new();
    if args.inputs.is_empty() {
        for feed in &config.feeds {
            let address = feed.url.reveal()?;
            secrets.push(Secrets::of(&address));
            args.inputs.push(address.into());
        }
        anyhow::ensure!(
            !args.inputs.is_empty(),
            Usage("give an INPUT, or `feeds` in the configuration".into())
        );
    }
    let client = args.network.or_delay(config.delay).client(shell, &args.inputs);
    let pipeline = Pipeline::new(config)?;
    let tables = [args.csv.then_some(RowFormat::Csv), args.xlsx.then_some(RowFormat::Xlsx)];
    let job = Job::new(&pipeline)
        .reader(shell.reader())
        .filter(args.filters.filter(shell)?)
        .fetcher(client)
        .tables(tables.into_iter().flatten())
        .fetch_saved(args.fetch)
        .recompute(args.recompute);
    let summary = job.run(&args.inputs, &args.out, |progress| match progress {
        Progress::Resumed(records) => shell.note(format_args!("resuming after {records} records")),
        Progress::Failure(error) => shell.fail(without_secrets(error.to_string(), &secrets)),
        _ => shell.tick(),
    })?;
    note_summary(summary, &args.out, shell);
    Ok(())
}

fn without_secrets(mut message: String, feeds: &[Secrets]) -> String {
    for secrets in feeds {
        message = secrets.hide(message);
    }
    message
}

fn note_summary(summary: Summary, folder: &Path, shell: &Shell) {
    let Summary { articles, stories, topics, skipped, filtered, undated, long, failures, .. } = summary;
    shell.messages.count("not articles (see skipped.jsonl)", skipped);
    shell.messages.count("filtered out", filtered - undated);
    shell.messages.count("undated, under a date filter", undated);
    shell.messages.count(LONG_ARTICLES, long);
    shell.messages.count("failed", failures);
    let others = shell.messages.take_counts().map_or(String::new(), |counts| format!("; {counts}"));
    shell.note(format_args!("the report is {}", folder.join("report.html").display()));
    shell.note(format_args!("articles: {articles}, stories: {stories}, topics: {topics}{others}"));
}
