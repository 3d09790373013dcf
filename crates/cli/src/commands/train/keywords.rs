//! `webmine train keywords`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use rayon::prelude::*;
use webmine::keywords::{DocumentFrequencies, Labelled, Model, Trainer};
use webmine::source::Row;

use crate::setup::Setup;
use crate::shell::Shell;

/// Fit keywords to rows that have `keywords`, and count the rows' document frequencies
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine train keywords tagged.csv --out keywords.model")]
pub struct Args {
    /// Rows with `title`, `text` and `keywords` (a list, or one cell divided by `;` or `,`)
    rows: OsString,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Only count which words are common in these rows, which needs no `keywords`
    #[arg(long)]
    frequencies_only: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    // It may name the very model that is about to be made.
    config.models.keywords = None;
    let pipeline = webmine::monitor::Pipeline::new(config)?;
    let segment = |row: &Row| {
        let article = row.undated_article();
        pipeline.segment(&article.title, &article.text)
    };
    let mut frequencies = DocumentFrequencies::default();
    let mut tagged = Vec::new();
    let read = |row: Result<Row, _>| row.map(|row| (segment(&row), row));
    shell.process(shell.reader().rows(&args.rows)?, read, |(text, row)| {
        frequencies.add(&text);
        if !args.frequencies_only && !row.list("keywords").is_empty() {
            tagged.push(row);
        }
        Ok(())
    })?;
    let (name, rows) = (args.rows.display(), frequencies.documents());
    ensure!(rows > 0, "{name}: there are no rows to learn from");

    let mut model = Model::default().frequencies(frequencies);
    let mut learned = String::new();
    if !args.frequencies_only {
        ensure!(
            !tagged.is_empty(),
            "{name}: no row has `keywords`; to count words alone, add --frequencies-only"
        );
        let trainer = Trainer::default().start(model);
        let texts: Vec<_> =
            tagged.par_iter().map(|row| trainer.label(&segment(row), &row.list("keywords"))).collect();
        model = trainer.fit(&texts)?;
        let found: usize = texts.iter().map(Labelled::found).sum();
        learned = format!(", and learned from {found} keywords found in the {} that have any", texts.len());
    }
    model.save(&args.out)?;
    shell.note(format_args!("{}: counted the words of {rows} rows{learned}", args.out.display()));
    Ok(())
}
