//! The reading of labelled rows that `train` and `evaluate` share, and the scores that `train` prints.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::{Context, bail, ensure};
use webmine::classify::{Polarity, Span, Text, ToneExample, Validation};
use webmine::core::Article;
use webmine::monitor::Pipeline;
use webmine::source::Row;

use crate::shell::Shell;

/// With fewer held-out rows than this, a difference of scores means little.
const FEW_ROWS: usize = 100;

#[derive(clap::Args)]
pub struct Labelled {
    /// Rows with a label and a `title`, a `text` or both: JSON Lines, CSV, TSV or Excel, or - for standard input
    rows: OsString,
    /// The field that holds the label
    #[arg(long, value_name = "FIELD", default_value = "label")]
    label: String,
}

/// A row's article and its labels.
pub struct Example<L> {
    article: Article,
    pub label: L,
}

impl<L> Example<L> {
    pub fn text(&self) -> Text<'_> {
        (self.article.title.as_str(), self.article.text.as_str()).into()
    }
}

/// The tone of a row, and the tones towards its subjects. It has one or the other at least.
pub struct Tones {
    pub whole: Option<Polarity>,
    pub subjects: Vec<SubjectLabel>,
}

/// Where a row names one of its subjects, and its tone towards it.
pub struct SubjectLabel {
    spans: Vec<Span>,
    tone: Polarity,
}

impl Example<Tones> {
    pub fn tone_example(&self) -> ToneExample<'_> {
        let mut example = ToneExample::new(self.text());
        if let Some(tone) = self.label.whole {
            example = example.tone(tone);
        }
        for SubjectLabel { spans, tone } in &self.label.subjects {
            example = example.subject(spans.clone(), *tone);
        }
        example
    }
}

impl Labelled {
    /// The rows with their categories.
    pub fn categories(&self, shell: &Shell) -> anyhow::Result<Vec<Example<String>>> {
        self.read(shell, |row, _| Ok(row.require(&self.label)?.into_owned()))
    }

    /// The rows with their tones.
    pub fn tones(&self, shell: &Shell, pipeline: &Pipeline) -> anyhow::Result<Vec<Example<Tones>>> {
        self.read(shell, |row, article| self.tones_of(row, article, shell, pipeline))
    }

    fn tones_of(
        &self,
        row: &Row,
        article: &Article,
        shell: &Shell,
        pipeline: &Pipeline,
    ) -> anyhow::Result<Tones> {
        let parse = |label: &str| label.parse::<Polarity>().with_context(|| row.place());
        // A list of subjects has no labels, and is there for `tone` to answer.
        let has_labels = row.get("subjects").is_some_and(|subjects| subjects.trim_start().starts_with('{'));
        let labels: BTreeMap<String, String> =
            if has_labels { row.value("subjects")? } else { BTreeMap::new() };
        let label = if labels.is_empty() { Some(row.require(&self.label)?) } else { row.get(&self.label) };
        let whole = label.as_deref().map(parse).transpose()?;

        let mut subjects = Vec::new();
        let spans = pipeline.spans(article, &labels.keys().collect::<Vec<_>>());
        for ((name, label), spans) in labels.iter().zip(spans) {
            let tone = parse(label)?;
            if spans.is_empty() {
                shell.note(format_args!(
                    "{}: the subject {name:?} is not in the text, and is left out",
                    row.place()
                ));
            } else {
                subjects.push(SubjectLabel { spans, tone });
            }
        }
        Ok(Tones { whole, subjects })
    }

    /// The usable rows, of which there is at least one. The others are named; but if all are unusable, as when a
    /// column is missing, only the first is.
    fn read<L>(
        &self,
        shell: &Shell,
        label: impl Fn(&Row, &Article) -> anyhow::Result<L>,
    ) -> anyhow::Result<Vec<Example<L>>> {
        let example = |row: Row| {
            let article = row.undated_article();
            let example = Example { label: label(&row, &article)?, article };
            ensure!(!example.text().is_blank(), "{}: `title` and `text` are blank or missing", row.place());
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
        shell.fail_all(errors);
        Ok(examples)
    }

    pub fn name(&self) -> String {
        self.rows.display().to_string()
    }
}

/// Prints the cross-validated scores on `what`, beside the built-in model's.
pub fn note_scores(shell: &Shell, what: &str, validation: Option<&Validation>) {
    let Some(Validation { trained, builtin, .. }) = validation else { return };
    let (count, accuracy, f1) = (trained.total(), trained.accuracy(), trained.macro_f1());
    let mut line = format!("cross-validated on {count} {what}: accuracy {accuracy:.3}, macro F1 {f1:.3}");
    if let Some(builtin) = builtin {
        line += &format!("; the built-in model: {:.3}, {:.3}", builtin.accuracy(), builtin.macro_f1());
    }
    if count < FEW_ROWS {
        line += " (too few to judge by)";
    } else if builtin.as_ref().is_some_and(|builtin| builtin.accuracy() > accuracy && builtin.macro_f1() > f1)
    {
        line += " (which is better: check the labels, or add rows)";
    }
    shell.note(line);
}
