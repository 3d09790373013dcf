//! `webmine classify`.

use std::ffi::OsString;
use std::path::PathBuf;

use webmine::monitor::Pipeline;

use crate::output::Printing;
use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's category and how sure it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine extract pages/ | webmine classify --explain 3 -")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV, TSV or Excel, or - for standard input
    rows: OsString,
    /// A model from `train classify` [default: the built-in one, of 16 news categories]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Also add `label_words`: at most this many words that decided
    #[arg(long, value_name = "N")]
    explain: Option<usize>,
    /// Also add `labels`: this many categories, the likeliest first
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    printing: Printing,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    config.models.classify = args.model.or(config.models.classify);
    let pipeline = Pipeline::new(config)?;
    let classifier = pipeline.classifier();
    shell.annotate(&args.rows, args.printing, |article, row| {
        pipeline.with_text(article, |text| {
            let (label, confidence) =
                classifier.classify(text).map(|found| (found.label, found.confidence)).unzip();
            row.set_keeping("label", &label);
            row.set("confidence", &confidence);
            if let Some(count) = args.explain {
                row.set("label_words", &classifier.explain(text, count));
            }
            if let Some(count) = args.top {
                row.set("labels", &classifier.rank(text).iter().take(count).collect::<Vec<_>>());
            }
        });
    })
}
