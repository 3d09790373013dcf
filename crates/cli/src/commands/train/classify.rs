//! `webmine train classify`.

use std::path::PathBuf;

use anyhow::Context;
use webmine::classify::{Method, Trainer};

use crate::commands::classify::Labelled;
use crate::shell::Shell;

/// Learn categories from labelled rows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine train classify titles.csv --label desk --out desks.model")]
pub struct Args {
    #[command(flatten)]
    rows: Labelled,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// `linear`, or the published `word-length`, `simple`, `classic` or `improved`
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Learn from the rows alone, without the built-in vocabulary, for a smaller model
    #[arg(long)]
    no_background: bool,
    /// Also learn how long each label's titles are, if the model is only for the outlet that it learns from
    #[arg(long)]
    title_length: bool,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let rows = args.rows.read::<String>(shell)?;
    let trainer = Trainer::default()
        .method(args.method)
        .background(!args.no_background)
        .title_length(args.title_length);
    let model =
        trainer.fit(rows.iter().map(|row| (row.text(), row.label()))).with_context(|| args.rows.name())?;
    model.save(&args.out)?;
    let (name, labels) = (args.out.display(), model.labels().len());
    shell.note(format_args!("{name}: learned {labels} categories from {} rows", rows.len()));
    Ok(())
}
