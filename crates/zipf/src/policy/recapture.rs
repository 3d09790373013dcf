//! The default policy.

use webmine_text::is_stop_word;

use crate::{Cost, DocumentId, Policy, Sample, WordId};

/// Words are classed by how many times their hits would fill the cap, in powers of two.
const CLASSES: usize = 6;
/// How much of the evidence on the odds, and on a class's correction, outlasts each query.
const ODDS_KEPT: f32 = 0.85;
const CORRECTION_KEPT: f32 = 0.99;
/// How much of the evidence on whether the site answers function words outlasts each of them.
const ANSWERS_KEPT: f32 = 0.9;
/// A word's stand-ins are drawn towards the average for its document frequency, with this weight.
const PRIOR_STAND_INS: f32 = 3.0;
/// What a query costs beside its full pages. Half a page is the truth, but a higher price keeps off the short
/// lists, whose forecasts are the worst, and ends with fewer pages read.
const PAGES_A_QUERY: f32 = 3.0;
const RESULTS_A_PAGE: f32 = 10.0;
/// A forecast that rests on this many stand-ins is halved.
const DISCOUNT: f32 = 2.0;

const ODDS_PRIOR: Prior = Prior { value: 10.0, weight: 0.5 };
const CORRECTION_PRIOR: Prior = Prior { value: 1.0, weight: 30.0 };
const ANSWERS_PRIOR: Prior = Prior { value: 1.0, weight: 2.0 };

/// Sends the word that is expected to bring the most new documents for the [`Cost`].
///
/// Documents that only one query has returned stand in for the unseen ones, so the unseen documents with a
/// word are its stand-ins times some odds. A cap lets only a share of them through, and fewer still on a site that keeps
/// showing the same documents first. The odds, the cap and that loss are all learned from the results, as
/// is whether the site answers function words.
#[derive(Debug, Clone, Default)]
pub struct Recapture {
    cost: Cost,
    /// For each word, the summed [`likeness`] of the documents that have it.
    stand_ins: Vec<f32>,
    /// The sum of all documents' likeness, against their number.
    mean_likeness: Ratio,
    /// Whether each word is a function word, and how many of those the site has answered of late.
    is_function_word: Vec<bool>,
    answers: Ratio,
    /// New documents against stand-ins, among recent results.
    odds: Ratio,
    /// New documents against those expected, for each class.
    corrections: [Ratio; CLASSES],
}

/// A ratio of two sums whose older terms fade.
#[derive(Debug, Clone, Copy, Default)]
struct Ratio {
    numerator: f32,
    denominator: f32,
}

/// What a [`Ratio`] is taken to be before any evidence, and how much evidence that counts for.
struct Prior {
    value: f32,
    weight: f32,
}

impl Ratio {
    /// Adds a term to each sum, of which the share `kept` remains.
    fn add(&mut self, kept: f32, numerator: f32, denominator: f32) {
        self.numerator = self.numerator * kept + numerator;
        self.denominator = self.denominator * kept + denominator;
    }

    fn smoothed(self, prior: Prior) -> f32 {
        (self.numerator + prior.value * prior.weight) / (self.denominator + prior.weight)
    }
}

/// What a word is expected to bring.
struct Forecast {
    new: f32,
    shown: f32,
    class: usize,
}

impl Forecast {
    fn new(document_frequency: u32, stand_ins: f32, odds: f32, cap: Option<usize>) -> Self {
        let (unseen, cap) = (odds * stand_ins, cap.map_or(f32::MAX, |cap| cap as f32));
        let hits = (document_frequency as f32 + unseen).max(1.0);
        let shown = hits.min(cap);
        let evidence = stand_ins * shown / hits;
        // The best of thousands of small counts is mostly chance, so small counts are discounted.
        let new = odds * evidence * evidence / (evidence + DISCOUNT);
        let class = ((2.0 * hits / cap) as u32).checked_ilog2().map_or(0, |log| log as usize);
        Self { new, shown, class: class.min(CLASSES - 1) }
    }
}

