//! The ranker's weights, and their file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize, Serializer};
use webmine_learn::file::Format;

use crate::features::{COUNT, NAMES};
use crate::{DocumentFrequencies, Error};

const FORMAT: Format = Format::new("keyword model", 1);

/// Feature weights for English, for Chinese, and for Chinese per unit of style.
pub(crate) type Weights = [[f32; COUNT]; 3];

/// The weights for one text.
pub(crate) fn blend(weights: &Weights, chinese: bool, style: f32) -> [f32; COUNT] {
    std::array::from_fn(|at| weights[usize::from(chinese)][at] + style * weights[2][at])
}

static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
    by_name(include_str!("../data/weights.tsv").lines().filter_map(|line| {
        let mut fields = line.split('\t');
        let name = fields.next()?;
        let mut number = || fields.next()?.parse().ok();
        Some((name, [number()?, number()?, number()?]))
    }))
});

fn by_name<'a>(rows: impl Iterator<Item = (&'a str, [f32; 3])>) -> Weights {
    let mut weights = [[0.0; COUNT]; 3];
    for (name, row) in rows {
        if let Some(at) = NAMES.iter().position(|&known| known == name) {
            weights.iter_mut().zip(row).for_each(|(column, weight)| column[at] = weight);
        }
    }
    weights
}

/// What keywords are ranked by. The default is the built-in model; a [`Trainer`](crate::Trainer) makes others.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) weights: Weights,
    pub(crate) lexicon: Lexicon,
    pub(crate) frequencies: Option<DocumentFrequencies>,
}

/// What training learned about single folded terms: a weight as a whole keyword, as a first word, and as a last word.
pub(crate) type Lexicon = HashMap<String, [f32; 3]>;

#[derive(Serialize, Deserialize)]
struct Stored {
    weights: Vec<(String, [f32; 3])>,
    #[serde(serialize_with = "in_order")]
    lexicon: Lexicon,
    frequencies: Option<DocumentFrequencies>,
}

/// Writes a map sorted, so that equal models are equal files.
pub(crate) fn in_order<S: Serializer, V: Serialize>(
    map: &HashMap<String, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    map.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

impl Default for Model {
    fn default() -> Self {
        Self::builtin()
    }
}

impl Model {
    /// The model that ships with the crate, for Chinese and English.
    pub fn builtin() -> Self {
        Self { weights: *BUILT_IN, lexicon: Lexicon::default(), frequencies: None }
    }

    /// Takes words' rarity from a corpus as well as from the language at large. This needs no labels.
    pub fn frequencies(self, frequencies: DocumentFrequencies) -> Self {
        Self { frequencies: Some(frequencies), ..self }
    }

    /// Each feature's name, with its weight in English text, its weight in Chinese text, and what the latter gains
    /// in the style of an abstract and loses in that of a news story.
    pub fn weights(&self) -> impl Iterator<Item = (&'static str, [f32; 3])> {
        NAMES.iter().enumerate().map(|(at, &name)| (name, self.weights.each_ref().map(|weights| weights[at])))
    }

    /// Writes the model to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let weights = self.weights().map(|(name, row)| (name.to_owned(), row)).collect();
        Ok(FORMAT.save(
            path,
            &Stored { weights, lexicon: self.lexicon.clone(), frequencies: self.frequencies.clone() },
        )?)
    }

    /// Reads a model from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, holds something else or is of a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Stored { weights, lexicon, frequencies } = FORMAT.load(path)?;
        Ok(Self {
            weights: by_name(weights.iter().map(|(name, row)| (name.as_str(), *row))),
            lexicon,
            frequencies,
        })
    }
}
