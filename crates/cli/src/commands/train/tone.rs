//! `webmine train tone`.

use std::path::PathBuf;

use anyhow::Context;
use webmine::classify::{Polarity, Trainer};

use crate::commands::classify::Labelled;
use crate::shell::Shell;

/// Learn tone from rows labelled positive, neutral or negative (or 正面, 中性, 负面)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine train tone coded.csv --out tone.model")]
pub struct Args {
    #[command(flatten)]
    rows: Labelled,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let rows = args.rows.read::<Polarity>(shell)?;
    let pairs = rows.iter().map(|row| (row.text(), *row.label()));
    Trainer::default().fit_tone(pairs).with_context(|| args.rows.name())?.save(&args.out)?;
    shell.note(format_args!("{}: learned tone from {} rows", args.out.display(), rows.len()));
    Ok(())
}
