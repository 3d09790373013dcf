//! The default policy.

use webmine_text::is_stop_word;

use crate::{Cost, DocumentId, Policy, Sample, WordId};

/// Words are classed by how many times their hits would fill the cap, in powers of two.
const CLASSES: usize = 6;
/// How much of the evidence on the odds, and on a class's luck, outlasts each query.
const ODDS_KEPT: f32 = 0.85;
const LUCK_KEPT: f32 = 0.99;
/// How much of the evidence on whether the site answers function words outlasts each of them.
const ANSWERS_KEPT: f32 = 0.9;
/// A word's stand-ins are drawn towards the number that its holders would have on average, with this weight.
const PRIOR_STAND_INS: f32 = 3.0;
/// What a query costs beside its full pages. Half a page is the truth, but a higher price keeps off the short
/// lists, whose forecasts are the worst, and ends with fewer pages read.
const PAGES_A_QUERY: f32 = 3.0;

/// Sends the word that is expected to bring the most new documents for the [`Cost`].
///
/// Documents that only one query has returned stand in for the unseen ones, so a word's unseen holders are its
/// stand-ins times some odds. A cap lets only a share of them through, and fewer still on a site that keeps
/// showing the same documents first. The odds, the cap and that loss are all learned from the results, as
/// is whether the site answers function words.
#[derive(Debug, Clone, Default)]
pub struct Recapture {
    cost: Cost,
    /// For each word, the sum of its holders' [`likeness`].
    stand_ins: Vec<f32>,
    /// The sum of all documents' likeness, against their number.
    mean_likeness: Ratio,
    /// Whether each word is a function word, and how many of those the site has answered of late.
    is_function_word: Vec<bool>,
    answers: Ratio,
    /// New documents against stand-ins, among recent results.
    odds: Ratio,
    /// New documents against those expected, for each class.
    luck: [Ratio; CLASSES],
}

/// A ratio of two sums whose older terms fade.
#[derive(Debug, Clone, Copy, Default)]
struct Ratio(f32, f32);

impl Ratio {
    fn add(&mut self, kept: f32, above: f32, below: f32) {
        *self = Self(self.0 * kept + above, self.1 * kept + below);
    }

    /// The ratio, drawn towards a guess of some weight.
    fn or(self, guess: f32, weight: f32) -> f32 {
        (self.0 + guess * weight) / (self.1 + weight)
    }
}

/// What a word is expected to bring.
struct Forecast {
    new: f32,
    shown: f32,
    class: usize,
}

impl Forecast {
    fn new(holders: u32, stand_ins: f32, odds: f32, cap: Option<usize>) -> Self {
        let (unseen, cap) = (odds * stand_ins, cap.map_or(f32::MAX, |cap| cap as f32));
        let hits = (holders as f32 + unseen).max(1.0);
        let shown = hits.min(cap);
        let evidence = stand_ins * shown / hits;
        // The best of thousands of small counts is mostly luck, so small counts are discounted.
        let new = odds * evidence * evidence / (evidence + 2.0);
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
        self.odds.or(10.0, 0.5)
    }

    /// A word's stand-ins. A count of a few is mostly luck, and all its holders then say more.
    fn stand_ins(&self, sample: &Sample, word: WordId) -> f32 {
        let usual = sample.holders(word) as f32 * self.mean_likeness.0 / self.mean_likeness.1.max(1.0);
        usual * (self.stand_ins[word.index()] + PRIOR_STAND_INS) / (usual + PRIOR_STAND_INS)
    }

    /// Compares a result list with what was expected of it.
    fn review(&mut self, sample: &Sample, query: WordId, results: &[DocumentId]) {
        let times = || results.iter().map(|&result| sample.times_returned(result));
        let new = times().filter(|&times| times == 0).count() as f32;
        if sample.cap().is_some() {
            let expected = Forecast::new(
                sample.holders(query),
                self.stand_ins(sample, query),
                self.odds(),
                sample.cap(),
            );
            for (class, luck) in self.luck.iter_mut().enumerate() {
                let here = f32::from(class == expected.class);
                luck.add(LUCK_KEPT, here * new, here * expected.new);
            }
        }
        self.odds.add(ODDS_KEPT, new, times().map(likeness).sum());
    }
}

impl Policy for Recapture {
    fn choose(&mut self, sample: &Sample) -> Option<WordId> {
        let (odds, luck) = (self.odds(), self.luck.map(|luck| luck.or(1.0, 30.0)));
        let most_per_stand_in = odds * luck.into_iter().fold(0.0, f32::max);
        let mut best = (0.0, None);
        for (word, &is_function_word) in sample.words().zip(&self.is_function_word) {
            let stand_ins = self.stand_ins(sample, word);
            if stand_ins * most_per_stand_in <= best.0 || sample.is_sent(word) {
                continue;
            }
            let forecast = Forecast::new(sample.holders(word), stand_ins, odds, sample.cap());
            let cost = match self.cost {
                Cost::Queries => 1.0,
                Cost::Pages => forecast.shown / 10.0 + PAGES_A_QUERY,
            };
            let chance = if is_function_word { self.answers.or(1.0, 2.0) } else { 1.0 };
            let worth = chance * forecast.new * luck[forecast.class] / cost;
            if worth > best.0 {
                best = (worth, Some(word));
            }
        }
        best.1
    }

    fn learn(&mut self, sample: &Sample, query: WordId, results: &[DocumentId]) {
        self.stand_ins.resize(sample.words().len(), 0.0);
        let new_words = sample.words().skip(self.is_function_word.len());
        self.is_function_word.extend(
            new_words.map(|word| sample.spelling(word)).map(|word| word.is_ascii() && is_stop_word(word)),
        );
        if self.is_function_word[query.index()] {
            self.answers.add(ANSWERS_KEPT, f32::from(!results.is_empty()), 1.0);
        }
        // A word that was only suggested, or that the site ignores, says nothing about the forecasts.
        if sample.holders(query) > 0 && !results.is_empty() {
            self.review(sample, query, results);
        }
        for &result in results {
            let times = sample.times_returned(result);
            let change = likeness(times + 1) - likeness(times);
            self.mean_likeness.add(1.0, change, f32::from(times == 0));
            if change != 0.0 {
                sample.words_of(result).iter().for_each(|word| self.stand_ins[word.index()] += change);
            }
        }
    }
}
