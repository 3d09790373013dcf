//! `webmine evaluate`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use webmine::classify::{Classifier, ToneAnalyzer};
use webmine::learn::metrics::Confusion;
use webmine::monitor::Pipeline;

use crate::labelled::{Example, Labelled};
use crate::shell::Shell;

/// Score categories or tone against labelled rows: accuracy, F1 by class and the confusion matrix
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine evaluate classify held-out.csv --model desks.model --table")]
pub struct Args {
    /// What to score
    task: Task,
    #[command(flatten)]
    rows: Labelled,
    /// A model from `train`, which should not have seen these rows [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Print a table to read, instead of one line of JSON
    #[arg(long)]
    table: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Task {
    Classify,
    Tone,
    /// The tone towards each of a row's `subjects`, an object of name to label
    Subjects,
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let confusion = match args.task {
        Task::Classify => score_categories(&args, shell)?,
        Task::Tone | Task::Subjects => score_tones(&args, shell)?,
    };
    let mut out = shell.output();
    if args.table {
        out.with(|out| writeln!(out, "{confusion}"))?;
    } else {
        out.json(&json!({
            "rows": confusion.total(),
            "accuracy": confusion.accuracy(),
            "macro_f1": confusion.macro_f1(),
            "classes": confusion.classes(),
            "confusion": confusion,
        }))?;
    }
    out.finish()
}

fn score_categories(args: &Args, shell: &Shell) -> anyhow::Result<Confusion> {
    let loaded = args.model.as_ref().map(Classifier::load).transpose()?;
    let classifier = loaded.as_ref().unwrap_or_else(|| Classifier::builtin());
    let rows = args.rows.categories(shell)?;
    let confusion = classifier.evaluate(rows.iter().map(|row| (row.text(), &row.label)));
    let labels = confusion.classes().into_iter().map(|class| class.label);
    let unknown: Vec<_> = labels.filter(|label| !classifier.labels().contains(label)).collect();
    if !unknown.is_empty() {
        shell.note(format_args!("the model lacks these labels, whose rows count as wrong: {unknown:?}"));
    }
    Ok(confusion)
}

fn score_tones(args: &Args, shell: &Shell) -> anyhow::Result<Confusion> {
    let analyzer = args.model.as_ref().map(ToneAnalyzer::load).transpose()?.unwrap_or_default();
    let rows = args.rows.tones(shell, &Pipeline::builder().build()?)?;
    let (confusion, wanted) = if matches!(args.task, Task::Tone) {
        let labelled = rows.iter().filter_map(|row| Some((row.text(), row.label.whole?)));
        (analyzer.evaluate(labelled), "a label of its own")
    } else {
        (analyzer.evaluate_subjects(rows.iter().map(Example::tone_example)), "labelled `subjects`")
    };
    anyhow::ensure!(confusion.total() > 0, "{}: no row has {wanted}", args.rows.name());
    Ok(confusion)
}