/// How much a document that was returned so many times is like an unseen one. Sums of these are exact.
fn likeness(times: u32) -> f32 {
    match times {
        1 => 1.0,
        2 => 0.125,
        _ => 0.0,
    }
}

impl Recapture {
    /// Sets what to be sparing with.
    #[must_use]
    pub fn cost(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    fn odds(&self) -> f32 {
        self.odds.smoothed(ODDS_PRIOR)
    }

    /// A word's stand-ins. A count of a few is mostly chance, and its document frequency then says more.
    fn stand_ins(&self, sample: &Sample, word: WordId) -> f32 {
        let Ratio { numerator: likeness, denominator: documents } = self.mean_likeness;
        let usual = sample.document_frequency(word) as f32 * likeness / documents.max(1.0);
        usual * (self.stand_ins[word.index()] + PRIOR_STAND_INS) / (usual + PRIOR_STAND_INS)
    }

    /// Compares a result list with what was expected of it.
    fn review(&mut self, sample: &Sample, query: WordId, results: &[DocumentId]) {
        let times = || results.iter().map(|&result| sample.times_returned(result));
        let new = times().filter(|&times| times == 0).count() as f32;
        if sample.cap().is_some() {
            let expected = Forecast::new(
                sample.document_frequency(query),
                self.stand_ins(sample, query),
                self.odds(),
                sample.cap(),
            );
            for (class, correction) in self.corrections.iter_mut().enumerate() {
                let here = f32::from(class == expected.class);
                correction.add(CORRECTION_KEPT, here * new, here * expected.new);
            }
        }
        self.odds.add(ODDS_KEPT, new, times().map(likeness).sum());
    }
}

impl Policy for Recapture {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        let odds = self.odds();
        let corrections = self.corrections.map(|correction| correction.smoothed(CORRECTION_PRIOR));
        let most_per_stand_in = odds * corrections.into_iter().fold(0.0, f32::max);
        let mut best = None;
        let mut best_worth = 0.0;
        for (word, &is_function_word) in sample.words().zip(&self.is_function_word) {
            let stand_ins = self.stand_ins(sample, word);
            if stand_ins * most_per_stand_in <= best_worth || sample.is_sent(word) {
                continue;
            }
            let forecast = Forecast::new(sample.document_frequency(word), stand_ins, odds, sample.cap());
            let cost = match self.cost {
                Cost::Queries => 1.0,
                Cost::Pages => forecast.shown / RESULTS_A_PAGE + PAGES_A_QUERY,
            };
            let chance = if is_function_word { self.answers.smoothed(ANSWERS_PRIOR) } else { 1.0 };
            let worth = chance * forecast.new * corrections[forecast.class] / cost;
            if worth > best_worth {
                best = Some(word);
                best_worth = worth;
            }
        }
        best
    }

    fn learn(&mut self, sample: &Sample, query: WordId, results: &[DocumentId]) {
        self.stand_ins.resize(sample.words().len(), 0.0);
        for word in sample.words().skip(self.is_function_word.len()) {
            let spelling = sample.spelling(word);
            self.is_function_word.push(spelling.is_ascii() && is_stop_word(spelling));
        }
        if self.is_function_word[query.index()] {
            self.answers.add(ANSWERS_KEPT, f32::from(!results.is_empty()), 1.0);
        }
        // A word that was only suggested, or that the site ignores, says nothing about the forecasts.
        if sample.document_frequency(query) > 0 && !results.is_empty() {
            self.review(sample, query, results);
        }
        for &result in results {
            let times = sample.times_returned(result);
            let change = likeness(times + 1) - likeness(times);
            self.mean_likeness.add(1.0, change, f32::from(times == 0));
            if change != 0.0 {
                for word in sample.words_of(result) {
                    self.stand_ins[word.index()] += change;
                }
            }
        }
    }
}
