//! `webmine train dictionary`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use webmine::learn::file::write_atomically;
use webmine::names::Discovery;
use webmine::source::Row;

use crate::setup::Setup;
use crate::shell::Shell;

/// Find the Chinese names that recur in your rows and that segmentation cuts apart, for `--dictionary`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine train dictionary news.jsonl --out words.txt")]
pub struct Args {
    /// Rows with a `title`, a `text` or both
    rows: OsString,
    /// Where to write the words, one a line
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many rows must have a word
    #[arg(long, value_name = "N", default_value_t = 3)]
    min_rows: u64,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    // It may name the very file that is about to be made, whose words would then not be found again.
    config.dictionary = config.dictionary.filter(|path| *path != args.out);
    let pipeline = webmine::monitor::Pipeline::new(config)?;
    let segment = |row: Result<Row, _>| {
        row.map(|row| row.undated_article()).map(|article| pipeline.segment(&article.title, &article.text))
    };
    let mut discovery = Discovery::default();
    let mut rows = 0;
    shell.process(shell.reader().rows(&args.rows)?.of_articles(), segment, |text| {
        discovery.add(&text);
        rows += 1;
        Ok(())
    })?;
    ensure!(rows > 0, "{}: there are no rows to learn from", args.rows.display());
    let words = discovery.words(args.min_rows);
    let list: String = words.iter().flat_map(|word| [word, "\n"]).collect();
    write_atomically(&args.out, list.as_bytes())
        .map_err(|error| anyhow::anyhow!("{}: {error}", args.out.display()))?;
    shell.note(format_args!("{}: found {} words in {rows} rows", args.out.display(), words.len()));
    Ok(())
}
