//! `webmine keywords`.

use std::ffi::OsString;
use std::path::PathBuf;

use webmine::keywords::Method;
use webmine::monitor::Pipeline;

use crate::output::Printing;
use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's keywords, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine extract pages/ | webmine keywords --top 5 --summary 2 -")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV, TSV or Excel, or - for standard input
    rows: OsString,
    /// The most keywords for a row
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// A model from `train keywords` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// `ranker`, or the published `weighted-tfidf`
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Also add `keyword_details`: each keyword's folded term, score and byte positions
    #[arg(long)]
    details: bool,
    /// Also add a `summary` of at most this many sentences
    #[arg(long, value_name = "SENTENCES")]
    summary: Option<usize>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    printing: Printing,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    config.models.keywords = args.model.or(config.models.keywords);
    let pipeline = Pipeline::new(config)?;
    let extractor = pipeline.keywords().clone().method(args.method);
    shell.annotate(&args.rows, args.printing, |article, row| {
        let text = pipeline.segment(&article.title, &article.text);
        let keywords = extractor.keywords(&text, args.top);
        row.set_keeping("keywords", &keywords.iter().map(|keyword| &keyword.text).collect::<Vec<_>>());
        if args.details {
            row.set("keyword_details", &keywords);
        }
        if let Some(sentences) = args.summary {
            row.set_keeping("summary", &extractor.summary(&text, sentences));
        }
    })
}
