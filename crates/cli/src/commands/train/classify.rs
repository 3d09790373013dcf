//! `webmine train classify`.

use std::path::PathBuf;

use anyhow::Context;
use webmine::classify::{Classifier, Method, Trainer};

use crate::labelled::{Labelled, note_scores};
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
    /// Correct the built-in categories, keeping all 16 [default: if most of the labels are among them]
    #[arg(long, conflicts_with_all = ["from_scratch", "method"])]
    keep_builtin: bool,
    /// Learn only the rows' own categories, even if they are built-in ones
    #[arg(long)]
    from_scratch: bool,
    /// Learn from the rows alone, without the built-in vocabulary, for a smaller model
    #[arg(long)]
    no_background: bool,
    /// Also learn how long each label's titles are, if the model is only for the outlet that it learns from
    #[arg(long)]
    title_length: bool,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let rows = args.rows.categories(shell)?;
    let mut trainer = Trainer::default()
        .method(args.method)
        .background(!args.no_background)
        .title_length(args.title_length);
    if args.keep_builtin || args.from_scratch {
        trainer = trainer.keep_builtin(args.keep_builtin);
    }
    let pairs = rows.iter().map(|row| (row.text(), &row.label));
    let fitted = trainer.fit_validated(pairs).with_context(|| args.rows.name())?;
    fitted.model.save(&args.out)?;
    let (name, labels, rows) = (args.out.display(), fitted.model.labels(), rows.len());
    let builtin = Classifier::builtin().labels();
    if labels.starts_with(builtin) {
        let (kept, added) = (builtin.len(), labels.len() - builtin.len());
        shell.note(format_args!(
            "{name}: kept the {kept} built-in categories and added {added}, from {rows} rows"
        ));
    } else {
        shell.note(format_args!(
            "{name}: learned {} categories from {rows} rows, in place of the built-in ones",
            labels.len()
        ));
    }
    note_scores(shell, "rows", fitted.texts.as_ref());
    Ok(())
}
