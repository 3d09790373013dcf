//! `webmine tone`.

use std::ffi::OsString;
use std::path::PathBuf;

use webmine::monitor::Pipeline;

use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's tone: positive, neutral or negative, and a score from -1 to 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine tone --explain 3 headlines.csv")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV or TSV, or - for standard input
    rows: OsString,
    /// A model from `train tone` [default: the built-in lexicon]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Also add `tone_phrases`: at most this many phrases that decided
    #[arg(long, value_name = "N")]
    explain: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    config.models.tone = args.model.or(config.models.tone);
    let pipeline = Pipeline::new(config)?;
    shell.annotate(&args.rows, |article, row| {
        pipeline.with_text(article, |text| {
            let tone = pipeline.tone().analyze(text);
            row.set("tone", &tone.polarity);
            row.set("tone_score", &tone.score);
            if let Some(count) = args.explain {
                row.set("tone_phrases", &pipeline.tone().explain(text, count));
            }
        });
    })
}
