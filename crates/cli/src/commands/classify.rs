//! `webmine classify`, and the reading of labelled rows that `train` and `evaluate` share.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, bail};
use webmine::classify::Text;
use webmine::monitor::Pipeline;
use webmine::source::Row;

use crate::setup::Setup;
use crate::shell::Shell;

/// Add each row's category and how sure it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  webmine extract pages/ | webmine classify --explain 3 -")]
pub struct Args {
    /// Rows with a `title`, a `text` or both: JSON Lines, CSV or TSV, or - for standard input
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
}

pub fn run(args: Args, shell: &Shell) -> anyhow::Result<()> {
    let mut config = args.setup.config(shell)?;
    config.models.classify = args.model.or(config.models.classify);
    let pipeline = Pipeline::new(config)?;
    let classifier = pipeline.classifier();
    shell.annotate(&args.rows, |article, row| {
        pipeline.with_text(article, |text| {
            let (label, confidence) =
                classifier.classify(text).map(|found| (found.label, found.confidence)).unzip();
            row.set("label", &label);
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

#[derive(clap::Args)]
pub struct Labelled {
    /// Rows with a label and a `title`, a `text` or both: JSON Lines, CSV or TSV, or - for standard input
    rows: OsString,
    /// The field that holds the label
    #[arg(long, value_name = "FIELD", default_value = "label")]
    label: String,
}

/// A row's title, body and label.
pub struct Example<L>(String, String, L);

impl<L> Example<L> {
    pub fn text(&self) -> Text<'_> {
        (self.0.as_str(), self.1.as_str()).into()
    }

    pub fn label(&self) -> &L {
        &self.2
    }
}

impl Labelled {
    /// The usable rows, of which there is at least one. The others are named; but if all are unusable, as when a
    /// column is missing, only the first is.
    pub fn read<L: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>>(
        &self,
        shell: &Shell,
    ) -> anyhow::Result<Vec<Example<L>>> {
        let example = |row: Row| {
            let label = row.require(&self.label)?.parse().with_context(|| row.place())?;
            let field = |name| row.get(name).unwrap_or_default().into_owned();
            let example = Example(field("title"), field("text"), label);
            anyhow::ensure!(
                !example.text().is_blank(),
                "{}: `title` and `text` are blank or missing",
                row.place()
            );
            Ok(example)
        };
        let (mut examples, mut errors) = (Vec::new(), Vec::new());
        for row in shell.reader().rows(&self.rows)? {
            shell.tick();
            match row.map_err(Into::into).and_then(example) {
                Ok(example) => examples.push(example),
                Err(error) => errors.push(error),
            }
        }
        if examples.is_empty() {
            let Some(first) = errors.into_iter().next() else { bail!("{}: there are no rows", self.name()) };
            return Err(first.context("no row can be used"));
        }
        errors.into_iter().for_each(|error| shell.fail(error));
        Ok(examples)
    }

    pub fn name(&self) -> String {
        self.rows.display().to_string()
    }
}
