//! The tone of a text towards one subject.

use strum::EnumCount;
use webmine_text::Polarity;

use super::passage::{Reading, passages};
use super::rules::Kind;
use super::scope::{Scope, Stance, Zone};
use super::scorer::{Features, Scorer, add_cues, saturate};
use super::span::Sentence;
use super::verdict::Scores;
use super::whole::{Reader, custom_scores};
use crate::Text;
use crate::features::{for_each_gram, sum_repeats, tagged};

/// An n-gram within this many bytes of the name also counts as one of its left or right context.
const CONTEXT_BYTES: usize = 18;
/// The count of an n-gram that is not about the subject.
const FAR: f32 = 0.5;
/// The tags of n-grams by their place.
const LEFT_TAG: u8 = 1;
const RIGHT_TAG: u8 = 2;
const FAR_TAG: u8 = 3;
const TEXT_TAG: u8 = 4;
/// How much the tone of the whole text adds. A model that learns from single sentences cannot find that out.
const ECHO: f32 = 0.7;
/// How many bytes of a text are taken to be about a subject for each sentence that names it.
const SENTENCE_REACH: f32 = 900.0;
/// What neutral gains for a subject that a long text names in passing.
const PASSING: f32 = 0.5;
/// The weight of the title among the sentences, where the first of the body has 1.
const TITLE: f32 = 2.0;
/// After this many sentences about the subject, one counts half.
const HALF_LIFE: f32 = 3.0;
/// The weight of a sentence that is surely neutral, beside one that surely is not. A passing mention does not make up
/// for bad news.
const NEUTRAL_WEIGHT: f32 = 0.2;
/// What the cues are multiplied by when a correction reads them.
const CORRECTED_CUES: f32 = 0.3;

/// One sentence about a subject, ready to be scored.
pub(super) struct Statement {
    pub features: Features,
    /// Its weight by its place in the text.
    prominence: f32,
    /// What the user's words and the rest of the text add to its scores.
    offsets: Scores,
    /// The parts that are about the subject.
    pub own_text: String,
}

