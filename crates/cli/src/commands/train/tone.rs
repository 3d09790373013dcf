//! `webmine train tone`.

use std::path::PathBuf;

use anyhow::Context;
use webmine::classify::Trainer;
use webmine::monitor::Pipeline;

use crate::labelled::{Example, Labelled, note_scores};
use crate::setup::Setup;
use crate::shell::Shell;

/// Correct the built-in tone with rows labelled positive, neutral or negative (or 正面, 中性, 负面)
///
/// A row may also, or instead, have `subjects`: an object of name to label.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine train tone coded.csv --out tone.model")]
pub struct Args {
    #[command(flatten)]
    rows: Labelled,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Learn from the rows alone, in place of the built-in model
    #[arg(long)]
    from_scratch: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    // The configuration may name the model that is about to be written.
    config.models.tone = None;
    let rows = args.rows.tones(shell, &Pipeline::new(config)?)?;
    let trainer = Trainer::default().keep_builtin(!args.from_scratch);
    let fitted = trainer
        .fit_tone_validated(rows.iter().map(Example::tone_example))
        .with_context(|| args.rows.name())?;
    fitted.model.save(&args.out)?;
    let done = if args.from_scratch { "learned tone from" } else { "corrected the built-in tone with" };
    shell.note(format_args!("{}: {done} {} rows", args.out.display(), rows.len()));
    note_scores(shell, "rows", fitted.texts.as_ref());
    note_scores(shell, "subjects", fitted.subjects.as_ref());
    Ok(())
}
