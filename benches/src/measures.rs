//! The measures of accuracy that the evaluation programs and the comparison with peers share.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use webmine::learn::partition::Scores;

const SHINGLE_TOKENS: usize = 4;

/// The mean, which is NaN of no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn scores(precision: f64, recall: f64) -> Scores {
    Scores { precision, recall, f1: 2.0 * precision * recall / (precision + recall) }
}

/// A page's extracted text beside its true one.
pub struct Body<'a> {
    /// What was extracted.
    pub found: &'a str,
    /// The true text.
    pub gold: &'a str,
    /// The true headline, which is ignored at the start of either text.
    pub title: &'a str,
}

/// The Scrapinghub benchmark's measure: precision and recall of shingles, each a mean over the pages that have any.
pub fn text_scores<'a>(bodies: impl IntoIterator<Item = Body<'a>>) -> Scores {
    let (mut precisions, mut recalls) = (Vec::new(), Vec::new());
    for body in bodies {
        let (title, found, gold) = (tokens(body.title), tokens(body.found), tokens(body.gold));
        let (found, gold) = (shingles(&found, &title), shingles(&gold, &title));
        let shared: u32 =
            found.iter().filter_map(|(shingle, count)| Some(gold.get(shingle)?.min(count))).sum();
        for (shares, counts) in [(&mut precisions, found), (&mut recalls, gold)] {
            if !counts.is_empty() {
                shares.push(f64::from(shared) / f64::from(counts.values().sum::<u32>()));
            }
        }
    }
    scores(mean(precisions), mean(recalls))
}

fn shingles<'a>(text: &'a [&'a str], title: &[&'a str]) -> HashMap<&'a [&'a str], u32> {
    let body = text.strip_prefix(title).filter(|rest| !rest.is_empty()).unwrap_or(text);
    let mut counts = HashMap::new();
    for shingle in body.windows(body.len().clamp(1, SHINGLE_TOKENS)) {
        *counts.entry(shingle).or_default() += 1;
    }
    counts
}

/// Runs of letters and digits, and single Han or kana characters.
fn tokens(text: &str) -> Vec<&str> {
    let alone =
        |c: char| matches!(c, '\u{3041}'..='\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}');
    let mut tokens = Vec::new();
    for piece in
        text.split(|c: char| !c.is_alphanumeric() && c != '_').flat_map(|word| word.split_inclusive(alone))
    {
        let word = piece.trim_end_matches(alone);
        tokens.extend([word, &piece[word.len()..]].into_iter().filter(|token| !token.is_empty()));
    }
    tokens
}

/// An article's true group of reprints.
pub struct Reprint {
    /// The article's id.
    pub id: String,
    /// The group's name.
    pub group: String,
    /// The ids whose pair with this article is not scored.
    pub unsure: Vec<String>,
}

/// How well pairs of reprints were found.
pub struct PairScores {
    /// The number of true pairs.
    pub pairs: usize,
    /// Precision and recall of the pairs.
    pub scores: Scores,
}

/// Scores the pairs of articles that `found` gives one label.
///
/// A pair is held out if the lesser of its true groups' names ends in an odd byte. Settings were tuned on the others.
pub fn reprint_scores(gold: &[Reprint], found: &[impl Ord], only_held_out: bool) -> PairScores {
    let is_scored = |&[a, b]: &[usize; 2]| {
        let lesser = (&gold[a].group).min(&gold[b].group);
        let is_held_out = lesser.bytes().last().is_some_and(|byte| byte % 2 == 1);
        (is_held_out || !only_held_out) && !gold[a].unsure.contains(&gold[b].id)
    };
    let wanted: BTreeSet<_> =
        pairs(gold.iter().map(|row| &row.group)).into_iter().filter(is_scored).collect();
    let said: BTreeSet<_> = pairs(found).into_iter().filter(is_scored).collect();
    let hits = said.intersection(&wanted).count() as f64;
    PairScores { pairs: wanted.len(), scores: scores(hits / said.len() as f64, hits / wanted.len() as f64) }
}

/// The positions of each two equal labels, the earlier first.
fn pairs<L: Ord>(labels: impl IntoIterator<Item = L>) -> Vec<[usize; 2]> {
    let (mut groups, mut pairs) = (BTreeMap::<L, Vec<usize>>::new(), Vec::new());
    for (at, label) in labels.into_iter().enumerate() {
        let group = groups.entry(label).or_default();
        pairs.extend(group.iter().map(|&earlier| [earlier, at]));
        group.push(at);
    }
    pairs
}

/// The F1 of a text's best `top` keywords. Both lists are folded already.
pub fn keyword_f1(gold: &BTreeSet<String>, ranked: &[String], top: usize) -> f64 {
    let hits = gold.iter().filter(|&keyword| ranked.iter().take(top).any(|found| found == keyword)).count();
    2.0 * hits as f64 / (top + gold.len()) as f64
}

/// The half of a set's events that thresholds were chosen on.
pub const FITTED_HALF: usize = 0;
/// The other half.
pub const HELD_OUT_HALF: usize = 1;

/// The rows whose event is in `half`, or with `None` all that have an event. ECB+ numbers each pair of look-alike
/// events, and a pair stays together.
pub fn rows_of_half(events: &[&str], half: Option<usize>) -> Vec<usize> {
    let all: BTreeSet<&str> = events.iter().copied().filter(|event| !event.is_empty()).collect();
    let mut chosen = BTreeSet::new();
    for (rank, event) in all.into_iter().enumerate() {
        let number = event.split_once('-').and_then(|(pair, _)| pair.parse().ok()).unwrap_or(rank);
        if half.is_none_or(|half| number % 2 == half) {
            chosen.insert(event);
        }
    }
    (0..events.len()).filter(|&at| chosen.contains(events[at])).collect()
}

/// B-cubed over the rows in `scored`. The others count against precision when they join a group of those.
pub fn b_cubed_of(events: &[&str], found: &[impl Eq], scored: &[usize]) -> Scores {
    let (mut precisions, mut recalls) = (Vec::new(), Vec::new());
    for &at in scored {
        let cluster: Vec<_> = (0..found.len()).filter(|&other| found[other] == found[at]).collect();
        let right = cluster.iter().filter(|&&other| events[other] == events[at]).count() as f64;
        precisions.push(right / cluster.len() as f64);
        recalls.push(right / events.iter().filter(|&&event| event == events[at]).count() as f64);
    }
    scores(mean(precisions), mean(recalls))
}

/// How one field of one site was scraped.
#[derive(Default)]
pub struct FieldTally {
    wanted: u32,
    given: u32,
    right: u32,
}

impl FieldTally {
    /// Counts a page, and tells whether the value is an accepted one, white space apart.
    pub fn add(&mut self, accepted: &[String], found: Option<&str>) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let is_right =
            found.is_some_and(|found| accepted.iter().any(|value| squeeze(value) == squeeze(found)));
        self.wanted += u32::from(!accepted.is_empty());
        self.given += u32::from(found.is_some());
        self.right += u32::from(is_right);
        is_right
    }

    /// The F1, if some page has a true value.
    pub fn f1(&self) -> Option<f64> {
        (self.wanted > 0).then(|| f64::from(2 * self.right) / f64::from(self.wanted + self.given))
    }
}
