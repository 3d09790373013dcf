//! Fitting the ranker to texts whose keywords are known.

use foldhash::{HashMap, HashSet};
use webmine_learn::boost::sigmoid;
use webmine_learn::linear::{self, Example, Loss};
use webmine_learn::sparse::SparseVector;
use webmine_text::{Segmented, fold_str};

use crate::candidates::Candidates;
use crate::features::{COUNT, Features};
use crate::model::{Lexicon, blend};
use crate::ranker::dot;
use crate::words::Words;
use crate::{Error, Model};

/// Of the wrong candidates that occur once and outside the title, one in so many is kept, and stands for the rest.
const SAMPLED: usize = 6;
/// The value of a term's own features. The smaller, the more evidence it takes to move their weights.
const TERM_VALUE: f32 = 0.7;
/// The value of the other features when they only correct the starting weights.
const CORRECTION: f32 = 0.2;

/// How many candidates the starting model counts for.
const ANCHOR: f32 = 300.0;

/// Settings for fitting a [`Model`].
///
/// ```
/// use webmine_keywords::{Extractor, Trainer};
///
/// let text = webmine_text::Segmenter::new().segment("Strike ends", "The port strike is over. Dockers won.");
/// let trainer = Trainer::default();
/// let model = trainer.fit(&[trainer.label(&text, &["port strike"])])?;
/// assert_eq!(Extractor::default().model(model).keywords(&text, 1)[0].term, "port strike");
/// # Ok::<(), webmine_keywords::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Trainer {
    start: Model,
    from_scratch: bool,
}

/// One text's candidates, each marked as a keyword or not.
#[derive(Debug, Clone)]
pub struct Labelled {
    chinese: bool,
    style: f32,
    weight: f32,
    samples: Vec<Sample>,
}

#[derive(Debug, Clone)]
struct Sample {
    values: [f32; COUNT],
    /// The whole term, its first word and its last.
    terms: [Box<str>; 3],
    is_keyword: bool,
    weight: f32,
}

impl Labelled {
    /// Sets how many texts this one counts for (default: 1).
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// How many of the given keywords were found among the text's words and compounds.
    pub fn found(&self) -> usize {
        self.samples.iter().filter(|sample| sample.is_keyword).count()
    }
}

impl Trainer {
    /// Sets the model whose feature weights training starts from, and whose document frequencies it keeps (default:
    /// the built-in one). Set it before calling [`label`](Self::label).
    pub fn start(self, start: Model) -> Self {
        Self { start, ..self }
    }

    /// Fits feature weights alone, starting from zero, as for the built-in model. By default training corrects the
    /// starting weights, so that a few texts do no harm, and also learns which terms tend to be keywords.
    pub fn from_scratch(self, from_scratch: bool) -> Self {
        Self { from_scratch, ..self }
    }

    /// Prepares one text for [`fit`](Self::fit). Texts are independent, so this can run on many threads.
    pub fn label(&self, text: &Segmented, keywords: &[impl AsRef<str>]) -> Labelled {
        let squeezed = |term: &str| term.replace(char::is_whitespace, "");
        let wanted: HashSet<String> =
            keywords.iter().map(|keyword| squeezed(&fold_str(keyword.as_ref()))).collect();
        let words = Words::new(text, self.start.frequencies.as_ref());
        let candidates = Candidates::new(&words);
        let features = Features::new(&candidates);
        let mut eligible = candidates.well_formed();
        // Words and compounds are each sampled evenly.
        eligible.sort_by_key(|candidate| candidate.units().len() > 1);
        let samples = eligible.into_iter().enumerate().filter_map(|(i, candidate)| {
            let (units, term) = (candidate.units(), words.phrase(candidate.units()));
            let is_keyword = wanted.contains(&squeezed(term));
            let weight =
                if is_keyword || candidate.count > 1 || candidate.in_title > 0 { 1 } else { SAMPLED };
            (i % weight == 0).then(|| Sample {
                values: features.of(candidate),
                terms: [term, words.at(units.start).term, words.at(units.end - 1).term].map(Box::from),
                is_keyword,
                weight: weight as f32,
            })
        });
        Labelled { chinese: words.chinese, style: features.style, weight: 1.0, samples: samples.collect() }
    }

