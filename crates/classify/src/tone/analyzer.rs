//! The public face of the tone models, and their file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use webmine_learn::file::Format;
use webmine_learn::metrics::Confusion;
use webmine_text::Polarity;

use super::example::ToneExample;
use super::layers::Layers;
use super::lexicon::{self, Lexicon, Role};
use super::span::Span;
use super::verdict::{SubjectTone, Tone};
use super::version1::Version1;
use super::words::ToneWords;
use crate::evidence::strongest;
use crate::{Error, Evidence, Text};

const FORMAT: Format = Format::new("tone model", 2);

/// Judges tone, by the [built-in](Self::builtin) model or by one from [`Trainer::fit_tone`](crate::Trainer).
///
/// ```
/// use webmine_classify::{Polarity, ToneAnalyzer};
///
/// let text = "The rooms are clean, but the staff are not friendly";
/// assert_eq!(ToneAnalyzer::builtin().analyze(text).polarity, Polarity::Negative);
/// assert_eq!(ToneAnalyzer::builtin().explain(text, 1)[0].text, "not friendly");
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToneAnalyzer {
    stored: Stored,
    /// The lexicon with the user's words, if there are any.
    lexicon: Option<Arc<Lexicon>>,
    /// The same for a model of version 1.
    first_lexicon: Option<Arc<Lexicon>>,
}

/// What a model file holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    weights: Weights,
    words: ToneWords,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
enum Weights {
    /// Those of the release that reads the file.
    #[default]
    Builtin,
    Version1(Box<Version1>),
    Layers(Box<Layers>),
}

/// The built-in weights, which are unpacked on first use.
pub(super) fn builtin_layers() -> &'static Layers {
    static BUILTIN: LazyLock<Box<Layers>> =
        LazyLock::new(|| match FORMAT.decode(include_bytes!("../../data/tone.model")) {
            Ok(Stored { weights: Weights::Layers(layers), .. }) => layers,
            _ => unreachable!("the built-in model is valid"),
        });
    &BUILTIN
}

