//! The published ways to classify a title.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_learn::sparse::SparseVector;
use webmine_text::{Segmented, Token};

use crate::Error;
use crate::features::Gram;
use crate::table::{Table, TableBuilder};
use crate::text::hash;

/// How a [`Classifier`](crate::Classifier) is learned.
///
/// All but the default are from Qian, *Chinese News Web Page Processing and Public Opinion Analysis* (2012). They
/// read the title alone, and score a class by a sum over those of the title's words that the class has seen.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// A support vector machine and naive Bayes over the n-grams of title and body.
    #[default]
    Linear,
    /// Word-length weighting: a word adds its length.
    WordLength,
    /// Simple category weighting: a word adds its share of the class's words.
    Simple,
    /// Classic category weighting: that share, times `ln(classes / classes that hold the word)`.
    Classic,
    /// Improved category weighting: the classic weight, times how concentrated the word is in this class and how
    /// widely it is spread among the class's titles.
    Improved,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// The words that the published methods read, with their keys: the title's, or the body's if there is no title.
pub(crate) fn title_words(text: &Segmented) -> impl Iterator<Item = (u32, Token<'_>)> {
    let has_title = text.title_tokens().len() > 0;
    let words =
        text.tokens().take_while(move |token| token.in_title() == has_title).filter(Token::is_content);
    words.map(|word| (Gram::Word.key(hash(word.term.chars())), word))
}

/// How often a word, or any word, occurs in a class, and in how many of its titles.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    times: f32,
    titles: f32,
}

/// The counts behind the published weights.
#[derive(Debug, Default)]
pub(crate) struct WordCounts {
    /// A word's length, and its tally in each class that has seen it.
    words: BTreeMap<u32, (usize, BTreeMap<usize, Tally>)>,
    totals: BTreeMap<usize, Tally>,
}

impl WordCounts {
    pub fn add(&mut self, text: &Segmented, class: usize) {
        let total = self.totals.entry(class).or_default();
        total.titles += 1.0;
        for (key, word) in title_words(text) {
            self.words.entry(key).or_default().0 = word.term.chars().count();
        }
        for (key, times) in SparseVector::counts(title_words(text).map(|(key, _)| key)).iter() {
            let tally = self.words.entry(key).or_default().1.entry(class).or_default();
            tally.times += times;
            tally.titles += 1.0;
            total.times += times;
        }
    }

    /// The weights of a published method.
    pub fn weigh(&self, method: Method) -> Table {
        let classes = self.totals.len();
        let mut table = TableBuilder::new(classes);
        for (&key, (length, tallies)) in &self.words {
            let rarity = (classes as f32 / tallies.len() as f32).ln();
            let times: f32 = tallies.values().map(|tally| tally.times).sum();
            let mut weights = vec![0.0; classes];
            for (&class, tally) in tallies {
                let total = self.totals[&class];
                let share = tally.times / total.times;
                weights[class] = match method {
                    Method::WordLength => *length as f32,
                    Method::Simple | Method::Linear => share,
                    Method::Classic => share * rarity,
                    Method::Improved => {
                        share * rarity * (tally.times / times) * (tally.titles / total.titles)
                    }
                };
            }
            table.push(key, rarity, &weights);
        }
        table.finish()
    }
}