    /// Fits a model. A language without examples keeps its starting weights.
    ///
    /// # Errors
    /// If there are no texts, if none holds any of its keywords, or if the learner fails.
    pub fn fit<'a>(&self, texts: impl IntoIterator<Item = &'a Labelled>) -> Result<Model, Error> {
        let all: Vec<&Labelled> = texts.into_iter().collect();
        // A text with no keyword in it says nothing about which candidate is the better.
        let useful: Vec<&Labelled> = all.iter().copied().filter(|text| text.found() > 0).collect();
        if useful.is_empty() {
            return Err(if all.is_empty() { Error::NoTexts } else { Error::NoKeywords { texts: all.len() } });
        }
        let mut model = Model { lexicon: Lexicon::default(), ..self.start.clone() };
        for chinese in [false, true] {
            let texts: Vec<&Labelled> =
                useful.iter().copied().filter(|text| text.chinese == chinese).collect();
            if !texts.is_empty() {
                self.fit_language(&texts, chinese, &mut model)?;
            }
        }
        Ok(model)
    }

    fn fit_language(&self, texts: &[&Labelled], chinese: bool, model: &mut Model) -> Result<(), Error> {
        /// The learner's features are ours, ours times the style, this starting score, and then the terms.
        const START: usize = 2 * COUNT;
        let scale = if self.from_scratch { 1.0 } else { CORRECTION };
        let mut terms: HashMap<(&str, usize), u32> = HashMap::default();
        let mut vectors = Vec::new();
        for text in texts {
            let start = blend(&self.start.weights, chinese, text.style);
            for sample in &text.samples {
                let values = [scale, scale * text.style]
                    .into_iter()
                    .flat_map(|by| sample.values.map(|value| value * by));
                let mut entries: Vec<(u32, f32)> = (0..).zip(values).filter(|entry| entry.1 != 0.0).collect();
                if !self.from_scratch {
                    entries.push((START as u32, dot(&start, &sample.values)));
                    for (slot, term) in sample.terms.iter().enumerate() {
                        let next = (START + 1 + terms.len()) as u32;
                        entries.push((*terms.entry((term, slot)).or_insert(next), TERM_VALUE));
                    }
                }
                vectors.push((SparseVector::from(entries), sample.is_keyword, text.weight * sample.weight));
            }
        }
        if !self.from_scratch {
            // Made-up examples in which the starting score is exactly right hold its weight near 1 until texts outweigh them.
            for score in [-1.0f32, 1.0] {
                let (vector, chance) = (SparseVector::from(vec![(START as u32, score)]), sigmoid(score));
                vectors.extend([
                    (vector.clone(), true, ANCHOR * chance),
                    (vector, false, ANCHOR * (1.0 - chance)),
                ]);
            }
        }
        let examples: Vec<_> = vectors
            .iter()
            .map(|(vector, class, weight)| Example::new(vector, (*class).into()).weight(*weight))
            .collect();
        let fitted = linear::Trainer::default()
            .loss(Loss::Logistic)
            .cost(0.3)
            .tolerance(0.02)
            .fit(&examples)
            .map_err(Error::Train)?;

        let odds = |classes: &[f32]| if let [no, yes, ..] = classes { yes - no } else { 0.0 };
        let weight = |feature: usize| fitted.weights(feature as u32).map_or(0.0, odds);
        for ((term, slot), feature) in terms {
            // Most terms were a wrong candidate once, and have next to no weight.
            let learned = weight(feature as usize) * TERM_VALUE;
            if learned.abs() > 0.02 {
                model.lexicon.entry(term.to_owned()).or_default()[slot] = learned;
            }
        }
        let columns = if chinese { &mut model.weights[1..] } else { &mut model.weights[..1] };
        for (at, value) in columns.as_flattened_mut().iter_mut().enumerate() {
            *value = *value * weight(START) + weight(at) * scale;
        }
        columns[0][0] += odds(fitted.biases());
        Ok(())
    }
}