impl ToneAnalyzer {
    /// The model for Chinese and English news, which is unpacked on first use. It is also the `Default`.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<ToneAnalyzer> = LazyLock::new(ToneAnalyzer::default);
        &BUILTIN
    }

    pub(super) fn from_layers(layers: Layers) -> Self {
        Self {
            stored: Stored { weights: Weights::Layers(Box::new(layers)), ..Stored::default() },
            ..Self::default()
        }
    }

    /// Reads a model file of any version.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or holds something else.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Stored { weights, words } = FORMAT.load_or(&path, |older| {
            Ok(Stored { weights: Weights::Version1(older.decode()?), ..Stored::default() })
        })?;
        match &weights {
            Weights::Builtin => {}
            Weights::Version1(first) => {
                first.0.iter().try_for_each(|trained| trained.model.check(path.as_ref()))?
            }
            Weights::Layers(layers) => {
                layers.scorers().try_for_each(|scorer| scorer.model.check(path.as_ref()))?
            }
        }
        Ok(Self { stored: Stored { weights, ..Stored::default() }, ..Self::default() }.with_words(words))
    }

    /// Writes a model file with the user's words, atomically. That of the built-in analyzer only says to use the
    /// built-in model.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.stored)?)
    }

    /// Adds the user's words, which override what the lexicon and the built-in model say of them.
    ///
    /// ```
    /// use webmine_classify::{Polarity, ToneAnalyzer};
    ///
    /// let analyzer = ToneAnalyzer::default().with_words("趴窝 -2".parse()?);
    /// assert_eq!(analyzer.analyze("新车在高速上趴窝").polarity, Polarity::Negative);
    /// # Ok::<(), webmine_classify::Error>(())
    /// ```
    pub fn with_words(mut self, words: ToneWords) -> Self {
        if words.0.is_empty() {
            return self;
        }
        let extend = |lexicon: &Lexicon| {
            let mut lexicon = lexicon.clone();
            for (phrase, weight) in &words.0 {
                *lexicon.role_mut([phrase]) = Some(Role::Custom(*weight));
            }
            Some(Arc::new(lexicon))
        };
        self.lexicon = extend(self.lexicon());
        if matches!(self.stored.weights, Weights::Version1(_)) {
            self.first_lexicon = extend(self.first_lexicon());
        }
        self.stored.words.0.extend(words.0);
        self
    }

    /// Sets how sure the scores are, and changes no verdict: probabilities are in proportion to
    /// `exp(sharpness × the model's score)`. A model of version 1 stays as it is.
    pub fn set_sharpness(&mut self, sharpness: f32) {
        if matches!(self.stored.weights, Weights::Builtin) {
            self.stored.weights = Weights::Layers(Box::new(builtin_layers().clone()));
        }
        if let Weights::Layers(layers) = &mut self.stored.weights {
            layers.set_sharpness(sharpness);
        }
    }

    /// The tone of a text; neutral if it is blank or holds nothing that the analyzer knows.
    pub fn analyze<'a>(&self, text: impl Into<Text<'a>>) -> Tone {
        match &self.stored.weights {
            Weights::Version1(first) => first.analyze(self.first_lexicon(), text.into()),
            _ => self.layers().analyze(self.lexicon(), text.into()),
        }
    }

    /// The tone of a text towards each subject, given the places where each is named; `None` for one that is named
    /// nowhere. Ask about all of a text's subjects at once, as each one's name shows where the others' clauses end.
    ///
    /// ```
    /// use webmine_classify::{Polarity, Span, ToneAnalyzer};
    ///
    /// let title = "青禾咖啡造假暴雷 蓝湾咖啡成最大赢家";
    /// let subjects = ["青禾咖啡", "蓝湾咖啡"].map(|name| Span::find(title, name));
    /// let tones = ToneAnalyzer::builtin().towards(title, &subjects);
    /// let tones: Vec<_> = tones.into_iter().flatten().map(|towards| towards.tone).collect();
    /// assert_eq!(tones, [Polarity::Negative, Polarity::Positive]);
    /// ```
    pub fn towards<'a>(&self, text: impl Into<Text<'a>>, subjects: &[Vec<Span>]) -> Vec<Option<SubjectTone>> {
        if subjects.is_empty() {
            return Vec::new();
        }
        self.layers().towards(self.lexicon(), text.into(), subjects)
    }

    /// Up to `count` phrases that weighed most, either way, the strongest first.
    pub fn explain<'a>(&self, text: impl Into<Text<'a>>, count: usize) -> Vec<Evidence> {
        let evidence = match &self.stored.weights {
            Weights::Version1(first) => first.explain(self.first_lexicon(), text.into()),
            _ => self.layers().explain(self.lexicon(), text.into()),
        };
        strongest(evidence, count)
    }

    /// Compares the analyzer's answers with true polarities.
    pub fn evaluate<'a>(&self, rows: impl IntoIterator<Item = (impl Into<Text<'a>>, Polarity)>) -> Confusion {
        rows.into_iter().map(|(text, truth)| (truth.as_str(), self.analyze(text).polarity.as_str())).collect()
    }

    /// Compares the analyzer's answers with the true tones towards subjects. One that is named nowhere is left out.
    pub fn evaluate_subjects<'a>(&self, examples: impl IntoIterator<Item = ToneExample<'a>>) -> Confusion {
        let mut confusion = Confusion::new();
        for example in examples {
            for (truth, said) in
                example.subject_tones.iter().zip(self.towards(example.text, &example.subjects))
            {
                if let Some(said) = said {
                    confusion.add(truth.as_str(), said.tone.as_str());
                }
            }
        }
        confusion
    }

    /// A model of version 1 knows nothing of subjects, and leaves them to the built-in one.
    fn layers(&self) -> &Layers {
        if let Weights::Layers(layers) = &self.stored.weights { layers } else { builtin_layers() }
    }

    fn lexicon(&self) -> &Lexicon {
        self.lexicon.as_deref().unwrap_or_else(|| &lexicon::CURRENT)
    }

    fn first_lexicon(&self) -> &Lexicon {
        self.first_lexicon.as_deref().unwrap_or_else(|| &lexicon::VERSION_1)
    }
}
