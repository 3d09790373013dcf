//! `webmine names`.

use std::ffi::OsString;

use webmine::monitor::{Builtin, Pipeline};

use crate::output::Printing;
use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's `names`: the organisations and places that it names
///
/// A row with no `credit` gets that of its dateline or source line. If the configuration has subjects,
/// `subject_tones` is added too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine names news.jsonl --config subjects.toml")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV, TSV or Excel, or - for standard input
    rows: OsString,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    printing: Printing,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let config = args.setup.config(shell)?;
    let pipeline = Pipeline::builder()
        .config(config)
        .only(&[Builtin::Credit, Builtin::Names, Builtin::Subjects])
        .build()?;
    shell.annotate(&args.rows, args.printing, |article, row| {
        let record = pipeline.annotate(article.clone());
        row.set_keeping("names", &record.notes.names);
        if record.article.credit != article.credit {
            row.set("credit", &record.article.credit);
        }
        if !pipeline.config().subjects.is_empty() {
            row.set("subject_tones", &record.notes.subject_tones);
        }
    })
}