/// The sentences about a subject as statements. `overall` are the scores of the whole text.
pub(super) fn statements(
    reader: Reader<'_>,
    text: Text<'_>,
    overall: Scores,
    sentences: &[Sentence<'_>],
) -> Vec<Statement> {
    let length = (text.title.len() + text.body.len()) as f32;
    let presence = match sentences {
        [first, ..] if first.in_title => 1.0,
        _ => (SENTENCE_REACH * sentences.len() as f32 / length).min(1.0),
    };
    let statement = |(sentence, number): (&Sentence<'_>, u8)| {
        let prominence = if sentence.in_title { TITLE } else { HALF_LIFE / (HALF_LIFE + f32::from(number)) };
        Statement::new(reader, overall, &sentence.masked, prominence, presence)
    };
    sentences.iter().zip(0..).map(statement).collect()
}

impl Statement {
    /// `presence` is how much of the text is about the subject, from 0 for a passing mention to 1.
    fn new(reader: Reader<'_>, overall: Scores, masked: &str, prominence: f32, presence: f32) -> Self {
        let (scope, reading) = (Scope::new(masked), Reading::new(reader.lexicon, masked));
        let (mut totals, mut custom) = ([[0.0; 2]; Zone::COUNT], 0.0);
        for phrase in &reading.phrases {
            let zone = scope.zone(phrase.bytes.end - 1);
            if phrase.kind != Kind::Custom {
                totals[zone as usize][usize::from(phrase.weight < 0.0)] += phrase.weight.abs();
            } else if zone.is_own() {
                custom += phrase.weight;
            }
        }
        let mut cues: Vec<f32> = totals.as_flattened().iter().map(|&total| saturate(total)).collect();
        let mut stances = [0.0; Stance::COUNT];
        scope.stances.iter().for_each(|&stance| stances[stance as usize] = 1.0);
        cues.extend(stances);
        cues.push(f32::from(scope.has_others));

        // How the model of whole texts reads the subject's clause, all that is about it, and all else.
        let sides = |scores: Scores| {
            let probabilities = scores.shares();
            [probabilities.of(Polarity::Positive), probabilities.of(Polarity::Negative)]
        };
        let read =
            |text: &str| if text.is_empty() { [0.0; 2] } else { sides(reader.read(text.into()).scores) };
        let (near_text, own_text) = (scope.text(masked, Zone::is_near), scope.text(masked, Zone::is_own));
        let near = read(&near_text);
        let own = if own_text == near_text { near } else { read(&own_text) };
        // The rest of the text speaks for a subject whose own words say little, the more so if it stands alone.
        let silence = if own_text.is_empty() { 0.0 } else { 1.0 - own[0] - own[1] };
        let [good, bad] = sides(overall).map(|side| side * silence * presence);
        cues.extend([near, own, if scope.has_others { [0.0; 2] } else { [good, bad] }].as_flattened());

        let features = Features { counts: counts(masked, &scope, &reading), cues };
        Self {
            features,
            prominence,
            offsets: custom_scores(custom) + Scores([ECHO * bad, PASSING * (1.0 - presence), ECHO * good]),
            own_text,
        }
    }
}

/// The n-grams of a sentence, told apart by where they lie from the subject.
fn counts(masked: &str, scope: &Scope, reading: &Reading<'_>) -> Vec<(u32, f32)> {
    let mut counts = Vec::with_capacity(2 * masked.len());
    for_each_gram(masked, |key, bytes| {
        if reading.is_custom(&bytes) {
            return;
        }
        counts.push(if scope.zone(bytes.start).is_own() { (key, 1.0) } else { (tagged(key, FAR_TAG), FAR) });
        let next = scope.names.partition_point(|name| name.start <= bytes.start);
        if scope.names.get(next).is_some_and(|name| name.start < bytes.end + CONTEXT_BYTES) {
            counts.push((tagged(key, LEFT_TAG), 1.0));
        }
        if scope.names[..next].last().is_some_and(|name| bytes.start < name.end + CONTEXT_BYTES) {
            counts.push((tagged(key, RIGHT_TAG), 1.0));
        }
    });
    sum_repeats(&mut counts);
    counts
}

/// The weighted mean of a subject's statements.
pub(super) struct Pooled {
    pub scores: Scores,
    /// The scores and the share of each statement.
    pub parts: Vec<(Scores, f32)>,
}

impl Pooled {
    pub fn new(scorer: &Scorer, statements: &[Statement]) -> Self {
        let part = |statement: &Statement| {
            let scores = scorer.score(&statement.features).0 + statement.offsets;
            let neutral = scores.shares().of(Polarity::Neutral);
            (scores, statement.prominence * (1.0 - neutral * (1.0 - NEUTRAL_WEIGHT)))
        };
        let mut parts: Vec<_> = statements.iter().map(part).collect();
        let total: f32 = parts.iter().map(|part| part.1).sum();
        let mut scores = Scores::default();
        for (own, share) in &mut parts {
            *share /= total;
            scores += *own * *share;
        }
        Self { scores, parts }
    }

    /// What a correction reads: the n-grams of all statements and their mean cues, and the n-grams and the `overall`
    /// scores of the text around them.
    pub fn features(&self, statements: &[Statement], text: Text<'_>, overall: Scores) -> Features {
        let mut features = merge(statements, self.parts.iter().map(|part| part.1));
        let mut around = Vec::new();
        for passage in passages(text) {
            for_each_gram(passage.text, |key, _| around.push((tagged(key, TEXT_TAG), 0.0)));
        }
        sum_repeats(&mut around);
        features.counts.extend(around.into_iter().map(|(key, _)| (key, FAR)));
        features.cues.extend(overall.shares().0);
        features.cues.extend(self.scores.shares().0);
        features.cues.iter_mut().for_each(|cue| *cue *= CORRECTED_CUES);
        features
    }
}

/// The features of several statements as one, given each one's share.
pub(super) fn merge(statements: &[Statement], shares: impl IntoIterator<Item = f32>) -> Features {
    let mut merged = Features::default();
    for (statement, share) in statements.iter().zip(shares) {
        merged.counts.extend(&statement.features.counts);
        add_cues(&mut merged.cues, &statement.features.cues, share);
    }
    sum_repeats(&mut merged.counts);
    merged
}
