//! The fitted model and its file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use webmine_learn::boost::{Forest, Table, sigmoid};
use webmine_learn::file::Format;

use super::cues::Cues;
use super::survey::{self, Survey};
use super::threshold::Threshold;
use super::{Anchors, context};
use crate::Error;
use crate::layout::Layout;

const FORMAT: Format = Format::new("page extraction model", 1);

/// What tells body text from the rest of a page: the block model, and the published method's threshold.
///
/// Clones share their contents. [`Trainer`](crate::Trainer) fits one.
#[derive(Debug, Clone, PartialEq)]
pub struct Model(pub(super) Arc<Parts>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    pub threshold: Threshold,
    pub names: Cues,
    pub words: Cues,
    /// Judges each line by itself and its frames.
    pub first: Forest,
    /// Judges the plausible lines again, knowing the first judgements.
    pub second: Forest,
}

impl Model {
    /// The model that ships with the crate.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../model/extract.model"))
                .expect("the embedded model is in this release's format")
        });
        BUILTIN.clone()
    }

    /// Reads a model's file.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Arc::new(FORMAT.load(path)?)))
    }

    /// Reads the bytes of a model's file.
    ///
    /// # Errors
    /// If the bytes are damaged, are no extraction model, or are from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(Arc::new(FORMAT.decode(bytes)?)))
    }

    /// Writes the model to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &*self.0)?)
    }

    /// The text density above which the published method keeps a text node.
    pub fn threshold(&self) -> f32 {
        self.0.threshold.0
    }

    /// The chance that each line is body text.
    pub(crate) fn judge(&self, layout: &Layout, anchors: Anchors) -> Vec<f32> {
        let survey = Survey::new(layout, anchors, &self.0.names);
        let odds = first_odds(&self.0.first, &survey);
        let candidates = context::candidates(&odds);
        let mut table = Table::with_capacity(context::WIDTH, candidates.len());
        context::describe(&survey, &odds, &candidates, &self.0.words, &mut table);
        let mut chances = vec![0.0; odds.len()];
        for (line, odds) in candidates.into_iter().zip(self.0.second.log_odds(&table)) {
            chances[line] = sigmoid(odds);
        }
        chances
    }
}

pub(super) fn first_odds(forest: &Forest, survey: &Survey) -> Vec<f32> {
    let mut table = Table::with_capacity(survey::WIDTH, survey.rows.len());
    survey.rows.iter().flatten().for_each(|row| table.push(row));
    let mut odds = forest.log_odds(&table).into_iter();
    survey.rows.iter().map(|row| row.as_ref().and_then(|_| odds.next()).unwrap_or(f32::MIN)).collect()
}
