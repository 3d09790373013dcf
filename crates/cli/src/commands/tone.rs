//! `webmine tone`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use webmine::monitor::Pipeline;
use webmine::source::Row;

use crate::output::Printing;
use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's tone: positive, neutral or negative, and a score from -1 to 1; and the tone towards its `subjects`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine tone --explain 3 headlines.csv")]
pub struct Args {
    /// Rows with a `title`, a `text` or both, and perhaps a list of `subjects`: JSON Lines, CSV, TSV or Excel, or - for standard input
    rows: OsString,
    /// A model from `train tone` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Your own tone words, one a line, each followed by positive, neutral, negative or a weight from -3 to 3
    #[arg(long, value_name = "FILE")]
    tone_words: Option<PathBuf>,
    /// Also add `tone_phrases`: at most this many phrases that decided
    #[arg(long, value_name = "N")]
    explain: Option<usize>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    printing: Printing,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    config.models.tone = args.model.or(config.models.tone);
    config.tone_words = args.tone_words.or(config.tone_words);
    let pipeline = Pipeline::new(config)?;
    shell.annotate(&args.rows, args.printing, |article, row| {
        pipeline.with_text(article, |text| {
            let tone = pipeline.tone().analyze(text);
            row.set_keeping("tone", &tone.polarity);
            row.set("tone_score", &tone.score);
            if let Some(count) = args.explain {
                row.set("tone_phrases", &pipeline.tone().explain(text, count));
            }
        });
        let names = subjects_of(row);
        if !names.is_empty() {
            let text = (article.title.as_str(), article.text.as_str());
            let tones = pipeline.tone().towards(text, &pipeline.spans(article, &names));
            let named = names.iter().zip(tones).filter_map(|(name, tone)| Some((name, tone?)));
            row.set("subject_tones", &named.collect::<BTreeMap<_, _>>());
        }
    })
}

/// The names of a row's subjects, which are a list or, in rows to train on, the keys of an object.
fn subjects_of(row: &Row) -> Vec<String> {
    if row.json("subjects").is_none() {
        return Vec::new();
    }
    match row.value::<BTreeMap<String, serde_json::Value>>("subjects") {
        Ok(labelled) => labelled.into_keys().collect(),
        Err(_) => row.list("subjects"),
    }
}
